use nalgebra::{Point2, Vector2};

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
        let step = self.step_at(share);
        let length = (self.reached[step + 1] - self.reached[step]).max(f64::MIN_POSITIVE);
        let along = (share * self.length() - self.reached[step]) / length;
        self.points[step].lerp(&self.points[step + 1], along.clamp(0.0, 1.0))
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
