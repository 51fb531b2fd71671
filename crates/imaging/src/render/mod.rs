//! Pictures of meshes and clouds, drawn without a graphics card.

mod paint;
mod raster;
mod view;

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
    let layers: Vec<_> = scans.par_iter().map(|&(scan, opacity)| (Layer::new(scan, view, lighting), opacity)).collect();
    let width = view.width as usize;
    let mut picture = RgbaImage::new(view.width, view.height);
    picture.par_chunks_mut((4 * width * BAND_ROWS).max(1)).enumerate().for_each(|(band, pixels)| {
        let pixels = pixels.as_chunks_mut::<4>().0;
        let (mut depths, mut veils) = (vec![f32::NEG_INFINITY; pixels.len()], Vec::new());
        let rows = band * BAND_ROWS..band * BAND_ROWS + depths.len() / width;
        let top = rows.start;
        for (layer, opacity) in &layers {
            let mut put = |x: usize, y: usize, depth: f32, colour: &dyn Fn() -> [u8; 3]| {
                let at = (y - top) * width + x;
                if depth > depths[at] && *opacity < 1.0 {
                    veils.push(Veil { at, depth, colour: colour(), opacity: *opacity });
                } else if depth > depths[at] {
                    let [red, green, blue] = colour();
                    (depths[at], pixels[at]) = (depth, [red, green, blue, 255]);
                }
            };
            for &item in &layer.items_by_band[band] {
                layer.draw(item as usize, width, rows.clone(), &mut put);
            }
        }
        veils.sort_by(|a, b| a.at.cmp(&b.at).then(a.depth.total_cmp(&b.depth)));
        // Two triangles both cover a pixel that lies on their common edge.
        veils.dedup_by_key(|veil| (veil.at, veil.depth));
        veils.iter().filter(|veil| veil.depth > depths[veil.at]).for_each(|veil| veil.lay_over(&mut pixels[veil.at]));
    });
    picture
}

/// One pixel's worth of a sheer surface.
struct Veil {
    at: usize,
    depth: f32,
    colour: [u8; 3],
    opacity: f32,
}

impl Veil {
    fn lay_over(&self, pixel: &mut [u8; 4]) {
        let behind = f32::from(pixel[3]) / 255.0 * (1.0 - self.opacity);
        let both = self.opacity + behind;
        for (channel, own) in pixel.iter_mut().zip(self.colour) {
            *channel = ((f32::from(own) * self.opacity + f32::from(*channel) * behind) / both).round() as u8;
        }
        pixel[3] = (255.0 * both).round() as u8;
    }
}

type Put<'a> = dyn FnMut(usize, usize, f32, &dyn Fn() -> [u8; 3]) + 'a;

/// One scan, projected, with its triangles (or points) sorted into the bands that they touch.
struct Layer<'a> {
    scan: &'a Scan,
    paint: Paint<'a>,
    projected: Vec<Point3<f32>>,
    /// For each vertex; empty when unlit.
    brightness: Vec<f32>,
    dot_radius_px: f32,
    items_by_band: Vec<Vec<u32>>,
}

impl<'a> Layer<'a> {
    fn new(scan: &'a Scan, view: &View, lighting: Lighting) -> Self {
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
        Self { scan, paint: Paint::new(scan), projected, brightness, dot_radius_px, items_by_band }
    }

    fn draw(&self, item: usize, width: usize, rows: std::ops::Range<usize>, put: &mut Put) {
        let brightness = |vertex: usize| self.brightness.get(vertex).copied().unwrap_or(1.0);
        // Light scales linear colour; a root is near enough to the sRGB curve for shading.
        let lit = |colour: [u8; 3], light: f32| colour.map(|channel| (f32::from(channel) * light.sqrt()).round() as u8);
        if self.scan.mesh.is_cloud() {
            let (at, radius) = (self.projected[item], self.dot_radius_px);
            for y in raster::centres_between(at.y - radius, at.y + radius, rows) {
                for x in raster::centres_between(at.x - radius, at.x + radius, 0..width) {
                    put(x, y, at.z, &|| lit(self.paint.of_point(item), brightness(item)));
                }
            }
            return;
        }
        let vertices = self.scan.mesh.triangles[item].map(|vertex| vertex as usize);
        let corners = vertices.map(|vertex| self.projected[vertex]);
        cover_triangle(corners.map(|corner| corner.xy()), 0..width, rows, |x, y, shares| {
            let mixed = |values: [f32; 3]| Vector3::from(values).dot(&Vector3::from(shares));
            let colour = || lit(self.paint.within(item, shares), mixed(vertices.map(brightness)));
            put(x, y, mixed(corners.map(|corner| corner.z)), &colour);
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
    fn a_sheer_sphere_shows_what_is_inside_and_veils_the_ground_twice() {
        let (outer, inner) = (ball(1.0, [200, 0, 0]), ball(0.5, [0, 0, 200]));
        let view = View::framing(&outer.mesh.bounds().unwrap(), Vector3::z(), Vector3::y(), 100, 100);
        let picture = render_sheer(&[(&outer, 0.25), (&inner, 1.0)], &view, Lighting::None);
        assert_eq!([picture[(53, 47)].0, picture[(85, 47)].0], [[50, 0, 150, 255], [200, 0, 0, 112]]);
    }
}
