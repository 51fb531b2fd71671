use serde::{Deserialize, Serialize};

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
    pub notes: String,
    /// `None` where that is not known.
    pub outer_face: Option<Face>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Face {
    Front,
    Back,
}
