//! Places and rigid motions in the plane, as complex numbers.

use std::ops::Mul;

use nalgebra::{Complex, Vector3};

use crate::Pose;

/// A place, a step or a turn.
pub type Planar = Complex<f32>;

pub fn dot(one: Planar, other: Planar) -> f32 {
    one.re * other.re + one.im * other.im
}

pub fn cross(one: Planar, other: Planar) -> f32 {
    one.re * other.im - one.im * other.re
}

/// Several times quicker than `norm`, which guards against overflow.
pub fn length(step: Planar) -> f32 {
    step.norm_sqr().sqrt()
}

pub fn unit(step: Planar) -> Planar {
    let length = length(step);
    if length > 1e-12 { step / length } else { Planar::ONE }
}

pub fn in_space(step: Planar) -> Vector3<f64> {
    Vector3::new(step.re.into(), step.im.into(), 0.0)
}

pub fn in_plane(step: Vector3<f64>) -> Planar {
    Planar::new(step.x as f32, step.y as f32)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub turn: Planar,
    pub shift: Planar,
}

impl Motion {
    /// The motion with this turn that takes one place to another.
    pub fn taking(from: Planar, to: Planar, turn: Planar) -> Self {
        Self { turn, shift: to - turn * from }
    }

    pub fn inverse(self) -> Self {
        Self { turn: self.turn.conj(), shift: -self.shift * self.turn.conj() }
    }

    /// Whether another puts a place within `reach` of where this does, and turns by less than `radians` more.
    pub fn is_near(self, other: Self, place: Planar, reach: f32, radians: f32) -> bool {
        (self.turn - other.turn).norm_sqr() < radians * radians
            && (self * place - other * place).norm_sqr() < reach * reach
    }

    /// With lengths multiplied by `scale`.
    pub fn pose(self, scale: f64) -> Pose {
        Pose::new(in_space(self.shift) * scale, Vector3::z() * f64::from(self.turn.arg()))
    }

    /// What a pose does to the plane, with lengths divided by `scale`.
    pub fn of(pose: &Pose, scale: f64) -> Self {
        Self { turn: unit(in_plane(pose * Vector3::x())), shift: in_plane(pose.translation.vector / scale) }
    }
}

impl Mul<Planar> for Motion {
    type Output = Planar;

    fn mul(self, place: Planar) -> Planar {
        self.turn * place + self.shift
    }
}

impl Mul for Motion {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self { turn: self.turn * first.turn, shift: self * first.shift }
    }
}
