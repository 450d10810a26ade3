//! Cuts between statements, where indentation shows them.

use super::{Gaps, Line};

/// How a line goes on with the statement above it, at the same indentation.
const SEQUELS: &[&str] =
    &[")", "]", "}", "else:", "elif ", "except ", "except:", "except*", "finally:"];

/// The fields of a class stay together, as their roles depend on each other. Its methods, which
/// open with one of `definitions`, may go. `None` if a bracket's contents are not indented.
pub fn cut(mut lines: Vec<Line>, definitions: &[&str], end: usize, gaps: &mut Gaps) -> Option<()> {
    lines.retain(|line| !matches!(line.code.as_bytes(), [] | [b'#', ..]));
    let is_unindented = |[above, line]: &[Line; 2]| {
        matches!(above.code.as_bytes(), [.., b'(' | b'[' | b'{'])
            && line.indent <= above.indent
            && !line.opens_with(SEQUELS)
            && !above.code.contains('#')
    };
    let is_regular = !lines.array_windows().any(is_unindented);
    is_regular.then(|| Cutter { definitions, gaps }.body(&lines, None, end))
}

struct Cutter<'a> {
    definitions: &'a [&'a str],
    gaps: &'a mut Gaps,
}

impl Cutter<'_> {
    /// `keyword` is the line that says what it is the body of, and `end` the offset after it.
    fn body(&mut self, mut lines: &[Line], keyword: Option<&Line>, end: usize) {
        let holds_fields = keyword.is_some_and(|it| it.opens_with(&["class ", "match "]));
        let mut opens_body = keyword.is_some();
        while let Some(first) = lines.first() {
            let statement;
            (statement, lines) = lines.split_at(length(lines));
            let piece = first.start..lines.first().map_or(end, |next| next.start);
            let is_docstring =
                opens_body && statement.len() == 1 && first.code.starts_with("\"\"\"");
            let can_go = is_docstring || !holds_fields || first.opens_with(self.definitions);
            if is_docstring {
                self.gaps.disregard(piece.clone());
            } else if !can_go || !self.gaps.lacks_word(&piece) {
                self.bodies_of(statement, piece.end);
            }
            if can_go {
                self.gaps.offer(piece, opens_body.then_some(first.start + first.indent));
            }
            opens_body = false;
        }
    }

    fn bodies_of(&mut self, statement: &[Line], end: usize) {
        let indent = statement[0].indent;
        let mut parts = statement.chunk_by(|_, next| next.indent > indent).peekable();
        let mut keyword = &statement[0];
        while let Some([heading, below @ ..]) = parts.next() {
            if keyword.is_decorator() && !heading.opens_with(SEQUELS) {
                keyword = heading;
            }
            // Below any other line, they are parts of an expression.
            if heading.code.ends_with(':') {
                self.body(below, Some(keyword), parts.peek().map_or(end, |next| next[0].start));
            }
        }
    }
}

/// How many of these lines the first statement has.
fn length(lines: &[Line]) -> usize {
    let (indent, mut heading, mut is_decorated) =
        (lines[0].indent, &lines[0], lines[0].is_decorator());
    for (count, line) in lines.iter().enumerate().skip(1).filter(|it| it.1.indent <= indent) {
        let is_sequel = line.opens_with(SEQUELS);
        if line.indent < indent || !(is_sequel || is_decorated || heading.code.ends_with('\\')) {
            return count;
        }
        (heading, is_decorated) = (line, is_decorated && (is_sequel || line.is_decorator()));
    }
    lines.len()
}
