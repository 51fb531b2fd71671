//! What state a find is in, judged from its clearest joins. A loose fit means little among fresh tears, and much among
//! rotted ones.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::continuity::Continuity;
use super::fit::{Aim, Seat, WIDEST_GAP};
use super::pair::Pair;
use super::propose::{Candidate, Effort, leaders};
use super::shape::{misfit, sharpness};
use super::sides::Pairing;
use super::tally::norm;
use crate::join::probability;
use crate::network::log;

/// So many pieces are searched for their best joins, each with so many partners.
const PILOTS: usize = 20;
const PARTNERS: usize = 14;
/// Before anything is known, one join in about so many has one piece turned over.
const TURNED_OVER_LOG_ODDS: f32 = -1.5;
/// Threads that agree by so many deviations across the clearest joins are worth searching by.
const TELLING_THREADS: f32 = 4.5;

#[derive(Clone, Copy)]
pub struct Condition {
    pub gap: f32,
    /// Of the clearest joins: how uneven and how sure they are; how well their threads, grain, colours, lines and finest
    /// bumps agree; how differently their pieces have faded; and how sharp the corners at their ends are.
    pub features: [f32; 9],
    turned_over_log_odds: f32,
}

impl Condition {
    pub const UNKNOWN: Self = Self { gap: 0.0, features: [0.0; 9], turned_over_log_odds: TURNED_OVER_LOG_ODDS };

    /// The log odds against a pairing for showing a back.
    pub fn prior(&self, pairing: Pairing) -> f32 {
        f32::from(pairing.is_one_over()) * self.turned_over_log_odds
    }

    pub fn threads_tell(&self) -> bool {
        self.features[2] > TELLING_THREADS
    }
}

impl FlatMatcher {
    pub(super) fn survey(&self, progress: &Progress) -> Result<Condition, Cancelled> {
        let pilots: Vec<_> = (0..self.sides.len()).step_by(self.sides.len().div_ceil(PILOTS).max(1)).collect();
        let pairings = self.shortlist(&pilots, PARTNERS, progress)?;
        let mut best =
            leaders(self.sift(&pairings, Effort { sifted: 1, ..Effort::USUAL }, progress)?, self.sides.len(), 2);
        best.truncate(pilots.len());
        let trust = |log_odds: f32| probability(f64::from(log_odds.max(-20.0))) as f32;
        let measure = |one: &Candidate| Some((self.measure(one)?, trust(one.log_odds)));
        let measured: Vec<_> = best.par_iter().filter_map(measure).collect();
        let total = measured.iter().map(|one| one.1).sum::<f32>() + 1e-20;
        let mean = |part: usize| measured.iter().map(|(all, trust)| all[part] * trust).sum::<f32>() / total;
        let count = |is_over| {
            best.iter().filter(|one| one.pairing.is_one_over() == is_over).map(|one| trust(one.log_odds)).sum::<f32>()
        };
        let turned_over_log_odds =
            ((count(true) + 2.0 * TURNED_OVER_LOG_ODDS.exp()) / (count(false) + 2.0)).ln().min(0.0);
        Ok(Condition { gap: mean(0), features: std::array::from_fn(|part| mean(part + 1)), turned_over_log_odds })
    }

    /// Refitted with its gap left free. Wear rounds the tips of a ragged tear, which makes that gap too narrow, so a
    /// small network corrects it.
    pub(super) fn freed(pair: &Pair, seat: &Seat) -> Option<Seat> {
        seat.clone().fitted(pair, Aim { gap: seat.gap, gap_deviation: 5.0, slack: 0.0, pulls: &[] })
    }

    /// The gap, and then the features.
    fn measure(&self, Candidate { pairing, seat, log_odds }: &Candidate) -> Option<[f32; 10]> {
        let pair = self.pair(*pairing);
        let free = Self::freed(&pair, seat)?;
        let gauged = self.scorers.gauge.log_odds(&self.outline_features(*pairing, &pair, &free, &free.touches(&pair)));
        let seat = Seat { gap: WIDEST_GAP * probability(gauged.into()) as f32, ..seat.clone() };
        let touches = seat.touches(&pair);
        let Continuity { colour, threads, motif, bumps, .. } = Continuity::of(&pair, &seat, &touches);
        let fading = log(norm([0, 1, 2].map(|at| pair.a.palette.mean[at] - pair.b.palette.mean[at])), 0.05);
        let (grain, corners) = (pair.suits(seat.a_from_b.turn), sharpness(&pair, &touches));
        Some([
            seat.gap,
            log(misfit(&touches), 0.1),
            log_odds.clamp(-8.0, 3.0),
            threads,
            grain,
            colour,
            motif,
            bumps,
            fading,
            corners,
        ])
    }
}
