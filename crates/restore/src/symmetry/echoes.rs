//! Repeats of one neighbourhood. Figures that a weaver spaced by eye come again, but by no one step.

use nalgebra::{Matrix2, Point2, Vector2};

use super::correlation::{Correlation, Spectra};
use super::{Symmetries, Symmetry};
use crate::canvas::{pixel, to_level, zoom};

/// The rest of the cloth does not vouch for an echo, so it must agree better than a symmetry of the whole.
const LEAST_AGREEMENT: f32 = 0.4;
/// Of each way round.
const MOST: usize = 4;

pub struct Echoes<'a> {
    symmetries: &'a Symmetries,
    whole: Spectra,
    /// Of a neighbourhood, in the motifs' pixels.
    side: u32,
}

impl<'a> Echoes<'a> {
    /// For square neighbourhoods, with a side of so many of the finest pixels.
    pub fn new(symmetries: &'a Symmetries, side: f32) -> Self {
        let side = (side / zoom(symmetries.motif_level)).ceil() as u32;
        Self { symmetries, whole: Spectra::of(&symmetries.motifs, (side, side)), side }
    }

    /// As it is, and mirrored across and down the picture.
    pub fn around(&self, centre: Point2<f32>) -> Vec<Symmetry> {
        let (level, motifs) = (self.symmetries.motif_level, &self.symmetries.motifs);
        let corner = pixel(to_level(centre, level)).map(|along| along - self.side as i32 / 2);
        let window = motifs.window(corner, self.side);
        let search = |scales: [f32; 2]| {
            let linear = Matrix2::from_diagonal(&scales.into());
            let (turned, shift) = window.turned(&linear);
            let origin = linear * (Vector2::from(corner).cast() + shift);
            let peaks = Correlation::with(&turned, &self.whole).peaks(self.symmetries.coherence_area).into_iter();
            let is_elsewhere = move |shift: &Vector2<f32>| scales != [1.0; 2] || shift.norm() > 1.5;
            let found = peaks.map(move |peak| (peak.shift - origin, peak.agreement));
            let kept = found.filter(move |(shift, agreement)| *agreement >= LEAST_AGREEMENT && is_elsewhere(shift));
            kept.take(MOST).map(move |(shift, agreement)| Symmetry { linear, shift, agreement }.seen_at(level))
        };
        [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0]].into_iter().flat_map(search).collect()
    }
}
