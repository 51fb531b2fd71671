//! The shape that a tape takes round a set of points, seen from above.

use std::f64::consts::TAU;

use nalgebra::{Point3, Vector3};

const DIRECTIONS: usize = 48;
const STEP: f64 = TAU / DIRECTIONS as f64;

/// The level direction at a bearing: nought is straight ahead, and a quarter turn is the figure's left.
pub(super) fn heading(bearing: f64) -> Vector3<f64> {
    Vector3::new(bearing.sin(), 0.0, bearing.cos())
}

/// A convex outline about an upright axis.
#[derive(Clone)]
pub(super) struct Girdle {
    axis: Point3<f64>,
    headings: [Vector3<f64>; DIRECTIONS],
    /// How far the points reach in each direction.
    reach: [f64; DIRECTIONS],
}

impl Girdle {
    /// A thread's thickness round the axis.
    pub fn about(axis: Point3<f64>) -> Self {
        Self { axis, headings: std::array::from_fn(|k| heading(STEP * k as f64)), reach: [0.001; DIRECTIONS] }
    }

    pub fn take_in(&mut self, point: &Point3<f64>) {
        let offset = point - self.axis;
        self.reach.iter_mut().zip(&self.headings).for_each(|(reach, heading)| *reach = reach.max(heading.dot(&offset)));
    }

    /// By Cauchy's formula.
    pub fn girth(&self, gap: f64) -> f64 {
        STEP * self.reach.iter().sum::<f64>() + TAU * gap
    }

    /// From the axis to `gap` outside the outline, in a level direction.
    pub fn radius(&self, towards: &Vector3<f64>, gap: f64) -> f64 {
        let limits = self
            .reach
            .iter()
            .zip(&self.headings)
            .map(|(reach, heading)| (reach + gap) / heading.dot(towards).max(1e-9));
        limits.fold(f64::INFINITY, f64::min)
    }

    /// Turns a share of the way round the outline, from straight ahead, into a bearing.
    pub fn bearings(&self, gap: f64) -> impl Fn(f64) -> f64 + use<> {
        let corner = |k: usize| self.headings[k % DIRECTIONS] * self.radius(&self.headings[k % DIRECTIONS], gap);
        let mut reached = vec![0.0];
        for k in 0..DIRECTIONS {
            reached.push(reached[k] + (corner(k + 1) - corner(k)).norm());
        }
        move |share: f64| {
            let distance = share.rem_euclid(1.0) * reached[DIRECTIONS];
            let k = reached.partition_point(|&at| at <= distance).clamp(1, DIRECTIONS) - 1;
            STEP * (k as f64 + (distance - reached[k]) / (reached[k + 1] - reached[k]))
        }
    }
}
