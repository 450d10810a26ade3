//! Vue and Svelte components, whose `<script>` blocks are JavaScript or TypeScript.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;

/// A comment, or the tag that opens a script. An attribute's value may hold a `>`.
static OPENER: LazyLock<Regex> =
    pattern!(r#"(?ms)<!--.*?-->|^\u{feff}?<script(?-u:\b)(?:"[^"]*"|'[^']*'|[^>])*>"#);
/// Sought by itself, as capturing a long script takes the regex engine's slowest way.
static CLOSER: LazyLock<Regex> = pattern!(r"</script\s*>");

fn is_component(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("vue") || it.eq_ignore_ascii_case("svelte"))
}

/// A component with its markup blanked out, so that each offset stays. Any other file as it is.
pub fn code<'t>(path: &Path, text: &'t str) -> Cow<'t, str> {
    if !is_component(path) {
        return text.into();
    }
    let (mut code, mut from) = (String::with_capacity(text.len()), 0);
    while let Some(opener) = OPENER.find_at(text, from) {
        from = opener.end();
        if !opener.as_str().starts_with("<!--") {
            let Some(closer) = CLOSER.find_at(text, from) else { break };
            let markup = text[code.len()..from].bytes();
            code.extend(markup.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            code.push_str(&text[from..closer.start()]);
            from = closer.end();
        }
    }
    code.into()
}
