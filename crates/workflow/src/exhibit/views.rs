//! Still pictures of a garment.

use image::{RgbaImage, imageops};
use nalgebra::Vector3;
use selvedge_formats::scan::show;
use selvedge_geometry::Bounds;
use selvedge_imaging::render::{Lighting, View, render_sheer};
use selvedge_project::Id;
use selvedge_project::records::{Reconstruction, Support};

use super::show::at_rest;
use super::{Contents, Staging, Variant};
use crate::still::trimmed;
use crate::{Result, Work, WorkError, drape};

/// A garment from several directions, side by side at one scale.
pub struct Views {
    pub picture: RgbaImage,
    pub pixels_per_metre: f64,
    /// What it shows, and what its colours mean.
    pub variant: show::Variant,
}

/// The garment on its support with its fragments on, from each direction in turn.
pub fn of_drape(work: &Work, rival: Id<Reconstruction>, directions: &[Vector3<f64>], height: u32) -> Result<RgbaImage> {
    Ok(of_garment(work, &Contents::of_reconstruction(rival), None, directions, height)?.picture)
}

/// With no `variant`, it is the one that an exhibit opens with. Fragments that lie on no garment are left out.
pub fn of_garment(
    work: &Work,
    contents: &Contents,
    variant: Option<Variant>,
    directions: &[Vector3<f64>],
    height: u32,
) -> Result<Views> {
    let stored = drape::required(work, contents.reconstruction.ok_or(WorkError::Gone)?)?;
    let rise = if stored.made_from.support == Support::Table { 2.0 } else { 0.0 };
    // Drawn twice as large and then halved, which smooths the edges.
    let framing = |bounds: &Bounds, towards: &Vector3<f64>| {
        View::framing(bounds, towards + rise * Vector3::y(), Vector3::y(), 6 * height, 2 * height)
    };
    let fineness = |bounds: &Bounds| {
        directions.iter().map(|towards| framing(bounds, towards).pixels_per_unit).fold(f64::INFINITY, f64::min)
    };
    let (worn, staging) =
        (Contents { captures: Vec::new(), ..contents.clone() }, Staging { variant, ..Staging::default() });
    let mut show = at_rest(work, &worn, &staging, Some(&fineness))?;
    let bounds = show.bounds().ok_or(WorkError::Gone)?;
    let pixels_per_unit = fineness(&bounds);
    // With the fragments before their cloth, and that before its support, less is painted only to be covered.
    let laid = show.parts.len() - usize::from(contents.with_support);
    show.parts[..laid].reverse();
    let surfaces = show.parts.iter().flat_map(|part| &part.surfaces).filter(|surface| surface.finish(0).is_seen());
    let scans: Vec<_> = surfaces.map(|surface| (surface.scan(0), surface.finish(0).opacity)).collect();
    let scans: Vec<_> = scans.iter().map(|(scan, opacity)| (scan, *opacity)).collect();
    let draw = |towards| {
        work.progress.check()?;
        let view = framing(&bounds, towards);
        let width = bounds.transformed(&view.view_from_world.to_homogeneous()).size().x * pixels_per_unit;
        let view = View { pixels_per_unit, width: view.width.min(width as u32 + 4), ..view };
        Ok(trimmed(&render_sheer(&scans, &view, Lighting::Soft)))
    };
    let views = directions.iter().map(draw).collect::<Result<Vec<_>>>()?;
    let gap = height / 10;
    let mut sheet = RgbaImage::new(views.iter().map(|view| view.width() + gap).sum::<u32>() + gap, 2 * height);
    views.iter().fold(gap, |left, view| {
        imageops::replace(&mut sheet, view, left.into(), (2 * height - view.height()) as i64 / 2);
        left + view.width() + gap
    });
    let variant = show.variants.pop().ok_or(WorkError::Gone)?;
    Ok(Views { picture: halved(&sheet), pixels_per_metre: pixels_per_unit / 2.0, variant })
}

/// Colours count by their opacity, so that the clear ground leaves no dark fringe.
fn halved(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width() / 2, picture.height() / 2, |x, y| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(right, down)| picture[(2 * x + right, 2 * y + down)].0.map(u32::from));
        let opacity: u32 = four.iter().map(|pixel| pixel[3]).sum();
        let mean = |channel: usize| four.iter().map(|pixel| pixel[channel] * pixel[3]).sum::<u32>() / opacity.max(1);
        [mean(0), mean(1), mean(2), opacity / 4].map(|value| value as u8).into()
    })
}
