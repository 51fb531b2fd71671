//! Fabrics, as the project keeps them, and their standard tests.

use std::path::Path;

use selvedge_cloth::{self as cloth, swatch};
use selvedge_formats::{read_whole, text_of};
use selvedge_project::records::Fabric;

use crate::error::About;
use crate::{Result, Work};

pub const SWATCH_EDGE_MM: f64 = 6.0;
/// For a fabric that states no colour: that of undyed linen.
const UNDYED: [u8; 3] = [222, 211, 186];
const ALTERED: &str = ", altered";

pub(crate) fn record_of(fabric: &cloth::Fabric) -> Fabric {
    let cloth::Fabric { name, mass_kg_m2, thickness_m, stretch_n_m, shear_n_m, bending_n_m, friction, colour, source } =
        fabric.clone();
    let (colour, source) = (colour.unwrap_or(UNDYED), source.unwrap_or_default());
    Fabric { name, mass_kg_m2, thickness_m, stretch_n_m, shear_n_m, bending_n_m, friction, colour, source }
}

pub(crate) fn for_solver(fabric: &Fabric) -> cloth::Fabric {
    let Fabric { name, mass_kg_m2, thickness_m, stretch_n_m, shear_n_m, bending_n_m, friction, colour, source } =
        fabric.clone();
    cloth::Fabric {
        name,
        mass_kg_m2,
        thickness_m,
        stretch_n_m,
        shear_n_m,
        bending_n_m,
        friction,
        colour: Some(colour),
        source: Some(source),
    }
}

pub fn built_in() -> Vec<Fabric> {
    cloth::Fabric::built_in().iter().map(record_of).collect()
}

pub fn usual() -> Fabric {
    record_of(&cloth::Fabric::default())
}

/// The fabric that a pattern names.
pub(crate) fn named_or_usual(work: &Work, pattern: &str, name: Option<&str>) -> Fabric {
    let named = name.map(cloth::Fabric::named).transpose();
    let named =
        named.inspect_err(|error| work.warn(pattern, format!("{error}. It is made of {} until you do", usual().name)));
    named.ok().flatten().map_or_else(usual, |fabric| record_of(&fabric))
}

/// A built-in fabric by its name, or a JSON file.
pub fn named_or_read(name: &Path) -> Result<Fabric> {
    let fabric = match name.extension().is_some() || name.is_file() {
        true => cloth::Fabric::from_json(&text_of(&read_whole(name)?)),
        false => cloth::Fabric::named(&name.to_string_lossy()),
    };
    Ok(record_of(&fabric.about(name.display())?))
}

/// What a conservator can measure on a replica.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measured {
    pub weight_g_m2: f64,
    pub thickness_mm: f64,
    /// Warp, then weft.
    pub bending_length_mm: [f64; 2],
}

impl Measured {
    pub fn of(fabric: &Fabric) -> Self {
        let bending_length_mm = for_solver(fabric).bending_length_m().map(|metres| 1000.0 * metres);
        Self { weight_g_m2: 1000.0 * fabric.mass_kg_m2, thickness_mm: 1000.0 * fabric.thickness_m, bending_length_mm }
    }

    /// `like` with these figures. It is named after that, since any figure that was not retyped is still its estimate.
    pub fn fabric(&self, like: &Fabric) -> Result<Fabric> {
        let name = &format!("{}{ALTERED}", like.name.trim_end_matches(ALTERED));
        let bending_length_m = self.bending_length_mm.map(|mm| mm / 1000.0);
        let made =
            cloth::Fabric::from_measures(name, self.weight_g_m2 / 1000.0, self.thickness_mm / 1000.0, bending_length_m);
        Ok(Fabric { colour: like.colour, ..record_of(&made.about("The fabric")?) })
    }
}

fn warn_unless_at_rest(work: &Work, fabric: &Fabric, at_rest: bool) {
    if !at_rest {
        work.warn(&fabric.name, "the swatch was still moving when the solver stopped");
    }
}

/// The reach and the drop of the strip's tip, in millimetres.
pub fn cantilever(work: &Work, fabric: &Fabric, length_mm: f64, edge_mm: f64) -> Result<[f64; 2]> {
    let strip = swatch::cantilever(&for_solver(fabric), length_mm / 1000.0, edge_mm / 1000.0, &work.progress)
        .about(&fabric.name)?;
    warn_unless_at_rest(work, fabric, strip.at_rest);
    Ok(strip.tip_m.map(|metres| 1000.0 * metres))
}

/// The drape coefficient, and the number of folds.
pub fn cusick(work: &Work, fabric: &Fabric, edge_mm: f64) -> Result<(f64, usize)> {
    let disc = swatch::cusick(&for_solver(fabric), edge_mm / 1000.0, &work.progress).about(&fabric.name)?;
    warn_unless_at_rest(work, fabric, disc.at_rest);
    Ok((disc.drape_coefficient, disc.folds))
}
