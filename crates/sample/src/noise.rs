use nalgebra::Point2;

/// Smooth, seeded randomness from -1 to 1, the same wherever and whenever it is asked.
#[derive(Clone, Copy)]
pub struct Noise(pub u64);

impl Noise {
    /// Another, unrelated to this one.
    pub fn branch(self, label: u64) -> Self {
        Self(fastrand::Rng::with_seed(self.0 ^ label.wrapping_mul(0x9e37_79b9_7f4a_7c15)).u64(..))
    }

    pub fn at_node(self, x: i64, y: i64) -> f64 {
        let label = (x as u64).wrapping_add((y as u64) << 32);
        (self.branch(label).0 >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }

    /// With features about `size` across.
    pub fn at(self, place: &Point2<f64>, size: f64) -> f64 {
        let (x, y) = (place.x / size, place.y / size);
        let (left, bottom) = (x.floor() as i64, y.floor() as i64);
        let mix = |a: f64, b: f64, share: f64| a + (b - a) * share * share * (3.0 - 2.0 * share);
        let along = |row: i64| mix(self.at_node(left, row), self.at_node(left + 1, row), x - left as f64);
        mix(along(bottom), along(bottom + 1), y - bottom as f64)
    }

    /// With finer and finer detail, as a torn edge has.
    pub fn ragged(self, place: &Point2<f64>, size: f64) -> f64 {
        0.62 * self.at(place, size) + 0.26 * self.at(place, size / 2.9) + 0.12 * self.at(place, size / 8.3)
    }
}
