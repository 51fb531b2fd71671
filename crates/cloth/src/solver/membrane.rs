//! Stretch and shear of woven cloth: ½A[k₁(|Fu|−1)² + k₂(|Fv|−1)² + G(Fu·Fv)²], with u along the warp.

use fearless_simd::prelude::*;

use super::sheet::Face;
use super::stiffness::Stiffness;
use crate::lanes::{Row, Wide, Wide3};

/// A face is stiffened until its load alone would strain it by no more than this: warp, weft and shear.
const GIVE: [f32; 3] = [0.02, 0.02, 0.05];
/// The most that a face's stiffness changes at one tuning. Faster would jolt the cloth.
const STIFFENING: f32 = 1.5;
const SOFTENING: f32 = 0.93;
/// A multiplier stops once its face's strain is this near the true one. Chasing the last of it would only shift load
/// from one fold to the next, for a very long time.
const STRAIN_TOLERANCE: f32 = 0.0005;

/// For sixteen faces. Triples are warp, weft and shear.
#[derive(Clone, Default)]
pub struct Membrane {
    /// Fu and Fv as sums of the two sides that leave corner 0.
    threads: [[Row; 2]; 2],
    area: Row,
    stiffness: [Row; 3],
    /// The part of the stress that the multipliers have taken up.
    taken_up: [Row; 3],
}

struct Deformation<S: Simd> {
    threads: [Wide3<S>; 2],
    lengths: [Wide<S>; 2],
    /// Leaving out the stiffness that also acts in compression.
    stresses: [Wide<S>; 3],
}

impl Membrane {
    pub fn set(&mut self, lane: usize, face: &Face, stiffness: &Stiffness) {
        let (one, other) = (face.flat[1] - face.flat[0], face.flat[2] - face.flat[0]);
        let inverse = [[other.y, -one.y], [-other.x, one.x]];
        for (row, value) in self.threads.as_flattened_mut().iter_mut().zip(inverse.as_flattened()) {
            row.0[lane] = value / one.perp(&other);
        }
        self.area.0[lane] = face.area();
        for (row, softest) in self.stiffness.iter_mut().zip(stiffness.softest) {
            row.0[lane] = softest;
        }
    }

    #[inline(always)]
    fn deformation<S: Simd>(&self, simd: S, corners: &[Wide3<S>; 3]) -> Deformation<S> {
        let (one, other) = (corners[1] - corners[0], corners[2] - corners[0]);
        let warp = (one * self.threads[0][0].load(simd)).plus(other, self.threads[0][1].load(simd));
        let weft = (one * self.threads[1][0].load(simd)).plus(other, self.threads[1][1].load(simd));
        let lengths = [warp.norm_squared().max(1e-6).sqrt(), weft.norm_squared().max(1e-6).sqrt()];
        let mut stresses = [lengths[0] - 1.0, lengths[1] - 1.0, warp.dot(weft)];
        for (way, stress) in stresses.iter_mut().enumerate() {
            *stress = stress.mul_add(self.stiffness[way].load(simd), self.taken_up[way].load(simd));
        }
        Deformation {
            threads: [warp, weft],
            lengths,
            stresses: [stresses[0].max(0.0), stresses[1].max(0.0), stresses[2]],
        }
    }

    /// The forces on the corners. The multipliers move by the share `take_up` towards the fabric's true law.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, corners: &[Wide3<S>; 3], law: &Stiffness, take_up: f32) -> [Wide3<S>; 3] {
        let Deformation { threads, lengths, stresses } = self.deformation(simd, corners);
        for (way, &stress) in stresses.iter().enumerate() {
            let (stiffness, taken_up) = (self.stiffness[way].load(simd), self.taken_up[way].load(simd));
            let lack = stress.mul_sub(stiffness.mul_add(-law.firmest[way].recip(), 1.0), taken_up);
            let tolerated = stiffness * STRAIN_TOLERANCE;
            self.taken_up[way].store((lack - lack.min(tolerated).max(-tolerated)).mul_add(take_up, taken_up));
        }
        let area = -self.area.load(simd);
        let mut pulls = threads;
        for way in 0..2 {
            let tension = (lengths[way] - 1.0).mul_add(law.compression, stresses[way]);
            pulls[way] = (threads[way] * (area * tension / lengths[way])).plus(threads[1 - way], area * stresses[2]);
        }
        let one = (pulls[0] * self.threads[0][0].load(simd)).plus(pulls[1], self.threads[1][0].load(simd));
        let other = (pulls[0] * self.threads[0][1].load(simd)).plus(pulls[1], self.threads[1][1].load(simd));
        [(one + other) * Wide::splat(simd, -1.0), one, other]
    }

    /// Suits each face's stiffness to its load, and returns a Gershgorin bound on the stiffness at each corner.
    #[inline(always)]
    pub fn tune<S: Simd>(&mut self, simd: S, corners: &[Wide3<S>; 3], law: &Stiffness) -> [Wide<S>; 3] {
        let mut tuned = self.deformation(simd, corners).stresses;
        for (way, value) in tuned.iter_mut().enumerate() {
            let now = self.stiffness[way].load(simd);
            let wanted = (value.abs() * GIVE[way].recip()).min(now * STIFFENING).max(now * SOFTENING);
            *value = wanted.min(law.firmest[way]).max(law.softest[way]);
            self.stiffness[way].store(*value);
        }
        let (warp, weft, shear) = (tuned[0] + law.compression, tuned[1] + law.compression, tuned[2] * 2.0);
        let (mut along, across) = (self.leverage(simd, 0), self.leverage(simd, 1));
        for (along, across) in along.iter_mut().zip(across) {
            *along = (warp * *along + shear * across).max(weft * across + shear * *along);
        }
        along
    }

    /// How strongly each corner's movement strains one system of threads.
    #[inline(always)]
    fn leverage<S: Simd>(&self, simd: S, way: usize) -> [Wide<S>; 3] {
        let (one, other) = (self.threads[way][0].load(simd), self.threads[way][1].load(simd));
        let total = ((one + other).abs() + one.abs() + other.abs()) * self.area.load(simd);
        [(one + other).abs() * total, one.abs() * total, other.abs() * total]
    }
}
