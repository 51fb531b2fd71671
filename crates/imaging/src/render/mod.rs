//! Pictures of meshes and clouds, drawn without a graphics card.

mod paint;
mod raster;
mod view;

use std::ops::Range;

use image::RgbaImage;
use nalgebra::{Point3, Vector3};
use rayon::prelude::*;

pub use paint::Paint;
pub(crate) use paint::shares;
pub use raster::cover_triangle;
pub use view::View;

use crate::Scan;

/// Rows that one thread draws at a time.
const BAND_ROWS: usize = 32;
/// The share of the light that reaches a surface seen edge on.
const AMBIENT: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lighting {
    /// The surface's own colours and nothing else, as for a flattened picture.
    None,
    /// Soft light from above the viewer's left, on both faces.
    Soft,
}

/// Draws the scans on a transparent ground.
pub fn render(scans: &[&Scan], view: &View, lighting: Lighting) -> RgbaImage {
    render_sheer(&scans.iter().map(|&scan| (scan, 1.0)).collect::<Vec<_>>(), view, lighting)
}

/// As [`render`], each scan with its opacity: what lies behind one that has less than 1 shows through it.
pub fn render_sheer(scans: &[(&Scan, f32)], view: &View, lighting: Lighting) -> RgbaImage {
    let layers: Vec<_> = scans.par_iter().map(|&(scan, opacity)| Layer::new(scan, opacity, view, lighting)).collect();
    let width = view.width as usize;
    let mut picture = RgbaImage::new(view.width, view.height);
    let bands = picture.par_chunks_mut((4 * width * BAND_ROWS).max(1)).enumerate();
    bands.for_each(|(band, pixels)| draw_band(&layers, band, width, pixels.as_chunks_mut().0));
    picture
}

/// Where a layer's triangle or point covers a pixel.
#[derive(Clone, Copy)]
struct Hit<'a> {
    layer: &'a Layer<'a>,
    item: u32,
    shares: [f32; 3],
}

/// Finds what is nearest before it works out any colour, so that nothing hidden is painted.
fn draw_band(layers: &[Layer], band: usize, width: usize, pixels: &mut [[u8; 4]]) {
    let rows = band * BAND_ROWS..band * BAND_ROWS + pixels.len() / width;
    let (mut depths, mut nearest) = (vec![f32::NEG_INFINITY; pixels.len()], vec![None; pixels.len()]);
    let mut veils = Vec::new();
    for layer in layers {
        for &item in &layer.items_by_band[band] {
            layer.cover(item as usize, width, rows.clone(), |x, y, depth, shares| {
                let (at, hit) = ((y - rows.start) * width + x, Hit { layer, item, shares });
                if depth > depths[at] && layer.opacity < 1.0 {
                    veils.push((at, depth, hit));
                } else if depth > depths[at] {
                    (depths[at], nearest[at]) = (depth, Some(hit));
                }
            });
        }
    }
    for (pixel, hit) in pixels.iter_mut().zip(nearest) {
        if let Some([red, green, blue]) = hit.map(Hit::colour) {
            *pixel = [red, green, blue, u8::MAX];
        }
    }
    veils.retain(|&(at, depth, _)| depth > depths[at]);
    veils.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    // Two triangles both cover a pixel that lies on their common edge.
    veils.dedup_by_key(|&mut (at, depth, _)| (at, depth));
    veils.into_iter().for_each(|(at, _, hit)| hit.veil(&mut pixels[at]));
}

impl Hit<'_> {
    fn colour(self) -> [u8; 3] {
        let (Layer { scan, paint, brightness, .. }, item) = (self.layer, self.item as usize);
        let triangle = scan.mesh.triangles.get(item);
        let colour = if triangle.is_some() { paint.within(item, self.shares) } else { paint.of_point(item) };
        if brightness.is_empty() {
            return colour;
        }
        let light = triangle.map_or_else(
            || brightness[item],
            |vertices| {
                Vector3::from(vertices.map(|vertex| brightness[vertex as usize])).dot(&Vector3::from(self.shares))
            },
        );
        // Light scales linear colour; a root is near enough to the sRGB curve for shading.
        let gain = light.sqrt();
        colour.map(|channel| (f32::from(channel) * gain + 0.5) as u8)
    }

    /// Lays a sheer surface over what the pixel shows.
    fn veil(self, pixel: &mut [u8; 4]) {
        let opacity = self.layer.opacity;
        let behind = f32::from(pixel[3]) / 255.0 * (1.0 - opacity);
        let both = opacity + behind;
        for (channel, own) in pixel.iter_mut().zip(self.colour()) {
            *channel = ((f32::from(own) * opacity + f32::from(*channel) * behind) / both + 0.5) as u8;
        }
        pixel[3] = (255.0 * both + 0.5) as u8;
    }
}

/// One scan, projected, with its triangles (or points) sorted into the bands that they touch.
struct Layer<'a> {
    scan: &'a Scan,
    paint: Paint<'a>,
    opacity: f32,
    projected: Vec<Point3<f32>>,
    /// For each vertex; empty when unlit.
    brightness: Vec<f32>,
    dot_radius_px: f32,
    items_by_band: Vec<Vec<u32>>,
}

impl<'a> Layer<'a> {
    fn new(scan: &'a Scan, opacity: f32, view: &View, lighting: Lighting) -> Self {
        let mesh = &scan.mesh;
        let projected: Vec<_> =
            (0..mesh.positions.len()).into_par_iter().map(|at| view.project(&mesh.point(at))).collect();
        let light = view.view_from_world.inverse_transform_vector(&Vector3::new(-0.35, 0.45, 0.82)).cast::<f32>();
        let shade = |normal: &Vector3<f32>| AMBIENT + (1.0 - AMBIENT) * normal.dot(&light).abs().min(1.0);
        let brightness = match lighting {
            Lighting::None => Vec::new(),
            Lighting::Soft if mesh.is_cloud() => mesh.normals.iter().map(shade).collect(),
            Lighting::Soft => mesh.vertex_normals().iter().map(shade).collect(),
        };
        let span_px = mesh.bounds().map_or(0.0, |bounds| bounds.diagonal() * view.pixels_per_unit) as f32;
        let dot_radius_px = (0.5 * span_px / (projected.len() as f32).sqrt()).clamp(0.5, 4.0);

        let mut items_by_band = vec![Vec::new(); (view.height as usize).div_ceil(BAND_ROWS)];
        let mut enter = |item: usize, top: f32, bottom: f32| {
            let bands = raster::centres_between(top, bottom, 0..view.height as usize);
            if !bands.is_empty() {
                (bands.start / BAND_ROWS..=(bands.end - 1) / BAND_ROWS)
                    .for_each(|at| items_by_band[at].push(item as u32));
            }
        };
        if mesh.is_cloud() {
            projected.iter().enumerate().for_each(|(item, at)| enter(item, at.y - dot_radius_px, at.y + dot_radius_px));
        }
        for (item, triangle) in mesh.triangles.iter().enumerate() {
            let [a, b, c] = triangle.map(|vertex| projected[vertex as usize].y);
            enter(item, a.min(b).min(c), a.max(b).max(c));
        }
        Self { scan, paint: Paint::new(scan), opacity, projected, brightness, dot_radius_px, items_by_band }
    }

    /// Calls `visit(x, y, depth, shares of the corners)` for each pixel that a triangle or a point covers.
    fn cover(&self, item: usize, width: usize, rows: Range<usize>, mut visit: impl FnMut(usize, usize, f32, [f32; 3])) {
        let Some(vertices) = self.scan.mesh.triangles.get(item) else {
            let (at, radius) = (self.projected[item], self.dot_radius_px);
            for y in raster::centres_between(at.y - radius, at.y + radius, rows) {
                raster::centres_between(at.x - radius, at.x + radius, 0..width)
                    .for_each(|x| visit(x, y, at.z, [1.0, 0.0, 0.0]));
            }
            return;
        };
        let corners = vertices.map(|vertex| self.projected[vertex as usize]);
        let depths = Vector3::from(corners.map(|corner| corner.z));
        cover_triangle(corners.map(|corner| corner.xy()), 0..width, rows, |x, y, shares| {
            visit(x, y, depths.dot(&Vector3::from(shares)), shares);
        });
    }
}

#[cfg(test)]
mod tests {
    use selvedge_geometry::shapes;

    use super::*;
    use crate::Material;

    fn ball(radius: f64, colour: [u8; 3]) -> Scan {
        Scan { mesh: shapes::sphere(radius, 48), materials: vec![Material::plain("ball", colour)] }
    }

    #[test]
    fn a_sphere_covers_its_disc_and_hides_what_is_inside() {
        let (outer, inner) = (ball(1.0, [200, 0, 0]), ball(0.5, [0, 0, 200]));
        let view = View::framing(&outer.mesh.bounds().unwrap(), Vector3::z(), Vector3::y(), 200, 150);
        let picture = render(&[&outer, &inner], &view, Lighting::None);
        let covered =
            picture.pixels().filter(|pixel| pixel[3] > 0).inspect(|pixel| assert_eq!(pixel.0, [200, 0, 0, 255]));
        let disc = std::f64::consts::PI * view.pixels_per_unit.powi(2);
        assert!((covered.count() as f64 / disc - 1.0).abs() < 0.01);
    }

    #[test]
    fn a_cloud_is_drawn_as_dots_and_lit_only_if_it_has_normals() {
        let mut cloud = ball(1.0, [200, 0, 0]);
        let normals = cloud.mesh.vertex_normals();
        cloud.mesh.triangles.clear();
        let view = View::framing(&cloud.mesh.bounds().unwrap(), Vector3::z(), Vector3::y(), 21, 21);
        assert_eq!(render(&[&cloud], &view, Lighting::Soft)[(10, 10)].0, [200, 0, 0, 255]);
        cloud.mesh.normals = normals;
        // Face on, it gets 0.3 + 0.7 × 0.82 of the light.
        assert!(render(&[&cloud], &view, Lighting::Soft)[(10, 10)][0].abs_diff(187) <= 1);
    }

    #[test]
    fn a_sheer_sphere_shows_what_is_inside_and_veils_the_ground_twice() {
        let (outer, inner) = (ball(1.0, [200, 0, 0]), ball(0.5, [0, 0, 200]));
        let view = View::framing(&outer.mesh.bounds().unwrap(), Vector3::z(), Vector3::y(), 100, 100);
        let picture = render_sheer(&[(&outer, 0.25), (&inner, 1.0)], &view, Lighting::None);
        assert_eq!([picture[(53, 47)].0, picture[(85, 47)].0], [[50, 0, 150, 255], [200, 0, 0, 112]]);
    }
}
