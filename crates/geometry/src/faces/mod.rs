//! Splits a thin shell, scanned on both faces, into its front and its back.
//!
//! The surface midway between the faces is fitted in overlapping patches, which are turned to agree with each other,
//! so the cloth may be rolled or folded. Layers that touch each other cannot be told apart.

mod islands;
mod middle;

use rayon::prelude::*;

use crate::{Cancelled, Mesh, Progress, Selection};
use middle::Middle;

/// Each face of a shell has at least this share of its surface.
const LEAST_FACE_SHARE: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SplitError {
    #[error("the scan is not a thin shell with two faces: it shows one face only, or is a solid")]
    NotAShell,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The triangles of a mesh, or the points of a cloud, that make the front; the rest make the back. Which face was
/// outermost a scan cannot say: the front is the one that looks more along the positive axes.
pub fn split_faces(mesh: &Mesh, progress: &Progress) -> Result<Selection, SplitError> {
    let middle = Middle::of(mesh, progress)?.ok_or(SplitError::NotAShell)?;
    progress.report("Splitting front from back", 0.7)?;
    let (is_front, share) = if mesh.is_cloud() {
        let is_front: Vec<bool> =
            mesh.positions.par_iter().map(|at| middle.near(at).offset_of(&at.cast()) > 0.0).collect();
        let share = is_front.iter().filter(|&&is_front| is_front).count() as f64 / is_front.len() as f64;
        (Selection::Vertices(is_front), share)
    } else {
        let faces_front = |triangle: usize| {
            let [a, b, c] = mesh.corners(triangle);
            middle.near(&(a + ((b - a) + (c - a)) / 3.0)).normal().dot(&mesh.area_normal(triangle)) > 0.0
        };
        let mut is_front: Vec<bool> = (0..mesh.triangles.len()).into_par_iter().map(faces_front).collect();
        progress.check()?;
        islands::absorb(mesh, &mut is_front);
        let front = (0..is_front.len()).filter(|&at| is_front[at]).map(|at| mesh.area_normal(at).norm() / 2.0);
        let share = front.sum::<f64>() / mesh.area();
        (Selection::Triangles(is_front), share)
    };
    if share.min(1.0 - share) < LEAST_FACE_SHARE { Err(SplitError::NotAShell) } else { Ok(is_front) }
}

#[cfg(test)]
mod tests {
    use nalgebra::Point3;

    use super::*;
    use crate::shapes;

    /// A sphere pressed into a disc and rolled through `roll` radians, and for each vertex its side, from −1 to 1.
    fn rolled_shell(thickness: f32, roll: f32, size: f32) -> (Mesh, Vec<f32>) {
        let mut mesh = shapes::sphere(1.0, 90);
        let sides = mesh.positions.iter().map(|at| at.z).collect();
        for at in &mut mesh.positions {
            let radius = 2.0 / roll + thickness / 2.0 * (8.0 * at.z).tanh() + 0.03 * (5.0 * at.y).sin();
            let (sine, cosine) = (at.x * roll / 2.0).sin_cos();
            *at = Point3::new(radius * sine, at.y, radius * cosine - 2.0 / roll) * size;
        }
        (mesh, sides)
    }

    /// The share on the side where most are, leaving out the rim.
    fn agreement(is_front: &[bool], sides: impl Iterator<Item = f32>) -> f64 {
        let clear = is_front.iter().zip(sides).filter(|(_, side)| side.abs() > 0.25);
        let same: Vec<bool> = clear.map(|(&is_front, side)| is_front == (side > 0.0)).collect();
        let share = same.iter().filter(|&&same| same).count() as f64 / same.len() as f64;
        share.max(1.0 - share)
    }

    #[test]
    fn a_shell_parts_at_its_rim_however_it_is_rolled() {
        for (thickness, roll, size) in [(0.002, 0.5, 1e-6), (0.03, 4.5, 1.0), (0.15, 1.0, 1e5)] {
            let (mesh, sides) = rolled_shell(thickness, roll, size);
            let Ok(Selection::Triangles(is_front)) = split_faces(&mesh, &Progress::default()) else {
                panic!("{thickness}")
            };
            let share = agreement(&is_front, mesh.triangles.iter().map(|vertices| sides[vertices[0] as usize]));
            assert!(share > 0.999, "{thickness}: {share}");
        }
    }

    #[test]
    fn a_bare_cloud_of_a_shell_parts_too() {
        for (thickness, roll) in [(0.02, 4.5), (0.08, 1.0)] {
            let (mut cloud, sides) = rolled_shell(thickness, roll, 1.0);
            cloud.triangles.clear();
            let Ok(Selection::Vertices(is_front)) = split_faces(&cloud, &Progress::default()) else {
                panic!("{thickness}")
            };
            let share = agreement(&is_front, sides.into_iter());
            assert!(share > 0.98, "{thickness}: {share}");
        }
    }

    #[test]
    fn one_face_and_a_solid_are_refused() {
        let sheet = shapes::sheet(60, 60, |u, v| {
            Point3::new(u, v, 0.05 * (8.0 * u).sin() + 1e-3 * (1e5 * u * v).sin().powi(3))
        });
        for mesh in [sheet, shapes::sphere(1.0, 40), Mesh::default()] {
            let cloud = Mesh::new(mesh.positions.clone(), vec![]);
            assert!(
                [mesh, cloud]
                    .iter()
                    .all(|one| split_faces(one, &Progress::default()).err() == Some(SplitError::NotAShell))
            );
        }
    }
}
