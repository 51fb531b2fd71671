//! The cage of the figure's left half, drawn ring by ring in centimetres for a stature of 170.
//!
//! The numbers are those of a sculptor's eye, not of a survey. Whatever the sizing, the cage has the same nodes and
//! quadrilaterals in the same order.

mod arm;
mod hand;
mod leg;
mod trunk;

use nalgebra::{Point3, Vector3};

use crate::cage::Cage;
use crate::sizing::Sizing;
pub(crate) use arm::Arm;
pub(crate) use leg::Leg;

pub(crate) struct Anatomy {
    pub cage: Cage,
    pub arm: Arm,
    pub leg: Leg,
    /// The base of the neck, and the joint of the skull.
    pub neck: [Point3<f64>; 2],
    pub head: Point3<f64>,
    /// Where the girths of [`crate::measurements::FITTED`] are taken: a centre and an axis.
    pub tapes: [(Point3<f64>, Vector3<f64>); 6],
    pub crown: u32,
    pub crotch: u32,
    /// The tip of the left shoulder lies between these nodes.
    pub shoulder_tip: [u32; 2],
}

impl Anatomy {
    pub fn new(sizing: &Sizing) -> Self {
        let mut cage = Cage::default();
        let (mut arm, leg) = (Arm::new(sizing), Leg::new(sizing));
        let trunk = trunk::draw(&mut cage, sizing, &leg);
        let crotch = leg.draw(&mut cage, sizing, &trunk.hem);
        arm.keep_clear_of(&cage, sizing);
        let top_of_arm = arm.draw(&mut cage, sizing, &trunk.armhole);
        let level = |y, z| (sizing.on_axis(y, z), Vector3::y());
        Self {
            cage: cage.mirrored(),
            neck: [sizing.on_axis(143.5, -2.4), sizing.on_axis(152.5, -0.5)],
            head: sizing.on_axis(159.5, 0.8),
            tapes: [
                level(122.0, 0.5),
                level(107.5, 1.5),
                level(86.5, -1.5),
                (sizing.on_axis(147.0, -1.6), Vector3::new(0.0, 0.92, 0.39)),
                (arm.shoulder.lerp(&arm.elbow, 0.5), arm.elbow - arm.shoulder),
                (Point3::new(leg.hip.x, sizing.height(74.0), 0.0), Vector3::y()),
            ],
            crown: trunk.crown,
            crotch,
            shoulder_tip: [trunk.armhole[0], top_of_arm],
            arm,
            leg,
        }
    }
}

/// A ring round the trunk, head or leg, which may slant.
#[derive(Clone, Copy)]
struct Oval {
    /// Height and depth of the foremost point.
    front: [f64; 2],
    /// Height and depth of the hindmost point.
    back: [f64; 2],
    half_width: f64,
    /// How far the outer side is above the middle of `front` and `back`.
    lift: f64,
    /// How nearly the front and the back halves are square: 0 is an ellipse, 1 a box, and less than 0 pointed.
    fullness: [f64; 2],
}

const fn oval(front: [f64; 2], back: [f64; 2], half_width: f64, lift: f64, fullness: [f64; 2]) -> Oval {
    Oval { front, back, half_width, lift, fullness }
}

impl Oval {
    /// The point `degrees` from the front, by way of +X.
    fn point(&self, degrees: f64) -> Point3<f64> {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let swell =
            1.0 + self.fullness[usize::from(cosine < 0.0)] * (2.0_f64.sqrt() - 1.0) * (2.0 * sine * cosine).powi(2);
        let [y, z] = [0, 1].map(|i| self.back[i] + (self.front[i] - self.back[i]) * (1.0 + cosine * swell) / 2.0);
        Point3::new(self.half_width * sine * swell, y + self.lift * sine * sine.abs(), z)
    }
}

/// How much of a hinge's turn a point follows that is `beyond` it along the limb, and `inside` the bend.
///
/// The share goes by the angle seen from the hinge, so the inside closes like a fan and does not fold over itself.
fn hinge_share(beyond: f64, inside: f64, radius: f64) -> f64 {
    let (spread_deg, reach) = if inside > 0.0 { (72.0, inside) } else { (50.0, -inside) };
    let seen_deg = beyond.atan2(reach.hypot(0.45 * radius)).to_degrees();
    (0.5 + seen_deg / (2.0 * spread_deg)).clamp(0.0, 1.0)
}
