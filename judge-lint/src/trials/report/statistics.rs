//! Textbook statistics, with no knowledge of judges.

/// The value at `share` of the way through sorted values, interpolated as NumPy does by default.
pub fn percentile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Pearson's correlation; `None` if either side never varies.
pub fn correlation(xs: &[f64], ys: &[f64]) -> Option<f64> {
    let centred = |values: &[f64]| {
        let middle = mean(values.iter().copied())?;
        let varies = values.iter().any(|&value| value != values[0]);
        varies.then(|| values.iter().map(|value| value - middle).collect::<Vec<_>>())
    };
    let (xs, ys) = (centred(xs)?, centred(ys)?);
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(x, y)| x * y).sum::<f64>();
    Some(dot(&xs, &ys) / (dot(&xs, &xs) * dot(&ys, &ys)).sqrt())
}

/// Spearman's rank correlation.
pub fn rank_correlation(pairs: &[(f64, f64)]) -> Option<f64> {
    let (xs, ys): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    correlation(&centred_ranks(&xs), &centred_ranks(&ys))
}

/// Each value's rank less the mean rank. Equal values share the mean of their ranks.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_unstable_by(|&one, &other| values[one].total_cmp(&values[other]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equal in order.chunk_by(|&one, &other| values[one] == values[other]) {
        let rank = below as f64 + (equal.len() as f64 - values.len() as f64) / 2.0;
        equal.iter().for_each(|&index| ranks[index] = rank);
        below += equal.len();
    }
    ranks
}

/// The chance that a standard normal value lies further from zero than `z`.
pub fn two_sided_p(z: f64) -> f64 {
    libm::erfc(z.abs() / std::f64::consts::SQRT_2)
}

/// The `z` that has this two-sided p-value: 1.96 for 0.05.
pub fn critical_z(p: f64) -> f64 {
    least(40.0, |z| two_sided_p(z) <= p).unwrap_or(f64::INFINITY)
}

/// The least number up to `most` that is enough, by bisection.
pub fn least(most: f64, is_enough: impl Fn(f64) -> bool) -> Option<f64> {
    let (mut low, mut high) = (0.0, most);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if is_enough(middle) { &mut high } else { &mut low }) = middle;
    }
    is_enough(high).then_some(high)
}
