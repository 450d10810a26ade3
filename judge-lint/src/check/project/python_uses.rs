//! What a Python file does with a class, going by its text.

use std::cell::LazyCell;
use std::ops::Range;

use memchr::memmem;

use super::names::line_before;
use super::python_class;
use super::python_text::{self, openers};
use crate::config::Config;

/// Each holder costs a search of the file, so past a few it is quicker to parse it.
const MAX_HOLDERS: usize = 20;
/// And each mention costs a search of the lines above it.
const MAX_MENTIONS: usize = 500;
/// A line that starts so is inside no bracket.
const STATEMENTS: &[&str] = &["def ", "async def ", "class ", "from ", "import ", "return ", "@"];
const ROUTES: &[&str] = &[".get(", ".post(", ".put(", ".patch(", ".delete(", "route("];

/// Whether a class is plainly the value of a keyword such as `response_format`, outside a route.
pub fn is_given_as_format(text: &str, class: &str) -> bool {
    places(text, class).take(MAX_MENTIONS).any(|at| {
        let before = line_before(text, at, 200);
        let keywords =
            ["format=", "schema=", "output_type=", "response_model=", "structured_output("];
        keywords.iter().any(|keyword| before.ends_with(keyword))
            && !before.trim_start().starts_with('@')
            && !openers(text.as_bytes(), at).next().is_some_and(|(line, _)| line.starts_with(b"@"))
    })
}

pub enum Uses {
    /// It may do more than annotate with the class, test for it and construct it.
    PassesOn,
    /// Other files can take it from here, or classes that nest or extend it, by these names.
    Holds(Vec<String>),
}

/// What one mention of a class does.
enum Use {
    Nothing,
    /// It is a base or a field's type in the class that starts here.
    HeldBy(usize),
    /// A package imports it for others to take.
    Exported,
    PassesOn,
}

pub fn of(text: &str, class: &str, is_package: bool, config: &Config) -> Uses {
    let strings = LazyCell::new(|| {
        let mut strings = Vec::new();
        python_text::each_string(text.as_bytes(), |content, _| strings.push(content));
        strings
    });
    let is_prose = |at: usize| {
        let string = strings.get(strings.partition_point(|string| string.end <= at));
        string.is_some_and(|string| string.start <= at && !is_in_hole(&text[string.start..at]))
    };
    let (mut names, mut searched, mut is_exported) = (vec![class], 0, false);
    while let Some(&name) = names.get(searched) {
        searched += 1;
        for (nth, at) in places(text, name).enumerate() {
            if nth > MAX_MENTIONS {
                return Uses::PassesOn;
            }
            let start = match use_at(text, at..at + name.len(), is_package) {
                Use::Nothing => continue,
                Use::HeldBy(start) => start,
                Use::Exported => {
                    is_exported = true;
                    continue;
                }
                Use::PassesOn if is_prose(at) => continue,
                Use::PassesOn => return Uses::PassesOn,
            };
            let (holder, body) = python_class::at(text, start);
            if names.contains(&holder) || !python_class::may_hold_reply(body) {
                continue;
            }
            let is_nested = text[..start].ends_with([' ', '\t']);
            if is_nested
                || names.len() > MAX_HOLDERS
                || python_class::shows_itself(holder, body, config)
            {
                return Uses::PassesOn;
            }
            names.push(holder);
        }
    }
    Uses::Holds(names[usize::from(!is_exported)..].iter().map(|&name| name.to_owned()).collect())
}

/// A class that is still being typed has no name, and nothing mentions it.
fn places<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = usize> + 't {
    memmem::find_iter(text.as_bytes(), name).take_while(|_| !name.is_empty())
}

/// Whether the start of a string ends inside braces, where an f-string has code.
fn is_in_hole(start: &str) -> bool {
    start.rfind(['{', '}']).is_some_and(|brace| start[brace..].starts_with('{'))
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn use_at(text: &str, name: Range<usize>, is_package: bool) -> Use {
    let at = name.start;
    let (before, after) = (line_before(text, at, 1000).trim_start(), &text[name.end..]);
    let is_other_name = before.ends_with(is_word) || after.starts_with(is_word);
    if is_other_name || after.starts_with('(') || before.starts_with('#') || before == "class " {
        return Use::Nothing;
    }
    let is_returned = before.ends_with("-> ");
    if is_returned || before.starts_with("from ") && !is_package && !after.starts_with(" as ") {
        return Use::Nothing;
    }
    let offset = |line: &[u8]| line.as_ptr().addr() - text.as_ptr().addr();
    let mut start = at - before.len();
    // The statement as far as the name, with the lines that open its brackets.
    let mut statement = before.trim_end_matches(|c| is_word(c) || c == '.').to_owned();
    let block = openers(text.as_bytes(), at).find(|&(line, is_block)| {
        let is_whole = STATEMENTS.iter().any(|keyword| statement.starts_with(keyword));
        if !is_block && !is_whole {
            statement.insert_str(0, &String::from_utf8_lossy(line));
            start = offset(line);
        }
        is_block || is_whole
    });
    let class = block.map(|(line, _)| line).filter(|line| line.starts_with(b"class "));
    let starts = |words: &[&str]| words.iter().any(|word| statement.starts_with(word));
    let lead = statement.trim_end();
    let passes_on = if starts(&["from ", "import "]) {
        if is_package && !after.starts_with(" as ") {
            return Use::Exported;
        }
        after.starts_with(" as ")
    } else if let Some(method) = after.strip_prefix('.') {
        method.split(|c| !is_word(c)).next().is_some_and(|name| name.contains("schema"))
    } else if starts(&["@"]) {
        !ROUTES.iter().any(|verb| lead.contains(verb))
    } else if starts(&["def ", "async def ", ") ->"]) {
        lead.ends_with('=')
    } else if starts(&["class "]) {
        return Use::HeldBy(start);
    } else if let Some(heading) = class {
        let is_value = lead.contains(" = ") || lead.ends_with('=');
        if !is_value && !starts(&["_"]) {
            return Use::HeldBy(offset(heading));
        }
        is_value
    } else {
        let is_in_union =
            (lead.ends_with('|') || after.trim_start().starts_with('|')) && !lead.contains('(');
        let is_tested =
            ["isinstance(", "issubclass(", "cast("].iter().any(|call| lead.contains(call));
        let is_annotation = !lead.contains(['=', '(', '{']) && !lead.starts_with("return");
        !after.starts_with(['"', '\'', '`']) && !is_in_union && !is_tested && !is_annotation
    };
    if passes_on { Use::PassesOn } else { Use::Nothing }
}
