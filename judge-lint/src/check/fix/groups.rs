//! The schemas and examples that must change together, or not at all.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reorder::declaration_of;
use crate::check::analysis::Reported;
use crate::check::judges::Judge;
use crate::check::project::Expr;
use crate::check::rules::Case;
use crate::prompt::Form;

pub struct Groups<'p> {
    /// For each judge, a judge of the same group; the group's own points at itself.
    parents: Vec<usize>,
    cold: Vec<Vec<Cold<'p>>>,
}

/// A cold verdict in a schema or a JSON example.
struct Cold<'p> {
    declaration: Expr<'p>,
    /// Where it is written. Prompts that splice in one constant share this.
    key: (&'p Path, usize),
}

impl<'p> Groups<'p> {
    /// Joins each schema with its prompts, and with the judges that share a cold part of it.
    pub fn new(judges: &[Judge<'p>], leaders: &[usize]) -> Self {
        let (mut groups, mut sharing) = (
            Groups { parents: leaders.to_vec(), cold: judges.par_iter().map(cold).collect() },
            FxHashMap::default(),
        );
        for judge in 0..judges.len() {
            for index in 0..groups.cold[judge].len() {
                let other = *sharing.entry(groups.cold[judge][index].key).or_insert(judge);
                let (own, other) = (groups.of(judge), groups.of(other));
                groups.parents[own] = other;
            }
        }
        groups
    }

    pub fn of(&self, mut judge: usize) -> usize {
        while self.parents[judge] != judge {
            judge = self.parents[judge];
        }
        judge
    }

    /// For each group that has one, a judge that stays verdict-first: it was declined, is allowed,
    /// or lies outside what is being checked. `reorders` says of each finding if it can be fixed.
    pub fn held<'a>(
        &self,
        reorders: impl Iterator<Item = (&'a Reported<'p>, bool)>,
        deliberate: &FxHashSet<usize>,
    ) -> FxHashMap<usize, usize>
    where
        'p: 'a,
    {
        let mut is_fixed = FxHashMap::default();
        for (Reported { judge, fault }, can_be_fixed) in reorders {
            let own = self.cold[*judge].iter().filter(|cold| cold.declaration == fault.declaration);
            is_fixed.extend(own.map(|cold| (cold.key, can_be_fixed)));
        }
        // What only another pass will report, such as a second prompt's own example, has no entry.
        let stays = |&judge: &usize| {
            let states: Vec<_> =
                self.cold[judge].iter().map(|cold| is_fixed.get(&cold.key)).collect();
            let is_unreported = states.iter().all(Option::is_none) || deliberate.contains(&judge);
            states.contains(&Some(&false)) || !states.is_empty() && is_unreported
        };
        (0..self.cold.len()).rev().filter(stays).map(|judge| (self.of(judge), judge)).collect()
    }
}

fn cold<'p>(judge: &Judge<'p>) -> Vec<Cold<'p>> {
    let mut all = Vec::new();
    for template in judge.templates.iter().filter(|it| matches!(it.form, None | Some(Form::Json))) {
        let case = Case::new(judge, template, &judge.at.doc.project.config.vocabulary);
        all.extend(case.shape.cold().map(|pair| {
            let declaration = declaration_of(&case, pair.verdict, pair.basis);
            let verdict = case.origin(pair.verdict);
            // An inherited verdict is cold only in the class that adds the reasoning.
            let key = match verdict.holder() == case.meeting(pair.verdict, pair.basis) {
                true => (verdict.holder().doc.file.absolute.as_path(), verdict.key.start),
                false => (declaration.doc.file.absolute.as_path(), declaration.span().start),
            };
            Cold { declaration, key }
        }));
    }
    all
}
