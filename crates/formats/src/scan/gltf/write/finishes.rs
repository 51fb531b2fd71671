//! Materials and their textures.

use image::ImageFormat;
use selvedge_imaging::{Texture, srgb};
use serde_json::{Value, json};

use super::Builder;
use crate::Cause;
use crate::scan::show::{Decal, Finish};

/// Short fibres that point every way give a broad, soft sheen.
const SHEEN_ROUGHNESS: f64 = 0.6;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

impl Builder {
    pub(super) fn material(&mut self, finish: &Finish) -> Result<usize, Cause> {
        let [red, green, blue] = finish.colour.map(srgb::to_linear);
        let colour = [red, green, blue, finish.opacity];
        let surface = json!({ "baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": finish.roughness });
        let mut json =
            json!({ "name": finish.name, "doubleSided": finish.is_two_sided, "pbrMetallicRoughness": surface });
        if finish.opacity < 1.0 {
            json["alphaMode"] = if finish.is_seen() { "BLEND" } else { "MASK" }.into();
        }
        if let Some(picture) = &finish.picture {
            json["pbrMetallicRoughness"]["baseColorTexture"] = self.decal(picture)?;
        }
        if let Some(relief) = &finish.relief {
            json["normalTexture"] = self.decal(relief)?;
        }
        if let Some(sheen) = finish.sheen {
            let sheen =
                json!({ "sheenColorFactor": sheen.map(srgb::to_linear), "sheenRoughnessFactor": SHEEN_ROUGHNESS });
            self.extend(&mut json, "KHR_materials_sheen", sheen);
        }
        Ok(self.share("materials", json))
    }

    fn decal(&mut self, decal: &Decal) -> Result<Value, Cause> {
        let mut json = json!({ "index": self.texture(&decal.texture)? });
        if decal.is_moved() {
            let transform = json!({ "scale": decal.scale, "rotation": decal.turn_rad, "offset": decal.shift });
            self.extend(&mut json, "KHR_texture_transform", transform);
        }
        Ok(json)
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
        // Without smaller copies to draw from, a weave shimmers with moiré.
        let sampler = self.share("samplers", json!({ "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR }));
        Ok(self.push("textures", json!({ "source": source, "sampler": sampler })))
    }
}
