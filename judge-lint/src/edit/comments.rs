//! Which comments belong to a member of an object, and so must move with it.

use super::Span;

const BLANK: [char; 2] = [' ', '\t'];
const BLOCK: &str = "/*";

/// The marks that open a comment.
#[derive(Clone, Copy)]
pub struct Comments(&'static [&'static str]);

impl Comments {
    pub const HASH: Self = Self(&["#"]);
    pub const SLASHES: Self = Self(&["//", BLOCK]);
    /// JSON in a prompt follows no one language.
    pub const ANY: Self = Self(&["//", BLOCK, "# ", "(", "<- ", "-- "]);

    /// What starts a comment that runs to the end of its line.
    pub fn line_opener(self) -> &'static str {
        self.0[0]
    }

    /// The parts of each member: itself with the comments above it, then the comment after its
    /// separator if any member has one. `None` if such a comment would have no line end to go to.
    pub fn parts(self, text: &str, members: &[Span]) -> Option<Vec<Vec<Span>>> {
        let bodies = members.iter().map(|member| self.body(text, member));
        let all: Vec<_> = bodies.map(|body| (self.beside(text, &body), body)).collect();
        let has_comment = |beside: &Option<Span>| beside.as_ref().is_some_and(|at| !at.is_empty());
        let last = all.iter().map(|(_, body)| body.end).max()?;
        // After the last of several members on a line, a comment is about them all.
        let are_lined = all.iter().all(|(beside, _)| beside.is_some());
        if all.iter().any(|(beside, body)| has_comment(beside) && (are_lined || body.end < last)) {
            all.into_iter().map(|(beside, body)| Some(vec![body, beside?])).collect()
        } else {
            Some(all.into_iter().map(|(_, body)| vec![body]).collect())
        }
    }

    pub fn open(self, text: &str) -> bool {
        self.0.iter().any(|mark| text.starts_with(mark))
    }

    fn body(self, text: &str, member: &Span) -> Span {
        let starts = std::iter::successors(Some(member.start), |&at| self.before(text, at));
        let block_end = self.block_end(text, member.end).filter(|&end| !ends_line(&text[end..]));
        starts.last().unwrap_or(member.start)..block_end.unwrap_or(member.end)
    }

    /// The start of the comment that leads up to `at`, on its line or level with it on the last.
    fn before(self, text: &str, at: usize) -> Option<usize> {
        let lead = text[..at].trim_end_matches(BLANK);
        let Some(above) = lead.strip_suffix('\n') else { return self.block_start(lead) };
        let line = above.rsplit('\n').next()?.trim_start();
        let whole_line = self.open(line).then_some(above.len() - line.len());
        let start = whole_line.or_else(|| self.block_start(above.trim_end_matches([' ', '\r'])))?;
        (indent(text, start) == indent(text, at)).then_some(start)
    }

    fn block_start(self, lead: &str) -> Option<usize> {
        lead.strip_suffix("*/").filter(|_| self.0.contains(&BLOCK))?.rfind(BLOCK)
    }

    fn block_end(self, text: &str, at: usize) -> Option<usize> {
        let rest = text[at..].trim_start_matches(BLANK);
        let inner = rest.strip_prefix(BLOCK).filter(|_| self.0.contains(&BLOCK))?;
        Some(text.len() - inner.len() + inner.find("*/")? + 2)
    }

    /// What ends a member's line, past separators and brackets: a comment, or an empty span.
    fn beside(self, text: &str, body: &Span) -> Option<Span> {
        let rest = text[body.end..].trim_start_matches([',', ';', ')', ']', '}', '{', ' ', '\t']);
        let start = text[..text.len() - rest.len()].trim_end_matches(BLANK).len().max(body.end);
        let end = match self.block_end(text, start) {
            Some(end) => end,
            None if self.open(rest) => line_end(text, start),
            None => start,
        };
        // A long comment goes on in lines that stand deeper than the member.
        let goes_on = |line: &str| self.open(line.trim_start());
        ends_line(&text[end..]).then(|| start..past_deeper_lines(text, body.start, end, goes_on))
    }
}

fn ends_line(rest: &str) -> bool {
    matches!(rest.trim_start_matches(BLANK).chars().next(), None | Some('\r' | '\n'))
}

/// Where the line that holds `at` ends, ahead of its line break.
pub fn line_end(text: &str, at: usize) -> usize {
    at + text[at..].lines().next().map_or(0, str::len)
}

/// The blanks before `at`, if nothing else stands there.
fn indent(text: &str, at: usize) -> Option<&str> {
    let lead = text[..at].trim_end_matches(BLANK);
    (lead.is_empty() || lead.ends_with('\n')).then(|| &text[lead.len()..at])
}

/// Extends `end` over the following lines that stand deeper than `start` and are `wanted`.
pub fn past_deeper_lines(
    text: &str,
    start: usize,
    mut end: usize,
    wanted: impl Fn(&str) -> bool,
) -> usize {
    let Some(indent) = indent(text, start) else { return end };
    let mut at = end;
    for line in text[end..].split_inclusive('\n') {
        let is_deeper = line.strip_prefix(indent).is_some_and(|own| own.starts_with(BLANK));
        if !line.trim().is_empty() {
            if at == end && !text[..at].ends_with('\n') || !is_deeper || !wanted(line) {
                break;
            }
            end = at + line.trim_end_matches(['\r', '\n']).len();
        }
        at += line.len();
    }
    end
}
