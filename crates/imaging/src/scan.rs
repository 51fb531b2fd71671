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

    /// Adds another scan that lies in the same frame. Normals are kept only if both have them. Both must be meshes, or
    /// both clouds: beside triangles, bare points are not drawn.
    pub fn append(&mut self, other: &Self) {
        let (mesh, added) = (&mut self.mesh, &other.mesh);
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        let shift = added.origin - mesh.origin;
        mesh.positions.extend(added.positions.iter().map(|place| (place.cast() + shift).cast()));
        mesh.triangles.extend(added.triangles.iter().map(|corners| corners.map(|corner| corner + vertices as u32)));
        mesh.normals.extend(&added.normals);
        if mesh.normals.len() != mesh.positions.len() {
            mesh.normals.clear();
        }
        extend_padded(&mut mesh.colours, &added.colours, [vertices, mesh.positions.len()], [255; 3]);
        extend_padded(&mut mesh.corner_uvs, &added.corner_uvs, [triangles, mesh.triangles.len()], [[0.0; 2]; 3]);
        if self.materials.is_empty() && other.materials.is_empty() {
            return;
        }
        let plain = [Material::plain("plain", [255; 3])];
        self.materials.extend(self.materials.is_empty().then(|| plain[0].clone()));
        mesh.triangle_materials.resize(triangles, 0);
        let first = self.materials.len();
        mesh.triangle_materials.extend((0..added.triangles.len()).map(|at| (first + added.material_of(at)) as u16));
        self.materials.extend_from_slice(if other.materials.is_empty() { &plain } else { &other.materials });
    }
}

/// For an attribute that either side may lack. `counts` are its lengths before and after, if it is there.
fn extend_padded<T: Copy>(own: &mut Vec<T>, added: &[T], counts: [usize; 2], blank: T) {
    if !own.is_empty() || !added.is_empty() {
        own.resize(counts[0], blank);
        own.extend(added);
        own.resize(counts[1], blank);
    }
}

impl From<Mesh> for Scan {
    fn from(mesh: Mesh) -> Self {
        Self { mesh, materials: Vec::new() }
    }
}
