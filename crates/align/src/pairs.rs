//! Surfels of one scan paired with the nearest of the other, and what each pair says about the pose.

use nalgebra::{Isometry3, Point3, Vector3, Vector6};
use rayon::prelude::*;

use crate::level::Level;
use crate::normal_coherence::coherence;
use crate::samples::{median, spread};

/// A surfel farther than this along the surface from its nearest lies beyond the other scan's edge.
const FARTHEST_ALONG_IN_CELLS: f32 = 0.85;
/// Turns the median size of normally distributed values into their standard deviation.
pub const DEVIATIONS_PER_MEDIAN: f32 = 1.48;

/// In the fixed scan's frame. Each array holds the moving scan's value, then the fixed scan's.
pub struct Pair {
    pub place: Point3<f32>,
    /// Turned to the same side.
    pub normals: [Vector3<f32>; 2],
    pub tone_slopes: [Vector3<f32>; 2],
    /// Along the mean normal, which cancels the surface's curvature (Rusinkiewicz's symmetric objective).
    pub gap: f32,
    /// Without the difference in exposure.
    pub tone_gap: f32,
    pub coherence: f32,
    pub weight: f32,
}

pub struct Pairs {
    pub pairs: Vec<Pair>,
    /// The weight of all the moving surfels that were tried, paired or not.
    pub tried: f32,
    pub centre: Point3<f32>,
}

impl Pairs {
    /// Pairs up to `most` moving surfels with fixed ones about `reach` cells away or less.
    pub fn find((moving, fixed): (&Level, &Level), pose: &Isometry3<f64>, reach: f32, most: usize) -> Self {
        let rotation = pose.rotation.to_rotation_matrix().cast::<f32>();
        let shift = pose.translation.vector.cast::<f32>();
        let pair_up = |&index: &usize| {
            let place = rotation * moving.cells[index].centre + shift;
            let nearest = fixed.nearest(&place, reach)?;
            let (ours, theirs) = (&moving.surfels[index], &fixed.surfels[nearest]);
            let offset = place - fixed.cells[nearest].centre;
            let along_squared = offset.norm_squared() - offset.dot(&theirs.normal).powi(2);
            if theirs.weight == 0.0 || along_squared > (FARTHEST_ALONG_IN_CELLS * fixed.cell_size).powi(2) {
                return None;
            }
            let normal = rotation * ours.normal;
            let normals = [normal * normal.dot(&theirs.normal).signum(), theirs.normal];
            let tone_slopes = [rotation * ours.tone_slope, theirs.tone_slope];
            Some(Pair {
                place,
                normals,
                tone_slopes,
                gap: offset.dot(&mean(&normals)),
                tone_gap: theirs.tone + offset.dot(&mean(&tone_slopes)) - ours.tone,
                coherence: coherence(&normal, &theirs.normal),
                weight: ours.weight * theirs.weight.sqrt(),
            })
        };
        let chosen: Vec<_> = spread(moving.cells.len(), most).filter(|&at| moving.surfels[at].weight > 0.0).collect();
        let mut pairs: Vec<Pair> = if chosen.len() < 2000 {
            chosen.iter().filter_map(pair_up).collect()
        } else {
            chosen.par_iter().with_min_len(500).filter_map(pair_up).collect()
        };
        if moving.is_coloured && fixed.is_coloured {
            let exposure = median(&mut pairs.iter().map(|pair| pair.tone_gap).collect::<Vec<_>>());
            pairs.iter_mut().for_each(|pair| pair.tone_gap -= exposure);
        }
        let centre = pairs.iter().map(|pair| pair.place.coords).sum::<Vector3<f32>>() / pairs.len().max(1) as f32;
        Self { tried: chosen.iter().map(|&index| moving.surfels[index].weight).sum(), pairs, centre: centre.into() }
    }

    /// The standard deviation of a gap, unmoved by outliers.
    pub fn deviation(&self, gap: impl Fn(&Pair) -> f32) -> f32 {
        let sizes = self.pairs.iter().step_by(self.pairs.len() / 500 + 1).map(|pair| gap(pair).abs());
        DEVIATIONS_PER_MEDIAN * median(&mut sizes.collect::<Vec<_>>())
    }

    /// The root mean square distance of the pairs from their centre.
    pub fn radius(&self) -> f32 {
        let squares = self.pairs.iter().map(|pair| (pair.place - self.centre).norm_squared());
        (squares.sum::<f32>() / self.pairs.len().max(1) as f32).sqrt()
    }

    /// How a gap that grows along `slope` changes with a small turn about the centre, and a small shift.
    pub fn response(&self, pair: &Pair, slope: &Vector3<f32>) -> Vector6<f64> {
        let turn = (pair.place - self.centre).cross(slope);
        Vector6::new(turn.x, turn.y, turn.z, slope.x, slope.y, slope.z).cast()
    }
}

pub fn mean([one, other]: &[Vector3<f32>; 2]) -> Vector3<f32> {
    (one + other) * 0.5
}
