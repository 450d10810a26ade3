//! Leaves out of a file the functions and types that lack a word, so that less is parsed.
//!
//! It goes by layout alone. The real parser then reads what is left, and if a cut fell inside a
//! string or an expression, that fails and the whole file is parsed.

use std::ops::Range;

/// `text` without each definition in which none of `places` lies; `None` if that is all of it.
///
/// A definition opens after a blank line with one of `starts`. It lasts until the next opens at
/// its own indentation, or until a line stands further left.
pub fn excerpt(text: &str, starts: &[&str], places: &[usize]) -> Option<String> {
    let mut left_out: Vec<Range<usize>> = Vec::new();
    let mut close = |definition: Range<usize>| {
        let next = places.partition_point(|&place| place < definition.start);
        if places.get(next).is_none_or(|&place| place >= definition.end) {
            left_out.truncate(left_out.partition_point(|inner| inner.start < definition.start));
            left_out.push(definition);
        }
    };
    // The indentation and the start of each open definition. The imports count as one.
    let mut open = vec![(0, 0)];
    let (mut at, mut follows_blank) = (0, false);
    for end in memchr::memchr_iter(b'\n', text.as_bytes()).filter(|_| !starts.is_empty()) {
        let code = text[at..end].trim_ascii_start();
        if !code.is_empty() {
            let indent = end - at - code.len();
            let opens = follows_blank && starts.iter().any(|start| code.starts_with(start));
            let ends = |outer: &mut (usize, usize)| outer.0 > indent || outer.0 == indent && opens;
            while let Some((_, start)) = open.pop_if(ends) {
                close(start..at);
            }
            open.extend(opens.then_some((indent, at)));
        }
        (at, follows_blank) = (end + 1, code.is_empty());
    }
    // A last line without its line end may close a bracket.
    let end = if text[at..].starts_with([' ', '\t']) { text.len() } else { at };
    open.iter()
        .rev()
        .for_each(|&(indent, start)| close(start..if indent > 0 { end } else { text.len() }));

    let last = left_out.last()?.end..text.len();
    let from = [0].into_iter().chain(left_out.iter().map(|gap| gap.end));
    let kept = from.zip(&left_out).map(|(from, gap)| from..gap.start).chain([last]);
    Some(kept.map(|part| &text[part]).collect())
}

#[cfg(test)]
mod tests {
    fn around(text: &str, starts: &[&str]) -> Option<String> {
        super::excerpt(text, starts, &crate::check::prefilter::places(text, "why"))
    }

    #[test]
    fn a_method_keeps_its_class_and_loses_its_siblings() {
        let text = "import a\n\nclass A:\n    b: int\n\n    def c(): pass\n\n    def d():\n        why\n\ndef e(): pass\n";
        let kept = "class A:\n    b: int\n\n    def d():\n        why\n\n";
        assert_eq!(around(text, &["def ", "class "]).as_deref(), Some(kept));
    }

    #[test]
    fn the_bracket_that_closes_a_class_stays() {
        let text = "class A {\n  int why;\n\n  public void b() {\n  }\n}";
        assert_eq!(around(text, &["public "]).as_deref(), Some("class A {\n  int why;\n\n}"));
    }

    #[test]
    fn a_text_without_definitions_stays_whole() {
        assert_eq!(around("a\n\nwhy\n", &[]), None);
    }
}
