//! The picture of a scan as it lies flat.

use image::RgbaImage;
use nalgebra::Isometry3;
use selvedge_imaging::codec::MAX_PIXELS;
use selvedge_imaging::render::{Lighting, View, render};
use selvedge_imaging::{Material, Scan};

use crate::{Flattening, UnfoldError};

/// The bounds on a picture's pixels when its resolution is not given.
const USUAL_PIXELS: (f64, f64) = (1e6, 1e8);
/// Enough to show all that colours at the vertices hold.
const PIXELS_FOR_A_TRIANGLE: f64 = 2.0;

pub struct FlatPicture {
    /// Transparent where there is no cloth.
    pub image: RgbaImage,
    /// Its `pixels_per_unit` is the picture's scale, and `project` finds a flat point's pixel.
    pub view: View,
}

impl Flattening {
    /// The flat mesh in the materials of the scan that it came from.
    pub fn scan(&self, materials: &[Material]) -> Scan {
        Scan { mesh: self.mesh.clone(), materials: materials.to_vec() }
    }
}

/// Draws a flattened scan in its own colours, unlit, from the front. With no resolution given it keeps the detail of
/// the textures, or of the vertex colours.
pub fn picture(flat: &Scan, pixels_per_unit: Option<f64>) -> Result<FlatPicture, UnfoldError> {
    let bounds = flat.mesh.bounds().filter(|_| flat.mesh.area() > 0.0).ok_or(UnfoldError::NoArea)?;
    let (size, centre) = (bounds.size(), bounds.centre());
    let pixels_per_unit = pixels_per_unit.unwrap_or_else(|| {
        let pixels = detail(flat) * size.x * size.y / flat.mesh.area();
        (pixels.clamp(USUAL_PIXELS.0, USUAL_PIXELS.1) / (size.x * size.y)).sqrt()
    });
    if !(pixels_per_unit > 0.0 && pixels_per_unit.is_finite()) {
        return Err(UnfoldError::Resolution);
    }
    let [width, height] = [size.x, size.y].map(|side| (side * pixels_per_unit).ceil().max(1.0));
    if width * height > MAX_PIXELS as f64 {
        return Err(UnfoldError::PictureTooLarge(width, height));
    }
    let view_from_world = Isometry3::translation(-centre.x, -centre.y, 0.0);
    let view = View { view_from_world, pixels_per_unit, width: width as u32, height: height as u32 };
    Ok(FlatPicture { image: render(&[flat], &view, Lighting::None), view })
}

/// How many pixels the surface's colours are worth.
fn detail(Scan { mesh, materials }: &Scan) -> f64 {
    let texels_of = |material: &Material| {
        let (width, height) = material.texture.as_ref()?.size()?;
        Some(f64::from(width) * f64::from(height))
    };
    let texels: Vec<f64> = materials.iter().map(|material| texels_of(material).unwrap_or(0.0)).collect();
    let covered = mesh.corner_uvs.iter().enumerate().map(|(triangle, [a, b, c])| {
        let share = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs() / 2.0;
        f64::from(share) * texels.get(mesh.material_of(triangle)).unwrap_or(&0.0)
    });
    covered.sum::<f64>().max(PIXELS_FOR_A_TRIANGLE * mesh.triangles.len() as f64)
}
