//! Applies the rule to the order in which a reply was written.

use std::collections::HashSet;

use judge_order::reply::{self, Json, Presence, Written};
use judge_order::{Field, Hint, Kind, Pair, Role, Shape, Vocabulary};

use crate::ErrorKind;
use crate::outline::Outline;

/// Refuses a repeated key, and a cold or unreasoned verdict.
///
/// Gives the path of a verdict that is absent, and that serde may therefore make up.
pub(super) fn check(mut reply: Json, outline: Outline) -> Result<Option<String>, ErrorKind> {
    let fields = completed(&mut reply, Some(outline))?;
    let emitted = Emitted { shape: Shape::new(&fields, &Vocabulary::default()), outline };
    let shape = &emitted.shape;
    let counts = |pair: &Pair| emitted.is_held_to_order(pair.verdict);
    refuse_first(shape, shape.cold_as_written().find(counts), shape.unreasoned().find(counts))?;
    match emitted.reasoning_lost_in_empty_list() {
        Some(reasoning) => Err(ErrorKind::BlankReasoning { path: outline.path(reasoning) }),
        None => Ok(emitted.absent_verdict().map(|verdict| shape.place(verdict))),
    }
}

/// Refuses the start of a reply if it holds a verdict whose reasoning has not come yet.
pub(super) fn check_start(mut reply: Json, outline: Outline) -> Result<(), ErrorKind> {
    let fields = completed(&mut reply, Some(outline))?;
    let emitted = Emitted { shape: Shape::new(&fields, &Vocabulary::default()), outline };
    let shape = &emitted.shape;
    let cold = shape.cold().find(|pair| {
        shape.presence(pair.verdict).is_written()
            && shape.presence(pair.basis) != Presence::Elsewhere
            && emitted.is_held_to_order(pair.verdict)
    });
    refuse_first(shape, cold, None)
}

/// Checks a reply by the names and values in it alone.
pub(super) fn check_untyped(mut reply: Json) -> Result<(), ErrorKind> {
    let fields = completed(&mut reply, None)?;
    let shape = Shape::new(&fields, &Vocabulary::default());
    refuse_first(&shape, shape.cold_as_written().next(), shape.unreasoned().next())?;
    shape.pairs_as_written().next().map(drop).ok_or(ErrorKind::NoJudgment)
}

fn refuse_first(
    shape: &Shape<Written>,
    cold: Option<Pair>,
    unreasoned: Option<Pair>,
) -> Result<(), ErrorKind> {
    match (cold, unreasoned) {
        (Some(Pair { verdict, basis }), _) => Err(ErrorKind::ColdVerdict {
            verdict: shape.place(verdict),
            reasoning: shape.place(basis),
        }),
        (None, Some(pair)) => Err(ErrorKind::BlankReasoning { path: shape.place(pair.basis) }),
        (None, None) => Ok(()),
    }
}

fn completed(reply: &mut Json, outline: Option<Outline>) -> Result<Vec<Field<Written>>, ErrorKind> {
    normalise(reply, outline.map(|outline| (outline, 0)))?;
    let asked = outline.map(|outline| asked(outline, 0)).unwrap_or_default();
    let written = reply::written(&*reply);
    written.and_then(|written| reply::complete(&written, &asked)).ok_or(ErrorKind::TooLarge)
}

/// Refuses a repeated key. Within a `declared` field, it also gives each alias its wire name, and
/// makes one value of what is declared as one, such as an enum with data.
fn normalise(value: &mut Json, declared: Option<(Outline, usize)>) -> Result<(), ErrorKind> {
    match value {
        Json::List(items) => {
            for (position, item) in items.iter_mut().enumerate() {
                normalise(item, declared)
                    .map_err(|fault| fault.within(&format!("[{position}]")))?;
            }
        }
        Json::Object(members) => {
            let mut seen = HashSet::new();
            for (key, value) in members {
                let field = declared.and_then(|(outline, object)| {
                    Some((outline, outline.field(object, key, object + 1)?))
                });
                if let Some((outline, field)) = field {
                    *key = outline.slots[field].key.wire.into();
                }
                if !seen.insert(key.clone()) {
                    return Err(ErrorKind::RepeatedKey { path: key.to_string() });
                }
                normalise(value, field).map_err(|fault| fault.within(key))?;
            }
            if declared.is_some_and(|(outline, at)| outline.nodes[at].kind != Kind::Object) {
                *value = Json::Boolean(true);
            }
        }
        _ => {}
    }
    Ok(())
}

/// The declared fields, each marked with the role that it got at compile time.
fn asked(outline: Outline, object: usize) -> Vec<Field> {
    let field = |index: usize| {
        let node = &outline.nodes[index];
        // Marking an object as `other` would hide the fields in it.
        let only_holds_fields = node.kind == Kind::Object
            && node.is(Role::Other)
            && node.name.hint != Hint::Marked(Role::Other);
        Field {
            mark: (!only_holds_fields).then_some(node.role),
            children: asked(outline, index),
            ..Field::new(outline.slots[index].key.wire, node.kind)
        }
    };
    outline.fields(object).map(field).collect()
}

/// A reply's fields as written, beside the judge's as declared.
struct Emitted<'a> {
    shape: Shape<'a, Written>,
    outline: Outline<'a>,
}

impl Emitted<'_> {
    /// The place in the outline of a field; or, as an error, that of the nearest declared holder.
    fn declared(&self, index: usize) -> Result<usize, usize> {
        let fields = self.shape.lineage(index).into_iter().map(|at| self.shape.field(at));
        // The items of a reply that is a list have no name.
        let mut named = fields.skip_while(|field| field.name.is_empty());
        named.try_fold(0, |object, field| {
            self.outline.field(object, &field.name, object + 1).ok_or(object)
        })
    }

    /// An empty `verdicts: []` passes for a verdict by its name, but is not declared as one.
    fn is_held_to_order(&self, verdict: usize) -> bool {
        match self.declared(verdict) {
            Ok(field) => self.outline.slots[field].checks.follows.is_some(),
            Err(holder) => !self.outline.slots[holder].allows_verdict_first,
        }
    }

    /// In `{"claims": [], "score": 5}` the score has lost all that it was to rest on.
    fn reasoning_lost_in_empty_list(&self) -> Option<usize> {
        let is_reasoning = |index: usize| self.shape.nodes()[index].is(Role::Reasoning);
        self.written_verdicts().find_map(|verdict| {
            let (basis, _) = self.outline.slots[self.declared(verdict).ok()?].checks.follows?;
            let has_reasoning = self.shape.nodes()[verdict].basis.is_some_and(is_reasoning);
            (self.outline.nodes[basis].is(Role::Reasoning) && !has_reasoning).then_some(basis)
        })
    }

    /// An `Option` may be left out, and so may a list of judgments, unless no verdict is left.
    fn absent_verdict(&self) -> Option<usize> {
        let is_absent = |&index: &usize| self.shape.presence(index) == Presence::Absent;
        let has_any = self.written_verdicts().next().is_some();
        self.shape.with_role(Role::Verdict).filter(is_absent).find(|&verdict| {
            let mut left_out = self.shape.lineage(verdict).into_iter().filter(is_absent);
            let is_excused = left_out.any(|index| {
                let Ok(field) = self.declared(index) else { return true };
                let slot = &self.outline.slots[field];
                slot.is_none_if_absent || index != verdict && slot.core.list_depth > 0
            });
            !(is_excused && has_any)
        })
    }

    /// The written fields that are declared as verdicts.
    fn written_verdicts(&self) -> impl Iterator<Item = usize> {
        self.shape.with_role(Role::Verdict).filter(|&index| {
            self.shape.presence(index).is_written()
                && self.declared(index).is_ok_and(|at| self.outline.nodes[at].is(Role::Verdict))
        })
    }
}
