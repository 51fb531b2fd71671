//! Cut-outs pasted into one picture.

use image::RgbaImage;
use nalgebra::{Matrix3, Point2};
use rayon::prelude::*;
use selvedge_geometry::extremes;

use crate::{Mask, Picture, colour_at, shrunk};

/// Lays the masked part of a picture over the canvas. `canvas_from_pixels` is a similarity, and may mirror.
pub fn paste(canvas: &mut RgbaImage, (picture, mask): (&Picture, &Mask), canvas_from_pixels: &Matrix3<f64>) {
    let (Some(frame), Some(pixels_from_canvas)) = (mask.bounds(), canvas_from_pixels.try_inverse()) else { return };
    // Sampling a much finer picture would turn its weave into moiré.
    let zoom = canvas_from_pixels.fixed_view::<2, 1>(0, 0).norm();
    let longest = f64::from(picture.width().max(picture.height()));
    let coarse = (zoom < 0.8).then(|| shrunk(picture, (longest * zoom).ceil() as u32));
    let source = coarse.as_ref().unwrap_or(picture);
    let shrinking = [(source.width(), picture.width()), (source.height(), picture.height())];
    let [across, down] = shrinking.map(|(new, old)| f64::from(new) / f64::from(old));

    let corners = frame.corners().map(|corner| canvas_from_pixels.transform_point(&corner));
    let [low, high] = extremes(corners).unwrap_or_default();
    let stride = 4 * canvas.width().max(1) as usize;
    let rows = canvas.par_chunks_mut(stride).enumerate().take((high.y + 1.0) as usize).skip(low.y as usize);
    rows.for_each(|(y, row)| {
        let pixels = row.as_chunks_mut::<4>().0.iter_mut().enumerate();
        for (x, pixel) in pixels.take((high.x + 1.0) as usize).skip(low.x as usize) {
            let at = pixels_from_canvas.transform_point(&Point2::new(x as f64, y as f64));
            let in_source = Point2::new((at.x + 0.5) * across - 0.5, (at.y + 0.5) * down - 0.5);
            if let Some(colour) = mask.covers(at).then(|| colour_at(source, in_source)).flatten() {
                let [red, green, blue] = colour.map(|value| (value + 0.5) as u8);
                *pixel = [red, green, blue, u8::MAX];
            }
        }
    });
}

/// The colours, and the pixels that are wholly opaque.
pub fn parted(canvas: RgbaImage) -> (Picture, Mask) {
    let mask = Mask::from_fn(canvas.width(), canvas.height(), |x, y| canvas.get_pixel(x, y)[3] == u8::MAX);
    (image::DynamicImage::from(canvas).into_rgb8(), mask)
}

#[cfg(test)]
mod tests {
    use nalgebra::matrix;

    use super::*;

    #[test]
    fn a_mirrored_paste_lands_pixel_for_pixel_and_leaves_the_rest_clear() {
        let picture = Picture::from_fn(4, 3, |x, y| [10 * x as u8, 10 * y as u8, 7].into());
        let mut canvas = RgbaImage::new(6, 6);
        let swapped = matrix![0.0, 1.0, 2.0; 1.0, 0.0, 1.0; 0.0, 0.0, 1.0];
        paste(&mut canvas, (&picture, &Mask::from_fn(4, 3, |x, _| x > 0)), &swapped);
        let (colours, mask) = parted(canvas);
        assert_eq!(mask, Mask::from_fn(6, 6, |x, y| (2..5).contains(&x) && (2..5).contains(&y)));
        assert!(mask.pixels().all(|(x, y)| colours[(x, y)] == picture[(y - 1, x - 2)]));
    }
}
