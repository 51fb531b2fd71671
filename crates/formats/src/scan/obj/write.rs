//! Writing OBJ: one group a node, each with its own vertices.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use selvedge_geometry::{Mesh, Wedges};

use crate::scan::Node;
use crate::scan::node::needs_double_precision;
use crate::scan::side_file::SideFiles;
use crate::scan::words::{one_word, write_lines};
use crate::{FormatError, write_whole};

/// What a node without materials uses, lest it inherit the last one of the node before.
const PLAIN: &str = "plain";

pub fn write(path: &Path, nodes: &[Node], comments: &[String], beside: &mut SideFiles) -> Result<(), FormatError> {
    let (library, names) = write_materials(nodes, beside)?;
    write_whole(path, |file| {
        comments.iter().try_for_each(|comment| writeln!(file, "# {comment}"))?;
        if let Some(library) = &library {
            writeln!(file, "mtllib {library}")?;
        }
        let mut written = Written::default();
        for (node, names) in nodes.iter().zip(&names) {
            writeln!(file, "g {}", one_word(&node.name))?;
            write_mesh(file, &node.placed(), library.is_some().then_some(names), &mut written)?;
        }
        Ok(())
    })
}

/// The library's file name, if one is needed, and the names there of each node's materials.
fn write_materials(nodes: &[Node], beside: &mut SideFiles) -> Result<(Option<String>, Vec<Vec<String>>), FormatError> {
    let (mut text, mut count) = (String::new(), 0);
    let mut names = vec![Vec::new(); nodes.len()];
    for (node, names) in nodes.iter().zip(&mut names) {
        for material in &node.scan.materials {
            count += 1;
            let name = format!("{}_{count}", one_word(&material.name));
            let [red, green, blue] = material.colour.map(|value| f32::from(value) / 255.0);
            text += &format!("newmtl {name}\nKd {red:.4} {green:.4} {blue:.4}\nKs 0 0 0\nillum 1\n");
            if let Some(texture) = &material.texture {
                text += &format!("map_Kd {}\n", beside.put_texture(texture)?);
            }
            names.push(name);
        }
    }
    if count > 0 && names.iter().any(Vec::is_empty) {
        text += &format!("newmtl {PLAIN}\nKd 1 1 1\n");
    }
    Ok(((count > 0).then(|| beside.put("mtl", text.as_bytes())).transpose()?, names))
}

#[derive(Default)]
struct Written {
    positions: usize,
    uvs: usize,
}

fn write_mesh(
    file: &mut dyn Write,
    mesh: &Mesh,
    names: Option<&Vec<String>>,
    written: &mut Written,
) -> std::io::Result<()> {
    let is_far = needs_double_precision(mesh);
    write_lines(file, mesh.positions.len(), |text, vertex| {
        let [x, y, z] = mesh.point(vertex).into();
        if is_far { write!(text, "v {x} {y} {z}") } else { write!(text, "v {} {} {}", x as f32, y as f32, z as f32) }?;
        let mut colour = mesh.colours.get(vertex).into_iter().flatten();
        colour.try_for_each(|&value| write!(text, " {:.4}", f32::from(value) / 255.0))
    })?;
    if mesh.is_cloud() {
        write_lines(file, mesh.normals.len(), |text, vertex| {
            let [x, y, z] = mesh.normals[vertex].into();
            write!(text, "vn {x} {y} {z}")
        })?;
    }
    let wedges = (!mesh.corner_uvs.is_empty()).then(|| Wedges::of(mesh));
    let uvs = wedges.as_ref().map_or(&[][..], |wedges| &wedges.uvs);
    write_lines(file, uvs.len(), |text, wedge| write!(text, "vt {} {}", uvs[wedge][0], 1.0 - uvs[wedge][1]))?;
    write_lines(file, mesh.triangles.len(), |text, triangle| {
        let material = mesh.material_of(triangle);
        if let Some(names) = names.filter(|_| triangle == 0 || material != mesh.material_of(triangle - 1)) {
            writeln!(text, "usemtl {}", names.get(material).map_or(PLAIN, String::as_str))?;
        }
        text.push('f');
        for corner in 0..3 {
            write!(text, " {}", written.positions + 1 + mesh.triangles[triangle][corner] as usize)?;
            if let Some(wedges) = &wedges {
                write!(text, "/{}", written.uvs + 1 + wedges.triangles[triangle][corner] as usize)?;
            }
        }
        Ok(())
    })?;
    written.positions += mesh.positions.len();
    written.uvs += uvs.len();
    Ok(())
}
