//! The rules of `check`, one a file. Each sees a judge's shape and gives faults.

mod allow;
mod late_evidence;
mod missing_property_ordering;
mod missing_reasoning;
mod optional_reasoning;
pub mod order_by_accident;
mod paraphrased_evidence;
mod sorted_schema;
pub mod unreadable_input;
mod unused_allow;
pub mod verdict_first;

use judge_order::{Field, Pair, Role, Shape, Vocabulary};

use super::flow::sorters::Sorting;
use super::judges::{Evidence, Judge, Template, address, heading};
use super::project::Expr;
use super::shapes::Origin;
use crate::finding::{Finding, Label};
use crate::rule::Rule;

pub use allow::Allows;
pub use sorted_schema::{is_sent_right, of_gateway};

pub static RULES: &[&Rule] = &[
    &verdict_first::RULE,
    &sorted_schema::RULE,
    &missing_property_ordering::RULE,
    &optional_reasoning::RULE,
    &order_by_accident::RULE,
    &unused_allow::RULE,
    &unreadable_input::RULE,
    &missing_reasoning::RULE,
    &late_evidence::RULE,
    &paraphrased_evidence::RULE,
];

type Check = for<'a, 'p> fn(&Case<'a, 'p>) -> Vec<Fault<'p>>;

/// In the order in which they claim a declaration.
const CHECKS: &[Check] = &[
    verdict_first::check,
    sorted_schema::check,
    missing_property_ordering::check,
    optional_reasoning::check,
    order_by_accident::check,
    missing_reasoning::check,
    late_evidence::check,
    paraphrased_evidence::check,
];

/// One statement of a judge's reply, with the order rule applied.
pub struct Case<'a, 'p> {
    pub judge: &'a Judge<'p>,
    pub template: &'a Template<'p>,
    pub shape: Shape<'a, Origin<'p>>,
    pub vocabulary: &'a Vocabulary,
}

pub struct Fault<'p> {
    pub finding: Finding,
    /// The declaration or prompt that the user would edit.
    pub declaration: Expr<'p>,
    pub remedy: Remedy<'p>,
}

/// A fault that is reported, with the index of its judge.
pub struct Reported<'p> {
    pub judge: usize,
    pub fault: Fault<'p>,
}

/// What `--fix` would have to do.
pub enum Remedy<'p> {
    None,
    Reorder,
    Unsort(Sorting<'p>),
    AddPropertyOrdering,
}

/// Every fault of a judge, the weightiest rule first.
pub fn faults<'p>(judge: &Judge<'p>) -> Vec<Fault<'p>> {
    let vocabulary = &judge.at.doc.config().vocabulary;
    let cases: Vec<_> =
        judge.templates.iter().map(|template| Case::new(judge, template, vocabulary)).collect();
    CHECKS.iter().flat_map(|check| cases.iter().flat_map(check)).collect()
}

/// `reason, scores{a, b}`.
pub fn order_of<T>(fields: &[Field<T>]) -> String {
    const SHOWN: usize = 12;
    let shown = fields.iter().take(SHOWN).map(|field| match &field.children[..] {
        [] => field.name.clone(),
        children => format!("{}{{{}}}", field.name, order_of(children)),
    });
    shown.chain((fields.len() > SHOWN).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
}

/// The largest declaration that `part` is written inside, which counts as one.
pub fn whole_declaration(part: Expr) -> Expr {
    part.ancestors().filter(|outer| outer.is_declaration()).last().unwrap_or(part)
}

impl<'a, 'p> Case<'a, 'p> {
    pub fn new(
        judge: &'a Judge<'p>,
        template: &'a Template<'p>,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        Case { judge, template, shape: Shape::new(&template.fields, vocabulary), vocabulary }
    }

    pub fn origin(&self, index: usize) -> &'a Origin<'p> {
        &self.shape.field(index).data
    }

    fn label(&self, index: usize, text: &str) -> Label {
        self.origin(index).holder().doc.label(&self.origin(index).key, text)
    }

    /// What a verdict rests on, in a word.
    fn basis_word(&self, pair: Pair) -> &'static str {
        if self.shape.nodes()[pair.basis].is(Role::Evidence) { "evidence" } else { "reasoning" }
    }

    /// The first declaration that holds both fields.
    pub fn meeting(&self, a: usize, b: usize) -> Expr<'p> {
        let siblings = self
            .shape
            .siblings(Pair { verdict: a, basis: b })
            .unwrap_or(Pair { verdict: a, basis: b });
        let (a, b) = (&self.origin(siblings.verdict).via, &self.origin(siblings.basis).via);
        a.iter().copied().find(|declaration| b.contains(declaration)).unwrap_or(self.judge.at)
    }

    /// A fault about two fields, placed in the declaration that brings them together.
    fn fault(
        &self,
        rule: &'static Rule,
        message: String,
        first: (usize, &str),
        second: Option<(usize, &str)>,
    ) -> Fault<'p> {
        let meeting = self.meeting(first.0, second.map_or(first.0, |second| second.0));
        let declaration = if self.judge.is_prompt() { meeting } else { whole_declaration(meeting) };
        let is_inside = |&(index, _): &(usize, &str)| {
            let origin = self.origin(index);
            let holder = origin.holder();
            holder == meeting
                || holder.doc == declaration.doc && declaration.span().contains(&origin.key.start)
        };
        let (inside, outside): (Vec<_>, Vec<_>) =
            [first].into_iter().chain(second).partition(is_inside);
        let own = inside
            .is_empty()
            .then(|| meeting.doc.label(&heading(meeting), "brought together here"));
        let fields = inside.into_iter().chain(outside).map(|(index, text)| self.label(index, text));
        let labels: Vec<_> = own.into_iter().chain(fields).collect();

        let mut finding =
            Finding { labels: labels.clone(), ..Finding::new(rule, labels[0].place(), message) };
        finding.subject = format!("{}: {}", address(declaration), self.shape.field(first.0).name);
        match &self.judge.evidence {
            Evidence::Reaches(reach) => {
                let text = match declaration == self.judge.at {
                    true => "reaches the model here".to_owned(),
                    false => format!("reaches the model here, in `{}`", self.judge.name),
                };
                finding.labels.push(reach.at.doc.label(&first_line(reach.at, &reach.span), text));
            }
            Evidence::Itself(_) if self.judge.is_prompt() => {}
            Evidence::Itself(why) => {
                finding.notes.push(format!("a model writes `{}`: {why}", self.judge.name))
            }
        }
        Fault { finding, declaration, remedy: Remedy::None }
    }
}

/// A label on a long expression marks only where it starts.
fn first_line(at: Expr, span: &std::ops::Range<usize>) -> std::ops::Range<usize> {
    span.start..span.start + at.doc.written(span).lines().next().map_or(0, str::len)
}
