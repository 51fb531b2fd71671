//! Still pictures of captures and drapes, made without a graphics card.

use image::{RgbaImage, imageops};
use nalgebra::{Matrix3, Vector3, vector};
use selvedge_geometry::Mesh;
use selvedge_imaging::render::{Lighting, View, render};
use selvedge_imaging::{Frame, Mask, Picture, Scan, shrunk};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Medium, Source};

use crate::error::About;
pub use crate::exhibit::views::{Views, of_drape, of_garment};
use crate::flat::{Flat, Recipe};
use crate::{Result, Work, scan};

// Directions towards the viewer.
pub const FRONT: Vector3<f64> = vector![0.0, 0.0, 1.0];
pub const SIDE: Vector3<f64> = vector![1.0, 0.0, 0.0];
pub const BACK: Vector3<f64> = vector![0.0, 0.0, -1.0];
pub const THREE_QUARTER: Vector3<f64> = vector![0.35, 0.1, 1.0];

/// Twice the size at which they are shown, for dense screens and smooth edges.
pub const THUMBNAIL_PIXELS: u32 = 320;
/// How much of what is cut away still shows through, so that it can be brushed back in.
const CUT_AWAY_ALPHA: u8 = 70;

pub(crate) fn with_alpha(picture: &Picture, mask: &Mask, outside: u8) -> RgbaImage {
    let alphas = mask.resized(picture.width(), picture.height()).to_alpha();
    let pixels =
        picture.pixels().zip(alphas).flat_map(|(pixel, alpha)| [pixel[0], pixel[1], pixel[2], alpha.max(outside)]);
    RgbaImage::from_vec(picture.width(), picture.height(), pixels.collect()).unwrap_or_default()
}

/// As [`of_capture`], and kept in the project, so that a large find need not be decoded again to be looked over.
pub fn thumbnail(work: &Work, id: Id<Capture>, source: &Source) -> Result<RgbaImage> {
    remembered(work, (&format!("thumbnail {id:?}"), source), || of_capture(work, source, THUMBNAIL_PIXELS))
}

pub(crate) fn remembered(
    work: &Work,
    key: (&str, &impl serde::Serialize),
    draw: impl FnOnce() -> Result<RgbaImage>,
) -> Result<RgbaImage> {
    let read =
        |bytes: &[u8]| Some(image::load_from_memory_with_format(bytes, image::ImageFormat::Png).ok()?.into_rgba8());
    work.recalled(key, read, || selvedge_imaging::codec::png_of(&draw()?).about(key.0))
}

/// A photograph's cut-out, or a scan seen from its broad side.
pub fn of_capture(work: &Work, source: &Source, longest: u32) -> Result<RgbaImage> {
    if let Medium::Photograph { .. } = source.medium {
        let (picture, mask) = Recipe::of_photograph(source).trimmed(work)?;
        return Ok(with_alpha(&shrunk(&picture, longest), &mask, 0));
    }
    of_scan(work, &*scan::kept(work, source)?, longest)
}

pub(crate) fn of_scan(work: &Work, scan: &Scan, longest: u32) -> Result<RgbaImage> {
    let tiles = scan.mesh.is_cloud().then(|| Scan::from(scan.mesh.tiles((longest * longest / 3) as usize)));
    let (towards_viewer, bounds) = (broad_side(&scan.mesh), scan.mesh.bounds().ok_or_else(|| work.damaged("scan"))?);
    let up = if towards_viewer.y.abs() > 0.8 { -Vector3::z() } else { Vector3::y() };
    // Drawn large and then reduced, which smooths edges and keeps a weave from shimmering.
    let view = View::framing(&bounds, towards_viewer, up, 3 * longest, 3 * longest);
    let drawn = trimmed(&render(&[tiles.as_ref().unwrap_or(scan)], &view, Lighting::Soft));
    let (width, height) = selvedge_imaging::size_within(drawn.dimensions(), longest);
    Ok(imageops::thumbnail(&drawn, width, height))
}

/// The direction in which the mesh is thinnest, on the side that its triangles face.
pub fn broad_side(mesh: &Mesh) -> Vector3<f64> {
    let places =
        || mesh.positions.iter().step_by(mesh.positions.len() / 20_000 + 1).map(|place| place.coords.cast::<f64>());
    let mean = places().sum::<Vector3<f64>>() / places().count() as f64;
    let spread: Matrix3<f64> = places().map(|place| (place - mean) * (place - mean).transpose()).sum();
    let Some(axes) = (spread / spread.trace()).try_symmetric_eigen(1e-9, 100) else { return Vector3::z() };
    let thinnest = axes.eigenvectors.column(axes.eigenvalues.imin()).into_owned();
    let sampled = (0..mesh.triangles.len()).step_by(mesh.triangles.len() / 20_000 + 1);
    let facing =
        if mesh.is_cloud() { Vector3::repeat(1.0) } else { sampled.map(|triangle| mesh.area_normal(triangle)).sum() };
    if axes.eigenvalues.min() > 0.15 { Vector3::z() } else { thinnest * thinnest.dot(&facing).signum() }
}

pub(crate) fn trimmed(picture: &RgbaImage) -> RgbaImage {
    let drawn = Mask::from_fn(picture.width(), picture.height(), |x, y| picture.get_pixel(x, y)[3] > 0).bounds();
    drawn.map_or_else(
        || picture.clone(),
        |Frame { left, top, width, height }| imageops::crop_imm(picture, left, top, width, height).to_image(),
    )
}

/// The square of a flat picture at `corner`, halved `level` times, with what is cut away made faint unless it `shows_all`.
pub fn tile(
    work: &Work,
    recipe: &Recipe,
    [left, top]: [u32; 2],
    side: u32,
    level: u32,
    shows_all: bool,
) -> Result<RgbaImage> {
    let Flat { picture, mask, .. } = recipe.flat(work)?;
    let (width, height) =
        (side.min(picture.width().saturating_sub(left)), side.min(picture.height().saturating_sub(top)));
    if width == 0 || height == 0 {
        return Ok(RgbaImage::new(1, 1));
    }
    let colours = work.cache.get_or_make(&(recipe.basis().frame, left, top, level), || {
        let part = ((width, height) != picture.dimensions())
            .then(|| imageops::crop_imm(&*picture, left, top, width, height).to_image());
        Ok(shrunk(part.as_ref().unwrap_or(&picture), (width.max(height) >> level).max(1)))
    })?;
    let outside = if recipe.is_of_scan() {
        0
    } else if shows_all {
        u8::MAX
    } else {
        CUT_AWAY_ALPHA
    };
    Ok(with_alpha(&colours, &mask.cropped(Frame { left, top, width, height }), outside))
}
