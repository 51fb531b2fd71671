use serde::{Deserialize, Serialize};

use crate::MannequinError;

/// What measurements do not say: the proportions of head and limbs, and the modelling of the chest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Build {
    #[default]
    Woman,
    Man,
    Child,
}

impl Build {
    pub const ALL: [Self; 3] = [Self::Woman, Self::Man, Self::Child];

    pub fn name(self) -> &'static str {
        self.pick(["woman", "man", "child"])
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|build| build.name().eq_ignore_ascii_case(name.trim()))
    }

    /// This build's entry among those for a woman, a man and a child.
    pub(crate) fn pick<T: Copy>(self, choices: [T; 3]) -> T {
        choices[self as usize]
    }
}

/// A body as a tailor measures it. What is left as `None` follows from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurements {
    pub build: Build,
    pub stature_m: f64,
    /// Level, round the fullest part of the chest or bust.
    pub chest_m: f64,
    pub waist_m: f64,
    /// Level, round the fullest part of the seat.
    pub hips_m: f64,
    /// Round the middle of the neck.
    pub neck_m: Option<f64>,
    /// Halfway from shoulder to elbow.
    pub upper_arm_m: Option<f64>,
    /// A little below the crotch.
    pub thigh_m: Option<f64>,
    /// Straight across, from the tip of one shoulder to the other.
    pub shoulder_width_m: Option<f64>,
}

/// The measurements that a figure is fitted to, as errors name them.
pub(crate) const FITTED: [&str; 7] =
    ["chest girth", "waist girth", "hip girth", "neck girth", "upper arm girth", "thigh girth", "shoulder width"];

/// For each build, a slender stature and the lengths of [`FITTED`].
const PRESETS_M: [(f64, [f64; 7]); 3] = [
    (1.66, [0.87, 0.68, 0.94, 0.315, 0.255, 0.53, 0.35]),
    (1.76, [0.98, 0.8, 0.94, 0.38, 0.305, 0.54, 0.41]),
    (1.25, [0.63, 0.56, 0.66, 0.265, 0.19, 0.38, 0.265]),
];

impl Default for Measurements {
    fn default() -> Self {
        Self::of(Build::default())
    }
}

impl Measurements {
    pub fn of(build: Build) -> Self {
        let (stature_m, [chest_m, waist_m, hips_m, ..]) = build.pick(PRESETS_M);
        let (neck_m, upper_arm_m, thigh_m, shoulder_width_m) = (None, None, None, None);
        Self { build, stature_m, chest_m, waist_m, hips_m, neck_m, upper_arm_m, thigh_m, shoulder_width_m }
    }

    /// The same body, larger or smaller all over.
    pub fn scaled_to(&self, stature_m: f64) -> Self {
        let scaled = |length: f64| length * stature_m / self.stature_m;
        Self {
            build: self.build,
            stature_m,
            chest_m: scaled(self.chest_m),
            waist_m: scaled(self.waist_m),
            hips_m: scaled(self.hips_m),
            neck_m: self.neck_m.map(scaled),
            upper_arm_m: self.upper_arm_m.map(scaled),
            thigh_m: self.thigh_m.map(scaled),
            shoulder_width_m: self.shoulder_width_m.map(scaled),
        }
    }

    /// With every `None` replaced by the value that the figure will have.
    pub fn completed(&self) -> Self {
        let [.., neck, upper_arm, thigh, shoulder_width] = self.usual();
        Self {
            neck_m: self.neck_m.or(Some(neck)),
            upper_arm_m: self.upper_arm_m.or(Some(upper_arm)),
            thigh_m: self.thigh_m.or(Some(thigh)),
            shoulder_width_m: self.shoulder_width_m.or(Some(shoulder_width)),
            ..*self
        }
    }

    /// The preset's lengths at this stature, with the lesser ones following the chest and hips.
    fn usual(&self) -> [f64; 7] {
        let (stature, preset) = self.build.pick(PRESETS_M);
        let [chest, waist, hips, neck, upper_arm, thigh, shoulders] = preset.map(|m| m * self.stature_m / stature);
        let (above, below) = (self.chest_m / chest, self.hips_m / hips);
        [chest, waist, hips, neck * above.sqrt(), upper_arm * above, thigh * below, shoulders * above.powf(0.6)]
    }

    /// The lengths of [`FITTED`], once it is clear that a body can have them.
    pub(crate) fn checked(&self) -> Result<[f64; 7], MannequinError> {
        let (shortest, tallest) = self.build.pick([(1.2, 2.1), (1.2, 2.2), (0.7, 1.7)]);
        let build = self.build.pick([" for a woman", " for a man", " for a child"]);
        within("stature", self.stature_m, (shortest, tallest), build)?;

        let usual = self.usual();
        let share = |of: f64, least: f64, most: f64| (of * least, of * most);
        let (stature, others) = (" at this stature", " with these chest and hip girths");
        let (chest, hips) = (self.chest_m, self.hips_m);
        within(FITTED[0], chest, share(usual[0], 0.75, 1.6), stature)?;
        within(FITTED[2], hips, share(usual[2], 0.75, 1.6), stature)?;
        within(FITTED[2], hips, share(chest, 0.75, 1.45), " with this chest girth")?;
        within(FITTED[1], self.waist_m, (0.55 * chest.max(hips), 0.6 * (chest + hips)), others)?;
        let lesser = |index: usize, given: Option<f64>, least: f64, most: f64| {
            within(FITTED[index], given.unwrap_or(usual[index]), share(usual[index], least, most), others)
        };
        Ok([
            chest,
            self.waist_m,
            hips,
            lesser(3, self.neck_m, 0.75, 1.3)?,
            lesser(4, self.upper_arm_m, 0.7, 1.3)?,
            lesser(5, self.thigh_m, 0.75, 1.2)?,
            lesser(6, self.shoulder_width_m, 0.88, 1.25)?,
        ])
    }
}

pub(crate) fn within(
    what: &'static str,
    value_m: f64,
    (least_m, most_m): (f64, f64),
    given: &'static str,
) -> Result<f64, MannequinError> {
    if (least_m..=most_m).contains(&value_m) {
        Ok(value_m)
    } else {
        Err(MannequinError::OutOfRange { what, value_m, least_m, most_m, given })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impossible_measurement_is_named_with_its_range() {
        let woman = Measurements::of(Build::Woman);
        let message = |measurements: Measurements| measurements.checked().unwrap_err().to_string();
        assert_eq!(
            message(Measurements { waist_m: 0.3, ..woman }),
            "the waist girth of 30.0 cm is not possible with these chest and hip girths: it must be from 52 to 108 cm"
        );
        assert!(message(Measurements { stature_m: 166.0, ..woman }).starts_with("the stature of 16600.0 cm"));
        assert!(message(Measurements { chest_m: f64::NAN, ..woman }).starts_with("the chest girth"));
        assert!(message(Measurements { thigh_m: Some(0.9), ..woman }).starts_with("the thigh girth"));
    }

    #[test]
    fn completing_changes_nothing_about_the_figure() {
        let stout = Measurements { chest_m: 1.2, neck_m: Some(0.42), ..Measurements::of(Build::Man) };
        assert_eq!(stout.completed().checked().unwrap(), stout.checked().unwrap());
        assert!(stout.completed().upper_arm_m > Measurements::of(Build::Man).completed().upper_arm_m);
    }
}
