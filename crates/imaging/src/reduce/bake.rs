//! Painting a scan's colours onto a simpler mesh of the same surface.

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Mesh, Progress, SurfacePoint, SurfaceTree};

use super::atlas::{Atlas, GUTTER};
use crate::render::{Paint, cover_triangle, shares};
use crate::{Picture, Scan, shrunk};

const NOBODY: u32 = u32::MAX;

/// The shape with texture coordinates, and its texture.
pub fn bake(
    scan: &Scan,
    paint: &Paint,
    mut shape: Mesh,
    longest: u32,
    progress: &Progress,
) -> Result<(Mesh, Picture), Cancelled> {
    // About half of an atlas is lost between its patches.
    let atlas = Atlas::of(&shape, ((2.0 * detail(scan)).sqrt() as u32).max(64).min(longest));
    let (side, owners) = (atlas.side as usize, owners(&atlas));
    let mut picture = Picture::new(atlas.side, atlas.side);
    let Some(tree) = SurfaceTree::new(&scan.mesh) else { return Ok((shape, picture)) };
    picture.par_chunks_mut(3 * side).zip(owners.par_chunks(side)).enumerate().try_for_each(|(y, (row, owners))| {
        let mut colour = [128; 3];
        for (x, (pixel, &owner)) in row.as_chunks_mut().0.iter_mut().zip(owners).enumerate() {
            if owner != NOBODY {
                let flat = atlas.corners[owner as usize].map(|corner| Point3::new(corner.x, corner.y, 0.0));
                let parts =
                    shape.corners(owner as usize).into_iter().zip(shares(flat, Point3::new(x as f32, y as f32, 0.0)));
                let place: Vector3<f32> = parts.map(|(corner, share)| corner.coords * share).sum();
                let found = counterpart(&scan.mesh, &tree, place.into(), &shape.area_normal(owner as usize));
                let triangle = found.triangle as usize;
                colour = paint.within(triangle, shares(scan.mesh.corners(triangle), found.point));
            }
            *pixel = colour;
        }
        progress.check()
    })?;
    let uv = |corner: nalgebra::Point2<f32>| [corner.x, corner.y].map(|at| (at + 0.5) / side as f32);
    shape.corner_uvs = atlas.corners.iter().map(|corners| corners.map(uv)).collect();
    Ok((shape, shrunk(&picture, longest)))
}

/// How many pixels the scan's colouring is worth.
fn detail(scan: &Scan) -> f64 {
    let sizes = scan.materials.iter().filter_map(|material| material.texture.as_ref()?.size());
    let in_textures: f64 = sizes.map(|(width, height)| f64::from(width) * f64::from(height) / 2.0).sum();
    in_textures.max(4.0 * scan.mesh.positions.len() as f64)
}

/// For each pixel, the triangle that it lies in or in whose gutter it lies.
fn owners(atlas: &Atlas) -> Vec<u32> {
    let side = atlas.side as usize;
    let mut owners = vec![NOBODY; side * side];
    // A patch may be too small to cover any pixel's centre.
    for (corners, triangle) in atlas.corners.iter().zip(0..) {
        corners
            .iter()
            .for_each(|corner| owners[corner.y.round() as usize * side + corner.x.round() as usize] = triangle);
    }
    for (&corners, triangle) in atlas.corners.iter().zip(0..) {
        cover_triangle(corners, 0..side, 0..side, |x, y, _| owners[y * side + x] = triangle);
    }
    for _ in 0..GUTTER as usize {
        let nearby = |at: usize| [at, at + 1, at.wrapping_sub(1), at + side, at.wrapping_sub(side)];
        let owner = |at| nearby(at).into_iter().filter_map(|at| owners.get(at).copied()).find(|&owner| owner != NOBODY);
        owners = (0..owners.len()).into_par_iter().map(|at| owner(at).unwrap_or(NOBODY)).collect();
    }
    owners
}

/// The nearest place on the original. In a thin shell that may be on the other face, and then it is the one across.
fn counterpart(original: &Mesh, tree: &SurfaceTree, place: Point3<f32>, facing: &Vector3<f64>) -> SurfacePoint {
    let nearest = tree.nearest(&place);
    let normal = original.area_normal(nearest.triangle as usize);
    if normal.dot(facing) >= 0.0 {
        return nearest;
    }
    let (outwards, size) = (facing.normalize().cast(), normal.norm().sqrt() as f32);
    let across = tree.first_hit(&(nearest.point + outwards * size * 0.01), &outwards);
    let reach = facing.norm().sqrt() as f32;
    across.filter(|hit| (hit.point - place).norm() < reach).unwrap_or(nearest)
}
