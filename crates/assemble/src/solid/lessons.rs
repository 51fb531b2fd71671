//! Examples for fitting the scorers, from finds whose answer is known.

use nalgebra::Point3;
use rayon::prelude::*;
use selvedge_geometry::spread;

use super::body::Couple;
use super::matcher::SolidMatcher;
use super::search::{Effort, ranked, tables, voters};
use super::surfaces::{self, Links};
use super::surfel::{Motion, Place};
use crate::Pose;
use crate::network::{Example, Network};

/// A pose is right within this shift at the seam and this turn, and wrong beyond 1.6 times them.
const RIGHT: (f32, f32) = (2.2, 0.087);
const SURELY_WRONG: f32 = 1.6;
/// Wrong trials are so many that one in this number is kept.
const ONE_WRONG_TRIAL_IN: usize = 8;
/// A true seam that no vote found is met only when other joins imply it, and counts for this much.
const UNFOUND_WEIGHT: f32 = 0.3;
const PLACES_A_PIECE: usize = 60;

/// What is known of one piece.
pub struct Answer {
    pub object: usize,
    pub object_from_scan: Pose,
    /// Places on its scan, and whether each is on a break.
    pub places: Vec<(Point3<f64>, bool)>,
}

#[derive(Default)]
pub struct Lessons {
    pub trials: Vec<Example>,
    pub fits: Vec<Example>,
    pub surfaces: Vec<Example>,
}

impl Lessons {
    /// There is an answer for each of the matcher's pieces. `ranker` chooses the trials to finish; without one, none is.
    pub fn learn_from(&mut self, matcher: &SolidMatcher, answers: &[Answer], ranker: Option<&Network>) {
        let (bodies, effort) = (&matcher.bodies, Effort::USUAL);
        let voters: Vec<_> = bodies.par_iter().map(|body| voters(body, &effort)).collect();
        let of_piece = |a: usize| {
            let (mut lessons, tables) = (Self::default(), tables(&bodies[a]));
            for b in (0..answers.len()).filter(|&b| matcher.moves(b, a)) {
                let couple = Couple { fixed: &bodies[a], moving: &bodies[b] };
                let truth = answers[a].object_from_scan.inv_mul(&answers[b].object_from_scan);
                let truth = (answers[a].object == answers[b].object).then(|| couple.motion_between_frames(&truth));
                let trials = couple.tried(&tables, &voters[b], &effort, |_| true);
                for (index, trial) in trials.iter().enumerate() {
                    let is_right = verdict(truth, &trial.motion, &trial.place);
                    let one_in = if is_right == Some(true) { 1 } else { ONE_WRONG_TRIAL_IN };
                    if (index + a + b).is_multiple_of(one_in) {
                        lessons.trials.extend(example(trial.outline.inputs(), is_right, one_in as f32));
                    }
                }
                let Some(ranker) = ranker else { continue };
                let fits = couple.finished(&ranked(trials, ranker), &effort);
                let is_found = fits.iter().any(|fit| verdict(truth, &fit.motion, &fit.place) == Some(true));
                let unfound = truth.filter(|_| !is_found).and_then(|truth| couple.seat(truth));
                for (fit, weight) in
                    fits.iter().map(|fit| (fit, 1.0)).chain(unfound.iter().map(|fit| (fit, UNFOUND_WEIGHT)))
                {
                    lessons.fits.extend(example(
                        fit.evidence.inputs(),
                        verdict(truth, &fit.motion, &fit.place),
                        weight,
                    ));
                }
            }
            let (inputs, places) = (surfaces::inputs(&bodies[a], &Links::of(&bodies[a])), &answers[a].places);
            for (place, is_broken) in spread(places.len(), PLACES_A_PIECE).map(|index| places[index]) {
                let nearest = bodies[a].coarse.table.nearest(&bodies[a].in_frame(&place));
                lessons.surfaces.extend(nearest.and_then(|index| example(inputs[index].clone(), Some(is_broken), 1.0)));
            }
            lessons
        };
        for more in (0..answers.len()).into_par_iter().map(of_piece).collect::<Vec<_>>() {
            self.trials.extend(more.trials);
            self.fits.extend(more.fits);
            self.surfaces.extend(more.surfaces);
        }
    }
}

fn example(inputs: Vec<f32>, is_right: Option<bool>, weight: f32) -> Option<Example> {
    Some(Example { weight, ..Example::new(inputs, is_right?) })
}

/// `None` for a near miss, which teaches nothing.
fn verdict(truth: Option<Motion>, motion: &Motion, place: &Place) -> Option<bool> {
    let Some(truth) = truth else { return Some(false) };
    let turn = ((truth.rotation.matrix().dot(motion.rotation.matrix()) - 1.0) / 2.0).clamp(-1.0, 1.0).acos();
    let error = ((truth * place - motion * place).norm() / RIGHT.0).max(turn / RIGHT.1);
    (!(1.0..SURELY_WRONG).contains(&error)).then_some(error < 1.0)
}
