//! Maps of how well two joined pieces meet.

use rayon::prelude::*;
use selvedge_geometry::{Field, Mesh};

use super::body::Couple;
use super::edge::SAME_SKIN;
use super::pair::bodies;
use super::piece::Piece;
use crate::Pose;

/// The maps reach up to this far from the join.
const BAND: f32 = 5.0;

/// Both are over the moving scan's vertices, and NaN away from the join.
#[derive(Clone, Debug, PartialEq)]
pub struct SeamMaps {
    /// Between the broken faces, in the scans' units. Negative where they run into each other.
    pub gap: Field,
    /// 1 at best. On the break, the cosine between the opposed normals. On a band of the original surface beside it, the
    /// cosine between the two original surfaces.
    pub coherence: Field,
}

pub fn seam_maps(moving_scan: &Mesh, moving: &Piece, fixed: &Piece, fixed_from_moving: &Pose) -> SeamMaps {
    let (gap, coherence) = match bodies(moving, fixed) {
        Ok((moving, fixed)) => values(moving_scan, Couple { fixed: &fixed, moving: &moving }, fixed_from_moving),
        Err(_) => moving_scan.positions.iter().map(|_| (f32::NAN, f32::NAN)).unzip(),
    };
    SeamMaps { gap: Field::new("Gap", "", gap), coherence: Field::new("Normal coherence", "", coherence) }
}

fn values(scan: &Mesh, couple: Couple, pose: &Pose) -> (Vec<f32>, Vec<f32>) {
    let (motion, moving) = (couple.motion_between_frames(pose), couple.moving);
    let mut values = vec![(f32::NAN, f32::NAN); moving.fine.surfels.len()];
    let mut edges = Vec::new();
    couple.for_each_abutment(&couple.near_frames(&motion, BAND), &motion, |edge| {
        edges.push((&moving.rim.frames[edge.moving], couple.fixed.rim.frames[edge.fixed].skin.dot(&edge.moved.skin)));
    });
    for (value, surfel) in values.iter_mut().zip(&moving.fine.surfels) {
        let alike = edges.iter().filter(|(frame, _)| frame.skin.dot(&surfel.normal) > SAME_SKIN);
        let near = alike.map(|(frame, cosine)| ((frame.place - surfel.place).norm(), *cosine)).filter(|it| it.0 < BAND);
        value.1 = near.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(f32::NAN, |(_, cosine)| cosine.min(1.0));
    }
    // Unlike the ICP, this leaves out nothing that faces the other piece, however badly it fits.
    for (value, surfel) in values.iter_mut().zip(&moving.fine.surfels) {
        let (place, normal) = (motion * surfel.place, motion * surfel.normal);
        let Some((_, met)) = couple.fixed.fine.nearest(&place).or_else(|| couple.fixed.coarse.nearest(&place)) else {
            continue;
        };
        let (opposition, gap) = (-met.normal.dot(&normal), met.height_of(&place));
        if opposition > 0.0 && gap.abs() < BAND && (place - met.place).norm() < gap.abs() + 1.0 {
            *value = (gap * moving.unit as f32, opposition.min(1.0));
        }
    }
    let at_vertex = |vertex: usize| {
        moving
            .fine
            .table
            .nearest(&moving.in_frame(&scan.point(vertex)))
            .map_or((f32::NAN, f32::NAN), |index| values[index])
    };
    (0..scan.positions.len()).into_par_iter().map(at_vertex).unzip()
}
