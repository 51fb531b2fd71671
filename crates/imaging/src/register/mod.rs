//! Laying one cut-out of a fragment on another: a back on its front, or a better photograph on an older one.
//!
//! Centres and areas give a first shift and scale. Every turn is then tried on a coarse copy, and the best few are
//! refined. Outlines are compared by their overlap and pictures by the correlation of their detail, which ignores
//! lighting. Both cut-outs must show the whole fragment, or nearly.

mod layer;
#[cfg(test)]
mod tests;

use nalgebra::{Matrix3, Vector2, Vector4};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use self::layer::Layer;
use crate::{Mask, Picture};

/// The square root of a fragment's area, in pixels, for trying turns, for telling rivals apart, and for the last touch.
const SIZES: [f64; 3] = [40.0, 110.0, 330.0];
const TURNS: usize = 180;
const RIVALS: usize = 6;
/// What full agreement of the pictures is worth against full overlap. Two faces of a cloth may look quite unlike.
const PICTURE_WEIGHT: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faces {
    Same,
    /// A back against a front: one is mirrored.
    Opposite,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Registration {
    /// Between pixel coordinates: a turn, a scale and a shift, with a mirroring for opposite faces.
    pub fixed_from_moving: Matrix3<f64>,
    /// From 0 to 1, from the overlap and the likeness together.
    pub score: f64,
    /// The area in both cut-outs over the area in either.
    pub overlap: f64,
    /// The correlation of the pictures' detail: 1 for the same, and about 0 for unrelated ones.
    pub likeness: f64,
    /// False where the fit is poor, or another turn fits nearly as well, as on a plain rectangle.
    pub confident: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RegisterError {
    #[error("a cut-out is empty, or is not the size of its picture")]
    NoCutOut,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub fn register(
    moving: (&Picture, &Mask),
    fixed: (&Picture, &Mask),
    faces: Faces,
    progress: &Progress,
) -> Result<Registration, RegisterError> {
    let pair = |size: f64| {
        let layers = rayon::join(|| Layer::of(moving, size), || Layer::of(fixed, size));
        let (moving, fixed) = layers.0.zip(layers.1).ok_or(RegisterError::NoCutOut)?;
        progress.check()?;
        Ok::<_, RegisterError>(Pair { moving, fixed, faces, size })
    };
    let coarse = pair(SIZES[0])?;
    let turn = |step: usize| Pose::new(std::f64::consts::TAU * step as f64 / TURNS as f64, 0.0, 0.0, 0.0);
    let turns: Vec<_> = (0..TURNS).into_par_iter().map(|step| coarse.fit(turn(step))).collect();
    let is_peak =
        |&step: &usize| [1, TURNS - 1].iter().all(|by| turns[(step + by) % TURNS].score() <= turns[step].score());
    let peaks = best_first((0..TURNS).filter(is_peak).map(|step| turns[step]).collect());

    let middling = pair(SIZES[1])?;
    let rivals =
        best_first(peaks.par_iter().take(RIVALS).map(|fit| middling.refine(coarse.refine(fit.pose).pose)).collect());
    let leader = rivals[0];
    // On a disc every turn fits, and no other need be a peak.
    let others =
        rivals.iter().copied().chain([0.3, -0.3].map(|by| middling.refine_in_place(leader.pose + Pose::x() * by)));
    let runner_up =
        others.filter(|fit| (fit.pose.x - leader.pose.x).cos() < 0.98).map(|fit| fit.score()).fold(0.0, f64::max);
    let is_clear = leader.score() - runner_up > (0.4 * (1.0 - leader.overlap)).max(0.02);
    let is_close = leader.overlap > 0.92 || (leader.overlap > 0.7 && leader.likeness > 0.4);

    let fine = pair(SIZES[2])?;
    let best = fine.refine(leader.pose);
    let photo_from_unit = fine.fixed.unit_from_photo.try_inverse().ok_or(RegisterError::NoCutOut)?;
    Ok(Registration {
        fixed_from_moving: photo_from_unit * fine.fixed_from_moving(best.pose) * fine.moving.unit_from_photo,
        score: best.score().max(0.0),
        overlap: best.overlap,
        likeness: best.likeness,
        confident: is_clear && is_close,
    })
}

/// The turn, the logarithm of the scale, and the shift, between frames in which each fragment has an area of 1 about zero.
type Pose = Vector4<f64>;

#[derive(Clone, Copy)]
struct Fit {
    pose: Pose,
    overlap: f64,
    likeness: f64,
}

impl Fit {
    fn score(&self) -> f64 {
        (self.overlap + PICTURE_WEIGHT * self.likeness) / (1.0 + PICTURE_WEIGHT)
    }
}

fn best_first(mut fits: Vec<Fit>) -> Vec<Fit> {
    fits.sort_by(|a, b| b.score().total_cmp(&a.score()));
    fits
}

struct Pair {
    moving: Layer,
    fixed: Layer,
    faces: Faces,
    size: f64,
}

impl Pair {
    fn fixed_from_moving(&self, pose: Pose) -> Matrix3<f64> {
        let mirror = Vector2::new(if self.faces == Faces::Opposite { -1.0 } else { 1.0 }, 1.0);
        let turned = Matrix3::new_rotation(pose.x) * Matrix3::new_nonuniform_scaling(&(mirror * pose.y.exp()));
        turned.append_translation(&Vector2::new(pose.z, pose.w))
    }

    fn fit(&self, pose: Pose) -> Fit {
        let grid_from_moving = (self.fixed.grid_from_unit * self.fixed_from_moving(pose)).cast::<f32>();
        let mut sums = [0.0_f64; 5];
        for (place, own) in &self.moving.samples {
            let other = self.fixed.grid.at((grid_from_moving * place.to_homogeneous()).xy().into());
            let (a, b) = (own.xyz(), other.xyz());
            let terms = [own.w, own.w.min(other.w), a.dot(&b), a.norm_squared(), b.norm_squared()];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += f64::from(term));
        }
        let [cloth, shared, product, own_detail, other_detail] = sums;
        let moving_area = (2.0 * pose.y).exp();
        let both = moving_area * shared / cloth.max(1e-9);
        // Detail of less than a level is noise, and agrees with nothing.
        let likeness = product / ((own_detail + cloth) * (other_detail + cloth)).sqrt().max(1e-9);
        Fit { pose, overlap: (both / (1.0 + moving_area - both)).min(1.0), likeness }
    }

    fn refine(&self, pose: Pose) -> Fit {
        self.climb(pose, 0..4)
    }

    /// Keeps the turn.
    fn refine_in_place(&self, pose: Pose) -> Fit {
        self.climb(pose, 1..4)
    }

    /// A compass search, in steps from a pixel down to an eighth of one.
    fn climb(&self, pose: Pose, axes: std::ops::Range<usize>) -> Fit {
        const MOST_STEPS: usize = 12;
        let mut best = self.fit(pose);
        for step in [1.0, 0.5, 0.25, 0.125].map(|pixels| pixels / self.size) {
            for _ in 0..MOST_STEPS {
                let moves: Vec<_> = axes.clone().flat_map(|axis| [step, -step].map(|by| Pose::ith(axis, by))).collect();
                let next = best_first(moves.par_iter().map(|change| self.fit(best.pose + change)).collect())[0];
                if next.score() <= best.score() {
                    break;
                }
                best = next;
            }
        }
        best
    }
}
