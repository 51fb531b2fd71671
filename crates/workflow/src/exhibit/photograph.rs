//! A photograph's cut-out as a surface.

use std::sync::Arc;

use nalgebra::{Point2, Point3};
use selvedge_geometry::Mesh;
use selvedge_imaging::{Mask, Material, Scan, Texture, shrunk};
use selvedge_project::records::Capture;

use crate::error::About;
use crate::flat::Recipe;
use crate::laying::{self, Region};
use crate::{Result, Work};

/// An outline is followed to this share of its longer side.
const OUTLINE_TOLERANCE: f64 = 0.001;
/// Every graphics card takes it.
pub(super) const LONGEST_TEXTURE: u32 = 8192;

/// What the mask covers, to within a thousandth of its size.
pub(super) fn region_of(mask: &Mask) -> Region {
    let rings = |tolerance: f64| -> Vec<_> {
        mask.outlines(tolerance).into_iter().flat_map(|one| std::iter::once(one.outer).chain(one.holes)).collect()
    };
    let thinned = rings(OUTLINE_TOLERANCE * f64::from(mask.width().max(mask.height())));
    // A single thread may be thinner than the tolerance.
    Region::new(&if thinned.is_empty() { rings(0.0) } else { thinned })
}

/// Flat and textured, in pixels, upright and facing +z.
pub(crate) fn photograph_as_scan(work: &Work, capture: &Capture) -> Result<Arc<Scan>> {
    work.cache.get_or_make(&("as a surface", &capture.source), || {
        let (picture, mask) = Recipe::of_photograph(&capture.source).trimmed(work)?;
        let (width, height) = (picture.width() as f32, picture.height() as f32);
        let cut = laying::cut(&region_of(&mask), std::iter::empty());
        let upright = |pixel: &Point2<f64>| Point3::new(pixel.x as f32 + 0.5, height - 0.5 - pixel.y as f32, 0.0);
        let triangles = cut.corners.iter().map(|&[a, b, c]| [a, c, b].map(|corner| corner as u32));
        let mut mesh = Mesh::new(cut.points.iter().map(upright).collect(), triangles.collect());
        let uvs = |triangle: usize| mesh.corners(triangle).map(|corner| [corner.x / width, 1.0 - corner.y / height]);
        mesh.corner_uvs = (0..mesh.triangles.len()).map(uvs).collect();
        let texture = Texture::jpeg(&capture.name, &shrunk(&picture, LONGEST_TEXTURE)).about(&capture.name)?;
        Ok(Scan {
            mesh,
            materials: vec![Material { texture: Some(texture), ..Material::plain(&capture.name, [255; 3]) }],
        })
    })
}
