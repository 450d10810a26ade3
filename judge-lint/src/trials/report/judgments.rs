//! Entries as judgments that can be compared. This is the one place where BA is mapped back.

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::classes::Classes;
use super::entries::{self, Details, Entries, Entry, Tokens};
use crate::output::excerpt;
use crate::trials::pair::{AnswerOrder, Winner};
use crate::trials::run_file::Failure;

#[derive(Clone, Copy)]
pub struct Judgment<'a> {
    pub entry: &'a Entry,
    /// A class; for a pair, the item's own answer.
    pub verdict: usize,
    pub label: Option<usize>,
    /// For a pair, the position that was chosen.
    pub position: Option<Winner>,
    pub passed: Option<bool>,
    pub score: Option<f64>,
    pub label_score: Option<f64>,
}

impl<'a> Judgment<'a> {
    pub fn details(&self) -> Option<&'a Details> {
        self.entry.details.as_deref()
    }

    pub fn is_right(&self) -> Option<bool> {
        Some(self.label? == self.verdict)
    }
}

/// Each item's judgments in turn.
pub fn by_item<'a, 'b>(all: &'b [Judgment<'a>]) -> impl Iterator<Item = &'b [Judgment<'a>]> {
    all.chunk_by(|one, next| one.entry.item == next.entry.item)
}

/// One item's repeats in each display order.
pub fn by_order<'a, 'b>(item: &'b [Judgment<'a>]) -> impl Iterator<Item = &'b [Judgment<'a>]> {
    item.chunk_by(|one, next| one.entry.order == next.entry.order)
}

/// One item's judgments under AB and BA, for each repeat that has both.
pub fn in_both_orders<'a, 'b>(
    item: &'b [Judgment<'a>],
) -> impl Iterator<Item = [&'b Judgment<'a>; 2]> {
    let (ab, ba) =
        item.split_at(item.partition_point(|one| one.entry.order != Some(AnswerOrder::BA)));
    ab.iter().filter(|one| one.entry.order.is_some()).filter_map(|one| {
        let twin = ba.binary_search_by_key(&one.entry.repeat, |other| other.entry.repeat).ok()?;
        Some([one, &ba[twin]])
    })
}

/// What came of one arm's calls, on all items or on one group.
pub struct Outcomes<'a> {
    pub arm: &'a entries::Arm,
    pub judgments: Vec<Judgment<'a>>,
    /// Each failed call, with its item.
    pub failures: Vec<(usize, Failure)>,
    pub tokens: Tokens,
}

pub struct Trial<'a> {
    pub entries: &'a Entries,
    /// For each arm, sorted by item, display order and repeat.
    pub judgments: Vec<Vec<Judgment<'a>>>,
    pub classes: Classes,
    pub warnings: Vec<String>,
    names_passing: bool,
    has_threshold: bool,
}

impl<'a> Trial<'a> {
    pub fn new(entries: &'a Entries, pass: Option<&str>, threshold: Option<f64>) -> Result<Self> {
        let mut trial = Trial {
            entries,
            judgments: Vec::new(),
            classes: Classes::new(entries, pass, threshold),
            warnings: entries.warnings.clone(),
            names_passing: pass.is_some(),
            has_threshold: threshold.is_some(),
        };
        if let (Some(pass), None) = (pass, trial.classes.passing) {
            trial.warnings.push(format!("no verdict or label is `{pass}`; check --pass."));
        }
        for arm in &entries.arms {
            let mut judgments: Vec<_> =
                arm.entries.iter().filter_map(|entry| trial.judgment(entry)).collect();
            let has = |order| arm.entries.iter().any(|entry| entry.order == Some(order));
            let all_choose =
                || judgments.iter().all(|one| Winner::parse(trial.word(one)).is_some());
            if has(AnswerOrder::BA) || has(AnswerOrder::AB) && all_choose() {
                trial.map_back(arm, &mut judgments)?;
            } else {
                trial.settle_scores(arm, &mut judgments)?;
                trial.settle_labels(arm, &mut judgments);
                trial.settle_passes(arm, &mut judgments);
            }
            judgments.sort_unstable_by_key(|judgment| judgment.entry.key());
            trial.judgments.push(judgments);
        }
        Ok(trial)
    }

    pub fn outcomes(&self, group: Option<usize>) -> Vec<Outcomes<'a>> {
        let is_in = |own: usize| group.is_none_or(|group| own == group);
        let arms = self.entries.arms.iter().zip(&self.judgments).map(|(arm, judgments)| {
            let entries = arm.entries.iter().filter(|entry| is_in(entry.group));
            Outcomes {
                arm,
                judgments: judgments.iter().filter(|one| is_in(one.entry.group)).copied().collect(),
                failures: entries
                    .filter_map(|entry| Some((entry.item, entry.said.err()?)))
                    .collect(),
                tokens: arm
                    .spent
                    .iter()
                    .filter(|(own, _)| is_in(*own))
                    .map(|&(_, tokens)| tokens)
                    .sum(),
            }
        });
        arms.collect()
    }

    fn judgment(&self, entry: &'a Entry) -> Option<Judgment<'a>> {
        let said = self.classes.verdicts[entry.said.ok()?];
        let label = self.entries.labels.get(&entry.item).map(|&word| self.classes.labels[word]);
        Some(Judgment {
            entry,
            verdict: said.class,
            label: label.map(|label| label.class),
            position: None,
            passed: None,
            score: said.score,
            label_score: label.and_then(|label| label.score),
        })
    }

    /// The verdict as the judge spelled it.
    pub fn word(&self, judgment: &Judgment) -> &'a str {
        judgment.entry.said.map_or("", |word| &self.entries.words.texts[word])
    }

    fn map_back(&mut self, arm: &entries::Arm, judgments: &mut [Judgment]) -> Result<()> {
        let classes = Winner::ALL.map(|choice| self.classes.of_choice(choice));
        for judgment in judgments {
            let (word, place) = (self.word(judgment), || place(arm, judgment.entry));
            let Some(position) = Winner::parse(word) else {
                bail!(
                    "{}: a pair's `verdict` is A, B, tie or empty, not `{}`",
                    place(),
                    excerpt(word, 40)
                );
            };
            if let Some(label) = judgment.label.filter(|label| !classes.contains(label)) {
                let label = excerpt(&self.classes.names[label], 40);
                bail!("{}: a pair's `label` is A or B, not `{label}`", place());
            }
            let answer = position.mapped_back(judgment.entry.order.unwrap_or(AnswerOrder::AB));
            (judgment.position, judgment.verdict) = (Some(position), classes[answer as usize]);
        }
        Ok(())
    }

    /// An arm has scores only if every verdict is one.
    fn settle_scores(&mut self, arm: &entries::Arm, judgments: &mut [Judgment]) -> Result<()> {
        let Some(odd) = judgments.iter().find(|judgment| judgment.score.is_none()) else {
            return Ok(());
        };
        if judgments.iter().any(|judgment| judgment.score.is_some()) {
            let (place, word) = (place(arm, odd.entry), excerpt(self.word(odd), 40));
            let problem =
                format!("{place}: `{word}` is not a number, unlike other verdicts of {}", arm.name);
            if self.has_threshold {
                bail!("{problem}; leave a failed call's verdict empty");
            }
            self.warnings.push(format!("{problem}, so none is read as a score."));
            judgments.iter_mut().for_each(|judgment| judgment.score = None);
        }
        Ok(())
    }

    /// Labels in other words than the verdicts would read as a judge that is always wrong.
    fn settle_labels(&mut self, arm: &entries::Arm, judgments: &mut [Judgment]) {
        let Some(labelled) = judgments.iter().find(|judgment| judgment.label.is_some()).copied()
        else {
            return;
        };
        let mut is_said = vec![false; self.classes.names.len()];
        judgments.iter().for_each(|judgment| is_said[judgment.verdict] = true);
        let is_known = |class| [self.classes.passing, self.classes.failing].contains(&Some(class));
        let meets = |judgment: &Judgment| {
            judgment.label.is_some_and(|label| {
                is_said[label] || is_known(label) && is_known(judgment.verdict)
            }) || judgment.score.and(judgment.label_score).is_some()
        };
        if judgments.iter().any(meets) {
            return;
        }
        let name = |class: Option<usize>| {
            class.map(|class| excerpt(&self.classes.names[class], 40)).unwrap_or_default()
        };
        let (verdict, label) = (name(Some(labelled.verdict)), name(labelled.label));
        let advice = if labelled.score.is_some() {
            judgments.iter_mut().for_each(|judgment| judgment.label = None);
            "give the lowest passing score with --threshold"
        } else {
            "spell them alike, or name the passing verdict with --pass"
        };
        self.warnings.push(format!(
            "no verdict of {} (such as `{verdict}`) is a label (such as `{label}`); {advice}.",
            arm.name
        ));
    }

    fn settle_passes(&mut self, arm: &entries::Arm, judgments: &mut [Judgment]) {
        let Classes { passing, failing, .. } = self.classes;
        let is_either = |judgment: &Judgment| [passing, failing].contains(&Some(judgment.verdict));
        if !self.names_passing && !judgments.iter().any(is_either) {
            return;
        }
        judgments.iter_mut().for_each(|one| one.passed = Some(Some(one.verdict) == passing));
        // A harness may write `error` where it got no verdict.
        let labels: FxHashSet<_> = judgments.iter().filter_map(|one| one.label).collect();
        let odd = judgments.iter().find(|one| !is_either(one) && !labels.contains(&one.verdict));
        if let Some(odd) = odd.filter(|_| !arm.is_run && !self.names_passing) {
            let (place, word) = (place(arm, odd.entry), excerpt(self.word(odd), 40));
            self.warnings.push(format!("{place}: `{word}` counts as a verdict that does not pass; if the call failed, leave it empty."));
        }
    }
}

fn place(arm: &entries::Arm, entry: &Entry) -> String {
    let line = if arm.is_run { String::new() } else { format!(":{}", entry.line) };
    format!("{}{line}", arm.file.display())
}
