//! The percentile bootstrap.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::statistics::percentile;

const MANY_ITEMS: usize = 1000;

#[derive(Clone, Copy)]
pub struct Bootstrap {
    pub seed: u64,
    /// For up to `MANY_ITEMS` items. More have a narrow interval, for which a fifth is enough.
    pub resamples: usize,
}

/// As many items as there are, drawn with replacement.
pub type Resample<'a, Item> = Vec<&'a Item>;

impl Bootstrap {
    pub fn new(seed: u64) -> Self {
        Bootstrap { seed, resamples: 10_000 }
    }

    /// The middle 95% of a statistic, over the resamples on which it is defined.
    pub fn interval<Item: Sync>(
        self,
        items: &[Item],
        statistic: impl Fn(Resample<Item>) -> Option<f64> + Sync,
    ) -> Option<(f64, f64)> {
        let resamples = if items.len() > MANY_ITEMS { self.resamples / 5 } else { self.resamples };
        // A generator for each resample keeps the result the same on any number of cores.
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let generators: Vec<_> =
            (0..resamples).map(|_| Xoshiro256PlusPlus::from_rng(&mut seeds)).collect();
        let values = generators.into_par_iter().filter_map(|mut random| {
            statistic(items.iter().map(|_| &items[random.random_range(0..items.len())]).collect())
        });
        let mut values: Vec<_> = values.collect();
        values.sort_unstable_by(f64::total_cmp);
        percentile(&values, 0.025).zip(percentile(&values, 0.975))
    }
}
