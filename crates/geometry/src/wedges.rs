use std::collections::HashMap;

use crate::Mesh;

/// A mesh's vertices, split wherever the corners that meet at one differ in texture coordinates or material, as
/// graphics cards and glTF need them. Each vertex keeps its index for its first wedge, and the others follow.
#[derive(Clone, Debug)]
pub struct Wedges {
    /// For each wedge, its vertex.
    pub vertices: Vec<u32>,
    /// For each wedge; zero where the mesh has none.
    pub uvs: Vec<[f32; 2]>,
    /// For each wedge.
    pub materials: Vec<u16>,
    /// The mesh's triangles, citing wedges.
    pub triangles: Vec<[u32; 3]>,
}

impl Wedges {
    pub fn of(mesh: &Mesh) -> Self {
        let count = mesh.positions.len();
        let mut wedges = Self {
            vertices: (0..count as u32).collect(),
            uvs: vec![[0.0; 2]; count],
            materials: vec![0; count],
            triangles: mesh.triangles.clone(),
        };
        let mut is_taken = vec![false; count];
        let mut further = HashMap::new();
        for (triangle, corners) in wedges.triangles.iter_mut().enumerate() {
            let material = mesh.material_of(triangle) as u16;
            for (corner, uv) in corners.iter_mut().zip(mesh.corner_uvs.get(triangle).copied().unwrap_or_default()) {
                let vertex = *corner as usize;
                if !std::mem::replace(&mut is_taken[vertex], true) {
                    (wedges.uvs[vertex], wedges.materials[vertex]) = (uv, material);
                } else if (wedges.uvs[vertex], wedges.materials[vertex]) != (uv, material) {
                    *corner = *further.entry((*corner, uv.map(f32::to_bits), material)).or_insert_with(|| {
                        wedges.vertices.push(vertex as u32);
                        wedges.uvs.push(uv);
                        wedges.materials.push(material);
                        wedges.vertices.len() as u32 - 1
                    });
                }
            }
        }
        wedges
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Point3;

    use super::*;
    use crate::shapes;

    #[test]
    fn only_the_vertices_on_a_seam_are_split() {
        let mut strip = shapes::sheet(2, 1, |u, v| Point3::new(u, v, 0.0));
        assert_eq!(Wedges::of(&strip).triangles, strip.triangles);
        strip.triangle_materials = vec![0, 0, 1, 1];
        assert_eq!(Wedges::of(&strip).vertices, [0, 1, 2, 3, 4, 5, 1, 4]);
    }
}
