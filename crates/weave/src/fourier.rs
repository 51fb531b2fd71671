//! Power spectra of square tiles.

use std::f32::consts::PI;

use selvedge_imaging::fourier::{Complex32, Direction, transformed};

use crate::plane::{Plane, mean, or_zero};

pub struct Fourier {
    side: usize,
}

/// The power at each whole number of cycles a tile. It repeats beyond half the side.
pub struct Power {
    side: usize,
    /// Column by column.
    values: Vec<f32>,
}

impl Fourier {
    /// The side is a power of two.
    pub fn new(side: usize) -> Self {
        Self { side }
    }

    pub fn silence(&self) -> Power {
        Power { side: self.side, values: vec![0.0; self.side * self.side] }
    }

    /// Of the waves in one whole tile that hold so much power (Parseval's theorem).
    pub fn variance(&self, power: f32) -> f32 {
        let window: f32 = taper(self.side, true).iter().map(|weight| weight * weight).sum();
        power / (self.side as f32 * window).powi(2)
    }

    /// Adds the power of a tile no larger than the side: one plane, or a real and an imaginary one.
    pub fn add(&self, tile: &[Plane], power: &mut Power) {
        let side = self.side;
        let [across, down] = [tile[0].width, tile[0].height()].map(|length| taper(length, length == side));
        let mut rows = vec![Complex32::ZERO; side * side];
        for (part, unit) in tile.iter().zip([Complex32::ONE, Complex32::I]) {
            let level = mean(part.values.iter().step_by(5).copied());
            for (y, (row, down)) in rows.chunks_mut(side).zip(&down).enumerate() {
                for ((out, value), across) in row.iter_mut().zip(part.row(y)).zip(&across) {
                    *out += unit * (or_zero(value - level) * across * down);
                }
            }
        }
        let columns = transformed(rows, [side, side], Direction::Forward);
        power.values.iter_mut().zip(&columns).for_each(|(sum, wave)| *sum += wave.norm_sqr());
    }
}

/// A tile that is cut short has few threads to spare, and is tapered less.
fn taper(length: usize, is_whole: bool) -> Vec<f32> {
    let arch = |at: usize| (PI * (at as f32 + 0.5) / length as f32).sin().max(0.0);
    (0..length).map(arch).map(|arch| if is_whole { arch * arch.sqrt() } else { arch }).collect()
}

impl Power {
    pub fn total(&self) -> f32 {
        self.values.iter().sum()
    }

    pub fn bin(&self, x: i32, y: i32) -> f32 {
        self.values[(x as usize & (self.side - 1)) * self.side + (y as usize & (self.side - 1))]
    }

    /// Between bins.
    pub fn at(&self, x: f32, y: f32) -> f32 {
        let (x, y) = (x + self.side as f32, y + self.side as f32);
        let (left, top) = (x as i32, y as i32);
        let row = |y| self.bin(left, y) + (self.bin(left + 1, y) - self.bin(left, y)) * (x - left as f32);
        row(top) + (row(top + 1) - row(top)) * (y - top as f32)
    }
}
