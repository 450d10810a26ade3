//! What a Python file's text shows without parsing it: its strings, and how it uses a name.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3, memmem, memrchr};

const BLOCKS: &[&str] = &[
    "class ", "def ", "async ", "if ", "elif ", "else:", "for ", "while ", "with ", "try:",
    "except", "finally:", "match ", "case ",
];

/// The contents of each string, docstrings left out.
pub fn strings(text: &[u8]) -> Vec<Range<usize>> {
    let (mut strings, mut at) = (Vec::new(), 0);
    // The last byte of code, which a comment does not change.
    let mut previous = b':';
    while let Some(found) = text.get(at..).and_then(|rest| memchr3(b'"', b'\'', b'#', rest)) {
        let (start, code) = (at + found, text[at..at + found].trim_ascii_end());
        previous = code.last().copied().unwrap_or(previous);
        if text[start] == b'#' {
            at = memchr(b'\n', &text[start..]).map_or(text.len(), |end| start + end);
            continue;
        }
        let (content, end) = quoted(text, start);
        let is_docstring = content.start == start + 3
            && (start == 0 || text[at + code.len()..start].contains(&b'\n'))
            && !b"([{,=+\\\"%".contains(&previous);
        if !is_docstring {
            strings.push(content);
        }
        (at, previous) = (end, if is_docstring { b':' } else { b'"' });
    }
    strings
}

/// The contents of the string that opens at `start`, and where it ends.
fn quoted(text: &[u8], start: usize) -> (Range<usize>, usize) {
    let quote = text[start];
    let width = if text[start..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let mut at = start + width;
    loop {
        let rest = text.get(at..).unwrap_or_default();
        let found = if width == 3 {
            memchr2(quote, b'\\', rest)
        } else {
            memchr3(quote, b'\\', b'\n', rest)
        };
        let Some(found) = found else { return (start + width..text.len(), text.len()) };
        at += found;
        match text[at] {
            b'\\' => at += 2,
            _ if width == 1 || text[at..].starts_with(&[quote; 3]) => {
                return (start + width..at, at + width);
            }
            _ => at += 1,
        }
    }
}

/// Whether the code between two strings may run them together, and with what between them.
pub fn joint(gap: &str) -> Option<&'static str> {
    let code = gap.trim_matches(|c: char| c.is_whitespace() || "\"'fr\\".contains(c));
    let adds = ["+", "append(", "extend("].iter().any(|operator| code.contains(operator));
    match code {
        _ if gap.len() > 400 => None,
        "" | "+" => Some(""),
        "," => Some("\n"),
        _ => adds.then_some("\n"),
    }
}

/// The lines above `at` that open the blocks and brackets around it, innermost first, each with
/// whether it opens a block.
pub fn openers(text: &[u8], at: usize) -> impl Iterator<Item = (&[u8], bool)> {
    const MAX_BYTES: usize = 64 << 10;
    let floor = at.saturating_sub(MAX_BYTES);
    let mut end = memrchr(b'\n', &text[floor..at]).map(|end| floor + end);
    let own = &text[end.map_or(floor, |end| end + 1)..at];
    let mut indent = own.len() - own.trim_ascii_start().len();
    std::iter::from_fn(move || {
        // A heading that spans several lines ends in `):`, which is met first.
        let mut is_block = false;
        while indent > 0 {
            let line_end = end?;
            end = memrchr(b'\n', &text[floor..line_end]).map(|end| floor + end);
            let line = &text[end.map_or(floor, |end| end + 1)..line_end];
            let (code, own) = (line.trim_ascii(), line.len() - line.trim_ascii_start().len());
            if own >= indent {
                continue;
            }
            // Neither test takes the text of a long string, which can stand further left.
            let is_heading = BLOCKS.iter().any(|keyword| code.starts_with(keyword.as_bytes()));
            let opens_bracket = || {
                let count =
                    |brackets: &[u8]| code.iter().filter(|byte| brackets.contains(byte)).count();
                count(b"([{") > count(b")]}") && !code.starts_with(b"#")
            };
            is_block |= code.ends_with(b":") && (is_heading || code.starts_with(b")"));
            if is_heading && is_block
                || !code.starts_with(b")") && (opens_bracket() || code.starts_with(b"class "))
            {
                indent = own;
                return Some((code, is_block));
            }
        }
        None
    })
}

/// Whether a class is plainly the value of a keyword such as `response_format`, outside a route.
pub fn is_given_as_format(text: &str, class: &str) -> bool {
    memmem::find_iter(text.as_bytes(), class).any(|at| {
        let before = text[text.floor_char_boundary(at.saturating_sub(200))..at]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let keywords =
            ["format=", "schema=", "output_type=", "response_model=", "structured_output("];
        keywords.iter().any(|keyword| before.ends_with(keyword))
            && !before.trim_start().starts_with('@')
            && !openers(text.as_bytes(), at).next().is_some_and(|(line, _)| line.starts_with(b"@"))
    })
}

/// Whether a file may do more with a class than annotate with it, test for it and construct it.
pub fn may_pass_on(text: &str, class: &str, is_package: bool) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    memmem::find_iter(text.as_bytes(), class).any(|at| {
        let line_start = memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1);
        let (before, after) = (text[line_start..at].trim_start(), &text[at + class.len()..]);
        if before.ends_with(is_word)
            || after.starts_with(is_word)
            || before.starts_with('#')
            || before == "class "
        {
            return false;
        }
        // The statement as far as the name, with the lines that open its brackets.
        let mut statement = before.trim_end_matches(|c| is_word(c) || c == '.').to_owned();
        let block = openers(text.as_bytes(), at).find(|&(line, is_block)| {
            if !is_block {
                statement.insert_str(0, &String::from_utf8_lossy(line));
            }
            is_block
        });
        let is_in_class = block.is_some_and(|(line, _)| line.starts_with(b"class "));
        let starts = |words: &[&str]| words.iter().any(|word| statement.starts_with(word));
        let lead = statement.trim_end();
        if starts(&["from ", "import "]) {
            is_package || after.starts_with(" as ")
        } else if let Some(method) = after.strip_prefix('.') {
            method.split(|c| !is_word(c)).next().is_some_and(|name| name.contains("schema"))
        } else if (lead.ends_with('|') || after.trim_start().starts_with('|'))
            && !lead.contains('(')
            && !is_in_class
        {
            false
        } else if starts(&["def ", "async def ", ") ->"]) {
            lead.ends_with('=')
        } else if starts(&["class "]) || is_in_class {
            true
        } else {
            let is_tested =
                ["isinstance(", "issubclass(", "cast("].iter().any(|call| lead.contains(call));
            let is_annotation = !lead.contains(['=', '(', '{']) && !lead.starts_with("return");
            !after.starts_with(['(', '"', '\'', '`']) && !is_tested && !is_annotation
        }
    })
}
