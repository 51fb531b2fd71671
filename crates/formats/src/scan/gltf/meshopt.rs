//! EXT_meshopt_compression.

use meshopt_rs::index::{buffer::decode_index_buffer, sequence::decode_index_sequence};
use meshopt_rs::vertex::{DecodeError, buffer::decode_vertex_buffer, filter};
use serde::Deserialize;
use serde_json::Value;

use super::document::Document;
use crate::Cause;

/// The format cannot pack tighter, so a larger claim is refused before memory is set aside for it.
const BEST_RATIO: usize = 64;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packing {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

pub fn unpack(document: &Document, packing: &Value) -> Result<Vec<u8>, Cause> {
    let packing = Packing::deserialize(packing).map_err(|_| damaged())?;
    let Packing { count, byte_stride: stride, .. } = packing;
    let packed = document.bytes(packing.buffer, packing.byte_offset, packing.byte_length)?;
    let is_indices = packing.mode != "ATTRIBUTES";
    if !is_indices && packed.first() == Some(&0xa1) {
        return Err(unsupported());
    }
    if count.saturating_mul(stride) > BEST_RATIO * packed.len() || (is_indices && !matches!(stride, 2 | 4)) {
        return Err(damaged());
    }
    if is_indices {
        let mut indices = vec![0_u32; count];
        match packing.mode.as_str() {
            "TRIANGLES" if count % 3 == 0 => decode_index_buffer(&mut indices, packed).map_err(|_| damaged())?,
            "INDICES" => decode_index_sequence(&mut indices, packed).map_err(|_| damaged())?,
            _ => return Err(damaged()),
        }
        return Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect());
    }
    // The decoder takes the stride from a type.
    macro_rules! with_words_in {
        ($($words:literal)*) => {
            match stride {
                $(bytes if bytes == 4 * $words => vertices::<$words>(count, packed).map_err(|_| damaged())?,)*
                _ => return Err(unsupported()),
            }
        };
    }
    let mut words = with_words_in!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    match (packing.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => filter::decode_filter_oct_8(bytemuck::cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => filter::decode_filter_oct_16(bytemuck::cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => filter::decode_filter_exp(&mut words),
        _ => return Err(unsupported()),
    }
    Ok(bytemuck::cast_slice(&words).to_vec())
}

fn vertices<const WORDS: usize>(count: usize, packed: &[u8]) -> Result<Vec<u32>, DecodeError> {
    let mut vertices = vec![[0_u32; WORDS]; count];
    decode_vertex_buffer(&mut vertices, packed)?;
    Ok(vertices.into_flattened())
}

fn damaged() -> Cause {
    Cause::damaged("its meshopt-compressed geometry is damaged")
}

fn unsupported() -> Cause {
    Cause::unsupported("it uses a newer meshopt compression than EXT_meshopt_compression: export it with that, or none")
}
