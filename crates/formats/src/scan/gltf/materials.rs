//! The colour and picture of each glTF material in use.

use std::collections::HashMap;

use gltf::json::mesh::Primitive;
use gltf::json::texture::Info;
use nalgebra::Matrix3;
use selvedge_imaging::{Material, Texture, srgb};
use serde::Deserialize;

use super::document::{Document, cited, embedded, unescaped};
use crate::Cause;
use crate::scan::bundle::{Reader, is_picture};
use crate::scan::show::texture_from_uv;

/// How a primitive wears its material.
pub struct Coat {
    pub material: u16,
    pub uv_set: u32,
    pub texture_from_uv: Matrix3<f32>,
}

#[derive(Default)]
pub struct Palette {
    pub materials: Vec<Material>,
    /// By the file's number for the material.
    coats: HashMap<Option<usize>, Coat>,
    /// By the file's number for the image.
    textures: HashMap<usize, Option<Texture>>,
}

/// KHR_materials_pbrSpecularGlossiness, which older exports have instead of a base colour.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Glossy {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<Info>,
}

impl Palette {
    pub fn of<'a>(
        document: &Document,
        parts: impl Iterator<Item = &'a Primitive>,
        reader: &mut Reader,
    ) -> Result<Self, Cause> {
        let mut palette = Self::default();
        for number in parts.map(number_of) {
            if !palette.coats.contains_key(&number) {
                palette.add(document, number, reader)?;
            }
        }
        if palette.coats.keys().all(Option::is_none) {
            palette.materials.clear();
        }
        Ok(palette)
    }

    pub fn coat(&self, primitive: &Primitive) -> &Coat {
        &self.coats[&number_of(primitive)]
    }

    fn add(&mut self, document: &Document, number: Option<usize>, reader: &mut Reader) -> Result<(), Cause> {
        let plain = gltf::json::Material::default();
        let source = number.map_or(Ok(&plain), |number| cited(&document.root.materials, number, "material"))?;
        let glossy = source.extensions.as_ref().and_then(|all| all.others.get("KHR_materials_pbrSpecularGlossiness"));
        let glossy = glossy.and_then(|glossy| Glossy::deserialize(glossy).ok()).unwrap_or_default();
        let base = &source.pbr_metallic_roughness;
        let mut factor = glossy.diffuse_factor.unwrap_or(base.base_color_factor.0);
        let mut info = base.base_color_texture.as_ref().or(glossy.diffuse_texture.as_ref());
        // Scanners make a model look unlit by having it glow with its picture over black.
        if info.is_none() && source.emissive_texture.is_some() && factor[..3] == [0.0; 3] {
            (info, factor) = (source.emissive_texture.as_ref(), [1.0; 4]);
        }

        let material =
            u16::try_from(self.materials.len()).map_err(|_| Cause::unsupported("it has too many materials"))?;
        let mut coat =
            Coat { material, uv_set: info.map_or(0, |info| info.tex_coord), texture_from_uv: Matrix3::identity() };
        if let Some(transform) = info.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref()) {
            coat.texture_from_uv = texture_from_uv(transform.scale.0, transform.rotation.0, transform.offset.0);
            coat.uv_set = transform.tex_coord.unwrap_or(coat.uv_set);
        }
        let texture = info.map_or(Ok(None), |info| self.texture(document, info, reader))?;
        let colour = [0, 1, 2].map(|channel| srgb::from_linear(factor[channel]));
        self.materials.push(Material { name: source.name.clone().unwrap_or_default(), colour, texture });
        self.coats.insert(number, coat);
        Ok(())
    }

    fn texture(&mut self, document: &Document, info: &Info, reader: &mut Reader) -> Result<Option<Texture>, Cause> {
        let texture = cited(&document.root.textures, info.index.value(), "texture")?;
        // Extensions name a picture in WebP or KTX2 where there is no ordinary one.
        let others = texture.extensions.iter().flat_map(|all| all.others.values());
        let others = others.filter_map(|extension| Some(extension["source"].as_u64()? as usize));
        let mut numbers = [texture.source.value()].into_iter().chain(others);
        let Some((number, image)) = numbers.find_map(|number| Some((number, document.root.images.get(number)?))) else {
            reader.warn(format!("texture {} has no picture", info.index));
            return Ok(None);
        };
        let read = || {
            let bytes = match &image.uri {
                Some(uri) if !uri.starts_with("data:") => return reader.texture(&unescaped(uri)),
                Some(uri) => embedded(uri),
                None => image.buffer_view.and_then(|view| Some(document.view(view).ok()?.0.to_vec())),
            };
            let name = image.name.clone().unwrap_or_else(|| format!("image {number}"));
            let Some(bytes) = bytes.filter(|bytes| is_picture(bytes)) else {
                reader.warn(format!("the texture \"{name}\" is not a JPEG, PNG or WebP picture, and was left out"));
                return None;
            };
            Some(Texture { name, encoded: bytes.into() })
        };
        Ok(self.textures.entry(number).or_insert_with(read).clone())
    }
}

fn number_of(primitive: &Primitive) -> Option<usize> {
    primitive.material.map(|index| index.value())
}
