use nalgebra::{Matrix4, Point3, Vector3};
use rayon::prelude::*;

use crate::{Bounds, extremes};

/// A triangle mesh or, with no triangles, a cloud of points. An attribute that it lacks is empty.
///
/// Positions are `f32` about an `f64` origin, so survey coordinates in the millions lose nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub origin: Vector3<f64>,
    /// Finite, and relative to `origin`.
    pub positions: Vec<Point3<f32>>,
    /// Anticlockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// One for each vertex, where a file supplied them.
    pub normals: Vec<Vector3<f32>>,
    /// One for each vertex, in sRGB.
    pub colours: Vec<[u8; 3]>,
    /// For each triangle, its corners' places in its texture: (0, 0) is the top left and (1, 1) the bottom right.
    pub corner_uvs: Vec<[[f32; 2]; 3]>,
    /// For each triangle, the index of its material. Empty when all use the first.
    pub triangle_materials: Vec<u16>,
}

impl Mesh {
    pub fn new(positions: Vec<Point3<f32>>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// Puts the origin at the centre of `points`.
    pub fn from_points(points: &[Point3<f64>], triangles: Vec<[u32; 3]>) -> Self {
        let origin =
            Bounds::around(points.iter().copied()).map_or_else(Vector3::zeros, |bounds| bounds.centre().coords);
        let positions = points.par_iter().map(|point| (point - origin).cast()).collect();
        Self { origin, positions, triangles, ..Self::default() }
    }

    pub fn is_cloud(&self) -> bool {
        self.triangles.is_empty()
    }

    /// A vertex's place with the origin added.
    pub fn point(&self, vertex: usize) -> Point3<f64> {
        self.positions[vertex].cast() + self.origin
    }

    pub fn points(&self) -> impl ExactSizeIterator<Item = Point3<f64>> + '_ {
        (0..self.positions.len()).map(|vertex| self.point(vertex))
    }

    /// A triangle's corners, relative to the origin.
    #[inline]
    pub fn corners(&self, triangle: usize) -> [Point3<f32>; 3] {
        // Spelt out, as `array::map` is not inlined here and costs more than the work.
        let [a, b, c] = self.triangles[triangle];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    pub fn material_of(&self, triangle: usize) -> usize {
        self.triangle_materials.get(triangle).map_or(0, |&material| material.into())
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let [min, max] = extremes(self.positions.iter().copied())?;
        Some(Bounds { min: min.cast() + self.origin, max: max.cast() + self.origin })
    }

    /// Along the triangle's normal, and twice as long as its area.
    #[inline]
    pub fn area_normal(&self, triangle: usize) -> Vector3<f64> {
        let [a, b, c] = self.corners(triangle);
        let from_a = |to: Point3<f32>| {
            let along = |axis: usize| f64::from(to[axis]) - f64::from(a[axis]);
            Vector3::new(along(0), along(1), along(2))
        };
        from_a(b).cross(&from_a(c))
    }

    pub fn area(&self) -> f64 {
        const CHUNK: usize = 1 << 16;
        let count = self.triangles.len();
        let of_chunk = |start: usize| (start..count.min(start + CHUNK)).map(|at| self.area_normal(at).norm()).sum();
        (0..count).into_par_iter().step_by(CHUNK).map(of_chunk).collect::<Vec<f64>>().iter().sum::<f64>() / 2.0
    }

    /// Unit normals from the triangles, weighted by area. Zero at a vertex that has no area round it.
    pub fn vertex_normals(&self) -> Vec<Vector3<f32>> {
        let mut sums = vec![Vector3::<f64>::zeros(); self.positions.len()];
        for (triangle, vertices) in self.triangles.iter().enumerate() {
            let normal = self.area_normal(triangle);
            vertices.iter().for_each(|&vertex| sums[vertex as usize] += normal);
        }
        sums.par_iter().map(|sum| sum.try_normalize(0.0).unwrap_or_default().cast()).collect()
    }

    /// The mesh under an affine transform. One that mirrors keeps the front outermost.
    pub fn transformed(&self, transform: &Matrix4<f64>) -> Self {
        let linear = transform.fixed_view::<3, 3>(0, 0).into_owned();
        let for_normals = linear.try_inverse().unwrap_or(linear).transpose();
        let mut moved = Self {
            origin: transform.transform_point(&self.origin.into()).coords,
            positions: self.positions.par_iter().map(|point| (linear * point.cast::<f64>()).cast()).collect(),
            triangles: self.triangles.clone(),
            normals: (self.normals.par_iter())
                .map(|normal| (for_normals * normal.cast::<f64>()).try_normalize(0.0).unwrap_or_default().cast())
                .collect(),
            colours: self.colours.clone(),
            corner_uvs: self.corner_uvs.clone(),
            triangle_materials: self.triangle_materials.clone(),
        };
        if linear.determinant() < 0.0 {
            moved.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            moved.corner_uvs.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::vector;
    use proptest::prelude::*;

    use super::*;
    use crate::shapes;

    #[test]
    fn survey_coordinates_keep_their_millimetres() {
        let points = [Point3::new(512_345.678, 6_543_210.987, 12.0), Point3::new(512_345.679, 6_543_210.989, 12.0)];
        let mesh = Mesh::from_points(&points, vec![]);
        assert!(mesh.points().zip(points).all(|(kept, given)| (kept - given).norm() < 1e-8));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 32, ..Default::default() })]

        #[test]
        fn a_sphere_faces_outwards_under_any_scaling(x in 0.2..5.0_f64, y in 0.2..5.0, mirrored: bool) {
            let scaling = vector![if mirrored { -x } else { x }, y, 1.0];
            let mesh = shapes::sphere(1.0, 12).transformed(&Matrix4::new_nonuniform_scaling(&scaling));
            prop_assert!(mesh.vertex_normals().iter().zip(&mesh.positions).all(|(normal, at)| normal.dot(&at.coords) > 0.0));
        }
    }
}
