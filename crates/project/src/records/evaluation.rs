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

impl super::Owned for Criterion {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[], self.parent)
    }
}

impl super::Owned for Judgement {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.criterion.any(), self.a, self.b]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expert {}

impl super::Owned for Expert {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {}

impl super::Owned for Rating {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prototype {}

impl super::Owned for Prototype {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {}

impl super::Owned for Measurement {}
