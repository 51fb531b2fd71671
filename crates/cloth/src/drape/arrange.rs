//! Starting places for pieces that come with a rigid hint, as GarmentCode's do.
//!
//! The hints are right above the armpits and along the arms. Below, skirts and trousers are often left hanging well
//! under the seam that they belong to, and would drag the bodice down with them as they were sewn.

use nalgebra::{DMatrix, DVector, Point3};
use selvedge_geometry::Bounds;
use selvedge_pattern::{PatternMesh, Place};

use super::garment::classes;
use crate::DrapeError;
use crate::lanes::Vector;

/// As a share of a figure's height, for one that has no arms to tell by.
const USUAL_ARMPIT: f64 = 0.72;
/// Pieces whose tops are within this of the highest count as highest too.
const LEVEL_M: f32 = 0.02;
/// A hint further than this from the body's box is taken for a mistake of units.
const FURTHEST_M: f64 = 1.0;

pub struct Arrangement {
    pub positions: Vec<Vector>,
    /// For each piece, whether it hangs round the trunk from below the armpits, so that the arms are only in its way.
    pub skirts: Vec<bool>,
}

/// `body` is its box, with the height of its armpits if it has arms, and `tallness` is its stature over that
/// which the hints were made for.
pub fn arrange(
    mesh: &PatternMesh,
    body: Option<(Bounds, Option<f32>)>,
    tallness: f64,
) -> Result<Arrangement, DrapeError> {
    let mut positions = hinted(mesh)?;
    let top = positions.iter().map(|position| position.y).fold(0.0, f32::max);
    positions.iter_mut().for_each(|position| position.y += top * (tallness as f32 - 1.0));
    let Some((bounds, armpit)) = body else {
        return Ok(Arrangement { positions, skirts: vec![false; mesh.pieces.len()] });
    };
    let mut extents = Vec::new();
    for piece in &mesh.pieces {
        let points = positions[piece.vertices.clone()].iter().map(|at| Point3::from(at.cast()));
        let extent = Bounds::around(points).unwrap_or(bounds);
        let away_m = (extent.min - bounds.max).sup(&(bounds.min - extent.max)).max();
        if away_m > FURTHEST_M {
            return Err(DrapeError::FarFromBody { piece: piece.name.clone(), away_m });
        }
        extents.push(extent);
    }
    let armpit = armpit.map_or(bounds.min.y + USUAL_ARMPIT * bounds.size().y, f64::from);
    let skirts = skirts_of(mesh, &extents, armpit, bounds.centre().x);
    for (piece, rise) in mesh.pieces.iter().zip(rises(mesh, &positions, &held(mesh, &extents, &skirts))) {
        positions[piece.vertices.clone()].iter_mut().for_each(|position| position.y += rise);
    }
    Ok(Arrangement { positions, skirts })
}

fn hinted(mesh: &PatternMesh) -> Result<Vec<Vector>, DrapeError> {
    let mut positions = Vec::with_capacity(mesh.flat.len());
    for piece in &mesh.pieces {
        let Place::Rigid(body_from_flat) = piece.place else { return Err(DrapeError::Unplaced(piece.name.clone())) };
        let flat = mesh.flat[piece.vertices.clone()].iter().map(|at| Point3::new(at.x, at.y, 0.0));
        positions.extend(flat.map(|at| (body_from_flat * at).coords.cast()));
    }
    Ok(positions)
}

/// For each stitch, the two pieces that it joins.
fn joins(mesh: &PatternMesh) -> impl Iterator<Item = [usize; 2]> {
    mesh.sewn().map(|pair| pair.map(|vertex| mesh.piece_of(vertex)))
}

/// Low pieces that are sewn into a group on both sides of the body's middle. Cuffs are low too, but keep to one side.
fn skirts_of(mesh: &PatternMesh, extents: &[Bounds], armpit: f64, middle: f64) -> Vec<bool> {
    let is_low = |piece: usize| extents[piece].max.y < armpit;
    let (group_of, groups) = classes(extents.len(), joins(mesh).filter(|pair| pair.iter().all(|&piece| is_low(piece))));
    let mut sides = vec![[false; 2]; groups];
    for (extent, &group) in extents.iter().zip(&group_of) {
        sides[group as usize][0] |= extent.min.x < middle;
        sides[group as usize][1] |= extent.max.x > middle;
    }
    (0..extents.len()).map(|piece| is_low(piece) && sides[group_of[piece] as usize] == [true; 2]).collect()
}

/// All but skirts stay where they are. A skirt that is sewn to nothing else hangs from its highest pieces.
fn held(mesh: &PatternMesh, extents: &[Bounds], skirts: &[bool]) -> Vec<bool> {
    let (garment_of, garments) = classes(extents.len(), joins(mesh));
    let mut tops = vec![f64::MIN; garments];
    for (extent, &garment) in extents.iter().zip(&garment_of) {
        tops[garment as usize] = tops[garment as usize].max(extent.max.y);
    }
    let is_highest = |piece: usize| extents[piece].max.y > tops[garment_of[piece] as usize] - f64::from(LEVEL_M);
    (0..extents.len()).map(|piece| !skirts[piece] || is_highest(piece)).collect()
}

/// How far to raise each piece so that its stitches are level, by least squares.
fn rises(mesh: &PatternMesh, positions: &[Vector], held: &[bool]) -> Vec<f32> {
    let (mut matrix, mut gaps) = (DMatrix::<f64>::identity(held.len(), held.len()) * 1e-6, DVector::zeros(held.len()));
    for (pair, [one, other]) in mesh.sewn().zip(joins(mesh)) {
        let gap = f64::from(positions[pair[1] as usize].y - positions[pair[0] as usize].y);
        for (piece, across, gap) in [(one, other, gap), (other, one, -gap)].into_iter().filter(|end| !held[end.0]) {
            matrix[(piece, piece)] += 1.0;
            matrix[(piece, across)] -= if held[across] { 0.0 } else { 1.0 };
            gaps[piece] += gap;
        }
    }
    let solved = matrix.cholesky().map_or_else(|| DVector::zeros(held.len()), |factors| factors.solve(&gaps));
    solved.iter().map(|&rise| rise as f32).collect()
}
