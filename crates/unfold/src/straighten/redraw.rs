//! Carries a picture's pixels to their new places.

use image::RgbaImage;
use nalgebra::Point2;
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress, extremes};
use selvedge_imaging::render::cover_triangle;
use selvedge_imaging::{Mask, Picture, colour_at};

use super::Redrawing;

const ROWS_AT_ONCE: usize = 32;

impl Redrawing {
    /// The low and the high corner of the box that the masked pixels go to.
    pub fn extent(&self, mask: &Mask) -> Option<[Point2<f64>; 2]> {
        let ends = mask.runs().flat_map(|(row, run)| {
            let columns = run.clone().step_by(self.cell_px as usize).chain([run.end - 1]);
            columns.map(move |column| Point2::new(column, row).cast())
        });
        extremes(ends.map(|pixel| self.place_of(&pixel)))
    }

    pub fn paint(
        &self,
        canvas: &mut RgbaImage,
        picture: &Picture,
        mask: &Mask,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let cells = self.cells().map(|(column, row)| self.nodes_of(column, row));
        let triangles: Vec<_> = cells.flat_map(|[a, b, c, d]| [[a, b, d], [a, d, c]]).collect();
        let width = canvas.width().max(1) as usize;
        canvas.par_chunks_mut(4 * width * ROWS_AT_ONCE).enumerate().try_for_each(|(band, pixels)| {
            let (pixels, top) = (pixels.as_chunks_mut::<4>().0, band * ROWS_AT_ONCE);
            let rows = top..top + pixels.len() / width;
            for nodes in &triangles {
                let (places, [a, b, c]) =
                    (nodes.map(|node| self.places[node].cast()), nodes.map(|at| self.pixel_of(at)));
                cover_triangle(places, 0..width, rows.clone(), |x, y, shares| {
                    let source = a + (b - a) * f64::from(shares[1]) + (c - a) * f64::from(shares[2]);
                    if let Some(colour) = mask.covers(source).then(|| colour_at(picture, source)).flatten() {
                        let [red, green, blue] = colour.map(|value| (value + 0.5) as u8);
                        pixels[(y - top) * width + x] = [red, green, blue, u8::MAX];
                    }
                });
            }
            progress.check()
        })
    }
}
