//! Finds how two bodies may join: many poses are voted for, each is tried coarsely, and the best few are finished.

use selvedge_geometry::spread;

use super::anchor::Kind;
use super::body::{Body, Couple};
use super::contact::{CLOSE, Contact};
use super::evidence::{Evidence, Outline, touches};
use super::icp::{eased_apart, refine};
use super::meeting::Touch;
use super::scorer::SCORERS;
use super::surfel::{Motion, Place};
use super::vote::{Table, Voters, agree};
use crate::join::probability;
use crate::network::Network;
use crate::{Join, Spot};

/// The ICP's scales: to close in on a voted pose, to settle it, and to finish it on the fine level.
const CLOSING: [f32; 2] = [2.5, 1.5];
const SETTLING: [f32; 3] = [1.2, 1.0, 0.8];
const FINISHING: [f32; 6] = [0.9, 0.7, 0.5, 0.4, 0.3, 0.3];
const MOST_COARSE_PROBES: usize = 160;
const MOST_FINE_PROBES: usize = 700;
/// A pose is dropped when more hull points than this lie this deep.
const HOPELESS: (usize, f32) = (3, 3.0);
const SPOTS: usize = 16;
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

#[derive(Clone)]
pub struct Fit {
    pub motion: Motion,
    pub place: Place,
    pub evidence: Evidence,
    pub log_odds: f32,
    seam: Vec<Touch>,
}

fn few(all: &[u32], most: usize) -> Vec<u32> {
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
        (self.coarse_faces(&self.moving.probes).near(motion, 5.0), self.near_frames(motion, 5.0))
    }

    /// The best of the trials, finished, the likeliest first.
    pub fn fits(self, trials: &[Trial], effort: &Effort) -> Vec<Fit> {
        best_first(self.finished(trials, effort), |fit| (fit.log_odds, fit.motion, fit.place))
    }

    pub fn finished(self, trials: &[Trial], effort: &Effort) -> Vec<Fit> {
        let promising = trials.iter().take(effort.finished).filter(|trial| trial.promise > effort.least_promise);
        promising.filter_map(|trial| self.finish(trial.motion)).collect()
    }

    /// From a pose that is nearly right.
    pub fn seat(self, motion: Motion) -> Option<Fit> {
        self.finish(self.trial(motion)?.motion)
    }

    pub fn finish(self, motion: Motion) -> Option<Fit> {
        let all: Vec<u32> = (0..self.moving.fine.surfels.len() as u32).collect();
        let (near, frames) = (self.fine_faces(&all).near(&motion, 3.0), self.near_frames(&motion, 5.0));
        let motion = refine(self, self.fine_faces(&few(&near, MOST_FINE_PROBES)), &frames, motion, &FINISHING)?;
        let faces = self.fine_faces(&near);
        let mut seam = touches(faces, &motion);
        let fine = Contact::of(faces, &seam, &motion);
        let coarse = self.coarse_faces(&all[..self.moving.coarse.surfels.len()]).near(&motion, 5.0);
        let evidence = Evidence::new(self, Outline::of(self, &coarse, &frames, &motion), fine);
        seam.retain(|touch| touch.gap.abs() < CLOSE);
        let place = self.moving.fine.surfels[seam.get(seam.len() / 2)?.moving as usize].place;
        Some(Fit {
            motion: eased_apart(faces, &motion),
            place,
            evidence,
            log_odds: SCORERS.fit.log_odds(&evidence.inputs()),
            seam: farthest_apart(&seam),
        })
    }

    /// The fixed body is `a`.
    pub fn join(self, [a, b]: [usize; 2], fit: &Fit) -> Join {
        let spot = |touch: &Touch| Spot {
            place: self.fixed.in_scan(&touch.place),
            normal: self.fixed.turn_into_scan() * touch.normal.cast().normalize(),
        };
        Join {
            a,
            b,
            a_from_b: self.pose_between_scans(&fit.motion),
            probability: probability(fit.log_odds.into()),
            cues: fit.evidence.cues(),
            seam: fit.seam.iter().map(spot).collect(),
        }
    }
}

pub fn ranked(mut trials: Vec<Trial>, ranker: &Network) -> Vec<Trial> {
    trials.iter_mut().for_each(|trial| trial.promise = ranker.log_odds(&trial.outline.inputs()));
    best_first(trials, |trial| (trial.promise, trial.motion, trial.place))
}

/// Sorts by score, and keeps the best of those that are the same pose.
pub fn best_first<T>(mut all: Vec<T>, about: impl Fn(&T) -> (f32, Motion, Place)) -> Vec<T> {
    all.sort_by(|a, b| about(b).0.total_cmp(&about(a).0));
    let mut different: Vec<T> = Vec::new();
    for one in all {
        let (_, motion, place) = about(&one);
        if !different.iter().any(|known| agree(&about(known).1, &motion, &place, SAME_POSE)) {
            different.push(one);
        }
    }
    different
}

fn farthest_apart(touches: &[Touch]) -> Vec<Touch> {
    let mut left: Vec<(f32, Touch)> = spread(touches.len(), 8 * SPOTS).map(|at| (f32::MAX, touches[at])).collect();
    let next = || {
        let farthest = (0..left.len()).max_by(|&a, &b| left[a].0.total_cmp(&left[b].0))?;
        let (_, taken) = left.swap_remove(farthest);
        left.iter_mut().for_each(|(apart, touch)| *apart = apart.min((touch.place - taken.place).norm_squared()));
        Some(taken)
    };
    std::iter::from_fn(next).take(SPOTS).collect()
}
