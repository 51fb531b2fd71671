//! A piece as a scanner records it: one thin, crumpled surface.

use std::ops::Range;

use nalgebra::{Isometry3, Matrix3, Point2, Point3, vector};
use rayon::prelude::*;
use selvedge_geometry::{Mesh, shapes};
use selvedge_imaging::{Material, Scan, Texture};

use crate::crumpling::Crumpling;
use crate::drawing::Drawing;
use crate::options::within;
use crate::{Piece, SampleError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colouring {
    Vertices,
    /// At the piece's own pixel size.
    Texture,
}

/// One pass of a scanner.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// The shares of the piece's width that it takes in.
    pub across: Range<f64>,
    /// The piece's own frame has it as it lies, in metres, with y up.
    pub scanner_from_piece: Isometry3<f64>,
    pub colouring: Colouring,
    /// How many vertices span a usual piece, from 8 to 1,000.
    pub vertices_across: u32,
}

impl Default for Pass {
    fn default() -> Self {
        Self {
            across: 0.0..1.0,
            scanner_from_piece: Isometry3::identity(),
            colouring: Colouring::Texture,
            vertices_across: 160,
        }
    }
}

pub struct SampleScan {
    /// In metres.
    pub scan: Scan,
    /// Where each vertex was on the cloth.
    pub true_places: Vec<Point2<f64>>,
}

impl Piece {
    pub fn scan(&self, pass: &Pass) -> Result<SampleScan, SampleError> {
        within("vertices across a piece", pass.vertices_across.into(), 8.0..=1000.0)?;
        let spacing_m = self.whole.piece_m / f64::from(pass.vertices_across);
        let (size, cloth_from_pixels) = self.framed(self.side, spacing_m, spacing_m);
        let (colours, mask) = Drawing { size, cloth_from_pixels, side: self.side, backdrop: None }.of(self);
        let mask = mask.largest_piece().filtered(|x, _| pass.across.contains(&(f64::from(x) / f64::from(size.x))));

        // A vertex for each pixel.
        let last = size.map(|count| count - 1);
        let grid = shapes::sheet(last.x, last.y, |u, v| Point3::new(u, v, 0.0));
        let pixel_of = |vertex: u32| Point2::new(vertex % size.x, last.y - vertex / size.x);
        let (mut pixels, mut index_of) = (Vec::new(), vec![None; grid.positions.len()]);
        let mut renumber = |vertex: u32| {
            *index_of[vertex as usize].get_or_insert_with(|| {
                pixels.push(pixel_of(vertex));
                pixels.len() as u32 - 1
            })
        };
        let kept =
            grid.triangles.iter().filter(|triangle| triangle.map(pixel_of).iter().all(|at| mask.contains(at.x, at.y)));
        let triangles = kept.map(|triangle| triangle.map(&mut renumber)).collect();

        let places: Vec<_> = pixels.iter().map(|pixel| cloth_from_pixels.transform_point(&pixel.cast())).collect();
        let (crumpling, axes) = (Crumpling::of(self), self.axes(self.side));
        let lying = |place| {
            let crumpled = crumpling.at(place);
            let seen = axes.transpose().transform_point(&crumpled.xy());
            pass.scanner_from_piece * Point3::new(seen.x, -axes.determinant() * crumpled.z, seen.y)
        };
        let mut scan = Scan::from(Mesh::from_points(&places.par_iter().map(lying).collect::<Vec<_>>(), triangles));
        match pass.colouring {
            Colouring::Vertices => {
                scan.mesh.colours = pixels.iter().map(|pixel| colours[(pixel.x, pixel.y)].0).collect()
            }
            Colouring::Texture => self.texture(&mut scan, &places)?,
        }
        Ok(SampleScan { scan, true_places: places.iter().map(|place| self.unstretched(place)).collect() })
    }

    fn texture(&self, scan: &mut Scan, places: &[Point2<f64>]) -> Result<(), SampleError> {
        let pixel_m = 0.01 / self.px_per_cm;
        let (size, cloth_from_pixels) = self.framed(self.side, pixel_m, 4.0 * pixel_m);
        let (picture, _) = Drawing { size, cloth_from_pixels, side: self.side, backdrop: None }.of(self);
        let pixels_from_cloth = cloth_from_pixels.try_inverse().unwrap_or_else(Matrix3::identity);
        let uv = |vertex: u32| -> [f32; 2] {
            let pixel = pixels_from_cloth.transform_point(&places[vertex as usize]) + vector![0.5, 0.5];
            pixel.coords.component_div(&size.cast()).cast().into()
        };
        scan.mesh.corner_uvs = scan.mesh.triangles.iter().map(|triangle| triangle.map(uv)).collect();
        let texture = Some(Texture::jpeg("cloth.jpg", &picture)?);
        scan.materials.push(Material { texture, ..Material::plain("cloth", [255; 3]) });
        Ok(())
    }
}
