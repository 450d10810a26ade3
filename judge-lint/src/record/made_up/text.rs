//! Makes up a string that fits its schema.

use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

use super::instance::count;

pub const SENTENCE: &str = "Made up by judge-lint.";
/// A schema may ask for any length.
const MAX_CHARS: usize = 10_000;

const FORMATS: &[(&str, &str)] = &[
    ("date-time", "2025-01-01T00:00:00Z"),
    ("date", "2025-01-01"),
    ("time", "00:00:00Z"),
    ("duration", "PT1S"),
    ("email", "made-up@example.com"),
    ("hostname", "example.invalid"),
    ("uri", "https://example.invalid/"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("uuid", "00000000-0000-4000-8000-000000000000"),
    ("uuid4", "00000000-0000-4000-8000-000000000000"),
];

/// Each `variant` gives another string, where the schema leaves room for that.
pub fn text(schema: &Value, variant: usize) -> String {
    if let Some((_, sample)) = FORMATS.iter().find(|(format, _)| schema["format"] == *format) {
        return (*sample).into();
    }
    let least = count(&schema["minLength"]).unwrap_or(0).min(MAX_CHARS);
    if let Some(pattern) =
        schema["pattern"].as_str().and_then(|text| regex_syntax::parse(text).ok())
    {
        let mut text = String::new();
        spell(&pattern, &mut text, &mut 0);
        // Again, now that it is known how many characters the repeats must add.
        let mut lacking = least.saturating_sub(text.chars().count());
        text.clear();
        spell(&pattern, &mut text, &mut lacking);
        return text;
    }
    let sentence = if variant == 0 { SENTENCE.into() } else { format!("{variant}. {SENTENCE}") };
    let length = sentence.len().max(least).min(count(&schema["maxLength"]).unwrap_or(MAX_CHARS));
    sentence.chars().chain([' ']).cycle().take(length).collect()
}

/// Adds a short match of `pattern`, made longer by up to `lacking` characters.
fn spell(pattern: &Hir, text: &mut String, lacking: &mut usize) {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        HirKind::Literal(literal) => *text += &String::from_utf8_lossy(&literal.0),
        HirKind::Class(Class::Unicode(class)) => {
            let holds =
                |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            let plain = ['a', 'A', '1', ' '].into_iter().find(holds);
            text.extend(plain.or(class.iter().next().map(|range| range.start())));
        }
        HirKind::Capture(group) => spell(&group.sub, text, lacking),
        HirKind::Concat(parts) => parts.iter().for_each(|part| spell(part, text, lacking)),
        HirKind::Alternation(options) => spell(&options[0], text, lacking),
        HirKind::Repetition(repeat) => {
            let mut once = String::new();
            spell(&repeat.sub, &mut once, &mut 0);
            let chars = once.chars().count().max(1);
            let room = repeat.max.map_or(usize::MAX, |most| (most - repeat.min) as usize);
            let extra = lacking.div_ceil(chars).min(room);
            *lacking = lacking.saturating_sub(extra * chars);
            *text += &once.repeat((repeat.min as usize + extra).min(MAX_CHARS / chars));
        }
    }
}
