use nalgebra::{Point2, Vector2};

use crate::check::TOUCH_M;

/// A line of short straight steps, on which a place is named by its share of the whole length.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    points: Vec<Point2<f64>>,
    /// The distance from the start to each point.
    reached: Vec<f64>,
}

impl Track {
    /// Needs two points or more.
    pub(crate) fn new(points: Vec<Point2<f64>>) -> Self {
        let mut reached = vec![0.0];
        for (index, pair) in points.windows(2).enumerate() {
            reached.push(reached[index] + (pair[1] - pair[0]).norm());
        }
        Self { points, reached }
    }

    /// Both ends included.
    pub fn points(&self) -> &[Point2<f64>] {
        &self.points
    }

    pub fn length(&self) -> f64 {
        self.reached[self.reached.len() - 1]
    }

    pub fn at(&self, share: f64) -> Point2<f64> {
        let (step, part) = self.step_and_part(share);
        self.points[step].lerp(&self.points[step + 1], part)
    }

    /// The points from one share to another, either way, with both ends.
    pub fn part(&self, from: f64, to: f64) -> Vec<Point2<f64>> {
        let within = from.min(to) * self.length() + TOUCH_M..from.max(to) * self.length() - TOUCH_M;
        let between = self.points.iter().zip(&self.reached).filter(|(_, reached)| within.contains(reached));
        let mut points: Vec<_> = between.map(|(point, _)| *point).collect();
        if from > to {
            points.reverse();
        }
        [vec![self.at(from)], points, vec![self.at(to)]].concat()
    }

    /// The shares of this line at which the other crosses or touches it.
    pub(crate) fn crossings(&self, other: &Self) -> Vec<f64> {
        let mut shares = Vec::new();
        for (&[a, b], reached) in self.points.array_windows().zip(&self.reached) {
            for &[c, d] in other.points.array_windows() {
                let turn = (b - a).perp(&(d - c));
                let parts = [(c - a).perp(&(d - c)) / turn, (c - a).perp(&(b - a)) / turn];
                let is_across = turn.abs() > 1e-6 * (b - a).norm() * (d - c).norm();
                if is_across && parts.iter().all(|part| (-1e-9..=1.0 + 1e-9).contains(part)) {
                    shares.push(((reached + parts[0] * (b - a).norm()) / self.length()).clamp(0.0, 1.0));
                }
            }
        }
        shares
    }

    /// The step that a share falls in, and how much of that step is behind it.
    pub(crate) fn step_and_part(&self, share: f64) -> (usize, f64) {
        let step = self.step_at(share);
        let length = (self.reached[step + 1] - self.reached[step]).max(f64::MIN_POSITIVE);
        (step, ((share * self.length() - self.reached[step]) / length).clamp(0.0, 1.0))
    }

    /// The way the line runs there, as a unit vector.
    pub fn heading(&self, share: f64) -> Vector2<f64> {
        let step = self.step_at(share);
        (self.points[step + 1] - self.points[step]).try_normalize(0.0).unwrap_or_else(Vector2::x)
    }

    /// The share at which the line comes nearest to `point`, and how near.
    pub fn nearest(&self, point: &Point2<f64>) -> (f64, f64) {
        let candidates = self.points.windows(2).zip(&self.reached).map(|(pair, reached)| {
            let step = pair[1] - pair[0];
            let along = ((point - pair[0]).dot(&step) / step.norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            ((reached + along * step.norm()) / self.length(), (pair[0] + along * step - point).norm())
        });
        candidates.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0.0, f64::INFINITY))
    }

    /// At each point but the ends: its share, and the angle through which the line turns there, either way.
    pub(crate) fn bends(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        self.points.array_windows().zip(&self.reached[1..]).map(|([a, b, c], reached)| {
            (reached / self.length(), (b - a).perp(&(c - b)).atan2((b - a).dot(&(c - b))).abs())
        })
    }

    fn step_at(&self, share: f64) -> usize {
        let distance = share * self.length();
        self.reached.partition_point(|&reached| reached <= distance).clamp(1, self.points.len() - 1) - 1
    }
}
