//! Weights are the principal eigenvector. Unanswered pairs are handled as Harker (1987) does.

use nalgebra::{DMatrix, DVector};

use crate::{Comparisons, MOST_COMPARED, nearest_on_scale};

/// Saaty's bound on the consistency ratio.
pub const ACCEPTABLE_RATIO: f64 = 0.1;
/// Other tables exist, so a report names this one.
pub const RANDOM_INDEX_SOURCE: &str = "Saaty 2005";
/// For 3 things and upwards.
const RANDOM_INDEX: [f64; MOST_COMPARED - 2] =
    [0.52, 0.89, 1.11, 1.25, 1.35, 1.40, 1.45, 1.49, 1.52, 1.54, 1.56, 1.58, 1.59];
/// Raises the matrix to the power 2⁴⁰ at most, which leaves only its principal part.
const SQUARINGS: usize = 40;
/// Each squaring squares the error, so once one changes no entry by more than this share, only rounding is left.
const SETTLED: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub struct Priorities {
    /// They sum to 1.
    pub weights: Vec<f64>,
    pub consistency_ratio: f64,
}

/// The judgement most at odds with the others, and the ratio that they imply for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Misfit {
    pub a: usize,
    pub b: usize,
    pub implied: f64,
}

impl Comparisons {
    /// `None` until the answers link everything together.
    pub fn priorities(&self) -> Option<Priorities> {
        let count = self.count();
        if self.first_unlinked().is_some() {
            return None;
        }
        let unanswered = |a: usize| (0..count).filter(|&b| self.get(a, b).is_none()).count() as f64;
        let entry = |a: usize, b: usize| if a == b { 1.0 + unanswered(a) } else { self.get(a, b).unwrap_or(0.0) };
        let matrix = DMatrix::from_fn(count, count, entry);
        let mut power = matrix.clone();
        for _ in 0..SQUARINGS {
            let square = &power * &power;
            let before = std::mem::replace(&mut power, &square / square.sum());
            if power.iter().zip(&before).all(|(now, before)| (now - before).abs() < SETTLED * now) {
                break;
            }
        }
        let weights: DVector<f64> = power.column_sum();
        let excess = ((&matrix * &weights).sum() - count as f64).max(0.0);
        let consistency_ratio = count.checked_sub(3).map_or(0.0, |at| excess / (count - 1) as f64 / RANDOM_INDEX[at]);
        Some(Priorities { weights: weights.iter().copied().collect(), consistency_ratio })
    }

    /// Weights while the answers leave islands: each island has its members' `starting` weights between them, and
    /// shares them out by its own answers.
    pub(crate) fn weights_from(&self, starting: &[f64]) -> Vec<f64> {
        let (mut weights, total) = (vec![0.0; self.count()], starting.iter().sum::<f64>());
        for island in self.islands() {
            let held = island.iter().map(|&thing| starting[thing]).sum::<f64>() / total;
            let shares = self.among(&island).priorities().into_iter().flat_map(|priorities| priorities.weights);
            island.iter().zip(shares).for_each(|(&thing, share)| weights[thing] = held * share);
        }
        weights
    }

    /// Of the answers so far: that of the least consistent island. `None` while there are none.
    pub fn consistency_ratio(&self) -> Option<f64> {
        let islands = self.islands().into_iter().filter(|island| island.len() > 1);
        islands.filter_map(|island| Some(self.among(&island).priorities()?.consistency_ratio)).reduce(f64::max)
    }

    /// In the least consistent island, the judgement whose withdrawal leaves the rest most consistent.
    pub fn misfit(&self) -> Option<Misfit> {
        let islands = self.islands().into_iter().map(|things| (self.among(&things), things));
        let rated = islands.filter_map(|(island, things)| Some((island.consistency_ratio()?, island, things)));
        let (_, island, things) = rated.max_by(|x, y| x.0.total_cmp(&y.0))?;
        let trial = |(a, b): (usize, usize)| {
            let rest = island.get(a, b).and_then(|_| island.without(a, b).priorities())?;
            let implied = rest.weights[a] / rest.weights[b];
            // Every answer round a lone loop is equally at fault; then the one to mend is the one that can be, on the scale.
            let tie_break = 1e-6 * (implied / nearest_on_scale(implied)).ln().abs();
            Some((rest.consistency_ratio + tie_break, Misfit { a: things[a], b: things[b], implied }))
        };
        island.pairs().filter_map(trial).min_by(|x, y| x.0.total_cmp(&y.0)).map(|(_, misfit)| misfit)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn consistent(worths: &[f64], answered: impl Fn(usize, usize) -> bool) -> Comparisons {
        let mut comparisons = Comparisons::unanswered(worths.len()).unwrap();
        for (a, b) in comparisons.pairs().filter(|&(a, b)| answered(a, b)) {
            comparisons.set(a, b, worths[a] / worths[b]);
        }
        comparisons
    }

    #[test]
    fn three_things_follow_the_closed_form() {
        let mut comparisons = consistent(&[6.0, 3.0, 1.0], |_, _| true);
        comparisons.set(0, 2, 2.0);
        let root = (2.0_f64 * 3.0 / 2.0).cbrt();
        let expected = (1.0 + root + 1.0 / root - 3.0) / 2.0 / 0.52;
        assert!((comparisons.priorities().unwrap().consistency_ratio - expected).abs() < 1e-9);
    }

    #[test]
    fn two_islands_have_no_weights() {
        assert_eq!(consistent(&[1.0, 2.0, 3.0, 4.0], |a, b| a / 2 == b / 2).priorities(), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn consistent_answers_give_back_the_worths(worths in prop::collection::vec(1.0..9.0, 1..=15), skipped: u128) {
            let found = consistent(&worths, |a, b| b == a + 1 || skipped >> (a * 8 + b) & 1 == 0).priorities().unwrap();
            let total: f64 = worths.iter().sum();
            prop_assert!(found.consistency_ratio < 1e-9);
            prop_assert!(found.weights.iter().zip(&worths).all(|(weight, worth)| (weight - worth / total).abs() < 1e-9));
        }

        #[test]
        fn a_planted_slip_is_pointed_out(worths in prop::collection::vec(1.0..9.0, 4..8), b in 1..4usize) {
            let mut comparisons = consistent(&worths, |_, _| true);
            comparisons.set(0, b, 7.0 * worths[0] / worths[b]);
            let misfit = comparisons.misfit().unwrap();
            prop_assert_eq!((misfit.a, misfit.b), (0, b));
            prop_assert!((misfit.implied - worths[0] / worths[b]).abs() < 1e-6);
        }
    }
}
