//! Mending a mask by hand.

use std::ops::Range;

use nalgebra::{Point2, Vector2};

use super::{Mask, gaps, merged};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    Add,
    Remove,
}

impl Mask {
    /// Draws a round brush along a path, in pixels. A single point makes a dab.
    pub fn stroke(&mut self, path: &[Point2<f64>], radius: f64, brush: Brush) {
        let dab = path.first().map(|&start| (start, start));
        for (from, to) in dab.into_iter().chain(path.windows(2).map(|step| (step[0], step[1]))) {
            let (top, bottom) = (from.y.min(to.y) - radius, from.y.max(to.y) + radius);
            for y in centres_within(top, bottom, self.height()) {
                let Some((left, right)) = swept(from, to, radius, y.into()) else { continue };
                let (row, run, width) =
                    (&mut self.rows[y as usize], [centres_within(left, right, self.width)], self.width);
                *row = match brush {
                    Brush::Add => merged(row, &run, width),
                    Brush::Remove => gaps(&merged(&gaps(row, width), &run, width), width),
                };
            }
        }
    }
}

fn centres_within(low: f64, high: f64, count: u32) -> Range<u32> {
    low.ceil() as u32..((high.floor() + 1.0) as u32).min(count)
}

/// The stretch of a row that a disc sweeps. Its ends lie on the first disc, the last, or the sides between them.
fn swept(from: Point2<f64>, to: Point2<f64>, radius: f64, y: f64) -> Option<(f64, f64)> {
    let on_discs = [from, to].into_iter().flat_map(|centre| {
        let half = (radius.powi(2) - (y - centre.y).powi(2)).sqrt();
        [centre.x - half, centre.x + half]
    });
    let along = to - from;
    let aside = Vector2::new(-along.y, along.x).normalize() * radius;
    let on_sides = [from + aside, from - aside].into_iter().filter_map(|start| {
        let share = (y - start.y) / along.y;
        (0.0..=1.0).contains(&share).then_some(start.x + share * along.x)
    });
    on_discs.chain(on_sides).filter(|x| x.is_finite()).map(|x| (x, x)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_changes_exactly_the_pixels_within_its_radius() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let [from, to] = [(); 2].map(|()| Point2::new(random.f64() * 60.0 - 10.0, random.f64() * 50.0 - 10.0));
            let radius = random.f64() * 9.0;
            let near = Mask::from_fn(40, 30, |x, y| {
                let offset = Point2::new(f64::from(x), f64::from(y)) - from;
                let share = (offset.dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0);
                (offset - (to - from) * share).norm() <= radius
            });
            let (mut added, mut removed) = (Mask::empty(40, 30), Mask::full(40, 30));
            added.stroke(&[from, to], radius, Brush::Add);
            removed.stroke(&[from, to], radius, Brush::Remove);
            assert_eq!((&added, &removed), (&near, &near.inverted()));
        }
    }
}
