use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use nalgebra::Point3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    pub index: u32,
    pub distance_squared: f32,
}

/// Finds the nearest of a fixed set of points. The immutable tree is the one that copes with flat cloth,
/// where many points share a coordinate.
pub struct PointTree(ImmutableKdTree<f32, 3>);

impl PointTree {
    /// `None` when there are no points.
    pub fn new(points: &[Point3<f32>]) -> Option<Self> {
        let rows: Vec<[f32; 3]> = points.iter().map(|&point| point.into()).collect();
        (!rows.is_empty()).then(|| ImmutableKdTree::new_from_slice(&rows).ok()).flatten().map(Self)
    }

    pub fn nearest(&self, point: &Point3<f32>) -> Neighbour {
        let found = self.0.query(&(*point).into()).nearest_one::<SquaredEuclidean<f32>>().execute();
        Neighbour { index: found.item, distance_squared: found.distance }
    }

    /// Up to `count` points, the nearest first.
    pub fn nearest_few(&self, point: &Point3<f32>, count: usize) -> Vec<Neighbour> {
        let Some(count) = NonZero::new(count) else { return Vec::new() };
        let found = self.0.query(&(*point).into()).nearest_n::<SquaredEuclidean<f32>>(count).execute();
        found.into_iter().map(|one| Neighbour { index: one.item, distance_squared: one.distance }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_full_search_on_a_flat_cloud() {
        let mut random = fastrand::Rng::with_seed(1);
        let points: Vec<_> = (0..2000).map(|_| Point3::new(random.f32(), random.f32(), 0.0)).collect();
        let tree = PointTree::new(&points).unwrap();
        for _ in 0..50 {
            let probe = Point3::new(random.f32(), random.f32(), random.f32());
            let nearest =
                (0..points.len()).min_by(|&a, &b| (points[a] - probe).norm().total_cmp(&(points[b] - probe).norm()));
            assert!(
                (points[tree.nearest(&probe).index as usize] - probe).norm()
                    <= (points[nearest.unwrap()] - probe).norm() + 1e-6
            );
            assert_eq!(tree.nearest_few(&probe, 5)[0].distance_squared, tree.nearest(&probe).distance_squared);
        }
    }
}
