//! A fixed regular expression, compiled when it is first used.

macro_rules! pattern {
    ($pattern:literal) => {
        std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a fixed pattern"))
    };
}
pub(crate) use pattern;
