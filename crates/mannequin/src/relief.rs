//! The modelling that is finer than the cage: bust, collarbones, shoulder blades, spine, kneecaps.

use nalgebra::{Point3, Vector3};

use crate::Build;
use crate::sizing::ramp;

/// A soft swelling or hollow along a line on the reference figure's left half, in centimetres.
struct Stroke {
    from: [f64; 3],
    to: [f64; 3],
    /// How far it reaches along each axis.
    reach: [f64; 3],
    /// For a woman, a man and a child.
    heights: [f64; 3],
}

const fn stroke(from: [f64; 3], to: [f64; 3], reach: [f64; 3], heights: [f64; 3]) -> Stroke {
    Stroke { from, to, reach, heights }
}

const STROKES: [Stroke; 14] = [
    // Collarbone, the hollow above it, and the notch between the two.
    stroke([2.5, 138.8, 3.8], [13.0, 139.2, 0.8], [2.8, 2.4, 3.2], [0.3, 0.3, 0.15]),
    stroke([5.5, 141.0, 1.0], [9.0, 141.0, -0.2], [2.8, 2.0, 2.2], [-0.3, -0.25, -0.15]),
    stroke([0.0, 140.2, 3.0], [0.0, 141.0, 3.0], [2.4, 2.6, 3.0], [-0.2, -0.2, -0.1]),
    // The cord of the neck.
    stroke([1.8, 141.0, 2.5], [4.7, 150.0, -1.0], [2.4, 2.4, 2.4], [0.1, 0.18, 0.05]),
    // The breast muscle.
    stroke([5.0, 125.0, 10.0], [10.0, 126.5, 7.5], [6.5, 7.0, 8.0], [0.0, 0.65, 0.1]),
    // Shoulder blade and spine.
    stroke([7.0, 126.0, -10.5], [8.5, 133.0, -10.0], [5.0, 6.0, 5.0], [0.4, 0.6, 0.35]),
    stroke([0.0, 100.0, -8.0], [0.0, 112.0, -7.0], [3.0, 8.0, 5.0], [-0.35, -0.45, -0.3]),
    stroke([0.0, 119.0, -9.0], [0.0, 132.0, -10.5], [3.0, 8.0, 5.0], [-0.3, -0.35, -0.25]),
    // The seat.
    stroke([7.5, 85.0, -12.5], [7.5, 87.0, -12.5], [8.0, 8.5, 8.0], [0.7, 0.4, 0.4]),
    stroke([0.0, 82.0, -9.0], [0.0, 89.0, -12.0], [2.8, 6.0, 5.0], [-0.3, -0.3, -0.2]),
    // The belly, and the shallow line above it.
    stroke([0.0, 97.0, 10.5], [0.0, 100.0, 10.5], [9.0, 8.0, 6.0], [0.2, -0.3, 0.5]),
    stroke([0.0, 106.0, 10.0], [0.0, 116.0, 10.5], [3.0, 6.0, 4.0], [-0.2, -0.25, 0.0]),
    // Kneecap and the inner calf.
    stroke([8.7, 48.0, 5.0], [8.7, 49.5, 5.0], [4.0, 4.5, 3.5], [0.25, 0.35, 0.2]),
    stroke([5.5, 33.0, -6.0], [5.5, 36.0, -6.0], [4.0, 7.0, 4.5], [0.25, 0.5, 0.1]),
];

/// What is added to each vertex of the smoothed cage.
#[derive(Clone, Debug)]
pub(crate) struct Relief {
    /// Along the normal.
    heights: Vec<f64>,
    /// In a fixed direction, since the chest does not turn.
    bust: Vec<Vector3<f64>>,
}

impl Relief {
    /// `reference` is the smoothed cage of the reference figure.
    pub fn new(build: Build, reference: &[Point3<f64>]) -> Self {
        let on_left = |point: &Point3<f64>| Point3::new(point.x.abs(), point.y, point.z);
        let height =
            |point| STROKES.iter().map(|stroke| stroke.strength(on_left(point)) * build.pick(stroke.heights)).sum();
        let bust = |point: &Point3<f64>| {
            let side =
                |sign: f64| Vector3::new(0.22 * sign, -0.05, 1.0) * bust(Point3::new(sign * point.x, point.y, point.z));
            (side(1.0) + side(-1.0)) * build.pick([3.7, 0.0, 0.0])
        };
        Self { heights: reference.iter().map(height).collect(), bust: reference.iter().map(bust).collect() }
    }

    pub fn apply(&self, points: &mut [Point3<f64>], normals: &[Vector3<f64>], chest_size: f64) {
        for (vertex, point) in points.iter_mut().enumerate() {
            *point += normals[vertex] * self.heights[vertex] + self.bust[vertex] * chest_size;
        }
    }
}

impl Stroke {
    fn strength(&self, point: Point3<f64>) -> f64 {
        let in_reaches = |to: Point3<f64>| (to - Point3::from(self.from)).component_div(&Vector3::from(self.reach));
        let (line, offset) = (in_reaches(self.to.into()), in_reaches(point));
        let aside = offset - line * (offset.dot(&line) / line.norm_squared()).clamp(0.0, 1.0);
        (1.0 - aside.norm_squared()).max(0.0).powi(2)
    }
}

/// From 0 to 1: a dome that slopes gently from above and is rounded below.
fn bust(point: Point3<f64>) -> f64 {
    let (across, up): (f64, f64) = (point.x - 7.4, point.y - 122.8);
    let distance = (across / 8.9).hypot(up / (10.2 + 1.6 * (up / 4.0).tanh()));
    (1.0 - distance.powf(2.2)).max(0.0).powf(2.4) * ramp(0.0, 6.0, point.z)
}
