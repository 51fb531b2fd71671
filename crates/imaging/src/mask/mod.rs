//! Which pixels of a picture belong to a fragment.

mod brush;
mod bytes;
mod morphology;
mod outline;
mod pieces;
mod polygon;

use std::ops::Range;

use nalgebra::Point2;
use rayon::prelude::*;

pub use self::brush::Brush;
pub use self::bytes::DamagedMask;
pub use self::outline::Outline;
pub(crate) use self::pieces::Piece;

/// A set of pixels. It is kept as runs along the rows, so its cost follows its outline and not its area.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    width: u32,
    /// Each row's runs are in order, and neither empty nor touching.
    rows: Vec<Vec<Range<u32>>>,
}

/// A block of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

impl Frame {
    /// Of its outer edge, in pixel coordinates, clockwise from the top left.
    pub fn corners(&self) -> [Point2<f64>; 4] {
        let (right, bottom) = (self.left + self.width, self.top + self.height);
        [(self.left, self.top), (right, self.top), (right, bottom), (self.left, bottom)]
            .map(|(x, y)| Point2::new(f64::from(x) - 0.5, f64::from(y) - 0.5))
    }
}

impl Mask {
    pub fn empty(width: u32, height: u32) -> Self {
        Self { width, rows: vec![Vec::new(); height as usize] }
    }

    pub fn full(width: u32, height: u32) -> Self {
        Self::empty(width, height).inverted()
    }

    pub fn from_fn(width: u32, height: u32, is_in: impl Fn(u32, u32) -> bool + Sync) -> Self {
        Self::full(width, height).filtered(is_in)
    }

    /// Those of its pixels that pass a test.
    pub fn filtered(&self, passes: impl Fn(u32, u32) -> bool + Sync) -> Self {
        let row = |(y, runs): (usize, &Vec<Range<u32>>)| {
            let mut kept = Vec::new();
            runs.iter().cloned().flatten().filter(|&x| passes(x, y as u32)).for_each(|x| add_run(&mut kept, x..x + 1));
            kept
        };
        Self { width: self.width, rows: self.rows.par_iter().enumerate().map(row).collect() }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.rows.len() as u32
    }

    pub fn contains(&self, x: u32, y: u32) -> bool {
        let runs = self.rows.get(y as usize).map_or(&[][..], Vec::as_slice);
        runs.get(runs.partition_point(|run| run.end <= x)).is_some_and(|run| run.start <= x)
    }

    /// Whether it has the pixel that a place lies in.
    pub fn covers(&self, place: Point2<f64>) -> bool {
        place.x >= -0.5 && place.y >= -0.5 && self.contains((place.x + 0.5) as u32, (place.y + 0.5) as u32)
    }

    /// Each run's row and columns, from the top left.
    pub fn runs(&self) -> impl Iterator<Item = (u32, Range<u32>)> + '_ {
        self.rows.iter().zip(0..).flat_map(|(runs, y)| runs.iter().map(move |run| (y, run.clone())))
    }

    pub fn pixels(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.runs().flat_map(|(y, run)| run.map(move |x| (x, y)))
    }

    /// In pixels.
    pub fn area(&self) -> u64 {
        self.runs().map(|(_, run)| run.len() as u64).sum()
    }

    /// `None` when it is empty.
    pub fn bounds(&self) -> Option<Frame> {
        let boxes = self.runs().map(|(y, run)| (run.start, y, run.end, y + 1));
        let (left, top, right, bottom) = boxes.reduce(|a, b| (a.0.min(b.0), a.1, a.2.max(b.2), b.3))?;
        Some(Frame { left, top, width: right - left, height: bottom - top })
    }

    /// `None` when it is empty.
    pub fn centroid(&self) -> Option<Point2<f64>> {
        let moment = |(y, run): (u32, Range<u32>)| {
            Point2::new((f64::from(run.start) + f64::from(run.end - 1)) / 2.0, y.into()).coords * run.len() as f64
        };
        Some((self.runs().map(moment).reduce(|a, b| a + b)? / self.area() as f64).into())
    }

    pub fn inverted(&self) -> Self {
        Self { width: self.width, rows: self.rows.iter().map(|runs| gaps(runs, self.width)).collect() }
    }

    /// With the pixels of another mask of the same size.
    pub fn union(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.rows.iter_mut().zip(&other.rows).for_each(|(runs, more)| *runs = merged(runs, more, self.width));
        both
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.without(&other.inverted())
    }

    pub fn without(&self, other: &Self) -> Self {
        self.inverted().union(other).inverted()
    }

    /// The part within a frame, as a mask of the frame's size.
    pub fn cropped(&self, frame: Frame) -> Self {
        let mut part = Self::empty(frame.width, frame.height);
        let shift = |x: u32| x.saturating_sub(frame.left).min(frame.width);
        for (row, runs) in part.rows.iter_mut().zip(self.rows.iter().skip(frame.top as usize)) {
            runs.iter().for_each(|run| add_run(row, shift(run.start)..shift(run.end)));
        }
        part
    }

    /// For the same picture at another size. Each new pixel follows the old one under its centre.
    pub fn resized(&self, width: u32, height: u32) -> Self {
        let column = |x: u32| (f64::from(x) * f64::from(width) / f64::from(self.width) - 0.5).ceil() as u32;
        let row = |y: u32| {
            let old = self.rows.get(((f64::from(y) + 0.5) * self.rows.len() as f64 / f64::from(height)) as usize);
            let mut runs = Vec::new();
            old.into_iter().flatten().for_each(|run| add_run(&mut runs, column(run.start)..column(run.end)));
            runs
        };
        Self { width, rows: (0..height).map(row).collect() }
    }

    /// A byte a pixel, row by row: 255 within and 0 outside.
    pub fn to_alpha(&self) -> Vec<u8> {
        let mut alpha = vec![0; self.width as usize * self.rows.len()];
        for (y, run) in self.runs() {
            alpha[y as usize * self.width as usize..][run.start as usize..run.end as usize].fill(255);
        }
        alpha
    }
}

/// Adds a run that starts no earlier than the last.
fn add_run(runs: &mut Vec<Range<u32>>, run: Range<u32>) {
    match runs.last_mut() {
        _ if run.is_empty() => {}
        Some(last) if run.start <= last.end => last.end = last.end.max(run.end),
        _ => runs.push(run),
    }
}

fn merged(first: &[Range<u32>], second: &[Range<u32>], width: u32) -> Vec<Range<u32>> {
    let mut all = [first, second].concat();
    all.sort_by_key(|run| run.start);
    let mut runs = Vec::new();
    all.into_iter().for_each(|run| add_run(&mut runs, run.start..run.end.min(width)));
    runs
}

fn gaps(runs: &[Range<u32>], width: u32) -> Vec<Range<u32>> {
    let starts = [0].into_iter().chain(runs.iter().map(|run| run.end));
    let ends = runs.iter().map(|run| run.start).chain([width]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn speckled(seed: u64) -> Mask {
        let mut random = fastrand::Rng::with_seed(seed);
        let (width, height, density) = (random.u32(1..24), random.u32(1..24), random.f32());
        let bits: Vec<_> = (0..width * height).map(|_| random.f32() < density).collect();
        Mask::from_fn(width, height, |x, y| bits[(y * width + x) as usize])
    }

    #[test]
    fn set_operations_agree_with_single_pixels() {
        for seed in 0..100 {
            let a = speckled(seed);
            let (width, height) = (a.width(), a.height());
            let b = speckled(seed + 1000).resized(width, height);
            assert_eq!(a.union(&b), Mask::from_fn(width, height, |x, y| a.contains(x, y) || b.contains(x, y)));
            assert_eq!(a.without(&b), Mask::from_fn(width, height, |x, y| a.contains(x, y) && !b.contains(x, y)));
            assert_eq!(a.area() + a.inverted().area(), u64::from(width * height));
            assert_eq!(a.resized(3 * width, 2 * height).resized(width, height), a);
            assert!(a.bounds().is_none_or(|frame| a.cropped(frame).area() == a.area()));
        }
    }
}
