//! What a Python file does with a class, going by its text.

use memchr::{memmem, memrchr};

use super::python_class;
use super::python_text::openers;

const KEYWORDS: &[&str] = &[
    "return", "yield", "await", "import", "as", "if", "else", "for", "in", "is", "not", "or",
    "and", "class",
];
const ROUTES: &[&str] = &[".get(", ".post(", ".put(", ".patch(", ".delete(", "route("];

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
    memmem::find_iter(text.as_bytes(), class).any(|at| {
        let line_start = memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1);
        let (before, after) = (text[line_start..at].trim_start(), &text[at + class.len()..]);
        is_code(before, after)
            && !after.starts_with('(')
            && passes_on(text, at, before, after, is_package)
    })
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Whether a name with this text around it is used, and is no word of a comment or a message.
fn is_code(before: &str, after: &str) -> bool {
    let is_prose =
        |word: Option<&str>| word.is_some_and(|it| !it.is_empty() && !KEYWORDS.contains(&it));
    let previous = before.strip_suffix(' ').and_then(|rest| rest.rsplit(|c| !is_word(c)).next());
    let next = after.strip_prefix(' ').and_then(|rest| rest.split(|c| !is_word(c)).next());
    !(before.ends_with(is_word)
        || after.starts_with(is_word)
        || before.starts_with('#')
        || before == "class "
        || is_prose(previous)
        || is_prose(next)
        || before.ends_with(['"', '\'']) && after.starts_with(':'))
}

fn passes_on(text: &str, at: usize, before: &str, after: &str, is_package: bool) -> bool {
    // The statement as far as the name, with the lines that open its brackets.
    let mut statement = before.trim_end_matches(|c| is_word(c) || c == '.').to_owned();
    let block = openers(text.as_bytes(), at).find(|&(line, is_block)| {
        if !is_block {
            statement.insert_str(0, &String::from_utf8_lossy(line));
        }
        is_block
    });
    let class = block.map(|(line, _)| line).filter(|line| line.starts_with(b"class "));
    let starts = |words: &[&str]| words.iter().any(|word| statement.starts_with(word));
    let lead = statement.trim_end();
    if starts(&["from ", "import "]) {
        is_package || after.starts_with(" as ")
    } else if let Some(method) = after.strip_prefix('.') {
        method.split(|c| !is_word(c)).next().is_some_and(|name| name.contains("schema"))
    } else if starts(&["@"]) {
        !ROUTES.iter().any(|verb| lead.contains(verb))
    } else if starts(&["def ", "async def ", ") ->"]) {
        lead.ends_with('=')
    } else if starts(&["class "]) {
        true
    } else if let Some(heading) = class {
        let start = heading.as_ptr().addr() - text.as_ptr().addr();
        let is_value = lead.contains(" = ") || lead.ends_with('=');
        is_value || !starts(&["_"]) && python_class::may_hold_reply(python_class::at(text, start).1)
    } else {
        let is_in_union =
            (lead.ends_with('|') || after.trim_start().starts_with('|')) && !lead.contains('(');
        let is_tested =
            ["isinstance(", "issubclass(", "cast("].iter().any(|call| lead.contains(call));
        let is_annotation = !lead.contains(['=', '(', '{']) && !lead.starts_with("return");
        !after.starts_with(['"', '\'', '`']) && !is_in_union && !is_tested && !is_annotation
    }
}
