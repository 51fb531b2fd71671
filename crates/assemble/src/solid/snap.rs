//! Seats one body against another from a rough pose.

use super::body::Couple;
use super::fit::Fit;
use super::icp::refine;
use super::search::{Effort, best_first, tables, voters};
use super::surfel::{Motion, Place};

/// The ICP's scales while it draws the bodies together.
const APPROACHING: [[f32; 2]; 3] = [[7.0, 6.0], [5.0, 4.0], [3.5, 3.0]];
/// A fit at these log odds leaves no reason to look further.
const SURE: f32 = 4.0;
/// A rough pose is off by no more than 35°, and at the seam by this share of the moving body's radius.
const LEAST_TRACE: f32 = 2.64;
const FARTHEST_IN_RADII: f32 = 0.45;

impl Couple<'_> {
    /// ICP from `start`. If that leaves doubt, the voted poses near `start` are tried too.
    pub fn snap(self, start: &Motion) -> Option<Fit> {
        let drawn = self.approach(*start).and_then(|motion| self.seat(motion));
        if drawn.as_ref().is_some_and(|fit| fit.log_odds > SURE) {
            return drawn;
        }
        let reach = FARTHEST_IN_RADII * self.moving.radius + 4.0;
        let is_near = |motion: &Motion, place: &Place, reach: f32| {
            start.rotation.matrix().dot(motion.rotation.matrix()) > LEAST_TRACE
                && (start * place - motion * place).norm() < reach
        };
        let effort = Effort { finished: 4, ..Effort::THOROUGH };
        let (tables, voters) = rayon::join(|| tables(self.fixed), || voters(self.moving, &effort));
        let mut trials =
            self.trials(&tables, &voters, &effort, |motion| is_near(motion, &Place::origin(), 2.0 * reach));
        trials.retain(|trial| is_near(&trial.motion, &trial.place, reach));
        let fits = self.fits(&trials, &effort).into_iter().chain(drawn).collect();
        best_first(fits, |fit| (fit.log_odds, fit.motion, fit.place)).into_iter().next()
    }

    fn approach(self, start: Motion) -> Option<Motion> {
        APPROACHING.iter().try_fold(start, |motion, scales| {
            let probes = self.coarse_faces(&self.moving.probes).near(&motion, f32::MAX);
            refine(self, self.coarse_faces(&probes), &self.near_frames(&motion, f32::MAX), motion, scales)
        })
    }
}
