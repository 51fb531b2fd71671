//! How two pieces that lie near each other press together, and whether they overlap. `unit` is the length of a unit.

use nalgebra::{Point3, Vector3};

use super::face::Face;
use super::fit::{Touch, touch};
use super::motion::{Motion, Planar, in_space};
use super::sides::Side;
use crate::{Pose, Push, Spot};

/// Pieces overlap when more than this area, in square units, lies deeper than loose threads and stretch explain.
const OVERLAP_AREA: f32 = 25.0;
const OVERLAP_DEPTH: f32 = 3.0;
/// One in so many points of a rim pushes, with this weight, so that a seam of usual length is stiffer than a join.
const POINTS_A_PUSH: usize = 3;
const PUSH_WEIGHT: f32 = 1.5;
const FAINTEST_PUSH: f32 = 0.03;

/// Towards an even `gap`, from where the rims are off it by about `reach` or less.
pub fn pushes([a, b]: [&Side; 2], a_from_b: Motion, gap: f32, reach: f32, unit: f64) -> Vec<Push> {
    let push = |touch: Touch| {
        let short = gap - touch.distance;
        let drawn = touch.weight() / (1.0 + (short / reach).powi(2)).powi(2);
        let weight = if touch.distance < 0.0 { drawn.max(1.0) } else { drawn };
        let place = a.piece_from_face * Point3::from(in_space(touch.place) * unit);
        let spot = Spot { place, normal: a.piece_from_face * in_space(touch.normal) };
        (weight > FAINTEST_PUSH).then(|| Push {
            spot,
            length: f64::from(short) * unit,
            weight: f64::from(weight * PUSH_WEIGHT),
        })
    };
    let points = b.face.rim.points.iter().step_by(POINTS_A_PUSH);
    points.filter_map(|&point| push(touch(&a.face.rim, a_from_b, point)?)).collect()
}

/// The pose is between the pieces, and may turn one over.
pub fn overlap([a, b]: [&Side; 2], a_from_b: &Pose, unit: f64) -> bool {
    let pose = a.piece_from_face.inv_mul(&(a_from_b * b.piece_from_face));
    let (motion, is_over) = (Motion::of(&pose, unit), (pose * Vector3::z()).z < 0.0);
    let mirrored = |place: Planar| if is_over { place.conj() } else { place };
    intrudes(&a.face, &b.face, |place| motion * mirrored(place))
        || intrudes(&b.face, &a.face, |place| mirrored(motion.inverse() * place))
}

/// The centre is tried as well as the rim, which catches two outlines that coincide.
fn intrudes(host: &Face, guest: &Face, host_from_guest: impl Fn(Planar) -> Planar) -> bool {
    let depth = |place: Planar| (-host.rim.distance(host_from_guest(place)) - OVERLAP_DEPTH).max(0.0);
    let on_rim: f32 = guest.rim.points.iter().step_by(2).map(|point| depth(point.place)).sum();
    on_rim * 2.0 * guest.rim.step > OVERLAP_AREA
        || (guest.rim.distance(Planar::ZERO) < 0.0 && depth(Planar::ZERO) > 0.0)
}
