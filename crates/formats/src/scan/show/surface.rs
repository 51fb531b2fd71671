//! A mesh as a graphics card takes it: one set of values for each vertex, and one finish at a time.

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::{Point3, Vector2, Vector3};
use selvedge_geometry::{Cancelled, Mesh, Progress, Wedges, Welding, simplify};
use selvedge_imaging::{Material, Scan};

use super::Finish;

/// An attribute that it lacks is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// Its positions, triangles, normals and colours.
    pub mesh: Mesh,
    pub uvs: Vec<[f32; 2]>,
    /// Morph targets.
    pub shapes: Vec<Shape>,
    /// One for each variant, or one for them all.
    pub finishes: Vec<Arc<Finish>>,
}

/// How far each vertex, and its normal, is from where it rests.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub shifts: Vec<Vector3<f32>>,
    pub turns: Vec<Vector3<f32>>,
}

fn picked<T: Copy>(values: &[T], vertices: &[u32]) -> Vec<T> {
    if values.is_empty() { Vec::new() } else { vertices.iter().map(|&vertex| values[vertex as usize]).collect() }
}

impl Surface {
    /// One for each material in use.
    pub(super) fn all_of(mut mesh: Mesh, materials: &[Material]) -> Vec<Self> {
        let has_uvs = !mesh.corner_uvs.is_empty();
        let finishes = |index: usize| {
            let finish = materials.get(index).map_or_else(|| Finish::matte("plain", [255; 3]), Finish::of);
            vec![Arc::new(Finish { picture: finish.picture.clone().filter(|_| has_uvs), ..finish })]
        };
        if mesh.is_cloud() {
            let cloud = Self { mesh, uvs: Vec::new(), shapes: Vec::new(), finishes: finishes(0) };
            return Vec::from_iter((!cloud.mesh.positions.is_empty()).then_some(cloud));
        }
        if mesh.normals.is_empty() {
            mesh.normals = smooth_normals(&mesh);
        }
        let mut wedges = Wedges::of(&mesh);
        let material_of = |triangle: &[u32; 3]| usize::from(wedges.materials[triangle[0] as usize]);
        wedges.triangles.sort_by_key(material_of);
        let whole = Self { mesh, uvs: Vec::new(), shapes: Vec::new(), finishes: Vec::new() };
        let mut index_of = vec![0; wedges.vertices.len()];
        let surface = |triangles: &[[u32; 3]]| {
            let mut used = triangles.as_flattened().to_vec();
            used.sort_unstable();
            used.dedup();
            used.iter().zip(0..).for_each(|(&wedge, index)| index_of[wedge as usize] = index);
            let own = triangles.iter().map(|corners| corners.map(|wedge| index_of[wedge as usize])).collect();
            Self {
                uvs: if has_uvs { picked(&wedges.uvs, &used) } else { Vec::new() },
                finishes: finishes(material_of(&triangles[0])),
                ..whole.remade(&picked(&wedges.vertices, &used), own)
            }
        };
        wedges.triangles.chunk_by(|a, b| material_of(a) == material_of(b)).map(surface).collect()
    }

    /// From these of its vertices, which the triangles cite by their places in that list.
    fn remade(&self, vertices: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        let Mesh { positions, normals, colours, .. } = &self.mesh;
        let (normals, colours) = (picked(normals, vertices), picked(colours, vertices));
        let shape =
            |shape: &Shape| Shape { shifts: picked(&shape.shifts, vertices), turns: picked(&shape.turns, vertices) };
        Self {
            mesh: Mesh { normals, colours, ..Mesh::new(picked(positions, vertices), triangles) },
            uvs: picked(&self.uvs, vertices),
            shapes: self.shapes.iter().map(shape).collect(),
            finishes: self.finishes.clone(),
        }
    }

    pub fn finish(&self, variant: usize) -> &Arc<Finish> {
        self.finishes.get(variant).unwrap_or(&self.finishes[0])
    }

    fn corner_uvs(&self, uvs: &[[f32; 2]]) -> Vec<[[f32; 2]; 3]> {
        let with_uvs = if uvs.is_empty() { &[][..] } else { &self.mesh.triangles };
        with_uvs.iter().map(|corners| corners.map(|vertex| uvs[vertex as usize])).collect()
    }

    /// With the colours that it has in one variant.
    pub fn scan(&self, variant: usize) -> Scan {
        let Finish { name, colour, picture, .. } = &**self.finish(variant);
        let corner_uvs =
            picture.as_ref().map(|picture| self.corner_uvs(&picture.places(&self.uvs))).unwrap_or_default();
        let texture = picture.as_ref().map(|picture| picture.texture.clone());
        let materials = vec![Material { texture, ..Material::plain(name, *colour) }];
        Scan { mesh: Mesh { corner_uvs, ..self.mesh.clone() }, materials }
    }

    /// Its positions and normals, with so much of each shape.
    pub fn shaped(&self, weights: &[f32]) -> (Vec<Point3<f32>>, Vec<Vector3<f32>>) {
        let (mut positions, mut normals) = (self.mesh.positions.clone(), self.mesh.normals.clone());
        for (shape, &weight) in self.shapes.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            positions.iter_mut().zip(&shape.shifts).for_each(|(place, shift)| *place += shift * weight);
            normals.iter_mut().zip(&shape.turns).for_each(|(normal, turn)| *normal += turn * weight);
        }
        (positions, normals)
    }

    /// The way that the first of `uvs` rises at each vertex, and 1 or -1 as glTF has it. It needs normals.
    pub fn tangents(&self, uvs: &[[f32; 2]]) -> Vec<[f32; 4]> {
        let mut sums = vec![(Vector3::zeros(), 0.0_f32); uvs.len()];
        for (triangle, vertices) in self.mesh.triangles.iter().enumerate() {
            let ([a, b, c], [p, q, r]) =
                (self.mesh.corners(triangle), vertices.map(|at| Vector2::from(uvs[at as usize])));
            let area = (q - p).perp(&(r - p));
            let along = ((b - a) * (r - p).y - (c - a) * (q - p).y) * area.signum();
            for &vertex in vertices {
                sums[vertex as usize].0 += along;
                sums[vertex as usize].1 += area;
            }
        }
        let tangent = |((along, area), normal): ((Vector3<f32>, f32), &Vector3<f32>)| {
            let level = (along - normal * normal.dot(&along)).try_normalize(1e-18).unwrap_or(Vector3::x());
            // A picture's rows run downwards, so one that is seen the right way round has a negative area.
            level.push(-area.signum()).into()
        };
        sums.into_iter().zip(&self.mesh.normals).map(tangent).collect()
    }

    /// Gives every triangle a twin that faces the other way, for viewers that draw only fronts.
    pub fn add_back_faces(&mut self) {
        let count = self.mesh.positions.len() as u32;
        let backs = self.mesh.triangles.iter().map(|&[a, b, c]| [a + count, c + count, b + count]);
        let triangles = self.mesh.triangles.iter().copied().chain(backs).collect();
        *self = self.remade(&(0..count).chain(0..count).collect::<Vec<_>>(), triangles);
        for normals in self.shapes.iter_mut().map(|shape| &mut shape.turns).chain([&mut self.mesh.normals]) {
            normals.iter_mut().skip(count as usize).for_each(|normal| *normal = -*normal);
        }
    }

    /// With at most so many triangles, and about how far that has moved it. Each vertex that is left keeps all its values.
    pub fn simplified(&self, triangles: usize, progress: &Progress) -> Result<(Self, f64), Cancelled> {
        let with_uvs = Mesh { corner_uvs: self.corner_uvs(&self.uvs), ..self.mesh.clone() };
        let simpler = simplify(&with_uvs, triangles, progress)?;
        // Adding zero turns -0 into +0, as welding does.
        let key = |place: Point3<f32>| <[f32; 3]>::from(place).map(|value| (value + 0.0).to_bits());
        let mut at_place: HashMap<_, Vec<u32>> = HashMap::new();
        self.mesh
            .positions
            .iter()
            .zip(0..)
            .for_each(|(&place, vertex)| at_place.entry(key(place)).or_default().push(vertex));
        let wedges = Wedges::of(&simpler.mesh);
        let source = |(&vertex, uv): (&u32, &[f32; 2])| {
            let twins = at_place.get(&key(simpler.mesh.positions[vertex as usize])).map_or(&[][..], Vec::as_slice);
            twins.iter().find(|&&twin| self.uvs.get(twin as usize) == Some(uv)).or(twins.first()).copied().unwrap_or(0)
        };
        let vertices: Vec<_> = wedges.vertices.iter().zip(&wedges.uvs).map(source).collect();
        Ok((self.remade(&vertices, wedges.triangles), simpler.deviation))
    }
}

/// Alike on both sides of a seam where vertices were split.
fn smooth_normals(mesh: &Mesh) -> Vec<Vector3<f32>> {
    let welding = Welding::of(&mesh.positions);
    let (welded, own) = (welding.apply(mesh).vertex_normals(), mesh.vertex_normals());
    // Two faces of one sheet share places but not directions.
    let choose = |(&vertex, own): (&u32, Vector3<f32>)| {
        Some(welded[vertex as usize]).filter(|both| both.dot(&own) > 0.5).unwrap_or(own)
    };
    welding.welded_of.iter().zip(own).map(choose).collect()
}
