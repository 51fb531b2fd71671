//! Hyperspectral cubes: their pictures, stains and fibres.
//!
//! A project keeps only the cube's files and what a person has marked on it. All else is worked out from those when it
//! is looked at, so it cannot go out of date, and a cleaned cube never takes the place of the one that was measured.

mod fibres;
mod grouping;
mod marking;
mod reading;
mod views;

use std::sync::Arc;

use nalgebra::Point2;
use selvedge_imaging::{Brush, Mask};
use selvedge_project::records::{Capture, Cube, Patch, Source, StainRemoval};
use selvedge_project::{Id, Snapshot};
use selvedge_spectra::{self as spectra, Cleaning, NoiseFraction, SpectraError, Stain};

pub use fibres::{FibreMap, colour_of, fibre_names, record_fibres};
pub(crate) use grouping::{grouping_inputs, of_fragments};
pub use marking::{Marking, mark};
pub(crate) use reading::take_in;
pub use selvedge_spectra::Bands;
pub use views::{View, bands_in_words, write, write_cube};

use crate::{Footprint, Result, Work, WorkError, derived};

/// A capture's cube, as it stands in the project. Its pixels are those that were taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub id: Id<Cube>,
    pub record: Cube,
    pub name: String,
    source: Source,
}

impl Footprint for spectra::Cube {
    fn bytes(&self) -> usize {
        size_of_val(self.values())
    }
}

impl Footprint for NoiseFraction {
    fn bytes(&self) -> usize {
        self.bytes()
    }
}

impl Footprint for Cleaning {
    fn bytes(&self) -> usize {
        self.cube.bytes()
    }
}

impl Study {
    /// `None` for a capture that is not a cube.
    pub fn of(snapshot: &Snapshot, capture: &Capture) -> Option<Self> {
        let key = derived::key(&capture.source)?;
        let (id, record) = snapshot.find(|cube: &Cube| cube.original == key)?;
        let name = derived::unmarked(&capture.name).to_owned();
        Some(Self { id, record: record.clone(), name, source: capture.source.clone() })
    }

    pub fn required(work: &Work, id: Id<Capture>) -> Result<Self> {
        let capture = work.get(id)?;
        Self::of(&work.snapshot, capture)
            .ok_or_else(|| WorkError::about(&capture.name, "it is not a hyperspectral cube"))
    }

    /// What the cube and its cloth are made from.
    pub fn basis(&self) -> impl std::fmt::Debug + serde::Serialize + '_ {
        (&self.record.original, &self.record.white, &self.source.kept, &self.source.tilt)
    }

    fn named<T>(&self, result: Result<T, SpectraError>) -> Result<T> {
        result.map_err(|error| match error {
            SpectraError::Cancelled(cancelled) => cancelled.into(),
            other => WorkError::about(&self.name, other),
        })
    }

    /// As measured, and as shares of the white standard if one is marked.
    pub fn cube(&self, work: &Work) -> Result<Arc<spectra::Cube>> {
        let read = || reading::cube(work, &self.name, &self.record.files);
        let Some(white) = &self.record.white else { return read() };
        work.cache.get_or_make(&(&self.record.files, white), || {
            let cube = read()?;
            let standard = cube.mean(covered(cube.size(), [white]).intersection(&cube.measured()).pixels());
            let standard = self.named(standard.ok_or(SpectraError::TooLittle("white standard")))?;
            self.named(spectra::Cube::clone(&cube).calibrated(&standard, &vec![0.0; standard.len()]))
        })
    }

    /// The measured part of the cut-out, without the white standard.
    pub fn cloth(&self, work: &Work) -> Result<Arc<Mask>> {
        work.cache.get_or_make(&self.basis(), || {
            let (cube, kept) = (self.cube(work)?, derived::mask_as_taken(work, &self.source)?);
            if (kept.width(), kept.height()) != cube.size() {
                return Err(work.damaged("cut-out"));
            }
            Ok(kept.intersection(&cube.measured()).without(&covered(cube.size(), &self.record.white)))
        })
    }

    pub fn noise_fraction(&self, work: &Work) -> Result<Arc<NoiseFraction>> {
        work.cache.get_or_make(&self.basis(), || {
            self.named(NoiseFraction::of(&*self.cube(work)?, &*self.cloth(work)?, &work.progress))
        })
    }

    /// With its stains taken out, in the way that has been chosen.
    pub fn cleaned(&self, work: &Work) -> Result<Arc<Cleaning>> {
        let Cube { stains, cleaning, .. } = &self.record;
        let how =
            cleaning.as_ref().ok_or_else(|| WorkError::about(&self.name, "no way of removing stains is chosen"))?;
        let cleaned = work.cache.get_or_make(&(self.basis(), stains, how), || {
            let (cube, cloth, progress) = (&*self.cube(work)?, &*self.cloth(work)?, &work.progress);
            let marked = covered(cube.size(), stains);
            let stain = || match stains.is_empty() {
                true => Err(WorkError::about(&self.name, "mark the stain first")),
                false => self.named(Stain::find(cube, cloth, &marked, progress)),
            };
            self.named(match how {
                StainRemoval::Dropping { components } => {
                    Cleaning::by_dropping(cube, (&*self.noise_fraction(work)?, components), (cloth, &marked), progress)
                }
                StainRemoval::Blending { clean } => {
                    Cleaning::by_blending(cube, &stain()?, clean.map(|range| range.map(|end| end as f32)), progress)
                }
                StainRemoval::Subtracting => Cleaning::by_subtracting(cube, &stain()?, progress),
            })
        })?;
        cleaned.loses_pattern.then(|| work.warn(&self.name, LOST_PATTERN));
        Ok(cleaned)
    }

    /// The mean over a patch, as measured.
    pub fn spectrum(&self, work: &Work, patch: &Patch) -> Result<Option<Vec<f32>>> {
        let cube = self.cube(work)?;
        Ok(cube.mean(covered(cube.size(), [patch]).pixels()))
    }
}

pub const LOST_PATTERN: &str = "the clean bands do not show the cloth's pattern, so blending wipes it out under the stain. Try subtracting instead";
pub const RAW_COUNTS: &str = "its values are not reflectance, so its colours and spectra may hold the lamp's too. Mark a white standard, if one is in view";

/// At least the pixel under each point of a path.
pub fn covered<'a>((width, height): (u32, u32), patches: impl IntoIterator<Item = &'a Patch>) -> Mask {
    let mut mask = Mask::empty(width, height);
    for Patch { path, radius } in patches {
        mask.stroke(&path.iter().copied().map(Point2::from).collect::<Vec<_>>(), radius.max(0.75), Brush::Add);
    }
    mask
}
