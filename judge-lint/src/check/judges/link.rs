//! Pairs each prompt with the schema that states the same reply.

use std::path::Path;

use judge_order::{Role, Shape};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Judge;
use crate::check::project::Expr;

/// For each judge, the index of the one that leads its group: its schema, or else itself.
pub fn link(judges: &[Judge]) -> Vec<usize> {
    let signatures: Vec<_> = judges.par_iter().map(signature).collect();
    let keys: Vec<_> = judges.iter().map(keys).collect();
    let mut schemas = FxHashMap::<_, Vec<usize>>::default();
    for (index, judge) in judges.iter().enumerate().filter(|(_, judge)| !judge.is_prompt()) {
        for folder in folders(judge) {
            schemas.entry((&signatures[index], folder)).or_default().push(index);
        }
    }
    let stated: FxHashSet<_> = schemas.keys().map(|(signature, _)| *signature).collect();
    let leader = |(index, prompt): (usize, &Judge)| {
        if !prompt.is_prompt() || !stated.contains(&signatures[index]) {
            return index;
        }
        let in_folder = |folder| schemas.get(&(&signatures[index], folder));
        let mut same_reply: Vec<_> = folders(prompt).filter_map(in_folder).collect();
        if same_reply.is_empty() {
            same_reply.extend(importing_folders(prompt).filter_map(in_folder));
        }
        // Judges are in file order, so the nearest are the ones on either side.
        let near = same_reply.into_iter().flat_map(|all| {
            let after = all.partition_point(|&schema| schema < index);
            &all[after.saturating_sub(16)..all.len().min(after + 16)]
        });
        let rank = |&schema: &usize| {
            let distance = distance(prompt, &judges[schema]);
            (
                distance == usize::MAX,
                keys[index].symmetric_difference(&keys[schema]).count(),
                distance,
            )
        };
        let possible = near.copied().filter(|&schema| may_meet(prompt, &judges[schema]));
        possible.min_by_key(rank).unwrap_or(index)
    };
    judges.par_iter().enumerate().map(leader).collect()
}

/// The names of its verdicts and reasoning, in no order and any case style.
fn signature(judge: &Judge) -> Vec<Vec<String>> {
    let mut names = Vec::new();
    for template in judge.templates.iter().take(1) {
        let shape = Shape::new(&template.fields, &judge.at.doc.config().vocabulary);
        let first = |role| {
            shape.with_role(role).map(|index| judge_order::words(&shape.field(index).name)).min()
        };
        names.extend([first(Role::Verdict), first(Role::Reasoning)].into_iter().flatten());
    }
    names
}

/// The names of all its fields, at any depth.
fn keys<'a>(judge: &'a Judge) -> FxHashSet<&'a str> {
    let mut open: Vec<_> = judge.templates.iter().take(1).flat_map(|it| &it.fields).collect();
    let mut names = FxHashSet::default();
    while let Some(field) = open.pop() {
        names.insert(field.name.as_str());
        open.extend(&field.children);
    }
    names
}

/// A prompt that its own file sends goes with a schema only if that file has to do with it.
fn may_meet(prompt: &Judge, schema: &Judge) -> bool {
    let has_own_request = prompt.at.doc.file.language.imports_by_path()
        && prompt.at.ancestors().any(|outer| outer.entry("model").is_some());
    !has_own_request
        || distance(prompt, schema) < usize::MAX
        || prompt.at.doc.parsed.text().contains(&schema.name)
}

/// Where it is declared and where it is sent.
fn places<'p>(judge: &Judge<'p>) -> impl Iterator<Item = Expr<'p>> + use<'p> {
    [judge.at].into_iter().chain(judge.sent_at())
}

fn folders<'p>(judge: &Judge<'p>) -> impl Iterator<Item = &'p Path> + use<'p> {
    let own = places(judge).filter_map(|place| place.doc.file.absolute.parent());
    // Prompts often have a folder of their own, beside the code.
    own.flat_map(|folder| {
        let is_for_prompts = folder
            .file_name()
            .is_some_and(|name| ["prompts", "templates"].iter().any(|known| name == *known));
        [Some(folder), folder.parent().filter(|_| is_for_prompts)].into_iter().flatten()
    })
}

/// Where a prompt is named, by its own name or by its file's.
fn importing_folders<'p>(prompt: &Judge<'p>) -> impl Iterator<Item = &'p Path> + use<'p> {
    let (doc, is_data) = (prompt.at.doc, prompt.at.doc.file.language.is_data());
    let naming =
        if is_data { Vec::new() } else { doc.files_with(&[&prompt.name, doc.file.stem()]) };
    naming.into_iter().filter_map(|file| file.absolute.parent())
}

fn distance(prompt: &Judge, schema: &Judge) -> usize {
    let pairs = places(prompt).flat_map(|a| places(schema).map(move |b| (a, b)));
    let apart = pairs.map(|(a, b)| {
        if a.doc == b.doc { a.span().start.abs_diff(b.span().start) } else { usize::MAX }
    });
    apart.min().unwrap_or(usize::MAX)
}
