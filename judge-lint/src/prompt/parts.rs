//! The parts of a reply, listed by what they are: "Provide: 1. A rating 2. Detailed reasoning".

use std::ops::Range;

use judge_order::{Choice, Field, Hint, Name, Vocabulary};

use super::lead_in::{self, LeadIn};
use super::phrases::Cue;
use super::{Form, Spans, Template, audience, lines, value};

/// "brief one-line explanation"
const MAX_NAME_WORDS: usize = 4;

/// Each list that stands under a request for a reply.
pub fn lists(text: &str) -> Vec<Template> {
    let mut lists: Vec<Vec<Field<Spans>>> = Vec::new();
    let (mut end, mut is_asked, mut level) = (0, false, None);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let (line, (depth, bullet)) = (line.trim_end(), lines::depth(line));
        if line.is_empty() {
            continue;
        }
        let is_item = depth % 3 > 0;
        if !is_item && level.is_none_or(|level| depth <= level) {
            (is_asked, level) = (is_request(line), None);
            lists.extend(is_asked.then(Vec::new));
        } else if is_asked
            && depth == *level.get_or_insert(depth)
            && let Some(list) = lists.last_mut()
        {
            list.extend(part(text, start + bullet.min(line.len())..start + line.len()));
        }
    }
    let template = |fields: Vec<Field<Spans>>| {
        let span = fields.first()?.data.member.start..fields.get(1..)?.last()?.data.member.end;
        Some(Template { form: Form::Prose, span, fields })
    };
    lists.into_iter().filter_map(template).collect()
}

/// Any report has parts, so one must be a choice, or else what a judge decides and then explains.
pub fn has_decision(list: &Template, text: &str, vocabulary: &Vocabulary) -> bool {
    let names: Vec<_> = list.fields.iter().map(|part| vocabulary.read(&part.name)).collect();
    let is_explained_outcome = |pair: &[Name]| {
        (pair[0].hint, pair[1].hint) == (Hint::Outcome, Hint::Reasoning)
            && pair[0].choice != Choice::No
    };
    list.fields.iter().any(|part| part.kind.is_choice())
        || (names.iter().any(|name| name.hint == Hint::Verdict)
            || names.windows(2).any(is_explained_outcome))
            && audience::tells_to_judge(text)
}

fn is_request(line: &str) -> bool {
    line.trim_end_matches('*').ends_with(':')
        && (audience::orders(Cue::Give, line).next().is_some() || Cue::Obligation.is_in(line))
        && matches!(lead_in::read(line), LeadIn::Reply | LeadIn::Silent)
}

/// An item's name is its first noun, with the words that qualify it. An order or a rule has none.
fn part(text: &str, item: Range<usize>) -> Option<Field<Spans>> {
    let mut rest = text[item.clone()].trim_start_matches('*');
    while let Some((_, more)) = rest.split_once(' ').filter(|(word, _)| Cue::Article.is(word)) {
        rest = more;
    }
    let is_in_name = |c: char| c.is_ascii_alphabetic() || matches!(c, ' ' | '-' | '_' | '\'');
    let phrase = rest.split(|c| !is_in_name(c)).next()?.split(" - ").next()?;
    let name =
        phrase[..Cue::AfterNoun.first(phrase).map_or(phrase.len(), |it| it.start)].trim_end();
    let is_order =
        Cue::Give.starts(name) || Cue::Negation.starts(name) || Cue::Condition.starts(name);
    if name.is_empty()
        || name.split(' ').count() > MAX_NAME_WORDS
        || is_order
        || Cue::Rule.is_in(phrase)
    {
        return None;
    }
    let key = item.end - rest.len()..item.end - rest.len() + name.len();
    let kind = value::kind(&text[key.end..item.end]);
    Some(Field::with_data(name, kind, Spans::new(key.clone(), key.start..item.end)))
}
