use serde::{Deserialize, Serialize};

use super::{Basis, Fragment, Original, Reconstruction};
use crate::{AnyId, Id};

/// Whose arrangement: a reconstruction's, or with `None` the find's own.
pub type Arrangement = Option<Id<Reconstruction>>;

/// How a fragment joins others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// Edge to edge, in a plane.
    #[default]
    Flat,
    /// Face to face, in space.
    Solid,
}

/// A turn and then a shift.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// A unit quaternion: x, y, z, w.
    pub turn: [f64; 4],
    pub shift: [f64; 3],
}

/// A fragment as a piece on the table. The piece's frame is its flat picture's pixels (with y down and z = 0), or a
/// solid's own coordinates, times `size`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footing {
    pub fragment: Id<Fragment>,
    pub basis: Basis,
    /// In metres, where any scale in the find is known.
    pub size: f64,
}

/// Where a fragment lies. One that has none is in the tray.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub arrangement: Arrangement,
    pub fragment: Id<Fragment>,
    pub form: Form,
    pub table_from_piece: Pose,
    /// As in [`Footing`].
    pub size: f64,
    pub is_locked: bool,
    pub is_hidden: bool,
}

/// One way of setting fragment `b` against fragment `a`, and what has been decided about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Join {
    pub arrangement: Arrangement,
    pub form: Form,
    pub a: Footing,
    pub b: Footing,
    pub a_from_b: Pose,
    pub standing: JoinStanding,
    /// The program's own belief. `None` for a join that it never scored.
    pub probability: Option<f64>,
    /// Each from -1, firmly against, to 1.
    pub cues: Vec<(String, f32)>,
    /// Places where the two meet, in `a`'s frame, each followed by the direction across the seam.
    pub seam: Vec<[f64; 6]>,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JoinStanding {
    /// The program made it, and nobody has looked. Assembling again may undo it.
    ByProgram,
    Confirmed,
    Rejected,
    /// A person has kept it to look at again.
    Later,
}

impl JoinStanding {
    /// Whether the two pieces are held together by it.
    pub fn holds(self) -> bool {
        matches!(self, Self::ByProgram | Self::Confirmed)
    }
}

/// What fragments are laid on: a drawing or an older photograph for flat ones, a whole shape for solids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Underlay {
    /// There is at most one of each.
    pub form: Form,
    pub original: Original,
    /// As in [`Footing`].
    pub size: f64,
    pub table_from_own: Pose,
}

impl super::Owned for Place {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[self.fragment.any()], self.arrangement)
    }
}

impl super::Owned for Join {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[self.a.fragment.any(), self.b.fragment.any()], self.arrangement)
    }
}

impl super::Owned for Underlay {}
