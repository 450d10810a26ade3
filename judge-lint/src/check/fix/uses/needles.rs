//! Strings and regular expressions that are looked for in a reply's text.

use super::{Holds, Trail, Uses};
use crate::check::project::Expr;
use crate::check::syntax::ExprKind;

/// How a needle stands to the fields of a reply.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needle {
    /// It frames the reply, as a code fence does, or is not known.
    Other,
    /// It finds the first of something within the reply: `,`, `\d+`, or a field's bare name.
    Inner,
    /// It finds one field wherever that stands: `"score": (\d)`.
    Keyed,
    /// It counts on what stands around a field: `{"score"`, `"score": (\d),`, or two fields.
    Tied,
}

impl<'p> Uses<'_, 'p> {
    /// The reply, or the prompt, is compared with these values or searched for them.
    pub(super) fn tested(
        &mut self,
        trail: &Trail<'p>,
        at: Expr<'p>,
        others: impl Iterator<Item = Expr<'p>>,
    ) {
        for other in others {
            let is_framing = || match other.value().kind() {
                ExprKind::Text(text) => !text.replace("json", "").contains(char::is_alphanumeric),
                kind => matches!(kind, ExprKind::Null | ExprKind::Number(_) | ExprKind::Opaque),
            };
            if self.needle(other) == Needle::Tied && trail.holds != Holds::Record {
                self.risk(at, "looks for the fields in their present order");
            } else if matches!(trail.holds, Holds::Piece | Holds::SortedText) && !is_framing() {
                self.relies_on_text(trail, at);
            }
        }
    }

    pub(super) fn needle(&self, value: Expr) -> Needle {
        let Some(text) = written_out(value) else { return Needle::Other };
        let has_digits = ["\\d", "[0-9", "[1-"].iter().any(|digit| text.contains(digit));
        let is_inner = matches!(text.trim(), "," | ":" | "\"") || has_digits && !text.contains('{');
        let text = without_classes(&text.to_lowercase());
        let is_named = |name: &&str| {
            let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|word| word.eq_ignore_ascii_case(name))
        };
        let mut named: Vec<_> = self.fields.iter().map(|field| field.0).filter(is_named).collect();
        named.sort_unstable();
        named.dedup();
        let [name] = named[..] else {
            return match named.is_empty() {
                true if is_inner => Needle::Inner,
                true => Needle::Other,
                false => Needle::Tied,
            };
        };
        let Some((before, after)) = text.split_once(&name.to_lowercase()) else {
            return Needle::Other;
        };
        let is_greedy =
            [".*", ".+"].iter().any(|any| after.replace(&format!("{any}?"), "").contains(any));
        if before.contains(['{', ',', '^']) || after.contains([',', '}', '$']) || is_greedy {
            Needle::Tied
        } else if after.contains(':') {
            Needle::Keyed
        } else {
            // The bare word may as well stand in the reasoning.
            Needle::Inner
        }
    }
}

/// The string, or the source of the regular expression, that a value comes to.
fn written_out(value: Expr) -> Option<String> {
    let value = value.value();
    match value.kind() {
        ExprKind::Text(text) => Some(text.to_string()),
        ExprKind::Concat(parts) => {
            Some(parts.iter().filter_map(|&part| value.at(part).text()).collect())
        }
        // `re.compile("…")`, `Regex::new("…")`.
        ExprKind::Call(..) => Some(value.argument(0)?.value().text()?.to_owned()),
        // JavaScript's `/…/`.
        _ => value.doc.written(&value.span()).strip_prefix('/').map(str::to_owned),
    }
}

/// A pattern without its `[^,}]` and `{1,3}`, whose marks stand for nothing in the reply.
fn without_classes(pattern: &str) -> String {
    let (mut kept, mut rest) = (String::new(), pattern);
    while let Some(open) = rest.find(['[', '{']) {
        let (before, from) = rest.split_at(open);
        let is_class = from.starts_with('[') && !before.ends_with('\\');
        let is_count = from[1..].starts_with(|c: char| c.is_ascii_digit());
        let end = from.find(if is_class { ']' } else { '}' }).filter(|_| is_class || is_count);
        kept.extend([before, if end.is_some() { " " } else { &from[..1] }]);
        rest = &from[end.unwrap_or(0) + 1..];
    }
    // The `s` of `\s` is no part of the word after it.
    (kept + rest).replace("\\s", " ").replace("\\b", " ")
}

/// Whether a slice is a long start of its text: `[:200]`, `[..200]` or `.slice(0, 200)`.
pub fn takes_excerpt(slice: Expr) -> bool {
    const LEAST: usize = 50;
    let bounds =
        slice.doc.written(&slice.span()).trim_end_matches([']', ')']).rsplit(['[', '(']).next();
    let end = bounds.and_then(|it| it.trim_start_matches('0').strip_prefix([':', '.', ',']));
    end.and_then(|it| it.trim_start_matches(['.', ' ']).parse().ok())
        .is_some_and(|end: usize| end >= LEAST)
}
