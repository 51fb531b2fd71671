use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The angles of a figure's joints. One beyond its limits (see [`Pose::angles_mut`]) counts as the limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pose {
    pub neck: NeckPose,
    /// Left, then right.
    pub arms: [ArmPose; 2],
    /// Left, then right.
    pub legs: [LegPose; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NeckPose {
    /// Forwards and down.
    pub nod_deg: f64,
    /// To the figure's left.
    pub turn_deg: f64,
    /// Towards the left shoulder.
    pub tilt_deg: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArmPose {
    /// Sideways from hanging: 90 is level. An arm stops short of touching the body.
    pub raise_deg: f64,
    pub forward_deg: f64,
    /// 0 is straight.
    pub elbow_deg: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LegPose {
    pub forward_deg: f64,
    /// Sideways from upright.
    pub spread_deg: f64,
    /// 0 is straight.
    pub knee_deg: f64,
}

/// One angle of a pose, as a slider needs it.
#[derive(Debug)]
pub struct Angle<'a> {
    /// Such as "left elbow".
    pub name: String,
    pub limits_deg: RangeInclusive<f64>,
    pub degrees: &'a mut f64,
}

const fn arm(raise_deg: f64, forward_deg: f64, elbow_deg: f64) -> ArmPose {
    ArmPose { raise_deg, forward_deg, elbow_deg }
}

const fn leg(forward_deg: f64, spread_deg: f64, knee_deg: f64) -> LegPose {
    LegPose { forward_deg, spread_deg, knee_deg }
}

impl Default for Pose {
    fn default() -> Self {
        Self::STANDING
    }
}

impl Pose {
    /// Arms halfway up and legs a little apart: the easiest to dress.
    pub const STANDING: Self = Self::of([arm(45.0, 0.0, 6.0); 2], [leg(0.0, 3.0, 0.0); 2]);
    pub const ARMS_OUT: Self = Self::of([arm(90.0, 0.0, 0.0); 2], [leg(0.0, 3.0, 0.0); 2]);
    pub const ARMS_LOWERED: Self = Self::of([arm(11.0, -2.0, 14.0); 2], [leg(0.0, 0.0, 0.0); 2]);
    pub const WALKING: Self =
        Self::of([arm(14.0, -16.0, 14.0), arm(14.0, 12.0, 28.0)], [leg(18.0, 0.5, 10.0), leg(-10.0, 0.5, 6.0)]);
    pub const SEATED: Self = Self::of([arm(15.0, 8.0, 62.0); 2], [leg(82.0, 4.0, 80.0); 2]);

    pub const NAMED: [(&'static str, Self); 5] = [
        ("standing", Self::STANDING),
        ("arms out", Self::ARMS_OUT),
        ("arms lowered", Self::ARMS_LOWERED),
        ("walking", Self::WALKING),
        ("seated", Self::SEATED),
    ];

    const fn of(arms: [ArmPose; 2], legs: [LegPose; 2]) -> Self {
        Self { neck: NeckPose { nod_deg: 0.0, turn_deg: 0.0, tilt_deg: 0.0 }, arms, legs }
    }

    /// One of [`Self::NAMED`], in either case, and with a hyphen or underscore for a space.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().replace(['-', '_'], " ");
        Self::NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).map(|(_, pose)| pose)
    }

    /// Every angle, with its name and limits.
    pub fn angles_mut(&mut self) -> Vec<Angle<'_>> {
        let mut angles = Vec::new();
        let mut add = |part: &str, name: &str, limits_deg, degrees| {
            angles.push(Angle { name: format!("{part} {name}"), limits_deg, degrees });
        };
        add("neck", "nod", -20.0..=25.0, &mut self.neck.nod_deg);
        add("neck", "turn", -60.0..=60.0, &mut self.neck.turn_deg);
        add("neck", "tilt", -20.0..=20.0, &mut self.neck.tilt_deg);
        for (side, arm) in ["left", "right"].into_iter().zip(&mut self.arms) {
            add(side, "arm raise", 10.0..=110.0, &mut arm.raise_deg);
            add(side, "arm forward", -30.0..=70.0, &mut arm.forward_deg);
            add(side, "elbow", 0.0..=110.0, &mut arm.elbow_deg);
        }
        for (side, leg) in ["left", "right"].into_iter().zip(&mut self.legs) {
            add(side, "leg forward", -25.0..=90.0, &mut leg.forward_deg);
            add(side, "leg spread", 0.0..=30.0, &mut leg.spread_deg);
            add(side, "knee", 0.0..=100.0, &mut leg.knee_deg);
        }
        angles
    }

    /// With every angle brought within its limits. One that is not a number counts as 0.
    pub fn limited(mut self) -> Self {
        for Angle { limits_deg, degrees, .. } in self.angles_mut() {
            *degrees = if degrees.is_nan() { 0.0 } else { *degrees }.clamp(*limits_deg.start(), *limits_deg.end());
        }
        self
    }

    /// The pose `share` of the way to `other`, for moving a dressed figure gradually.
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let (mut between, mut other) = (self.limited(), other.limited());
        for (angle, goal) in between.angles_mut().into_iter().zip(other.angles_mut()) {
            *angle.degrees = *angle.degrees * (1.0 - share) + *goal.degrees * share;
        }
        between
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_poses_keep_within_the_limits() {
        assert!(Pose::NAMED.iter().all(|(name, pose)| pose.limited() == *pose && Pose::named(name) == Some(*pose)));
        assert_eq!(Pose::named(" Arms-out"), Some(Pose::ARMS_OUT));
    }

    #[test]
    fn wild_angles_stop_at_the_limits() {
        let pose = Pose { arms: [arm(f64::NAN, f64::INFINITY, -5.0); 2], ..Pose::STANDING };
        assert_eq!(pose.limited().arms[1], arm(10.0, 70.0, 0.0));
    }

    #[test]
    fn a_move_ends_at_its_goal() {
        assert_eq!(Pose::SEATED.towards(&Pose::WALKING, 1.0), Pose::WALKING);
        assert_eq!(Pose::STANDING.towards(&Pose::ARMS_OUT, 0.5).arms[0].raise_deg, 67.5);
    }
}
