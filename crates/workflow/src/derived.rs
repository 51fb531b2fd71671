//! Captures whose picture the program worked out, from an RTI set or a cube. Their names say so, wherever they go.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use selvedge_formats::{light_positions, photo};
use selvedge_imaging::{Mask, Picture, Texture};
use selvedge_project::records::{Capture, Cube, Medium, Original, Relief, Role, Source};
use selvedge_project::{Digest, Edit};

use crate::error::About;
use crate::input::{self, Kind};
use crate::{Result, Work, captures, export, photograph, scale};

/// What follows the name, and what that means.
pub(crate) type Derivation = (&'static str, &'static str);
pub(crate) const FROM_RTI: Derivation =
    (" (computed from RTI)", "its picture is computed from an RTI set, as if lit from above; it is not a photograph");
pub(crate) const FROM_CUBE: Derivation =
    (" (computed from a cube)", "its picture is computed from a hyperspectral cube; it is not a photograph");
pub(crate) const FALSE_COLOUR: Derivation = (
    " (false colour from a cube)",
    "its picture is in false colour, from a hyperspectral cube; it is not a photograph",
);
const ALL: [Derivation; 3] = [FROM_RTI, FROM_CUBE, FALSE_COLOUR];
/// Lists are often called one of these, and their folder after the object.
const PLAIN_NAMES: [&str; 8] = ["dirs", "directions", "lights", "light", "lp", "dome", "lightpositions", "rti"];

pub(crate) enum Imaging {
    Relief(Relief),
    Cube(Cube),
}

impl Imaging {
    /// In place of any record that a removed capture of the same files has left.
    pub fn record(self, edit: &mut Edit) {
        let now = edit.preview();
        match self {
            Self::Relief(new) => {
                _ = edit.put_or_insert(now.find(|old: &Relief| old.original == new.original).map(|old| old.0), new)
            }
            Self::Cube(new) => {
                _ = edit.put_or_insert(now.find(|old: &Cube| old.original == new.original).map(|old| old.0), new)
            }
        }
    }
}

fn of(source: &Source) -> Option<Derivation> {
    let stem = source.original.main.strip_suffix(".png")?;
    ALL.into_iter().find(|(mark, _)| stem.ends_with(mark))
}

/// How a capture's picture was made, in words, if it is not a photograph as taken.
pub fn derivation(source: &Source) -> Option<&'static str> {
    of(source).map(|(_, words)| words)
}

/// The same, of whatever has a name that such a picture's mark has gone into.
pub(crate) fn derivation_in(name: &str) -> Option<&'static str> {
    ALL.into_iter().find(|(mark, _)| name.contains(mark)).map(|(_, words)| words)
}

/// What whoever is given a capture's picture should be told: how it was made, and any doubt about it.
pub(crate) fn cautions(source: &Source) -> impl Iterator<Item = &str> {
    [derivation(source), source.doubt.as_deref()].into_iter().flatten()
}

/// What a [`Relief`] or a [`Cube`] knows its captures by.
pub(crate) fn key(source: &Source) -> Option<Digest> {
    of(source).map(|_| Digest::of_value(&source.original))
}

pub(crate) fn marked(name: &str, source: &Source) -> String {
    format!("{name}{}", of(source).map_or("", |(mark, _)| mark))
}

/// What follows a fragment's name wherever this capture stands for it, if the program made its picture.
pub(crate) fn marks(capture: &Capture) -> String {
    let reshaping = match capture.role {
        Role::OpenedOut => " (opened out)",
        Role::Corrected => " (corrected)",
        _ => "",
    };
    marked("", &capture.source) + reshaping
}

pub(crate) fn unmarked(name: &str) -> &str {
    ALL.iter().find_map(|(mark, _)| name.strip_suffix(mark)).unwrap_or(name)
}

/// The file's own name, unless that says nothing. A header may be called "hem.bil.hdr".
pub(crate) fn name_for(path: &Path, kind: Kind) -> String {
    let stem = input::stem_of(path);
    let letters: String = stem.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    match kind {
        Kind::Lights if PLAIN_NAMES.contains(&letters.as_str()) => {
            let path = path.canonicalize().unwrap_or_default();
            let mut folders = path.ancestors().skip(1).map(input::name_of);
            folders
                .find(|name| !name.is_empty() && !light_positions::WORK_FOLDERS.contains(&name.as_str()))
                .unwrap_or(stem)
        }
        Kind::Cube if input::kind_of(Path::new(&stem)) == Some(Kind::Cube) => input::stem_of(Path::new(&stem)),
        _ => stem,
    }
}

/// Stores the picture as the main file among those that it was worked out from.
pub(crate) fn original(
    work: &Work,
    (name, (mark, _)): (&str, Derivation),
    picture: Picture,
    mut files: BTreeMap<String, Digest>,
) -> Result<Original> {
    let main = format!("{name}{mark}.png");
    files.insert(main.clone(), work.snapshot.store(Texture::png(&main, &picture).about(name)?.encoded)?);
    let original = Original { main, files };
    work.cache.put(&original, Arc::new(picture));
    Ok(original)
}

/// Cuts the fragment out, as for a photograph.
pub(crate) fn source(work: &Work, name: &str, original: Original) -> Result<Source> {
    let picture = photograph::as_taken(work, &original)?;
    let cut = match captures::split_name(name).1 {
        Some(Role::Micrograph) => (Mask::full(picture.width(), picture.height()), None),
        _ => photograph::cut_out_of(work, name, &picture)?,
    };
    photograph::source_with(work, original, None, cut)
}

/// The cut-out in the pixels that were taken, before any tilt was corrected.
pub(crate) fn mask_as_taken(work: &Work, source: &Source) -> Result<Arc<Mask>> {
    let mask = photograph::mask(work, source)?;
    let Some(flat) = photograph::straightening(work, source)? else { return Ok(mask) };
    let (width, height) = photograph::as_taken(work, &source.original)?.dimensions();
    let is_kept = |x: u32, y: u32| mask.covers(flat.flat_from_photo.transform_point(&[x.into(), y.into()].into()));
    Ok(Mask::from_fn(width, height, is_kept).into())
}

/// The pixels of a tilted picture have no one size.
pub fn metres_per_taken_pixel(capture: &Capture) -> Option<f64> {
    scale::metres_per_unit(capture).filter(|_| capture.source.tilt.is_none())
}

/// The file's description says what the picture is.
pub(crate) fn write(work: &Work, capture: &Capture, path: &Path, picture: &Picture, caption: &str) -> Result<()> {
    export::spare_originals(&work.snapshot, path)?;
    let is_flat_size = matches!(capture.source.medium, Medium::Photograph { width, height, .. } if (width, height) == picture.dimensions());
    let pixels_per_metre = metres_per_taken_pixel(capture).filter(|_| is_flat_size).map(f64::recip);
    let description = format!("{}. {caption}. Computed by Selvedge; not a photograph.", unmarked(&capture.name));
    Ok(photo::write_described(path, picture, pixels_per_metre, &description)?)
}
