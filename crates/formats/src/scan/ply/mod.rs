//! Stanford PLY: meshes and clouds, as text or as binary of either byte order.

mod header;
mod records;
mod vertices;
mod write;

use std::borrow::Cow;

use nalgebra::Vector3;
use rayon::prelude::*;
use selvedge_geometry::{Mesh, Unit};
use selvedge_imaging::{Material, Scan};

use self::header::{Element, Header, Role, Scalar};
use self::records::{Block, bare_triangles, blocks};
pub(super) use self::write::write;
use super::bundle::Reader;
use super::draft::{Draft, colour_bytes};
use super::{polygon, within_limit};
use crate::{Cause, text_of};

const POSITION: [Role; 3] = [Role::X, Role::Y, Role::Z];

const COLOUR: [Role; 3] = [Role::Red, Role::Green, Role::Blue];

pub(super) fn read(bytes: &[u8], reader: &mut Reader) -> Result<(Scan, Option<Unit>), Cause> {
    // An editor may have saved a text file with a byte-order mark, even as UTF-16.
    let text = if bytes[0].is_ascii() { Cow::Borrowed("") } else { text_of(bytes) };
    let (header, mut body) = Header::read(if text.is_empty() { bytes } else { text.as_bytes() })?;
    let (mut vertices, mut faces, mut plain_triangles) = (None, None, None);
    for element in header.elements.iter().filter(|element| element.count > 0) {
        match element.name.as_str() {
            "vertex" if element.has(&POSITION) => within_limit(element.count, "vertices")?,
            "face" | "tristrips" if element.has(&[Role::Corners]) => within_limit(element.count, "faces")?,
            "face" => return Err(Cause::damaged("its faces have no list called vertex_indices")),
            _ => {
                blocks(&mut body, element, header.encoding)?;
                continue;
            }
        }
        if element.name == "vertex" {
            vertices = Some(vertices::read(element, &blocks(&mut body, element, header.encoding)?)?);
        } else if let Some(triangles) = bare_triangles(&mut body, element, header.encoding) {
            plain_triangles = Some(triangles);
        } else {
            faces = Some((element, blocks(&mut body, element, header.encoding)?));
        }
    }
    let (mut mesh, uvs) = vertices.ok_or_else(|| Cause::damaged("it holds no vertices with x, y and z"))?;
    mesh.triangles = plain_triangles.unwrap_or_default();
    if !uvs.is_empty() {
        let uv = |vertex: u32| uvs.get(vertex as usize).copied().unwrap_or_default();
        mesh.corner_uvs = mesh.triangles.par_iter().map(|corners| corners.map(uv)).collect();
    }

    let last_texture = u16::try_from(header.textures.len().saturating_sub(1)).unwrap_or(u16::MAX);
    let (mut draft, mut face_colours) = (Draft::from(mesh), Vec::new());
    if let Some((element, blocks)) = faces {
        let parts: Vec<_> = blocks.par_iter().map(|&block| read_faces(element, block, &uvs, last_texture)).collect();
        for part in parts {
            let (part, colours) = part?;
            draft.append(part);
            face_colours.extend(colours);
        }
    }
    let mut mesh = draft.finish()?;
    if mesh.colours.is_empty() && !face_colours.is_empty() {
        mesh.colours = vertex_colours(&mesh, &colour_bytes(&face_colours));
    }
    let material = |cited: &String| {
        let cited = cited.trim_matches('"').replace("<this>", reader.stem());
        Material { texture: reader.texture(&cited), ..Material::plain(&cited, [255; 3]) }
    };
    Ok((Scan { mesh, materials: header.textures.iter().map(material).collect() }, header.unit))
}

/// What brings an element's colours within 0 to 1, or leaves them for [`colour_bytes`] to judge.
fn colour_scale(element: &Element) -> Option<f64> {
    element.has(&COLOUR).then(|| match element.scalar_of(Role::Red) {
        Some(Scalar::U8) => 1.0 / 255.0,
        Some(Scalar::U16) => 1.0 / 65535.0,
        _ => 1.0,
    })
}

/// The faces and, where they have colours, one for each triangle.
fn read_faces(
    element: &Element,
    block: Block,
    vertex_uvs: &[[f32; 2]],
    last_texture: u16,
) -> Result<(Draft, Vec<[f32; 3]>), Cause> {
    let (mut draft, mut colours, mut uvs) = (Draft::default(), Vec::new(), Vec::new());
    let (is_strip, colour_scale) = (element.name == "tristrips", colour_scale(element));
    block.for_each(|record| {
        let material = (record.get([Role::Texture])[0] as u16).min(last_texture);
        let mut add = |corners: &[u32], own_uvs: &[f32]| {
            uvs.clear();
            if own_uvs.len() == 2 * corners.len() {
                uvs.extend(own_uvs.as_chunks().0.iter().map(|[u, v]| [*u, 1.0 - v]));
            } else if !vertex_uvs.is_empty() {
                uvs.extend(corners.iter().filter_map(|&vertex| vertex_uvs.get(vertex as usize)));
            }
            draft.add_face(corners, &uvs, material);
        };
        if is_strip {
            record
                .corners
                .split(|&vertex| vertex == u32::MAX)
                .flat_map(polygon::strip)
                .for_each(|face| add(&face, &[]));
        } else {
            add(&record.corners, &record.corner_uvs);
        }
        if let Some(scale) = colour_scale {
            colours.resize(draft.mesh.triangles.len(), record.get(COLOUR).map(|value| (value * scale) as f32));
        }
    })?;
    Ok((draft, colours))
}

/// The mean colour of the triangles round each vertex.
fn vertex_colours(mesh: &Mesh, triangle_colours: &[[u8; 3]]) -> Vec<[u8; 3]> {
    let mut sums = vec![(Vector3::<u64>::zeros(), 0); mesh.positions.len()];
    for (triangle, colour) in mesh.triangles.iter().zip(triangle_colours) {
        for &vertex in triangle {
            sums[vertex as usize].0 += Vector3::from(colour.map(u64::from));
            sums[vertex as usize].1 += 1;
        }
    }
    sums.into_iter().map(|(sum, count)| (sum / count.max(1)).map(|value| value as u8).into()).collect()
}
