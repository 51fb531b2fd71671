use nalgebra::{Point3, Vector3};
use parry3d::math::Vector;
use parry3d::query::{PointQueryWithLocation, Ray, RayCast};
use parry3d::shape::TriMesh;

use crate::Mesh;

/// A place on a mesh, relative to its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    pub point: Point3<f32>,
    pub triangle: u32,
}

/// Nearest points and rays against a mesh's triangles. All places are relative to the mesh's origin.
pub struct SurfaceTree(TriMesh);

fn to_parry(vector: &Vector3<f32>) -> Vector {
    Vector::new(vector.x, vector.y, vector.z)
}

impl SurfaceTree {
    /// `None` for a cloud.
    pub fn new(mesh: &Mesh) -> Option<Self> {
        let vertices = mesh.positions.iter().map(|point| to_parry(&point.coords)).collect();
        TriMesh::new(vertices, mesh.triangles.clone()).ok().map(Self)
    }

    pub fn nearest(&self, point: &Point3<f32>) -> SurfacePoint {
        let (found, (triangle, _)) = self.0.project_local_point_and_get_location(to_parry(&point.coords), false);
        SurfacePoint { point: found.point.to_array().into(), triangle }
    }

    /// Where a ray first meets the surface, from either side.
    pub fn first_hit(&self, from: &Point3<f32>, direction: &Vector3<f32>) -> Option<SurfacePoint> {
        let ray = Ray::new(to_parry(&from.coords), to_parry(direction));
        let hit = self.0.cast_local_ray_and_get_normal(&ray, f32::MAX, false)?;
        Some(SurfacePoint { point: from + direction * hit.time_of_impact, triangle: hit.subshape })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes;

    #[test]
    fn a_ray_and_a_projection_meet_a_sphere_at_its_radius() {
        let tree = SurfaceTree::new(&shapes::sphere(2.0, 32)).unwrap();
        let outside = Point3::new(3.0, 4.0, 1.0);
        let hit = tree.first_hit(&outside, &-outside.coords).unwrap();
        assert!((hit.point.coords.norm() - 2.0).abs() < 0.01);
        assert!((tree.nearest(&outside).point - hit.point).norm() < 0.15);
        assert_eq!(tree.first_hit(&outside, &outside.coords), None);
    }
}
