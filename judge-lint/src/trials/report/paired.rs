//! A test of paired differences, and its power. It knows nothing of judges.

use super::statistics::{correlation, critical_z, least, mean, two_sided_p};

/// How often a difference may be found where there is none.
pub const LEVEL: f64 = 0.05;
/// The normal quantile of the power, which is four in five.
const POWER_Z: f64 = 0.8416;
/// Five coins fall alike once in 16 throws, so fewer items that differ can show nothing.
const LEAST_DIFFERING: usize = 6;
/// Sums of the same numbers in another order differ by about this much.
pub const ROUNDING: f64 = 1e-12;

/// One item, measured on two sides.
pub struct Pair {
    /// Its figure on each side.
    pub sides: [f64; 2],
    /// Its part in the overall difference, which for a plain mean is one side less the other.
    pub difference: f64,
}

impl Pair {
    pub fn of(one: f64, other: f64) -> Self {
        Pair { sides: [one, other], difference: one - other }
    }

    fn differs(&self) -> bool {
        (self.sides[0] - self.sides[1]).abs() > ROUNDING
    }
}

/// The two-sided p-value of a difference with the sign of `direction`, and 1 for the other sign.
///
/// With no true difference each item's is as likely negative as positive, so their sum has the
/// variance of their sum of squares. For one pass or fail a side, this is McNemar's test.
pub fn p_value(pairs: &[Pair], direction: f64) -> f64 {
    let sum: f64 = pairs.iter().map(|pair| pair.difference).sum();
    let squares: f64 = pairs.iter().map(|pair| pair.difference.powi(2)).sum();
    let z = sum / squares.sqrt();
    let differing = pairs.iter().filter(|pair| pair.differs()).count();
    if differing >= LEAST_DIFFERING && z * direction > 0.0 { two_sided_p(z) } else { 1.0 }
}

/// What items like these could show.
pub struct Power {
    items: usize,
    observed: f64,
    /// Of one item's difference.
    variance: f64,
    /// The usual size of an item's difference, where it has one.
    step: f64,
    /// How far the sides move as one: their share of ties, times their correlation.
    lockstep: f64,
    largest: f64,
}

impl Power {
    /// `None` if nothing gives the scale of a difference: no item differs, and it is no share.
    pub fn new(pairs: &[Pair], is_share: bool) -> Option<Self> {
        let differences = || pairs.iter().map(|pair| pair.difference);
        let observed = mean(differences())?;
        let sizes = || pairs.iter().filter(|pair| pair.differs()).map(|pair| pair.difference.abs());
        let step = sizes().map(|size| size * size).sum::<f64>() / sizes().sum::<f64>();
        let step = Some(step).filter(|step| step.is_finite()).or(is_share.then_some(1.0))?;
        let [ones, others] =
            [0, 1].map(|side| pairs.iter().map(|pair| pair.sides[side]).collect::<Vec<_>>());
        let ties = mean(pairs.iter().map(|pair| f64::from(!pair.differs())))?;
        Some(Power {
            items: pairs.len(),
            observed: observed.abs(),
            variance: mean(differences().map(|one| (one - observed).powi(2)))?,
            step,
            lockstep: ties * correlation(&ones, &others).unwrap_or(1.0).max(0.0),
            largest: if is_share { 1.0 } else { 10.0 * step },
        })
    }

    /// The least true difference that a test at this level would show four times in five.
    pub fn least_detectable(&self, level: f64) -> Option<f64> {
        let z = critical_z(level);
        least(self.largest, |effect| self.items_at(effect, z) <= self.items as f64)
    }

    /// How many items would show a true difference of this size four times in five.
    pub fn items_needed(&self, effect: f64, level: f64) -> f64 {
        self.items_at(effect, critical_z(level))
    }

    /// The usual sample size for McNemar's test.
    fn items_at(&self, effect: f64, z: f64) -> f64 {
        let variance = self.variance_at(effect);
        let spread = z * (variance + effect * effect).sqrt() + POWER_Z * variance.sqrt();
        (spread / effect).powi(2).max(LEAST_DIFFERING as f64)
    }

    /// An effect brings variance of its own: 5 points are one item in 20 that differs by a whole
    /// step. Without this, two sides that tie on every item would seem to show any difference.
    fn variance_at(&self, effect: f64) -> f64 {
        let from_broken_ties = (effect - self.observed).max(0.0) * self.step * self.lockstep;
        (self.variance + from_broken_ties).max(effect * (self.step - effect))
    }
}
