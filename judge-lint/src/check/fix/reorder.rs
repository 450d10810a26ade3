//! Moves reasoning ahead of its verdict, in a declaration or a prompt.

use judge_order::{Field, Move};

use super::change::{Change, Edit};
use super::survey::{CAPTURE, Survey};
use super::wording::Wording;
use super::{meaning, members};
use crate::check::judges::Judge;
use crate::check::project::{Expr, same_name};
use crate::check::rules::{Case, whole_declaration};
use crate::check::shapes::Origin;
use crate::check::syntax::ExprKind;
use crate::prompt::Form;

pub const APART: &str = "its fields are not written side by side";
pub const STRANDED_COMMENT: &str = "a comment would have no line of its own to go to";

/// The new order of one object's fields.
pub struct Order<'a, 'p> {
    form: Option<Form>,
    pub names: Vec<&'a str>,
    /// The run of fields that change places.
    pub moved: Vec<(&'a str, &'a Origin<'p>)>,
}

/// The changes that repair one declaration or prompt of a judge, or why there are none.
pub fn changes<'p>(
    judge: &Judge<'p>,
    declaration: Expr<'p>,
    has_schema: bool,
    survey: &Survey<'p>,
) -> Result<Vec<Change>, String> {
    let vocabulary = &declaration.doc.project.config.vocabulary;
    let cases = judge.templates.iter().map(|template| Case::new(judge, template, vocabulary));
    let orders: Vec<_> = cases.flat_map(|case| orders(&case, declaration)).collect();
    meaning::check_readers(judge, &orders, survey)?;

    let is_string = judge.is_prompt() && !matches!(judge.at.kind(), ExprKind::Map(..));
    let wording = is_string.then(|| Wording::of(judge.at));
    let mut permutations = Vec::new();
    for order in &orders {
        permutations.extend(match (&wording, order.form) {
            (None, _) => members::reorder(order, judge.sent_at(), survey)?,
            (Some(wording), Some(Form::Json)) => vec![wording.reorder_example(order)?],
            (Some(wording), Some(Form::Keys)) if has_schema || wording.asks_for_data() => {
                vec![wording.reorder_keys(order)?]
            }
            (_, Some(Form::Prose)) => return Err("the sentence needs rewording".into()),
            _ => return Err("a parser may split this text format by position".into()),
        });
    }
    // Repeats never decide whether a prompt can be fixed.
    let repeating = wording.iter().filter(|_| survey.is_thorough);
    permutations.extend(repeating.flat_map(|wording| wording.repeats(&orders)));
    permutations.retain(|(_, permutation)| !permutation.is_idle());
    if permutations.is_empty() {
        return Err(APART.into());
    }
    permutations.into_iter().map(|(doc, one)| Change::in_module(doc, Edit::Permute(one))).collect()
}

/// The declaration or prompt that a finding about two fields is placed in.
pub fn declaration_of<'p>(case: &Case<'_, 'p>, a: usize, b: usize) -> Expr<'p> {
    let meeting = case.meeting(a, b);
    if case.judge.is_prompt() { meeting } else { whole_declaration(meeting) }
}

fn orders<'a, 'p>(case: &Case<'a, 'p>, declaration: Expr<'p>) -> Vec<Order<'a, 'p>> {
    let name = |index: usize| case.shape.field(index).name.as_str();
    let order = |change: Move| {
        let moved = moved(&change);
        (declaration_of(case, moved[0], moved[moved.len() - 1]) == declaration).then(|| Order {
            form: case.template.form,
            names: change.order.iter().map(|&index| name(index)).collect(),
            moved: moved.iter().map(|&index| (name(index), case.origin(index))).collect(),
        })
    };
    case.shape.repair().into_iter().filter_map(order).collect()
}

fn moved(change: &Move) -> &[usize] {
    let mut before = change.order.clone();
    before.sort_unstable();
    let differs = |at: &usize| before[*at] != change.order[*at];
    let (first, last) = ((0..before.len()).find(differs), (0..before.len()).rfind(differs));
    &change.order[first.unwrap_or(0)..=last.unwrap_or(0)]
}

impl Order<'_, '_> {
    pub fn moves(&self, name: &str) -> bool {
        self.moved.iter().any(|(moved, _)| same_name(moved, name))
    }

    /// Whether an object has the field that moves to the front behind the one that ends up last.
    pub fn is_broken_by<T>(&self, fields: &[Field<T>]) -> bool {
        let place = |name: &str| fields.iter().position(|field| same_name(&field.name, name));
        let (first, last) = (self.moved[0].0, self.moved[self.moved.len() - 1].0);
        place(first).zip(place(last)).is_some_and(|(first, last)| first > last)
    }

    /// Whether a regular expression looks for the fields, by name, in their old order.
    pub fn breaks_pattern(&self, pattern: &str) -> bool {
        let (first, last) = (self.moved[0].0, self.moved[self.moved.len() - 1].0);
        let between =
            pattern.split_once(last).and_then(|(_, rest)| Some(rest.split_once(first)?.0));
        between.is_some_and(|between| CAPTURE.is_match(between))
    }

    /// The items that name a field, in the new order, if two of them name fields that move.
    pub fn arrange<'n, T>(&self, items: impl IntoIterator<Item = (&'n str, T)>) -> Option<Vec<T>> {
        let rank = |name| self.names.iter().position(|own| own.eq_ignore_ascii_case(name));
        let ranked = items.into_iter().filter_map(|(name, item)| Some((rank(name)?, item)));
        let mut ranked: Vec<_> = ranked.collect();
        let moving = ranked.iter().filter(|(rank, _)| self.moves(self.names[*rank])).count();
        ranked.sort_by_key(|(rank, _)| *rank);
        (moving > 1).then(|| ranked.into_iter().map(|(_, item)| item).collect())
    }
}
