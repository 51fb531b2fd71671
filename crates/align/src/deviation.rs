//! The map of how far one scan lies from another.

use nalgebra::{Isometry3, Matrix3, Point3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Field, Mesh, PointTree, Progress, SurfaceTree};

use crate::level::normal_of;
use crate::{AlignError, Role};

/// The points of a cloud that a plane is fitted to.
const NEIGHBOURS: usize = 12;
/// A vertex farther than this share of the fixed scan's diagonal from it has no counterpart there.
const FARTHEST_SHARE: f64 = 0.05;
const VERTICES_BETWEEN_REPORTS: usize = 1 << 16;

/// For each vertex of `moving` under `pose`, its distance from the surface of `fixed`, in the scans' own unit, which
/// the caller names. NaN where the fixed scan has no surface under the vertex.
pub fn deviation(moving: &Mesh, fixed: &Mesh, pose: &Isometry3<f64>, progress: &Progress) -> Result<Field, AlignError> {
    progress.report("Measuring deviation", 0.0)?;
    let no_surface = AlignError::NoSurface(Role::Fixed);
    let size = fixed.bounds().map(|bounds| bounds.diagonal()).filter(|&size| size > 0.0).ok_or(no_surface.clone())?;
    // The trees' tolerances suit coordinates of about a thousand, whatever the scan's unit.
    let zoom = 1e3 / size;
    let positions = fixed.positions.par_iter().map(|at| (at.cast::<f64>() * zoom).cast()).collect();
    let zoomed = Mesh::new(positions, fixed.triangles.clone());
    let surface = match SurfaceTree::new(&zoomed) {
        Some(tree) => Surface::Triangles(Box::new(tree)),
        None => Surface::Points(Box::new(PointTree::new(&zoomed.positions).ok_or(no_surface)?)),
    };
    let measure = |vertex: usize| {
        let place = ((pose * moving.point(vertex) - fixed.origin) * zoom).cast();
        let distance = surface.distance(&zoomed, &place).map(|distance| f64::from(distance) / zoom);
        distance.filter(|&distance| distance < FARTHEST_SHARE * size).map_or(f32::NAN, |distance| distance as f32)
    };
    let (count, mut values) = (moving.positions.len(), Vec::new());
    for from in (0..count).step_by(VERTICES_BETWEEN_REPORTS) {
        progress.report("Measuring deviation", from as f32 / count as f32)?;
        values.par_extend((from..count.min(from + VERTICES_BETWEEN_REPORTS)).into_par_iter().map(measure));
    }
    Ok(Field::new("Deviation", "", values))
}

enum Surface {
    Triangles(Box<SurfaceTree>),
    Points(Box<PointTree>),
}

impl Surface {
    /// `None` beyond the scan's edge, where the way to the nearest point runs more along the surface than across it.
    fn distance(&self, scan: &Mesh, place: &Point3<f32>) -> Option<f32> {
        let (nearest, normal, slack) = match self {
            Self::Triangles(tree) => {
                let found = tree.nearest(place);
                (found.point, scan.area_normal(found.triangle as usize).try_normalize(0.0)?.cast(), 0.01)
            }
            Self::Points(tree) => {
                let nearest = scan.positions[tree.nearest(place).index as usize];
                let around = tree.nearest_few(&nearest, NEIGHBOURS);
                let arms = around.iter().map(|other| scan.positions[other.index as usize] - nearest);
                let mean = arms.clone().sum::<Vector3<f32>>() / around.len() as f32;
                let scatter: Matrix3<f32> = arms.map(|arm| (arm - mean) * (arm - mean).transpose()).sum();
                (nearest, normal_of(&scatter)?, around.last()?.distance_squared.sqrt() / 2.0)
            }
        };
        let offset = place - nearest;
        let across = offset.dot(&normal).abs();
        let distance = if matches!(self, Self::Triangles(_)) { offset.norm() } else { across };
        (offset.cross(&normal).norm() <= across + slack).then_some(distance)
    }
}
