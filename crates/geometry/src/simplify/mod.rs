//! Fewer triangles for the same surface, by collapsing edges in order of their quadric error (Garland and Heckbert 1997).
//!
//! A vertex only ever moves onto a neighbour, so every vertex left is a measured one, with its own colour and texture
//! coordinates. Outlines and texture seams are held by quadrics of their own. No collapse may turn a triangle over, which
//! on flat cloth, where all errors are near zero, is what keeps holes open. Any mesh will do, manifold or not.

mod quadric;
mod surface;

use rayon::prelude::*;

use self::surface::{Collapse, Surface};
use crate::{Cancelled, Mesh, Progress};

#[derive(Clone, Debug)]
pub struct Simplified {
    pub mesh: Mesh,
    /// About how far the surface, its outline or its seams have moved at worst, in the mesh's units. Infinite if the
    /// target could be met only by tearing seams or turning triangles over.
    pub deviation: f64,
}

/// The mesh with at most `target` triangles. Vertices at one place are welded, and normals are left out. So are
/// vertices that no triangle uses, which leaves nothing of a cloud.
pub fn simplify(mesh: &Mesh, target: usize, progress: &Progress) -> Result<Simplified, Cancelled> {
    let mut surface = Surface::of(mesh);
    let mut deviation = 0.0_f64;
    while surface.triangle_count() > target {
        progress.check()?;
        let mut collapses: Vec<Collapse> = surface.cheapest_collapses();
        if collapses.is_empty() {
            surface.is_forced = true;
            deviation = f64::INFINITY;
            continue;
        }
        collapses.par_sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(a.from.cmp(&b.from)));
        // Only the cheapest are made in one round, since each changes what its neighbours cost.
        collapses.truncate(collapses.len().div_ceil(4));
        deviation = deviation.max(surface.collapse(&collapses, target));
    }
    Ok(Simplified { mesh: surface.into_mesh(mesh), deviation })
}

#[cfg(test)]
mod tests {
    use nalgebra::Point3;

    use super::*;
    use crate::shapes;

    fn simplified(mesh: &Mesh, target: usize) -> Simplified {
        let result = simplify(mesh, target, &Progress::default()).unwrap();
        assert!(result.mesh.triangles.len() <= target);
        result
    }

    #[test]
    fn flat_cloth_keeps_its_outline_and_does_not_fold_at_any_scale() {
        for scale in [1e-4, 1.0, 1e4] {
            let collar = shapes::sheet(120, 40, |u, v| {
                let radius = scale * (0.4 + v * (0.6 + 0.1 * (30.0 * u).sin()));
                Point3::new(radius * (6.0 * u).cos(), -radius * (6.0 * u).sin(), 0.0)
            });
            let Simplified { mesh, deviation } = simplified(&collar, 300);
            assert!(mesh.triangles.len() >= 298 && deviation < 0.02 * scale);
            assert!((0..mesh.triangles.len()).all(|triangle| mesh.area_normal(triangle).z > 0.0));
            assert!((mesh.area() / collar.area() - 1.0).abs() < 0.005);
        }
    }

    #[test]
    fn a_sphere_stays_round() {
        let mesh = simplified(&shapes::sphere(1.0, 50), 500).mesh;
        let middles =
            (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle).map(|corner| corner.coords / 3.0));
        assert!(middles.into_iter().all(|[a, b, c]| (a + b + c).norm() > 0.97));
    }

    #[test]
    fn each_side_of_a_seam_keeps_its_own_texture_coordinates() {
        let mut sheet = shapes::sheet(40, 40, |u, v| Point3::new(u, v, 0.05 * (5.0 * v).sin()));
        let uv = |point: Point3<f32>, material: usize| [point.x + 10.0 * material as f32, point.y];
        sheet.triangle_materials = (0..3200).map(|triangle| u16::from(triangle / 2 % 40 >= 13)).collect();
        sheet.corner_uvs =
            (0..3200).map(|at| sheet.corners(at).map(|point| uv(point, sheet.material_of(at)))).collect();
        let mesh = simplified(&sheet, 100).mesh;
        for (at, uvs) in mesh.corner_uvs.iter().enumerate() {
            assert_eq!(*uvs, mesh.corners(at).map(|point| uv(point, mesh.material_of(at))));
        }
    }

    #[test]
    fn any_tangle_meets_any_target() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..40 {
            let positions = (0..30).map(|_| [(); 3].map(|()| f32::from(random.u8(..4))).into()).collect();
            let mut tangle = Mesh::new(positions, (0..90).map(|_| [(); 3].map(|()| random.u32(..30))).collect());
            tangle.triangle_materials = (0..90).map(|_| random.u16(..3)).collect();
            simplified(&tangle, random.usize(..60));
        }
    }
}
