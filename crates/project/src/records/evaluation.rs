use serde::{Deserialize, Serialize};

use super::{Original, Outfit, Reconstruction};
use crate::{AnyId, Digest, Id};

/// A node of the AHP hierarchy. The goal is the one with no parent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub parent: Option<Id<Criterion>>,
    pub name: String,
    /// The program's own, against its siblings'. Experts' answers take its place.
    #[serde(default)]
    pub starting_weight: Option<f64>,
    /// How it scores the reconstructions, so long as it has no children.
    #[serde(default)]
    pub scoring: Scoring,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    #[default]
    Compared,
    Graded,
    Measured(Measure),
}

/// Something that the program can measure of every reconstruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Silhouette,
    Dimensions,
    Mass,
    Colour,
    Strain,
    AccountedFor,
    Contradicted,
    Joins,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expert {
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
    /// `None` where nobody has put a name to it.
    #[serde(default)]
    pub expert: Option<Id<Expert>>,
}

/// A grade for one reconstruction under one criterion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub criterion: Id<Criterion>,
    pub reconstruction: Id<Reconstruction>,
    pub expert: Option<Id<Expert>>,
    /// From 1, very poor, to 5, excellent.
    pub grade: u8,
    /// How many gave it: 1, unless it is a questionnaire's tally.
    pub raters: f64,
    /// As in [`Judgement`].
    pub made_from: Vec<Outfit>,
}

/// What is on record of the garment as it was, against which reconstructions are measured. A project has at most one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prototype {
    pub picture: Option<ReferencePicture>,
    pub dimensions: Vec<RecordedDimension>,
    pub mass_kg: Option<f64>,
    /// Of the ground cloth, in sRGB.
    pub colour: Option<[u8; 3]>,
    /// Where all this comes from.
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReferencePicture {
    pub original: Original,
    /// A mask of the garment in it.
    pub outline: Digest,
    pub seen_from: Viewpoint,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Viewpoint {
    #[default]
    Front,
    /// The wearer's.
    Left,
    Right,
    Back,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedDimension {
    pub gauge: Gauge,
    /// In metres, or square metres.
    pub value: f64,
}

/// How a dimension is taken from a reconstruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gauge {
    /// From top to bottom as it is draped.
    OverallLength,
    /// From side to side as it is draped.
    OverallWidth,
    ClothArea,
    /// The pattern's own dimension of this name or label.
    Named(String),
}

/// One measure, taken of all the reconstructions at once. There is at most one for each measure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub measure: Measure,
    /// A hash of everything that it read.
    pub made_from: Digest,
    /// For each reconstruction, the oldest first; or why it could not be taken for every one.
    pub readings: Result<Vec<MeasuredValue>, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasuredValue {
    /// In the measure's own unit.
    pub value: f64,
    /// What lies behind it, in words.
    pub detail: String,
}

impl super::Owned for Criterion {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[], self.parent)
    }
}

impl super::Owned for Judgement {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[self.criterion.any(), self.a, self.b], self.expert)
    }
}

impl super::Owned for Rating {
    fn owners(&self) -> Vec<AnyId> {
        super::with(&[self.criterion.any(), self.reconstruction.any()], self.expert)
    }
}

impl super::Owned for Expert {}

impl super::Owned for Prototype {}

impl super::Owned for Measurement {}
