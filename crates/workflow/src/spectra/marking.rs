//! What a person says of a cube. Each is one edit.

use selvedge_project::records::{Capture, Cube, FibreLabel, Medium, Patch, StainRemoval};
use selvedge_project::{Edit, Id};

use super::{Study, fibres};
use crate::{Result, Work, WorkError, photograph};

#[derive(Clone, Debug, PartialEq)]
pub enum Marking {
    White(Option<Patch>),
    Stain(Patch),
    NoStains,
    Cleaning(Option<StainRemoval>),
    Fibre(FibreLabel),
    /// Takes off this cube's labels of one fibre.
    NoFibre(String),
}

pub fn mark(work: &Work, id: Id<Capture>, marking: Marking) -> Result<Edit> {
    let study = Study::required(work, id)?;
    let (mut cube, name): (Cube, _) = (study.record.clone(), &study.name);
    let summary = match marking {
        Marking::White(patch) => {
            cube.white = patch.map(|patch| checked(work, &study, patch)).transpose()?;
            format!("{} the white standard of {name}", if cube.white.is_some() { "Mark" } else { "Forget" })
        }
        Marking::Stain(patch) => {
            cube.stains.push(checked(work, &study, patch)?);
            format!("Mark a stain on {name}")
        }
        Marking::NoStains => {
            cube.stains.clear();
            cube.cleaning.take_if(|how| !matches!(how, StainRemoval::Dropping { .. }));
            format!("Unmark the stains of {name}")
        }
        Marking::Cleaning(how) => {
            cube.cleaning =
                how.filter(|how| !matches!(how, StainRemoval::Dropping { components } if components.is_empty()));
            format!("{} the stains of {name}", if cube.cleaning.is_some() { "Remove" } else { "Leave" })
        }
        Marking::Fibre(FibreLabel { fibre, patch }) => {
            let fibre = fibres::spelling(&work.snapshot, &fibre).map_err(|cause| WorkError::about(name, cause))?;
            let summary = format!("Label {fibre} on {name}");
            cube.labels.push(FibreLabel { fibre, patch: checked(work, &study, patch)? });
            summary
        }
        Marking::NoFibre(fibre) => {
            cube.labels.retain(|label| label.fibre != fibre);
            format!("Take the labels of {fibre} off {name}")
        }
    };
    let mut edit = work.edit(summary);
    edit.put(study.id, cube);
    Ok(edit)
}

fn checked(work: &Work, study: &Study, patch: Patch) -> Result<Patch> {
    let size = match study.source.medium {
        Medium::Photograph { width, height, .. } if study.source.tilt.is_none() => (width, height),
        _ => photograph::as_taken(work, &study.source.original)?.dimensions(),
    };
    let is_near = patch.path.as_flattened().iter().chain([&patch.radius]).all(|number| number.abs() < 1e6);
    let is_on = is_near && super::covered(size, [&patch]).area() > 0;
    let cause = || format!("the mark lies outside its {} × {} pixels", size.0, size.1);
    is_on.then_some(patch).ok_or_else(|| WorkError::about(&study.name, cause()))
}
