//! The convex edges of a piece, among which are the edges of its breaks.

use super::nearby::{Neighbours, thinned};
use super::surfel::{Direction, Place, Surfel};

const RADIUS: f32 = 3.2;
/// Two faces must be at least 37° apart.
const BLUNTEST: f32 = 0.8;
/// The mean of normals that hold two such faces is shorter than this.
const LONGEST_MEAN_NORMAL: f32 = 0.955;
const LEAST_FACE_SHARE: f32 = 0.22;
const SPACING: f32 = 1.3;
/// Distances from a crease are measured up to this.
pub const WIDEST_MARGIN: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Crease {
    /// Where the planes of the two faces meet.
    pub place: Place,
    pub normals: [Direction; 2],
    /// How much the normals scatter within the faces, as a share of the angle between them. Wear raises it.
    pub roundness: f32,
    /// The greatest is 0.5, for a seed that lies on the edge itself.
    balance: f32,
}

/// Looks round each of the `seeds`. `neighbours` finds the `fine` surfels.
pub fn creases(seeds: &[Surfel], fine: &[Surfel], neighbours: &Neighbours) -> Vec<Crease> {
    let mut around = Vec::new();
    let mut at_seed = |seed: &Surfel| {
        around.clear();
        neighbours.within(&seed.place, RADIUS, |index, _| around.push(&fine[index]));
        crease_among(&around, &seed.place)
    };
    let mut found: Vec<Crease> = seeds.iter().filter_map(&mut at_seed).collect();
    found.sort_by(|a, b| b.balance.total_cmp(&a.balance));
    thinned(&found, SPACING, |crease| crease.place, |_, _| true)
}

fn crease_among(around: &[&Surfel], seed: &Place) -> Option<Crease> {
    let total: f32 = around.iter().map(|surfel| surfel.area).sum();
    let mean = around.iter().map(|surfel| surfel.normal * surfel.area).sum::<Direction>() / total;
    if mean.norm() > LONGEST_MEAN_NORMAL {
        return None;
    }
    // The normals are split across the direction in which they vary most, found by power iteration.
    let mut split =
        around.iter().map(|it| it.normal - mean).max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))?;
    for _ in 0..2 {
        split = around.iter().map(|it| (it.normal - mean) * (it.area * (it.normal - mean).dot(&split))).sum();
    }
    let mut faces = [(0.0, Direction::zeros(), Direction::zeros()); 2];
    for surfel in around {
        let (area, offset, normal) = &mut faces[usize::from((surfel.normal - mean).dot(&split) > 0.0)];
        *area += surfel.area;
        *offset += (surfel.place - seed) * surfel.area;
        *normal += surfel.normal * surfel.area;
    }
    let balance = faces[0].0.min(faces[1].0) / total;
    let (offsets, normals) = (faces.map(|face| face.1 / face.0), faces.map(|face| face.2.normalize()));
    let (cosine, opening) = (normals[0].dot(&normals[1]), normals[0] - normals[1]);
    if !(balance > LEAST_FACE_SHARE
        && (-0.9..BLUNTEST).contains(&cosine)
        && (offsets[0] - offsets[1]).dot(&opening) > 0.0)
    {
        return None;
    }
    let [first, second] = [0, 1].map(|face| offsets[face].dot(&normals[face]));
    let shift =
        (normals[0] * (first - cosine * second) + normals[1] * (second - cosine * first)) / (1.0 - cosine * cosine);
    let scatter = 2.0 * (1.0 - (faces[0].2.norm() + faces[1].2.norm()) / total);
    let roundness = scatter.max(0.0).sqrt() / opening.norm();
    (shift.norm() < RADIUS).then_some(Crease { place: seed + shift, normals, roundness, balance })
}

/// How far each surfel is from a crease. `neighbours` finds the surfels.
pub fn margins(count: usize, neighbours: &Neighbours, creases: &[Crease]) -> Vec<f32> {
    let mut squares = vec![WIDEST_MARGIN.powi(2); count];
    for crease in creases {
        neighbours.within(&crease.place, WIDEST_MARGIN, |index, squared| squares[index] = squares[index].min(squared));
    }
    squares.into_iter().map(f32::sqrt).collect()
}
