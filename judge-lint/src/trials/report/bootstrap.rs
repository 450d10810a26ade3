//! A percentile interval for a statistic of column totals, from resamples of rows.

use rand::SeedableRng;
use rand::distr::{Distribution, Uniform};
use rand::rngs::Xoshiro256PlusPlus;
use rand_distr::Binomial;
use rayon::prelude::*;

use super::statistics::percentile;

pub const RESAMPLES: usize = 10_000;
/// Each batch has its own generator, so the result does not depend on the number of cores.
const BATCH: usize = 250;
/// From this many equal rows, one binomial draw is quicker than drawing each.
const COMMON: usize = 12;

/// What one item adds to the totals, as columns and amounts.
pub type Row = Vec<(usize, f64)>;

pub fn totals<'a>(rows: impl IntoIterator<Item = &'a Row>, width: usize) -> Vec<f64> {
    let mut totals = vec![0.0; width];
    rows.into_iter().for_each(|row| add(&mut totals, row, 1.0));
    totals
}

fn add(totals: &mut [f64], row: &[(usize, f64)], times: f64) {
    row.iter().for_each(|&(column, amount)| totals[column] += amount * times);
}

/// The middle 95% of the statistic, over the resamples on which it is defined.
pub fn interval(
    rows: Vec<Row>,
    width: usize,
    seed: u64,
    statistic: impl Fn(&[f64]) -> Option<f64> + Sync,
) -> Option<(f64, f64)> {
    let population = Population::new(rows, width);
    let batches = (0..RESAMPLES / BATCH).into_par_iter().flat_map_iter(|batch| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(16) ^ batch as u64);
        let mut totals = vec![0.0; width];
        let (population, statistic) = (&population, &statistic);
        (0..BATCH).filter_map(move |_| {
            population.resample(&mut random, &mut totals);
            statistic(&totals)
        })
    });
    let mut values: Vec<_> = batches.collect();
    values.sort_unstable_by(f64::total_cmp);
    percentile(&values, 0.025).zip(percentile(&values, 0.975))
}

/// Most items of a trial tally alike. How often a resample holds each common row is multinomial,
/// so drawing those counts is the same as drawing the items, at a cost that ignores their number.
struct Population {
    size: usize,
    common: Vec<(Row, usize)>,
    rare: Vec<Row>,
    /// `rare` again, side by side, if the rows fit: adding one then takes two instructions.
    narrow: Option<Vec<[f64; 4]>>,
}

impl Population {
    fn new(mut rows: Vec<Row>, width: usize) -> Self {
        let bits = |row: &'_ Row| -> Vec<_> {
            row.iter().map(|&(at, amount)| (at, amount.to_bits())).collect()
        };
        rows.sort_by_cached_key(bits);
        let (mut common, mut rare) = (Vec::new(), Vec::new());
        for equal in rows.chunk_by(|one, other| one == other) {
            if equal.len() >= COMMON {
                common.push((equal[0].clone(), equal.len()));
            } else {
                rare.extend_from_slice(equal);
            }
        }
        let dense = |row: &Row| {
            let mut dense = [0.0; 4];
            add(&mut dense, row, 1.0);
            dense
        };
        let narrow = (width == 4).then(|| rare.iter().map(dense).collect());
        Population { size: rows.len(), common, rare, narrow }
    }

    fn resample(&self, random: &mut Xoshiro256PlusPlus, totals: &mut [f64]) {
        totals.fill(0.0);
        let (mut draws, mut rows_left) = (self.size as u64, self.size);
        for (row, count) in &self.common {
            let chance = *count as f64 / rows_left as f64;
            let times = Binomial::new(draws, chance).map_or(0, |counts| counts.sample(random));
            add(totals, row, times as f64);
            (draws, rows_left) = (draws - times, rows_left - count);
        }
        let Ok(any_rare) = Uniform::new(0, self.rare.len() as u32) else { return };
        let drawn = (0..draws).map(|_| any_rare.sample(random) as usize);
        match &self.narrow {
            Some(rows) => {
                let sums =
                    drawn.fold([0.0; 4], |sums, at| std::array::from_fn(|i| sums[i] + rows[at][i]));
                totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
            }
            None => drawn.for_each(|at| add(totals, &self.rare[at], 1.0)),
        }
    }
}
