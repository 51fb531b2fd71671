use std::sync::Arc;

use nalgebra::{Matrix3, Point2, Vector2, vector};
use selvedge_imaging::Picture;

use crate::drawing::Drawing;
use crate::noise::Noise;
use crate::options::within;
use crate::{Cloth, ClothOptions, Piece, SampleError, Side, Wear};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swatch {
    pub seed: u64,
    pub width: u32,
    pub height: u32,
    pub px_per_cm: f64,
    /// The way the weft runs, from the picture's x towards its y. The warp runs at right angles to it.
    pub turn_deg: f64,
    pub side: Side,
    /// Only its fading, staining and stretch show.
    pub wear: Wear,
}

impl Default for Swatch {
    fn default() -> Self {
        Self { seed: 0, width: 512, height: 512, px_per_cm: 100.0, turn_deg: 0.0, side: Side::Front, wear: Wear::NONE }
    }
}

/// A picture that is all cloth.
pub fn swatch(cloth: &ClothOptions, options: &Swatch) -> Result<Picture, SampleError> {
    let &Swatch { seed, width, height, px_per_cm, turn_deg, side, wear } = options;
    [width, height]
        .into_iter()
        .try_for_each(|side| within("a swatch's side in pixels", side.into(), 1.0..=20_000.0))?;
    within("pixels a centimetre", px_per_cm, 1.0..=5000.0)?;
    within("the turn in degrees", turn_deg, -360.0..=360.0)?;
    cloth.check()?;
    wear.check()?;
    let (size, pixel_m, mut dice) = (vector![width, height], 0.01 / px_per_cm, Noise::new(seed).dice());
    let side_m = 1.1 * size.cast::<f64>().norm() * pixel_m;
    let whole = Arc::new(Cloth::new(cloth, Vector2::repeat(side_m), side_m / 2.0, pixel_m, &mut dice));
    let outline = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|corner| Point2::from(corner) * side_m);
    let turn = if side == Side::Front { turn_deg } else { -turn_deg }.to_radians();
    let piece = Piece { turn, side, ..Piece::new(whole, outline.into(), &wear, px_per_cm, &mut dice) };
    let cloth_from_pixels = Matrix3::new_translation(&piece.middle.coords)
        * piece.axes(side)
        * Matrix3::new_scaling(pixel_m)
        * Matrix3::new_translation(&(size.cast::<f64>() / -2.0));
    Ok(Drawing { size, cloth_from_pixels, side, backdrop: None }.of(&piece).0)
}
