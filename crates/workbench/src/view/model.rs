//! A scan made ready for the graphics card. This is slow enough to belong in the background.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use bevy::asset::RenderAssetUsages;
use bevy::image::{Image, ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, Mesh as GpuMesh, PrimitiveTopology};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Bounds, Field, Mesh, Wedges};
use selvedge_imaging::render::Paint;
use selvedge_imaging::{Scan, Texture, shrunk, srgb};
use selvedge_workflow::Footprint;

use super::Ramp;

/// What a laptop's built-in graphics turn smoothly. A larger scan is shown by a sample of its points.
const MOST_TRIANGLES: usize = 3_000_000;
const MOST_TILES: usize = 700_000;
/// Every graphics card takes this.
const LONGEST_TEXTURE: u32 = 8192;
const BARE: [u8; 3] = [205, 200, 190];

pub struct Part {
    pub mesh: GpuMesh,
    pub texture: Option<Image>,
    pub colour: [u8; 3],
}

pub struct Model {
    pub origin: Vector3<f64>,
    pub bounds: Bounds,
    /// Tiles would shade each other.
    pub takes_shadows: bool,
    /// What lies behind it shows through.
    pub is_sheer: bool,
    /// Where it is coloured by a field.
    pub ramp: Option<Ramp>,
    parts: Mutex<Vec<Part>>,
    bytes: usize,
}

impl Footprint for Model {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Model {
    pub fn of(scan: &Scan) -> Self {
        let mesh = &scan.mesh;
        let is_tiled = mesh.is_cloud() || mesh.triangles.len() > MOST_TRIANGLES;
        let parts = match is_tiled {
            true => {
                let points =
                    Mesh { colours: Paint::new(scan).at_vertices(), ..Mesh::new(mesh.positions.clone(), Vec::new()) };
                parts_of(&points.tiles(MOST_TILES).into())
            }
            false => parts_of(scan),
        };
        let bytes = |part: &Part| {
            60 * part.mesh.count_vertices()
                + part.texture.as_ref().and_then(|image| image.data.as_ref()).map_or(0, Vec::len)
        };
        Self {
            origin: mesh.origin,
            bounds: mesh.bounds().unwrap_or(Bounds { min: Point3::origin(), max: Point3::origin() }),
            takes_shadows: !is_tiled,
            is_sheer: false,
            ramp: None,
            bytes: parts.iter().map(bytes).sum(),
            parts: parts.into(),
        }
    }

    /// The bare shape, in these colours for its vertices.
    pub fn painted(mesh: &Mesh, colours: Vec<[u8; 3]>) -> Self {
        let bare = Mesh::new(mesh.positions.clone(), mesh.triangles.clone());
        Self::of(&Mesh { origin: mesh.origin, normals: mesh.normals.clone(), colours, ..bare }.into())
    }

    pub fn plain(mesh: &Mesh, colour: [u8; 3]) -> Self {
        Self::painted(mesh, vec![colour; mesh.positions.len()])
    }

    pub fn mapped(mesh: &Mesh, field: &Field) -> Self {
        Self::ramped(mesh, field, Ramp::of(field))
    }

    pub fn ramped(mesh: &Mesh, field: &Field, ramp: Ramp) -> Self {
        let model = Self::painted(mesh, field.values.iter().map(|&value| ramp.colour(value)).collect());
        // A shadow would be read as a value.
        Self { ramp: Some(ramp), takes_shadows: false, ..model }
    }

    pub fn sheer(self) -> Self {
        Self { is_sheer: true, takes_shadows: false, ..self }
    }

    /// They go to the graphics card once, and stay there while the model lives.
    pub fn take_parts(&self) -> Vec<Part> {
        std::mem::take(&mut self.parts.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// One for each material.
fn parts_of(scan: &Scan) -> Vec<Part> {
    let mesh = &scan.mesh;
    let normals =
        if mesh.normals.is_empty() { Cow::Owned(mesh.vertex_normals()) } else { Cow::Borrowed(&mesh.normals) };
    let wedges = Wedges::of(mesh);
    let mut members =
        vec![(Vec::new(), Vec::new()); usize::from(wedges.materials.iter().copied().max().unwrap_or(0)) + 1];
    let mut index_in_part = Vec::with_capacity(wedges.materials.len());
    for (wedge, &material) in wedges.materials.iter().enumerate() {
        index_in_part.push(members[usize::from(material)].0.len() as u32);
        members[usize::from(material)].0.push(wedge);
    }
    for triangle in &wedges.triangles {
        members[usize::from(wedges.materials[triangle[0] as usize])]
            .1
            .extend(triangle.map(|wedge| index_in_part[wedge as usize]));
    }
    let part = |(index, (own, indices)): (usize, (Vec<usize>, Vec<u32>))| {
        let vertices = || own.iter().map(|&wedge| wedges.vertices[wedge] as usize);
        let normal = |vertex: usize| normals[vertex].try_normalize(0.0).unwrap_or(Vector3::z()).into();
        let mut gpu = GpuMesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(
                GpuMesh::ATTRIBUTE_POSITION,
                vertices().map(|at| mesh.positions[at].into()).collect::<Vec<[f32; 3]>>(),
            )
            .with_inserted_attribute(GpuMesh::ATTRIBUTE_NORMAL, vertices().map(normal).collect::<Vec<[f32; 3]>>())
            .with_inserted_attribute(
                GpuMesh::ATTRIBUTE_UV_0,
                own.iter().map(|&wedge| wedges.uvs[wedge]).collect::<Vec<_>>(),
            )
            .with_inserted_indices(Indices::U32(indices));
        // Every part has the same attributes, so that one pipeline draws them all and no new one is compiled mid-work.
        let linear = |[red, green, blue]: [u8; 3]| [red, green, blue, 255].map(srgb::to_linear);
        let colours = vertices().map(|at| mesh.colours.get(at).map_or([1.0; 4], |&colour| linear(colour)));
        gpu.insert_attribute(GpuMesh::ATTRIBUTE_COLOR, colours.collect::<Vec<_>>());
        let material = scan.materials.get(index);
        let unpainted = if mesh.colours.is_empty() { BARE } else { [255; 3] };
        let texture = material.and_then(|material| material.texture.as_ref()).filter(|_| !mesh.corner_uvs.is_empty());
        Part {
            mesh: gpu,
            texture: texture.and_then(with_mipmaps),
            colour: material.map_or(unpainted, |material| material.colour),
        }
    };
    members.into_iter().enumerate().filter(|(_, (_, indices))| !indices.is_empty()).map(part).collect()
}

/// Without smaller copies to draw from, a weave shimmers with moiré.
fn with_mipmaps(texture: &Texture) -> Option<Image> {
    let top = shrunk(&texture.decode().ok()?, LONGEST_TEXTURE);
    let (width, height) = top.dimensions();
    let halved = |level: &image::RgbImage| {
        let (width, height) = level.dimensions();
        (width.max(height) > 1).then(|| image::imageops::thumbnail(level, (width / 2).max(1), (height / 2).max(1)))
    };
    let levels: Vec<_> = std::iter::successors(Some(top), halved).collect();
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD);
    image.data = Some(
        levels.iter().flat_map(|level| level.pixels()).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect(),
    );
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    let (address_mode_u, address_mode_v) = (ImageAddressMode::Repeat, ImageAddressMode::Repeat);
    let sampler = ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        anisotropy_clamp: 4,
        ..ImageSamplerDescriptor::linear()
    };
    image.sampler = ImageSampler::Descriptor(sampler);
    Some(image)
}
