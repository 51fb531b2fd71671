//! Writing glTF that any viewer opens: plain arrays, PNG and JPEG, and no extension.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use image::ImageFormat;
use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Mesh, Wedges, Welding};
use selvedge_imaging::{Material, Texture, srgb};
use serde_json::{Value, json};

use crate::scan::Node;
use crate::scan::node::needs_double_precision;
use crate::{Cause, FormatError, extension_of, write_whole};

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;
const POINTS: u32 = 0;

pub fn write(path: &Path, nodes: &[Node]) -> Result<(), FormatError> {
    write_whole(path, |file| {
        let json = json!({ "asset": { "version": "2.0", "generator": "Selvedge" }, "scene": 0 });
        let mut builder = Builder { json, buffer: Vec::new(), pictures: Vec::new() };
        let nodes = nodes.iter().filter(|node| !node.scan.mesh.positions.is_empty());
        let roots = nodes.map(|node| builder.node(node)).collect::<Result<Vec<_>, _>>()?;
        builder.push("scenes", json!({ "nodes": roots }));
        builder.finish(file, extension_of(path) == "glb")
    })
}

struct Builder {
    json: Value,
    buffer: Vec<u8>,
    /// What each texture so far was made from.
    pictures: Vec<Arc<[u8]>>,
}

impl Builder {
    /// Returns the item's index in its list.
    fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array_mut().map(std::mem::take).unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = Value::Array(items);
        index
    }

    fn node(&mut self, node: &Node) -> Result<usize, Cause> {
        let mut mesh = node.placed();
        // Only a node's translation has the digits for a place far from zero.
        let centre = mesh.bounds().filter(|_| needs_double_precision(&mesh)).map(|bounds| bounds.centre().coords);
        let shift = mesh.origin - centre.unwrap_or_default();
        mesh.positions.iter_mut().for_each(|point| *point = (point.cast::<f64>() + shift).cast());
        let primitives = self.primitives(mesh, &node.scan.materials)?;
        let mesh = self.push("meshes", json!({ "name": node.name, "primitives": primitives }));
        let mut json = json!({ "name": node.name, "mesh": mesh });
        if let Some(centre) = centre {
            json["translation"] = json!(centre.as_slice());
        }
        Ok(self.push("nodes", json))
    }

    /// One for each material.
    fn primitives(&mut self, mut mesh: Mesh, materials: &[Material]) -> Result<Vec<Value>, Cause> {
        if mesh.is_cloud() {
            let attributes = self.attributes(&mesh, &(0..mesh.positions.len()).collect::<Vec<_>>());
            let material = self.material(materials.first(), false)?;
            return Ok(vec![json!({ "attributes": attributes, "material": material, "mode": POINTS })]);
        }
        if mesh.normals.is_empty() {
            mesh.normals = smooth_normals(&mesh);
        }
        let wedges = Wedges::of(&mesh);
        let mut triangles = wedges.triangles.clone();
        let material_of = |triangle: &[u32; 3]| usize::from(wedges.materials[triangle[0] as usize]);
        triangles.sort_by_key(material_of);
        let mut index_of = vec![0; wedges.vertices.len()];
        let primitive = |triangles: &[[u32; 3]]| {
            let mut used = triangles.as_flattened().to_vec();
            used.sort_unstable();
            used.dedup();
            used.iter().zip(0..).for_each(|(&wedge, index)| index_of[wedge as usize] = index);
            let vertices: Vec<_> = used.iter().map(|&wedge| wedges.vertices[wedge as usize] as usize).collect();
            let mut attributes = self.attributes(&mesh, &vertices);
            if !mesh.corner_uvs.is_empty() {
                let uvs: Vec<_> = used.iter().map(|&wedge| wedges.uvs[wedge as usize]).collect();
                attributes["TEXCOORD_0"] = self.accessor(&uvs, FLOAT, "VEC2").into();
            }
            let indices = triangles.as_flattened().iter().map(|&wedge| index_of[wedge as usize]);
            let indices = if used.len() <= u16::MAX.into() {
                self.accessor(&indices.map(|index| index as u16).collect::<Vec<_>>(), UNSIGNED_SHORT, "SCALAR")
            } else {
                self.accessor(&indices.collect::<Vec<u32>>(), UNSIGNED_INT, "SCALAR")
            };
            let material = self.material(materials.get(material_of(&triangles[0])), !mesh.corner_uvs.is_empty())?;
            Ok(json!({ "attributes": attributes, "indices": indices, "material": material }))
        };
        triangles.chunk_by(|a, b| material_of(a) == material_of(b)).map(primitive).collect()
    }

    fn attributes(&mut self, mesh: &Mesh, vertices: &[usize]) -> Value {
        let points = || vertices.iter().map(|&vertex| mesh.positions[vertex]);
        let positions = self.accessor(&points().map(<[f32; 3]>::from).collect::<Vec<_>>(), FLOAT, "VEC3");
        let exactly = |corner: Option<Point3<f32>>| json!(corner.unwrap_or_default().cast::<f64>().coords.as_slice());
        self.json["accessors"][positions]["min"] = exactly(points().reduce(|a, b| a.inf(&b)));
        self.json["accessors"][positions]["max"] = exactly(points().reduce(|a, b| a.sup(&b)));
        let mut attributes = json!({ "POSITION": positions });
        if !mesh.normals.is_empty() {
            let unit = |&vertex: &usize| mesh.normals[vertex].try_normalize(1e-12).unwrap_or(Vector3::y()).into();
            attributes["NORMAL"] =
                self.accessor::<[f32; 3]>(&vertices.iter().map(unit).collect::<Vec<_>>(), FLOAT, "VEC3").into();
        }
        if !mesh.colours.is_empty() {
            // Eight bits of linear light would band the shadows.
            let linear = |&vertex: &usize| {
                let [red, green, blue] = mesh.colours[vertex];
                [red, green, blue, 255].map(|byte| (srgb::to_linear(byte) * 65535.0).round() as u16)
            };
            let colours = self.accessor(&vertices.iter().map(linear).collect::<Vec<_>>(), UNSIGNED_SHORT, "VEC4");
            self.json["accessors"][colours]["normalized"] = true.into();
            attributes["COLOR_0"] = colours.into();
        }
        attributes
    }

    fn material(&mut self, material: Option<&Material>, has_uvs: bool) -> Result<usize, Cause> {
        let [red, green, blue] = material.map_or([255; 3], |material| material.colour).map(srgb::to_linear);
        let mut surface =
            json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 1 });
        if let Some(texture) = material.and_then(|material| material.texture.as_ref()).filter(|_| has_uvs) {
            surface["baseColorTexture"] = json!({ "index": self.texture(texture)? });
        }
        let name = material.map_or("plain", |material| &material.name);
        let material = json!({ "name": name, "doubleSided": true, "pbrMetallicRoughness": surface });
        let known = self.json["materials"].as_array().and_then(|all| all.iter().position(|known| *known == material));
        Ok(known.unwrap_or_else(|| self.push("materials", material)))
    }

    fn texture(&mut self, texture: &Texture) -> Result<usize, Cause> {
        if let Some(known) = self.pictures.iter().position(|known| *known == texture.encoded) {
            return Ok(known);
        }
        self.pictures.push(texture.encoded.clone());
        let (view, format) = match image::guess_format(&texture.encoded) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => (self.view(&texture.encoded), format),
            _ => (self.view(&Texture::png(&texture.name, &texture.decode()?)?.encoded), ImageFormat::Png),
        };
        let image = json!({ "name": texture.name, "bufferView": view, "mimeType": format.to_mime_type() });
        let source = self.push("images", image);
        Ok(self.push("textures", json!({ "source": source })))
    }

    fn accessor<T: bytemuck::Pod>(&mut self, values: &[T], component: u32, shape: &str) -> usize {
        let view = self.view(bytemuck::cast_slice(values));
        self.json["bufferViews"][view]["target"] = if shape == "SCALAR" { INDEX_DATA } else { VERTEX_DATA }.into();
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": values.len(), "type": shape }),
        )
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    fn finish(mut self, file: &mut dyn Write, is_binary: bool) -> Result<(), Cause> {
        self.push("buffers", json!({ "byteLength": self.buffer.len() }));
        if !is_binary {
            let letters = base64::prelude::BASE64_STANDARD.encode(&self.buffer);
            self.json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{letters}").into();
            return Ok(writeln!(file, "{:#}", self.json)?);
        }
        let json = self.json.to_string().into_bytes();
        // The headers and padding take less than 32 bytes.
        let length = u32::try_from(json.len() + self.buffer.len() + 32);
        let length = length.map_err(|_| Cause::unsupported("a GLB holds at most 4 GB: export fewer triangles"))?;
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length };
        let glb = gltf::Glb { header, json: json.into(), bin: Some(self.buffer.into()) };
        Ok(glb.to_writer(file).map_err(std::io::Error::other)?)
    }
}

/// Alike on both sides of a seam where vertices were split.
fn smooth_normals(mesh: &Mesh) -> Vec<Vector3<f32>> {
    let welding = Welding::of(&mesh.positions);
    let (welded, own) = (welding.apply(mesh).vertex_normals(), mesh.vertex_normals());
    // Two faces of one sheet share places but not directions.
    let choose = |(&vertex, own): (&u32, Vector3<f32>)| {
        Some(welded[vertex as usize]).filter(|both| both.dot(&own) > 0.5).unwrap_or(own)
    };
    welding.welded_of.iter().zip(own).map(choose).collect()
}
