//! A fixed regular expression, compiled when it is first used.

macro_rules! pattern {
    ($pattern:expr) => {
        std::sync::LazyLock::new(|| $pattern.parse().expect("a fixed pattern"))
    };
}
pub(crate) use pattern;
