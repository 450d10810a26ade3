//! Whether a word stands where a script or a data file would declare a field of that name.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::names::is_in_name;
use super::python_text;
use crate::check::languages::Language;

const TYPES: &[&str] =
    &["str", "arr", "obj", "num", "int", "bool", "STR", "ARR", "OBJ", "NUM", "INT", "BOOL"];

/// How the text around a word declares it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Nothing,
    /// A key with a literal value: a sample of a reply, or just a result.
    Sample,
    /// A field of the Python class whose `class` keyword stands at this offset.
    Member(usize),
    Field,
}

struct Surroundings<'a> {
    before: &'a [u8],
    /// The rest of the line, past any closing quote.
    line: &'a [u8],
    is_quoted: bool,
    /// What follows the colon, if one follows.
    value: Option<&'a [u8]>,
}

fn holds(text: &[u8], needle: &str) -> bool {
    text.windows(needle.len()).any(|window| window == needle.as_bytes())
}

fn opens_with(text: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start.as_bytes()))
}

/// The key of several words that a word is part of, as in `"Chain of Thought"`, or else the word.
pub fn whole_key(text: &[u8], word: &Range<usize>) -> Range<usize> {
    const REACH: usize = 24;
    let is_in_key = |byte: &&u8| is_in_name(**byte) || b" -.:?()/".contains(byte);
    let (before, after) = (text[..word.start].iter().rev(), text[word.end..].iter());
    let start = word.start - before.take(REACH).take_while(is_in_key).count();
    let end = word.end + after.clone().take(REACH).take_while(is_in_key).count();
    match (text[..start].last(), text.get(end)) {
        (Some(open @ (b'"' | b'\'')), Some(close)) if open == close => start..end,
        // YAML needs no quotes around `reasoning-steps`.
        _ => {
            let rest = after.take(REACH).take_while(|&&byte| is_in_name(byte) || byte == b'-');
            word.start..word.end + rest.count()
        }
    }
}

pub fn stance(
    text: &[u8],
    word: &Range<usize>,
    language: Language,
    has_schema: impl Fn() -> bool,
) -> Stance {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let is_quoted = before.last().is_some_and(|byte| b"\"'".contains(byte));
    let after = after.strip_prefix(b"\\").unwrap_or(after);
    let after = after.get(usize::from(is_quoted)..).unwrap_or_default();
    let after = &after[..after.len().min(200)];
    let line = &after[..memchr(b'\n', after).unwrap_or(after.len())];
    let value = line.trim_ascii_start().strip_prefix(b":").map(<[u8]>::trim_ascii);
    let around = Surroundings { before, line, is_quoted, value };
    let is_in_schema = || {
        let near = &text[word.start.saturating_sub(4000)..text.len().min(word.end + 4000)];
        has_schema() && memmem::find(near, b"roperties").is_some()
    };
    if language == Language::Python
        && let Some(class) = around.class(text)
    {
        return Stance::Member(class);
    }
    let is_field = match language {
        Language::Toml => has_schema(),
        Language::Json | Language::Yaml => {
            value.is_some_and(|value| value.is_empty() || b"{&*#".contains(&value[0]))
                && has_schema()
        }
        Language::Baml => true,
        Language::Python => {
            let is_constant = !text[word.clone()].iter().any(u8::is_ascii_lowercase);
            // A colon also ends a heading, as in `if reason:`, and starts an annotation.
            let is_key = value.is_none_or(|value| {
                around.opens_member() && (is_quoted || is_constant && value.starts_with(b"{"))
            });
            let is_listed = || is_quoted && value.is_some() && around.is_under_properties(text);
            around.is_python_field(text)
                || is_key
                    && (around.may_be_property() && is_in_schema() || has_schema() && is_listed())
        }
        Language::JavaScript => {
            around.is_builder_field() || around.may_be_property() && is_in_schema()
        }
        _ => false,
    };
    let is_sample = || {
        value.is_some_and(|value| opens_with(value, &["\"", "'", "`"]))
            && (is_quoted || language == Language::JavaScript)
    };
    match () {
        () if is_field => Stance::Field,
        () if !language.is_data() && is_sample() => Stance::Sample,
        () => Stance::Nothing,
    }
}

impl Surroundings<'_> {
    /// `"reason": {...}`, `properties["reason"] = ...` or `reason=Schema(...)`.
    fn may_be_property(&self) -> bool {
        let is_schema = |value: &[u8]| {
            let is_constant = value.first().is_some_and(u8::is_ascii_uppercase)
                && !opens_with(value, &["True", "False", "None"]);
            // `"thinking": {"type": "enabled"}` is a setting.
            let is_setting =
                value.strip_prefix(b"{\"type\": \"").is_some_and(|name| !opens_with(name, TYPES));
            value.is_empty()
                || opens_with(value, &["{", "dict("]) && !is_setting
                || is_constant && self.is_quoted
                || ["chema", "prop", "Prop", "field", "str"].iter().any(|word| holds(value, word))
                    && holds(value, "(")
        };
        let set = [&b"] = "[..], b"]=", b"="]
            .into_iter()
            .find_map(|operator| self.line.strip_prefix(operator));
        self.value.or(set).is_some_and(is_schema)
    }

    /// Whether it is a key of a Python dict of properties, whatever its value is called.
    fn is_under_properties(&self, text: &[u8]) -> bool {
        let opens = |line: &[u8]| holds(line, "roperties\": {") || holds(line, "roperties': {");
        opens(self.lead())
            || python_text::openers(text, self.before.len())
                .next()
                .is_some_and(|(line, _)| opens(line))
    }

    /// `reason: z.string()`, or a name that may stand for such a call.
    fn is_builder_field(&self) -> bool {
        self.value.is_some_and(|value| {
            let head = value.split(|byte| b" ,;".contains(byte)).next().unwrap_or_default();
            let is_type_name =
                head.first().is_some_and(u8::is_ascii_uppercase) && !value.ends_with(b";");
            matches!(value, [] | [b'z'])
                || head.contains(&b'(')
                || is_type_name
                || holds(head, "chema")
                || holds(head, ".shape")
        })
    }

    /// Whether what is before it on its line could be before the key of a dict.
    fn opens_member(&self) -> bool {
        let lead = &self.lead()[..self.lead().len() - usize::from(self.is_quoted)];
        let lead = lead.trim_ascii();
        matches!(lead, [] | [.., b'{' | b',']) && !lead.starts_with(b"case ")
            || lead.ends_with(b"\\")
            || lead.ends_with(b".")
    }

    fn lead(&self) -> &[u8] {
        let lead = &self.before[self.before.len().saturating_sub(120)..];
        lead.rsplit(|&byte| byte == b'\n').next().unwrap_or_default()
    }

    fn class(&self, text: &[u8]) -> Option<usize> {
        let is_member = (self.value.is_some_and(|value| !value.is_empty())
            || holds(self.line, "Field("))
            && self.lead().trim_ascii().is_empty();
        let (opener, _) =
            is_member.then(|| python_text::openers(text, self.before.len()).next())??;
        opener.starts_with(b"class ").then(|| opener.as_ptr() as usize - text.as_ptr() as usize)
    }

    /// An alias, or a field of `TypedDict(...)`, `create_model(...)` or a DSPy signature string.
    fn is_python_field(&self, text: &[u8]) -> bool {
        let lead = self.lead();
        if self.is_quoted {
            let is_typed = self.value.is_some_and(|value| {
                opens_with(value, &["str,", "str}", "(str,"]) || value == b"str"
            });
            return is_typed || lead[..lead.len() - 1].ends_with(b"alias=");
        }
        self.line.starts_with(b"=(") && memmem::find(text, b"create_model").is_some()
            || holds(lead, "->")
                && !holds(lead, ")")
                && lead.iter().any(|byte| b"\"'".contains(byte))
                && memmem::find(text, b"dspy").is_some()
    }
}

/// Whether a word is a key whose value is a string, a number or a boolean.
pub fn has_literal_value(text: &[u8], word: &Range<usize>) -> bool {
    let after = text[word.end..]
        .iter()
        .skip_while(|byte| b"\"'".contains(byte))
        .take(8)
        .copied()
        .collect::<Vec<_>>();
    after.strip_prefix(b":").map(<[u8]>::trim_ascii_start).is_some_and(|value| {
        value.first().is_some_and(u8::is_ascii_digit)
            || opens_with(value, &["\"", "'", "`", "True", "False", "true", "false"])
    })
}
