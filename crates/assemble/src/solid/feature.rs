//! What two anchors of one body look like together, whatever its pose.

use std::f32::consts::TAU;

use selvedge_geometry::spread;

use super::anchor::{Anchor, Kind};
use super::body::Body;
use super::nearby::Neighbours;
use super::surfel::Direction;

/// A measure that differs by its usual error differs by this much once it is a byte.
const STEPS_AN_ERROR: f32 = 12.0;
const RING_WIDTH: f32 = 2.0;
/// Anchors pair up from where the direction between them is sure, to where few pairs would lie within one seam.
const SHORTEST_SPAN: f32 = 3.5;
const EDGE_SPAN: f32 = 36.0;
const FACE_SPAN: f32 = 20.0;
pub const GROUPS: usize = 4 * (EDGE_SPAN / RING_WIDTH) as usize + 4;
/// From this group on, a face's anchor is paired with an edge.
pub const BOUNDING: u8 = 32;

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

/// The features that each of `firsts` makes with the anchors round it, and a face's with the edges that bound it: up to
/// `most` of each sort, in the order of `firsts`.
pub fn features(
    (kind, body, sense): (Kind, &Body, f32),
    anchors: &[Anchor],
    firsts: impl Iterator<Item = usize>,
    most: usize,
) -> Vec<Feature> {
    let edges = if kind == Kind::Faces { Kind::Edges.anchors(body, sense) } else { Vec::new() };
    let sorts = match kind {
        Kind::Edges => vec![(Sort::AlongEdges, anchors, EDGE_SPAN)],
        Kind::Faces => vec![(Sort::OverAFace, anchors, FACE_SPAN), (Sort::FaceToEdge, &edges[..], FACE_SPAN)],
    };
    let finders: Vec<_> =
        sorts.iter().map(|(_, all, span)| Neighbours::new(all.iter().map(|it| it.place), span / 2.0)).collect();
    let (mut features, mut seconds) = (Vec::new(), Vec::new());
    for index in firsts {
        let first = &anchors[index];
        for (&(sort, all, span), finder) in sorts.iter().zip(&finders) {
            seconds.clear();
            finder.within(&first.place, span, |at, _| {
                seconds.extend(Some(&all[at]).filter(|it| sort.may_share_a_seam(first, it)))
            });
            features.extend(spread(seconds.len(), most).map(|at| sort.feature(first, seconds[at], index as u16)));
        }
    }
    features
}

#[derive(Clone, Copy)]
enum Sort {
    AlongEdges,
    OverAFace,
    /// Where a face is nearly flat, it is its outline that tells.
    FaceToEdge,
}

impl Sort {
    fn may_share_a_seam(self, first: &Anchor, second: &Anchor) -> bool {
        let (offset, likeness) = (second.place - first.place, first.axis.dot(&second.axis));
        offset.norm_squared() - offset.dot(&first.axis).powi(2) > SHORTEST_SPAN.powi(2)
            && match self {
                Self::AlongEdges => likeness.abs() > 0.5 && first.face.dot(&second.face) > -0.1,
                Self::OverAFace => likeness > 0.4,
                Self::FaceToEdge => second.face.dot(&first.axis) > 0.5,
            }
    }

    fn feature(self, first: &Anchor, second: &Anchor, anchor: u16) -> Feature {
        let offset = second.place - first.place;
        let (chord, ring) = (offset.normalize(), (offset.norm() / RING_WIDTH) as u8);
        let [ahead, aside] = [first.zero, first.axis.cross(&first.zero)].map(|axis| axis.dot(&chord));
        // The two edges of a wall face opposite ways.
        let is_opposite = first.axis.dot(&second.axis) < 0.0;
        let group = match self {
            Self::AlongEdges => 4 * ring + 2 * u8::from(is_opposite) + u8::from(aside > 0.0),
            Self::OverAFace => ring,
            Self::FaceToEdge => BOUNDING + ring,
        };
        let measures =
            self.measures(first, second, &chord, is_opposite).map(|value| (value * STEPS_AN_ERROR + 128.0) as u8);
        Feature { measures, group, bearing: (aside.atan2(ahead) * (256.0 / TAU) + 256.5) as i32 as u8, anchor }
    }

    /// Each is divided by its usual error.
    fn measures(self, first: &Anchor, second: &Anchor, chord: &Direction, is_opposite: bool) -> [f32; 8] {
        let second_axis = if is_opposite { -second.axis } else { second.axis };
        let (rise, second_rise) = (first.axis.dot(chord), second_axis.dot(chord));
        let twist = first.axis.cross(&second_axis).dot(chord);
        match self {
            Self::AlongEdges => [
                first.face.dot(chord) / 0.2,
                second.face.dot(chord) / 0.2,
                rise / 0.08,
                (rise + second_rise) / 0.12,
                twist / 0.1,
                second.face.dot(&second_axis.cross(chord)) / 0.2,
                second.face.dot(&second_axis) / 0.3,
                // Capped, so that a thick wall with no parallel back is like any other thick one.
                (second.log_thickness - 1.5).min(1.0) / 0.25,
            ],
            Self::OverAFace => {
                let bump = second.face - second.axis;
                let [along, aside] = [*chord, second.axis.cross(chord)].map(|way| bump.dot(&way) / 0.15);
                [rise / 0.085, second_rise / 0.085, twist / 0.11, (rise - second_rise) / 0.13, along, aside, 0.0, 0.0]
            }
            Self::FaceToEdge => {
                let side = first.axis.cross(chord);
                let [aside, up, along] = [side, first.axis, *chord].map(|way| second.axis.dot(&way) / 0.28);
                [rise / 0.1, aside, up, along, second.face.dot(chord) / 0.25, second.face.dot(&side) / 0.2, 0.0, 0.0]
            }
        }
    }
}
