//! The schemas and prompts that must change together, or not at all.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::check::judges::Judge;
use crate::check::rules::Case;

/// Where a cold verdict is written. Prompts that splice in one constant share it, and so do the
/// classes that nest or extend one.
pub type Cold<'p> = (&'p Path, usize);

pub struct Groups {
    /// For each judge, a judge of the same group; the group's own points at itself.
    parents: Vec<usize>,
}

impl Groups {
    /// Joins each schema with its prompts, and with the judges that share a cold part of it.
    pub fn new(leaders: &[usize], cold: &[Vec<Cold>]) -> Self {
        let (mut groups, mut sharing) =
            (Groups { parents: leaders.to_vec() }, FxHashMap::default());
        for (judge, places) in cold.iter().enumerate() {
            places
                .iter()
                .for_each(|place| groups.join(judge, *sharing.entry(place).or_insert(judge)));
        }
        groups
    }

    pub fn join(&mut self, judge: usize, other: usize) {
        let own = self.of(judge);
        self.parents[own] = self.of(other);
    }

    pub fn of(&self, mut judge: usize) -> usize {
        while self.parents[judge] != judge {
            judge = self.parents[judge];
        }
        judge
    }
}

pub fn cold<'p>(judge: &Judge<'p>) -> Vec<Cold<'p>> {
    let mut all = Vec::new();
    for template in &judge.templates {
        let case = Case::new(judge, template, &judge.at.doc.config().vocabulary);
        all.extend(case.shape.cold().map(|pair| {
            let (verdict, meeting) =
                (case.origin(pair.verdict), case.meeting(pair.verdict, pair.basis));
            // An inherited verdict is cold only in the class that adds the reasoning.
            let start =
                if verdict.holder() == meeting { verdict.key.start } else { meeting.span().start };
            (meeting.doc.file.absolute.as_path(), start)
        }));
    }
    all
}
