//! Stanford PLY: meshes and clouds, as text or as binary of either byte order.

mod header;
mod records;
mod write;

use std::borrow::Cow;

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Mesh, Unit};
use selvedge_imaging::{Material, Scan};

use self::header::{Element, Header, Role, Scalar};
use self::records::{Block, blocks};
pub(super) use self::write::write;
use super::bundle::Reader;
use super::draft::{Draft, colour_bytes, origin_for};
use super::{polygon, within_limit};
use crate::{Cause, text_of};

const POSITION: [Role; 3] = [Role::X, Role::Y, Role::Z];
const NORMAL: [Role; 3] = [Role::NormalX, Role::NormalY, Role::NormalZ];
const COLOUR: [Role; 3] = [Role::Red, Role::Green, Role::Blue];
const UV: [Role; 2] = [Role::U, Role::V];

pub(super) fn read(bytes: &[u8], reader: &mut Reader) -> Result<(Scan, Option<Unit>), Cause> {
    // An editor may have saved a text file with a byte-order mark, even as UTF-16.
    let text = if bytes[0].is_ascii() { Cow::Borrowed("") } else { text_of(bytes) };
    let (header, mut body) = Header::read(if text.is_empty() { bytes } else { text.as_bytes() })?;
    let mut elements = Vec::new();
    for element in &header.elements {
        match element.name.as_str() {
            "vertex" => within_limit(element.count, "vertices")?,
            "face" => within_limit(element.count, "faces")?,
            _ => {}
        }
        elements.push((element, blocks(&mut body, element, header.encoding)?));
    }
    let named = |name: &str| elements.iter().find(|(element, _)| element.name == name && element.count > 0);
    let vertices = named("vertex").filter(|(element, _)| element.has(&POSITION));
    let (element, blocks) = vertices.ok_or_else(|| Cause::damaged("it holds no vertices with x, y and z"))?;
    let Vertices { mut draft, uvs, .. } = read_vertices(element, blocks)?;

    let last_texture = u16::try_from(header.textures.len().saturating_sub(1)).unwrap_or(u16::MAX);
    let mut face_colours = Vec::new();
    if let Some((element, blocks)) = named("face").or_else(|| named("tristrips")) {
        if !element.has(&[Role::Corners]) {
            return Err(Cause::damaged("its faces have no list called vertex_indices"));
        }
        let parts: Vec<_> = blocks.par_iter().map(|&block| read_faces(element, block, &uvs, last_texture)).collect();
        draft.mesh.triangles.reserve(element.count);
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

#[derive(Default)]
struct Vertices {
    draft: Draft,
    colours: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
}

/// What brings an element's colours within 0 to 1, or leaves them for [`colour_bytes`] to judge.
fn colour_scale(element: &Element) -> Option<f64> {
    element.has(&COLOUR).then(|| match element.scalar_of(Role::Red) {
        Some(Scalar::U8) => 1.0 / 255.0,
        Some(Scalar::U16) => 1.0 / 65535.0,
        _ => 1.0,
    })
}

fn read_vertices(element: &Element, blocks: &[Block]) -> Result<Vertices, Cause> {
    let mut sample = Vec::new();
    blocks.iter().try_for_each(|block| block.first(16).for_each(|record| sample.push(record.get(POSITION).into())))?;
    let origin = origin_for(sample);
    let (has_normals, has_uvs, colour_scale) = (element.has(&NORMAL), element.has(&UV), colour_scale(element));
    let read_block = |block: &Block| {
        let mut part = Vertices::default();
        let read = block.for_each(|record| {
            part.draft.mesh.positions.push((Point3::from(record.get(POSITION)) - origin).cast());
            part.draft.mesh.normals.extend(has_normals.then(|| Vector3::from(record.get(NORMAL)).cast()));
            part.colours.extend(colour_scale.map(|scale| record.get(COLOUR).map(|value| (value * scale) as f32)));
            part.uvs.extend(has_uvs.then(|| record.get(UV)).map(|[u, v]| [u as f32, 1.0 - v as f32]));
        });
        read.map(|()| part)
    };
    let mut all = Vertices::default();
    for part in blocks.par_iter().map(read_block).collect::<Vec<_>>() {
        let part = part?;
        all.draft.append(part.draft);
        all.colours.extend(part.colours);
        all.uvs.extend(part.uvs);
    }
    all.draft.mesh.origin = origin;
    all.draft.mesh.colours = colour_bytes(&std::mem::take(&mut all.colours));
    Ok(all)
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
