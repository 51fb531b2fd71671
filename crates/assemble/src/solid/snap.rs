//! Seats one body against another from a rough pose.

use selvedge_geometry::spread;

use super::anchor::Kind;
use super::body::Couple;
use super::edge::SAME_SKIN;
use super::fit::Fit;
use super::icp::refine;
use super::nearby::Neighbours;
use super::scorer::SCORERS;
use super::search::{Effort, best_poses, ranked, tables, voters};
use super::surfel::{Motion, Place};

/// The ICP's scales while it draws the bodies together.
const APPROACHING: [[f32; 2]; 3] = [[7.0, 6.0], [5.0, 4.0], [3.5, 3.0]];
/// A fit at these log odds leaves no reason to look further.
const SURE: f32 = 4.0;
/// A rough pose is off by no more than 35°, and at the seam by this share of the moving body's radius.
const LEAST_TRACE: f32 = 2.64;
const FARTHEST_IN_RADII: f32 = 0.45;
/// Frames this near each other are tried together, up to so many pairs.
const EDGE_REACH: f32 = 10.0;
const MOST_EDGE_POSES: usize = 100;

impl Couple<'_> {
    /// ICP from `start`. If that leaves doubt, other poses near `start` are tried too.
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
        let is_wanted = |motion: &Motion| is_near(motion, &Place::origin(), 2.0 * reach);
        let mut trials = self.tried(&tables, &voters, &effort, is_wanted);
        trials.extend(self.edge_to_edge(start).into_iter().filter(is_wanted).filter_map(|motion| self.trial(motion)));
        let mut trials = ranked(trials, &SCORERS.trial);
        trials.retain(|trial| is_near(&trial.motion, &trial.place, reach));
        let fits = self.fits(&trials, &effort).into_iter().chain(drawn).collect();
        best_poses(fits, |fit| (fit.log_odds, fit.motion, fit.place)).into_iter().next()
    }

    /// Poses that set one of the moving body's frames on one that lies near it at `start`. A short seam wins no vote.
    fn edge_to_edge(self, start: &Motion) -> Vec<Motion> {
        let (theirs, mut pairs) = (Kind::Edges.anchors(self.fixed, 1.0), Vec::new());
        let neighbours = Neighbours::new(theirs.iter().map(|anchor| anchor.place), EDGE_REACH);
        for ours in Kind::Edges.anchors(self.moving, -1.0) {
            neighbours.within(&(start * ours.place), EDGE_REACH, |index, _| {
                let other = &theirs[index];
                if other.axis.dot(&(start * ours.axis)).min(other.zero.dot(&(start * ours.zero))) > SAME_SKIN {
                    pairs.push(other.frame() * ours.frame().inverse());
                }
            });
        }
        spread(pairs.len(), MOST_EDGE_POSES).map(|index| pairs[index]).collect()
    }

    fn approach(self, start: Motion) -> Option<Motion> {
        APPROACHING.iter().try_fold(start, |motion, scales| {
            let probes = self.coarse_faces(&self.moving.probes).near(&motion, f32::MAX);
            refine(self, self.coarse_faces(&probes), &self.near_frames(&motion, f32::MAX), motion, scales)
        })
    }
}
