//! What is on record of the garment as it was: a picture, dimensions, its mass and its colour.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;
use selvedge_imaging::{Mask, Picture, shrunk};
use selvedge_pattern::Measure;
use selvedge_project::records::{Gauge, Outfit, Prototype, RecordedDimension, ReferencePicture, Viewpoint};
use selvedge_project::{Edit, Snapshot};

use super::measure::Tones;
use crate::error::About;
use crate::table::{Piece, Stock};
use crate::{Result, Work, WorkError, input, outfit, photograph, still, wording};

pub const GAUGES: [Gauge; 3] = [Gauge::OverallLength, Gauge::OverallWidth, Gauge::ClothArea];
pub const VIEWPOINTS: [(Viewpoint, &str); 4] =
    [(Viewpoint::Front, "front"), (Viewpoint::Left, "left"), (Viewpoint::Right, "right"), (Viewpoint::Back, "back")];

/// Blank where nothing is recorded.
pub fn of(snapshot: &Snapshot) -> Prototype {
    snapshot.all::<Prototype>().next().map(|(_, prototype)| prototype.clone()).unwrap_or_default()
}

pub fn change(edit: &mut Edit, change: impl FnOnce(&mut Prototype)) {
    let snapshot = edit.preview();
    let mut prototype = of(&snapshot);
    change(&mut prototype);
    edit.put_or_insert(snapshot.all().next().map(|(id, _)| id), prototype);
}

/// The garment's outline is the picture's opaque part, or else what stands out from its backdrop.
pub fn set_picture(work: &Work, path: &Path, seen_from: Viewpoint) -> Result<Edit> {
    let source = photograph::take_in(work, path)?;
    let outline = source.kept.ok_or(WorkError::Gone)?;
    let mut edit = work.edit(format!("Take {} as the reference picture", input::name_of(path)));
    change(&mut edit, |prototype| {
        prototype.picture = Some(ReferencePicture { original: source.original, outline, seen_from })
    });
    Ok(edit)
}

pub(super) fn outline(work: &Work, picture: &ReferencePicture) -> Result<Arc<Mask>> {
    let read = || Mask::from_bytes(&work.snapshot.load(&picture.outline)?).about(&picture.original.main);
    work.cache.get_or_make(&picture.outline, read)
}

fn picture_and_outline(work: &Work) -> Result<(Arc<Picture>, Arc<Mask>)> {
    let picture =
        of(&work.snapshot).picture.ok_or_else(|| WorkError::about("The prototype", "there is no reference picture"))?;
    Ok((photograph::as_taken(work, &picture.original)?, outline(work, &picture)?))
}

/// The reference picture, with what lies outside the garment's outline made faint.
pub fn picture(work: &Work, longest: u32) -> Result<RgbaImage> {
    const FAINT: u8 = 50;
    let (picture, outline) = picture_and_outline(work)?;
    Ok(still::with_alpha(&shrunk(&picture, longest), &outline, FAINT))
}

/// `shown` is in the gauge's own unit. `None` strikes the dimension out.
pub fn record(prototype: &mut Prototype, gauge: &Gauge, shown: Option<f64>) {
    let at = prototype.dimensions.iter().position(|old| old.gauge == *gauge).unwrap_or(prototype.dimensions.len());
    let new = shown.map(|shown| RecordedDimension { gauge: gauge.clone(), value: shown / unit_of(gauge).1 });
    prototype.dimensions.splice(at..prototype.dimensions.len().min(at + 1), new);
}

/// What people type it in, and how many of those make the stored unit.
pub fn unit_of(gauge: &Gauge) -> (&'static str, f64) {
    if *gauge == Gauge::ClothArea { ("m²", 1.0) } else { ("cm", 100.0) }
}

pub fn amount(gauge: &Gauge, value: f64) -> String {
    let (unit, times) = unit_of(gauge);
    format!("{} {unit}", wording::figure(value * times))
}

pub fn gauge_name(gauge: &Gauge) -> &str {
    match gauge {
        Gauge::OverallLength => "Overall length",
        Gauge::OverallWidth => "Overall width",
        Gauge::ClothArea => "Cloth area",
        Gauge::Named(name) => name,
    }
}

pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.trim().to_lowercase().replace(['_', '-'], " ");
    plain(one) == plain(other)
}

/// Any name but the program's own three is taken for a pattern's dimension.
pub fn gauge_named(name: &str) -> Gauge {
    GAUGES
        .into_iter()
        .find(|gauge| is_same_name(gauge_name(gauge), name))
        .unwrap_or_else(|| Gauge::Named(name.to_owned()))
}

/// The program's own gauges, and then every length that some reconstruction's pattern names.
pub fn gauges(work: &Work) -> Result<Vec<Gauge>> {
    let mut gauges = GAUGES.to_vec();
    for garment in work.snapshot.all::<Outfit>().flat_map(|(_, outfit)| &outfit.garments) {
        for dimension in outfit::draft(work, garment)?.dimensions().iter().filter(|one| one.measure == Measure::Length)
        {
            let gauge =
                Gauge::Named(if dimension.label.is_empty() { &dimension.name } else { &dimension.label }.clone());
            gauges.extend((!gauges.contains(&gauge)).then_some(gauge));
        }
    }
    Ok(gauges)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColourSource {
    Picture,
    /// As they are now, faded or stained.
    Fragments,
}

/// Records the median colour, which a border or a motif does not shift.
pub fn take_colour(work: &Work, source: ColourSource) -> Result<Edit> {
    let (tones, from) = match source {
        ColourSource::Picture => {
            let (picture, outline) = picture_and_outline(work)?;
            (Tones::within(&picture, &outline, 1.0), "the reference picture")
        }
        ColourSource::Fragments => {
            let of_piece = |work: &Work, piece: &Arc<Piece>| {
                let flat = piece.recipe.as_ref().map(|recipe| recipe.flat(work)).transpose()?;
                Ok(flat.map(|flat| Tones::within(&flat.picture, &flat.mask, piece.size().powi(2))))
            };
            let each = work.each("Reading colours", &Stock::of(work)?.pieces, of_piece)?;
            (each.into_iter().flatten().flatten().fold(Tones::default(), Tones::with), "the fragments")
        }
    };
    let colour =
        tones.median().ok_or_else(|| WorkError::about("The colour", format!("no flat cloth shows in {from}")))?;
    let mut edit = work.edit(format!("Take the recorded colour from {from}"));
    change(&mut edit, |prototype| prototype.colour = Some(colour));
    Ok(edit)
}
