//! Bends the cage at its joints. A node turns about each joint by its share of the angle, which keeps its distance
//! from the joint, and so the limb's thickness.

use nalgebra::{Point3, UnitQuaternion, Vector3};

use crate::anatomy::{Anatomy, Arm};
use crate::cage::{Limb, Node};
use crate::{ArmPose, LegPose, NeckPose, Pose};

/// The collarbone takes this much of an arm's rise above the drawn pose, and of its fall below it.
const COLLAR_SHARES: [f64; 2] = [0.22, 0.04];
/// An ankle keeps its sole level as far as this.
const ANKLE_LIMIT_DEG: f64 = 22.0;

/// Each joint's place and turn, from the trunk outwards.
type Chain = [(Point3<f64>, UnitQuaternion<f64>); 3];

pub(crate) struct Rig {
    neck: Chain,
    /// The right limbs are kept as their mirror images.
    arms: [Chain; 2],
    legs: [Chain; 2],
}

impl Rig {
    pub fn new(anatomy: &Anatomy, pose: &Pose) -> Self {
        Self {
            neck: neck(anatomy, &pose.neck),
            arms: pose.arms.map(|pose| arm(anatomy, &pose)),
            legs: pose.legs.map(|pose| leg(anatomy, &pose)),
        }
    }

    pub fn place(&self, node: &Node) -> Point3<f64> {
        let along = |chain: &Chain, at: Point3<f64>| {
            let joints = chain.iter().zip(node.shares).rev();
            joints.fold(at, |at, ((pivot, turn), share)| pivot + turn.powf(share) * (at - pivot))
        };
        let [left, right] = match node.limb {
            Limb::Neck => return along(&self.neck, node.at),
            Limb::Arm => &self.arms,
            Limb::Leg => &self.legs,
        };
        let mirror = |at: Point3<f64>| Point3::new(-at.x, at.y, at.z);
        let (as_left, as_right) = (|| along(left, node.at), || mirror(along(right, mirror(node.at))));
        match node.at.x {
            x if x > 0.0 => as_left(),
            x if x < 0.0 => as_right(),
            _ => nalgebra::center(&as_left(), &as_right()),
        }
    }
}

fn about(axis: Vector3<f64>, degrees: f64) -> UnitQuaternion<f64> {
    UnitQuaternion::from_scaled_axis(axis * degrees.to_radians())
}

fn neck(anatomy: &Anatomy, pose: &NeckPose) -> Chain {
    let whole =
        about(Vector3::y(), pose.turn_deg) * about(Vector3::x(), pose.nod_deg) * about(-Vector3::z(), pose.tilt_deg);
    let [base, skull] = anatomy.neck;
    [(base, whole.powf(0.5)), (skull, whole.powf(0.5)), (skull, UnitQuaternion::identity())]
}

fn arm(Anatomy { arm, .. }: &Anatomy, pose: &ArmPose) -> Chain {
    let rise = pose.raise_deg.max(arm.least_raise_deg) - Arm::DRAWN_RAISE_DEG;
    let collar = about(Vector3::z(), rise * COLLAR_SHARES[usize::from(rise < 0.0)])
        * about(-Vector3::y(), pose.forward_deg * COLLAR_SHARES[0] / 2.0);
    let hinge = about(Vector3::z(), Arm::DRAWN_RAISE_DEG) * -Vector3::x();
    let whole = about(Vector3::z(), rise) * about(hinge, pose.forward_deg);
    [(arm.collar, collar), (arm.shoulder, collar.inverse() * whole), (arm.elbow, about(hinge, pose.elbow_deg))]
}

fn leg(Anatomy { leg, .. }: &Anatomy, pose: &LegPose) -> Chain {
    let hip = about(-Vector3::x(), pose.forward_deg) * about(Vector3::z(), pose.spread_deg);
    let knee = about(Vector3::x(), pose.knee_deg);
    let levelling = (hip * knee).inverse();
    let ankle = levelling.powf((ANKLE_LIMIT_DEG.to_radians() / levelling.angle()).min(1.0));
    [(leg.hip, hip), (leg.knee, knee), (leg.ankle, ankle)]
}
