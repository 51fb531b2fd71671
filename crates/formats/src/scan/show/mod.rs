//! What a glTF file holds for visitors: named parts, the ways they can look and move, and what is said of them.

mod animation;
mod finish;
mod label;
mod surface;

use std::path::Path;

use nalgebra::{Matrix4, Point3, Vector3};
use selvedge_geometry::Bounds;

pub use self::animation::{Animation, Pose, Property, Track};
pub(super) use self::finish::texture_from_uv;
pub use self::finish::{Decal, Finish};
pub use self::label::{Hotspot, Key, Label, Variant};
pub use self::surface::{Shape, Surface};
use super::bundle::Reader;
use super::node::needs_double_precision;
use super::{Bundle, Node, gltf};
use crate::{Cause, FormatError, extension_of, write_whole};

/// In metres, with Y up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Show {
    pub label: Label,
    pub parts: Vec<Part>,
    /// With fewer than two, the file is a plain one.
    pub variants: Vec<Variant>,
    /// The one that a viewer shows until it is asked for another.
    pub first_variant: usize,
    pub animations: Vec<Animation>,
    pub hotspots: Vec<Hotspot>,
}

/// One node of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    pub name: String,
    pub label: Label,
    /// Its surfaces lie about this. It is zero unless the part is too far from zero for `f32`.
    pub origin: Vector3<f64>,
    pub surfaces: Vec<Surface>,
    /// Of the shapes that each of its surfaces can take.
    pub shape_names: Vec<String>,
}

impl Part {
    /// With a matte, two-sided surface for each material.
    pub fn of(node: &Node) -> Self {
        let mut mesh = node.placed();
        let centre = mesh.bounds().filter(|_| needs_double_precision(&mesh)).map(|bounds| bounds.centre().coords);
        let origin = centre.unwrap_or_default();
        let shift = std::mem::take(&mut mesh.origin) - origin;
        mesh.positions.iter_mut().for_each(|point| *point = (point.cast::<f64>() + shift).cast());
        Self {
            name: node.name.clone(),
            origin,
            surfaces: Surface::all_of(mesh, &node.scan.materials),
            ..Self::default()
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let own = self.surfaces.iter().filter_map(|surface| surface.mesh.bounds()).reduce(Bounds::union)?;
        Some(Bounds { min: own.min + self.origin, max: own.max + self.origin })
    }

    pub fn triangles(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.mesh.triangles.len()).sum()
    }

    /// As it looks in one variant, with what is unseen there left out.
    pub fn node(&self, variant: usize) -> Node {
        let seen = self.surfaces.iter().filter(|surface| surface.finish(variant).is_seen());
        let mut scans = seen.map(|surface| surface.scan(variant));
        let mut scan = scans.next().unwrap_or_default();
        scans.for_each(|other| scan.append(&other));
        Node { placement: Matrix4::new_translation(&self.origin), ..Node::new(&self.name, scan) }
    }
}

impl Show {
    pub fn of(nodes: &[Node]) -> Self {
        Self { parts: nodes.iter().map(Part::of).collect(), ..Self::default() }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.parts.iter().filter_map(Part::bounds).reduce(Bounds::union)
    }

    pub fn triangles(&self) -> usize {
        self.parts.iter().map(Part::triangles).sum()
    }

    /// From how far above the level it is best seen. What lies flat is looked down on.
    pub fn pitch_rad(&self) -> f64 {
        let size = self.parts.first().and_then(Part::bounds).map(|bounds| bounds.size()).unwrap_or_default();
        if size.y < size.xz().min() / 4.0 { 0.8 } else { 0.1 }
    }

    fn surfaces_mut(&mut self) -> impl Iterator<Item = &mut Surface> {
        self.parts.iter_mut().flat_map(|part| &mut part.surfaces)
    }

    /// Moves everything, so that what was at `foot` is at zero.
    pub fn stand_on(&mut self, foot: Point3<f64>) {
        for part in &mut self.parts {
            let shift = std::mem::take(&mut part.origin) - foot.coords;
            for surface in &mut part.surfaces {
                surface.mesh.positions.iter_mut().for_each(|point| *point = (point.cast::<f64>() + shift).cast());
            }
        }
        self.hotspots.iter_mut().for_each(|hotspot| hotspot.place -= foot.coords);
    }

    /// Makes it a plain file of one variant.
    pub fn keep_only(&mut self, variant: usize) {
        for part in &mut self.parts {
            part.surfaces.retain(|surface| surface.finish(variant).is_seen());
        }
        self.surfaces_mut().for_each(|surface| surface.finishes = vec![surface.finish(variant).clone()]);
        (self.variants, self.first_variant) = (self.variants.get(variant).cloned().into_iter().collect(), 0);
    }

    /// As GLB or as glTF, whichever the extension names.
    pub fn write(&self, path: &Path) -> Result<(), FormatError> {
        write_whole(path, |file| gltf::write(self, file, extension_of(path) == "glb"))
    }

    pub fn to_glb(&self) -> Result<Vec<u8>, Cause> {
        let mut bytes = Vec::new();
        gltf::write(self, &mut bytes, true).map(|()| bytes)
    }

    /// A scan that another program wrote comes back as one part, with no variants or animations.
    pub fn load(path: &Path) -> Result<Self, FormatError> {
        Reader::on_disk(path).and_then(Self::read).map_err(|cause| cause.in_file(path))
    }

    pub fn from_glb(bytes: Vec<u8>) -> Result<Self, Cause> {
        let main = "exhibit.glb".to_owned();
        Self::read(Reader::of(&Bundle { files: [(main.clone(), bytes.into())].into(), main }))
    }

    fn read(mut reader: Reader) -> Result<Self, Cause> {
        if extension_of(&reader.bundle.main).starts_with("gl")
            && let Some(show) = gltf::read_show(&reader.main()?, &mut reader)?
        {
            return Ok(show);
        }
        let scan = super::read(&mut reader)?.scan;
        let label = Label { title: reader.stem().to_owned(), ..Label::default() };
        Ok(Self { label, ..Self::of(&[Node::new(reader.stem(), scan)]) })
    }
}
