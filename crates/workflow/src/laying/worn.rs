//! A laid fragment as it hangs on the drape.

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::Point2;
use selvedge_geometry::Mesh;
use selvedge_imaging::{Material, Scan, Texture, shrunk};
use selvedge_pattern::Spot;

use super::fit::inverse;
use super::laid::{Laid, Part};
use super::overlay;
use super::region::{Region, bounds_of};
use crate::chart::{Chart, OnCloth};
use crate::error::About;
use crate::{Footprint, Result, Work, WorkError};

/// A fragment lies this far above its mount: clear of it in any viewer, and under the next layer of cloth.
pub const LIFT_M: f64 = 0.0009;
/// The longest side of a texture that every graphics driver takes.
const LONGEST_TEXTURE: u32 = 8192;
/// Rounding in the flat tree.
const ON_THE_MESH_M: f64 = 1e-5;

#[derive(Default)]
pub struct Worn {
    /// Cut to the fragment's outline, and facing away from the body. Its texture is the box round the outline.
    pub mesh: Mesh,
    /// For each vertex: its place in the fragment's flat picture.
    pub pixels: Vec<Point2<f64>>,
    /// For each vertex: its place on the drape, so that it can follow the cloth into any other pose.
    pub places: Vec<OnCloth>,
}

struct Picture(Texture);

impl Footprint for Picture {
    fn bytes(&self) -> usize {
        self.0.encoded.len()
    }
}

impl Laid {
    pub fn worn(&self, chart: &Chart) -> Worn {
        let corners = self.fragment.shape.corners;
        self.worn_within(chart, &self.region, [corners[0], corners[2]])
    }

    /// For another outline in the same pixels, such as a filled fragment's. The texture runs between these corners.
    pub fn worn_within(&self, chart: &Chart, region: &Region, [top_left, bottom_right]: [Point2<f64>; 2]) -> Worn {
        let mut worn = Worn::default();
        self.parts.iter().for_each(|part| self.add_part(&mut worn, chart, part, region));
        let share = |vertex: u32| (worn.pixels[vertex as usize] - top_left).component_div(&(bottom_right - top_left));
        worn.mesh.corner_uvs =
            worn.mesh.triangles.iter().map(|corners| corners.map(|vertex| share(vertex).cast().into())).collect();
        worn
    }

    /// Each part is cut by itself, since two pieces' meshes cross a little at their seam.
    fn add_part(&self, worn: &mut Worn, chart: &Chart, part: &Part, region: &Region) {
        let Some(piece) = chart.piece(self.garment, part.piece) else { return };
        let back = inverse(&part.piece_from_pixels);
        let pixel = |vertex: u32| back.transform_point(&chart.flat[vertex as usize]);
        let is_near = |corners: &&[u32; 3]| region.may_touch(&bounds_of(&corners.map(pixel)));
        let near = chart.cloth.triangles[piece.triangles.clone()].iter().filter(is_near);
        let mut edges: Vec<_> =
            near.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        let lines = edges.into_iter().map(|ends| ends.map(pixel));
        let (cut, mut numbers) = (overlay::cut(region, lines), HashMap::new());
        for corners in &cut.corners {
            let holder = self.holding(chart, &cut.middle(corners)).filter(|(holder, _)| std::ptr::eq(*holder, part));
            let Some((_, triangle)) = holder else { continue };
            let vertex = |corner: usize| {
                let spot =
                    Spot { piece: part.piece, point: part.piece_from_pixels.transform_point(&cut.points[corner]) };
                let place = chart.by_way_of(triangle, self.garment, &spot);
                let (point, normal) = (chart.point(&place), chart.normal(&place));
                // The lips of a slit are one line on the flat, and two on the drape.
                let key = (corner, point.map(|along| (along / ON_THE_MESH_M).round() as i64));
                *numbers.entry(key).or_insert_with(|| {
                    worn.mesh.positions.push((point + LIFT_M * normal).cast());
                    worn.mesh.normals.push(normal.cast());
                    worn.pixels.push(cut.points[corner]);
                    worn.places.push(place);
                    worn.pixels.len() as u32 - 1
                })
            };
            let mut vertices = corners.map(vertex);
            if (part.piece_from_pixels.determinant() < 0.0) != piece.is_turned_over {
                vertices.swap(1, 2);
            }
            worn.mesh.triangles.push(vertices);
        }
    }

    /// The part that a pixel lies on, and the drape's triangle there.
    fn holding(&self, chart: &Chart, pixel: &Point2<f64>) -> Option<(&Part, usize)> {
        self.parts.iter().find_map(|part| {
            let spot = Spot { piece: part.piece, point: part.piece_from_pixels.transform_point(pixel) };
            let (place, off_m) = chart.nearest_flat(self.garment, &spot)?;
            (off_m < ON_THE_MESH_M).then_some((part, place.triangle))
        })
    }

    /// Its own picture, at full sharpness, for the mesh of [`Laid::worn`].
    pub fn texture(&self, work: &Work) -> Result<Texture> {
        let picture: Arc<Picture> = work.cache.get_or_make(&(&self.fragment.footing.basis, &self.name), || {
            let (picture, _) = self.fragment.recipe.as_ref().ok_or(WorkError::Gone)?.trimmed(work)?;
            Texture::jpeg(&self.name, &shrunk(&picture, LONGEST_TEXTURE)).about(&self.name).map(Picture)
        })?;
        Ok(picture.0.clone())
    }

    /// As it was found, in its place on the drape.
    pub fn scan(&self, work: &Work, chart: &Chart) -> Result<Scan> {
        let material = Material { texture: Some(self.texture(work)?), ..Material::plain(&self.name, [255; 3]) };
        Ok(Scan { mesh: self.worn(chart).mesh, materials: vec![material] })
    }
}
