//! A scan with fewer triangles that looks the same.
//!
//! Where the scan's own colouring survives simplifying, it is kept. Where it cannot (fine detail in vertex colours, or
//! a texture cut into so many patches that their seams forbid it), the bare shape is simplified and painted anew.

mod atlas;
mod bake;

use nalgebra::Vector3;
use selvedge_geometry::{Cancelled, Mesh, Progress, SurfaceTree, simplify};

use crate::codec::CodecError;
use crate::render::{Paint, shares};
use crate::{Material, Scan, Texture};

/// As a share of the scan's size: a shift that shows on a screen.
const VISIBLE_SHIFT: f64 = 0.002;
/// In levels of 255, as a root mean square.
const VISIBLE_COLOUR_ERROR: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReduceError {
    #[error(transparent)]
    Codec(#[from] CodecError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The scan with at most `triangles`. A texture that is painted for it has no side longer than `texture_side`.
pub fn reduced(scan: &Scan, triangles: usize, texture_side: u32, progress: &Progress) -> Result<Scan, ReduceError> {
    let kept = simplify(&scan.mesh, triangles, progress)?;
    let mut shape = None;
    let size = scan.mesh.bounds().map_or(0.0, |bounds| bounds.diagonal());
    let has_seams = !scan.mesh.corner_uvs.is_empty() || !scan.mesh.triangle_materials.is_empty();
    if has_seams && kept.deviation > VISIBLE_SHIFT * size {
        let bare =
            Mesh { origin: scan.mesh.origin, ..Mesh::new(scan.mesh.positions.clone(), scan.mesh.triangles.clone()) };
        shape = Some(simplify(&bare, triangles, progress)?).filter(|bare| 2.0 * bare.deviation < kept.deviation);
    }
    let kept = Scan { mesh: kept.mesh, materials: scan.materials.clone() };
    let shape = match shape {
        Some(bare) => bare.mesh,
        None if colour_error(&scan.mesh, &kept.mesh) <= VISIBLE_COLOUR_ERROR => return Ok(kept),
        None => Mesh { origin: kept.mesh.origin, ..Mesh::new(kept.mesh.positions, kept.mesh.triangles) },
    };
    let (mesh, picture) = bake::bake(scan, &Paint::new(scan), shape, texture_side, progress)?;
    let texture = Some(Texture::jpeg("colours", &picture)?);
    Ok(Scan { mesh, materials: vec![Material { texture, ..Material::plain("colours", [255; 3]) }] })
}

/// How far the simpler mesh's vertex colours are from those of a sample of the original's vertices.
fn colour_error(original: &Mesh, simpler: &Mesh) -> f32 {
    let Some(tree) = (!original.colours.is_empty()).then(|| SurfaceTree::new(simpler)).flatten() else { return 0.0 };
    let colour = |mesh: &Mesh, vertex: u32| Vector3::from(mesh.colours[vertex as usize]).cast::<f32>();
    let sample = original.triangles.iter().step_by(original.triangles.len() / 5000 + 1);
    let squared_error = |&[vertex, ..]: &[u32; 3]| {
        let found = tree.nearest(&original.positions[vertex as usize]);
        let shares = shares(simpler.corners(found.triangle as usize), found.point);
        let parts = simpler.triangles[found.triangle as usize].into_iter().zip(shares);
        let blend: Vector3<f32> = parts.map(|(corner, share)| colour(simpler, corner) * share).sum();
        (blend - colour(original, vertex)).norm_squared() / 3.0
    };
    (sample.clone().map(squared_error).sum::<f32>() / sample.len() as f32).sqrt()
}

#[cfg(test)]
mod tests {
    use nalgebra::Point3;
    use selvedge_geometry::shapes;

    use super::*;
    use crate::Picture;

    fn checks(point: Point3<f32>) -> [u8; 3] {
        let wave = |at: f32| (128.0 + 100.0 * (25.0 * at).sin()) as u8;
        [wave(point.x), wave(point.y), wave(point.z)]
    }

    /// The mean difference from the pattern, in the middle of each triangle.
    fn error_after_reducing(scan: &Scan) -> f32 {
        let small = reduced(scan, 400, 512, &Progress::default()).unwrap();
        let (mesh, paint, tree) = (&small.mesh, Paint::new(&small), SurfaceTree::new(&scan.mesh).unwrap());
        assert!((390..=400).contains(&mesh.triangles.len()));
        let error = |triangle: usize| {
            let middle = mesh.corners(triangle).iter().map(|corner| corner.coords / 3.0).sum::<Vector3<f32>>();
            let pairs =
                checks(tree.nearest(&middle.into()).point).into_iter().zip(paint.within(triangle, [1.0 / 3.0; 3]));
            pairs.map(|(wanted, found)| f32::from(wanted.abs_diff(found)) / 3.0).sum::<f32>()
        };
        (0..mesh.triangles.len()).map(error).sum::<f32>() / mesh.triangles.len() as f32
    }

    #[test]
    fn a_pattern_in_vertex_colours_outlives_its_vertices() {
        let mut ball = shapes::sphere(0.5, 70);
        ball.colours = ball.positions.iter().copied().map(checks).collect();
        assert!(error_after_reducing(&ball.into()) < 8.0);
    }

    #[test]
    fn a_texture_in_which_every_triangle_is_a_patch_is_painted_anew() {
        let mut mesh = shapes::sphere(0.5, 70);
        let cell = |triangle: usize| [triangle as u32 % 150, triangle as u32 / 150];
        let mut picture = Picture::new(150, 150);
        for triangle in 0..mesh.triangles.len() {
            let middle = mesh.corners(triangle).iter().map(|corner| corner.coords / 3.0).sum::<Vector3<f32>>();
            picture[cell(triangle).into()] = checks(middle.into()).into();
            mesh.corner_uvs.push([cell(triangle).map(|at| (at as f32 + 0.5) / 150.0); 3]);
        }
        let texture = Texture::png("patches", &picture).ok();
        let scan = Scan { mesh, materials: vec![Material { texture, ..Material::plain("", [255; 3]) }] };
        assert!(error_after_reducing(&scan) < 12.0);
    }

    #[test]
    fn plain_vertex_colours_stay_as_they_are() {
        let mut ball = shapes::sphere(0.5, 30);
        ball.colours = vec![[150, 90, 40]; ball.positions.len()];
        let small = reduced(&ball.into(), 200, 512, &Progress::default()).unwrap();
        assert!(!small.is_textured() && small.mesh.colours[0] == [150, 90, 40]);
    }
}
