use image::RgbImage;
use rayon::prelude::*;
use selvedge_geometry::{Mesh, Sample};

use crate::Scan;

/// For a scan with no colour of its own.
const BARE: [u8; 3] = [205, 200, 190];

/// A scan's colour at any place on it, in sRGB. A texture that cannot be decoded is left out.
pub struct Paint<'a> {
    scan: &'a Scan,
    textures: Vec<Option<RgbImage>>,
}

impl<'a> Paint<'a> {
    pub fn new(scan: &'a Scan) -> Self {
        let textures = (scan.materials.par_iter()).map(|material| material.texture.as_ref()?.decode().ok()).collect();
        Self { scan, textures }
    }

    pub fn of_point(&self, vertex: usize) -> [u8; 3] {
        let plain = self.scan.materials.first().map_or(BARE, |material| material.colour);
        self.scan.mesh.colours.get(vertex).copied().unwrap_or(plain)
    }

    /// At the place in a triangle where its corners have these shares.
    pub fn within(&self, triangle: usize, shares: [f32; 3]) -> [u8; 3] {
        let mesh = &self.scan.mesh;
        let material = mesh.material_of(triangle);
        let unpainted = if mesh.colours.is_empty() { BARE } else { [255; 3] };
        let mut colour = self.scan.materials.get(material).map_or(unpainted, |material| material.colour).map(f32::from);
        let mix = |values: [f32; 3]| values[0] * shares[0] + values[1] * shares[1] + values[2] * shares[2];
        let mut tint = |by: [f32; 3]| (0..3).for_each(|channel| colour[channel] *= by[channel] / 255.0);
        if !mesh.colours.is_empty() {
            let corners = mesh.triangles[triangle].map(|vertex| mesh.colours[vertex as usize]);
            tint([0, 1, 2].map(|channel| mix(corners.map(|corner| corner[channel].into()))));
        }
        if let (Some(Some(texture)), Some(corners)) = (self.textures.get(material), mesh.corner_uvs.get(triangle)) {
            let repeat = |place: f32| if (0.0..=1.0).contains(&place) { place } else { place.rem_euclid(1.0) };
            let [u, v] = [0, 1].map(|axis| repeat(mix(corners.map(|corner| corner[axis]))));
            tint(image::imageops::sample_bilinear(texture, u, v).map_or([255.0; 3], |pixel| pixel.0.map(f32::from)));
        }
        colour.map(|channel| channel.round() as u8)
    }

    /// A cloud of about `count` points spread over the surface, which holds more of a texture than few vertices do.
    pub fn cloud(&self, count: usize) -> Mesh {
        let mesh = &self.scan.mesh;
        let samples = mesh.samples(count);
        let colour = |sample: &Sample| {
            let [a, b, c] = mesh.corners(sample.source).map(|corner| (corner - sample.place).cast::<f64>());
            let areas = [b.cross(&c), c.cross(&a), a.cross(&b)].map(|twice| twice.norm());
            self.within(sample.source, areas.map(|area| (area / areas.iter().sum::<f64>()) as f32))
        };
        let positions = samples.iter().map(|sample| sample.place).collect();
        Mesh {
            origin: mesh.origin,
            colours: samples.par_iter().map(colour).collect(),
            ..Mesh::new(positions, Vec::new())
        }
    }

    /// The colour at each vertex, textures included.
    pub fn at_vertices(&self) -> Vec<[u8; 3]> {
        let mesh = &self.scan.mesh;
        let mut corner_of = vec![None; mesh.positions.len()];
        for (triangle, vertices) in mesh.triangles.iter().enumerate() {
            (0..3).for_each(|corner| corner_of[vertices[corner] as usize] = Some((triangle, corner)));
        }
        let colour = |(vertex, corner): (usize, Option<(usize, usize)>)| match corner {
            Some((triangle, corner)) => self.within(triangle, [0, 1, 2].map(|other| f32::from(other == corner))),
            None => self.of_point(vertex),
        };
        corner_of.into_par_iter().enumerate().map(colour).collect()
    }
}
