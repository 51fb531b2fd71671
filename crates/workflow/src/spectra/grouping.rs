//! The fragments' spectra, as a cue to which came from one cloth.

use std::collections::BTreeMap;

use selvedge_project::records::{Capture, Fragment};
use selvedge_project::{Digest, Id, Snapshot};
use selvedge_weave::Spectra;

use super::{Study, covered};
use crate::{Result, Work};

/// The first cube of each fragment that has any.
fn studies(snapshot: &Snapshot) -> Vec<(Id<Fragment>, Study)> {
    let mut studies = BTreeMap::new();
    for (_, capture) in snapshot.all::<Capture>() {
        Study::of(snapshot, capture).map(|study| studies.entry(capture.fragment).or_insert(study));
    }
    studies.into_iter().collect()
}

fn inputs(study: &Study) -> Digest {
    Digest::of_value(&(study.basis(), &study.record.stains))
}

pub(crate) fn grouping_inputs(snapshot: &Snapshot) -> Vec<(Id<Fragment>, Digest)> {
    studies(snapshot).iter().map(|(fragment, study)| (*fragment, inputs(study))).collect()
}

/// Of the cloth that is not marked as stained. One cube at a time, since each may take a gigabyte.
pub(crate) fn of_fragments(work: &Work) -> Result<BTreeMap<Id<Fragment>, Spectra>> {
    let of_one = |(fragment, study): (Id<Fragment>, Study)| {
        let read = |bytes: &[u8]| serde_json::from_slice(bytes).ok();
        let (signatures, is_reflectance) =
            work.recalled((&format!("spectra {fragment:?}"), &inputs(&study)), read, || {
                let cube = study.cube(work)?;
                let clean = study.cloth(work)?.without(&covered(cube.size(), &study.record.stains));
                Ok(serde_json::to_vec(&(selvedge_spectra::signatures(&cube, &clean), cube.is_reflectance()))
                    .unwrap_or_default())
            })?;
        Ok((fragment, Spectra { signatures, is_reflectance }))
    };
    studies(&work.snapshot).into_iter().map(of_one).collect()
}
