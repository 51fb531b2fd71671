//! What state a find is in, judged from its clearest joins. A loose fit means little among fresh tears, and much among
//! rotted ones.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::continuity::Continuity;
use super::fit::Aim;
use super::propose::{Candidate, leaders};
use super::shape::misfit;
use super::tally::{log, norm};

/// So many pieces are searched for their best joins.
const PILOTS: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Condition {
    pub gap: f32,
    /// Of the clearest joins: how uneven they are, how sure, and how well their grain, colours and threads agree.
    pub features: [f32; 6],
}

impl FlatMatcher {
    pub(super) fn survey(&self, progress: &Progress) -> Result<Condition, Cancelled> {
        let pilots: Vec<_> = (0..self.sides.len()).step_by(self.sides.len().div_ceil(PILOTS).max(1)).collect();
        let mut best = leaders(self.sift(&self.shortlist(&pilots, progress)?, 1, progress)?, self.sides.len(), 2);
        best.truncate((2 * pilots.len()).div_ceil(3));
        let measured: Vec<_> = best.par_iter().filter_map(|candidate| self.measure(candidate)).collect();
        let middle = |part: usize| {
            // The surest count most.
            let mut values: Vec<_> = measured.iter().map(|all| (all[part], 1.0 / (1.0 + (-all[2]).exp()))).collect();
            values.sort_by(|one, other| one.0.total_cmp(&other.0));
            let mut left = values.iter().map(|value| value.1).sum::<f32>() / 2.0;
            let halfway = values.iter().find(|value| {
                left -= value.1;
                left <= 0.0
            });
            halfway.map_or(0.0, |value| value.0)
        };
        Ok(Condition { gap: middle(0), features: std::array::from_fn(|part| middle(part + 1)) })
    }

    /// The gap, left free, and then the features.
    fn measure(&self, Candidate { pairing, seat, log_odds }: &Candidate) -> Option<[f32; 7]> {
        let (pair, aim) = (self.pair(*pairing), Aim { gap: seat.gap, gap_deviation: 5.0, slack: 0.0, pulls: &[] });
        let seat = seat.clone().fitted(&pair, aim)?;
        let touches = seat.touches(&pair);
        let Continuity { colour, threads, .. } = Continuity::of(&pair, &seat, &touches);
        let fading = log(norm([0, 1, 2].map(|at| pair.a.palette.mean[at] - pair.b.palette.mean[at])), 0.05);
        let grain = pair.suits(seat.a_from_b.turn);
        Some([seat.gap, log(misfit(&touches), 0.1), log_odds.clamp(-8.0, 3.0), grain, colour, fading, threads])
    }
}
