//! Finding the spot on a scan that lies under the pointer.

use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use selvedge_geometry::SurfaceTree;
use selvedge_imaging::Scan;

use crate::Footprint;

pub struct Picker {
    scan: Arc<Scan>,
    tree: Option<SurfaceTree>,
}

impl Footprint for Picker {
    fn bytes(&self) -> usize {
        100 * self.scan.mesh.triangles.len()
    }
}

impl Picker {
    pub fn new(scan: Arc<Scan>) -> Self {
        Self { tree: SurfaceTree::new(&scan.mesh), scan }
    }

    /// In the scan's own coordinates. A cloud gives the first of its points that lies within `reach` of the ray.
    pub fn along(&self, from: &Point3<f64>, direction: &Vector3<f64>, reach: f64) -> Option<Point3<f64>> {
        let (mesh, direction) = (&self.scan.mesh, direction.normalize());
        if let Some(tree) = &self.tree {
            return tree
                .first_hit(&(from - mesh.origin).cast(), &direction.cast())
                .map(|hit| hit.point.cast() + mesh.origin);
        }
        let near = mesh.points().filter(|point| (point - from).cross(&direction).norm() <= reach);
        near.min_by(|a, b| (a - b).dot(&direction).total_cmp(&0.0))
    }
}
