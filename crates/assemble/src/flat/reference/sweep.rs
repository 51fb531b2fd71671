//! Correlates a coarse copy of a piece with the whole picture at every turn, by Fourier transforms.

use std::f32::consts::TAU;

use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::fourier::{Direction, transformed};

use super::climb::Lie;
use super::field::{Marks, product, turned};
use super::levels::PIECE_CELLS;
use crate::flat::motion::Planar;
use crate::flat::plane::Plane;
use crate::ranking::{best_first, distinct};

/// A coarse cell is so many fine ones wide.
pub const COARSENING: f32 = 2.5;
/// Half a step moves a piece's rim by about a coarse cell.
const TURNS: usize = 48;
/// So many places are kept at each turn.
const PEAKS: usize = 6;
/// Peaks this near, in fine cells and in radians, would climb to one place.
const SAME_PEAK: (f32, f32) = (6.0, 0.3);
/// A piece's width, in coarse cells.
const PIECE: usize = (PIECE_CELLS / COARSENING) as usize;

pub struct Spectra {
    /// Of the transform, which leaves room for a piece to hang over the edge.
    size: [usize; 2],
    /// Of the lines, and of the strength and the tone together. They are transposed.
    parts: [Vec<Planar>; 2],
    /// What evens out the picture's power round each cell.
    gains: Plane<1>,
}

fn parts_of(marks: Marks) -> [Planar; 2] {
    [Planar::new(marks[0], marks[1]), Planar::new(marks[2], marks[3])]
}

impl Spectra {
    pub fn of(field: &Plane<5>) -> Self {
        let coarse = field.resampled(COARSENING);
        let size = [coarse.width, coarse.height].map(|side| (side + PIECE * 2 / 3).next_multiple_of(16));
        let part = |part: usize| {
            let cell = |at: usize| parts_of(coarse.cell(at % size[0], at / size[0]))[part];
            transformed((0..size[0] * size[1]).map(cell).collect(), size, Direction::Forward)
        };
        let powers = coarse.map(|marks| [product(&marks, &marks)]);
        let floor = 0.3 * powers.total()[0] / powers.cells.len() as f32 + 1e-9;
        let gains = powers.boxed(PIECE / 2).map(|[power]| [(power.max(0.0) + floor).sqrt().recip()]);
        Self { size, parts: [0, 1].map(part), gains }
    }

    /// The best places, in fine cells. The piece and its middle are in coarse ones.
    pub fn sweep(
        &self,
        piece: &Plane<5>,
        middle: Planar,
        is_over: bool,
        count: usize,
        progress: &Progress,
    ) -> Result<Vec<Lie>, Cancelled> {
        let mut all = Vec::new();
        for turn in (0..TURNS).map(|step| step as f32 * TAU / TURNS as f32) {
            progress.check()?;
            let peaks = self.peaks(&self.correlation(piece, middle, Planar::cis(turn), is_over));
            let lie = |(likeness, cell): (f32, Planar)| Lie {
                middle: cell * COARSENING,
                turn,
                stretch: 1.0,
                is_over,
                likeness,
            };
            all.extend(peaks.into_iter().map(lie));
        }
        let ranked = best_first(all, |lie| lie.likeness.into());
        Ok(distinct(ranked, count, |known, lie| known.is_near(lie, SAME_PEAK.0, SAME_PEAK.1)))
    }

    /// For the piece's middle on each cell.
    fn correlation(&self, piece: &Plane<5>, middle: Planar, turn: Planar, is_over: bool) -> Vec<Planar> {
        let [width, height] = self.size;
        let far = Planar::new(piece.width as f32 - middle.re, piece.height as f32 - middle.im);
        let reach = far.re.max(middle.re).hypot(far.im.max(middle.im)) as isize;
        let mut laid = [0, 1].map(|_| vec![Planar::ZERO; width * height]);
        for (x, y) in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y))) {
            let place = Planar::new(x as f32, y as f32) * turn.conj();
            let marks = piece.at(middle + if is_over { -place.conj() } else { place });
            if marks[4] > 0.0 {
                let at = y.rem_euclid(height as isize) as usize * width + x.rem_euclid(width as isize) as usize;
                laid.iter_mut().zip(parts_of(turned(marks, turn, is_over))).for_each(|(laid, part)| laid[at] += part);
            }
        }
        // The forward transform of the conjugate has the same real part as the inverse.
        let [mut sum, other] = laid.map(|laid| transformed(laid, self.size, Direction::Forward));
        for ((sum, other), (first, second)) in sum.iter_mut().zip(other).zip(self.parts[0].iter().zip(&self.parts[1])) {
            *sum = *sum * first.conj() + other * second.conj();
        }
        transformed(sum, [height, width], Direction::Forward)
    }

    fn peaks(&self, correlation: &[Planar]) -> Vec<(f32, Planar)> {
        let value = |x: usize, y: usize| correlation[y * self.size[0] + x].re * self.gains.cell(x, y)[0];
        let mut peaks = Vec::<(f32, Planar)>::with_capacity(PEAKS + 1);
        for y in 0..self.gains.height {
            for x in 0..self.gains.width {
                let own = value(x, y);
                let is_peak =
                    || (0..9).all(|at| value((x + at % 3).saturating_sub(1), (y + at / 3).saturating_sub(1)) <= own);
                if own > peaks.get(PEAKS - 1).map_or(0.0, |last| last.0) && is_peak() {
                    peaks.insert(peaks.partition_point(|peak| peak.0 >= own), (own, Planar::new(x as f32, y as f32)));
                    peaks.truncate(PEAKS);
                }
            }
        }
        peaks
    }
}
