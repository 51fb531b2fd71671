use std::ops::AddAssign;

use nalgebra::{Matrix3, Vector3};

/// A weighted sum of squared distances, as a function of place.
#[derive(Clone, Copy, Default)]
pub struct Quadric {
    square: Matrix3<f64>,
    linear: Vector3<f64>,
    constant: f64,
    pub weight: f64,
}

impl Quadric {
    /// From the plane through `point`. A normal that is not a unit one scales the distance.
    pub fn plane(point: &Vector3<f64>, normal: &Vector3<f64>, weight: f64) -> Self {
        Self::about(point, normal * normal.transpose(), weight)
    }

    pub fn point(point: &Vector3<f64>, weight: f64) -> Self {
        Self::about(point, Matrix3::identity(), weight)
    }

    fn about(point: &Vector3<f64>, shape: Matrix3<f64>, weight: f64) -> Self {
        let pull = shape * point * weight;
        Self { square: shape * weight, linear: -2.0 * pull, constant: pull.dot(point), weight }
    }

    pub fn at(&self, place: &Vector3<f64>) -> f64 {
        ((self.square * place + self.linear).dot(place) + self.constant).max(0.0)
    }
}

impl AddAssign for Quadric {
    fn add_assign(&mut self, other: Self) {
        self.square += other.square;
        self.linear += other.linear;
        self.constant += other.constant;
        self.weight += other.weight;
    }
}
