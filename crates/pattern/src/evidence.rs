use serde::{Deserialize, Serialize};

/// How well something is known. What nobody has vouched for is conjecture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// Seen or measured on the find.
    Surviving,
    /// Worked out from a repeat, from symmetry or from a parallel find.
    Inferred,
    #[default]
    Conjectured,
}

impl Standing {
    pub const ALL: [Self; 3] = [Self::Surviving, Self::Inferred, Self::Conjectured];

    pub fn word(self) -> &'static str {
        match self {
            Self::Surviving => "surviving",
            Self::Inferred => "inferred",
            Self::Conjectured => "conjectured",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    pub standing: Standing,
    /// Who says so, or on what grounds. May be empty.
    pub source: String,
}
