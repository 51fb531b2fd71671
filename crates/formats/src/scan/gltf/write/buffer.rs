//! The arrays of a glTF file, and the two ways of packing them.

use std::io::Write;

use base64::Engine;
use nalgebra::Vector3;
use serde_json::json;

use super::{Builder, FLOAT};
use crate::Cause;

pub const VERTEX_DATA: u32 = 34962;
pub const INDEX_DATA: u32 = 34963;

impl Builder {
    pub(super) fn vectors(&mut self, vectors: impl Iterator<Item = Vector3<f32>>) -> usize {
        self.accessor(&vectors.map(<[f32; 3]>::from).collect::<Vec<_>>(), FLOAT, "VEC3", Some(VERTEX_DATA))
    }

    /// As `vectors`, with the bounds that glTF asks of positions.
    pub(super) fn places(&mut self, places: impl Iterator<Item = Vector3<f32>> + Clone) -> usize {
        let index = self.vectors(places.clone());
        let exactly = |corner: Option<Vector3<f32>>| json!(corner.unwrap_or_default().cast::<f64>().as_slice());
        self.json["accessors"][index]["min"] = exactly(places.clone().reduce(|a, b| a.inf(&b)));
        self.json["accessors"][index]["max"] = exactly(places.reduce(|a, b| a.sup(&b)));
        index
    }

    pub(super) fn accessor<T: bytemuck::Pod>(
        &mut self,
        values: &[T],
        component: u32,
        shape: &str,
        target: Option<u32>,
    ) -> usize {
        let view = self.view(bytemuck::cast_slice(values));
        if let Some(target) = target {
            self.json["bufferViews"][view]["target"] = target.into();
        }
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": values.len(), "type": shape }),
        )
    }

    pub(super) fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    pub(super) fn finish(mut self, file: &mut dyn Write, is_binary: bool) -> Result<(), Cause> {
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
