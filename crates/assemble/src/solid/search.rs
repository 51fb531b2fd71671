//! Finds how two bodies may join: many poses are voted for, each is tried coarsely, and the best few are finished.

use selvedge_geometry::spread;

use super::anchor::Kind;
use super::body::{Body, Couple};
use super::evidence::Outline;
use super::fit::Fit;
use super::icp::refine;
use super::scorer::SCORERS;
use super::surfel::{Motion, Place};
use super::vote::{Table, Voters, agree};
use crate::network::Network;
use crate::ranking::{best_first, distinct};

/// The ICP's scales: to close in on a voted pose, and to settle it.
const CLOSING: [f32; 2] = [2.5, 1.5];
const SETTLING: [f32; 3] = [1.2, 1.0, 0.8];
/// Surfels and frames this near the other body take part.
pub const REACH: f32 = 5.0;
const MOST_COARSE_PROBES: usize = 160;
/// A pose is dropped when more hull points than this lie this deep.
const HOPELESS: (usize, f32) = (3, 3.0);
/// Poses that put the seam within this distance are one.
const SAME_POSE: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Effort {
    /// For edges and for faces: one anchor in so many votes, up to so many, and so many of their poses are tried.
    pub ballots: [(usize, usize, usize); 2],
    pub finished: usize,
    /// A trial below these log odds is not finished.
    pub least_promise: f32,
}

impl Effort {
    pub const THOROUGH: Self = Self { ballots: [(1, 800, 250), (2, 400, 120)], finished: 16, least_promise: -14.0 };
    pub const GLANCE: Self = Self { ballots: [(4, 120, 10), (10, 40, 8)], finished: 0, least_promise: 0.0 };
    pub const USUAL: Self = Self { ballots: [(2, 240, 70), (4, 120, 45)], finished: 4, least_promise: -7.0 };
}

const KINDS: [Kind; 2] = [Kind::Edges, Kind::Faces];

pub fn tables(body: &Body) -> [Table; 2] {
    KINDS.map(|kind| Table::new(body, kind))
}

pub fn voters(body: &Body, effort: &Effort) -> [Voters; 2] {
    [0, 1].map(|kind| Voters::new(body, KINDS[kind], effort.ballots[kind].0, effort.ballots[kind].1))
}

#[derive(Clone, Copy)]
pub struct Trial {
    pub motion: Motion,
    /// A place in the contact, on the moving body.
    pub place: Place,
    pub outline: Outline,
    /// Its log odds, once it has been ranked.
    pub promise: f32,
}

pub fn few(all: &[u32], most: usize) -> Vec<u32> {
    spread(all.len(), most).map(|index| all[index]).collect()
}

impl Couple<'_> {
    /// The voted poses that are `wanted`, each tried, the most promising first.
    pub fn trials(
        self,
        tables: &[Table; 2],
        voters: &[Voters; 2],
        effort: &Effort,
        wanted: impl Fn(&Motion) -> bool,
    ) -> Vec<Trial> {
        ranked(self.tried(tables, voters, effort, wanted), &SCORERS.trial)
    }

    pub fn tried(
        self,
        tables: &[Table; 2],
        voters: &[Voters; 2],
        effort: &Effort,
        wanted: impl Fn(&Motion) -> bool,
    ) -> Vec<Trial> {
        // A sherd's faces are too narrow to say more than its edges do.
        let kinds = if self.fixed.wall.is_thin() && self.moving.wall.is_thin() { 1 } else { 2 };
        let ballots = (0..kinds).flat_map(|kind| {
            let ballots = tables[kind].ballots(&voters[kind]).into_iter();
            ballots.filter(|ballot| wanted(&ballot.motion)).take(effort.ballots[kind].2)
        });
        ballots.filter_map(|ballot| self.trial(ballot.motion)).collect()
    }

    /// Coarse ICP. `None` if the bodies do not meet, or run deep into each other.
    pub fn trial(self, motion: Motion) -> Option<Trial> {
        if self.depths(&motion).filter(|&depth| depth > HOPELESS.1 + 1.0).nth(3 * HOPELESS.0).is_some() {
            return None;
        }
        let (near, frames) = self.near(&motion);
        let probes = few(&near, MOST_COARSE_PROBES);
        let motion = refine(self, self.coarse_faces(&probes), &frames, motion, &CLOSING)?;
        if self.depths(&motion).filter(|&depth| depth > HOPELESS.1).nth(HOPELESS.0).is_some() {
            return None;
        }
        let (near, frames) = self.near(&motion);
        let probes = few(&near, MOST_COARSE_PROBES);
        let motion = refine(self, self.coarse_faces(&probes), &frames, motion, &SETTLING)?;
        let outline = Outline::of(self, &near, &frames, &motion);
        let place = self.moving.coarse.surfels[near[near.len() / 2] as usize].place;
        Some(Trial { motion, place, outline, promise: 0.0 })
    }

    /// The moving body's coarse probes and frames that may meet the fixed one.
    fn near(self, motion: &Motion) -> (Vec<u32>, Vec<u32>) {
        (self.coarse_faces(&self.moving.probes).near(motion, REACH), self.near_frames(motion, REACH))
    }

    /// The best of the trials, finished, the likeliest first.
    pub fn fits(self, trials: &[Trial], effort: &Effort) -> Vec<Fit> {
        best_poses(self.finished(trials, effort), |fit| (fit.log_odds, fit.motion, fit.place))
    }

    pub fn finished(self, trials: &[Trial], effort: &Effort) -> Vec<Fit> {
        let promising = trials.iter().take(effort.finished).filter(|trial| trial.promise > effort.least_promise);
        promising.filter_map(|trial| self.finish(trial.motion)).collect()
    }
}

pub fn ranked(mut trials: Vec<Trial>, ranker: &Network) -> Vec<Trial> {
    trials.iter_mut().for_each(|trial| trial.promise = ranker.log_odds(&trial.outline.inputs()));
    best_poses(trials, |trial| (trial.promise, trial.motion, trial.place))
}

/// Sorts by score, and keeps the best of those that are the same pose.
pub fn best_poses<T>(all: Vec<T>, about: impl Fn(&T) -> (f32, Motion, Place)) -> Vec<T> {
    distinct(best_first(all, |one| about(one).0.into()), usize::MAX, |known, one| {
        let (_, motion, place) = about(one);
        agree(&about(known).1, &motion, &place, SAME_POSE)
    })
}
