//! What is written: named scans, each in its place.

use std::sync::Arc;

use nalgebra::Matrix4;
use selvedge_geometry::{Bounds, Mesh};
use selvedge_imaging::Scan;

use crate::Cause;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: String,
    pub scan: Arc<Scan>,
    /// From the scan's frame to the file's. It includes any scaling to metres.
    pub placement: Matrix4<f64>,
}

impl Node {
    /// The scan as it lies.
    pub fn new(name: &str, scan: impl Into<Arc<Scan>>) -> Self {
        Self { name: name.to_owned(), scan: scan.into(), placement: Matrix4::identity() }
    }

    pub(super) fn placed(&self) -> Mesh {
        self.scan.mesh.transformed(&self.placement)
    }
}

pub(super) fn check(nodes: &[Node]) -> Result<(), Cause> {
    if nodes.iter().all(|node| node.scan.mesh.positions.is_empty()) {
        return Err(Cause::unsupported("there is nothing to write"));
    }
    let is_finite = |node: &&Node| {
        node.placement.sum().is_finite() && node.scan.mesh.points().all(|point| point.coords.sum().is_finite())
    };
    match nodes.iter().find(|node| !is_finite(node)) {
        Some(node) => Err(Cause::damaged(format!("\"{}\" has coordinates that are not numbers", node.name))),
        None => Ok(()),
    }
}

/// Whether coordinates written as `f32` would blur a mesh by more than about a millionth of its size.
pub(super) fn needs_double_precision(mesh: &Mesh) -> bool {
    let is_far = |bounds: Bounds| bounds.centre().coords.amax() > 16.0 * bounds.diagonal();
    mesh.bounds().is_some_and(is_far)
}
