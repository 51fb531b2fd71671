//! One repeat of a pattern, put together from all that survive.

use nalgebra::{Matrix2, Point2, Vector2, Vector4};
use selvedge_imaging::{Colour, Grid};

use crate::canvas::{Pyramid, surviving_at, to_level};
use crate::membrane::Membrane;

const SIDE_LIMITS: [f32; 2] = [4.0, 768.0];
/// Repeats up to so many steps from the middle are blended.
const REACH: i32 = 3;
/// At least this share of the repeat must survive somewhere.
const LEAST_SEEN: f32 = 0.85;

/// Its coordinates count steps of the repeat, so it is the same at every whole number.
pub struct Tile(Grid<Colour>);

impl Tile {
    /// `steps` are the columns of a matrix, in the finest pixels, and its origin lies at `middle`. A pixel of the tile
    /// is about `fineness` of those across.
    pub fn new(pyramid: &Pyramid, middle: Point2<f32>, steps: &Matrix2<f32>, fineness: f32) -> Option<Self> {
        let side =
            |axis: usize| (1.5 * steps.column(axis).norm() / fineness).clamp(SIDE_LIMITS[0], SIDE_LIMITS[1]) as u32;
        let (width, height, level) = (side(0), side(1), level_for(pyramid, fineness));
        let sums: Grid<Vector4<f32>> = Grid::par_from_fn(width, height, |x, y| {
            let within = Vector2::new(x as f32 / width as f32, y as f32 / height as f32);
            let copies = (-REACH..REACH).flat_map(|j| (-REACH..REACH).map(move |i| within + Vector2::new(i, j).cast()));
            // The weights go smoothly from one repeat to the next, so the tile has no seam. Far repeats have wandered,
            // and count only where the near ones are lost.
            let part = |at: Vector2<f32>| {
                let colour = surviving_at(&pyramid.levels[level], to_level(middle + steps * at, level))?;
                Some(colour.push(1.0) * (1.0 + at.norm_squared()).powi(-3))
            };
            copies.filter_map(part).sum()
        });
        let mean = |at: (u32, u32)| (sums[at].w > 0.0).then(|| sums[at] / sums[at].w);
        let seen = sums.mask(|at| sums[at].w > 0.0);
        let rest = Membrane::new((width, height), 2, seen.pixels().filter_map(|at| Some((at, mean(at)?))));
        (seen.area() as f32 >= LEAST_SEEN * (width * height) as f32)
            .then(|| Self(sums.alike(|at| mean(at).unwrap_or_else(|| rest.at(at)).xyz())))
    }

    #[inline]
    pub fn at(&self, place: Vector2<f32>) -> Colour {
        let span = |along: f32, side: u32| {
            let within = (along - along.floor()) * side as f32;
            let first = (within as u32).min(side - 1);
            (first, if first + 1 < side { first + 1 } else { 0 }, within - first as f32)
        };
        let ((left, right, across), (top, bottom, down)) = (span(place.x, self.0.width), span(place.y, self.0.height));
        let row = |y| self.0[(left, y)] * (1.0 - across) + self.0[(right, y)] * across;
        row(top) * (1.0 - down) + row(bottom) * down
    }
}

/// The coarsest level whose pixels are no larger than so many of the finest.
pub fn level_for(pyramid: &Pyramid, fineness: f32) -> usize {
    (fineness.log2() as usize).min(pyramid.levels.len() - 1)
}
