//! From the groin to the toes, in rings of twelve nodes that turn the corner at the heel.

use nalgebra::Point3;

use super::{Oval, hinge_share, oval};
use crate::cage::{Cage, Limb, Node};
use crate::sizing::{Sizing, interpolate, ramp};

/// From back to front, along the middle line.
const CROTCH: [[f64; 2]; 3] = [[80.3, -6.0], [79.0, -1.0], [79.6, 3.9]];

const ROUND: [f64; 2] = [0.0, 0.0];
const SOLE: [f64; 2] = [0.0, 0.7];

/// Each ring with the distance of its centre from the middle line.
const RINGS: [(f64, Oval); 20] = [
    (9.7, oval([79.2, 8.4], [78.2, -10.2], 8.6, 2.0, ROUND)),
    (9.7, oval([73.5, 8.6], [73.5, -8.2], 8.2, 0.8, ROUND)),
    (9.4, oval([65.0, 8.0], [65.0, -7.0], 7.2, 0.0, ROUND)),
    (8.9, oval([57.5, 6.4], [57.5, -5.6], 5.9, 0.0, ROUND)),
    (8.5, oval([52.0, 5.2], [52.5, -5.0], 5.2, 0.0, ROUND)),
    (8.3, oval([48.0, 4.8], [48.0, -5.1], 5.0, 0.0, [0.0, 0.2])),
    (8.3, oval([44.0, 3.8], [43.5, -6.1], 4.9, 0.0, ROUND)),
    (8.4, oval([39.0, 3.1], [38.5, -7.9], 5.5, 0.0, [-0.1, 0.1])),
    (8.3, oval([33.0, 2.6], [33.0, -8.4], 5.6, 0.6, [-0.15, 0.1])),
    (8.1, oval([25.5, 1.8], [25.5, -6.9], 4.4, 0.0, [-0.1, 0.0])),
    (7.8, oval([18.0, 1.2], [18.0, -5.5], 3.2, 0.0, ROUND)),
    (7.6, oval([12.0, 1.1], [12.0, -5.1], 2.7, 0.0, [0.0, -0.2])),
    (7.6, oval([8.8, 1.8], [7.0, -5.4], 3.2, -0.3, [0.0, -0.3])),
    (7.5, oval([7.7, 2.9], [2.4, -7.4], 3.0, 0.0, [0.0, 0.1])),
    (7.5, oval([6.9, 4.0], [-1.2, -6.0], 3.3, -0.3, [0.0, 0.6])),
    (8.0, oval([6.1, 5.4], [-0.6, 1.2], 3.6, -0.3, SOLE)),
    (8.7, oval([4.7, 8.3], [-0.3, 7.0], 4.1, -0.4, SOLE)),
    (9.4, oval([3.3, 11.6], [-0.3, 11.4], 4.6, -0.3, [0.3, 0.7])),
    (9.5, oval([2.5, 14.5], [-0.2, 14.5], 4.1, -0.2, [0.4, 0.7])),
    (9.0, oval([2.0, 16.8], [0.1, 16.8], 2.7, -0.1, [0.4, 0.5])),
];
const TOE: [f64; 3] = [8.8, 1.0, 17.5];

/// The left leg's joints.
pub(crate) struct Leg {
    pub hip: Point3<f64>,
    pub knee: Point3<f64>,
    pub ankle: Point3<f64>,
}

impl Leg {
    pub(super) fn new(sizing: &Sizing) -> Self {
        let joint = |x: f64, y: f64, z: f64| Point3::new(x * stance(sizing), sizing.height(y), z);
        Self { hip: joint(9.3, 88.0, 0.0), knee: joint(8.3, 48.0, 0.0), ankle: joint(7.6, 7.0, -2.0) }
    }

    /// A node of the leg or of the trunk, which follows the leg the more the lower it is.
    pub(super) fn node(&self, at: Point3<f64>) -> Node {
        let below = |joint: &Point3<f64>| joint.y - at.y;
        // The belly and the top of the seat stay with the pelvis, so the hip turns within a narrower fan than a hinge.
        let seen_deg = below(&self.hip).atan2(at.z.hypot(6.0)).to_degrees();
        let hip = if at.z > 0.0 { ramp(-45.0, 68.0, seen_deg) } else { ramp(-30.0, 68.0, seen_deg) };
        let between_legs = 1.0 - 0.6 * ramp(0.6 * self.hip.x, 0.0, at.x) * ramp(18.0, 10.0, below(&self.hip));
        let knee = hinge_share(below(&self.knee), self.knee.z - at.z, 5.0);
        Node { at, limb: Limb::Leg, shares: [hip * between_legs, knee, ramp(-5.0, 3.0, below(&self.ankle))] }
    }

    /// Hangs the leg from the trunk's lowest row, and returns the node of the crotch.
    pub(super) fn draw(&self, cage: &mut Cage, sizing: &Sizing, hem: &[u32]) -> u32 {
        let crotch = CROTCH.map(|[y, z]| cage.add(self.node(sizing.on_axis(y, z * sizing.hips))));
        let mut above = [hem, &crotch].concat();
        for (centre, oval) in RINGS {
            let point = |step: u8| sized(sizing, centre, oval.front[0], oval.point(30.0 * f64::from(step) - 30.0));
            let ring: Vec<u32> = (0..12).map(|step| cage.add(self.node(point(step)))).collect();
            cage.tube(&ring, &above);
            above = ring;
        }
        let toe = cage.add(self.node(sized(sizing, TOE[0], 0.0, Point3::new(0.0, TOE[1], TOE[2]))));
        above.push(above[0]);
        above.reverse();
        cage.fan(&above, toe);
        crotch[1]
    }
}

/// The factor on the thigh's width and on its distance from the middle: as they go together, the thighs never touch.
fn stance(sizing: &Sizing) -> f64 {
    sizing.hips.powf(0.7) * sizing.thigh.powf(0.3) * sizing.build.pick([1.0, 0.98, 0.98])
}

/// A point of the ring at height `level`, given about that ring's `centre`.
fn sized(sizing: &Sizing, centre: f64, level: f64, point: Point3<f64>) -> Point3<f64> {
    let (stance, foot) = (stance(sizing), sizing.extremities);
    let calf = sizing.thigh.powf(0.7) * sizing.build.pick([1.0, 1.07, 1.06]);
    let factor = |thigh: f64| interpolate(&[(7.0, foot), (35.0, calf), (50.0, calf), (73.0, thigh)], level);
    let (width, depth) = (factor(stance), factor(sizing.thigh * sizing.thigh / stance));
    // Nodes below the floor are laid on it, which makes the sole flat.
    Point3::new(centre * stance + point.x * width, sizing.height(point.y), point.z * depth)
}
