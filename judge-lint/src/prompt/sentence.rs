//! Keys named within one sentence: `JSON with "score" and "reason"`, `{score, reason}`,
//! `in the format Score: <n> Reason: <why>`.

use std::ops::Range;

use judge_order::{Field, Hint, Vocabulary};

use super::key_list::words;
use super::lead_in::{self, LeadIn};
use super::phrases::{Cue, after, before};
use super::{Form, Spans, Template, audience, key_list, value};

const MAX_SENTENCE_BYTES: usize = 1200;
/// Names that stand further apart than this, brackets aside, are not a list.
const MAX_GLUE_BYTES: usize = 120;

/// The sentences of `text`. A line end parts two unless the sentence plainly runs on.
pub fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let is_end = move |&at: &usize| match bytes[at] {
        b'\n' => {
            let next = after(text, at + 1, 40).trim_start_matches([' ', '\t']);
            let line = before(text, at, 4).trim_end();
            !next.starts_with(|c: char| c.is_lowercase() || "\"'`(".contains(c))
                || line.ends_with('.')
        }
        _ => {
            let next = after(text, at + 1, 8).strip_prefix(' ');
            next.is_some_and(|next| next.trim_start().starts_with(char::is_uppercase))
                && !parts_labels(text, at)
        }
    };
    let ends = memchr::memchr3_iter(b'\n', b'.', b'?', bytes).filter(is_end).chain([text.len()]);
    let spaced = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
    let sentences = spaced.flat_map(move |span| {
        text[span.clone()].split('。').scan(span.start, |start, part| {
            let span = *start..*start + part.len();
            *start = span.end + '。'.len_utf8();
            Some(span)
        })
    });
    sentences.filter(|sentence| !sentence.is_empty() && sentence.len() <= MAX_SENTENCE_BYTES)
}

/// Whether the full stop at `at` is that of `Score: 7/10. Reason: …`.
fn parts_labels(text: &str, at: usize) -> bool {
    let next = after(text, at + 2, 16).trim_start_matches(char::is_alphabetic);
    next.starts_with(':') && before(text, at, 12).contains(": ")
}

pub fn lists(text: &str, vocabulary: &Vocabulary) -> Vec<Template> {
    let is_request = |span: &Range<usize>| {
        let sentence = &text[span.clone()];
        let is_announced = || {
            let opening = sentence.trim_start().trim_start_matches("The ");
            (text[..span.start].trim_end().ends_with(':') || Cue::Keys.starts(opening))
                && lead_in::of(text, span.start) == LeadIn::Reply
        };
        audience::asks_for_reply(sentence) || Cue::Obligation.is_in(sentence) || is_announced()
    };
    read(text, is_request, vocabulary).chain(one_by_one(text)).collect()
}

/// The lists of a text that is spliced into a prompt, which does the asking for it.
pub fn lists_of_piece(text: &str, vocabulary: &Vocabulary) -> Vec<Template> {
    let names_keys = |span: &Range<usize>| {
        Cue::Keys.is_in(&text[span.clone()]) && !Cue::Input.is_in(&text[span.clone()])
    };
    read(text, names_keys, vocabulary).chain(lists(text, vocabulary)).collect()
}

/// The lists that say what each item of the reply holds.
pub fn lists_of_items(text: &str, vocabulary: &Vocabulary) -> Vec<Template> {
    let is_of_items = |span: &Range<usize>| {
        let sentence = text[span.clone()].trim_start_matches(|c: char| !c.is_alphabetic());
        Cue::Each.starts(sentence) && Cue::Obligation.is_in(sentence)
    };
    read(text, is_of_items, vocabulary).collect()
}

fn read(
    text: &str,
    is_request: impl Fn(&Range<usize>) -> bool,
    vocabulary: &Vocabulary,
) -> impl Iterator<Item = Template> {
    split(text).filter_map(move |span| {
        let sentence = &text[span.clone()];
        let is_structured =
            sentence.contains(['{', ':', '_', '|']) || Cue::Structure.is_in(sentence);
        if !is_structured || !is_request(&span) {
            return None;
        }
        let readers = [
            (braced as Reader, Form::Keys),
            (labelled, Form::Labels),
            (bracketed, Form::Labels),
            (quoted, Form::Keys),
        ];
        let marked = readers.into_iter().map(|(read, form)| (read(sentence), form));
        let bare = key_list::all(sentence, vocabulary);
        marked.chain(bare).find_map(|(names, form)| {
            let is_negated = Cue::NotAsked.is_in(&sentence[..names.first()?.start]);
            let has_role = |name: &Range<usize>| {
                let hint = vocabulary.read(&sentence[name.clone()]).hint;
                matches!(hint, Hint::Reasoning | Hint::Evidence | Hint::Remark | Hint::Marked(_))
            };
            (names.len() > 1 && !is_negated && names.iter().any(has_role)).then(|| Template {
                form,
                span: span.clone(),
                fields: fields(text, &span, &names),
            })
        })
    })
}

/// `It must have a "grade" key. It must also have a "rationale" key.`
fn one_by_one(text: &str) -> Option<Template> {
    let name = |key: Range<usize>| {
        let lead = before(text, key.start, MAX_GLUE_BYTES);
        let opened = lead.trim_end().strip_suffix(QUOTES)?;
        let length = opened.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()?.len();
        let end = key.start - lead.len() + opened.len();
        Cue::Introduces.is_in(before(text, end - length, 24)).then_some(end - length..end)
    };
    let names: Vec<_> = Cue::Key.all(text).filter_map(name).collect();
    let (first, last) = (names.first()?, names.last()?);
    let rest = after(text, last.end, MAX_GLUE_BYTES).find(['.', '\n']).unwrap_or(0);
    let span = first.start..last.end + rest;
    let fields =
        (span.len() <= MAX_SENTENCE_BYTES).then(|| fields(text, &(0..span.end), &names))?;
    Some(Template { form: Form::Keys, span, fields })
}

type Reader = fn(&str) -> Vec<Range<usize>>;

fn fields(text: &str, sentence: &Range<usize>, names: &[Range<usize>]) -> Vec<Field<Spans>> {
    let mut fields: Vec<Field<Spans>> = Vec::new();
    for (at, name) in names.iter().enumerate() {
        let key = sentence.start + name.start..sentence.start + name.end;
        let end = names.get(at + 1).map_or(sentence.end, |next| sentence.start + next.start);
        let described = text[key.end..end].trim_start_matches(['"', '\'', '`', '*', ' ', ':']);
        let described = described.split_inclusive([')', '）', '>', ']']).next().unwrap_or_default();
        if fields.iter().all(|field| field.name != text[key.clone()]) {
            let spans = Spans::new(key.clone(), key.start..end);
            fields.push(Field::with_data(&text[key], value::kind(described), spans));
        }
    }
    fields
}

/// `{reason, pass, score}`
fn braced(sentence: &str) -> Vec<Range<usize>> {
    let Some(close) = sentence.rfind('}') else { return Vec::new() };
    let open = sentence[..close].rfind('{').unwrap_or(close);
    let mut names = words(sentence);
    names.retain(|name| open < name.start && name.end <= close);
    let is_list = names.windows(2).all(|pair| sentence[pair[0].end..pair[1].start].contains(','));
    if is_list { names } else { Vec::new() }
}

/// `Score: <n>, Reason: <why>`
fn labelled(sentence: &str) -> Vec<Range<usize>> {
    let mut names = words(sentence);
    names.retain(|name| {
        let value = sentence[name.end..].strip_prefix(':');
        value.is_some_and(|value| !value::is_interpolation(value))
            && !Cue::Structure.is(&sentence[name.clone()])
    });
    let is_one_line =
        names.windows(2).all(|pair| !sentence[pair[0].end..pair[1].start].contains('\n'));
    let is_asked =
        names.first().is_some_and(|first| audience::asks_for_reply(&sentence[..first.start]));
    if is_one_line && is_asked { names } else { Vec::new() }
}

/// `<score>|<reason>`, `[rating] - [explanation]`, `SCORE|REASON`
fn bracketed(sentence: &str) -> Vec<Range<usize>> {
    let mut names = words(sentence);
    names.retain(|name| {
        let (left, right) = (&sentence[..name.start], &sentence[name.end..]);
        left.ends_with(['<', '[']) && right.starts_with(['>', ']'])
            || !left.contains('<')
                && (left.trim_end().ends_with('|') || right.trim_start().starts_with('|'))
    });
    let is_worded =
        |pair: &[Range<usize>]| sentence[pair[0].end..pair[1].start].contains(char::is_alphabetic);
    // `"spam|faulty_reasoning"` lists values, where a row of keys ends in a plain word for the reason.
    let is_row = names.last().is_some_and(|last| {
        sentence[last.end..].starts_with(['>', ']']) || Cue::Reasoning.is(&sentence[last.clone()])
    });
    if !is_row || names.windows(2).any(is_worded) { Vec::new() } else { names }
}

/// `the keys "score" and "reason"`, `a "score" field and a "reason" field`
fn quoted(sentence: &str) -> Vec<Range<usize>> {
    let Some(structure) = Cue::Structure.first(sentence) else { return Vec::new() };
    let mut names = words(sentence);
    names.retain(|name| {
        let (left, right) = (&sentence[..name.start], &sentence[name.end..]);
        let right = right.trim_start_matches(['.', ',']);
        let is_quoted = left.ends_with(QUOTES) && right.starts_with(QUOTES);
        let (left, right) = (left.trim_end_matches(QUOTES), right.trim_start_matches(QUOTES));
        let is_value = left.ends_with(" or ") || right.starts_with(" or ");
        is_quoted
            && !is_value
            && (name.start > structure.start || Cue::Key.starts(right.trim_start()))
    });
    let glue = |pair: &[Range<usize>]| -> usize {
        words(&sentence[pair[0].end..pair[1].start]).iter().map(|word| word.len() + 1).sum()
    };
    let listed = 1 + names.windows(2).take_while(|pair| glue(pair) <= MAX_GLUE_BYTES).count();
    names.truncate(listed);
    names
}

const QUOTES: [char; 9] = ['"', '\'', '`', '\\', '*', '“', '”', '‘', '’'];
