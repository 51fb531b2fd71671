//! From the armhole to the wrist, in rings of ten nodes that start on the arm's outer side.

use nalgebra::{Point3, Rotation3, Vector3};

use super::{hand, hinge_share};
use crate::cage::{Cage, Limb, Node};
use crate::sizing::{Sizing, interpolate, ramp};

const SHOULDER: [f64; 3] = [17.2, 135.0, -2.1];
const ELBOW: f64 = 29.0;
const WRIST: f64 = 53.5;

/// Distance from the shoulder; how much further along the inner side is; the radii outwards, inwards, forwards and
/// backwards; and how much of the shoulder's turn the ring follows.
const RINGS: [(f64, f64, [f64; 4], f64); 11] = [
    (3.8, 3.4, [5.0, 3.8, 5.3, 5.5], 0.7),
    (9.0, 1.9, [5.0, 3.8, 5.1, 5.2], 0.97),
    (14.5, 0.5, [4.2, 3.9, 4.5, 4.7], 1.0),
    (20.5, 0.0, [3.8, 3.8, 4.2, 4.2], 1.0),
    (25.5, 0.0, [3.5, 3.5, 3.5, 3.6], 1.0),
    (29.0, 0.0, [3.5, 3.5, 3.3, 3.7], 1.0),
    (32.5, 0.0, [3.7, 3.6, 3.8, 3.6], 1.0),
    (37.5, 0.0, [3.6, 3.5, 3.9, 3.7], 1.0),
    (45.0, 0.0, [2.5, 2.5, 3.1, 3.0], 1.0),
    (50.8, 0.0, [1.9, 1.9, 2.6, 2.6], 1.0),
    (53.8, 0.0, [1.8, 1.8, 2.6, 2.6], 1.0),
];

/// Left between a lowered arm and the body, for the cloth of both.
const CLEARANCE: f64 = 1.6;

/// The left arm's joints, as it is drawn: straight, raised by [`Arm::DRAWN_RAISE_DEG`], with the palm inwards.
pub(crate) struct Arm {
    pub collar: Point3<f64>,
    pub shoulder: Point3<f64>,
    pub elbow: Point3<f64>,
    pub wrist: Point3<f64>,
    /// Any lower, and it would touch the body.
    pub least_raise_deg: f64,
}

impl Arm {
    pub const DRAWN_RAISE_DEG: f64 = 40.0;

    pub(super) fn new(sizing: &Sizing) -> Self {
        let shoulder = Point3::new(SHOULDER[0] * sizing.shoulders, sizing.height(SHOULDER[1]), SHOULDER[2]);
        let [elbow, wrist] = [ELBOW, WRIST].map(|along| shoulder + raised(0.0, along * sizing.arm_length(), 0.0));
        Self { collar: sizing.on_axis(137.0, SHOULDER[2]), shoulder, elbow, wrist, least_raise_deg: 0.0 }
    }

    /// The greatest half-width of the chest at the armpit.
    pub(super) fn room_for_chest(sizing: &Sizing) -> f64 {
        SHOULDER[0] * sizing.shoulders - 0.75 * RINGS[0].2[1] * sizing.arm
    }

    /// Finds how low the arm can hang beside a cage that holds the trunk and leg.
    pub(super) fn keep_clear_of(&mut self, body: &Cage, sizing: &Sizing) {
        let inner_radii = RINGS.map(|(along, _, radii, _)| (along, radii[1] * thickness(sizing, along)));
        let inner_radii = [&inner_radii[..], &[(WRIST + hand::LENGTH, hand::CURL)]].concat();
        let raise_to_clear = |node: &Node| {
            let (out, down) = (node.at.x - self.shoulder.x, self.shoulder.y - node.at.y);
            let room = interpolate(&inner_radii, down / sizing.arm_length()) + CLEARANCE;
            (down > 12.0).then(|| out.atan2(down) + (room / out.hypot(down)).min(1.0).asin())
        };
        self.least_raise_deg = body.nodes.iter().filter_map(raise_to_clear).fold(0.0, f64::max).to_degrees();
    }

    /// Sets the arm into the armhole, and returns the node on top of its first ring.
    pub(super) fn draw(&self, cage: &mut Cage, sizing: &Sizing, armhole: &[u32; 10]) -> u32 {
        let first = cage.nodes.len() as u32;
        let mut last = *armhole;
        for (along, slant, [outer, inner, front, back], shoulder_share) in RINGS {
            let ring = std::array::from_fn(|step| {
                let (sine, cosine) = (36.0 * step as f64).to_radians().sin_cos();
                let size = thickness(sizing, along);
                let out = cosine * if cosine > 0.0 { outer } else { inner } * size;
                let forward = sine * if sine > 0.0 { front } else { back } * size;
                let along = (along - slant * cosine) * sizing.arm_length();
                let elbow_share = hinge_share(along - ELBOW * sizing.arm_length(), forward, 3.5);
                let at = self.shoulder + raised(out, along, forward);
                cage.add(Node { at, limb: Limb::Arm, shares: [1.0, shoulder_share, elbow_share] })
            });
            cage.tube(&last, &ring);
            last = ring;
        }
        hand::draw(cage, &last, |[out, along, forward]| {
            let at = self.wrist + raised(out, along, forward) * sizing.extremities;
            Node { at, limb: Limb::Arm, shares: [1.0; 3] }
        });
        first
    }
}

/// The factor on the arm's radii, which passes from the upper arm's to the hand's.
fn thickness(sizing: &Sizing, along: f64) -> f64 {
    sizing.arm + (sizing.extremities - sizing.arm) * 0.8 * ramp(22.0, WRIST, along)
}

/// From the arm's own directions to the figure's.
fn raised(out: f64, along: f64, forward: f64) -> Vector3<f64> {
    Rotation3::from_axis_angle(&Vector3::z_axis(), Arm::DRAWN_RAISE_DEG.to_radians())
        * Vector3::new(out, -along, forward)
}
