//! An order that is only put into words: "give a score, then explain".

use std::ops::Range;

use judge_order::{Field, Kind, Role};

use super::audience::{REPLY_VERB, orders};
use super::phrases::{Phrases, after, before};
use super::{Form, Spans, Template, sentence};

/// How far a verb stands from its object.
const MAX_OBJECT_BYTES: usize = 60;
/// How far the request to explain stands from the request to decide.
const MAX_LINK_BYTES: usize = 300;

static VERDICT: Phrases = Phrases::new(
    "score|scores|rating|ratings|grade|verdict|label|classification|decision|judgment|judgement|\
     yes|pass|true or false|choice",
);
static REASONING: Phrases = Phrases::new(
    "reason|reasons|reasoning|explanation|explanations|justification|rationale|analysis|\
     critique|feedback|thoughts|thinking|thought process",
);
static DECIDE: Phrases = Phrases::new("rate|score|grade|classify");
static EXPLAIN: Phrases = Phrases::new("explain|justify");
static THINK: Phrases = Phrases::new("think|reason|reflect");
static ASSIGN: Phrases = Phrases::new("assign|add|offer|follow with|follow it with|say");
static FOLLOWED_BY: Phrases = Phrases::new("followed by|and then|then");
static SEQUENCE: Phrases = Phrases::new(
    "then|followed by|follow with|follow it with|after that|afterwards|afterward|next line|\
     separate line|new line|second line|subsequent line*|following line*",
);
static BEFORE: Phrases = Phrases::new("before|first|prior to|begin|start|beginning|precede*");
static AT_THE_END: Phrases = Phrases::new(
    "last line|final line|at the end|end with|end your|conclude with|after your reasoning|\
     after your explanation|after your analysis|after providing your explanation",
);
static NEGATION: Phrases = Phrases::new("not|no|never|don't|without|nothing");

/// The request to decide and the request to explain, in the order that the wording gives them.
pub fn template(text: &str) -> Option<Template> {
    let mut decisions = requests(text, &DECIDE, &VERDICT, &REASONING);
    let explanations = requests(text, &EXPLAIN, &REASONING, &VERDICT);
    let explanation = explanations.first()?.clone();
    let field = |key: Range<usize>, role, kind| Field {
        mark: Some(role),
        ..Field::with_data(&text[key.clone()], kind, Spans { key: key.clone(), member: key })
    };
    let reasoning = field(explanation.clone(), Role::Reasoning, Kind::Text);

    let fields = if asks_to_reason_first(text) || decisions.first()?.start > explanation.start {
        vec![reasoning, field(decisions.pop()?, Role::Verdict, Kind::Unknown)]
    } else {
        // "Rate this. Explain, then give the score" only names the task in its first sentence.
        let is_asked_again = decisions
            .iter()
            .any(|later| later.start > explanation.start && are_linked(text, &explanation, later));
        decisions.retain(|decision| decision.end <= explanation.start);
        let decision = decisions
            .pop()
            .filter(|last| !is_asked_again && are_linked(text, last, &explanation))?;
        vec![field(decision, Role::Verdict, Kind::Unknown), reasoning]
    };
    let (one, other) = (&fields[0].data.key, &fields[1].data.key);
    Some(Template {
        form: Form::Prose,
        span: one.start.min(other.start)..one.end.max(other.end),
        fields,
    })
}

/// Whether the wording puts the reasoning first outright, whichever of the two it names first.
pub fn asks_to_reason_first(text: &str) -> bool {
    let says_so = |sentence: &str| {
        let reasoning = REASONING.first(sentence).or_else(|| EXPLAIN.first(sentence));
        let Some(reasoning) = reasoning.or_else(|| orders(&THINK, sentence).next()) else {
            return false;
        };
        let verdict = VERDICT.first(sentence).filter(|verdict| verdict.start < reasoning.start);
        BEFORE.all(sentence).any(|word| match &verdict {
            None => true,
            // "Before the score, explain", but not "First the score, then explain".
            Some(verdict) => {
                word.start > reasoning.start
                    || word.start < verdict.start && sentence[word].eq_ignore_ascii_case("before")
            }
        })
    };
    AT_THE_END.is_in(text) || sentence::split(text).any(|sentence| says_so(&text[sentence]))
}

/// The word that names each thing asked for, by one of `verbs` or as one of `nouns`.
fn requests(text: &str, verbs: &Phrases, nouns: &Phrases, others: &Phrases) -> Vec<Range<usize>> {
    let object = |verb: Range<usize>| {
        let clause = after(text, verb.end, MAX_OBJECT_BYTES).split(['.', '\n', ';']).next()?;
        let noun = nouns.first(clause)?;
        let between = &clause[..noun.start];
        let is_object = !others.is_in(between) && !NEGATION.is_in(between);
        is_object.then(|| verb.end + noun.start..verb.end + noun.end)
    };
    let with_object =
        orders(&REPLY_VERB, text).chain(orders(&ASSIGN, text)).chain(FOLLOWED_BY.all(text));
    let mut found: Vec<_> = with_object.filter_map(object).chain(orders(verbs, text)).collect();
    found.retain(|word| {
        !NEGATION.is_in(
            before(text, word.start, 16)
                .rsplit(['.', '\n', ',', '"', '\''])
                .next()
                .unwrap_or_default(),
        ) || before(text, word.start, 30).contains(" or ")
    });
    found.sort_by_key(|word| word.start);
    found
}

/// Whether the words say that `second` is written after `first`.
fn are_linked(text: &str, first: &Range<usize>, second: &Range<usize>) -> bool {
    if second.start < first.end || second.start - first.end > MAX_LINK_BYTES {
        return false;
    }
    let between = &text[first.end..second.start];
    let clause =
        between.rsplit(['\n']).next().and_then(|line| line.rsplit(". ").next()).unwrap_or_default();
    let rest = after(text, second.end, MAX_OBJECT_BYTES)
        .split(['.', '\n', ','])
        .next()
        .unwrap_or_default();
    let is_next_step =
        between.contains('\n') && is_numbered(text, first.start) && is_numbered(text, second.start);
    let is_one_sentence = clause.len() == between.len();
    let is_coordinated = is_one_sentence
        && before(text, second.start, MAX_OBJECT_BYTES).to_ascii_lowercase().contains(" and ");
    SEQUENCE.is_in(clause) || SEQUENCE.is_in(rest) || is_next_step || is_coordinated
}

fn is_numbered(text: &str, at: usize) -> bool {
    let line = before(text, at, MAX_LINK_BYTES).rsplit('\n').next().unwrap_or_default();
    line.trim_start().starts_with(|c: char| c.is_ascii_digit())
}
