//! Keeping part of a mesh, with all its attributes and in its own order.

use crate::Mesh;

/// Part of a mesh: one flag for each vertex, or for each triangle. A missing flag counts as not selected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    Vertices(Vec<bool>),
    Triangles(Vec<bool>),
}

impl Selection {
    pub fn inverted(&self) -> Self {
        let invert = |flags: &[bool]| flags.iter().map(|flag| !flag).collect();
        match self {
            Self::Vertices(flags) => Self::Vertices(invert(flags)),
            Self::Triangles(flags) => Self::Triangles(invert(flags)),
        }
    }
}

fn chosen<T: Copy>(values: &[T], flags: &[bool]) -> Vec<T> {
    values.iter().zip(flags).filter(|(_, is_kept)| **is_kept).map(|(value, _)| *value).collect()
}

impl Mesh {
    pub fn keeping(&self, selection: &Selection) -> Self {
        match selection {
            Selection::Vertices(flags) => self.keep_vertices(flags),
            Selection::Triangles(flags) => self.keep_triangles(flags),
        }
    }

    /// Of a cloud, the flagged points. Of a mesh, the triangles whose three vertices are all flagged.
    pub fn keep_vertices(&self, flags: &[bool]) -> Self {
        if self.is_cloud() {
            return self.bare_vertices(flags);
        }
        let is_whole = |vertices: &[u32; 3]| vertices.iter().all(|&vertex| flags.get(vertex as usize) == Some(&true));
        self.keep_triangles(&self.triangles.iter().map(is_whole).collect::<Vec<_>>())
    }

    /// The flagged triangles, and the vertices that they use.
    pub fn keep_triangles(&self, flags: &[bool]) -> Self {
        let (mut triangles, mut is_used) = (chosen(&self.triangles, flags), vec![false; self.positions.len()]);
        triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
        let renumber = |count: &mut u32, &is_used: &bool| Some(std::mem::replace(count, *count + u32::from(is_used)));
        let new_index: Vec<u32> = is_used.iter().scan(0, renumber).collect();
        triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = new_index[*vertex as usize]);
        Self {
            triangles,
            corner_uvs: chosen(&self.corner_uvs, flags),
            triangle_materials: chosen(&self.triangle_materials, flags),
            ..self.bare_vertices(&is_used)
        }
    }

    fn bare_vertices(&self, flags: &[bool]) -> Self {
        Self {
            origin: self.origin,
            positions: chosen(&self.positions, flags),
            normals: chosen(&self.normals, flags),
            colours: chosen(&self.colours, flags),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Point3;

    use super::*;
    use crate::shapes;

    #[test]
    fn what_is_kept_keeps_its_places_colours_textures_and_materials() {
        let mut mesh = shapes::sheet(4, 4, |u, v| Point3::new(1e6 + u, v, 0.0));
        mesh.colours = (0..25).map(|vertex| [vertex; 3]).collect();
        mesh.triangle_materials = (0..32).collect();
        mesh.corner_uvs = (0..32_u8).map(|triangle| [[f32::from(triangle); 2]; 3]).collect();
        let right = Selection::Vertices(mesh.positions.iter().map(|at| at.x >= 0.0).collect());
        let kept = mesh.keeping(&right);
        assert_eq!((kept.positions.len(), kept.triangles.len(), kept.origin), (15, 16, mesh.origin));
        for (triangle, &source) in kept.triangle_materials.iter().enumerate() {
            let source = usize::from(source);
            assert_eq!(
                (kept.corners(triangle), kept.corner_uvs[triangle]),
                (mesh.corners(source), mesh.corner_uvs[source])
            );
            assert_eq!(
                kept.triangles[triangle].map(|at| u32::from(kept.colours[at as usize][0])),
                mesh.triangles[source]
            );
        }
        mesh.triangles.clear();
        assert_eq!(mesh.keeping(&right.inverted()).positions.len(), 10);
    }
}
