//! Pictures in sRGB: drawing them, reading between their pixels, and making them smaller.

use std::ops::Range;

use nalgebra::Point2;
use rayon::prelude::*;

/// Eight bits a channel, in sRGB. The centre of the top left pixel is (0, 0), with x to the right and y down.
pub type Picture = image::RgbImage;

/// As `Picture::from_fn`, on every thread.
pub fn drawn((width, height): (u32, u32), colour: impl Fn(u32, u32) -> [u8; 3] + Sync) -> Picture {
    let mut picture = Picture::new(width, height);
    picture.par_chunks_mut(3 * width.max(1) as usize).enumerate().for_each(|(y, row)| {
        (0..).zip(row.as_chunks_mut::<3>().0).for_each(|(x, pixel)| *pixel = colour(x, y as u32));
    });
    picture
}

/// The size in the same proportions that has no side longer than `longest`. It is never larger.
pub fn size_within((width, height): (u32, u32), longest: u32) -> (u32, u32) {
    let scale = (f64::from(longest) / f64::from(width.max(height))).min(1.0);
    [width, height].map(|side| ((f64::from(side) * scale).round() as u32).max(1).min(side)).into()
}

/// For thumbnails and display: each pixel is the mean of the area that it covers, so a weave gives no moiré.
pub fn shrunk(picture: &Picture, longest: u32) -> Picture {
    let (width, height) = size_within(picture.dimensions(), longest);
    if (width, height) == picture.dimensions() || picture.is_empty() {
        return picture.clone();
    }
    let (columns, rows) = (footprints(picture.width(), width), footprints(picture.height(), height));
    let stride = 3 * picture.width() as usize;
    let mut small = Picture::new(width, height);
    small.par_chunks_mut(3 * width as usize).zip(&rows).for_each(|(row, (sources, shares))| {
        let mut blend = vec![0.0_f32; stride];
        for (source, share) in sources.clone().zip(shares) {
            let source = &picture.as_raw()[source * stride..][..stride];
            blend.iter_mut().zip(source).for_each(|(sum, &value)| *sum += share * f32::from(value));
        }
        for (pixel, (sources, shares)) in row.as_chunks_mut::<3>().0.iter_mut().zip(&columns) {
            let parts = blend.as_chunks::<3>().0[sources.clone()].iter().zip(shares);
            let sum = parts.fold([0.5; 3], |sum, (part, share)| [0, 1, 2].map(|at| sum[at] + share * part[at]));
            *pixel = sum.map(|value| value as u8);
        }
    });
    small
}

/// For each new pixel along an axis, the old ones that it covers and their shares in it.
fn footprints(old: u32, new: u32) -> Vec<(Range<usize>, Vec<f32>)> {
    let step = f64::from(old) / f64::from(new);
    let footprint = |index: u32| {
        let (start, end) = (f64::from(index) * step, f64::from(index + 1) * step);
        let sources = start as usize..(end.ceil() as usize).min(old as usize);
        let share = |source: usize| ((end.min(source as f64 + 1.0) - start.max(source as f64)) / step) as f32;
        (sources.clone(), sources.map(share).collect())
    };
    (0..new).map(footprint).collect()
}

/// The colour between pixels, from 0 to 255. `None` outside the picture.
pub fn colour_at(picture: &Picture, place: Point2<f64>) -> Option<[f32; 3]> {
    let span = |at: f64, side: u32| {
        let first = (at as u32).min(side.checked_sub(1)?);
        let share = (at - f64::from(first)).max(0.0) as f32;
        (-0.5..=f64::from(side) - 0.5).contains(&at).then_some((first, (first + 1).min(side - 1), share))
    };
    let ((left, right, across), (top, bottom, down)) =
        (span(place.x, picture.width())?, span(place.y, picture.height())?);
    let mix = |a: [f32; 3], b: [f32; 3], share: f32| [0, 1, 2].map(|at| a[at] + (b[at] - a[at]) * share);
    let row = |y| mix(picture[(left, y)].0.map(f32::from), picture[(right, y)].0.map(f32::from), across);
    Some(mix(row(top), row(bottom), down))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fine_weave_shrinks_to_its_mean() {
        let weave = Picture::from_fn(1001, 333, |x, y| [if (x + y) % 2 == 0 { 200 } else { 100 }, 7, 255].into());
        let small = shrunk(&weave, 130);
        assert_eq!(small.dimensions(), (130, 43));
        assert!(small.pixels().all(|pixel| pixel[0].abs_diff(150) <= 1 && pixel.0[1..] == [7, 255]));
        assert_eq!(shrunk(&weave, 0).dimensions(), (1, 1));
        assert_eq!(shrunk(&weave, 5000), weave);
    }

    #[test]
    fn colours_blend_between_pixel_centres() {
        let pair = Picture::from_fn(2, 1, |x, _| [100 * x as u8; 3].into());
        let at = |x| colour_at(&pair, Point2::new(x, 0.0)).map(|colour| colour[0]);
        assert_eq!([-0.6, -0.4, 0.25, 1.4, 1.6].map(at), [None, Some(0.0), Some(25.0), Some(100.0), None]);
    }
}
