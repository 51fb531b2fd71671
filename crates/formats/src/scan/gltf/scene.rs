//! Where a glTF scene puts its meshes.

use nalgebra::{Matrix4, Quaternion, UnitQuaternion, Vector3};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::document::cited;
use crate::Cause;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    scene: usize,
    scenes: Vec<Roots>,
    nodes: Vec<Node>,
    meshes: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Roots {
    nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    children: Vec<usize>,
    mesh: Option<usize>,
    matrix: Option<[f64; 16]>,
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

impl Node {
    fn parent_from_node(&self) -> Matrix4<f64> {
        if let Some(columns) = &self.matrix {
            return Matrix4::from_column_slice(columns);
        }
        let rotation = self.rotation.and_then(|parts| UnitQuaternion::try_new(Quaternion::from(parts), 0.0));
        let scaling = Matrix4::new_nonuniform_scaling(&Vector3::from(self.scale.unwrap_or([1.0; 3])));
        (rotation.unwrap_or_default().to_homogeneous() * scaling).append_translation(&Vector3::from(self.translation))
    }
}

impl Scene {
    /// Each use of a mesh, in the file's order. A file with no scene gives all that it has.
    pub fn placed_meshes(&self) -> Result<Vec<(usize, Matrix4<f64>)>, Cause> {
        if self.nodes.is_empty() {
            return Ok((0..self.meshes.len()).map(|mesh| (mesh, Matrix4::identity())).collect());
        }
        let roots = self.scenes.get(self.scene).map_or_else(|| self.orphans(), |roots| roots.nodes.clone());
        let mut waiting: Vec<_> = roots.into_iter().rev().map(|node| (node, Matrix4::identity())).collect();
        let mut is_visited = vec![false; self.nodes.len()];
        let mut placed = Vec::new();
        while let Some((index, scene_from_parent)) = waiting.pop() {
            let node = cited(&self.nodes, index, "node")?;
            if std::mem::replace(&mut is_visited[index], true) {
                return Err(Cause::damaged(format!("node {index} has two parents, or is its own ancestor")));
            }
            let scene_from_node = scene_from_parent * node.parent_from_node();
            placed.extend(node.mesh.map(|mesh| (mesh, scene_from_node)));
            waiting.extend(node.children.iter().rev().map(|&child| (child, scene_from_node)));
        }
        Ok(placed)
    }

    fn orphans(&self) -> Vec<usize> {
        let children: std::collections::HashSet<_> = self.nodes.iter().flat_map(|node| &node.children).collect();
        (0..self.nodes.len()).filter(|node| !children.contains(node)).collect()
    }
}
