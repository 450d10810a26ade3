//! Vue and Svelte components, whose `<script>` blocks are JavaScript or TypeScript.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// A comment, or a script with its code. An attribute's value may hold a `>`.
static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?ms)<!--.*?-->|^\u{feff}?<script\b(?:"[^"]*"|'[^']*'|[^>])*>(.*?)</script\s*>"#;
    Regex::new(pattern).expect("a fixed pattern")
});

fn is_component(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("vue") || it.eq_ignore_ascii_case("svelte"))
}

/// A component with its markup blanked out, so that each offset stays. Any other file as it is.
pub fn code<'t>(path: &Path, text: &'t str) -> Cow<'t, str> {
    if !is_component(path) {
        return text.into();
    }
    let mut code = String::with_capacity(text.len());
    for script in SCRIPT.captures_iter(text).filter_map(|found| found.get(1)) {
        let markup = text[code.len()..script.start()].bytes();
        code.extend(markup.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        code.push_str(script.as_str());
    }
    code.into()
}
