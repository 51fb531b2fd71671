//! The places that vote for a pose, and what two of them look like together whatever the pose.

use std::f32::consts::TAU;

use nalgebra::{Matrix3, Rotation3};
use selvedge_geometry::spread;

use super::body::Body;
use super::nearby::{Neighbours, thinned};
use super::surfel::{Direction, Motion, Place, across};

const FACE_SPACING: f32 = 2.2;
/// Bounds the work on a very large piece.
const MOST_ANCHORS: usize = 6000;
/// A measure that differs by its usual error differs by this much once it is a byte.
const STEPS_AN_ERROR: f32 = 12.0;
const RING_WIDTH: f32 = 2.0;
const LONGEST_SPAN: f32 = 36.0;
/// From this group on, a face's anchor is paired with an edge.
pub const BOUNDING: u8 = 32;
pub const GROUPS: usize = 4 * (LONGEST_SPAN / RING_WIDTH) as usize + 4;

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
    /// What poses turn about: an edge's original surface normal, or a face's normal.
    axis: Direction,
    /// Where bearings are measured from.
    zero: Direction,
    /// The normal of an edge's broken face.
    face: Direction,
    log_thickness: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Feature {
    /// The first three sort the features.
    pub measures: [u8; 8],
    /// Only features of one group can be alike.
    pub group: u8,
    /// Of the second anchor round the first, in 256ths of a turn.
    pub bearing: u8,
    pub anchor: u16,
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
                let inner = body.probes.iter().filter(|&&index| body.margins[index as usize] > 1.0);
                thinned(&inner.map(anchor).collect::<Vec<_>>(), FACE_SPACING, |anchor| anchor.place, |_, _| true)
            }
        };
        spread(all.len(), MOST_ANCHORS).map(|index| all[index]).collect()
    }

    /// The features that each of `firsts` makes with the anchors round it, and a face's with the edges that bound it:
    /// up to `most` of each sort, in the order of `firsts`.
    pub fn features(
        self,
        body: &Body,
        sense: f32,
        anchors: &[Anchor],
        firsts: impl Iterator<Item = usize>,
        most: usize,
    ) -> Vec<Feature> {
        let span = if self == Self::Edges { LONGEST_SPAN } else { 20.0 };
        let edges = if self == Self::Edges { Vec::new() } else { Self::Edges.anchors(body, sense) };
        let finder = |anchors: &[Anchor]| Neighbours::new(anchors.iter().map(|anchor| anchor.place), span / 2.0);
        let (among_anchors, among_edges) = (finder(anchors), finder(&edges));
        let (mut features, mut seconds) = (Vec::new(), Vec::new());
        for index in firsts {
            let first = &anchors[index];
            seconds.clear();
            among_anchors.within(&first.place, span, |second, _| {
                if self.may_share_a_seam(first, &anchors[second]) {
                    seconds.push(&anchors[second]);
                }
            });
            features.extend(spread(seconds.len(), most).map(|at| self.feature(first, seconds[at], index as u16)));
            seconds.clear();
            among_edges.within(&first.place, span, |second, squared| {
                if squared > 9.0 && edges[second].face.dot(&first.axis) > 0.5 {
                    seconds.push(&edges[second]);
                }
            });
            features.extend(spread(seconds.len(), most).map(|at| bounding(first, seconds[at], index as u16)));
        }
        features
    }

    fn may_share_a_seam(self, first: &Anchor, second: &Anchor) -> bool {
        let (offset, likeness) = (second.place - first.place, first.axis.dot(&second.axis));
        let has_a_bearing = offset.norm_squared() - offset.dot(&first.axis).powi(2) > 3.5_f32.powi(2);
        has_a_bearing
            && match self {
                Self::Edges => likeness.abs() > 0.5 && first.face.dot(&second.face) > -0.1,
                Self::Faces => likeness > 0.4,
            }
    }

    fn feature(self, first: &Anchor, second: &Anchor, anchor: u16) -> Feature {
        let offset = second.place - first.place;
        let (length, is_opposite) = (offset.norm(), first.axis.dot(&second.axis) < 0.0);
        let (chord, second_axis) = (offset / length, if is_opposite { -second.axis } else { second.axis });
        let (rise, second_rise) = (first.axis.dot(&chord), second_axis.dot(&chord));
        let twist = first.axis.cross(&second_axis).dot(&chord);
        let [ahead, aside] = [first.zero, first.axis.cross(&first.zero)].map(|axis| axis.dot(&chord));
        let ring = (length / RING_WIDTH) as u8;
        // Each is divided by its usual error.
        let (measures, group) = match self {
            Self::Edges => (
                [
                    first.face.dot(&chord) / 0.2,
                    second.face.dot(&chord) / 0.2,
                    rise / 0.08,
                    (rise + second_rise) / 0.12,
                    twist / 0.1,
                    second.face.dot(&second_axis.cross(&chord)) / 0.2,
                    second.face.dot(&second_axis) / 0.3,
                    (second.log_thickness - 1.5).min(1.0) / 0.25,
                ],
                4 * ring + 2 * u8::from(is_opposite) + u8::from(aside > 0.0),
            ),
            Self::Faces => {
                let error = 0.085;
                let bump = second.face - second.axis;
                (
                    [
                        rise / error,
                        second_rise / error,
                        twist / error / 1.3,
                        (rise - second_rise) / error / 1.5,
                        bump.dot(&chord) / 0.15,
                        bump.dot(&second.axis.cross(&chord)) / 0.15,
                        0.0,
                        0.0,
                    ],
                    ring,
                )
            }
        };
        let bearing = (aside.atan2(ahead) * (256.0 / TAU) + 256.5) as i32 as u8;
        Feature { measures: measures.map(|value| (value * STEPS_AN_ERROR + 128.0) as u8), group, bearing, anchor }
    }
}

fn bounding(first: &Anchor, edge: &Anchor, anchor: u16) -> Feature {
    let offset = edge.place - first.place;
    let (length, chord) = (offset.norm(), offset.normalize());
    let side = first.axis.cross(&chord);
    let [ahead, aside] = [first.zero, first.axis.cross(&first.zero)].map(|axis| axis.dot(&chord));
    let measures = [
        first.axis.dot(&chord) / 0.1,
        edge.axis.dot(&side) / 0.28,
        edge.axis.dot(&first.axis) / 0.28,
        edge.axis.dot(&chord) / 0.28,
        edge.face.dot(&chord) / 0.25,
        edge.face.dot(&side) / 0.2,
        0.0,
        0.0,
    ];
    let bearing = (aside.atan2(ahead) * (256.0 / TAU) + 256.5) as i32 as u8;
    Feature {
        measures: measures.map(|value| (value * STEPS_AN_ERROR + 128.0) as u8),
        group: BOUNDING + (length / RING_WIDTH) as u8,
        bearing,
        anchor,
    }
}
