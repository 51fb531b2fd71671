//! Still pictures of a garment.

use image::{RgbaImage, imageops};
use nalgebra::Vector3;
use rayon::prelude::*;
use selvedge_imaging::render::{Lighting, View, render_sheer};
use selvedge_imaging::{Scan, Texture, shrunk};
use selvedge_project::Id;
use selvedge_project::records::{Reconstruction, Support};

use super::show::at_rest;
use super::{Contents, Staging, Variant};
use crate::error::About;
use crate::still::trimmed;
use crate::{Result, Work, WorkError, drape};

/// The garment on its support with its fragments on, from each direction in turn, side by side at one scale.
pub fn of_drape(work: &Work, rival: Id<Reconstruction>, directions: &[Vector3<f64>], height: u32) -> Result<RgbaImage> {
    of_garment(work, &Contents::of_reconstruction(rival), None, directions, height)
}

/// As [`of_drape`], in one variant.
pub fn of_variant(
    work: &Work,
    rival: Id<Reconstruction>,
    variant: Variant,
    directions: &[Vector3<f64>],
    height: u32,
) -> Result<RgbaImage> {
    of_garment(work, &Contents::of_reconstruction(rival), Some(variant), directions, height)
}

/// Fragments that lie on no garment are left out.
pub(crate) fn of_garment(
    work: &Work,
    contents: &Contents,
    variant: Option<Variant>,
    directions: &[Vector3<f64>],
    height: u32,
) -> Result<RgbaImage> {
    let stored = drape::required(work, contents.reconstruction.ok_or(WorkError::Gone)?)?;
    let staging = Staging { variant, ..Staging::default() };
    let show = at_rest(work, &Contents { captures: Vec::new(), ..contents.clone() }, &staging)?;
    let bounds = show.bounds().ok_or(WorkError::Gone)?;
    let rise = if stored.made_from.support == Support::Table { 2.0 } else { 0.0 };
    // Drawn twice as large and then halved, which smooths the edges.
    let view = |towards: &Vector3<f64>| {
        let mut view = View::framing(&bounds, towards + rise * Vector3::y(), Vector3::y(), 6 * height, 2 * height);
        let width = bounds.transformed(&view.view_from_world.to_homogeneous()).size().x * view.pixels_per_unit;
        view.width = view.width.min(width as u32 + 4);
        view
    };
    let pixels_per_metre = directions.iter().map(|towards| view(towards).pixels_per_unit).fold(0.0, f64::max);
    let surfaces: Vec<_> =
        show.parts.iter().flat_map(|part| &part.surfaces).filter(|one| one.finish(0).is_seen()).collect();
    let scans = surfaces
        .par_iter()
        .map(|surface| Ok((no_finer_than(surface.scan(0), pixels_per_metre)?, surface.finish(0).opacity)));
    let scans: Vec<(Scan, f32)> = scans.collect::<Result<_>>()?;
    let scans: Vec<_> = scans.iter().map(|(scan, opacity)| (scan, *opacity)).collect();
    let draw = |towards| work.progress.check().map(|()| trimmed(&render_sheer(&scans, &view(towards), Lighting::Soft)));
    let views = directions.iter().map(draw).collect::<Result<Vec<_>, _>>()?;
    let gap = height / 10;
    let mut sheet = RgbaImage::new(views.iter().map(|view| view.width() + gap).sum::<u32>() + gap, 2 * height);
    views.iter().fold(gap, |left, view| {
        imageops::replace(&mut sheet, view, left.into(), (2 * height - view.height()) as i64 / 2);
        left + view.width() + gap
    });
    Ok(halved(&sheet))
}

/// A texture with more pixels than are drawn would turn its weave into moiré.
fn no_finer_than(mut scan: Scan, pixels_per_metre: f64) -> Result<Scan> {
    let Some(texture) = scan.materials.first_mut().and_then(|material| material.texture.as_mut()) else {
        return Ok(scan);
    };
    let share = |[a, b, c]: &[[f32; 2]; 3]| {
        f64::from((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs() / 2.0
    };
    let (picture, used) = (texture.decode().about("The picture")?, scan.mesh.corner_uvs.iter().map(share).sum::<f64>());
    let own_per_metre = (used * f64::from(picture.width()) * f64::from(picture.height()) / scan.mesh.area()).sqrt();
    let longest = f64::from(picture.width().max(picture.height())) * pixels_per_metre / own_per_metre;
    if own_per_metre > pixels_per_metre {
        *texture = Texture::png(&texture.name, &shrunk(&picture, longest.ceil() as u32)).about("The picture")?;
    }
    Ok(scan)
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
