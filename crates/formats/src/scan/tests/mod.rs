//! Scans as people's tools really write them.

mod citing;
mod damage;
mod gltf;
mod obj;
mod ply;
mod round_trip;
mod stl;

use std::path::PathBuf;

use nalgebra::Point3;
use selvedge_geometry::shapes;
use selvedge_imaging::{Material, Picture, Texture};

use super::*;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// It also checks that the bundle alone gives the same again.
    fn load(&self, name: &str) -> Loaded {
        let (loaded, bundle) = load(&self.path(name)).unwrap();
        assert_eq!(parse(&bundle).unwrap(), loaded);
        loaded
    }

    fn written(&self, name: &str, nodes: &[Node]) -> Vec<u8> {
        write(&self.path(name), nodes).unwrap();
        std::fs::read(self.path(name)).unwrap()
    }
}

fn attempt(name: &str, content: impl AsRef<[u8]>) -> Result<Loaded, Cause> {
    parse(&Bundle { main: name.into(), files: [(name.into(), content.as_ref().into())].into() })
}

fn mesh_of(name: &str, content: impl AsRef<[u8]>) -> selvedge_geometry::Mesh {
    attempt(name, content).unwrap().scan.mesh
}

fn refusal(name: &str, content: impl AsRef<[u8]>) -> String {
    attempt(name, content).unwrap_err().to_string()
}

fn swatch(red: u8) -> Texture {
    Texture::png("swatch", &Picture::from_pixel(2, 2, [red, 20, 30].into())).unwrap()
}

/// A wavy sheet with vertex colours and two textures.
fn cloth(cells: u32) -> Scan {
    let mut mesh = shapes::sheet(cells, cells, |u, v| Point3::new(0.3 * u, 0.2 * v, 0.01 * (9.0 * u).sin()));
    mesh.colours = (0..mesh.positions.len()).map(|vertex| [vertex as u8, 128, 3]).collect();
    let count = mesh.triangles.len();
    mesh.corner_uvs = (0..count).map(|triangle| mesh.corners(triangle).map(|at| [at.x + 0.5, at.y + 0.25])).collect();
    mesh.triangle_materials = (0..count).map(|triangle| u16::from(2 * triangle >= count)).collect();
    let material = |red| Material { texture: Some(swatch(red)), ..Material::plain("wool", [255; 3]) };
    Scan { mesh, materials: vec![material(100), material(200)] }
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

/// The same text as other systems and editors save it.
fn savings(text: &str) -> [Vec<u8>; 6] {
    let others =
        [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}"), text.replace(' ', " \t")];
    let [a, b, c, d] = others.map(String::into_bytes);
    [a, b, c, d, text.trim_end().into(), utf16(text)]
}
