//! Helps with a misspelt name.

/// "did you mean `x`?" if a known name is close, and else the list of them.
pub fn suggestion<'k>(given: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    const CLOSE_ENOUGH: f64 = 0.75;
    let given: String = given.to_lowercase().chars().take(100).collect();
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given, name);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(name) >= CLOSE_ENOUGH => format!("did you mean `{name}`?"),
        _ => format!("expected one of `{}`", known.join("`, `")),
    }
}
