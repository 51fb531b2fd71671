//! A relaxed hand, with its fingers together so that it slips through a sleeve.
//!
//! Points are given from the wrist: towards the back of the hand, along it, and towards the thumb.

use crate::cage::{Cage, Node};

pub(super) const LENGTH: f64 = 17.5;
/// How far the fingertips curl to the palm's side of the arm's axis.
pub(super) const CURL: f64 = 3.8;

/// Distance from the wrist, the heights of the back and of the palm, half the width, and how much the back is arched.
const PALM: [[f64; 5]; 3] = [[2.6, 1.6, -2.1, 3.1, 0.9], [6.0, 1.6, -1.5, 3.8, 0.8], [9.3, 1.3, -1.0, 3.8, 0.5]];

/// Where the nodes of a ring lie across the hand, and whether on its back.
#[rustfmt::skip]
const ACROSS: [(f64, bool); 10] = [
    (0.0, true), (0.5, true), (1.0, true), (1.0, false), (0.5, false),
    (0.0, false), (-0.5, false), (-1.0, false), (-1.0, true), (-0.5, true),
];

/// From the forefinger: its corners in the knuckles' ring, where across the hand it starts and ends, its length, and
/// how far it bends in degrees.
const FINGERS: [([usize; 4], [f64; 2], f64, f64); 4] = [
    ([1, 2, 3, 4], [2.85, 2.45], 7.7, 30.0),
    ([0, 1, 4, 5], [0.95, 0.75], 8.5, 37.0),
    ([9, 0, 5, 6], [-0.95, -0.95], 8.0, 43.0),
    ([8, 9, 6, 7], [-2.85, -2.7], 6.4, 47.0),
];

/// The centre of each of the thumb's rings, and half its thickness.
const THUMB: [([f64; 3], f64); 4] =
    [([-1.1, 4.5, 4.9], 1.25), ([-1.8, 7.0, 5.6], 1.1), ([-2.3, 9.3, 5.4], 1.0), ([-2.5, 10.9, 5.0], 0.7)];

pub(super) fn draw(cage: &mut Cage, wrist: &[u32; 10], node: impl Fn([f64; 3]) -> Node) {
    let [heel, middle, knuckles] = PALM.map(|[along, back, palm, half_width, arch]| {
        ACROSS.map(|(across, on_back)| {
            let edge = across * across;
            let height = if on_back { back - arch * edge } else { palm + 0.1 * edge };
            let set_back = along * (0.05 * edge - 0.03 * across);
            cage.add(node([height, along - set_back, across * half_width]))
        })
    });
    cage.tube(wrist, &heel);
    // The thumb takes the place of one quadrilateral.
    cage.strip(&[&heel[3..], &heel[..3]].concat(), &[&middle[3..], &middle[..3]].concat());
    cage.tube(&middle, &knuckles);

    let thumb = THUMB.iter().zip([55.0_f64, 12.0, 0.0, 0.0]).map(|(&([x, y, z], half), splay_deg)| {
        let (sine, cosine) = splay_deg.to_radians().sin_cos();
        [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
            .map(|(up, out)| node([x + up * half, y - out * half * sine, z + out * half * cosine]))
    });
    digit(cage, [heel[2], heel[3], middle[3], middle[2]], thumb);

    for (corners, [start, end], length, bend_deg) in FINGERS {
        let (mut height, mut along, mut done) = (0.1 - 0.03 * start * start, 9.3 - 0.03 * start * (start - 2.4), 0.0);
        let rings = [(0.14, 1.0), (0.45, 0.98), (0.78, 0.86), (1.0, 0.68)].map(|(share, half): (f64, f64)| {
            let (sine, cosine) = (bend_deg * share).to_radians().sin_cos();
            height -= (share - done) * length * sine;
            along += (share - done) * length * cosine;
            done = share;
            let across = start + (end - start) * share;
            [(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(up, side)| {
                node([height + up * half * cosine, along + up * half * sine, across + side * half * 0.88])
            })
        });
        digit(cage, corners.map(|corner| knuckles[corner]), rings);
    }
}

/// Draws a finger or thumb out of the opening `root`.
fn digit(cage: &mut Cage, root: [u32; 4], rings: impl IntoIterator<Item = [Node; 4]>) {
    let tip = rings.into_iter().fold(root, |last, ring| {
        let ring = ring.map(|node| cage.add(node));
        cage.tube(&last, &ring);
        ring
    });
    cage.quads.push(tip);
}
