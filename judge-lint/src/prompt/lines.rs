//! Formats with a field to a line: bulleted keys, `Score: …` labels and YAML.

use std::ops::Range;

use judge_order::{Field, Kind, Role, is_unspaced};

use super::lead_in::{self, LeadIn};
use super::phrases::{Cue, after, before};
use super::{Form, Spans, Template, table, value};

const MAX_KEY_WORDS: usize = 4;
const MAX_KEY_BYTES: usize = 60;
const MAX_ENTRIES: usize = 64;
const MAX_UNSPACED_KEY_LETTERS: usize = 10;
const MARKUP: [char; 10] = ['*', '"', '\'', '`', '[', ']', '【', '】', '「', '」'];

struct Entry {
    /// Indentation, with a bullet one deeper than a number and a number one deeper than neither.
    depth: usize,
    is_listed: bool,
    key: Range<usize>,
    value: Range<usize>,
    /// Where the lines under it end, as those of a YAML block do.
    end: usize,
    column: usize,
}

/// Each run of lines that read as `key: value`. A repeated key starts the next run.
pub fn blocks(text: &str) -> Vec<Template> {
    let mut blocks = Vec::new();
    let mut run: Vec<Entry> = Vec::new();
    let (mut start, mut strays, mut follows_blank) = (0, 0, false);
    for line in text.split_inclusive('\n') {
        let span = start..start + line.trim_end().len();
        start += line.len();
        if span.is_empty() {
            follows_blank = true;
            continue;
        }
        let mut entry = entry(text, span.clone());
        if let Some(last) = run.last_mut() {
            match &mut entry {
                // The keys of a YAML list item line up under the first, which has the dash.
                Some(entry) if entry.depth % 3 == 0 && entry.column == last.column => {
                    entry.depth = last.depth
                }
                None if depth(line).0 > last.depth => last.end = span.end,
                // A placeholder may stand on the line under its label.
                None if last.value.is_empty()
                    && line.trim_start().starts_with(['[', '<', '(', '（']) =>
                {
                    (last.value, last.end) = (span.clone(), span.end);
                }
                _ => {}
            }
        }
        let ends_run = match (&entry, run.first()) {
            (_, None) => false,
            (Some(entry), Some(first)) => {
                let is_repeat = |old: &Entry| {
                    (old.depth, entry.depth) == (first.depth, first.depth)
                        && text[old.key.clone()] == text[entry.key.clone()]
                };
                entry.depth < first.depth || run.len() == MAX_ENTRIES || run.iter().any(is_repeat)
            }
            (None, Some(first)) => {
                let is_under = depth(line).0 > first.depth;
                strays += usize::from(!is_under);
                !is_under && (follows_blank || strays > 2 || line.trim_end().ends_with([':', '：']))
            }
        };
        let is_header =
            || line.contains('|') && text[start..].lines().next().is_some_and(table::is_rule);
        let is_heading = entry.as_ref().is_some_and(|entry| is_heading(text, entry) || is_header());
        if ends_run || is_heading {
            blocks.extend(template(text, &std::mem::take(&mut run)));
        }
        if let Some(entry) = entry.filter(|_| !is_heading) {
            run.push(entry);
            strays = 0;
        }
        follows_blank = false;
    }
    blocks.extend(template(text, &run));
    blocks
}

/// How deep a line stands, and the length of its indentation and bullet.
pub fn depth(line: &str) -> (usize, usize) {
    let body = line.trim_start();
    let indent = line.len() - body.len();
    let after_number = body.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = after_number
        .strip_prefix(['.', ')', '、', '）', '．'])
        .filter(|_| after_number.len() < body.len());
    let bulleted = body.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with(' '));
    let bulleted = bulleted.or_else(|| body.strip_prefix(['•', '・']));
    let (step, rest) = match (bulleted, numbered) {
        (Some(rest), _) => (2, rest),
        (_, Some(rest)) => (1, rest),
        _ => (0, body.trim_start_matches('#')),
    };
    (indent * 3 + step, line.len() - rest.trim_start().len())
}

fn entry(text: &str, line: Range<usize>) -> Option<Entry> {
    let (depth, bullet) = depth(&text[line.clone()]);
    let body = &text[line.start + bullet..line.end];
    let is_row = body.starts_with('|');
    let from_key = body.trim_start_matches(|c| "| ".contains(c) || is_emoji(c));
    let from_key = from_key.trim_start_matches(MARKUP);
    let opening = &body[..body.len() - from_key.len()];
    let window = after(from_key, 0, MAX_KEY_BYTES);
    let is_in_key = |c: char| c.is_alphanumeric() || matches!(c, '_' | ' ' | '-');
    let name = window.split(|c| !is_in_key(c)).next()?.split(" - ").next()?.trim_end();
    let rest = from_key[name.len()..].trim_start_matches(MARKUP).trim_start();

    let is_quoted = opening.contains(['"', '\'', '`']);
    let is_bulleted = depth % 3 > 0;
    let is_typed = rest.starts_with(['(', '（'])
        // A longer phrase with an aside is an instruction.
        && (is_bulleted && name.split(' ').count() < 3
            || is_quoted
            || ["):", ")**:", "）："].iter().any(|end| rest.contains(end)));
    let is_dashed = (is_bulleted || is_quoted) && rest.starts_with(['-', '–', '—', '=', '→'])
        || rest.starts_with("- ") && !name.contains(' ');
    let is_title = text[line.clone()].trim_start().starts_with('#') && rest.is_empty()
        || opening.contains('【');
    let is_key = rest.starts_with([':', '：'])
        || is_title
        || is_row && rest.starts_with('|')
        || rest.starts_with('=') && !name.contains(char::is_lowercase)
        || is_typed
        || is_dashed
        || is_bulleted && (is_quoted || rest.is_empty() && !name.contains(' '));
    let is_short = name.split(' ').count() <= MAX_KEY_WORDS
        && name.chars().filter(|&c| is_unspaced(c)).count() <= MAX_UNSPACED_KEY_LETTERS;
    if !is_key
        || !name.starts_with(char::is_alphabetic)
        || !is_short
        || name.contains(' ') && Cue::Condition.starts(name) && !name.contains("each")
    {
        return None;
    }
    let value = rest.trim_start_matches([':', '：', '-', '–', '—', '=', '→', '*', '|', ' ']);
    let key = line.end - from_key.len();
    let value = line.end - value.len()..line.end;
    Some(Entry {
        depth,
        is_listed: is_bulleted || is_quoted || is_row,
        key: key..key + name.len(),
        value,
        end: line.end,
        column: bullet,
    })
}

fn is_emoji(symbol: char) -> bool {
    matches!(symbol, '\u{2600}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f300}'..='\u{1faff}')
}

/// `Output format:` and `Example 2:` introduce fields, and are none themselves.
fn is_heading(text: &str, entry: &Entry) -> bool {
    let (key, value) = (&text[entry.key.clone()], &text[entry.value.clone()]);
    if !value.contains(char::is_alphanumeric) {
        let is_title = before(text, entry.key.start, 8).trim_end_matches([' ', '*']).ends_with('#');
        return !key.contains('_')
            && (Cue::Heading.is_in(key)
                || is_title && Cue::Criteria.ends(key)
                || lead_in::read(&format!("{key} ")) == LeadIn::Reply);
    }
    let introduces = value.ends_with([':', '：']);
    // `Output JSON with fields (all numbers):`
    introduces && key.contains(' ') && Cue::ReplyVerb.starts(key) && Cue::Format.is_in(key)
        || introduces && value.len() > MAX_KEY_BYTES / 2 && Cue::Format.is_in(value)
        || value.contains('|') && Cue::Column.is(key)
}

fn template(text: &str, run: &[Entry]) -> Option<Template> {
    let (first, last) = (run.first()?, run.last()?);
    let line_start = text[..first.key.start].rfind('\n').map_or(0, |newline| newline + 1);
    let form = match first.is_listed {
        true => Form::Keys,
        false if Cue::Yaml.is_in(before(text, line_start, 200)) => Form::Json,
        false => Form::Labels,
    };
    let fields = fields(text, run);
    let is_list = fields.len() > 1 || fields.iter().any(|field| !field.children.is_empty());
    is_list.then_some(Template { form, span: line_start..last.end, fields })
}

/// Whether code fills in the value, on the key's line or the next.
fn is_given(text: &str, entry: &Entry) -> bool {
    let onward = after(text, entry.value.start, MAX_KEY_BYTES * 2);
    // `Score (0-100): {score}`
    let past_aside = onward.strip_prefix('(').and_then(|aside| aside.split_once(')'));
    let past_colon =
        past_aside.and_then(|(_, rest)| rest.trim_start_matches('*').strip_prefix(':'));
    let onward = past_colon.unwrap_or(onward).trim_start_matches('*').trim_start();
    value::is_interpolation(onward.lines().next().unwrap_or_default())
}

fn fields(text: &str, mut entries: &[Entry]) -> Vec<Field<Spans>> {
    let mut fields = Vec::new();
    while let Some((entry, rest)) = entries.split_first() {
        let nested = rest.iter().take_while(|inner| inner.depth > entry.depth).count();
        let (below, rest) = rest.split_at(nested);
        entries = rest;

        let written = &text[entry.value.clone()];
        let member = entry.key.start..below.last().unwrap_or(entry).end;
        let spans = Spans::new(entry.key.clone(), member);
        let mut field = Field::with_data(&text[entry.key.clone()], value::kind(written), spans);
        let is_blank = |inner: &Entry| text[inner.value.clone()].starts_with(['<', '[']);
        let heads_a_form = !field.kind.is_choice() && below.iter().any(is_blank);
        // Lines under any other field list its values.
        if heads_a_form
            || !below.is_empty() && (written.is_empty() || Cue::Container.is_in(written))
        {
            (field.kind, field.children) = (Kind::Object, self::fields(text, below));
        } else if is_given(text, entry) {
            field.mark = Some(Role::Other);
        }
        // A closing `Notes:` with nothing beside it is more of the prompt.
        if written.is_empty() && Cue::Notes.is_in(&field.name) {
            break;
        }
        // A mark's reason may hang under it: `1. Pace: [1-5]`, then `- Reason: …`.
        let is_reason = |inner: &Entry| Cue::Reasoning.is(&text[inner.key.clone()]);
        let reason = below.iter().position(is_reason).filter(|_| field.kind.is_choice());
        fields.push(field);
        fields.extend(reason.into_iter().flat_map(|at| self::fields(text, &below[at..=at])));
    }
    fields
}
