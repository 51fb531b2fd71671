//! Finds the best pose of a couple, from a start or from none. Cheap tries come first, and dearer ones follow only
//! while the answer is in doubt.

use nalgebra::Isometry3;
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use crate::fit::{Doubt, Fit};
use crate::icp::{self, Effort, Stop};
use crate::pair_feature::Cue;
use crate::pairs::{Grain, Pairs};
use crate::pyramid::{Couple, SEARCHED};
use crate::vote::likely_poses;

/// Enough to tell a promising pose from a hopeless one.
const TRIAL: Effort = Effort { rounds: 10, most_pairs: 350, reach: 1.5, settled: 0.04, damping: 1e-6 };
const APPROACH: Effort = Effort { rounds: 25, most_pairs: 1200, reach: 1.2, settled: 0.02, ..TRIAL };
const FINISH: Effort = Effort { rounds: 25, most_pairs: 30_000, reach: 0.8, settled: 0.015, ..TRIAL };
const POLISH: Effort = Effort { rounds: 6, most_pairs: 4000, reach: 0.5, settled: 0.008, ..TRIAL };
/// Closes the gap between surfaces without sliding one along the other.
const PRESS: Effort = Effort { most_pairs: 5000, damping: 0.02, ..APPROACH };
/// Poses that put the scan within this many searched cells of each other are one answer.
const SAME_ANSWER_IN_CELLS: f64 = 0.5;
/// A start that is only to be refined is taken to be right to within a cell of the coarsest level.
const ROUGHLY_RIGHT_IN_CELLS: f64 = (1 << SEARCHED) as f64;
/// A trial is followed down to the finest level if it scores this share of the best.
const CONTENDER_SHARE: f32 = 0.2;
const MOST_CONTENDERS: usize = 5;
/// A different answer that scores this share of the best leaves the matter open.
const RIVAL_SHARE: f32 = 0.6;

/// Each is a cue, a level, how many surfels vote, and how many of their poses are tried.
const ATTEMPTS: [(Cue, usize, usize, usize); 5] = [
    (Cue::Shape, SEARCHED, 60, 8),
    (Cue::Colour, SEARCHED, 120, 24),
    (Cue::Shape, SEARCHED, 400, 48),
    (Cue::Colour, SEARCHED + 1, 300, 48),
    (Cue::Shape, SEARCHED + 1, 300, 48),
];

#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub pose: Isometry3<f64>,
    pub fit: Fit,
    pub stop: Stop,
    pub doubt: Option<Doubt>,
}

impl Answer {
    fn judged(couple: Couple, pose: Isometry3<f64>, stop: Stop, finest: usize) -> Self {
        let fit = Fit::of(couple, &pose, finest);
        Self { pose, fit, stop, doubt: fit.doubt() }
    }
}

/// The best pose near `start`, or anywhere without one. The smaller scan does the moving, so that it is sampled well
/// and overlap is a share of it.
pub fn best_pose(couple: Couple, start: Option<Isometry3<f64>>, progress: &Progress) -> Result<Answer, Cancelled> {
    if couple.moving.area > couple.fixed.area {
        let answer = best_pose(couple.swapped(), start.map(|pose| pose.inverse()), progress)?;
        return Ok(Answer { pose: answer.pose.inverse(), ..answer });
    }
    let mut answer = match start {
        Some(start) => near(couple, start, progress)?,
        None => anywhere(couple, progress)?,
    };
    if !answer.fit.is_loose() && is_sharper_than_its_surfels(couple, &answer.pose) {
        icp::refine(couple, Grain::Points, &mut answer.pose, POLISH);
    }
    Ok(answer)
}

/// Whether the gaps between surfels come from rounding the shape off, which the points themselves do not do, and not
/// from noise, which is worse among the points.
fn is_sharper_than_its_surfels(couple: Couple, pose: &Isometry3<f64>) -> bool {
    let deviation = |grain| Pairs::find(couple, grain, pose, 0.5, 400).deviation(|pair| pair.gap);
    let of_points = deviation(Grain::Points);
    (SEARCHED..=couple.finest()).all(|level| of_points < 1.5 * deviation(Grain::Surfels(level)))
}

fn descend(couple: Couple, mut pose: Isometry3<f64>, from: usize, progress: &Progress) -> Result<Answer, Cancelled> {
    for level in from..couple.finest() {
        progress.check()?;
        icp::refine(couple, Grain::Surfels(level), &mut pose, APPROACH);
    }
    let stop = icp::refine(couple, Grain::Surfels(couple.finest()), &mut pose, FINISH);
    Ok(Answer::judged(couple, pose, stop, couple.finest()))
}

/// A coarse level reaches far but may blur a narrow overlap or a fine pattern away, so other first levels are tried
/// when the usual one fails.
fn near(couple: Couple, start: Isometry3<f64>, progress: &Progress) -> Result<Answer, Cancelled> {
    let usual = descend(couple, start, SEARCHED - 1, progress)?;
    if usual.doubt.is_none() {
        return Ok(usual);
    }
    let mut best = usual;
    for from in (SEARCHED..=couple.finest()).chain([0]) {
        let answer = descend(couple, start, from, progress)?;
        if answer.doubt.is_none() {
            return Ok(answer);
        }
        if answer.fit.score() > 2.0 * best.fit.score() {
            best = answer;
        }
    }
    // A narrow overlap can catch in a false hollow on every level. A search does not depend on where it begins.
    let searched = anywhere(couple, progress)?;
    if searched.doubt.is_none() && couple.moving.apart(&searched.pose, &start) < ROUGHLY_RIGHT_IN_CELLS {
        return Ok(searched);
    }
    if !best.fit.is_loose() {
        return Ok(best);
    }
    // Whatever sliding took place was driven by noise, and the start is the better guess.
    let (mut pose, mut stop) = (start, best.stop);
    for level in SEARCHED - 1..=couple.finest() {
        stop = icp::refine(couple, Grain::Surfels(level), &mut pose, PRESS);
    }
    Ok(Answer::judged(couple, pose, stop, couple.finest()))
}

fn anywhere(couple: Couple, progress: &Progress) -> Result<Answer, Cancelled> {
    let mut answers: Vec<Answer> = Vec::new();
    for (cue, level, voters, tried) in ATTEMPTS {
        if level > couple.finest() || cue == Cue::Colour && !couple.is_coloured() {
            continue;
        }
        let mut poses = likely_poses(couple, level, cue, voters, progress)?;
        poses.truncate(tried);
        let trial = |mut pose| {
            let stop = icp::refine(couple, Grain::Surfels(level), &mut pose, TRIAL);
            Answer::judged(couple, pose, stop, level)
        };
        let mut trials = ranked(couple, poses.into_par_iter().map(trial).collect());
        let bar = trials.first().map_or(0.0, |best| CONTENDER_SHARE * best.fit.score());
        trials.retain(|trial| trial.fit.score() >= bar);
        let held = trials.iter().take_while(|trial| !trial.fit.is_loose()).count();
        trials.truncate(if cue == Cue::Colour { MOST_CONTENDERS } else { held.clamp(1, MOST_CONTENDERS) });
        let finished = trials.par_iter().map(|trial| descend(couple, trial.pose, level, progress));
        answers.extend(finished.collect::<Result<Vec<_>, _>>()?);
        answers = ranked(couple, answers);
        if verdict(&answers).is_some_and(|best| best.doubt.is_none()) {
            break;
        }
    }
    verdict(&answers).map_or_else(|| descend(couple, Isometry3::identity(), 0, progress), Ok)
}

/// The different answers, the best first.
fn ranked(couple: Couple, mut answers: Vec<Answer>) -> Vec<Answer> {
    answers.sort_by(|a, b| b.fit.score().total_cmp(&a.fit.score()));
    let mut different: Vec<Answer> = Vec::new();
    for answer in answers {
        if different.iter().all(|known| couple.moving.apart(&known.pose, &answer.pose) > SAME_ANSWER_IN_CELLS) {
            different.push(answer);
        }
    }
    different
}

fn verdict(ranked: &[Answer]) -> Option<Answer> {
    let (best, others) = ranked.split_first()?;
    let has_rival = others.first().is_some_and(|next| next.fit.score() > RIVAL_SHARE * best.fit.score());
    Some(Answer { doubt: best.doubt.or(has_rival.then_some(Doubt::Ambiguous)), ..*best })
}
