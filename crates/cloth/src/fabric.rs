//! What a cloth weighs and how it resists, in SI units.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::GRAVITY;

/// Pairs are `[warp, weft]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fabric {
    pub name: String,
    pub mass_kg_m2: f64,
    pub thickness_m: f64,
    /// Force for each metre of width, over strain.
    pub stretch_n_m: [f64; 2],
    pub shear_n_m: f64,
    pub bending_n_m: [f64; 2],
    /// Against the body and against other cloth.
    pub friction: f64,
    /// In sRGB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<[u8; 3]>,
    /// Which figures were measured, by whom, and which are estimates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FabricError {
    #[error("it is not a fabric: {0}")]
    Unreadable(String),
    #[error("a fabric needs a name")]
    Nameless,
    #[error("fabric \"{name}\": {what} is {value}, and must be between {} and {}: check its unit", .range.start(), .range.end())]
    OutOfRange { name: String, what: &'static str, value: f64, range: RangeInclusive<f64> },
    #[error("there is no fabric called \"{0}\": choose from {names}", names = built_in_names())]
    Unknown(String),
}

static BUILT_IN: LazyLock<Vec<Fabric>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../assets/fabrics.json")).expect("the embedded fabrics are tested")
});

fn built_in_names() -> String {
    BUILT_IN.iter().map(|fabric| fabric.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// The ratios of stretch and shear to weight that a new fabric is given, in metres. They are the built-in linen's.
const TYPICAL_STRETCH_M: [f64; 2] = [1700.0, 1130.0];
const TYPICAL_SHEAR_M: f64 = 23.0;

impl Fabric {
    pub fn built_in() -> &'static [Self] {
        &BUILT_IN
    }

    /// A built-in fabric.
    pub fn named(name: &str) -> Result<Self, FabricError> {
        Self::among(&[], name).cloned()
    }

    /// One of `own` if it has the name, or else a built-in one. Case, hyphens and underscores make no difference.
    pub fn among<'a>(own: &'a [Self], name: &str) -> Result<&'a Self, FabricError> {
        let plain = |name: &str| name.to_lowercase().replace(['-', '_'], " ").split_whitespace().collect::<String>();
        let found = own.iter().chain(Self::built_in()).find(|fabric| plain(&fabric.name) == plain(name));
        found.ok_or_else(|| FabricError::Unknown(name.to_owned()))
    }

    pub fn from_json(text: &str) -> Result<Self, FabricError> {
        let fabric: Self = serde_json::from_str(text).map_err(|error| FabricError::Unreadable(error.to_string()))?;
        fabric.validate().map(|()| fabric)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default()
    }

    /// From what can be measured on a replica. A bending length is half the overhang at which a strip's tip has sunk
    /// to 41.5° below the level. Stretch, shear and friction are estimated, and the source says so.
    pub fn from_measures(
        name: &str,
        mass_kg_m2: f64,
        thickness_m: f64,
        bending_length_m: [f64; 2],
    ) -> Result<Self, FabricError> {
        let weight = mass_kg_m2 * GRAVITY;
        let fabric = Self {
            name: name.to_owned(),
            mass_kg_m2,
            thickness_m,
            stretch_n_m: TYPICAL_STRETCH_M.map(|length| weight * length),
            shear_n_m: weight * TYPICAL_SHEAR_M,
            bending_n_m: bending_length_m.map(|length| weight * length.powi(3)),
            friction: 0.4,
            colour: None,
            source: Some(
                "Weight, thickness and bending length as given. Stretch, shear and friction are estimates.".into(),
            ),
        };
        fabric.check_bending_lengths(bending_length_m)?;
        fabric.validate().map(|()| fabric)
    }

    pub fn bending_length_m(&self) -> [f64; 2] {
        self.bending_n_m.map(|bending| (bending / (self.mass_kg_m2 * GRAVITY)).cbrt())
    }

    /// The ranges are wide enough for any cloth, and narrow enough to catch grams and millimetres.
    pub fn validate(&self) -> Result<(), FabricError> {
        if self.name.trim().is_empty() {
            return Err(FabricError::Nameless);
        }
        self.check("mass_kg_m2", self.mass_kg_m2, 0.002..=5.0)?;
        self.check("thickness_m", self.thickness_m, 0.000_001..=0.02)?;
        self.stretch_n_m.iter().try_for_each(|&value| self.check("stretch_n_m", value, 5.0..=1e6))?;
        self.check("shear_n_m", self.shear_n_m, 0.01..=1e6)?;
        self.bending_n_m.iter().try_for_each(|&value| self.check("bending_n_m", value, 1e-10..=0.1))?;
        self.check_bending_lengths(self.bending_length_m())?;
        self.check("friction", self.friction, 0.0..=2.0)
    }

    fn check_bending_lengths(&self, lengths: [f64; 2]) -> Result<(), FabricError> {
        lengths.into_iter().try_for_each(|length| self.check("the bending length in metres", length, 0.001..=0.3))
    }

    fn check(&self, what: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<(), FabricError> {
        if range.contains(&value) {
            Ok(())
        } else {
            Err(FabricError::OutOfRange { name: self.name.clone(), what, value, range })
        }
    }
}

impl Default for Fabric {
    /// Linen tabby.
    fn default() -> Self {
        BUILT_IN[0].clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_fabrics_survive_a_file_and_own_up_to_their_estimates() {
        assert_eq!(Fabric::built_in().len(), 7);
        for fabric in Fabric::built_in() {
            assert_eq!(Fabric::from_json(&fabric.to_json()).as_ref(), Ok(fabric));
            assert!(fabric.source.as_ref().unwrap().to_lowercase().contains("estimate"));
        }
    }

    #[test]
    fn names_are_found_as_people_type_them() {
        assert_eq!(Fabric::named(" Silk-Gauze").unwrap().name, "silk gauze");
        assert!(Fabric::named("silk").unwrap_err().to_string().contains("silk tabby, silk gauze"));
        let own = [Fabric { name: "Felt".into(), ..Fabric::default() }];
        assert_eq!(Fabric::among(&own, "felt"), Ok(&own[0]));
    }

    #[test]
    fn a_measured_fabric_gives_back_its_bending_lengths() {
        let [warp, weft] = Fabric::from_measures("replica", 0.2, 0.0005, [0.025, 0.02]).unwrap().bending_length_m();
        assert!((warp - 0.025).abs() < 1e-12 && (weft - 0.02).abs() < 1e-12);
    }

    #[test]
    fn grams_millimetres_and_misspellings_are_refused_by_name() {
        let refusal = |mass, thickness, length| Fabric::from_measures("x", mass, thickness, [length; 2]).unwrap_err();
        assert!(refusal(180.0, 0.0004, 0.02).to_string().contains("mass_kg_m2 is 180"));
        assert!(refusal(0.18, 0.4, 0.02).to_string().contains("thickness_m is 0.4"));
        assert!(refusal(0.18, 0.0004, 20.0).to_string().contains("bending length in metres is 20"));
        assert!(refusal(f64::NAN, 0.0004, 0.02).to_string().contains("mass_kg_m2"));
        let misspelt = Fabric::default().to_json().replace("friction\"", "fiction\"");
        assert!(Fabric::from_json(&misspelt).unwrap_err().to_string().contains("fiction"));
    }
}
