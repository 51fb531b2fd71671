//! A pattern as it is saved and typed: any number in it may be a formula of named dimensions.

mod complete;
mod dimension;
mod entries;
mod formula;
mod inherit;
mod layout;
mod merge;
#[cfg(test)]
mod tests;
mod work_out;
mod write_down;

use selvedge_geometry::Unit;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Evidence, Pattern, PatternError, Standing};
pub use dimension::{Dimension, Measure, Published};
use entries::File;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DraftError {
    #[error("{0}")]
    Json(String),
    #[error("it is not a Selvedge pattern, which has \"format\": \"{}\"", Draft::FORMAT)]
    OtherFormat,
    #[error("it is a version {0} pattern, and this Selvedge reads up to version {newest}: use a newer one", newest = Draft::VERSION)]
    Newer(u64),
    #[error("{what}: {why}")]
    Entry { what: String, why: String },
    #[error("there is no dimension \"{name}\"; the pattern has: {known}")]
    NoDimension { name: String, known: String },
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

impl DraftError {
    fn entry(what: impl Into<String>, why: impl Into<String>) -> Self {
        Self::Entry { what: what.into(), why: why.into() }
    }
}

/// The figure that a garment is made for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShownOn {
    pub figure: Wearer,
    /// In the draft's unit. `None` is the usual stature of that figure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stature: Option<f64>,
    /// The name of one of the mannequin's poses. `None` is its usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pose: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wearer {
    Woman,
    Man,
    Child,
}

/// A pattern together with the formulas that it is drawn from. Its formulas always work out; whether the result can be
/// sewn is for [`Pattern::validate`] to say, so that unfinished work can be saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    file: File,
    pattern: Pattern,
}

impl Draft {
    pub const FORMAT: &str = "selvedge-pattern";
    pub const VERSION: u32 = 2;

    pub fn from_json(text: &str) -> Result<Self, DraftError> {
        let unreadable = |error: serde_json::Error| DraftError::Json(error.to_string());
        // The version comes first: a newer file's keys must not be reported as misspelt.
        let json: Value = serde_json::from_str(text).map_err(unreadable)?;
        if json["format"] != Self::FORMAT {
            return Err(DraftError::OtherFormat);
        } else if let Some(version) = json["version"].as_u64().filter(|&version| version > Self::VERSION.into()) {
            return Err(DraftError::Newer(version));
        }
        Self::of_file(serde_json::from_str(text).map_err(unreadable)?)
    }

    pub fn to_json(&self) -> String {
        layout::text_of(&json!(self.file))
    }

    /// A draft in centimetres, with no dimensions. It fails for a pattern with a value that is not a number.
    pub fn of(pattern: &Pattern) -> Result<Self, DraftError> {
        let file = File { format: Self::FORMAT.to_owned(), version: 1, ..File::default() };
        Self { file, pattern: Pattern::default() }.revised(pattern)
    }

    /// The pattern at the present dimensions.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub fn description(&self) -> &str {
        &self.file.description
    }

    /// What the lengths among its dimensions, and the stature, are in.
    pub fn unit(&self) -> Unit {
        self.file.unit.plain()
    }

    pub fn shown_on(&self) -> Option<&ShownOn> {
        self.file.shown_on.as_ref()
    }

    pub fn dimensions(&self) -> &[Dimension] {
        &self.file.dimensions
    }

    /// The draft with some dimensions changed, all at once. Values that spoil the pattern are refused.
    pub fn with_dimensions<'a>(&self, values: impl IntoIterator<Item = (&'a str, f64)>) -> Result<Self, DraftError> {
        let mut file = self.file.clone();
        for (name, value) in values {
            let Some(dimension) = file.dimensions.iter_mut().find(|dimension| dimension.name == name) else {
                let known: Vec<_> = self.dimensions().iter().map(|dimension| dimension.name.as_str()).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(DraftError::NoDimension { name: name.to_owned(), known });
            };
            dimension.value = value;
        }
        let changed = Self::of_file(file)?;
        changed.pattern.validate()?;
        Ok(changed)
    }

    /// The draft of `edited`, a changed copy of this one's pattern. Every number that has not moved keeps its formula.
    pub fn revised(&self, edited: &Pattern) -> Result<Self, DraftError> {
        let [before, after] =
            [&self.pattern, edited].map(|pattern| json!(write_down::write_down(pattern, self.file.clone())));
        let merged = serde_json::from_value(merge::keep_unchanged(&json!(self.file), &before, after));
        let mut file = merged.map_err(|error| DraftError::Json(error.to_string()))?;
        inherit::inherit(&mut file, edited, &self.file, &self.pattern);
        Self::of_file(file)
    }

    /// The draft with the present value of a dimension vouched for, or said to be a guess.
    pub fn with_evidence(&self, dimension: &str, Evidence { standing, source }: Evidence) -> Self {
        let mut draft = self.clone();
        if let Some(dimension) = draft.file.dimensions.iter_mut().find(|other| other.name == dimension) {
            (dimension.published, dimension.note) = match standing {
                Standing::Conjectured => (None, source),
                _ => (Some(Published { value: dimension.value, standing, source }), String::new()),
            };
        }
        draft
    }

    fn of_file(mut file: File) -> Result<Self, DraftError> {
        complete::complete(&mut file)?;
        Ok(Self { pattern: work_out::pattern_of(&file)?, file })
    }
}
