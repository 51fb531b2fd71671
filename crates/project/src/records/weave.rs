use serde::{Deserialize, Serialize};

use super::{Basis, Capture, Mark};
use crate::{AnyId, Digest, Id};

/// What the program read from a capture's flat picture, in that picture's pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weave {
    pub capture: Id<Capture>,
    /// `None` for all that lies in no region.
    pub region: Option<Id<Mark>>,
    pub made_from: Basis,
    /// 1 for a photograph.
    pub units_per_pixel: f64,
    /// Two; or one where only one can be counted; or none, and then `unreadable` says why.
    pub systems: Vec<ThreadSystem>,
    pub unreadable: Option<String>,
    pub binding: Option<String>,
    /// A row for each thread of system 2, with `X` where system 1 is on top and `.` where it is not.
    pub draft: Vec<String>,
    /// The share of the cloth in which threads could be followed.
    pub coverage: f64,
    /// Nine little-endian `f32` for each square patch: its centre and side, and each system's angle, spacing and phase.
    pub patches: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThreadSystem {
    /// The way the threads run, from +x towards +y.
    pub angle_deg: f64,
    pub spacing_px: f64,
    pub spacing_range_px: [f64; 2],
    pub diameter_px: Option<f64>,
    /// With its angle to the thread's axis, in degrees.
    pub spin: Option<(Twist, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Twist {
    Z,
    S,
    /// No twist to speak of.
    I,
}

/// What a person says of the weave. It prevails over what is measured, and outlasts measuring again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub capture: Id<Capture>,
    pub region: Option<Id<Mark>>,
    pub binding: Option<String>,
    /// That of the picture's [`Basis`]. What follows means nothing on another picture.
    pub frame: Digest,
    pub counts: Vec<HandCount>,
    /// For systems 1 and 2.
    pub twists: [Option<Twist>; 2],
    /// Which system is the warp, from 0.
    pub warp: Option<usize>,
}

/// Threads counted along a ruler that was laid across them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandCount {
    pub ends_px: [[f64; 2]; 2],
    pub threads: f64,
    pub units_per_pixel: f64,
}

impl super::Owned for Weave {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[self.capture.any()], self.region)
    }
}

impl super::Owned for Ruling {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[self.capture.any()], self.region)
    }
}
