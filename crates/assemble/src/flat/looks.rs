//! What the cloth looks like along a piece's edge.

use super::motion::{Planar, dot, length, unit};
use super::plane::{Plane, add, plain};
use super::rim::RimPoint;
use super::view::{Grid, View};

/// Lightness, and two of hue.
pub type Colour = [f32; 3];
/// How far lines are followed in from the edge: along the grain, and along whatever way they run just there.
const GRAIN_REACH: i32 = 14;
const LINE_REACH: i32 = 7;
pub const BAND_STEP: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Look {
    /// On the very edge, just within it, and widely round it: each less the piece's mean.
    pub colours: [Colour; 3],
    /// Fine detail, in the piece's contrasts: just here, and averaged along each grain and along `line`.
    pub details: [Colour; 4],
    /// The way lines run here, with its angle doubled. It is short where they run every way.
    pub line: Planar,
    /// The logarithm of the contrast here over the piece's.
    pub busyness: f32,
    /// The surface's tilt, in the piece's usual tilts, which is how its normal leans.
    pub slope: Planar,
}

/// Sums over the whole piece.
#[derive(Clone, Copy)]
pub struct Palette {
    pub mean: Colour,
    /// The deviation of each part of the colour, and of its detail.
    pub spread: Colour,
    pub detail: Colour,
    /// Whether there are light marks on a dark ground or dark on light.
    pub skew: f32,
}

/// The piece's colours on a grid of one cell a unit.
pub struct Canvas {
    sharp: Plane<4>,
    sharp_grid: Grid,
    near: Plane<4>,
    wide: Plane<4>,
    detail: Plane<4>,
    /// The structure tensor's two free parts and its trace.
    lines: Plane<4>,
    relief: Option<(Plane<2>, f32)>,
    pub palette: Palette,
}

pub fn colour(cell: [f32; 4]) -> Colour {
    let [one, two, three, _] = plain(cell);
    [one, two, three]
}

impl Canvas {
    /// `scale` is units a pixel.
    pub fn new(view: &View, scale: f32) -> Self {
        let (sharp, sharp_grid) = (view.colours(), view.colour_grid.scaled(scale));
        let even = sharp.resampled(1.0 / sharp_grid.step);
        let (near, wide) = (even.boxed(1), even.blurred(6));
        let detail = even.less(&wide);
        let mean = colour(even.total());
        let moments = |plane: &Plane<4>, about: Colour, power: i32| {
            let raised = |cell: [f32; 4]| {
                [0, 1, 2, 3]
                    .map(|at| cell[3] * about.get(at).map_or(1.0, |about| (plain(cell)[at] - about).powi(power)))
            };
            colour(plane.map(raised).total())
        };
        let deviation = |plane, about| moments(plane, about, 2).map(|variance| (variance + 1e-5).sqrt());
        let (spread, fine) = (deviation(&near, mean), deviation(&detail, [0.0; 3]));

        let palette = Palette { mean, spread, detail: fine, skew: moments(&detail, [0.0; 3], 3)[0] / fine[0].powi(3) };
        let relief = view.heights.as_ref().map(|heights| {
            let even = heights.resampled(1.0 / sharp_grid.step);
            let relief = even.boxed(1).less(&even.blurred(8));
            let [_, _, steepness, _] = plain(tensors(&relief).total());
            (relief, steepness.sqrt() + f32::MIN_POSITIVE)
        });
        Self { lines: tensors(&even).blurred(3), sharp, sharp_grid, near, wide, detail, relief, palette }
    }

    pub fn look(&self, RimPoint { place, normal }: RimPoint, grain: [Planar; 2]) -> Look {
        let Palette { mean, detail, .. } = self.palette;
        let (within, contrast) = (place - self.sharp_grid.first - normal * 1.5, super::tally::norm(detail));
        // Wherever the cloth begins, its first cells count most.
        let mut edge = [0.0; 4];
        for (depth, share) in [(0.0, 30.0), (1.0, 10.0), (2.0, 2.0), (3.0, 0.4), (5.0, 0.1)] {
            add(&mut edge, &self.sharp.at(self.sharp_grid.cell_at(place) - normal * depth), share);
        }
        let relative = |mut cell: [f32; 4]| {
            let weight = cell[3];
            add(&mut cell, &[mean[0], mean[1], mean[2], 0.0], -weight);
            colour(cell)
        };
        let [across, oblique, busyness, _] = plain(self.lines.at(within));
        let line = Planar::new(-across, -oblique) / (busyness.abs() + 1e-5);
        let streak = |way: Planar, reach: i32| {
            let mut sum = [0.0; 4];
            let way = if dot(way, normal) > 0.0 { -way } else { way };
            for step in -reach / 2..=reach {
                add(
                    &mut sum,
                    &self.detail.at(within + way * step as f32),
                    1.0 - step.abs() as f32 / (reach + 1) as f32,
                );
            }
            colour(sum).map(|part| part / contrast)
        };
        Look {
            colours: [edge, self.near.at(within), self.wide.at(within)].map(relative),
            details: [
                streak(-normal, 2),
                streak(grain[0], GRAIN_REACH),
                streak(grain[1], GRAIN_REACH),
                streak(halved(line), LINE_REACH),
            ],
            line,
            busyness: (busyness.abs() / (contrast * contrast) + 0.02).ln(),
            slope: self.slope(within - normal),
        }
    }

    fn slope(&self, cell: Planar) -> Planar {
        let Some((relief, usual)) = &self.relief else { return Planar::ZERO };
        let rise = |way: Planar| plain(relief.at(cell + way))[0] - plain(relief.at(cell - way))[0];
        Planar::new(rise(Planar::ONE), rise(Planar::I)) / (2.0 * usual)
    }

    /// The colour of each strip that runs one way right through the piece. The middle strip is at its centre.
    pub fn bands(&self, way: Planar, radius: f32) -> Vec<[f32; 4]> {
        let half = (radius / BAND_STEP) as usize + 2;
        let mut bands = Plane::<4>::blank(2 * half + 1, 1);
        for (y, row) in self.near.cells.chunks(self.near.width).enumerate() {
            for (x, cell) in row.iter().enumerate().filter(|(_, cell)| cell[3] > 0.01) {
                let across = dot(self.sharp_grid.first + Planar::new(x as f32, y as f32), way * Planar::I);
                add(&mut bands.cells[((across / BAND_STEP + half as f32 + 0.5) as usize).min(2 * half)], cell, 1.0);
            }
        }
        bands.less(&bands.blurred(8).map(|cell| cell.map(|value| value * 289.0))).cells
    }
}

/// The direction whose doubled angle is given.
pub fn halved(doubled: Planar) -> Planar {
    if doubled.re > 0.0 { unit(doubled + length(doubled)) } else { unit(length(doubled) - doubled) * Planar::I }
}

/// Of each block of four cells that are all cloth.
pub fn tensors<const N: usize>(plane: &Plane<N>) -> Plane<4> {
    let values = plane.map(plain);
    Plane::from_fn(plane.width, plane.height, |x, y| {
        let block = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
        let weight = block.iter().map(|&(x, y)| plane.cell(x, y)[N - 1]).fold(1.0, f32::min).max(0.0);
        let mut sum = [0.0, 0.0, 0.0, weight];
        if weight > 0.0 {
            let [a, b, c, d] = block.map(|(x, y)| values.cell(x, y));
            for at in 0..N - 1 {
                let slope = Planar::new(b[at] + d[at] - a[at] - c[at], c[at] + d[at] - a[at] - b[at]) / 2.0;
                add(&mut sum, &[(slope * slope).re, (slope * slope).im, slope.norm_sqr(), 0.0], weight);
            }
        }
        sum
    })
}
