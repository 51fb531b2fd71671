//! Writing glTF that any viewer opens: plain arrays, PNG and JPEG, and no extension that a viewer has to know.

mod buffer;
mod finishes;

use std::io::Write;
use std::sync::Arc;

use nalgebra::Vector3;
use selvedge_imaging::srgb;
use serde_json::{Value, json};

use self::buffer::{INDEX_DATA, VERTEX_DATA};
use crate::Cause;
use crate::scan::show::{Animation, Label, Part, Property, Show, Surface, Track};

pub const GENERATOR: &str = "Selvedge";
pub const VARIANTS: &str = "KHR_materials_variants";
pub const POINTS: u32 = 0;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

pub fn write(show: &Show, file: &mut dyn Write, is_binary: bool) -> Result<(), Cause> {
    let json = json!({ "asset": { "version": "2.0", "generator": GENERATOR }, "scene": 0 });
    let mut builder = Builder { json, buffer: Vec::new(), pictures: Vec::new() };
    let nodes = show.parts.iter().map(|part| builder.node(part, show)).collect::<Result<Vec<_>, _>>()?;
    let roots: Vec<_> = nodes.iter().flatten().collect();
    if roots.is_empty() {
        return Err(Cause::unsupported("there is nothing to write"));
    }
    builder.push("scenes", json!({ "nodes": roots }));
    show.animations.iter().for_each(|animation| builder.animation(animation, &nodes));
    builder.words(show);
    builder.finish(file, is_binary)
}

struct Builder {
    json: Value,
    buffer: Vec<u8>,
    /// What each texture so far was made from.
    pictures: Vec<Arc<[u8]>>,
}

/// Without its empty entries.
fn brief(words: &impl serde::Serialize) -> Value {
    let mut json = json!(words);
    json.as_object_mut().into_iter().for_each(|entries| entries.retain(|_, value| value != ""));
    json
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

    /// As `push`, unless the list has the very same item.
    fn share(&mut self, list: &str, item: Value) -> usize {
        let known = self.json[list].as_array().and_then(|all| all.iter().position(|known| *known == item));
        known.unwrap_or_else(|| self.push(list, item))
    }

    fn extend(&mut self, json: &mut Value, extension: &str, value: Value) {
        self.share("extensionsUsed", extension.into());
        json["extensions"][extension] = value;
    }

    fn words(&mut self, show: &Show) {
        if show.label != Label::default() {
            self.json["asset"]["extras"] = brief(&show.label);
        }
        let rights: Vec<_> =
            [&*show.label.credit, &show.label.licence].into_iter().filter(|text| !text.is_empty()).collect();
        if !rights.is_empty() {
            self.json["asset"]["copyright"] = rights.join("; ").into();
        }
        if !show.variants.is_empty() {
            self.json["extras"] = json!({ "variants": show.variants, "first_variant": show.first_variant });
        }
        if !show.hotspots.is_empty() {
            self.json["extras"]["hotspots"] = show.hotspots.iter().map(brief).collect();
        }
        if show.variants.len() > 1 {
            let names: Value = show.variants.iter().map(|variant| json!({ "name": variant.name })).collect();
            self.share("extensionsUsed", VARIANTS.into());
            self.json["extensions"][VARIANTS]["variants"] = names;
        }
    }

    /// `None` for a part with nothing in it.
    fn node(&mut self, part: &Part, show: &Show) -> Result<Option<usize>, Cause> {
        let is_finite = |surface: &Surface| surface.mesh.positions.iter().all(|point| point.coords.sum().is_finite());
        if !part.origin.sum().is_finite() || !part.surfaces.iter().all(is_finite) {
            return Err(Cause::damaged(format!("\"{}\" has coordinates that are not numbers", part.name)));
        }
        let surfaces = part.surfaces.iter().filter(|surface| !surface.mesh.positions.is_empty());
        let primitives = surfaces.map(|surface| self.primitive(surface, show)).collect::<Result<Vec<_>, _>>()?;
        if primitives.is_empty() {
            return Ok(None);
        }
        let mut mesh = json!({ "name": part.name, "primitives": primitives });
        if !part.shape_names.is_empty() {
            mesh["weights"] = json!(vec![0; part.shape_names.len()]);
            mesh["extras"]["targetNames"] = json!(part.shape_names);
        }
        let mut node = json!({ "name": part.name, "mesh": self.push("meshes", mesh) });
        if part.origin != Vector3::zeros() {
            // Only a node's translation has the digits for a place far from zero.
            node["translation"] = json!(part.origin.as_slice());
        }
        if part.label != Label::default() {
            node["extras"] = brief(&part.label);
        }
        Ok(Some(self.push("nodes", node)))
    }

    fn primitive(&mut self, surface: &Surface, show: &Show) -> Result<Value, Cause> {
        let (mesh, material) = (&surface.mesh, self.material(surface.finish(show.first_variant))?);
        let mut json = json!({ "attributes": self.attributes(surface), "material": material });
        let indices = mesh.triangles.as_flattened();
        if mesh.is_cloud() {
            json["mode"] = POINTS.into();
        } else if mesh.positions.len() <= u16::MAX.into() {
            let short: Vec<_> = indices.iter().map(|&index| index as u16).collect();
            json["indices"] = self.accessor(&short, UNSIGNED_SHORT, "SCALAR", Some(INDEX_DATA)).into();
        } else {
            json["indices"] = self.accessor(indices, UNSIGNED_INT, "SCALAR", Some(INDEX_DATA)).into();
        }
        if !surface.shapes.is_empty() {
            let targets = surface.shapes.iter().map(|shape| {
                json!({ "POSITION": self.places(shape.shifts.iter().copied()), "NORMAL": self.vectors(shape.turns.iter().copied()) })
            });
            json["targets"] = targets.collect();
        }
        if surface.finishes.len() > 1 {
            let materials =
                surface.finishes.iter().map(|finish| self.material(finish)).collect::<Result<Vec<_>, _>>()?;
            let mappings = materials
                .iter()
                .enumerate()
                .map(|(variant, material)| json!({ "material": material, "variants": [variant] }));
            self.extend(&mut json, VARIANTS, json!({ "mappings": mappings.collect::<Value>() }));
        }
        Ok(json)
    }

    fn attributes(&mut self, surface: &Surface) -> Value {
        let mesh = &surface.mesh;
        let mut json = json!({ "POSITION": self.places(mesh.positions.iter().map(|point| point.coords)) });
        if !mesh.normals.is_empty() {
            let unit = |normal: &Vector3<f32>| normal.try_normalize(1e-12).unwrap_or(Vector3::y());
            json["NORMAL"] = self.vectors(mesh.normals.iter().map(unit)).into();
        }
        if !mesh.colours.is_empty() {
            // Eight bits of linear light would band the shadows.
            let linear = |&[red, green, blue]: &[u8; 3]| {
                [red, green, blue, 255].map(|byte| (srgb::to_linear(byte) * 65535.0).round() as u16)
            };
            let colours: Vec<_> = mesh.colours.iter().map(linear).collect();
            let colours = self.accessor(&colours, UNSIGNED_SHORT, "VEC4", Some(VERTEX_DATA));
            self.json["accessors"][colours]["normalized"] = true.into();
            json["COLOR_0"] = colours.into();
        }
        if !surface.uvs.is_empty() {
            json["TEXCOORD_0"] = self.accessor(&surface.uvs, FLOAT, "VEC2", Some(VERTEX_DATA)).into();
        }
        if let Some(relief) = surface.finishes.iter().find_map(|finish| finish.relief.as_ref()) {
            let tangents = surface.tangents(&relief.places(&surface.uvs));
            json["TANGENT"] = self.accessor(&tangents, FLOAT, "VEC4", Some(VERTEX_DATA)).into();
        }
        json
    }

    fn animation(&mut self, animation: &Animation, nodes: &[Option<usize>]) {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for Track { part, property, seconds, values } in &animation.tracks {
            let Some(node) = nodes[*part] else { continue };
            let input = self.accessor(seconds, FLOAT, "SCALAR", None);
            self.json["accessors"][input]["min"] = json!([seconds.first()]);
            self.json["accessors"][input]["max"] = json!([seconds.last()]);
            let output = match property {
                Property::Weights => self.accessor(values, FLOAT, "SCALAR", None),
                _ => self.accessor(values.as_chunks::<3>().0, FLOAT, "VEC3", None),
            };
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": property.name() } }));
            samplers.push(json!({ "input": input, "output": output }));
        }
        if !channels.is_empty() {
            self.push("animations", json!({ "name": animation.name, "samplers": samplers, "channels": channels }));
        }
    }
}
