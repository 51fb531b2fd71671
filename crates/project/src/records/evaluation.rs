use serde::{Deserialize, Serialize};

use super::Outfit;
use crate::{AnyId, Id};

/// A node of the AHP hierarchy. The goal is the one with no parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub parent: Option<Id<Criterion>>,
    pub name: String,
}

/// Under `criterion`, `a` outweighs `b` by `ratio`. They are two of its children, or two reconstructions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub criterion: Id<Criterion>,
    pub a: AnyId,
    pub b: AnyId,
    pub ratio: f64,
    /// What the two reconstructions wore when they were compared. Empty for criteria, and for what had nothing on.
    pub made_from: Vec<Outfit>,
}
