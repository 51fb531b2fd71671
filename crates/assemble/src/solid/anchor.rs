//! The places that vote for a pose.

use nalgebra::{Matrix3, Rotation3};
use selvedge_geometry::spread;

use super::body::Body;
use super::nearby::thinned;
use super::surfel::{Direction, Motion, Place, across};

const FACE_SPACING: f32 = 2.2;
/// Bounds the work on a very large piece.
const MOST_ANCHORS: usize = 6000;
/// Nearer to a crease than this, a face is rounded by wear.
const LEAST_MARGIN: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Frames along the edges, which serve where a wall is thin.
    Edges,
    /// Points of the faces, which serve where the edges are lost in ornament.
    Faces,
}

#[derive(Clone, Copy)]
pub struct Anchor {
    pub place: Place,
    /// What poses turn about: an edge's original surface normal, or a face's broad normal.
    pub axis: Direction,
    /// Where bearings are measured from.
    pub zero: Direction,
    /// The normal of the broken face just here.
    pub face: Direction,
    pub log_thickness: f32,
}

impl Anchor {
    pub fn frame(&self) -> Motion {
        let axes = Matrix3::from_columns(&[self.zero, self.axis.cross(&self.zero), self.axis]);
        Motion::from_parts(self.place.coords.into(), Rotation3::from_matrix_unchecked(axes))
    }
}

impl Kind {
    /// With `sense` 1, the body's own anchors. With −1, those of a cast of its breaks, which a neighbour's must match.
    pub fn anchors(self, body: &Body, sense: f32) -> Vec<Anchor> {
        let all: Vec<Anchor> = match self {
            Self::Edges => (body.rim.frames.iter())
                .map(|frame| Anchor {
                    place: frame.place,
                    axis: frame.skin,
                    zero: frame.outward * sense,
                    face: frame.face * sense,
                    log_thickness: frame.thickness.map_or(0.0, f32::ln),
                })
                .collect(),
            Self::Faces => {
                let anchor = |&index: &u32| {
                    let surfel = &body.coarse.surfels[index as usize];
                    let axis = (surfel.normal - body.coarse.bumps[index as usize]) * sense;
                    let zero = across(&Direction::zeros(), &axis);
                    Anchor { place: surfel.place, axis, zero, face: surfel.normal * sense, log_thickness: 0.0 }
                };
                let inner = body.probes.iter().filter(|&&index| body.margins[index as usize] > LEAST_MARGIN);
                thinned(&inner.map(anchor).collect::<Vec<_>>(), FACE_SPACING, |anchor| anchor.place, |_, _| true)
            }
        };
        spread(all.len(), MOST_ANCHORS).map(|index| all[index]).collect()
    }
}
