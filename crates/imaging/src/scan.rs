use std::sync::Arc;

use selvedge_geometry::Mesh;

/// A picture as its file holds it. It is decoded only where its pixels are needed.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub name: String,
    pub encoded: Arc<[u8]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// In sRGB. It multiplies the texture and the vertex colours.
    pub colour: [u8; 3],
    pub texture: Option<Texture>,
}

impl Material {
    pub fn plain(name: &str, colour: [u8; 3]) -> Self {
        Self { name: name.to_owned(), colour, texture: None }
    }
}

/// A mesh or a cloud, with the materials that its triangles cite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    pub mesh: Mesh,
    pub materials: Vec<Material>,
}

impl Scan {
    pub fn is_textured(&self) -> bool {
        !self.mesh.corner_uvs.is_empty() && self.materials.iter().any(|material| material.texture.is_some())
    }
}

impl From<Mesh> for Scan {
    fn from(mesh: Mesh) -> Self {
        Self { mesh, materials: Vec::new() }
    }
}
