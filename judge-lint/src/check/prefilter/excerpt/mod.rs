//! Leaves out of a file the pieces that lack a word, so that less is parsed.
//!
//! It goes by layout alone. The real parser then reads what is left, and if a cut fell inside a
//! string or an expression, that fails and the whole file is parsed.

mod definitions;
mod quotes;
mod statements;

use std::ops::Range;

use memchr::memchr_iter;

use crate::check::languages::{Imports, Language, Profile};

/// `text` without each piece in which none of the sorted `places` lies; `None` if that is all of it.
pub fn excerpt(text: &str, language: Language, places: &[usize]) -> Option<String> {
    let Profile { definition_starts: starts, imports, .. } = language.profile();
    let lines = match language {
        _ if starts.is_empty() => return None,
        Language::Go => lines(text, quotes::backticks(text)?),
        _ => lines(text, quotes::triple(text)?),
    };
    let mut gaps = Gaps { places: places.to_vec(), all: Vec::new() };
    for comment in lines.iter().filter(|line| line.is_remark(language)) {
        gaps.disregard(comment.start..comment.start + comment.indent + comment.code.len());
    }
    match imports {
        Imports::DottedModules => statements::cut(&lines, starts, text.len(), &mut gaps)?,
        _ => definitions::cut(&lines, starts, text.len(), &mut gaps),
    }
    gaps.all.first()?;
    let (mut kept, mut from) = (String::new(), 0);
    for Gap { left_out, filled_from } in gaps.all {
        kept.push_str(&text[from..filled_from.unwrap_or(left_out.start)]);
        kept.extend(filled_from.map(|_| "pass\n"));
        from = left_out.end;
    }
    Some(kept + &text[from..])
}

struct Gap {
    left_out: Range<usize>,
    /// Where a statement must stand in its place, since a Python body cannot be empty.
    filled_from: Option<usize>,
}

struct Gaps {
    places: Vec<usize>,
    all: Vec<Gap>,
}

impl Gaps {
    /// A word in a comment or a docstring keeps nothing.
    fn disregard(&mut self, remark: Range<usize>) {
        let [from, to] =
            [remark.start, remark.end].map(|at| self.places.partition_point(|&place| place < at));
        self.places.drain(from..to);
    }

    /// Leaves a piece out if it lacks the word. The pieces inside it have been offered before.
    fn offer(&mut self, piece: Range<usize>, filled_from: Option<usize>) {
        let next = self.places.partition_point(|&place| place < piece.start);
        if self.places.get(next).is_none_or(|&place| place >= piece.end) {
            while self.all.pop_if(|inner| inner.left_out.start >= piece.start).is_some() {}
            self.all.push(Gap { left_out: piece, filled_from });
        }
    }
}

struct Line<'t> {
    start: usize,
    indent: usize,
    code: &'t str,
}

impl Line<'_> {
    fn opens_with(&self, starts: &[&str]) -> bool {
        starts.iter().any(|start| self.code.starts_with(start))
    }

    /// Whether it is surely a comment that means nothing, unlike Rust's `///` and `//go:embed`.
    fn is_remark(&self, language: Language) -> bool {
        let is_comment = match language {
            Language::Python => self.code.starts_with('#'),
            Language::Go | Language::Java | Language::CSharp => self.code.starts_with("//"),
            _ => false,
        };
        is_comment && !self.code.starts_with("//go:") && !self.code.contains('\r')
    }

    /// C#'s `#if` and `#pragma` stand at the margin, however deep the code around them is.
    fn is_directive(&self) -> bool {
        self.indent == 0 && self.code.starts_with('#') && !self.code.starts_with("#[")
    }
}

/// The lines, but for those that start in one of `long_strings`.
fn lines(text: &str, long_strings: Vec<Range<usize>>) -> Vec<Line<'_>> {
    let (mut long_strings, mut next) = (long_strings.into_iter().peekable(), 0);
    let all = memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).filter_map(|end| {
        let start = std::mem::replace(&mut next, end + 1);
        while long_strings.next_if(|string| string.end < start).is_some() {}
        let is_inside = long_strings.peek().is_some_and(|string| string.start < start);
        let code = (!is_inside).then(|| text[start..end].trim_ascii_start())?;
        Some(Line { start, indent: end - start - code.len(), code: code.trim_ascii_end() })
    });
    all.collect()
}

#[cfg(test)]
mod tests {
    use crate::check::languages::Language::{self, CSharp, Go, Java, Json, Python};

    fn around(text: &str, language: Language) -> Option<String> {
        super::excerpt(text, language, &crate::check::prefilter::places(text, "why"))
    }

    #[test]
    fn a_statement_keeps_what_it_stands_in_and_a_class_its_fields() {
        let text = "import a\nclass A:\n    b: int\n    @c\n    def d(): e\n    def f():\n        g\n        if h:\n            i\n        else:\n            why\n        j\n";
        let kept = "class A:\n    b: int\n    def f():\n        pass\n        if h:\n            pass\n        else:\n            why\n";
        assert_eq!(around(text, Python).as_deref(), Some(kept));
    }

    #[test]
    fn the_bracket_that_closes_a_class_stays() {
        let text = "class A {\n  int why;\n\n  public void b() {\n  }\n}";
        assert_eq!(around(text, Java).as_deref(), Some("class A {\n  int why;\n\n}"));
    }

    #[test]
    fn a_branch_goes_with_its_else_and_the_statements_around_it_stay() {
        let text = "func a() {\n\twhy()\n\tif b {\n\t\tc()\n\t} else {\n\t\td()\n\t}\n\te()\n}\n";
        assert_eq!(around(text, Go).as_deref(), Some("func a() {\n\twhy()\n\te()\n}\n"));
    }

    #[test]
    fn a_comment_keeps_nothing_and_a_raw_string_is_not_cut() {
        let kept = "func a() {\n\tb(\"`\", `\n// why\n\nfunc c() {\n`)\n}\n\n";
        let text = format!("{kept}// why `\nfunc d() {{\n}}\n");
        assert_eq!(around(&text, Go).as_deref(), Some(kept));
    }

    #[test]
    fn a_directive_at_the_margin_ends_no_definition() {
        let text = "class A {\n  int why;\n\n  public void b() {\n#pragma c\n    d();\n  }\n}";
        assert_eq!(around(text, CSharp).as_deref(), Some("class A {\n  int why;\n\n}"));
    }

    #[test]
    fn nothing_is_cut_from_a_long_string_a_bracket_or_data() {
        for text in
            ["a = '''\nb\nwhy\n\ndef c(): d\n'''\n", "a = (\n'b'\n'why'\n'c'\n)\n", "a\n'''\nwhy\n"]
        {
            assert_eq!(around(text, Python), None, "{text}");
        }
        assert_eq!(around("[\n\n\"why\"\n]\n", Json), None);
    }
}
