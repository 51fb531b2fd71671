use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{AnyId, Digest, Id};

/// The find as a whole. A project has at most one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Find {
    pub title: String,
    pub notes: String,
}

/// A thing, not a file. Its files are its captures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fragment {
    pub name: String,
    pub inventory_number: String,
    /// Where in the excavation it lay.
    pub context: String,
    /// As it was typed, such as "c. 834".
    pub date: String,
    pub fibre: String,
    /// Tags, parted by commas.
    pub motifs: String,
    pub notes: String,
    /// What else a museum's list said of it, by heading.
    pub listed: BTreeMap<String, String>,
    /// `None` where that is not known.
    pub outer_face: Option<Face>,
    /// `None` leaves it to the program to tell.
    pub form: Option<super::Form>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Face {
    Front,
    Back,
}

/// What a person says of two fragments that need not touch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tie {
    pub a: Id<Fragment>,
    pub b: Id<Fragment>,
    pub kind: TieKind,
    /// `None` where it holds for the whole find.
    pub reconstruction: Option<Id<super::Reconstruction>>,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TieKind {
    /// They are of one cloth.
    BelongsWith,
    NotWith,
    SewnTo,
    /// `a` lies over `b`.
    LiesOver,
    SameThreads,
    SameStripe,
    SameHem,
}

/// The cloths that the program takes the fragments to have come from. A project has at most one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grouping {
    /// The largest first. A fragment that is in none is a stray.
    pub groups: Vec<Vec<Id<Fragment>>>,
    /// A hash of the measurements, records and ties that it was made from.
    pub made_from: Digest,
}

impl super::Owned for Find {}

impl super::Owned for Fragment {}

impl super::Owned for Grouping {}

impl super::Owned for Tie {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[self.a.any(), self.b.any()], self.reconstruction)
    }
}
