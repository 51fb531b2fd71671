use nalgebra::{Isometry3, Point2};
use serde::{Deserialize, Serialize};

/// Where a piece starts, before it is sewn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Place {
    /// It follows the pieces that it is sewn to, as a gore does.
    #[default]
    None,
    /// A hint that takes the flat point (x, y, 0) into the body's frame: Y up, the body facing +Z.
    Rigid(Isometry3<f64>),
    Body(BodyPlace),
}

/// A part of the body. Left and right are the wearer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    Front,
    Back,
    /// Folded over both shoulders and along the arms. What is below the anchor on the piece hangs in front.
    OverShoulders,
    /// Round the trunk and both legs, as a skirt or a cloak goes.
    RoundBody,
    /// Round the head, with the anchor level with the crown.
    Head,
    LeftArm,
    RightArm,
    LeftLeg,
    RightLeg,
}

/// A height on the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    #[default]
    Shoulder,
    Waist,
    Hip,
}

/// A place said in words, which holds for any figure in any pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyPlace {
    pub site: Site,
    /// The point of the piece that is put at the place. `None` is the middle of its top, or its very middle where it
    /// is folded over the shoulders.
    pub anchor: Option<Point2<f64>>,
    /// The height of the anchor on the trunk or a leg. On an arm it is at the shoulder.
    pub level: Level,
    /// How much further down the body or along the limb the anchor is.
    pub drop_m: f64,
    /// How far the anchor is turned round the body, towards the right of someone who faces the piece. At nought it is
    /// in front (behind, for [`Site::Back`]), on top of an arm, or on the outside of a leg.
    pub round: f64,
    /// How far the piece is turned anticlockwise about the anchor. At nought its y axis points up the body or limb.
    pub tilt: f64,
    /// Whether the side that is drawn faces the body, as for the second of a pair cut from one drawing.
    pub turned_over: bool,
}

impl BodyPlace {
    /// Upright, at the shoulder, or at the waist for a leg.
    pub fn at(site: Site) -> Self {
        let level = if matches!(site, Site::LeftLeg | Site::RightLeg) { Level::Waist } else { Level::Shoulder };
        Self { site, anchor: None, level, drop_m: 0.0, round: 0.0, tilt: 0.0, turned_over: false }
    }
}
