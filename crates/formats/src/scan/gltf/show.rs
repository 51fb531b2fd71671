//! Reading back a file that was written here, with its variants, animations and words.

use std::sync::Arc;

use gltf::json::Index;
use nalgebra::{Point3, Vector3};
use selvedge_geometry::Mesh;
use selvedge_imaging::{Texture, srgb};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::accessor;
use super::document::{Document, cited};
use super::write::{GENERATOR, VARIANTS};
use crate::Cause;
use crate::scan::bundle::Reader;
use crate::scan::show::{Animation, Decal, Finish, Part, Property, Shape, Show, Surface, Track};

/// Views may be shared, so a damaged file could ask for any amount of memory. A sound one uses each byte once.
const MOST_USES_OF_A_BYTE: usize = 2;

fn unsound(what: &str) -> Cause {
    Cause::damaged(format!("it is not sound glTF: {what}"))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// `None` where it is missing.
fn typed<T: DeserializeOwned>(json: &Value) -> Result<Option<T>, Cause> {
    serde::Deserialize::deserialize(json).map_err(|error| unsound(&error.to_string()))
}

fn cited_by<'a, T>(list: &'a [T], index: &Value, thing: &str) -> Result<&'a T, Cause> {
    cited(list, typed(index)?.ok_or_else(|| unsound(&format!("it lacks a {thing}")))?, thing)
}

/// `None` for another program's file.
pub fn read(bytes: &[u8], reader: &mut Reader) -> Result<Option<Show>, Cause> {
    let document = Document::open(bytes, reader)?;
    let json = &document.for_show;
    if json["asset"]["generator"] != GENERATOR {
        return Ok(None);
    }
    let allowance = MOST_USES_OF_A_BYTE * reader.bundle.files.values().map(|file| file.len()).sum::<usize>();
    let mut source = Source { document: &document, allowance, textures: Vec::new(), finishes: Vec::new() };
    source.textures =
        document.root.textures.iter().map(|one| source.texture(one.source.value())).collect::<Result<_, _>>()?;
    source.finishes = items(&json["materials"]).iter().map(|one| source.finish(one)).collect::<Result<_, _>>()?;
    let parts = items(&json["nodes"]).iter().map(|node| source.part(node)).collect::<Result<Vec<_>, _>>()?;
    let animations = items(&json["animations"]).iter().map(|one| source.animation(one, &parts));
    let show = Show {
        label: typed(&json["asset"]["extras"])?.unwrap_or_default(),
        variants: typed(&json["extras"]["variants"])?.unwrap_or_default(),
        first_variant: typed(&json["extras"]["first_variant"])?.unwrap_or_default(),
        hotspots: typed(&json["extras"]["hotspots"])?.unwrap_or_default(),
        animations: animations.collect::<Result<_, _>>()?,
        parts,
    };
    if show.first_variant >= show.variants.len().max(1) {
        return Err(unsound("it begins with a variant that it does not have"));
    }
    show.bounds().ok_or(Cause::Empty).map(|_| Some(show))
}

struct Source<'a> {
    document: &'a Document<'a>,
    /// How many more bytes may be read.
    allowance: usize,
    textures: Vec<Texture>,
    finishes: Vec<Arc<Finish>>,
}

impl Source<'_> {
    fn spend(&mut self, bytes: usize) -> Result<(), Cause> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(crate::scan::cut_short)?;
        Ok(())
    }

    /// Empty where no accessor is cited.
    fn array<const N: usize, T: Clone>(
        &mut self,
        index: &Value,
        convert: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        if index.is_null() {
            return Ok(Vec::new());
        }
        let accessor = cited_by(&self.document.root.accessors, index, "accessor")?;
        self.spend((accessor.count.0 as usize).saturating_mul(N))?;
        let values: Vec<[f32; N]> =
            accessor::read(self.document, accessor, |values: [f64; N]| values.map(|one| one as f32))?;
        let is_finite = values.as_flattened().iter().all(|value| value.is_finite());
        is_finite.then(|| values.into_iter().map(convert).collect()).ok_or_else(|| unsound("a value is not a number"))
    }

    fn texture(&mut self, image: usize) -> Result<Texture, Cause> {
        let image = cited(&self.document.root.images, image, "image")?;
        let bytes = self.document.view(image.buffer_view.unwrap_or(Index::new(u32::MAX)))?.0;
        self.spend(bytes.len())?;
        Ok(Texture { name: image.name.clone().unwrap_or_default(), encoded: bytes.into() })
    }

    fn decal(&self, json: &Value) -> Result<Option<Decal>, Cause> {
        if json.is_null() {
            return Ok(None);
        }
        let transform = &json["extensions"]["KHR_texture_transform"];
        Ok(Some(Decal {
            texture: cited_by(&self.textures, &json["index"], "texture")?.clone(),
            scale: typed(&transform["scale"])?.unwrap_or([1.0; 2]),
            turn_rad: typed(&transform["rotation"])?.unwrap_or_default(),
            shift: typed(&transform["offset"])?.unwrap_or_default(),
        }))
    }

    fn finish(&self, json: &Value) -> Result<Arc<Finish>, Cause> {
        let surface = &json["pbrMetallicRoughness"];
        let [red, green, blue, opacity] = typed(&surface["baseColorFactor"])?.unwrap_or([1.0; 4]);
        let sheen = typed::<[f32; 3]>(&json["extensions"]["KHR_materials_sheen"]["sheenColorFactor"])?;
        Ok(Arc::new(Finish {
            name: typed(&json["name"])?.unwrap_or_default(),
            colour: [red, green, blue].map(srgb::from_linear),
            opacity,
            picture: self.decal(&surface["baseColorTexture"])?,
            relief: self.decal(&json["normalTexture"])?,
            roughness: typed(&surface["roughnessFactor"])?.unwrap_or(1.0),
            sheen: sheen.map(|light| light.map(srgb::from_linear)),
            is_two_sided: json["doubleSided"] == true,
        }))
    }

    fn part(&mut self, node: &Value) -> Result<Part, Cause> {
        let mesh = cited_by(items(&self.document.for_show["meshes"]), &node["mesh"], "mesh")?;
        Ok(Part {
            name: typed(&node["name"])?.unwrap_or_default(),
            label: typed(&node["extras"])?.unwrap_or_default(),
            origin: typed(&node["translation"])?.unwrap_or_default(),
            surfaces: items(&mesh["primitives"]).iter().map(|one| self.surface(one)).collect::<Result<_, _>>()?,
            shape_names: typed(&mesh["extras"]["targetNames"])?.unwrap_or_default(),
        })
    }

    fn surface(&mut self, primitive: &Value) -> Result<Surface, Cause> {
        let attributes = &primitive["attributes"];
        let mut mesh = Mesh::new(self.array(&attributes["POSITION"], Point3::from)?, Vec::new());
        mesh.normals = self.array(&attributes["NORMAL"], Vector3::from)?;
        mesh.colours = self.array(&attributes["COLOR_0"], |light: [f32; 3]| light.map(srgb::from_linear))?;
        if !primitive["indices"].is_null() {
            let accessor = cited_by(&self.document.root.accessors, &primitive["indices"], "accessor")?;
            self.spend(accessor.count.0 as usize)?;
            mesh.triangles = accessor::read(self.document, accessor, |[index]| index as u32)?.as_chunks().0.to_vec();
        }
        let uvs = self.array(&attributes["TEXCOORD_0"], |uv: [f32; 2]| uv)?;
        let mut shape = |target: &Value| {
            let shifts = self.array(&target["POSITION"], Vector3::from)?;
            Ok(Shape { shifts, turns: self.array(&target["NORMAL"], Vector3::from)? })
        };
        let shapes = items(&primitive["targets"]).iter().map(&mut shape).collect::<Result<Vec<_>, Cause>>()?;

        let count = mesh.positions.len();
        let lengths = shapes.iter().flat_map(|shape| [shape.shifts.len(), shape.turns.len()]);
        let is_even =
            lengths.chain([mesh.normals.len(), mesh.colours.len(), uvs.len()]).all(|one| [0, count].contains(&one));
        if count == 0 || !is_even || mesh.triangles.as_flattened().iter().any(|&vertex| vertex as usize >= count) {
            return Err(unsound("a mesh's arrays do not agree"));
        }
        // Each variant has a mapping of its own, in order.
        let mappings = items(&primitive["extensions"][VARIANTS]["mappings"]);
        let citing = if mappings.is_empty() { std::slice::from_ref(primitive) } else { mappings };
        let finishes = citing.iter().map(|one| cited_by(&self.finishes, &one["material"], "material").cloned());
        Ok(Surface { mesh, uvs, shapes, finishes: finishes.collect::<Result<_, _>>()? })
    }

    fn animation(&mut self, json: &Value, parts: &[Part]) -> Result<Animation, Cause> {
        let mut track = |channel: &Value| {
            let (sampler, target) =
                (cited_by(items(&json["samplers"]), &channel["sampler"], "sampler")?, &channel["target"]);
            let shapes = cited_by(parts, &target["node"], "node")?.shape_names.len();
            let property = Property::ALL.into_iter().find(|property| target["path"] == property.name());
            let property = property.ok_or_else(|| unsound("an animation is of an unknown kind"))?;
            let seconds = self.array(&sampler["input"], |[second]| second)?;
            let (values, width) = match property {
                Property::Weights => (self.array(&sampler["output"], |[weight]| weight)?, shapes),
                _ => (self.array(&sampler["output"], |vector: [f32; 3]| vector)?.into_flattened(), 3),
            };
            if seconds.is_empty() || !seconds.is_sorted() || values.len() != width * seconds.len() {
                return Err(unsound("an animation's arrays do not agree"));
            }
            Ok(Track { part: typed(&target["node"])?.unwrap_or_default(), property, seconds, values })
        };
        let tracks = items(&json["channels"]).iter().map(&mut track).collect::<Result<_, _>>()?;
        Ok(Animation { name: typed(&json["name"])?.unwrap_or_default(), tracks })
    }
}
