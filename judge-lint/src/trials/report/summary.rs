//! All that a report says, in no format yet.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::bootstrap::Bootstrap;
use super::changes::Changes;
use super::contrast::{self, Contrast};
use super::entries::Tokens;
use super::figures::{Figures, same_answer_warning};
use super::judgments::Trial;
use crate::output::excerpt;

pub struct Report<'a> {
    pub whole: Summary<'a>,
    /// The `--by` field, and a summary for each of its values.
    pub by: Option<(&'a str, BTreeMap<&'a str, Summary<'a>>)>,
}

pub struct Summary<'a> {
    pub arms: Vec<Figures<'a>>,
    /// Those of one pair of arms stand together.
    pub contrasts: Vec<Contrast<'a>>,
    pub changes: Vec<Changes<'a>>,
    pub warnings: Vec<String>,
}

impl<'a> Report<'a> {
    pub fn new(trial: &'a Trial, by: Option<&'a str>, bootstrap: Bootstrap) -> Self {
        let mut whole = Summary::new(trial, None, bootstrap);
        whole.warnings.splice(0..0, trial.warnings.iter().cloned());
        let groups = || {
            let names = trial.entries.groups.texts.iter().enumerate();
            names
                .map(|(group, name)| (name.as_str(), Summary::new(trial, Some(group), bootstrap)))
                .collect()
        };
        Report { whole, by: by.map(|field| (field, groups())) }
    }

    /// The whole, then each group under a title.
    pub fn parts(&self) -> Vec<(Option<String>, &Summary<'a>)> {
        let groups = self.by.iter().flat_map(|(field, groups)| {
            groups
                .iter()
                .map(move |(value, part)| (Some(format!("{field} = {}", excerpt(value, 80))), part))
        });
        [(None, &self.whole)].into_iter().chain(groups).collect()
    }
}

impl<'a> Summary<'a> {
    fn new(trial: &'a Trial, group: Option<usize>, bootstrap: Bootstrap) -> Self {
        let outcomes = trial.outcomes(group);
        let arms: Vec<_> =
            outcomes.par_iter().map(|own| Figures::new(trial, own, bootstrap)).collect();
        let (mut contrasts, mut changes, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for (figures, own) in arms.iter().zip(&outcomes) {
            warnings.extend(same_answer_warning(trial, own));
            if figures.fails_often() {
                let failures = figures.failed_how_often();
                warnings.push(format!("{failures}; its figures cover only the rest."));
            }
        }
        for (arm, baseline) in contrast::arms_to_compare(&trial.entries.arms) {
            let sides = [&outcomes[arm], &outcomes[baseline]];
            contrasts.extend(contrast::between(sides, bootstrap));
            match Changes::between(sides) {
                Some(found) => changes.push(found),
                None if group.is_some() => {}
                None => {
                    let [arm, baseline] = sides.map(|side| &side.arm.name);
                    warnings.push(format!(
                        "{arm} cannot be set against {baseline}, as no id was judged by both."
                    ));
                }
            }
        }
        Summary { arms, contrasts, changes, warnings }
    }

    pub fn tokens(&self) -> Tokens {
        self.arms.iter().map(|figures| figures.tokens).sum()
    }

    /// `None` if the files do not say.
    pub fn cost(&self) -> Option<String> {
        let Tokens { input, output } = self.tokens();
        let counts = [(input, "input"), (output, "output")];
        let known =
            counts.into_iter().filter_map(|(count, kind)| Some(format!("{} {kind}", count?)));
        let known = known.collect::<Vec<_>>().join(" and ");
        (!known.is_empty()).then(|| format!("The calls took {known} tokens, failed ones included."))
    }

    /// What moves a verdict besides the item: the arm, the position, and chance.
    pub fn noise(&self) -> Vec<String> {
        let changes = self.changes.iter().map(|changes| format!("{}.", changes.how_many()));
        let mut repeats: Vec<_> = self.arms.iter().filter_map(Figures::noise).collect();
        if repeats.is_empty() {
            repeats.push("No item was judged twice, so how many move between identical runs is unknown; use --repeats.".into());
        }
        let positions = self.arms.iter().filter_map(|figures| {
            Some(figures.position_bias.as_ref()?.sentence(&figures.arm.name))
        });
        changes.chain(repeats).chain(positions).collect()
    }
}
