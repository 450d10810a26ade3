//! Pairs each prompt with the schema that states the same reply.

use judge_order::{Role, Shape, Vocabulary};
use rustc_hash::FxHashMap;

use super::{Evidence, Judge};

/// For each judge, the index of the one that leads its group: its schema, or else itself.
pub fn link(judges: &[Judge], vocabulary: &Vocabulary) -> Vec<usize> {
    let signatures: Vec<_> = judges.iter().map(|judge| signature(judge, vocabulary)).collect();
    let mut schemas = FxHashMap::<_, Vec<usize>>::default();
    for (index, judge) in judges.iter().enumerate().filter(|(_, judge)| !judge.is_prompt()) {
        for folder in folders(judge) {
            schemas.entry((&signatures[index], folder)).or_default().push(index);
        }
    }
    let leader = |(index, prompt): (usize, &Judge)| {
        let same_reply = folders(prompt)
            .filter(|_| prompt.is_prompt())
            .filter_map(|folder| schemas.get(&(&signatures[index], folder)));
        // Judges are in file order, so the nearest are the ones on either side.
        let near = same_reply.flat_map(|all| {
            let after = all.partition_point(|&schema| schema < index);
            &all[after.saturating_sub(16)..all.len().min(after + 16)]
        });
        near.copied().min_by_key(|&schema| distance(prompt, &judges[schema])).unwrap_or(index)
    };
    judges.iter().enumerate().map(leader).collect()
}

/// The names of its verdicts and reasoning, in no order and any case style.
fn signature(judge: &Judge, vocabulary: &Vocabulary) -> Vec<Vec<String>> {
    let mut names = Vec::new();
    for template in judge.templates.iter().take(1) {
        let shape = Shape::new(&template.fields, vocabulary);
        let first = |role| {
            shape.with_role(role).map(|index| judge_order::words(&shape.field(index).name)).min()
        };
        names.extend([first(Role::Verdict), first(Role::Reasoning)].into_iter().flatten());
    }
    names
}

/// Where it is declared and where it is sent.
fn places<'p>(judge: &Judge<'p>) -> impl Iterator<Item = crate::check::project::Loc<'p>> + use<'p> {
    let sent = match &judge.evidence {
        Evidence::Reaches(reach) => Some(reach.at),
        Evidence::Itself(_) => None,
    };
    [judge.at].into_iter().chain(sent)
}

fn folders<'p>(judge: &Judge<'p>) -> impl Iterator<Item = &'p std::path::Path> + use<'p> {
    let own = places(judge).filter_map(|place| place.doc.file.absolute.parent());
    // Prompts often have a folder of their own, beside the code.
    own.flat_map(|folder| {
        let is_for_prompts = folder
            .file_name()
            .is_some_and(|name| ["prompts", "templates"].iter().any(|known| name == *known));
        [Some(folder), folder.parent().filter(|_| is_for_prompts)].into_iter().flatten()
    })
}

fn distance(prompt: &Judge, schema: &Judge) -> usize {
    let pairs = places(prompt).flat_map(|a| places(schema).map(move |b| (a, b)));
    let apart = pairs.map(|(a, b)| {
        if a.doc == b.doc { a.span().start.abs_diff(b.span().start) } else { usize::MAX }
    });
    apart.min().unwrap_or(usize::MAX)
}
