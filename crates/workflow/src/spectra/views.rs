//! Pictures of a cube, each with words that say what it is.

use std::path::Path;

use selvedge_formats::{envi, extension_of};
use selvedge_imaging::{Mask, Picture, shrunk};
use selvedge_pattern::Standing;
use selvedge_project::Id;
use selvedge_project::records::{Capture, StainRemoval};
use selvedge_spectra::{Bands, Cube, stretched, thirds_as_colour, true_colour};

use super::{Study, colour_of};
use crate::{Result, Work, WorkError, derived, evidence, export, wording};

/// Bands this near in wavelength are averaged for false colour, which takes out most of the noise.
const BAND_REACH_NM: f32 = 5.0;
const SHEET_COLUMNS: u32 = 4;
const SHEET_TILE_PIXELS: u32 = 640;
/// Infrared, red and green, as on false-colour infrared film.
const INFRARED_FILM_NM: [f32; 3] = [860.0, 650.0, 550.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Colour,
    /// Wavelengths or band numbers, as red, green and blue. With none, they are chosen.
    FalseColour(Option<[f32; 3]>),
    /// Of the minimum noise fraction, counted from 1.
    Component(usize),
    /// Side by side, from the top left.
    AllComponents,
    Cleaned,
    /// The cleaned picture, tinted wherever cleaning changed it.
    Changes,
    Fibres,
}

impl View {
    pub fn usual_bands(bands: &Bands) -> [f32; 3] {
        let [first, last] = bands.range();
        let has_film = bands.are_wavelengths && INFRARED_FILM_NM.iter().all(|nm| (first..=last).contains(nm));
        if has_film {
            INFRARED_FILM_NM
        } else {
            [0.85, 0.5, 0.15].map(|share| (first + share * (last - first)).round())
        }
    }
}

fn in_colour(cube: &Cube) -> (Picture, String) {
    let (picture, caption) = match true_colour(cube) {
        Some(picture) if cube.is_reflectance() => (picture, "True colour by daylight"),
        Some(picture) => (picture, "Colour with no white standard"),
        None => (thirds_as_colour(cube), "False colour of the longest, middle and shortest bands"),
    };
    (picture, caption.to_owned())
}

/// Such as "204, from 397 to 1004 nm".
pub fn bands_in_words(bands: &Bands) -> String {
    let ([first, last], count) = (bands.range(), bands.count());
    if bands.are_wavelengths {
        format!("{count}, from {first:.0} to {last:.0} nm")
    } else {
        format!("{count}, with no wavelengths")
    }
}

fn listed(numbers: impl IntoIterator<Item = f64>) -> String {
    numbers.into_iter().map(wording::figure).collect::<Vec<_>>().join(", ")
}

impl Study {
    /// The whole frame, and its caption.
    pub fn picture(&self, work: &Work, view: View) -> Result<(Picture, String)> {
        let (cube, cloth) = (self.cube(work)?, self.cloth(work)?);
        let (bands, composite) =
            (cube.bands(), |planes: [Vec<f32>; 3]| stretched(planes.each_ref().map(|plane| &plane[..]), &cloth));
        Ok(match view {
            View::Colour => in_colour(&cube),
            View::FalseColour(places) => {
                let (places, [first, last]) = (places.unwrap_or(View::usual_bands(bands)), bands.range());
                let (unit, reach) = if bands.are_wavelengths { (" nm", BAND_REACH_NM) } else { ("", 0.0) };
                if let Some(beyond) =
                    places.iter().find(|place| !(first - 2.0 * reach..=last + 2.0 * reach).contains(place))
                {
                    let cause = format!("it has no band at {beyond}{unit}: they go from {first:.0} to {last:.0}{unit}");
                    return Err(WorkError::about(&self.name, cause));
                }
                let shown = listed(places.map(|place| bands.places[bands.nearest(place)].round().into()));
                (
                    composite(places.map(|place| cube.plane(place, reach))),
                    format!("False colour of the bands {shown}{unit}"),
                )
            }
            View::Component(component) => {
                let plane = self.named(self.noise_fraction(work)?.plane(component))?;
                (stretched([&plane; 3], &cloth), format!("Component {component} of the minimum noise fraction"))
            }
            View::AllComponents => {
                let tiles = self.components(work, SHEET_TILE_PIXELS)?;
                let (count, (width, height)) = (tiles.len() as u32, tiles[0].0.dimensions());
                let [across, down] = [width, height].map(|side| side + 1 + width.max(height) / 40);
                let mut sheet = Picture::new(SHEET_COLUMNS.min(count) * across, count.div_ceil(SHEET_COLUMNS) * down);
                for (at, (tile, _)) in (0..).zip(&tiles) {
                    let [left, top] = [at % SHEET_COLUMNS * across, at / SHEET_COLUMNS * down].map(i64::from);
                    image::imageops::replace(&mut sheet, tile, left, top);
                }
                (sheet, format!("Components 1 to {count} of the minimum noise fraction, row by row"))
            }
            View::Cleaned | View::Changes => {
                let cleaned = self.cleaned(work)?;
                let (mut picture, mut caption) = (in_colour(&cleaned.cube).0, self.cleaning_in_words());
                if view == View::Changes {
                    tint(&mut picture, &cleaned.changed);
                    caption += ", and tinted wherever it was changed";
                }
                (picture, caption)
            }
            View::Fibres => {
                let (map, mut picture) = (self.fibres(work)?, Picture::new(cloth.width(), cloth.height()));
                for (x, y) in cloth.pixels() {
                    let fibre = map.fibres.pixels[y as usize * cloth.width() as usize + x as usize];
                    picture[(x, y)].0 = colour_of(fibre.map(usize::from));
                }
                (picture, "Fibres, inferred from labelled spectra".to_owned())
            }
        })
    }

    /// Each component's picture, no longer than `longest`, and its variance as a multiple of its noise's.
    pub fn components(&self, work: &Work, longest: u32) -> Result<Vec<(Picture, f32)>> {
        let small =
            |(component, &ratio)| Ok((shrunk(&self.picture(work, View::Component(component))?.0, longest), ratio));
        (1..).zip(self.noise_fraction(work)?.ratios()).map(small).collect()
    }

    fn cleaning_in_words(&self) -> String {
        let how = match &self.record.cleaning {
            None => return "As measured".to_owned(),
            Some(StainRemoval::Dropping { components }) => {
                format!("dropping noise-fraction components ({})", listed(components.iter().map(|&one| one as f64)))
            }
            Some(StainRemoval::Blending { .. }) => "blending from clean bands".to_owned(),
            Some(StainRemoval::Subtracting) => "subtracting the stain's spectrum".to_owned(),
        };
        format!("Digitally cleaned by {how}")
    }
}

fn tint(picture: &mut Picture, within: &Mask) {
    let tint = evidence::colour(Standing::Inferred);
    for at in within.pixels() {
        picture[at].0 = [0, 1, 2].map(|channel| picture[at][channel].midpoint(tint[channel]));
    }
}

pub fn write(work: &Work, id: Id<Capture>, view: View, path: &Path) -> Result<()> {
    let study = Study::required(work, id)?;
    let (picture, mut caption) = study.picture(work, view)?;
    if view == View::Fibres {
        let key =
            |(name, colour, _): &(String, [u8; 3], f64)| format!("{name} {}", crate::evaluate::words::hex(*colour));
        caption += &format!(" ({})", study.fibres(work)?.shares.iter().map(key).collect::<Vec<_>>().join(", "));
    }
    derived::write(work, work.get(id)?, path, &picture, &caption)
}

/// As ENVI, cleaned if a way of cleaning is chosen. Its header says so.
pub fn write_cube(work: &Work, id: Id<Capture>, path: &Path) -> Result<()> {
    if extension_of(path) != envi::HEADER_EXTENSION {
        return Err(WorkError::about(path.display(), "a cube is written as .hdr, with its data beside it as .img"));
    }
    [path, &envi::data_path(path)].into_iter().try_for_each(|file| export::spare_originals(&work.snapshot, file))?;
    let study = Study::required(work, id)?;
    let (measured, cleaned) =
        (study.cube(work)?, study.record.cleaning.as_ref().map(|_| study.cleaned(work)).transpose()?);
    let cube = cleaned.as_ref().map_or(&*measured, |cleaned| &cleaned.cube);
    let description = format!("{}. {}. Written by Selvedge.", study.name, study.cleaning_in_words());
    let wavelengths = cube.bands().are_wavelengths.then_some(&cube.bands().places[..]);
    Ok(envi::write(path, cube.size(), wavelengths, cube.values(), &description)?)
}
