//! Smooth, seeded randomness in space.

use nalgebra::{Matrix3, Point3};

const SIDE: usize = 32;
const VOICES: usize = 16;

pub struct Grain {
    values: Box<[f32; SIDE * SIDE * SIDE]>,
    /// Each voice has its lattice turned its own way, so that no direction is favoured.
    turns: [Matrix3<f32>; VOICES],
}

impl Grain {
    pub fn new(random: &mut fastrand::Rng) -> Self {
        let mut values = Box::new([0.0; SIDE * SIDE * SIDE]);
        values.fill_with(|| (random.f32() + random.f32() - 1.0) * 3.8);
        Self { values, turns: [(); VOICES].map(|()| super::any_turn(random).to_rotation_matrix().into_inner().cast()) }
    }

    /// With a standard deviation of about 1, and features about `size` across. Each `voice` is unrelated to the others.
    pub fn at(&self, place: &Point3<f32>, size: f32, voice: u32) -> f32 {
        let hash = voice.wrapping_mul(0x9E37_79B9) as usize;
        let at = (self.turns[hash >> 28] * place.coords / size).add_scalar(1024.0 + (hash & 255) as f32 / 256.0);
        let cell = at.map(|value| value as i32);
        let share = (at - cell.cast()).map(|share| share * share * (3.0 - 2.0 * share));
        let index =
            |axis: usize, step: usize| (cell[axis] as usize).wrapping_add(step + (hash >> (12 + 5 * axis))) % SIDE;
        let mix = |[a, b]: [f32; 2], share: f32| a + (b - a) * share;
        let row =
            |y, z| mix([0, 1].map(|x| self.values[(index(2, z) * SIDE + index(1, y)) * SIDE + index(0, x)]), share.x);
        mix([0, 1].map(|z| mix([row(0, z), row(1, z)], share.y)), share.z)
    }

    /// With finer and finer detail. Each octave is half as wide, and `gain` times as high.
    pub fn rough(&self, place: &Point3<f32>, size: f32, octaves: u32, gain: f32, voice: u32) -> f32 {
        let octave = |step: u32| self.at(place, size / (1 << step) as f32, voice.wrapping_add(7919 * step));
        (0..octaves).rev().fold(0.0, |finer, step| octave(step) + gain * finer)
    }
}
