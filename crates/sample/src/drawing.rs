//! Draws a piece, tile by tile.

use nalgebra::{Matrix3, Point2, Vector2, vector};
use rayon::prelude::*;
use selvedge_imaging::{Mask, Picture};

use crate::extent::Extent;
use crate::loom::Shuttle;
use crate::{Colour, Piece, Side};

/// What changes slowly is worked out only at the corners of tiles so many pixels wide.
const TILE: usize = 8;
/// The lamp stays at the picture's top left, however the piece lies.
const LIGHT: Vector2<f64> = vector![-0.2, -0.3];
/// The camera's noise, in levels.
const GRAIN: f32 = 3.0;
/// Where a pixel is sampled when once is not enough: a turned square, so that no two share a row or a column.
const SUBSAMPLES: [[f64; 2]; 4] = [[-0.375, -0.125], [0.125, -0.375], [0.375, 0.125], [-0.125, 0.375]];

pub struct Drawing<'a> {
    pub size: Vector2<u32>,
    pub cloth_from_pixels: Matrix3<f64>,
    pub side: Side,
    /// Without one the cloth runs on beyond the piece's edge, as a texture should.
    pub backdrop: Option<&'a (dyn Fn(usize, usize) -> Colour + Sync)>,
}

#[derive(Clone, Copy)]
struct Knot {
    place: Point2<f64>,
    woven: Point2<f64>,
    stain: f32,
}

#[derive(Clone)]
struct Brush<'a> {
    piece: &'a Piece,
    shuttle: Option<Shuttle<'a>>,
    subsamples: Option<[Vector2<f64>; 4]>,
    pixel_m: f64,
    fray_m: f64,
    has_edge: bool,
}

impl Drawing<'_> {
    /// The picture, and the pixels that are mostly cloth.
    pub fn of(&self, piece: &Piece) -> (Picture, Mask) {
        let (extent, brush, width) = (Extent::of(piece), self.brush(piece), self.size.x as usize);
        let knots_along = |row: usize| -> Vec<_> {
            (0..=width.div_ceil(TILE)).map(|column| self.knot(piece, Point2::new(column, row) * TILE)).collect()
        };
        let knots: Vec<_> = (0..=(self.size.y as usize).div_ceil(TILE)).into_par_iter().map(knots_along).collect();
        let (mut picture, mut is_cloth) =
            (Picture::new(self.size.x, self.size.y), vec![false; width * self.size.y as usize]);
        let bands = picture.par_chunks_mut(3 * TILE * width).zip(is_cloth.par_chunks_mut(TILE * width));
        bands.enumerate().for_each(|(band, (pixels, is_cloth))| {
            let (mut brush, pixels) = (brush.clone(), pixels.as_chunks_mut::<3>().0);
            let mut grain = piece.ageing.noise.of_node(band as i64, self.side as i64).dice();
            for (tile, (above, below)) in knots[band].windows(2).zip(knots[band + 1].windows(2)).enumerate() {
                let [least, most] =
                    extent.depths_among([above[0], above[1], below[0], below[1]].map(|knot| knot.place));
                let is_bare = most < -brush.pixel_m / 2.0 && brush.has_edge;
                let is_sound = least >= brush.fray_m.max(brush.pixel_m / 2.0);
                for down in 0..pixels.len() / width {
                    let [left, right] = [0, 1].map(|end| above[end].towards(&below[end], down));
                    for (x, noise) in (tile * TILE..width).zip(grain.seed().to_le_bytes()) {
                        let (mut colour, mut cover) = (Colour::zeros(), 0.0);
                        if !is_bare {
                            let here = left.towards(&right, x % TILE);
                            (colour, cover) =
                                brush.paint(&here, if is_sound { least } else { extent.depth_at(&here.place) });
                        }
                        if let Some(backdrop) = self.backdrop.filter(|_| cover < 1.0) {
                            colour = colour * cover + backdrop(x, band * TILE + down) * (1.0 - cover);
                        }
                        let lift = 0.5 + GRAIN * (f32::from(noise) / 127.5 - 1.0);
                        pixels[down * width + x] = [0, 1, 2].map(|at| (colour[at] + lift) as u8);
                        is_cloth[down * width + x] = cover > 0.5;
                    }
                }
            }
        });
        (picture, Mask::from_fn(self.size.x, self.size.y, |x, y| is_cloth[y as usize * width + x as usize]))
    }

    fn brush<'a>(&self, piece: &'a Piece) -> Brush<'a> {
        let [across, down] = [Vector2::x(), Vector2::y()].map(|step| self.cloth_from_pixels.transform_vector(&step));
        let (cloth, pixel_m, has_edge) = (&*piece.whole, across.norm(), self.backdrop.is_some());
        let light = ((across * LIGHT.x + down * LIGHT.y) / pixel_m).cast();
        let shuttle = cloth.loom.as_ref().map(|loom| loom.shuttle(&cloth.design, pixel_m, self.side, light));
        let subsamples = shuttle
            .as_ref()
            .is_some_and(Shuttle::needs_more_samples)
            .then(|| SUBSAMPLES.map(|[x, y]| across * x + down * y));
        Brush {
            piece,
            shuttle,
            subsamples,
            pixel_m,
            fray_m: if has_edge { piece.ageing.fray_m } else { 0.0 },
            has_edge,
        }
    }

    fn knot(&self, piece: &Piece, pixel: Point2<usize>) -> Knot {
        let place = piece.unstretched(&self.cloth_from_pixels.transform_point(&pixel.cast()));
        Knot { place, woven: piece.whole.woven(&place), stain: piece.ageing.stain_at(&piece.whole, &place) }
    }
}

impl Knot {
    fn towards(&self, next: &Self, pixels: usize) -> Self {
        let share = f64::from(pixels as u8) / TILE as f64;
        Self {
            place: self.place + (next.place - self.place) * share,
            woven: self.woven + (next.woven - self.woven) * share,
            stain: self.stain + (next.stain - self.stain) * share as f32,
        }
    }
}

impl Brush<'_> {
    /// The cloth's colour in a pixel, and how much of the pixel it covers.
    fn paint(&mut self, here: &Knot, depth_m: f64) -> (Colour, f32) {
        let within = (depth_m / self.pixel_m + 0.5).clamp(0.0, 1.0) as f32;
        if within == 0.0 && self.has_edge {
            return (Colour::zeros(), 0.0);
        }
        let soundness = if depth_m < self.fray_m && self.fray_m > 0.0 { (depth_m / self.fray_m) as f32 } else { 1.0 };
        let (fresh, cover) = match (&mut self.shuttle, &self.subsamples) {
            (None, _) => (self.piece.whole.design.dyes(&here.woven).iter().sum::<Colour>() / 2.0, 1.0),
            (Some(shuttle), None) => shuttle.look(&here.woven, soundness),
            (Some(shuttle), Some(offsets)) => {
                let looks = offsets.map(|offset| shuttle.look(&(here.woven + offset), soundness));
                let cover: f32 = looks.iter().map(|look| look.1).sum();
                (looks.iter().map(|(colour, cover)| colour * *cover).sum::<Colour>() / cover.max(1e-3), cover / 4.0)
            }
        };
        (self.piece.ageing.aged(fresh, here.stain), within * cover)
    }
}
