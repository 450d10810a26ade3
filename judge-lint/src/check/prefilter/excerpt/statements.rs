//! Cuts between statements, where indentation shows them.

use super::{Gaps, Line};

/// How a line goes on with the statement above it, at the same indentation.
const SEQUELS: &[&str] =
    &[")", "]", "}", "else:", "elif ", "except ", "except:", "except*", "finally:"];

struct Statement<'l> {
    first: &'l Line<'l>,
    /// Its last line so far at its own indentation.
    heading: &'l Line<'l>,
    /// The line that says what it is, past any decorators.
    keyword: &'l Line<'l>,
    can_go: bool,
    opens_body: bool,
}

/// The fields of a class stay together, as their roles depend on each other. Its methods, which
/// open with one of `definitions`, may go. `None` if a bracket's contents are not indented.
pub fn cut(lines: &[Line], definitions: &[&str], end: usize, gaps: &mut Gaps) -> Option<()> {
    let mut close = |it: Statement, end| {
        let is_docstring = it.opens_body
            && it.first.code.starts_with("\"\"\"")
            && it.first.start == it.heading.start;
        if is_docstring {
            gaps.disregard(it.first.start..end);
        }
        if it.can_go || is_docstring {
            gaps.offer(
                it.first.start..end,
                it.opens_body.then_some(it.first.start + it.first.indent),
            );
        }
    };
    let (mut open, mut above) = (Vec::<Statement>::new(), None::<&Line>);
    for line in lines.iter().filter(|line| !line.code.is_empty() && !line.code.starts_with('#')) {
        let above = above.replace(line);
        let is_deeper = above.is_some_and(|above| line.indent > above.indent);
        let is_unfinished = above.is_some_and(|above| above.code.ends_with(['(', '[', '{']));
        let is_sequel = |it: &Statement| {
            line.opens_with(SEQUELS)
                || it.keyword.code.starts_with('@')
                || it.heading.code.ends_with('\\')
        };
        if is_unfinished
            && !is_deeper
            && !line.opens_with(SEQUELS)
            && above.is_some_and(|it| !it.code.contains('#'))
        {
            return None;
        }
        let ends = |it: &mut Statement| {
            it.first.indent > line.indent || it.first.indent == line.indent && !is_sequel(it)
        };
        while let Some(done) = open.pop_if(ends) {
            close(done, line.start);
        }
        let can_go = match open.last_mut() {
            Some(own) if own.first.indent == line.indent => {
                own.heading = line;
                own.keyword = if own.keyword.code.starts_with('@') && !line.opens_with(SEQUELS) {
                    line
                } else {
                    own.keyword
                };
                continue;
            }
            // It is a part of an expression.
            Some(outer) if !outer.heading.code.ends_with(':') => continue,
            Some(outer) if outer.keyword.opens_with(&["class ", "match "]) => {
                line.opens_with(definitions)
            }
            _ => true,
        };
        open.push(Statement {
            first: line,
            heading: line,
            keyword: line,
            can_go,
            opens_body: is_deeper,
        });
    }
    open.into_iter().rev().for_each(|done| close(done, end));
    Some(())
}
