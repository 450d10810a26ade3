//! Textbook statistics, with no knowledge of judges.

/// The value at `share` of the way through sorted values, interpolated as NumPy does by default.
pub fn percentile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}

/// Spearman's rank correlation; `None` if either side never varies.
pub fn rank_correlation(pairs: &[(f64, f64)]) -> Option<f64> {
    let (xs, ys): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let (xs, ys) = (centred_ranks(&xs), centred_ranks(&ys));
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(x, y)| x * y).sum::<f64>();
    let spread = (dot(&xs, &xs) * dot(&ys, &ys)).sqrt();
    (spread > 0.0).then(|| dot(&xs, &ys) / spread)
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
