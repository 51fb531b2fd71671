//! KHR_draco_mesh_compression.

use std::collections::HashMap;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::{Index, buffer::View, mesh::Primitive};
use serde::Deserialize;

use super::document::Document;
use crate::Cause;
use crate::scan::MAX_ELEMENTS;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packing {
    buffer_view: Index<View>,
    attributes: HashMap<String, u32>,
}

pub struct Unpacked {
    mesh: draco_core::Mesh,
    attributes: HashMap<String, u32>,
}

impl Unpacked {
    /// `None` for a primitive that is not compressed.
    pub fn of(document: &Document, primitive: &Primitive) -> Result<Option<Self>, Cause> {
        let packing = primitive.extensions.as_ref().and_then(|all| all.others.get("KHR_draco_mesh_compression"));
        let Some(packing) = packing else { return Ok(None) };
        let Packing { buffer_view, attributes } = Packing::deserialize(packing).map_err(damaged)?;
        let limits = DecodeLimits::default().with_max_points(MAX_ELEMENTS as u64).with_max_faces(MAX_ELEMENTS as u64);
        let mut stream = DecoderBuffer::new(document.view(buffer_view)?.0).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(damaged)?;
        Ok(Some(Self { mesh, attributes }))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// The first `components` of each point's value, as stored.
    pub fn attribute(&self, name: &str, components: usize) -> Option<Vec<f32>> {
        let attribute = self.mesh.attribute_by_unique_id(*self.attributes.get(name)?)?;
        Some(attribute.read_f32s(self.mesh.num_points(), components))
    }
}

fn damaged(error: impl std::fmt::Display) -> Cause {
    Cause::damaged(format!("its Draco-compressed geometry is damaged: {error}"))
}
