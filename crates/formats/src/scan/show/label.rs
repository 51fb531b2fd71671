//! The words that go with a show. They are stored in glTF's `extras` under these names.

use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

/// What is not known, or not to be told, is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Label {
    pub title: String,
    pub caption: String,
    pub inventory_number: String,
    pub date: String,
    pub fibre: String,
    /// What of it is evidence, and what is not.
    pub evidence: String,
    pub findspot: String,
    pub notes: String,
    pub credit: String,
    pub licence: String,
}

impl Label {
    /// The short entries that it has, each under its heading.
    pub fn facts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("Inventory number", &self.inventory_number),
            ("Date", &self.date),
            ("Fibre", &self.fibre),
            ("Evidence", &self.evidence),
            ("Findspot", &self.findspot),
            ("Notes", &self.notes),
            ("Credit", &self.credit),
            ("Licence", &self.licence),
        ];
        all.into_iter().map(|(heading, text)| (heading, text.as_str())).filter(|(_, text)| !text.is_empty())
    }
}

/// One way that the whole show can look.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variant {
    pub name: String,
    /// What a visitor is looking at.
    pub caption: String,
    pub legend: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// In sRGB.
    pub colour: [u8; 3],
    pub meaning: String,
}

/// A spot that a visitor can ask about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hotspot {
    pub place: Point3<f64>,
    /// A unit vector towards where it is best seen from.
    pub facing: Vector3<f64>,
    /// The size of what it is about.
    pub across_m: f64,
    #[serde(flatten)]
    pub label: Label,
}
