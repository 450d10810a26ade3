//! Finds the classes and schemas that a model fills in.

use judge_order::{Field, Hint, Kind, Role, Shape, words};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Evidence, Judge, Template, name_of, seeds};
use crate::check::flow::sorters::{self, Sorting};
use crate::check::flow::{self, Carried, Flow, Sink};
use crate::check::languages::Language;
use crate::check::project::{Expr, Project};
use crate::check::shapes::{Fields, Origin};
use crate::check::syntax::ExprKind;
use crate::prompt;

/// How many declarations deep a judge's reasoning may be nested or inherited.
const MAX_ROUNDS: usize = 8;
/// As many as the most generous provider takes. The rule compares fields pairwise.
const MAX_FIELDS: usize = 5000;
/// A larger schema file describes a report or a config, unless code is seen to send it.
const MAX_REPLY_SCHEMA_BYTES: usize = 6000;
/// Words that show a schema, by its name or description, to be a judge's reply.
const JUDGING: &[&str] = &[
    "judge", "judgment", "judgement", "grader", "grading", "grade", "verdict", "eval", "evaluate",
    "evaluation", "evaluator", "llm", "rubric", "scorer", "scoring", "critic", "classify",
    "classifier", "guardrail",
];

pub fn find<'p>(project: &'p Project<'p>) -> Vec<Judge<'p>> {
    let mut round: Vec<_> = project.suspects().flat_map_iter(seeds::of).collect();
    let languages: Vec<_> = round
        .iter()
        .map(|seed| seed.doc.file.language)
        .collect::<FxHashSet<_>>()
        .into_iter()
        .collect();
    project.index_mentions(|language| {
        languages.iter().any(|seed| *seed == language || seed.is_data())
    });

    let mut seen: FxHashSet<_> = round.iter().copied().collect();
    let mut judges = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let followed: Vec<_> = round.into_par_iter().with_max_len(1).map(examine).collect();
        let (found, holders): (Vec<_>, Vec<_>) = followed.into_iter().unzip();
        judges.extend(found.into_iter().flatten());
        round = holders
            .into_iter()
            .flatten()
            .filter(|holder| seen.insert(*holder) && seeds::may_hold_reply(*holder))
            .collect();
    }
    judges
}

/// The judge that a declaration is, if it is one; and the declarations that are built on it.
fn examine(at: Expr<'_>) -> (Option<Judge<'_>>, Vec<Expr<'_>>) {
    let config = at.doc.project.config;
    // Following these would parse most of a large program, as nearly everything holds one.
    if at.class().is_some_and(|class| class.has_no_schema)
        && config.judges.is_empty()
        && config.sinks.is_empty()
    {
        return (None, Vec::new());
    }
    let form = match () {
        () if at.is_schema_literal() => Carried::Schema,
        () if at.is_declaration() => Carried::Type,
        () => Carried::Example,
    };
    let mut flow = flow::follow(at, form);
    let holders = std::mem::take(&mut flow.holders);
    (judge(at, form, flow, !holders.is_empty()), holders)
}

fn judge<'p>(at: Expr<'p>, form: Carried, flow: Flow<'p>, is_part: bool) -> Option<Judge<'p>> {
    let config = at.doc.project.config;
    let name = name_of(at);
    let declared =
        at.class().and_then(|class| class.reaches_model).filter(|_| !flow.gets_reasoning);
    let declared = declared.or(config.judges.contains(&name).then_some("the config names it"));
    let reach = flow.reaches.iter().min_by_key(|reach| reach.sink == Sink::Tool);
    let may_show_itself =
        form == Carried::Schema && !flow.validates && !is_part || name.ends_with("ResponseFormat");
    if declared.is_none() && reach.is_none() && !may_show_itself {
        return None;
    }

    let fields = Some(at.fields()).filter(|fields| Field::count(fields) <= MAX_FIELDS)?;
    let shape = Shape::new(&fields, &config.vocabulary);
    let evidence = match (declared, reach) {
        (Some(why), _) => Evidence::Itself(why),
        (None, Some(reach)) if reach.sink != Sink::Tool || is_judging_tool(at, &name, &shape) => {
            Evidence::Reaches(Box::new(reach.clone()))
        }
        (None, None) if names_verdict(&shape) && shows_itself(at, &name) => {
            Evidence::Itself("its name or text shows it to be a reply format")
        }
        _ => return None,
    };
    if shape.pairs().next().is_none() && !(config.wants_advice() && names_verdict(&shape)) {
        return None;
    }
    let has_ordering = has_property_ordering(&fields);
    let sortings = if has_ordering { Vec::new() } else { sortings(&shape, &flow) };
    let gemini = flow
        .reaches
        .into_iter()
        .find(|reach| reach.for_gemini && form == Carried::Schema && !has_ordering);
    let form = (form == Carried::Example).then_some(prompt::Form::Json);
    Some(Judge { name, at, templates: vec![Template { form, fields }], evidence, sortings, gemini })
}

fn names_verdict(shape: &Shape<Origin>) -> bool {
    let is_named = |verdict: usize| {
        matches!(shape.nodes()[verdict].name.hint, Hint::Verdict | Hint::Question | Hint::Marked(_))
    };
    shape.with_role(Role::Verdict).any(is_named)
}

/// Whether the name, title or description of a schema, or of the tool around it, speaks of judging.
fn speaks_of_judging(at: Expr, name: &str) -> bool {
    let texts = at.ancestors().take(2).flat_map(|outer| {
        ["name", "title", "description"].map(|key| outer.at(outer.entry(key)?.value).text())
    });
    texts.flatten().chain([name]).flat_map(words).any(|word| JUDGING.contains(&word.as_str()))
}

fn shows_itself(at: Expr, name: &str) -> bool {
    let is_data = at.doc.file.language.is_data();
    let depth = at.ancestors().filter(|outer| matches!(outer.kind(), ExprKind::Map(..))).count();
    let is_reply = ["response", "output", "reply", "tool"]
        .iter()
        .any(|word| name.to_lowercase().contains(word));
    // The parts of an OpenAPI document describe a service, whatever they are called.
    let is_whole_file = is_data
        && at.span().len() < MAX_REPLY_SCHEMA_BYTES
        && depth <= 2
        && at.key().is_none_or(|key| key.to_lowercase().contains("schema"));
    match at.class() {
        Some(_) => at.doc.file.language == Language::Python && at.doc.parsed.talks_to_models(),
        None if is_data => {
            is_whole_file && speaks_of_judging(at, &format!("{name} {}", at.doc.file.stem()))
        }
        None => {
            at.doc.parsed.talks_to_models()
                && !at.doc.is_test(at.span().start)
                && (is_reply || speaks_of_judging(at, name))
        }
    }
}

/// Most tools act, and their `reason` is for a log: `refund(order, partial: bool, reason)`.
fn is_judging_tool(at: Expr, name: &str, shape: &Shape<Origin>) -> bool {
    let only_judges =
        shape.with_role(Role::Other).all(|other| shape.field(other).kind == Kind::Object);
    let is_closed =
        shape.with_role(Role::Verdict).any(|verdict| shape.field(verdict).kind != Kind::Number);
    names_verdict(shape) || speaks_of_judging(at, name) || only_judges && is_closed
}

fn has_property_ordering(fields: &Fields) -> bool {
    let schemas = fields.first().into_iter().flat_map(|field| &field.data.via);
    schemas.into_iter().any(|schema| {
        schema.members().iter().any(|member| {
            member
                .name
                .is_some_and(|name| crate::check::project::same_name(name, "propertyOrdering"))
        })
    })
}

/// What its own maps or derive do to it, then what is done to it on the way.
fn sortings<'p>(shape: &Shape<Origin<'p>>, flow: &Flow<'p>) -> Vec<Sorting<'p>> {
    let mut holders: Vec<_> = shape
        .pairs()
        .filter_map(|pair| shape.siblings(pair))
        .flat_map(|pair| [pair.basis, pair.verdict].map(|field| shape.field(field).data.holder()))
        .collect();
    holders.dedup();
    let own = holders
        .into_iter()
        .filter_map(|holder| sorters::of_map(holder).or_else(|| sorters::of_class(holder)));
    let mut all: Vec<_> =
        own.chain(flow.reaches.iter().filter_map(|reach| reach.sorting.clone())).collect();
    if flow.needs_sorting {
        let is_an_option =
            |sorting: &&mut Sorting| !matches!(sorting.undo, sorters::Undo::EnableFeature(..));
        all.iter_mut()
            .filter(is_an_option)
            .for_each(|sorting| sorting.undo = sorters::Undo::Shared);
    }
    all
}
