//! k-means, seeded as by Arthur and Vassilvitskii (2007).

use nalgebra::Vector3;

const STARTS: u64 = 4;
const ROUNDS: usize = 15;

pub struct Clusters {
    pub centres: Vec<Vector3<f32>>,
    /// The mean squared distance from a point to its centre.
    pub scatter: f32,
}

impl Clusters {
    /// There are fewer than `count` where the points are too few or too alike.
    pub fn of(points: &[Vector3<f32>], count: usize) -> Self {
        let settled =
            (0..STARTS).map(|seed| (0..ROUNDS).fold(Self::seeded(points, count, seed), |now, _| now.moved(points)));
        settled.min_by(|a, b| a.scatter.total_cmp(&b.scatter)).unwrap_or(Self { centres: Vec::new(), scatter: 0.0 })
    }

    /// The nearest centre, and the squared distance to it.
    pub fn nearest(&self, point: &Vector3<f32>) -> (usize, f32) {
        let distances = self.centres.iter().map(|centre| (centre - point).norm_squared()).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 1.0))
    }

    fn seeded(points: &[Vector3<f32>], count: usize, seed: u64) -> Self {
        let (mut clusters, mut random) = (Self { centres: Vec::new(), scatter: 0.0 }, fastrand::Rng::with_seed(seed));
        for _ in 0..count {
            let mut left = random.f32() * points.iter().map(|point| clusters.nearest(point).1).sum::<f32>();
            let picked = points.iter().find(|point| {
                left -= clusters.nearest(point).1;
                left < 0.0
            });
            clusters.centres.extend(picked);
        }
        clusters
    }

    fn moved(&self, points: &[Vector3<f32>]) -> Self {
        let (mut sums, mut scatter) = (vec![nalgebra::Vector4::zeros(); self.centres.len()], 0.0);
        for point in points {
            let (index, distance) = self.nearest(point);
            sums.get_mut(index).into_iter().for_each(|sum| *sum += point.push(1.0));
            scatter += distance / points.len() as f32;
        }
        Self { centres: sums.iter().filter(|sum| sum.w > 0.0).map(|sum| sum.xyz() / sum.w).collect(), scatter }
    }
}
