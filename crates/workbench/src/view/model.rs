//! A scan made ready for the graphics card. This is slow enough to belong in the background.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, Mesh as GpuMesh, PrimitiveTopology};
use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Bounds, Field, Mesh, Wedges};
use selvedge_imaging::render::Paint;
use selvedge_imaging::{Scan, srgb};
use selvedge_workflow::Footprint;

use super::{Pixels, Ramp};

/// What a laptop's built-in graphics turn smoothly. A larger scan is shown by a sample of its points.
const MOST_TRIANGLES: usize = 3_000_000;
const MOST_TILES: usize = 700_000;
const BARE: [u8; 3] = [205, 200, 190];

#[derive(Clone)]
pub struct Part {
    pub mesh: GpuMesh,
    pub coat: Coat,
}

#[derive(Clone)]
pub struct Coat {
    pub colour: [u8; 3],
    pub opacity: f32,
    pub picture: Option<Arc<Pixels>>,
    /// A map of normals, by the mesh's second texture coordinates.
    pub relief: Option<Arc<Pixels>>,
    pub is_two_sided: bool,
}

impl Coat {
    pub fn plain(colour: [u8; 3]) -> Self {
        Self { colour, opacity: 1.0, picture: None, relief: None, is_two_sided: true }
    }
}

impl Part {
    /// The same triangles and colours in another shape.
    pub fn moved_to(&self, positions: &[Point3<f32>], normals: &[Vector3<f32>]) -> Self {
        let mut moved = self.clone();
        shape(&mut moved.mesh, positions, normals);
        moved
    }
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
        let is_tiled = Self::needs_tiles(mesh);
        let parts = match is_tiled {
            true => {
                let points =
                    Mesh { colours: Paint::new(scan).at_vertices(), ..Mesh::new(mesh.positions.clone(), Vec::new()) };
                parts_of(&points.tiles(MOST_TILES).into())
            }
            false => parts_of(scan),
        };
        let bounds = mesh.bounds().unwrap_or(Bounds { min: Point3::origin(), max: Point3::origin() });
        Self { origin: mesh.origin, takes_shadows: !is_tiled, ..Self::of_parts(parts, bounds) }
    }

    pub fn needs_tiles(mesh: &Mesh) -> bool {
        mesh.is_cloud() || mesh.triangles.len() > MOST_TRIANGLES
    }

    pub fn of_parts(parts: Vec<Part>, bounds: Bounds) -> Self {
        let bytes =
            |part: &Part| 60 * part.mesh.count_vertices() + part.coat.picture.as_ref().map_or(0, |one| one.bytes);
        Self {
            origin: Vector3::zeros(),
            bounds,
            takes_shadows: parts.iter().all(|part| part.coat.opacity >= 1.0),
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
        let split = Mesh {
            normals: vertices().map(|at| normals[at]).collect(),
            colours: vertices().filter_map(|at| mesh.colours.get(at).copied()).collect(),
            ..Mesh::new(vertices().map(|at| mesh.positions[at]).collect(), indices.as_chunks().0.to_vec())
        };
        let material = scan.materials.get(index);
        let unpainted = if mesh.colours.is_empty() { BARE } else { [255; 3] };
        let texture = material.and_then(|material| material.texture.as_ref()).filter(|_| !mesh.corner_uvs.is_empty());
        let coat = Coat::plain(material.map_or(unpainted, |material| material.colour));
        Part {
            mesh: gpu_mesh(&split, own.iter().map(|&wedge| wedges.uvs[wedge]).collect()),
            coat: Coat { picture: texture.and_then(|texture| Pixels::of(texture, true)), ..coat },
        }
    };
    members.into_iter().enumerate().filter(|(_, (_, indices))| !indices.is_empty()).map(part).collect()
}

/// Of a mesh that has one pair of texture coordinates for each vertex.
pub(super) fn gpu_mesh(mesh: &Mesh, uvs: Vec<[f32; 2]>) -> GpuMesh {
    // Every part has these attributes, so that one pipeline draws them all and no new one is compiled mid-work.
    let linear = |&[red, green, blue]: &[u8; 3]| [red, green, blue, 255].map(srgb::to_linear);
    let mut colours: Vec<_> = mesh.colours.iter().map(linear).collect();
    colours.resize(mesh.positions.len(), [1.0; 4]);
    let mut gpu = GpuMesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(GpuMesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(GpuMesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(Indices::U32(mesh.triangles.as_flattened().to_vec()));
    shape(&mut gpu, &mesh.positions, &mesh.normals);
    gpu
}

fn shape(gpu: &mut GpuMesh, positions: &[Point3<f32>], normals: &[Vector3<f32>]) {
    let mut normals: Vec<[f32; 3]> =
        normals.iter().map(|one| one.try_normalize(0.0).unwrap_or(Vector3::z()).into()).collect();
    normals.resize(positions.len(), [0.0, 0.0, 1.0]);
    gpu.insert_attribute(GpuMesh::ATTRIBUTE_POSITION, positions.iter().map(|&at| at.into()).collect::<Vec<[f32; 3]>>());
    gpu.insert_attribute(GpuMesh::ATTRIBUTE_NORMAL, normals);
}
