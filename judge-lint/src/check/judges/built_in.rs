//! A library's own judge, whose order its caller can set.

use judge_order::{Field, Kind};

use super::{Evidence, Judge, Template};
use crate::check::flow::libraries::{MLFLOW, Order};
use crate::check::flow::sorters::{Effect, Sorting, Undo};
use crate::check::project::{Doc, Expr};
use crate::check::shapes::Origin;
use crate::check::syntax::{ExprKind, Key};

pub const MAKER: &str = MLFLOW.rows[0].names;

pub fn calls(doc: Doc<'_>) -> impl Iterator<Item = Expr<'_>> {
    doc.exprs().filter(|call| call.is_call() && call.last_name() == MAKER)
}

pub fn find(doc: Doc<'_>) -> impl Iterator<Item = Judge<'_>> {
    calls(doc).filter(move |call| !doc.is_test(call.span().start)).filter_map(judge)
}

fn judge(call: Expr<'_>) -> Option<Judge<'_>> {
    let (callee, Order::VerdictFirstUnless(option)) = (call.callee()?, MLFLOW.order) else {
        return None;
    };
    let is_mlflows = MLFLOW.signs.iter().any(|sign| callee.import_path().starts_with(sign));
    let is_set = match call.entry(option).map(|given| call.at(given.value).value().kind()) {
        Some(ExprKind::Bool(is_set)) => *is_set,
        // It may be set at run time, or among `**options`.
        Some(_) => return None,
        None if call.entries().iter().any(|entry| matches!(entry.key, Key::Spread)) => return None,
        None => false,
    };
    let field = |(name, kind)| {
        Field::with_data(name, kind, Origin { key: callee.span(), member: 0..0, via: vec![call] })
    };
    let mut fields = Vec::from([("result", Kind::Enum), ("rationale", Kind::Text)].map(field));
    let order = Effect::Leaves(fields.iter().map(|field| field.name.clone()).collect());
    let sorting =
        Sorting::new(call, MLFLOW.name, order, format!("pass `{option}=True`")).inherent();
    let undo = if call.entry(option).is_none() { Undo::TurnOn(call, option) } else { Undo::No };
    let sorting = Sorting { undo, ..sorting };
    fields.rotate_left(usize::from(is_set));
    let (templates, evidence) = (
        vec![Template { form: None, is_loose: false, fields }],
        Evidence::Itself("it is a judge of MLflow's"),
    );
    let sortings = Vec::from_iter((!is_set).then_some(sorting));
    is_mlflows.then(|| Judge { sortings, ..Judge::new(call, templates, evidence, Vec::new()) })
}
