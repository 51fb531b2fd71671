//! Who a garment is shown on, and how they stand to be dressed.

use selvedge_mannequin::{Build, Measurements, Pose};
use selvedge_pattern::{Draft, Wearer};

/// The figure and pose that a draft asks for, or the usual ones where it is silent.
pub fn wearer(draft: &Draft) -> (Measurements, Pose) {
    let Some(shown_on) = draft.shown_on() else { return Default::default() };
    let usual = Measurements::of(match shown_on.figure {
        Wearer::Woman => Build::Woman,
        Wearer::Man => Build::Man,
        Wearer::Child => Build::Child,
    });
    let measurements = shown_on.stature.map_or(usual, |stature| usual.scaled_to(stature * draft.unit().metres()));
    (measurements, shown_on.pose.as_deref().and_then(Pose::named).unwrap_or_default())
}

/// The pose in which to put a garment on, for it to follow the figure into `shown`: upright, with the arms straight and
/// at least halfway up. It is `shown` itself where that will do.
pub fn dressing_pose(shown: &Pose) -> Pose {
    let (mut pose, easy) = (*shown, Pose::STANDING);
    for (arm, easy) in pose.arms.iter_mut().zip(easy.arms) {
        arm.raise_deg = arm.raise_deg.max(easy.raise_deg);
        arm.forward_deg = arm.forward_deg.clamp(-10.0, 10.0);
        arm.elbow_deg = arm.elbow_deg.min(15.0);
    }
    for (leg, easy) in pose.legs.iter_mut().zip(easy.legs) {
        leg.spread_deg = leg.spread_deg.clamp(easy.spread_deg, 10.0);
        leg.forward_deg = leg.forward_deg.clamp(-5.0, 5.0);
        leg.knee_deg = leg.knee_deg.min(10.0);
    }
    pose
}
