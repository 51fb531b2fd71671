//! Draws a piece, pixel by pixel.

use nalgebra::{Matrix3, Point2, Vector2, vector};
use rayon::prelude::*;
use selvedge_imaging::{Mask, Picture};

use crate::extent::Extent;
use crate::loom::Shuttle;
use crate::{Colour, Piece, Side};

/// What changes slowly is worked out once in so many pixels of a row.
const SPAN: usize = 8;
/// The lamp stays at the picture's top left, however the piece lies.
const LIGHT: Vector2<f64> = vector![-0.2, -0.3];
/// The camera's noise, in levels.
const GRAIN: f64 = 3.0;

pub struct Drawing<'a> {
    pub size: Vector2<u32>,
    pub cloth_from_pixels: Matrix3<f64>,
    pub side: Side,
    /// Without one the cloth runs on beyond the piece's edge, as a texture should.
    pub backdrop: Option<&'a (dyn Fn(Point2<f64>) -> Colour + Sync)>,
}

#[derive(Clone, Copy)]
struct Knot {
    place: Point2<f64>,
    woven: Point2<f64>,
    stain: f32,
}

impl Drawing<'_> {
    /// The picture, and the pixels that are mostly cloth.
    pub fn of(&self, piece: &Piece) -> (Picture, Mask) {
        let (cloth, extent, width) = (&*piece.whole, Extent::of(piece), self.size.x as usize);
        let [across, down] = [Vector2::x(), Vector2::y()].map(|step| self.cloth_from_pixels.transform_vector(&step));
        let (pixel_m, fray_m) = (across.norm(), if cloth.loom.is_some() { piece.ageing.fray_m } else { 0.0 });
        let light = ((across * LIGHT.x + down * LIGHT.y) / pixel_m).cast();
        let shuttle = cloth.loom.as_ref().map(|loom| loom.shuttle(&cloth.design, pixel_m, self.side, light));
        let corners =
            [[-0.375, -0.125], [0.125, -0.375], [0.375, 0.125], [-0.125, 0.375]].map(|[x, y]| across * x + down * y);
        let samples =
            if shuttle.as_ref().is_some_and(Shuttle::needs_more_samples) { &corners[..] } else { &[Vector2::zeros()] };
        let grain = piece.ageing.noise.branch(3 + self.side as u64);

        let (mut picture, mut is_cloth) =
            (Picture::new(self.size.x, self.size.y), vec![false; self.size.cast::<usize>().product()]);
        picture.par_chunks_mut(3 * width).zip(is_cloth.par_chunks_mut(width)).enumerate().for_each(
            |(y, (row, is_cloth))| {
                let (mut shuttle, mut knots) = (shuttle.clone(), [self.knot(piece, 0, y); 2]);
                for (x, (pixel, is_cloth)) in row.as_chunks_mut::<3>().0.iter_mut().zip(is_cloth).enumerate() {
                    if x % SPAN == 0 {
                        knots = [knots[1], self.knot(piece, x + SPAN, y)];
                    }
                    let here = knots[0].towards(&knots[1], (x % SPAN) as f64 / SPAN as f64);
                    let depth = extent.depth_at(&here.place);
                    let mut cover = (depth / pixel_m + 0.5).clamp(0.0, 1.0) as f32;
                    let mut colour = Colour::zeros();
                    if cover > 0.0 || self.backdrop.is_none() {
                        let is_frayed = depth < fray_m && fray_m > 0.0 && self.backdrop.is_some();
                        let (fresh, threads) = match &mut shuttle {
                            Some(shuttle) => sampled(
                                shuttle,
                                &here.woven,
                                samples,
                                if is_frayed { (depth / fray_m) as f32 } else { 1.0 },
                            ),
                            None => (cloth.design.dyes(&here.woven).iter().sum::<Colour>() / 2.0, 1.0),
                        };
                        (colour, cover) = (piece.ageing.aged(fresh, here.stain), cover * threads);
                    }
                    if let Some(backdrop) = self.backdrop.filter(|_| cover < 1.0) {
                        colour = colour * cover + backdrop(Point2::new(x, y).cast()) * (1.0 - cover);
                    }
                    let noise = (GRAIN * grain.at_node(x as i64, y as i64)) as f32;
                    (*pixel, *is_cloth) = ([0, 1, 2].map(|at| (colour[at] + noise + 0.5) as u8), cover > 0.5);
                }
            },
        );
        (picture, Mask::from_fn(self.size.x, self.size.y, |x, y| is_cloth[y as usize * width + x as usize]))
    }

    fn knot(&self, piece: &Piece, x: usize, y: usize) -> Knot {
        let place = piece.unstretched(&self.cloth_from_pixels.transform_point(&Point2::new(x, y).cast()));
        Knot { place, woven: piece.whole.woven(&place), stain: piece.ageing.stain_at(&piece.whole, &place) }
    }
}

impl Knot {
    fn towards(&self, other: &Self, share: f64) -> Self {
        Self {
            place: self.place + (other.place - self.place) * share,
            woven: self.woven + (other.woven - self.woven) * share,
            stain: self.stain + (other.stain - self.stain) * share as f32,
        }
    }
}

/// The mean colour of the threads in a pixel, and how much of it they cover.
fn sampled(shuttle: &mut Shuttle, woven: &Point2<f64>, offsets: &[Vector2<f64>], soundness: f32) -> (Colour, f32) {
    let looks = offsets.iter().map(|offset| shuttle.look(&(woven + offset), soundness));
    let (sum, cover) =
        looks.fold((Colour::zeros(), 0.0), |(sum, all), (colour, cover)| (sum + colour * cover, all + cover));
    (sum / cover.max(1e-3), cover / offsets.len() as f32)
}
