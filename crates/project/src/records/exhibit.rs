use serde::{Deserialize, Serialize};

use super::Fragment;
use crate::{AnyId, Id};

/// What visitors are told of the find, or of one fragment. Each has at most one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exhibit {
    /// `None` for the find as a whole.
    pub fragment: Option<Id<Fragment>>,
    /// Where it is empty, the find's title or the fragment's name stands in.
    pub title: String,
    pub caption: String,
    /// Who holds it, and who made the pictures and the reconstruction.
    pub credit: String,
    /// The terms on which an export may be used.
    pub licence: String,
}

impl super::Owned for Exhibit {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[], self.fragment)
    }
}
