use nalgebra::Point3;
use rayon::prelude::*;

use crate::Mesh;

/// Which vertices lie at exactly the same place, as they do where an exporter split them at a texture seam.
#[derive(Clone, Debug)]
pub struct Welding {
    /// For each vertex, the index of its welded one. Welded vertices keep the order of their first appearance.
    pub welded_of: Vec<u32>,
    /// For each welded vertex, the first vertex at its place.
    pub first_of: Vec<u32>,
}

impl Welding {
    pub fn of(positions: &[Point3<f32>]) -> Self {
        // Adding zero turns -0 into +0.
        let key = |point: &Point3<f32>| [point.x, point.y, point.z].map(|value| (value + 0.0).to_bits());
        let mut sorted: Vec<_> = positions.par_iter().enumerate().map(|(index, at)| (key(at), index as u32)).collect();
        sorted.par_sort_unstable();
        let mut welded_of = vec![0; positions.len()];
        for run in sorted.chunk_by(|a, b| a.0 == b.0) {
            run.iter().for_each(|&(_, vertex)| welded_of[vertex as usize] = run[0].1);
        }
        let mut first_of = Vec::new();
        for vertex in 0..positions.len() {
            let first = welded_of[vertex] as usize;
            if first == vertex {
                welded_of[vertex] = first_of.len() as u32;
                first_of.push(vertex as u32);
            } else {
                welded_of[vertex] = welded_of[first];
            }
        }
        Self { welded_of, first_of }
    }

    /// The bare welded surface, without the triangles that welding collapses.
    pub fn apply(&self, mesh: &Mesh) -> Mesh {
        let positions = self.first_of.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();
        let triangles = (mesh.triangles.iter())
            .map(|triangle| triangle.map(|vertex| self.welded_of[vertex as usize]))
            .filter(|[a, b, c]| a != b && b != c && c != a);
        Mesh { origin: mesh.origin, ..Mesh::new(positions, triangles.collect()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes;

    #[test]
    fn equal_places_share_an_index_in_order_of_appearance() {
        let places = [[2.0, 0.0, 0.0], [1.0, 0.0, 0.0], [2.0, -0.0, 0.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
        let welding = Welding::of(&places.map(Point3::from));
        assert_eq!((welding.welded_of, welding.first_of), (vec![0, 1, 0, 2, 1], vec![0, 1, 3]));
    }

    #[test]
    fn a_welded_sphere_is_closed() {
        let sphere = shapes::sphere(1.0, 8);
        assert_eq!(2 * sphere.positions.len() - sphere.triangles.len(), 4);
    }
}
