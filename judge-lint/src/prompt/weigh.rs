//! Whether a format in a prompt is a judge's, given what the prompt asks for.

use std::cell::OnceCell;

use judge_order::description::asks_to_define;
use judge_order::{Choice, Field, Hint, Kind, Node, Pair, Role, Shape, Vocabulary, words};

use super::audience::{self, Audience};
use super::describe::written;
use super::phrases::Cue;
use super::{Form, Spans, Template, value};

const MAX_UNNAMED_SIBLINGS: usize = 12;
const MAX_CHOICE_BYTES: usize = 200;
/// Fields that stand further apart than this are in different parts of the prompt.
const MAX_GAP_BYTES: usize = 2000;

/// What a template holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    Nothing,
    Reasoning,
    Verdict,
    Both,
}

pub struct Weigher<'a> {
    text: &'a str,
    /// The text with its JSON blanked out.
    wording: &'a str,
    audience: Audience,
    task: OnceCell<Task>,
    vocabulary: &'a Vocabulary,
}

/// What the wording asks of the model.
struct Task {
    speaks_of_judging: bool,
    only_extracts: bool,
    only_composes: bool,
}

impl<'a> Weigher<'a> {
    pub fn new(
        text: &'a str,
        wording: &'a str,
        audience: Audience,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        Weigher { text, wording, audience, task: OnceCell::new(), vocabulary }
    }

    fn task(&self) -> &Task {
        self.task.get_or_init(|| Task {
            speaks_of_judging: Cue::Judging.is_in(self.wording),
            only_extracts: audience::only_extracts(self.wording),
            only_composes: audience::only_composes(self.wording),
        })
    }

    pub fn holds(&self, template: &Template) -> Holds {
        let shape = Shape::new(&template.fields, self.vocabulary);
        let is_named = |index: usize| is_named(&shape.nodes()[index]);
        if shape.pairs().any(|pair| self.decides(&shape, pair, template.form)) {
            Holds::Both
        } else if shape.with_role(Role::Verdict).any(is_named) && self.task().speaks_of_judging {
            Holds::Verdict
        } else if shape.with_role(Role::Reasoning).next().is_some() {
            Holds::Reasoning
        } else {
            Holds::Nothing
        }
    }

    /// Whether a pair that the rule found is a decision and the argument for it.
    fn decides(&self, shape: &Shape<Spans>, pair: Pair, form: Form) -> bool {
        let nodes = shape.nodes();
        let (verdict, basis) = (&nodes[pair.verdict], &nodes[pair.basis]);
        if form != Form::Json && self.is_instruction(shape, pair) {
            return false;
        }
        // In an extraction, only a closed choice with real reasoning is the model's own.
        let is_closed = verdict.kind.is_choice() || verdict.name.choice == Choice::Listed;
        let is_argued = basis.name.hint == Hint::Reasoning && !is_motive(shape.field(pair.basis));
        if !(is_argued && is_closed) && self.task().only_extracts {
            return false;
        }
        // `{"error": true, "reason": …}` is what to say in place of a reply.
        let field = shape.field(pair.verdict);
        if field.name == "error" && written(self.text, field) == "true" {
            return false;
        }
        let is_definition = asks_to_define(&shape.field(pair.basis).description);
        if is_definition || shape.is_composed(pair) || self.is_made_up(shape, pair) {
            return false;
        }
        // Far from any reasoning, and where nothing is judged, a `grade` may be a year at school.
        let is_near = || verdict.parent == basis.parent || self.task().speaks_of_judging;
        is_named(verdict) && is_near()
            || is_named(&nodes[verdict.parent])
            || self.decides_by_type(shape, pair, form)
    }

    /// Whether two labels or tags are parts of the instructions, which have headings and lists too.
    fn is_instruction(&self, shape: &Shape<Spans>, pair: Pair) -> bool {
        let (verdict, basis) = (shape.field(pair.verdict), shape.field(pair.basis));
        let value = written(self.text, verdict);
        let is_nameless =
            |field: &Field<Spans>| self.vocabulary.read(&field.name).hint == Hint::None;
        let is_section = verdict.kind == Kind::Unknown && value.len() > MAX_CHOICE_BYTES;
        let is_far = basis.data.key.start.saturating_sub(verdict.data.member.end) > MAX_GAP_BYTES;
        is_a_topic(&basis.name, self.vocabulary)
            || is_nameless(verdict) && is_nameless(basis) && !value.starts_with(['<', '['])
            || is_section && self.text[verdict.data.key.end..].starts_with(['\r', '\n'])
            || is_far && !is_named(&shape.nodes()[pair.verdict])
    }

    fn decides_by_type(&self, shape: &Shape<Spans>, pair: Pair, form: Form) -> bool {
        let (nodes, field) = (shape.nodes(), shape.field(pair.verdict));
        let (verdict, basis) = (&nodes[pair.verdict], &nodes[pair.basis]);
        let is_beside = verdict.parent == basis.parent;
        let siblings = || {
            let inside = &nodes[verdict.parent + 1..nodes[verdict.parent].end];
            inside.iter().filter(|node| node.parent == verdict.parent)
        };
        // A long record with one `reason` among its flags is data, unless it is a judge that
        // explains this very field.
        let is_explained = || pair.basis == verdict.end && self.task().speaks_of_judging;
        let is_record = siblings().nth(MAX_UNNAMED_SIBLINGS).is_some() && !is_explained();
        // With no words around it, this may as well be the arguments of any tool.
        let is_unexplained = self.audience <= Audience::Fragment && !is_beside;
        if is_record || is_unexplained || form == Form::Labels && self.is_problem(field) {
            return false;
        }
        let is_closed = matches!(verdict.kind, Kind::Boolean | Kind::Enum);
        if basis.is(Role::Evidence) && verdict.name.hint != Hint::Outcome {
            return is_closed && self.task().speaks_of_judging;
        }
        if self.audience == Audience::Unknown {
            // With bare keys, this may be a type in a program.
            return is_closed && field.data.key.len() > field.name.len();
        }
        let is_judged = is_beside && self.task().speaks_of_judging;
        let is_on_a_scale = matches!(verdict.name.choice, Choice::Listed | Choice::Quality);
        match (verdict.name.hint, verdict.kind) {
            _ if is_closed => true,
            // `index, reason` picks one of several; `section_number, title, reason` does not.
            (Hint::Counter, Kind::Number) => is_judged && basis.end == verdict.end + 1,
            (Hint::None | Hint::Outcome, Kind::Number) if is_on_a_scale => is_beside,
            // A price is a number too, so a number decides only in a prompt that judges.
            (Hint::Confidence, _) | (_, Kind::Number) => is_judged,
            _ => {
                is_judged
                    || verdict.name.choice == Choice::Listed
                    || is_beside && siblings().any(|node| node.name.hint == Hint::Confidence)
            }
        }
    }

    /// Whether the verdict is a trait of something that the model makes up, as a film's `rating` is.
    fn is_made_up(&self, shape: &Shape<Spans>, pair: Pair) -> bool {
        let nodes = shape.nodes();
        let verdict = &nodes[pair.verdict];
        let is_the_thing = |node: &Node| {
            node.is(Role::Other) && !node.kind.is_choice() && node.name.hint != Hint::Counter
        };
        verdict.name.hint != Hint::Question
            && nodes[verdict.parent + 1..nodes[verdict.parent].end].iter().any(is_the_thing)
            && self.task().only_composes
    }

    /// A paragraph, or a numbered sentence, is a worked problem, whatever figures it holds.
    fn is_problem(&self, label: &Field<Spans>) -> bool {
        let (value, is_numbered) =
            (written(self.text, label), label.name.ends_with(char::is_numeric));
        value.len() > MAX_CHOICE_BYTES
            || is_numbered && value.split(' ').count() > 8 && !value::is_placeholder(value)
    }
}

/// "The reason for the visit" is someone else's, where "the reason for the score" is the model's.
fn is_motive(basis: &Field<Spans>) -> bool {
    let description = basis.description.to_ascii_lowercase();
    let subject = description.split_once("reason for ").map(|(_, subject)| subject);
    subject.is_some_and(|it| !Cue::Verdict.is_in(it) && !Cue::Judging.is_in(it))
        || Cue::Reported.is_in(&description)
}

fn is_named(node: &Node) -> bool {
    matches!(node.name.hint, Hint::Verdict | Hint::Marked(_))
}

/// "Reasoning process disclosure" is a subject that a prompt has rules on, and no key.
fn is_a_topic(name: &str, vocabulary: &Vocabulary) -> bool {
    let words = words(name);
    let is_reasoning = |word: &String| vocabulary.read(word).hint != Hint::None;
    name.contains(' ')
        && words.len() > 2
        && !words.last().is_some_and(is_reasoning)
        && !words.iter().any(|word| matches!(word.as_str(), "for" | "of" | "why" | "behind"))
}
