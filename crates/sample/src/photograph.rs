use image::RgbImage;
use nalgebra::{Matrix3, Point2, Vector2, vector};
use rayon::prelude::*;

use crate::Piece;

const BACKDROP: [u8; 3] = [62, 68, 76];
const MARGIN_M: f64 = 0.025;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

pub struct Photograph {
    pub picture: RgbImage,
    pub cloth_from_pixels: Matrix3<f64>,
}

impl Piece<'_> {
    /// Lying askew on a grey board, above a scale bar of five centimetres.
    pub fn photograph(&self, side: Side, pixels_per_m: f64) -> Photograph {
        let [low, high] = self.extent();
        let turn = 0.3 * self.noise().at_node(2, side as i64);
        let (size, sin, cos) = (high - low, turn.sin().abs(), turn.cos());
        let frame = vector![size.x * cos + size.y * sin, size.x * sin + size.y * cos].add_scalar(2.0 * MARGIN_M);
        let pixels = (frame * pixels_per_m).map(|count| count as u32);
        let across = if side == Side::Front { 1.0 } else { -1.0 };
        let cloth_from_pixels = Matrix3::new_translation(&nalgebra::center(&low, &high).coords)
            * Matrix3::new_rotation(turn)
            * Matrix3::new_nonuniform_scaling(&(vector![across, -1.0] / pixels_per_m))
            * Matrix3::new_translation(&(pixels.cast::<f64>() / -2.0));

        let mut picture = RgbImage::new(pixels.x, pixels.y);
        picture.par_chunks_mut(3).enumerate().for_each(|(index, pixel)| {
            let at = Point2::new(index as u32 % pixels.x, index as u32 / pixels.x).cast::<f64>();
            let place = cloth_from_pixels.transform_point(&at);
            let board = || scale_bar(vector![at.x, f64::from(pixels.y) - at.y] / pixels_per_m).unwrap_or(BACKDROP);
            pixel.copy_from_slice(&if self.covers(&place) { self.colour(&place, true) } else { board() });
        });
        Photograph { picture, cloth_from_pixels }
    }
}

/// `from_corner` is in metres from the picture's bottom left.
fn scale_bar(from_corner: Vector2<f64>) -> Option<[u8; 3]> {
    let centimetre = (from_corner.x * 100.0) as u32;
    let is_on_bar = (1..=5).contains(&centimetre) && (0.006..0.012).contains(&from_corner.y);
    is_on_bar.then_some(if centimetre % 2 == 1 { [245; 3] } else { [12; 3] })
}
