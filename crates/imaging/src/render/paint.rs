use image::RgbImage;
use nalgebra::{Point2, Point3};
use rayon::prelude::*;
use selvedge_geometry::{Mesh, Sample, barycentric_within};

use crate::{Scan, colour_at};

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
            let pixel = |share: f32, side: u32| f64::from(share) * f64::from(side) - 0.5;
            tint(
                colour_at(texture, Point2::new(pixel(u, texture.width()), pixel(v, texture.height())))
                    .unwrap_or([255.0; 3]),
            );
        }
        colour.map(|channel| (channel + 0.5) as u8)
    }

    /// A cloud of about `count` points spread over the surface, which holds more of a texture than few vertices do.
    /// Where there is no surface, they are some of the vertices.
    pub fn cloud(&self, count: usize) -> Mesh {
        let mesh = &self.scan.mesh;
        let (samples, has_area) = (mesh.samples(count), mesh.area() > 0.0);
        let colour = |&Sample { source, place, .. }: &Sample| {
            if has_area { self.within(source, shares(mesh.corners(source), place)) } else { self.of_point(source) }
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

/// The corners' shares in a place in a triangle, or in one on its edge if the place lies outside.
pub fn shares([a, b, c]: [Point3<f32>; 3], place: Point3<f32>) -> [f32; 3] {
    barycentric_within([a.cast(), b.cast(), c.cast()], &place.cast()).map(|share| share as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Material, Picture, Texture};

    /// One triangle, whose texture reddens from its first corner to its second.
    fn textured(apex: [f32; 3]) -> Scan {
        let mut mesh = Mesh::new([[0.0; 3], [1.0, 0.0, 0.0], apex].map(Point3::from).into(), vec![[0, 1, 2]]);
        mesh.corner_uvs = vec![[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]];
        let texture = Texture::png("ramp", &Picture::from_fn(256, 2, |x, _| [x as u8, 0, 0].into())).ok();
        Scan { mesh, materials: vec![Material { texture, ..Material::plain("ramp", [255; 3]) }] }
    }

    #[test]
    fn a_cloud_takes_the_texture_under_each_point_or_is_the_vertices_of_what_has_no_area() {
        let cloud = Paint::new(&textured([0.0, 1.0, 0.0])).cloud(200);
        assert_eq!(cloud.colours.len(), 200);
        assert!(
            cloud
                .positions
                .iter()
                .zip(&cloud.colours)
                .all(|(at, colour)| (255.0 * at.x - f32::from(colour[0])).abs() < 1.5)
        );
        let line = textured([2.0, 0.0, 0.0]);
        assert_eq!(Paint::new(&line).cloud(200).positions, line.mesh.positions);
    }
}
