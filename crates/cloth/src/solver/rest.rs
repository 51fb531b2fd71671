//! Tells when cloth has come to rest, from how far it has lately moved. Speeds would count harmless trembling.

use std::collections::VecDeque;

use crate::lanes::Vector;

/// The stretch of time that is looked back over: about a quarter of a long garment's swing.
const WINDOW_S: f32 = 0.4;
/// This share of the nodes must have stayed within the tolerance, and the rest within `STRAGGLERS` times it.
const MOST: f32 = 0.99;
const STRAGGLERS: f32 = 3.0;

/// Cloth falls for this long as if it were perfectly elastic. Its set then grows at this rate, to this most.
const ELASTIC_S: f32 = 1.0;
const SET_A_SECOND: f32 = 5.0;
const GREATEST_SET: f32 = 15.0;

/// The curvature, per metre, that friction between fibres holds once cloth has been hanging for some time.
///
/// The folds of perfectly elastic cloth wander for many seconds, for next to no gain in energy. Real folds do not,
/// because of this friction. It comes on late and unloaded, so that it keeps a shape and plays no part in choosing it.
pub fn set_after(seconds: f32) -> f32 {
    ((seconds - ELASTIC_S) * SET_A_SECOND).clamp(0.0, GREATEST_SET)
}

pub struct RestWatch {
    tolerance: f32,
    now: f32,
    earlier: VecDeque<(f32, Vec<Vector>)>,
    /// The latest movement, in tolerances.
    unrest: f32,
}

impl RestWatch {
    pub fn new(tolerance_m: f32) -> Self {
        Self { tolerance: tolerance_m, now: 0.0, earlier: VecDeque::new(), unrest: f32::INFINITY }
    }

    /// Notes where the cloth is after some more time.
    pub fn note(&mut self, seconds: f32, positions: &[Vector]) {
        self.now += seconds;
        while self.earlier.get(1).is_some_and(|(then, _)| self.now - then >= WINDOW_S) {
            self.earlier.pop_front();
        }
        if self.earlier.front().is_some_and(|(then, _)| self.now - then >= WINDOW_S) {
            // The middle of the window is looked at too, or a swing there and back would pass for rest.
            let unrest = |index: usize| self.unrest_since(&self.earlier[index].1, positions);
            self.unrest = unrest(0).max(unrest(self.earlier.len() / 2));
        }
        if self.earlier.back().is_none_or(|(then, _)| self.now - then >= WINDOW_S / 16.0) {
            self.earlier.push_back((self.now, positions.to_vec()));
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.unrest <= 1.0
    }

    /// Rises from 0 to 1 as the movement dies away.
    pub fn share_done(&self) -> f32 {
        (1.0 - self.unrest.log10() / 2.5).clamp(0.0, 1.0)
    }

    fn unrest_since(&self, before: &[Vector], after: &[Vector]) -> f32 {
        let mut moves: Vec<_> = before.iter().zip(after).map(|(before, after)| (after - before).norm()).collect();
        let rank = (MOST * (moves.len() - 1) as f32) as usize;
        let (_, most, stragglers) = moves.select_nth_unstable_by(rank, f32::total_cmp);
        stragglers.iter().fold(*most, |worst, straggler| worst.max(straggler / STRAGGLERS)) / self.tolerance
    }
}
