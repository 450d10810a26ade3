//! String literals of Go, Java and C#.

use tree_sitter::Node;

use super::{Lowering, parts};
use crate::check::syntax::{ExprId, ExprKind};

impl Lowering<'_> {
    pub(super) fn string(&mut self, node: Node) -> ExprId {
        let written = self.text(node).trim_end_matches("u8");
        let quoted = written.trim_start_matches('@');
        let quotes =
            if quoted.len() == written.len() && quoted.starts_with("\"\"\"") { 3 } else { 1 };
        let content = quoted.get(quotes..quoted.len().saturating_sub(quotes)).unwrap_or_default();
        let start = node.start_byte() + written.len() - quoted.len() + quotes;
        let value = match node.kind() {
            "raw_string_literal" => content.to_owned(),
            "verbatim_string_literal" => content.replace("\"\"", "\""),
            _ => unescape(content),
        };
        self.out.string(&value, start..start + content.len())
    }

    /// C#'s `$"..."`, `$@"..."` and `$$"""..."""`.
    pub(super) fn interpolated(&mut self, node: Node) -> ExprId {
        let written = self.text(node);
        let prefix = &written[..written.find('"').unwrap_or(0)];
        let is_raw = written[prefix.len()..].starts_with("\"\"\"") && !prefix.contains('@');
        let quotes = if is_raw { 3 } else { 1 };
        let (mut from, mut pieces) = (node.start_byte() + prefix.len() + quotes, Vec::new());
        let holes = parts(node).into_iter().filter(|part| part.kind() == "interpolation");
        for hole in holes.map(Some).chain([None]) {
            let to = hole
                .map_or(node.end_byte().saturating_sub(quotes), |hole| hole.start_byte())
                .max(from);
            let content = self.source.get(from..to).unwrap_or_default();
            let single = || content.replace("{{", "{").replace("}}", "}");
            let value = match prefix.contains('@') {
                _ if is_raw => content.to_owned(),
                true => single().replace("\"\"", "\""),
                false => unescape(&single()),
            };
            pieces.push(self.out.string(&value, from..to));
            let value = hole.and_then(|hole| {
                parts(hole).into_iter().find(|part| part.kind() != "interpolation_brace")
            });
            pieces.extend(value.map(|value| self.expr(value)));
            from = hole.map_or(to, |hole| hole.end_byte());
        }
        self.out.push(ExprKind::Concat(pieces), node.byte_range())
    }
}

fn unescape(written: &str) -> String {
    let mut value = String::with_capacity(written.len());
    let mut letters = written.chars();
    while let Some(letter) = letters.next() {
        value.extend(match (letter == '\\').then(|| letters.next()).flatten() {
            None => Some(letter),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('\n') => None,
            Some('u') => {
                let digits: String = letters.by_ref().take(4).collect();
                u32::from_str_radix(&digits, 16)
                    .ok()
                    .and_then(char::from_u32)
                    .or(Some(char::REPLACEMENT_CHARACTER))
            }
            other => other,
        });
    }
    value
}
