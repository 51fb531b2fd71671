//! Surfels of one scan paired with the nearest of the other, and what each pair says about the pose.

use nalgebra::{Isometry3, IsometryMatrix3, Point3, Vector3, Vector6};
use rayon::prelude::*;
use selvedge_geometry::{DEVIATIONS_PER_MEDIAN, median, spread};

use crate::level::Level;
use crate::normal_coherence::coherence;
use crate::pyramid::Couple;

/// A surfel farther than this along the surface from its nearest lies beyond the other scan's edge.
const FARTHEST_ALONG_IN_CELLS: f32 = 0.85;
/// Lighter pairs rest on a point or two, and say little of how well the surfaces fit.
const SURE_WEIGHT: f32 = 0.25;
const PAIRS_IN_A_TASK: usize = 600;

/// In the fixed scan's frame. Each array holds the moving scan's value, then the fixed scan's.
#[derive(Clone, Copy)]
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

impl Pair {
    /// Of two places that lie in these cells. `None` where the first is beyond the fixed scan's edge.
    #[inline]
    fn new(
        (moving, fixed): (&Level, &Level),
        cells: [usize; 2],
        pose: &IsometryMatrix3<f32>,
        [place, partner]: [Point3<f32>; 2],
    ) -> Option<Self> {
        let (ours, theirs, offset) = (&moving.surfels[cells[0]], &fixed.surfels[cells[1]], place - partner);
        let along_squared = offset.norm_squared() - offset.dot(&theirs.normal).powi(2);
        let weight = ours.weight * theirs.weight.sqrt();
        if weight == 0.0 || along_squared > (FARTHEST_ALONG_IN_CELLS * fixed.cell_size).powi(2) {
            return None;
        }
        let normal = pose * ours.normal;
        let normals = [normal * normal.dot(&theirs.normal).signum(), theirs.normal];
        let tone_slopes = [pose * ours.tone_slope, theirs.tone_slope];
        let between_cells = pose * moving.cells[cells[0]].centre - fixed.cells[cells[1]].centre;
        Some(Self {
            place,
            normals,
            tone_slopes,
            gap: offset.dot(&mean(&normals)),
            tone_gap: theirs.tone + between_cells.dot(&mean(&tone_slopes)) - ours.tone,
            coherence: coherence(&normal, &theirs.normal),
            weight,
        })
    }
}

pub struct Pairs {
    pub pairs: Vec<Pair>,
    /// The weight of all that were tried, paired or not.
    pub tried: f32,
    pub centre: Point3<f32>,
    pub cell_size: f32,
    pub is_coloured: bool,
}

/// What is paired.
#[derive(Clone, Copy)]
pub enum Grain {
    /// The surfels of this level, which average noise away.
    Surfels(usize),
    /// The scans' own points, which keep every sharp detail. Their normals and tones are those of the finest surfels.
    Points,
}

impl Pairs {
    /// Pairs up to `most` of the moving scan's surfels or points with the fixed scan's. Surfels look about `reach`
    /// cells away.
    pub fn find(couple: Couple, grain: Grain, pose: &Isometry3<f64>, reach: f32, most: usize) -> Self {
        let pose = IsometryMatrix3::from_parts(pose.translation, pose.rotation.to_rotation_matrix()).cast::<f32>();
        match grain {
            Grain::Surfels(level) => {
                let levels @ (moving, fixed) = couple.level(level);
                let chosen = spread(moving.cells.len(), most).filter(|&index| moving.surfels[index].weight > 0.0);
                let chosen: Vec<_> = chosen.collect();
                let tried = chosen.iter().map(|&index| moving.surfels[index].weight).sum();
                Self::gathered(levels, &chosen, tried, |index| {
                    let place = pose * moving.cells[index].centre;
                    let nearest = fixed.nearest(&place, reach)?;
                    Pair::new(levels, [index, nearest], &pose, [place, fixed.cells[nearest].centre])
                })
            }
            Grain::Points => {
                let levels @ (moving, _) = couple.level(couple.finest());
                let chosen: Vec<_> = spread(couple.moving.points.len(), most).collect();
                Self::gathered(levels, &chosen, chosen.len() as f32, |index| {
                    let point = &couple.moving.points[index];
                    let place = pose * point;
                    let (nearest, cell) = couple.fixed.nearest_point(&place)?;
                    Pair::new(levels, [moving.nearest(point, 0.0)?, cell], &pose, [place, nearest])
                })
            }
        }
    }

    fn gathered(
        (moving, fixed): (&Level, &Level),
        chosen: &[usize],
        tried: f32,
        pair_up: impl Fn(usize) -> Option<Pair> + Sync,
    ) -> Self {
        let pair_all = |chunk: &[usize]| {
            let mut pairs = Vec::with_capacity(chunk.len());
            pairs.extend(chunk.iter().filter_map(|&index| pair_up(index)));
            pairs
        };
        let mut pairs = match chosen.len() {
            ..=PAIRS_IN_A_TASK => pair_all(chosen),
            _ => chosen.par_chunks(PAIRS_IN_A_TASK).map(pair_all).collect::<Vec<_>>().concat(),
        };
        let is_coloured = moving.is_coloured && fixed.is_coloured;
        if is_coloured {
            let exposure = median(&mut pairs.iter().map(|pair| pair.tone_gap).collect::<Vec<_>>());
            pairs.iter_mut().for_each(|pair| pair.tone_gap -= exposure);
        }
        let centre = pairs.iter().map(|pair| pair.place.coords).sum::<Vector3<f32>>() / pairs.len().max(1) as f32;
        Self { pairs, tried, centre: centre.into(), cell_size: fixed.cell_size, is_coloured }
    }

    /// The standard deviation of a gap, unmoved by outliers.
    pub fn deviation(&self, gap: impl Fn(&Pair) -> f32) -> f32 {
        let sure = self.pairs.iter().step_by(self.pairs.len() / 600 + 1).filter(|pair| pair.weight > SURE_WEIGHT);
        let sizes = sure.map(|pair| gap(pair).abs());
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
