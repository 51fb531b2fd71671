//! A mesh while it is being put together from the parts of a file.

use std::ops::Range;

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Bounds, Mesh};

use super::{polygon, within_limit};
use crate::Cause;

/// A mesh nearer to zero than this many times its size loses nothing that matters as `f32`.
const NEAR_IN_SIZES: f64 = 8.0;

/// Colours that stay below this run to 1 and not to 255. Exporters overshoot 1 a little where they blend.
pub(super) const BRIGHTEST_SHARE: f32 = 2.0;

/// An origin for the mesh that these points are a sample of: zero on each axis where that will do.
pub(super) fn origin_for(sample: impl IntoIterator<Item = Point3<f64>>) -> Vector3<f64> {
    let finite = sample.into_iter().filter(|point| point.iter().all(|value| (*value as f32).is_finite()));
    let Some(bounds) = Bounds::around(finite) else { return Vector3::zeros() };
    // An origin that is itself an `f32` is subtracted from nearby ones without rounding.
    let shift = |centre: f64| if centre.abs() > NEAR_IN_SIZES * bounds.diagonal() { centre as f32 } else { 0.0 };
    bounds.centre().coords.map(shift).cast()
}

#[derive(Default)]
pub(super) struct Draft {
    pub mesh: Mesh,
    /// The triangles of each face that has more than three corners. They are a fan until its shape is known.
    fans: Vec<Range<usize>>,
}

impl From<Mesh> for Draft {
    fn from(mesh: Mesh) -> Self {
        Self { mesh, fans: Vec::new() }
    }
}

impl Draft {
    /// `uvs` is used where there is one for each corner.
    pub fn add_face(&mut self, corners: &[u32], uvs: &[[f32; 2]], material: u16) {
        let mesh = &mut self.mesh;
        let first = mesh.triangles.len();
        mesh.triangles.extend((2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]]));
        if uvs.len() == corners.len() {
            mesh.corner_uvs.resize(first, [[0.0; 2]; 3]);
            mesh.corner_uvs.extend((2..uvs.len()).map(|last| [uvs[0], uvs[last - 1], uvs[last]]));
        }
        if material != 0 {
            mesh.triangle_materials.resize(first, 0);
            mesh.triangle_materials.resize(mesh.triangles.len(), material);
        }
        if corners.len() > 3 {
            self.fans.push(first..mesh.triangles.len());
        }
    }

    /// Adds a later part of the same file, whose triangles cite vertices by their place in the whole.
    pub fn append(&mut self, part: Self) {
        let first = self.mesh.triangles.len();
        self.fans.extend(part.fans.iter().map(|fan| fan.start + first..fan.end + first));
        append(&mut self.mesh, &part.mesh);
    }

    pub fn finish(self) -> Result<Mesh, Cause> {
        let Self { mut mesh, fans } = self;
        let vertices = mesh.positions.len();
        within_limit(vertices, "vertices")?;
        within_limit(mesh.triangles.len(), "triangles")?;
        let highest = |block: &[u32]| block.iter().copied().fold(0, u32::max);
        if mesh.triangles.as_flattened().par_chunks(1 << 16).any(|block| highest(block) as usize >= vertices) {
            return Err(Cause::damaged(format!("a face cites a vertex that is not among the {vertices} in the file")));
        }
        fill_attributes(&mut mesh);
        fans.into_iter().for_each(|fan| polygon::recut_if_concave(&mut mesh, fan));
        Ok(mesh)
    }
}

fn append(whole: &mut Mesh, part: &Mesh) {
    fn extend<T: Copy>(whole: &mut Vec<T>, start: usize, part: &[T], blank: T) {
        if !part.is_empty() {
            whole.resize(start, blank);
            whole.extend_from_slice(part);
        }
    }
    let (vertices, triangles) = (whole.positions.len(), whole.triangles.len());
    extend(&mut whole.normals, vertices, &part.normals, Vector3::zeros());
    extend(&mut whole.colours, vertices, &part.colours, [255; 3]);
    extend(&mut whole.corner_uvs, triangles, &part.corner_uvs, [[0.0; 2]; 3]);
    extend(&mut whole.triangle_materials, triangles, &part.triangle_materials, 0);
    whole.positions.extend_from_slice(&part.positions);
    whole.triangles.extend_from_slice(&part.triangles);
}

/// Gives an attribute that only the first parts had to the rest as well.
fn fill_attributes(mesh: &mut Mesh) {
    fn fill<T: Copy>(values: &mut Vec<T>, count: usize, blank: T) {
        values.resize(if values.is_empty() { 0 } else { count }, blank);
    }
    fill(&mut mesh.normals, mesh.positions.len(), Vector3::zeros());
    fill(&mut mesh.colours, mesh.positions.len(), [255; 3]);
    fill(&mut mesh.corner_uvs, mesh.triangles.len(), [[0.0; 2]; 3]);
    fill(&mut mesh.triangle_materials, mesh.triangles.len(), 0);
}

/// Bytes from colours that run either to 1 or to 255.
pub(super) fn colour_bytes(colours: &[[f32; 3]]) -> Vec<[u8; 3]> {
    let scale = if colours.as_flattened().iter().any(|&value| value >= BRIGHTEST_SHARE) { 1.0 } else { 255.0 };
    colours.iter().map(|colour| colour.map(|value| (value * scale + 0.5) as u8)).collect()
}
