//! Replies asked for in XML tags.

use std::ops::Range;

use judge_order::{Field, Hint, Kind, Vocabulary, words};
use rustc_hash::FxHashSet;

use super::phrases::{Cue, after, before};
use super::{Form, Spans, Template, value};

const MAX_NAME_BYTES: usize = 40;
const MAX_CONTENT_BYTES: usize = 2000;
/// A longer text in a `<score>` tag is a section of the prompt that is about scoring.
const MAX_VERDICT_BYTES: usize = 200;

struct Tag<'a> {
    name: Range<usize>,
    span: Range<usize>,
    /// What stands before the closing tag, if one is near.
    content: Option<&'a str>,
}

/// The tags that have a role, each where it first stands.
///
/// Filled-in tags show the order, so they count before those that a sentence only mentions.
pub fn template(text: &str, vocabulary: &Vocabulary) -> Option<Template> {
    let tags: Vec<_> =
        memchr::memchr_iter(b'<', text.as_bytes()).filter_map(|at| tag(text, at)).collect();
    let name = |tag: &Tag| &text[tag.name.clone()];
    let inputs: FxHashSet<_> = tags
        .iter()
        .filter(|tag| tag.content.is_some_and(value::is_interpolation))
        .map(name)
        .collect();
    let is_shown =
        |tag: &&Tag| tag.content.is_some_and(|content| !matches!(content.trim(), "" | "and"));
    let shown: FxHashSet<_> = tags.iter().filter(is_shown).map(name).collect();

    let mut seen = FxHashSet::default();
    let fields: Vec<_> = tags
        .iter()
        .filter(|tag| !inputs.contains(name(tag)))
        .filter(|tag| is_shown(tag) || !shown.contains(name(tag)) && is_mentioned(text, tag))
        .filter(|tag| seen.insert(name(tag)))
        .filter_map(|tag| field(text, tag, vocabulary))
        .collect();
    let span = fields.first()?.data.member.start..fields.last()?.data.member.end;
    Some(Template { form: Form::Tags, span, fields })
}

fn tag(text: &str, start: usize) -> Option<Tag<'_>> {
    let (name, _) = after(text, start + 1, MAX_NAME_BYTES).split_once('>')?;
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    if name.is_empty() || !name.chars().all(is_in_name) {
        return None;
    }
    let opened = start + name.len() + 2;
    let closing = format!("</{name}>");
    let content =
        after(text, opened, MAX_CONTENT_BYTES).split_once(&closing).map(|(content, _)| content);
    let content = content.filter(|content| !content.contains(&text[start..opened]));
    let end = content.map_or(opened, |content| opened + content.len() + closing.len());
    Some(Tag { name: start + 1..opened - 1, span: start..end, content })
}

/// `in <score> tags`, as against the placeholder in `Score: <score>`.
fn is_mentioned(text: &str, tag: &Tag) -> bool {
    tag.content.is_some()
        || Cue::Tag.is_in(after(text, tag.span.end, 12))
        || Cue::Tag.is_in(before(text, tag.span.start, 8))
}

fn field(text: &str, tag: &Tag, vocabulary: &Vocabulary) -> Option<Field<Spans>> {
    let name = &text[tag.name.clone()];
    let content = tag.content.unwrap_or_default();
    let kind = if content.contains("</") { Kind::Unknown } else { value::kind(content) };
    // The last word says what a tag holds: `<score_guide>` is no score.
    let is_field = match vocabulary.read(words(name).last()?).hint {
        Hint::Reasoning | Hint::Evidence | Hint::Marked(_) => true,
        Hint::Verdict | Hint::Question => content.len() <= MAX_VERDICT_BYTES,
        Hint::Outcome if !content.contains("</") => content.len() <= MAX_VERDICT_BYTES,
        Hint::Remark => !content.contains("</"),
        _ => kind.is_choice() && content.len() <= MAX_VERDICT_BYTES,
    };
    let spans = Spans::new(tag.name.clone(), tag.span.clone());
    is_field.then(|| Field::with_data(name, kind, spans))
}
