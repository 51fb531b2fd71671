//! Sixteen numbers, or vectors, at a time, on whatever SIMD the processor has.
//!
//! Everything that touches a [`Wide`] must be inlined into a `dispatch!`, so kernels use plain loops and no closures.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16};
use nalgebra::Vector3;

pub const LANES: usize = 16;

pub type Wide<S> = f32x16<S>;
pub type Vector = Vector3<f32>;
/// A vector with a fourth number, which is how one is moved in a single instruction.
pub type Quad = [f32; 4];

/// One number for each lane, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Row(pub [f32; LANES]);

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Wide<S>) {
        value.store_array(&mut self.0);
    }
}

/// One vector for each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rows(pub [Row; 3]);

impl Rows {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide3<S> {
        Wide3 { x: self.0[0].load(simd), y: self.0[1].load(simd), z: self.0[2].load(simd) }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Wide3<S>) {
        self.0[0].store(value.x);
        self.0[1].store(value.y);
        self.0[2].store(value.z);
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vector {
        Vector::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vector) {
        [self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]] = [value.x, value.y, value.z];
    }
}

#[derive(Clone, Copy)]
pub struct Wide3<S: Simd> {
    pub x: Wide<S>,
    pub y: Wide<S>,
    pub z: Wide<S>,
}

impl<S: Simd> Wide3<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vector) -> Self {
        Self { x: Wide::splat(simd, value.x), y: Wide::splat(simd, value.y), z: Wide::splat(simd, value.z) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Wide<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn norm_squared(self) -> Wide<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    /// `self + other * factor`.
    #[inline(always)]
    pub fn plus(self, other: Self, factor: Wide<S>) -> Self {
        Self {
            x: other.x.mul_add(factor, self.x),
            y: other.y.mul_add(factor, self.y),
            z: other.z.mul_add(factor, self.z),
        }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    /// The same direction, and no longer than `limit`.
    #[inline(always)]
    pub fn capped(self, limit: Wide<S>) -> Self {
        self * (limit / self.norm_squared().max(1e-30).sqrt()).min(1.0)
    }

    /// Turns sixteen quads, four to a row, into their vectors and their fourth numbers.
    #[inline(always)]
    pub fn from_quads(rows: [Wide<S>; 4]) -> (Self, Wide<S>) {
        let (low, high) = (rows[0].deinterleave(rows[1]), rows[2].deinterleave(rows[3]));
        let ((x, z), (y, fourth)) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
        (Self { x, y, z }, fourth)
    }

    #[inline(always)]
    pub fn to_quads(self, fourth: Wide<S>) -> [Quad; LANES] {
        let (even, odd) = (self.x.interleave(self.z), self.y.interleave(fourth));
        let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        bytemuck::cast([*low.0, *low.1, *high.0, *high.1])
    }

    #[inline(always)]
    pub fn gather(simd: S, points: &[Quad], indices: &[u32; LANES]) -> Self {
        #[inline(always)]
        fn four<S: Simd>(simd: S, points: &[Quad], indices: &[u32]) -> Wide<S> {
            let low = f32x4::load_array(simd, points[indices[0] as usize]).combine(points[indices[1] as usize]);
            low.combine(f32x4::load_array(simd, points[indices[2] as usize]).combine(points[indices[3] as usize]))
        }
        let (first, second) = (four(simd, points, &indices[..4]), four(simd, points, &indices[4..8]));
        Self::from_quads([first, second, four(simd, points, &indices[8..12]), four(simd, points, &indices[12..])]).0
    }

    /// Adds each lane to the sum that its index names. Indices may repeat.
    #[inline(always)]
    pub fn scatter(self, simd: S, fourth: Wide<S>, sums: &mut [Quad], indices: &[u32; LANES]) {
        let quads = self.to_quads(fourth);
        for lane in 0..LANES {
            let sum = &mut sums[indices[lane] as usize];
            (f32x4::load_array(simd, *sum) + f32x4::load_array(simd, quads[lane])).store_array(sum);
        }
    }

    /// From the nearest point of the segment that runs from the origin to `along`, to `self`.
    #[inline(always)]
    pub fn off_segment(self, along: Self) -> Self {
        self.plus(along, -(self.dot(along) / along.norm_squared().max(1e-20)).max(0.0).min(1.0))
    }

    /// The squared distance to the triangle whose corners are the origin, `one` and `other`.
    #[inline(always)]
    pub fn distance_squared_to_triangle(self, one: Self, other: Self) -> Wide<S> {
        let normal = one.cross(other);
        let (size, height) = (normal.norm_squared(), self.dot(normal));
        let (u, v) = (self.dot(other.cross(normal)), self.dot(normal.cross(one)));
        let to_sides = self.off_segment(one).norm_squared().min(self.off_segment(other).norm_squared());
        let to_rim = to_sides.min((self - one).off_segment(other - one).norm_squared());
        u.min(v).min(size - u - v).simd_gt(0.0).select(height * height / size, to_rim)
    }
}

impl<S: Simd> Add for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<Wide<S>> for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Wide<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// The lanes whose bits are set, lowest first.
pub struct SetLanes(pub u64);

impl Iterator for SetLanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % LANES);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

pub fn vector_of(quad: &Quad) -> Vector {
    Vector::new(quad[0], quad[1], quad[2])
}
