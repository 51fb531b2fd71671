//! The lattice that best explains one window's evidence.
//!
//! No two threads are alike, so each system leaves a streak through the spectrum's centre. The streaks propose pairs of
//! directions. For each pair, every repeat is tried at every two spacings; the best are then judged by how few peaks they
//! leave unexplained.

use nalgebra::Vector2;

use super::evidence::{DIRECTIONS, Evidence, STEPS, STEPS_AN_OCTAVE, THREAD_STEPS, cell, frequency};
use super::peaks::Peaks;
use super::{Fit, Lattice, Repeat};
use crate::plane::{Plane, mean};

/// One system may be up to this many steps closer than the other: over three times, and six in tabby.
const MOST_ASPECT_STEPS: [i32; 2] = [40, 62];
/// Eighteen degrees from square.
const MOST_SHEAR_DIRECTIONS: usize = 12;
const DIRECTION_PAIRS: usize = 6;
/// Heights level off towards this, so that one towering peak cannot outvote a whole lattice.
const HIGHEST_PEAK: f32 = 5.0;
/// A system is counted only where the peaks that need it have about three times the usual power.
const LEAST_SUPPORT: f32 = 1.1;

// What each cue counts for, beside a peak in tone on an axis, which counts one.
const GRAIN_WEIGHT: f32 = 1.5;
const FAINTNESS_WEIGHT: f32 = 1.5;
const STREAK_WEIGHT: f32 = 4.0;
const EXPLAINED_WEIGHT: f32 = 12.0;
/// Against a peak at half a system's frequency, which suggests that its threads are twice as far apart.
const HALF_ORDER_WEIGHT: f32 = -0.5;
/// Most cloth is within a few degrees of square, but buried cloth may be pulled far from it.
const COST_A_DEGREE_OF_SHEAR: f32 = 0.4;

/// Threads hold at least this share of the contrast in the octaves about them.
const USUAL_SHARE: f32 = 0.3;

struct Search {
    /// Tone and grain, each with half of its streaks taken out; and tone with all of them taken out.
    maps: [Plane; 3],
    /// By direction.
    streaks: Vec<f32>,
    peaks: Peaks,
    /// By step: the cost of a system whose waves hold little of the contrast, and are more likely overtones.
    faintness: Vec<f32>,
}

/// The best first.
pub fn fits(evidence: &Evidence) -> Vec<Fit> {
    let search = Search::new(evidence);
    let repeats = Repeat::all();
    let trials = search.directions().into_iter().flat_map(|pair| repeats.iter().map(move |&repeat| (pair, repeat)));
    let mut fits: Vec<_> = trials.flat_map(|(pair, repeat)| search.fits(pair, repeat)).collect();
    fits.sort_by(|a, b| b.score.total_cmp(&a.score));
    fits
}

impl Search {
    fn new(Evidence { tone, grain, shares }: &Evidence) -> Self {
        let rays = [tone, grain].map(|map| map.blurred([0.45 * STEPS_AN_OCTAVE as f32, 0.0]));
        let sharpened = |map: &Plane, rays: &Plane| map.zip(rays, |value, ray| value - 0.5 * ray.max(0.0));
        let bare = tone.zip(&rays[0], |value, ray| (value - ray).max(0.0));
        let maps = [sharpened(tone, &rays[0]), sharpened(grain, &rays[1]), bare];
        let floor = tone.zip(&rays[0], |value, ray| value.min(ray).min(3.0));
        let streaks = (0..DIRECTIONS).map(|direction| mean(floor.row(direction)[6..130].iter().copied())).collect();
        let peaks = Peaks::of(&maps[..2]);

        let maps = maps.map(|map| map.map(|height| HIGHEST_PEAK * (height / HIGHEST_PEAK).tanh()));
        let faintness = shares.iter().map(|share| FAINTNESS_WEIGHT * (USUAL_SHARE.ln() - share).max(0.0)).collect();
        Self { maps, streaks, peaks, faintness }
    }

    fn direction_score(&self, [first, second]: [usize; 2]) -> f32 {
        let shear_deg = first.abs_diff(second).abs_diff(DIRECTIONS / 2) as f32 * 180.0 / DIRECTIONS as f32;
        STREAK_WEIGHT * (self.streaks[first] + self.streaks[second]) - COST_A_DEGREE_OF_SHEAR * shear_deg
    }

    fn directions(&self) -> Vec<[usize; 2]> {
        let apart = DIRECTIONS / 2 - MOST_SHEAR_DIRECTIONS..=DIRECTIONS / 2 + MOST_SHEAR_DIRECTIONS;
        let all = (0..DIRECTIONS).flat_map(|first| apart.clone().map(move |turn| [first, first + turn]));
        let mut all: Vec<_> = all.filter(|pair| pair[1] < DIRECTIONS).collect();
        all.sort_by(|&a, &b| self.direction_score(b).total_cmp(&self.direction_score(a)));
        let near = |a: usize, b: usize| a.abs_diff(b).min(DIRECTIONS - a.abs_diff(b)) <= 1;
        let same = |a: [usize; 2], b: [usize; 2]| a.iter().all(|&a| b.iter().any(|&b| near(a, b)));
        let mut kept: Vec<[usize; 2]> = vec![];
        for pair in all {
            if kept.len() < DIRECTION_PAIRS && !kept.iter().any(|&known| same(pair, known)) {
                kept.push(pair);
            }
        }
        kept
    }

    /// The best two for one repeat and one pair of directions.
    fn fits(&self, pair: [usize; 2], (repeat, head_start): (Repeat, f32)) -> Vec<Fit> {
        let lattice =
            |step: f32, aspect: i32| Lattice([frequency(pair[0], step), frequency(pair[1], step + aspect as f32)]);
        let (terms, most) = (terms(repeat), MOST_ASPECT_STEPS[usize::from(repeat == Repeat::TABBY)]);
        let mut trials = vec![];
        for aspect in -most..=most {
            // A change of scale only slides every peak along its row.
            let octaves = aspect as f32 / STEPS_AN_OCTAVE as f32;
            let mut scores = [head_start + self.direction_score(pair) - octaves.abs() * octaves.abs().min(1.0); STEPS];
            let finest = lattice(0.0, aspect);
            for &(map, order, weight) in &terms {
                let (direction, slide) = cell(finest.wave(order));
                let row = self.maps[map].row(direction).iter().skip(slide.max(0) as usize);
                scores
                    .iter_mut()
                    .skip((-slide).max(0) as usize)
                    .zip(row)
                    .for_each(|(sum, value)| *sum += weight * value);
            }
            let steps = THREAD_STEPS.filter(|step| THREAD_STEPS.contains(&step.wrapping_add_signed(aspect as isize)));
            let summits = steps.filter(|&step| scores[step] >= scores[step - 1].max(scores[step + 1]));
            let faintness =
                |step: usize| self.faintness[step] + self.faintness[step.wrapping_add_signed(aspect as isize)];
            trials.extend(summits.map(|step| (scores[step] - faintness(step), step, aspect)));
        }
        let orders = repeat.orders(3.0);
        let mut next_best = || {
            let (score, step, aspect) = trials.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0))?;
            trials.retain(|other| other.1.abs_diff(step) > 4 || other.2.abs_diff(aspect) > 4);
            let lattice = lattice(step as f32, aspect);
            let score = score + EXPLAINED_WEIGHT * self.peaks.explained(lattice, &orders);
            Some(Fit { lattice, repeat, score, systems: 2 })
                .filter(|_| (0..2).all(|system| self.is_seen(system, lattice, &terms)))
        };
        (0..2).filter_map(|_| next_best()).collect()
    }

    /// Whether the peaks that need a system stand high enough to count it.
    fn is_seen(&self, system: usize, lattice: Lattice, terms: &[Term]) -> bool {
        let height = |&(map, order, _): &Term| {
            let (direction, step) = cell(lattice.wave(order));
            self.maps[map].row(direction).get(step as usize).copied().filter(|_| map < 2 && order[system] != 0.0)
        };
        let mut heights: Vec<_> = terms.iter().filter_map(height).collect();
        heights.sort_by(|a, b| b.total_cmp(a));
        mean(heights.into_iter().take(2)) >= LEAST_SUPPORT
    }
}

/// Which map to read, at what order, and with what weight.
type Term = (usize, Vector2<f32>, f32);

fn terms(repeat: Repeat) -> Vec<Term> {
    let fundamentals = repeat.fundamentals();
    let tone = repeat.tone_peaks().into_iter().map(|(order, weight)| (0, order, weight));
    let grain = fundamentals.iter().map(|&order| (1, order, GRAIN_WEIGHT / fundamentals.len() as f32));
    tone.chain(grain).chain([Vector2::x(), Vector2::y()].map(|axis| (2, axis / 2.0, HALF_ORDER_WEIGHT))).collect()
}
