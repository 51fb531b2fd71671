//! The shapes that cloth passes through in the animations.

use nalgebra::{Isometry3, Point3, Vector2, Vector3, vector};
use selvedge_align::pose_from_pairs;
use selvedge_formats::scan::show::{Shape, Surface};
use selvedge_geometry::{Bounds, Mesh};
use selvedge_project::records::Drape;

use super::fragments::Layer;
use crate::chart::{Chart, Charted};
use crate::{Result, Work};

/// The stages from the flat pattern to the worn garment, and then the one that only fragments have.
pub(super) const NAMES: [&str; 4] = ["flat pattern", "turning", "arranged", "apart"];
pub(super) const STAGES: usize = 3;

const GAP_M: f64 = 0.06;
/// The flat pattern is set out about this much wider than it is tall, as a screen is.
const LAYOUT_ASPECT: f64 = 1.6;
/// A fragment that is apart floats this share of the garment's size off the cloth.
const FLOAT: f64 = 0.14;
/// It is also this much further from the garment's middle, which parts it from its neighbours.
const SPREAD: f64 = 0.55;

/// The whole drape at each stage.
pub(super) struct Stages<'a> {
    chart: &'a Chart,
    meshes: [Mesh; STAGES],
    worn: Bounds,
}

impl<'a> Stages<'a> {
    pub fn of(work: &Work, stored: &Drape, chart: &'a Chart) -> Result<Self> {
        let arranged: Vec<Point3<f32>> = work.load_array::<[f32; 3], _>(&stored.start)?;
        let worn = chart.cloth.bounds().ok_or_else(|| work.damaged("drape"))?;
        let flat = laid_out(chart, &worn);
        let turning = chart
            .pieces
            .iter()
            .flat_map(|piece| halfway(&flat[piece.vertices.clone()], &arranged[piece.vertices.clone()]));
        let meshes = [flat.clone(), turning.collect(), arranged].map(|positions| {
            let mesh = Mesh::new(positions, chart.cloth.triangles.clone());
            Mesh { normals: mesh.vertex_normals(), ..mesh }
        });
        Ok(Self { chart, meshes, worn })
    }

    pub fn of_piece(&self, piece: &Charted, surface: &Surface) -> Vec<Shape> {
        let stage =
            |mesh: &Mesh| shape(surface, piece.vertices.clone().map(|at| (mesh.positions[at], mesh.normals[at])));
        self.meshes.iter().map(stage).collect()
    }

    /// Gives a fragment's layers their shapes. They stay on their cloth at every stage, and then lie flat and apart.
    pub fn shape_fragment(&self, layers: &mut [Layer], metres_a_pixel: f64) {
        let Some(real) = layers.first() else { return };
        let (mirror, mesh) =
            (facing_front(&real.surface.mesh.triangles, |at| real.worn.pixels[at].coords), &real.surface.mesh);
        let flat = |pixel: &nalgebra::Point2<f64>| Point3::new(mirror * pixel.x, pixel.y, 0.0) * metres_a_pixel;
        let fit = best_fit(real.worn.pixels.iter().map(flat).zip(mesh.points()).collect());
        let (middle, outwards) = (mesh.bounds().unwrap_or(self.worn).centre(), fit * Vector3::z());
        let away = outwards * FLOAT * self.worn.diagonal() + (middle - self.worn.centre()) * SPREAD;
        for Layer { worn, surface, .. } in layers {
            let above = |(place, at): (_, Point3<f64>)| (at - self.chart.point(place)).dot(&self.chart.normal(place));
            let lifts: Vec<_> = worn.places.iter().zip(surface.mesh.points()).map(above).collect();
            let stage = |mesh: &Mesh| {
                let vertices = worn.places.iter().zip(&lifts).map(|(place, lift)| {
                    let normal = place.blend(|at| mesh.normals[at].cast()).try_normalize(0.0).unwrap_or_default();
                    (Point3::from(place.blend(|at| mesh.point(at).coords) + normal * *lift).cast(), normal.cast())
                });
                shape(surface, vertices)
            };
            let apart = worn.pixels.iter().zip(&lifts).map(|(pixel, lift)| fit * flat(pixel) + away + outwards * *lift);
            let apart = shape(surface, apart.map(|place| (place.cast(), outwards.cast())));
            surface.shapes = self.meshes.iter().map(stage).chain([apart]).collect();
        }
    }
}

fn shape(surface: &Surface, vertices: impl Iterator<Item = (Point3<f32>, Vector3<f32>)>) -> Shape {
    let at_rest = surface.mesh.positions.iter().zip(&surface.mesh.normals);
    let (shifts, turns) =
        vertices.zip(at_rest).map(|((place, normal), (rest, faced))| (place - rest, normal - faced)).unzip();
    Shape { shifts, turns }
}

/// What x must be multiplied by for flat triangles to face +z.
fn facing_front(triangles: &[[u32; 3]], flat: impl Fn(usize) -> Vector2<f64>) -> f64 {
    let corners = triangles.iter().map(|corners| corners.map(|vertex| flat(vertex as usize)));
    corners.map(|[a, b, c]| (b - a).perp(&(c - a))).sum::<f64>().signum()
}

/// A sliver fixes no turn, and is only shifted.
fn best_fit(pairs: Vec<(Point3<f64>, Point3<f64>)>) -> Isometry3<f64> {
    let shifted = || pairs.first().map_or_else(Isometry3::identity, |(from, to)| (to - from).into());
    pose_from_pairs(&pairs).map_or_else(|_| shifted(), |fit| fit.pose)
}

/// Every piece upright with its outer side to the viewer, in columns, where the garment will stand.
fn laid_out(chart: &Chart, worn: &Bounds) -> Vec<Point3<f32>> {
    let facing = |piece: &Charted| {
        let mirror = facing_front(&chart.cloth.triangles[piece.triangles.clone()], |at| chart.flat[at].coords);
        let points: Vec<_> =
            chart.flat[piece.vertices.clone()].iter().map(|at| Point3::new(mirror * at.x, at.y, 0.0)).collect();
        (Bounds::around(points.iter().copied()).unwrap_or(*worn), points)
    };
    let mut pieces: Vec<_> = chart.pieces.iter().map(facing).collect();
    let mut order: Vec<_> = (0..pieces.len()).collect();
    order.sort_by(|&a, &b| pieces[b].0.size().x.total_cmp(&pieces[a].0.size().x));
    // Pieces are mostly taller than they are wide, so columns waste less room than rows.
    let sizes: Vec<_> = order.iter().map(|&piece| pieces[piece].0.size().yx()).collect();
    let (corners, whole) = crate::wall::in_rows(&sizes, GAP_M, LAYOUT_ASPECT.recip());
    let (corners, whole) = (corners.into_iter().map(|corner| -corner.yx()), whole.yx());
    let top = (worn.centre().y + whole.y / 2.0).max(worn.min.y.min(0.0) + whole.y);
    let top_left = vector![worn.centre().x - whole.x / 2.0, top, worn.centre().z];
    for (&piece, corner) in order.iter().zip(corners) {
        let (bounds, points) = &mut pieces[piece];
        let shift = top_left + corner.push(0.0) - vector![bounds.min.x, bounds.max.y, 0.0];
        points.iter_mut().for_each(|point| *point += shift);
    }
    pieces.into_iter().flat_map(|(_, points)| points).map(|point| point.cast()).collect()
}

/// Half turned and half bent. Vertices move in straight lines, so without this a piece that must turn round would
/// shrink to a line on the way.
fn halfway(from: &[Point3<f32>], to: &[Point3<f32>]) -> Vec<Point3<f32>> {
    let pairs: Vec<(Point3<f64>, Point3<f64>)> =
        from.iter().zip(to).map(|(from, to)| (from.cast(), to.cast())).collect();
    let centre = Point3::from(pairs.iter().map(|pair| pair.0.coords).sum::<Vector3<f64>>() / pairs.len() as f64);
    let fit = best_fit(pairs.clone());
    let (half_turn, middle) = (fit.rotation.powf(0.5), nalgebra::center(&centre, &(fit * centre)));
    let place = |(from, to): &(Point3<f64>, Point3<f64>)| {
        middle + half_turn * (nalgebra::center(from, &fit.inverse_transform_point(to)) - centre)
    };
    pairs.iter().map(|pair| place(pair).cast()).collect()
}
