//! Checks the statistics on made-up trials whose truth is known.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::bootstrap::Bootstrap;
use super::conclusion::Conclusion;
use super::contrast::{Contrast, Finding};
use super::entries::{Arm, Entries, Entry};
use super::judgments::Trial;
use super::paired::LEVEL;
use super::statistics::mean;
use super::summary::{Report, Summary};
use crate::trials::pair::AnswerOrder;
use crate::trials::run_file::Failure;

const TRIALS: u64 = 300;
const HARD_SHARE: f64 = 0.3;

/// A judge, its items, and what each arm but the first does to it.
#[derive(Clone, Copy, Debug)]
struct World {
    items: usize,
    arms: usize,
    repeats: usize,
    /// The two verdicts. With A and B, each item is shown in both orders.
    words: [&'static str; 2],
    /// How often the first arm is right, on an easy item and on a hard one.
    accuracy: [f64; 2],
    /// How much higher agreement truly is in the other arms.
    effect: f64,
    /// How often the other arms fail where they would have been wrong.
    fails_when_wrong: f64,
}

const PLAIN: World = World {
    items: 80,
    arms: 2,
    repeats: 1,
    words: ["pass", "fail"],
    accuracy: [0.9, 0.4],
    effect: 0.0,
    fails_when_wrong: 0.0,
};
const REPEATED: World = World { items: 50, repeats: 3, ..PLAIN };
/// A judge that nearly always repeats itself, as at temperature 0.
const STEADY: World = World { items: 120, accuracy: [0.99, 0.02], ..PLAIN };
const PAIRS: World = World { items: 40, words: ["A", "B"], ..PLAIN };

impl World {
    /// A gain turns some of the wrong verdicts right, and a loss some of the right ones wrong.
    fn with_effect(self, accuracy: f64) -> f64 {
        let overall = self.accuracy[0] * (1.0 - HARD_SHARE) + self.accuracy[1] * HARD_SHARE;
        let part =
            if self.effect > 0.0 { (1.0 - accuracy) / (1.0 - overall) } else { accuracy / overall };
        accuracy + self.effect * part
    }

    fn entries(self, seed: u64) -> Entries {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut entries = Entries::default();
        let words = self.words.map(|word| entries.words.number(word));
        entries
            .arms
            .extend((0..self.arms).map(|at| Arm { name: at.to_string(), ..Arm::default() }));
        let orders = if self.words == PAIRS.words {
            AnswerOrder::BOTH.map(Some).to_vec()
        } else {
            vec![None]
        };
        for item in 0..self.items {
            let label = random.random_bool(0.5);
            entries.labels.insert(item, words[usize::from(label)]);
            let accuracy = self.accuracy[usize::from(random.random_bool(HARD_SHARE))];
            for (at, arm) in entries.arms.iter_mut().enumerate() {
                let (accuracy, fails_when_wrong) = match at {
                    0 => (accuracy, 0.0),
                    _ => (self.with_effect(accuracy), self.fails_when_wrong),
                };
                let shown =
                    orders.iter().flat_map(|&one| (0..self.repeats).map(move |at| (one, at)));
                for (order, repeat) in shown {
                    let wrong = !random.random_bool(accuracy);
                    let fails = wrong && random.random_bool(fails_when_wrong);
                    let word = words[usize::from(label ^ wrong ^ (order == Some(AnswerOrder::BA)))];
                    let said = if fails { Err(Failure::CutOff) } else { Ok(word) };
                    let (group, line, details) = (0, 0, None);
                    arm.entries.push(Entry { item, order, repeat, group, said, line, details });
                }
            }
        }
        entries
    }

    /// The mean of what `read` gives, over many trials.
    fn average<T: Into<f64>>(self, trials: u64, read: impl Fn(&Summary) -> T + Sync) -> f64 {
        let values = (0..trials).into_par_iter().map(|seed| {
            let entries = self.entries(seed);
            let trial = Trial::new(&entries, None, None).unwrap();
            // Few resamples keep this quick. They blur the intervals, but not the test.
            read(&Report::new(&trial, None, Bootstrap { seed, resamples: 20 }).whole).into()
        });
        mean(values.collect::<Vec<_>>()).unwrap()
    }

    #[track_caller]
    fn assert_share(self, range: std::ops::Range<f64>, holds: impl Fn(&Summary) -> bool + Sync) {
        let share = self.average(TRIALS, holds);
        println!("{share:.3} for {self:?}");
        assert!(range.contains(&share), "{share} is not in {range:?}");
    }

    /// A judge that gets worse also gets noisier, so a loss is harder to find than a gain.
    #[track_caller]
    fn assert_found_four_times_in_five(self, size: f64) {
        let [gain, loss] =
            [(size, Finding::Higher), (-size, Finding::Lower)].map(|(effect, finding)| {
                World { effect, ..self }.average(TRIALS, |one| agreement(one).finding() == finding)
            });
        println!("{gain:.3} of gains and {loss:.3} of losses of {size:.3} for {self:?}");
        assert!((0.74..0.87).contains(&f64::midpoint(gain, loss)) && gain.min(loss) > 0.65);
    }
}

fn agreement<'a, 'b>(summary: &'b Summary<'a>) -> &'b Contrast<'a> {
    summary.contrasts.iter().find(|contrast| contrast.metric.key == "agreement").unwrap()
}

fn names_a_winner(summary: &Summary) -> bool {
    Conclusion::of(summary).winner.is_some()
}

#[test]
fn with_no_effect_about_one_conclusion_in_twenty_names_a_winner() {
    // These have 3, 4, 3 and 16 contrasts.
    for world in [PLAIN, REPEATED, PAIRS, World { arms: 5, repeats: 2, ..PAIRS }] {
        world.assert_share(0.015..0.08, names_a_winner);
    }
}

#[test]
fn a_few_items_or_a_steady_judge_give_no_more_false_winners() {
    for world in [World { items: 5, ..PLAIN }, World { items: 12, ..REPEATED }, STEADY] {
        world.assert_share(0.0..0.07, names_a_winner);
    }
}

#[test]
fn an_effect_of_the_least_detectable_size_is_found_about_four_times_in_five() {
    for world in [PLAIN, REPEATED, STEADY, PAIRS] {
        let least = world.average(30, |summary| agreement(summary).least_detectable().unwrap());
        world.assert_found_four_times_in_five(least);
    }
}

#[test]
fn the_items_said_to_be_needed_find_the_effect_about_four_times_in_five() {
    let needed = |one: &Summary| agreement(one).power.as_ref().unwrap().items_needed(0.15, LEVEL);
    let items = World { items: 30, ..PLAIN }.average(30, needed) as usize;
    World { items, ..PLAIN }.assert_found_four_times_in_five(0.15);
}

#[test]
fn more_repeats_show_a_smaller_difference() {
    let least = [1, 2, 8].map(|repeats| {
        World { repeats, ..PLAIN }.average(10, |one| agreement(one).least_detectable().unwrap())
    });
    assert!(least[0] > least[1] && least[1] > least[2], "{least:?}");
}

#[test]
fn an_arm_that_fails_where_it_would_be_wrong_does_not_win_by_it() {
    let world = World { fails_when_wrong: 0.8, ..REPEATED };
    world.assert_share(0.0..0.05, names_a_winner);
    world.assert_share(0.7..1.01, |summary| agreement(summary).finding() == Finding::Unsure);
}

#[test]
fn noise_alone_is_rarely_taken_for_changed_verdicts_or_position_bias() {
    REPEATED.assert_share(0.0..0.05, |one| one.changes[0].exceeds_noise(LEVEL).unwrap());
    PAIRS.assert_share(0.015..0.08, |summary| {
        summary.arms[0].position_bias.as_ref().unwrap().finding != Finding::None
    });
}
