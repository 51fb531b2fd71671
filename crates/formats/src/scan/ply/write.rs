//! Writing binary PLY: all nodes as one mesh, with textures cited as MeshLab does.

use std::io::Write;
use std::path::Path;

use selvedge_geometry::Mesh;
use selvedge_imaging::{Material, Picture, Texture};

use crate::scan::Node;
use crate::scan::node::needs_double_precision;
use crate::scan::side_file::SideFiles;
use crate::{Cause, FormatError, write_whole};

struct Layout {
    is_double: bool,
    has_normals: bool,
    has_colours: bool,
    has_uvs: bool,
    textures: Vec<String>,
}

pub fn write(path: &Path, nodes: &[Node], comments: &[String], beside: &mut SideFiles) -> Result<(), FormatError> {
    let meshes: Vec<_> = nodes.iter().map(|node| with_materials_painted(node.placed(), &node.scan.materials)).collect();
    let (textures, numbers) = write_textures(path, nodes, beside)?;
    let layout = Layout {
        is_double: meshes.iter().any(needs_double_precision),
        has_normals: meshes.iter().all(|mesh| !mesh.normals.is_empty()),
        has_colours: meshes.iter().any(|mesh| !mesh.colours.is_empty()),
        has_uvs: meshes.iter().any(|mesh| !mesh.corner_uvs.is_empty()),
        textures,
    };
    write_whole(path, |file| {
        layout.write_header(file, &meshes, comments)?;
        meshes.iter().try_for_each(|mesh| layout.write_vertices(file, mesh))?;
        let mut first = 0;
        for (mesh, numbers) in meshes.iter().zip(&numbers) {
            layout.write_faces(file, mesh, first, numbers)?;
            first += mesh.positions.len() as u32;
        }
        Ok(())
    })
}

/// PLY has no materials, so their colours go to the vertices.
fn with_materials_painted(mut mesh: Mesh, materials: &[Material]) -> Mesh {
    if materials.iter().any(|material| material.colour != [255; 3]) {
        let mut tints = vec![materials[0].colour; mesh.positions.len()];
        for (triangle, corners) in mesh.triangles.iter().enumerate() {
            let tint = materials.get(mesh.material_of(triangle)).map_or([255; 3], |material| material.colour);
            corners.iter().for_each(|&vertex| tints[vertex as usize] = tint);
        }
        for (tint, colour) in tints.as_flattened_mut().iter_mut().zip(mesh.colours.as_flattened()) {
            *tint = (u16::from(*tint) * u16::from(*colour) / 255) as u8;
        }
        mesh.colours = tints;
    }
    mesh
}

/// The textures' file names, and for each node the number among them of each of its materials.
fn write_textures(
    path: &Path,
    nodes: &[Node],
    beside: &mut SideFiles,
) -> Result<(Vec<String>, Vec<Vec<u32>>), FormatError> {
    let (mut names, mut numbers) = (Vec::new(), vec![Vec::new(); nodes.len()]);
    if nodes.iter().any(|node| node.scan.is_textured()) {
        // Once there is a texture every face has one, so plain faces get a blank.
        let blank = Texture::png("blank", &Picture::from_pixel(1, 1, [255; 3].into()));
        let blank = blank.map_err(|error| Cause::from(error).in_file(path))?;
        for (node, numbers) in nodes.iter().zip(&mut numbers) {
            for material in 0..node.scan.materials.len().max(1) {
                let texture = node.scan.materials.get(material).and_then(|material| material.texture.as_ref());
                let name = beside.put_texture(texture.filter(|_| node.scan.is_textured()).unwrap_or(&blank))?;
                let known = names.iter().position(|known| *known == name);
                numbers.push(known.unwrap_or(names.len()) as u32);
                names.extend(known.is_none().then_some(name));
            }
        }
    }
    Ok((names, numbers))
}

impl Layout {
    fn write_header(&self, file: &mut dyn Write, meshes: &[Mesh], comments: &[String]) -> std::io::Result<()> {
        let declare = |file: &mut dyn Write, is_there: bool, kind: &str, names: &[&str]| {
            names.iter().filter(|_| is_there).try_for_each(|name| writeln!(file, "property {kind} {name}"))
        };
        writeln!(file, "ply\nformat binary_little_endian 1.0")?;
        comments.iter().try_for_each(|comment| writeln!(file, "comment {comment}"))?;
        self.textures.iter().try_for_each(|name| writeln!(file, "comment TextureFile {name}"))?;
        writeln!(file, "element vertex {}", meshes.iter().map(|mesh| mesh.positions.len()).sum::<usize>())?;
        declare(file, true, if self.is_double { "double" } else { "float" }, &["x", "y", "z"])?;
        declare(file, self.has_normals, "float", &["nx", "ny", "nz"])?;
        declare(file, self.has_colours, "uchar", &["red", "green", "blue"])?;
        let faces: usize = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
        if faces > 0 {
            writeln!(file, "element face {faces}\nproperty list uchar int vertex_indices")?;
            declare(file, self.has_uvs, "list uchar float", &["texcoord"])?;
            declare(file, self.textures.len() > 1, "int", &["texnumber"])?;
        }
        writeln!(file, "end_header")
    }

    fn write_vertices(&self, file: &mut dyn Write, mesh: &Mesh) -> std::io::Result<()> {
        let mut record = Vec::new();
        for (vertex, point) in mesh.points().enumerate() {
            record.clear();
            if self.is_double {
                record.extend(point.iter().flat_map(|value| value.to_le_bytes()));
            } else {
                record.extend(point.iter().flat_map(|&value| (value as f32).to_le_bytes()));
            }
            if self.has_normals {
                record.extend(mesh.normals[vertex].iter().flat_map(|value| value.to_le_bytes()));
            }
            if self.has_colours {
                record.extend(mesh.colours.get(vertex).unwrap_or(&[255; 3]));
            }
            file.write_all(&record)?;
        }
        Ok(())
    }

    fn write_faces(&self, file: &mut dyn Write, mesh: &Mesh, first: u32, numbers: &[u32]) -> std::io::Result<()> {
        let mut record = Vec::new();
        for (triangle, corners) in mesh.triangles.iter().enumerate() {
            record.clear();
            record.push(3);
            record.extend(corners.map(|vertex| (first + vertex).to_le_bytes()).as_flattened());
            if self.has_uvs {
                record.push(6);
                let uvs = mesh.corner_uvs.get(triangle).copied().unwrap_or_default();
                record.extend(uvs.iter().flat_map(|&[u, v]| [u, 1.0 - v]).flat_map(f32::to_le_bytes));
            }
            if self.textures.len() > 1 {
                record.extend(numbers.get(mesh.material_of(triangle)).unwrap_or(&0).to_le_bytes());
            }
            file.write_all(&record)?;
        }
        Ok(())
    }
}
