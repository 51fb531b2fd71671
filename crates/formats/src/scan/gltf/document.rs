//! A glTF file's description, and the bytes that it refers to.

use std::borrow::Cow;
use std::sync::OnceLock;

use base64::Engine;
use gltf::json::{Index, Root, buffer::View};
use serde_json::Value;

use super::meshopt;
use super::scene::Scene;
use crate::scan::bundle::{Kind, Reader};
use crate::scan::{cut_short, splat};
use crate::{Cause, text_of};

pub struct Document<'a> {
    pub root: Root,
    pub scene: Scene,
    /// The members of the description that tell of variants, animations and labels.
    pub for_show: Value,
    /// `None` for one that only stands for what a compressed view holds.
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    /// For each view, what it holds once it is decompressed.
    unpacked: Vec<OnceLock<Result<Vec<u8>, String>>>,
}

pub fn cited<'a, T>(list: &'a [T], index: usize, thing: &str) -> Result<&'a T, Cause> {
    list.get(index).ok_or_else(|| Cause::damaged(format!("it cites {thing} {index}, which it does not have")))
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8], reader: &mut Reader) -> Result<Self, Cause> {
        let (json, mut packed) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes.into(), None) };
        let not_gltf = |error| Cause::damaged(format!("it is not sound glTF: {error}"));
        let mut json: Value = serde_json::from_str(text_of(&json).trim_end_matches('\0')).map_err(not_gltf)?;
        if json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1')) {
            return Err(old_version());
        }
        if json["extensionsUsed"].to_string().to_lowercase().contains("gaussian_splat") {
            return Err(splat());
        }
        // The crate's own nodes are `f32`, which would lose survey coordinates.
        let scene = serde::Deserialize::deserialize(&json).map_err(not_gltf)?;
        let for_show = ["asset", "extras", "nodes", "meshes", "materials", "animations"];
        let for_show = for_show.into_iter().map(|name| (name, json[name].clone())).collect();
        if let Some(members) = json.as_object_mut() {
            members.retain(|name, _| !["nodes", "scenes", "animations", "skins", "cameras"].contains(&name.as_str()));
        }
        let root: Root = serde_json::from_value(json).map_err(not_gltf)?;
        let mut buffer = |uri: &Option<String>| match uri {
            None => Ok(packed.take()),
            Some(uri) => {
                let name = unescaped(uri);
                let bytes = embedded(uri).or_else(|| Some(reader.fetch(&name, Kind::Buffer)?.to_vec()));
                let missing = || format!("its buffer \"{name:.80}\" is missing: put that .bin file beside the scan");
                bytes.map(|bytes| Some(bytes.into())).ok_or_else(|| Cause::damaged(missing()))
            }
        };
        let buffers = root.buffers.iter().map(|each| buffer(&each.uri)).collect::<Result<_, _>>()?;
        let unpacked = root.buffer_views.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { root, scene, for_show, buffers, unpacked })
    }

    /// A view's bytes, and the stride of its elements if it states one.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), Cause> {
        let view = cited(&self.root.buffer_views, index.value(), "buffer view")?;
        let mut extensions = view.extensions.iter().flat_map(|extensions| &extensions.others);
        let bytes = match extensions.find(|(name, _)| name.ends_with("_meshopt_compression")) {
            None => self.bytes(view.buffer.value(), view.byte_offset.map_or(0, |at| at.0), view.byte_length.0)?,
            Some((_, packing)) => {
                let unpack = || meshopt::unpack(self, packing).map_err(|cause| cause.to_string());
                self.unpacked[index.value()].get_or_init(unpack).as_ref().map_err(Cause::damaged)?
            }
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    pub fn bytes(&self, buffer: usize, offset: u64, length: u64) -> Result<&[u8], Cause> {
        let buffer = cited(&self.buffers, buffer, "buffer")?.as_deref().unwrap_or_default();
        buffer.get(offset as usize..).and_then(|rest| rest.get(..length as usize)).ok_or_else(cut_short)
    }
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn chunks(bytes: &[u8]) -> Result<Chunks<'_>, Cause> {
    // The crate takes the header's size from the stated length without looking.
    if bytes.as_chunks().0.get(2).is_none_or(|&length| u32::from_le_bytes(length) < 12) {
        return Err(cut_short());
    }
    match gltf::Glb::from_slice(bytes) {
        Ok(glb) => Ok((glb.json, glb.bin)),
        Err(gltf::Error::Binary(gltf::binary::Error::Version(1))) => Err(old_version()),
        Err(gltf::Error::Binary(gltf::binary::Error::Length { .. } | gltf::binary::Error::Io(_))) => Err(cut_short()),
        Err(error) => Err(Cause::damaged(format!("it is not sound GLB: {error}"))),
    }
}

fn old_version() -> Cause {
    Cause::unsupported("it is glTF 1.0, and only 2.0 is read")
}

/// What a `data:` address holds.
pub fn embedded(uri: &str) -> Option<Vec<u8>> {
    let (_, letters) = uri.strip_prefix("data:")?.split_once(";base64,")?;
    base64::prelude::BASE64_STANDARD_NO_PAD.decode(letters.trim_end_matches('=')).ok()
}

/// An address as a file name, with `%20` and its like spelled out.
pub fn unescaped(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.split_at_checked(2).and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend("%".bytes().chain(part.bytes())),
        }
    }
    text_of(&bytes).into_owned()
}
