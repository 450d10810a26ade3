//! A percentile interval for a statistic of column totals, from resamples of rows.

use std::iter::repeat_n;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{Rng, SeedableRng};
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use rayon::prelude::*;

use super::statistics::percentile;

pub const RESAMPLES: usize = 10_000;
/// Each batch has its own generator, so the result does not depend on the number of cores.
const BATCH: usize = 250;
/// From this many equal rows, drawing their count is quicker than drawing each.
const COMMON: usize = 12;
/// Rare rows are drawn from this many at a time, which stay in the processor's cache.
const BLOCK: usize = 1024;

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
        let mut random = Random::seed_from_u64(seed.rotate_left(16) ^ batch as u64);
        let (mut times, mut totals) = (vec![0; population.counts.len()], vec![0.0; width]);
        let (population, statistic) = (&population, &statistic);
        (0..BATCH).filter_map(move |_| {
            population.resample(&mut random, &mut times, &mut totals);
            statistic(&totals)
        })
    });
    let mut values: Vec<_> = batches.collect();
    values.sort_unstable_by(f64::total_cmp);
    percentile(&values, 0.025).zip(percentile(&values, 0.975))
}

/// Most items of a trial tally alike, so a resample need only say how often it holds each kind.
struct Population {
    /// Each common row is a kind, and so is each block of rare rows after them.
    common: Vec<Row>,
    rare: Vec<Row>,
    /// `rare` again, side by side, if the rows fit: adding one then takes two instructions.
    narrow: Option<Vec<[f64; 4]>>,
    /// The kind of each item.
    kinds: Vec<usize>,
    /// For each kind, a count that is a little short of its number of items on average.
    counts: Vec<Poisson>,
}

impl Population {
    fn new(mut rows: Vec<Row>, width: usize) -> Self {
        fn bits(row: &Row) -> impl Iterator<Item = (usize, u64)> {
            row.iter().map(|&(column, amount)| (column, amount.to_bits()))
        }
        rows.sort_unstable_by(|one, other| bits(one).cmp(bits(other)));
        let (mut common, mut rare, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
        for equal in rows.chunk_by(|one, other| one == other) {
            if equal.len() >= COMMON {
                common.push(equal[0].clone());
                sizes.push(equal.len());
            } else {
                rare.extend_from_slice(equal);
            }
        }
        sizes.extend(rare.chunks(BLOCK).map(<[Row]>::len));
        let dense = |row: &Row| {
            let mut dense = [0.0; 4];
            add(&mut dense, row, 1.0);
            dense
        };
        let share = 1.0 - (rows.len() as f64).sqrt().recip();
        Population {
            narrow: (width == 4).then(|| rare.iter().map(dense).collect()),
            kinds: sizes
                .iter()
                .enumerate()
                .flat_map(|(kind, &size)| repeat_n(kind, size))
                .collect(),
            counts: sizes.iter().map(|&size| Poisson::new(size as f64 * share)).collect(),
            common,
            rare,
        }
    }

    /// Given their sum, independent Poisson counts are distributed as that many draws of items.
    /// So a sum that falls short is made up with single draws, and the result is exact.
    fn draw_kinds(&self, random: &mut Random, times: &mut [usize]) {
        let missing = loop {
            for (times, counts) in times.iter_mut().zip(&self.counts) {
                *times = counts.least + counts.table.sample(random);
            }
            if let Some(missing) = self.kinds.len().checked_sub(times.iter().sum()) {
                break missing;
            }
        };
        draw(random, &self.kinds, missing, |&kind| times[kind] += 1);
    }

    fn resample(&self, random: &mut Random, times: &mut [usize], totals: &mut [f64]) {
        self.draw_kinds(random, times);
        totals.fill(0.0);
        self.common.iter().zip(&*times).for_each(|(row, &times)| add(totals, row, times as f64));
        for (block, &times) in times[self.common.len()..].iter().enumerate() {
            let block = block * BLOCK..self.rare.len().min((block + 1) * BLOCK);
            let Some(narrow) = &self.narrow else {
                draw(random, &self.rare[block], times, |row| add(totals, row, 1.0));
                continue;
            };
            let mut sums = [0.0; 4];
            draw(random, &narrow[block], times, |row| {
                sums = std::array::from_fn(|at| sums[at] + row[at])
            });
            totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
        }
    }
}

/// A Poisson distribution as a table, which is several times quicker to draw from than its formula.
struct Poisson {
    least: usize,
    table: WeightedAliasIndex<f64>,
}

impl Poisson {
    fn new(mean: f64) -> Self {
        // Further out lies less than 1e-12 of the whole.
        let reach = 8.0 * mean.sqrt() + 8.0;
        let (least, most) = ((mean - reach) as usize, (mean + reach) as usize);
        let mut weights = vec![1.0];
        for count in least + 1..=most {
            weights.push(weights[weights.len() - 1] * mean / count as f64);
        }
        Poisson { least, table: WeightedAliasIndex::new(weights).expect("the weights are finite") }
    }
}

/// Draws with replacement, two to a random number. The bias is the number of rows over 2^32.
fn draw<T>(random: &mut Random, from: &[T], times: usize, mut take: impl FnMut(&T)) {
    let pick = |half: u64| &from[((half * from.len() as u64) >> 32) as usize];
    for _ in 0..times / 2 {
        let bits = random.next_u64();
        take(pick(bits >> 32));
        take(pick(bits & u64::from(u32::MAX)));
    }
    if times % 2 == 1 {
        take(pick(random.next_u64() >> 32));
    }
}
