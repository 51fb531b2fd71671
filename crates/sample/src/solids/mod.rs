//! Breaks a vessel, a slab or a sculpture into solid fragments, wears them, and scans each in a pose of its own.
//!
//! Each fragment is a signed distance on its own grid, so no two share a vertex. The work is in millimetres, which is
//! the grid's step, and the scans are in metres.

mod cracks;
mod grain;
mod object;
mod options;
mod voxels;

use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Bounds, Mesh};

use cracks::{Cracks, Part};
use grain::Grain;
use object::Object;
pub use options::{Form, Scanning, SolidOptions, SolidWear};
use voxels::Voxels;

const METRES_A_MM: f64 = 0.001;
/// The grid reaches this far beyond the points that were drawn inside a fragment.
const MARGIN_MM: f64 = 10.0;

#[derive(Clone, Debug)]
pub struct SolidFragment {
    pub scan: Mesh,
    pub object_from_scan: Isometry3<f64>,
    /// For each vertex, whether it lies on a break.
    pub is_broken: Vec<bool>,
}

/// The fragments of one object. Asking for one piece gives the object whole.
pub fn break_object(options: &SolidOptions) -> Vec<SolidFragment> {
    let options = &options.within_reason();
    let mut random = fastrand::Rng::with_seed(options.seed);
    let grain = Grain::new(&mut random);
    let object = Object::new(options, &grain, &mut random);
    let (cracks, parts) = Cracks::through(&object, options, &grain, &mut random);
    let seeds: Vec<u64> = parts.iter().map(|_| random.u64(..)).collect();
    let workshop = Workshop { options, grain: &grain, object: &object, cracks: &cracks };
    parts.par_iter().zip(seeds).filter_map(|(part, seed)| workshop.fragment(part, seed)).collect()
}

struct Workshop<'a> {
    options: &'a SolidOptions,
    grain: &'a Grain,
    object: &'a Object<'a>,
    cracks: &'a Cracks<'a>,
}

impl Workshop<'_> {
    fn fragment(&self, part: &Part, seed: u64) -> Option<SolidFragment> {
        let (random, wear) = (&mut fastrand::Rng::with_seed(seed), &self.options.wear);
        let turn = any_turn(random);
        let bounds = Bounds::around(part.inside.iter().map(|at| turn.inverse() * at.cast::<f64>()))?;
        let object_from_grid = turn * nalgebra::Translation3::from(bounds.min.coords.add_scalar(-MARGIN_MM));
        let (into_object, burial) = (object_from_grid.cast::<f32>(), random.u32(..));
        let loss = wear.loss_mm * between(random, 0.7, 1.3);
        let distance = |at: Point3<f32>| {
            let at = into_object * at;
            let (skin, crack) = (self.object.distance(&at), self.cracks.distance(part, &at));
            if crack.abs() > 6.0 || skin > 6.0 {
                return skin.max(crack);
            }
            let pitting = self.grain.rough(&at, wear.pit_size_mm, 2, 0.6, burial) * wear.unevenness;
            let chip = (self.grain.at(&at, 9.0, burial ^ 1) - 0.9).max(0.0) * wear.chips_mm;
            // A chip is a flake off the edge, between the two faces.
            let flaked = if chip > 0.0 { (skin + crack) * 0.7 + chip } else { f32::MIN };
            skin.max(crack + loss * (1.0 + pitting).max(0.0)).max(flaked)
        };
        let mut voxels = Voxels::new(bounds.size().map(|side| (side + 2.0 * MARGIN_MM) as usize).into(), distance);
        voxels.round_off(wear.rounding_mm * between(random, 0.8, 1.2));
        let mut scan = self.scanned(voxels.surface(), random)?;

        let places: Vec<_> = scan.positions.iter().map(|at| into_object * at).collect();
        let is_broken = |at: &Point3<f32>| self.cracks.distance(part, at) + loss > self.object.distance(at);
        let is_broken: Vec<bool> = places.iter().map(is_broken).collect();
        if self.options.is_coloured {
            let fading = Vector3::from_fn(|_, _| between(random, -0.3, 0.3)).add_scalar(between(random, -1.0, 1.0));
            let colour = |(at, &is_broken)| {
                let stain = fading.add_scalar(0.5 * self.grain.at(at, 14.0, burial ^ 2)) * wear.staining;
                self.object.colour(at, is_broken).component_mul(&stain.add_scalar(1.0)).map(|value| value as u8).into()
            };
            scan.colours = places.iter().zip(&is_broken).map(colour).collect();
        }
        scan.positions.iter_mut().for_each(|at| *at *= METRES_A_MM as f32);
        let shift = object_from_grid.translation.vector * METRES_A_MM;
        Some(SolidFragment { scan, object_from_scan: Isometry3::from_parts(shift.into(), turn), is_broken })
    }

    fn scanned(&self, mut mesh: Mesh, random: &mut fastrand::Rng) -> Option<Mesh> {
        if mesh.triangles.len() < 200 {
            return None;
        }
        let jitter =
            |random: &mut fastrand::Rng| Vector3::from_fn(|_, _| between(random, -1.7, 1.7)) * self.options.noise_mm;
        mesh.positions.iter_mut().for_each(|at| *at += jitter(random));
        let Scanning::Cloud { spacing_mm, has_normals } = self.options.scanning else { return Some(mesh) };
        let (normals, samples) =
            (mesh.vertex_normals(), mesh.samples((mesh.area() / f64::from(spacing_mm.powi(2))) as usize));
        let mut cloud = Mesh::new(samples.iter().map(|sample| sample.place).collect(), Vec::new());
        if has_normals {
            let at_corners = |triangle: usize| mesh.triangles[triangle].map(|vertex| normals[vertex as usize]);
            let normal =
                |triangle| at_corners(triangle).iter().sum::<Vector3<f32>>().try_normalize(0.0).unwrap_or_default();
            cloud.normals = samples.iter().map(|sample| normal(sample.source)).collect();
        }
        Some(cloud)
    }
}

fn between(random: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

fn any_turn(random: &mut fastrand::Rng) -> UnitQuaternion<f64> {
    let [w, x, y, z] = [(); 4].map(|()| random.f64() + random.f64() + random.f64() - 1.5);
    UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z))
}

fn any_direction(random: &mut fastrand::Rng) -> Vector3<f32> {
    (any_turn(random) * Vector3::x()).cast()
}
