use std::ops::Range;

use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use nalgebra::{Isometry3, Point2, Point3, Rotation2, Vector2, vector};
use rayon::prelude::*;
use selvedge_geometry::{Mesh, shapes};
use selvedge_imaging::{Material, Scan, Texture};

use crate::Piece;

const SPACING_M: f64 = 0.001;
const TEXELS_PER_M: f64 = 5000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colouring {
    Vertices,
    Texture,
}

/// One pass of a scanner.
pub struct Pass {
    /// The shares of the piece's width that it takes in.
    pub across: Range<f64>,
    /// The piece's own frame has it lying face up, in metres, with y up.
    pub scanner_from_piece: Isometry3<f64>,
    pub colouring: Colouring,
}

pub struct SampleScan {
    /// In metres.
    pub scan: Scan,
    /// Where each vertex was on the cloth.
    pub true_places: Vec<Point2<f64>>,
}

impl Piece<'_> {
    pub fn scan(&self, pass: &Pass) -> Result<SampleScan, image::ImageError> {
        let [low, high] = self.extent();
        let (whole, share) = (high - low, &pass.across);
        let (low, size) =
            (low + vector![share.start * whole.x, 0.0], vector![(share.end - share.start) * whole.x, whole.y]);
        let cells = (size / SPACING_M).map(|count| count as u32);
        let grid = shapes::sheet(cells.x, cells.y, |u, v| Point3::new(low.x + u * size.x, low.y + v * size.y, 0.0));
        let (true_places, triangles) = self.cut_from(&grid);

        let points: Vec<_> =
            true_places.par_iter().map(|place| pass.scanner_from_piece * self.crumpled(place)).collect();
        let mut scan = Scan::from(Mesh::from_points(&points, triangles));
        match pass.colouring {
            Colouring::Vertices => {
                scan.mesh.colours = true_places.par_iter().map(|place| self.colour(place, false)).collect()
            }
            Colouring::Texture => {
                let uv = |vertex: u32| {
                    let share = (true_places[vertex as usize] - low).component_div(&size);
                    [share.x as f32, 1.0 - share.y as f32]
                };
                scan.mesh.corner_uvs = scan.mesh.triangles.iter().map(|triangle| triangle.map(uv)).collect();
                scan.materials
                    .push(Material { texture: Some(self.texture(low, size)?), ..Material::plain("cloth", [255; 3]) });
            }
        }
        Ok(SampleScan { scan, true_places })
    }

    fn cut_from(&self, grid: &Mesh) -> (Vec<Point2<f64>>, Vec<[u32; 3]>) {
        let covered: Vec<bool> =
            (0..grid.positions.len()).into_par_iter().map(|at| self.covers(&grid.point(at).xy())).collect();
        let (mut places, mut index_of) = (Vec::new(), vec![None; covered.len()]);
        let mut renumber = |vertex: u32| {
            *index_of[vertex as usize].get_or_insert_with(|| {
                places.push(grid.point(vertex as usize).xy());
                places.len() as u32 - 1
            })
        };
        let kept = grid.triangles.iter().filter(|triangle| triangle.iter().all(|&vertex| covered[vertex as usize]));
        let triangles = kept.map(|triangle| triangle.map(&mut renumber)).collect();
        (places, triangles)
    }

    /// Deep folds that all run one way, and so stretch nothing, with a slight cockling over them.
    fn crumpled(&self, place: &Point2<f64>) -> Point3<f64> {
        const STEPS: u32 = 24;
        let turn = Rotation2::new(1.5 * self.noise().at_node(3, 0));
        let local = turn * (place - self.centre());
        let slope =
            |along: f64| 0.5 * (along * 70.0 + 3.0 * self.noise().at_node(4, 0)).sin() + 0.25 * (along * 160.0).sin();
        let step = local.x / f64::from(STEPS);
        let tangents = (0..STEPS).map(|at| slope((f64::from(at) + 0.5) * step).sin_cos());
        let (rise, run) = tangents.fold((0.0, 0.0), |(rise, run), (sin, cos)| (rise + sin * step, run + cos * step));
        let flat = turn.inverse() * vector![run, local.y];
        Point3::new(flat.x, rise + 0.0012 * self.noise().at(place, 0.022), -flat.y)
    }

    fn texture(&self, low: Point2<f64>, size: Vector2<f64>) -> Result<Texture, image::ImageError> {
        let texels = (size * TEXELS_PER_M).map(|count| count as u32);
        let mut picture = RgbImage::new(texels.x, texels.y);
        picture.par_chunks_mut(3).enumerate().for_each(|(index, texel)| {
            let at =
                vector![index as u32 % texels.x, texels.y - 1 - index as u32 / texels.x].cast::<f64>().add_scalar(0.5);
            texel.copy_from_slice(&self.colour(&(low + at.component_div(&texels.cast()).component_mul(&size)), true));
        });
        let mut encoded = Vec::new();
        picture.write_with_encoder(JpegEncoder::new_with_quality(&mut encoded, 88))?;
        Ok(Texture { name: "cloth.jpg".into(), encoded: encoded.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TornCloth;

    #[test]
    fn crumpling_keeps_the_area_and_the_front_upwards() {
        let pass = Pass { across: 0.0..1.0, scanner_from_piece: Isometry3::identity(), colouring: Colouring::Vertices };
        let SampleScan { scan, true_places } = TornCloth::new(3).pieces().next().unwrap().scan(&pass).unwrap();
        let flat: Vec<_> = true_places.iter().map(|place| Point3::new(place.x, place.y, 0.0)).collect();
        assert!((scan.mesh.area() / Mesh::from_points(&flat, scan.mesh.triangles.clone()).area() - 1.0).abs() < 0.01);
        assert!(scan.mesh.vertex_normals().iter().all(|normal| normal.y > 0.0));
        assert!(scan.mesh.bounds().unwrap().size().y > 0.008);
    }
}
