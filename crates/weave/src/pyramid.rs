//! The cloth in a picture, at its own size and at each half of that.

use nalgebra::{Point2, Vector2};
use selvedge_imaging::{Frame, Mask, Picture};

use crate::plane::Plane;

/// A side shorter than this holds too few threads to count.
const LEAST_SIDE_PX: usize = 16;
/// Added to a level before its logarithm is taken, so that the noise of deep shadow is not magnified.
const BLACK_LEVEL: f32 = 16.0;

/// Places are in pixels of the finest level, which is cropped to the cloth.
pub struct Pyramid {
    pub levels: Vec<Plane>,
    /// Where the crop lies in the picture.
    pub origin_px: Vector2<f64>,
}

/// The part of a picture that is to be read.
pub struct Cloth<'a> {
    picture: &'a Picture,
    frame: Frame,
    /// Of the frame's size.
    pub mask: Mask,
}

impl<'a> Cloth<'a> {
    /// `None` where there is next to none. A mask of another size is stretched to the picture's.
    pub fn of(picture: &'a Picture, mask: Option<&Mask>) -> Option<Self> {
        let (width, height) = picture.dimensions();
        // The outermost pixels of a cut-out are mixed with the backdrop.
        let mask = mask.map_or_else(|| Mask::full(width, height), |mask| mask.resized(width, height).eroded(2));
        let frame = mask.bounds().filter(|frame| frame.width.min(frame.height) as usize >= LEAST_SIDE_PX)?;
        Some(Self { picture, frame, mask: mask.cropped(frame) })
    }

    pub fn plane(&self, value: impl Fn([u8; 3]) -> f32 + Sync) -> Plane {
        let Frame { left, top, width, height } = self.frame;
        let (pixels, runs) = (self.picture.as_raw().as_chunks::<3>().0, self.mask.runs().collect::<Vec<_>>());
        Plane::from_rows(width as usize, height as usize, |y, row| {
            let source = &pixels[(top as usize + y) * self.picture.width() as usize + left as usize..];
            let first = runs.partition_point(|run| (run.0 as usize) < y);
            for (_, run) in runs[first..].iter().take_while(|run| run.0 as usize == y) {
                let run = run.start as usize..run.end as usize;
                row[run.clone()].iter_mut().zip(&source[run]).for_each(|(out, &pixel)| *out = value(pixel));
            }
        })
    }

    /// Of the logarithm of brightness, in which a stain or a shadow adds to the weave and does not scale it.
    pub fn tones(&self) -> Pyramid {
        let table: [f32; 1024] = std::array::from_fn(|sum| (sum as f32 / 4.0 + BLACK_LEVEL).ln());
        let tone = |pixel: [u8; 3]| table[usize::from(pixel[0]) + 2 * usize::from(pixel[1]) + usize::from(pixel[2])];
        let halved = |plane: &Plane| (plane.width.min(plane.height()) >= 2 * LEAST_SIDE_PX).then(|| plane.halved());
        let levels = std::iter::successors(Some(self.plane(tone)), halved).collect();
        Pyramid { levels, origin_px: Vector2::new(self.frame.left, self.frame.top).cast() }
    }
}

impl Pyramid {
    pub fn size_px(&self) -> Vector2<f32> {
        Vector2::new(self.levels[0].width, self.levels[0].height()).cast()
    }

    /// A block of `size` samples about `centre`, which step by `steps` along a row and down a column.
    pub fn resampled(&self, centre: Point2<f32>, steps: [Vector2<f32>; 2], size: [usize; 2]) -> Plane {
        // The level whose pixels are nearest to the shorter step, within 0.75 to 1.5 of it.
        let level = ((steps[0].norm().min(steps[1].norm()) / 0.75).log2() as usize).min(self.levels.len() - 1);
        let (plane, shrink) = (&self.levels[level], 0.5_f32.powi(level as i32));
        let [across, down] = steps.map(|step| step * shrink);
        let centre = centre.map(|at| (at + 0.5) * shrink - 0.5);
        let corner = centre - across * ((size[0] - 1) as f32 / 2.0) - down * ((size[1] - 1) as f32 / 2.0);
        Plane::from_rows(size[0], size[1], |y, row| {
            let start = corner + down * y as f32;
            row.iter_mut().zip(0..).for_each(|(value, x)| *value = plane.at(start + across * x as f32));
        })
    }
}
