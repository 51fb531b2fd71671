use serde::{Deserialize, Serialize};

use super::entries::is_default;
use crate::{Evidence, Standing};

/// A named number that the pieces are drawn from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dimension {
    /// As formulas spell it.
    pub name: String,
    /// As a person would say it. May be empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: String,
    /// A length is in the draft's unit, and an angle in degrees.
    pub value: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub measure: Measure,
    /// The figure on record. It stays when `value` is changed, and then no longer vouches for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub published: Option<Published>,
    /// The grounds for a conjecture. May be empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    #[default]
    Length,
    Angle,
    Number,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Published {
    pub value: f64,
    /// Surviving if it was measured on the find, inferred if it was worked out.
    pub standing: Standing,
    pub source: String,
}

impl Dimension {
    /// Whether the present value is the one on record.
    pub fn is_published(&self) -> bool {
        self.published.as_ref().is_some_and(|published| published.value == self.value)
    }

    /// The standing of the present value.
    pub fn evidence(&self) -> Evidence {
        let (standing, source) = match &self.published {
            Some(published) if self.is_published() => (published.standing, published.source.clone()),
            Some(Published { value, source, .. }) => {
                (Standing::Conjectured, format!("changed from {value} ({source})"))
            }
            None => (Standing::Conjectured, self.note.clone()),
        };
        Evidence { standing, source }
    }
}
