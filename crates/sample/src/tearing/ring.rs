//! Closed outlines.

use nalgebra::{Point2, Vector2};

pub struct Moments {
    /// Negative when the outline runs clockwise.
    pub area: f64,
    pub middle: Point2<f64>,
    /// The polar moment over the squared area: a sixth for a square, and more for anything long or hollow.
    pub straggle: f64,
}

impl Moments {
    /// `outline` must not be empty.
    pub fn of(outline: &[Point2<f64>]) -> Self {
        let (mut area, mut first, mut second) = (0.0, Vector2::zeros(), 0.0);
        for pair in outline.windows(2) {
            let (a, b) = (pair[0] - outline[0], pair[1] - outline[0]);
            let part = a.perp(&b) / 2.0;
            area += part;
            first += (a + b) * (part / 3.0);
            second += (a.dot(&a) + a.dot(&b) + b.dot(&b)) * (part / 6.0);
        }
        let middle = first / area;
        Self { area, middle: outline[0] + middle, straggle: (second / area - middle.norm_squared()) / area }
    }
}

/// The two rings that a path from one of a ring's members to another parts it into.
pub fn parted<T: Copy>(ring: &[T], [start, end]: [usize; 2], path: &[T]) -> [Vec<T>; 2] {
    let arc = |from: usize, to: usize| {
        let count = (to + ring.len() - from) % ring.len() + 1;
        ring[from..].iter().chain(ring).take(count)
    };
    [arc(start, end).chain(path.iter().rev()).copied().collect(), arc(end, start).chain(path).copied().collect()]
}
