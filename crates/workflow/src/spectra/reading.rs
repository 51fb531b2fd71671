//! Bringing a cube in, and reading it back.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use selvedge_formats::envi::{Files, Header, Plan};
use selvedge_formats::read_whole;
use selvedge_project::Digest;
use selvedge_project::records::{self, CubeFiles, Source};
use selvedge_spectra::{Bands, Cube, thirds_as_colour, true_colour};

use crate::error::About;
use crate::{Result, Work, derived, input};

pub(crate) fn take_in(work: &Work, path: &Path, name: &str) -> Result<(Source, records::Cube)> {
    let (own, subject) = (Files::of(path)?, path.display().to_string());
    own.header.warnings.iter().for_each(|warning| work.warn(&subject, warning));
    let averaged = own.header.plan().averaged;
    if averaged > 1 {
        work.warn(&subject, format!("it is so large that its bands are worked on in means of {averaged}"));
    }
    let mut files = BTreeMap::new();
    let mut store = |pair: &Files| -> Result<[Digest; 2]> {
        let mut one = |file: &Path| -> Result<Digest> {
            work.progress.report("Storing the cube", 0.1)?;
            let digest = work.snapshot.store(read_whole(file)?)?;
            files.insert(input::name_of(file), digest.clone());
            Ok(digest)
        };
        Ok([one(&pair.header_path)?, one(&pair.data_path)?])
    };
    let fits = |other: &Files| {
        let is_alike = (other.header.samples, other.header.bands) == (own.header.samples, own.header.bands);
        (!is_alike).then(|| {
            work.warn(other.header_path.display(), "it is not used, since its samples or bands are not the cube's")
        });
        is_alike
    };
    let [white, dark] = own.references().map(|header| header.map(|header| Files::of(&header)).transpose());
    let (white, dark) = (white?.filter(fits), dark?.filter(fits));
    let stored = CubeFiles {
        cube: store(&own)?,
        white: white.as_ref().map(&mut store).transpose()?,
        dark: dark.as_ref().filter(|_| white.is_some()).map(&mut store).transpose()?,
    };

    let cube = cube(work, &subject, &stored)?;
    if !cube.is_reflectance() {
        work.warn(&subject, super::RAW_COUNTS);
    }
    let (picture, derivation) = true_colour(&cube)
        .map_or_else(|| (thirds_as_colour(&cube), derived::FALSE_COLOUR), |picture| (picture, derived::FROM_CUBE));
    let original = derived::original(work, (name, derivation), picture, files)?;
    let (white, stains, cleaning, labels) = Default::default();
    let record =
        records::Cube { original: Digest::of_value(&original), files: stored, white, stains, cleaning, labels };
    Ok((derived::source(work, name, original)?, record))
}

/// Set against the camera's references, if it has any and is not reflectance already.
pub(super) fn cube(work: &Work, subject: &str, files: &CubeFiles) -> Result<Arc<Cube>> {
    work.cache.get_or_make(files, || {
        work.progress.report("Reading the cube", 0.3)?;
        let header = |pair: &[Digest; 2]| Header::parse(&work.snapshot.load(&pair[0])?).about(subject);
        let values =
            |pair: &[Digest; 2], plan: &Plan| header(pair)?.values(&work.snapshot.load(&pair[1])?, plan).about(subject);
        let own = header(&files.cube)?;
        let plan = own.plan();
        let bands = Bands { places: plan.places.clone(), are_wavelengths: own.wavelengths_nm.is_some() };
        let cube = Cube::new((own.samples, own.lines), bands, values(&files.cube, &plan)?).about(subject)?;
        let Some(white) = files.white.as_ref().filter(|_| !cube.is_reflectance()) else { return Ok(cube) };
        let row = own.samples as usize * plan.places.len();
        let mean_row = |pair| values(pair, &plan).map(|values| selvedge_spectra::mean_row(&values, row));
        let dark = files.dark.as_ref().map_or(Ok(vec![0.0; row]), mean_row)?;
        cube.calibrated(&mean_row(white)?, &dark).about(subject)
    })
}
