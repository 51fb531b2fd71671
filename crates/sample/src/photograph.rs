//! Pictures of a piece.

use nalgebra::{Matrix3, Vector2, vector};
use selvedge_imaging::{Mask, Picture};

use crate::drawing::Drawing;
use crate::{Colour, Piece, Side};

const SLATE: Colour = vector![62.0, 68.0, 76.0];
const CARD: Colour = vector![226.0, 230.0, 236.0];
/// Slate will do while no colour comes nearer to it than this, in levels.
const CLEAR: f32 = 25.0;
const MOST_MARGIN_M: f64 = 0.025;
/// A narrower margin has no room for the scale bar.
const BAR_MARGIN_M: f64 = 0.015;

pub struct View {
    pub picture: Picture,
    /// One connected piece, which does not touch the picture's edge.
    pub mask: Mask,
    pub px_per_cm: f64,
    /// Rigid but for its scale, and true at the piece's middle: see [`Piece::unstretched`]. A picture's y runs down
    /// and the cloth's up, so it mirrors a front and not a back.
    pub cloth_from_pixels: Matrix3<f64>,
}

impl Piece {
    /// As it lies, in a tight frame.
    pub fn cut_out(&self) -> View {
        self.view(self.side, 0.04 / self.px_per_cm, |_| None)
    }

    /// On a board, above a scale bar of five centimetres where there is room for one.
    pub fn photograph(&self, side: Side) -> View {
        let margin_m = MOST_MARGIN_M.min(0.3 * self.whole.piece_m);
        self.view(side, margin_m, |from_corner| scale_bar(from_corner).filter(|_| margin_m >= BAR_MARGIN_M))
    }

    /// `furniture` is given places in metres from the picture's bottom left.
    fn view(&self, side: Side, margin_m: f64, furniture: impl Fn(Vector2<f64>) -> Option<Colour> + Sync) -> View {
        let (pixel_m, board) = (0.01 / self.px_per_cm, self.board());
        let (size, cloth_from_pixels) = self.framed(side, pixel_m, margin_m);
        let backdrop = |x, y| furniture(vector![x, size.y as usize - y].cast() * pixel_m).unwrap_or(board);
        let (picture, mask) = Drawing { size, cloth_from_pixels, side, backdrop: Some(&backdrop) }.of(self);
        // What shows between loose threads is no hole.
        let speck_px = (0.012 * self.whole.piece_m / pixel_m).powi(2) as u64 + 2;
        View {
            picture,
            mask: mask.largest_piece().without_holes_under(speck_px),
            px_per_cm: self.px_per_cm,
            cloth_from_pixels,
        }
    }

    /// The one that the cloth's colours stand out from better, as a photographer would choose.
    fn board(&self) -> Colour {
        let dyes = self.outline.iter().step_by(8).flat_map(|place| self.whole.design.dyes(place));
        let colours: Vec<_> = dyes.map(|dye| self.ageing.aged(0.85 * dye, 0.0)).collect();
        let nearest = |board: Colour| colours.iter().map(|colour| (colour - board).norm()).fold(f32::MAX, f32::min);

        if nearest(SLATE) > CLEAR.min(nearest(CARD)) { SLATE } else { CARD }
    }
}

fn scale_bar(from_corner: Vector2<f64>) -> Option<Colour> {
    let centimetre = (from_corner.x * 100.0) as u32;
    let is_on_bar = (1..=5).contains(&centimetre) && (0.005..0.011).contains(&from_corner.y);
    is_on_bar.then_some(Colour::repeat(if centimetre % 2 == 1 { 245.0 } else { 12.0 }))
}
