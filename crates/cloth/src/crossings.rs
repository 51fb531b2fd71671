//! The last word on whether cloth passes through itself or the body: every near pair of triangles is tested, in `f64`,
//! with nothing taken from the solver.

use nalgebra::Vector3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;
use selvedge_geometry::Mesh;

use crate::lanes::Vector;

type Triangle = [Vector; 3];

/// Less than this through a surface is rounding.
const GRAZE_M: f64 = 1e-7;

pub struct CrossingTest<'a> {
    triangles: &'a [[u32; 3]],
    corners: Vec<Triangle>,
    tree: Bvh,
}

impl<'a> CrossingTest<'a> {
    /// The cloth must be welded at its seams.
    pub fn new(positions: &[Vector], triangles: &'a [[u32; 3]]) -> Self {
        let corners: Vec<_> = triangles.iter().map(|triangle| triangle.map(|node| positions[node as usize])).collect();
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, corners.iter().map(box_round).enumerate());
        Self { triangles, corners, tree }
    }

    /// Pairs of triangles that cross and share no corner, in order.
    pub fn with_itself(&self) -> Vec<[usize; 2]> {
        let pairs_of = |one: usize| {
            let apart =
                |other: usize| other > one && !self.triangles[one].iter().any(|n| self.triangles[other].contains(n));
            self.crossed_by(&self.corners[one], apart).into_iter().map(move |other| [one, other])
        };
        let mut pairs: Vec<_> = (0..self.corners.len()).into_par_iter().flat_map_iter(pairs_of).collect();
        pairs.sort_unstable();
        pairs
    }

    /// Triangles that cross the skin or have a corner under it, in order.
    pub fn with_body(&self, body: &Mesh, is_inside: impl Fn(Vector) -> bool + Sync) -> Vec<usize> {
        let skin = body.triangles.par_iter().map(|triangle| triangle.map(|v| body.point(v as usize).coords.cast()));
        let buried =
            (0..self.corners.len()).into_par_iter().filter(|&index| self.corners[index].into_iter().any(&is_inside));
        let mut found: Vec<_> = skin.flat_map_iter(|skin| self.crossed_by(&skin, |_| true)).chain(buried).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    fn crossed_by(&self, triangle: &Triangle, counts: impl Fn(usize) -> bool) -> Vec<usize> {
        let crosses =
            |&index: &usize| pierces(triangle, &self.corners[index]) || pierces(&self.corners[index], triangle);
        let around = box_round(triangle);
        self.tree
            .intersect_aabb(&around)
            .map(|index| index as usize)
            .filter(|&index| counts(index))
            .filter(crosses)
            .collect()
    }
}

fn box_round([a, b, c]: &Triangle) -> Aabb {
    let [low, high]: [[f32; 3]; 2] = [a.inf(b).inf(c).into(), a.sup(b).sup(c).into()];
    Aabb::new(low.into(), high.into())
}

/// Whether a side of `one` passes through `other`.
fn pierces(one: &Triangle, other: &Triangle) -> bool {
    let (one, [a, b, c]): ([Vector3<f64>; 3], [Vector3<f64>; 3]) = (one.map(Vector::cast), other.map(Vector::cast));
    let Some(normal) = (b - a).cross(&(c - a)).try_normalize(0.0) else { return false };
    let heights = one.map(|corner| (corner - a).dot(&normal));
    [(0, 1), (1, 2), (2, 0)].into_iter().any(|(start, end)| {
        let (above, below) = (heights[start], heights[end]);
        above * below < 0.0 && above.abs().min(below.abs()) > GRAZE_M && {
            let point = one[start].lerp(&one[end], above / (above - below));
            [(a, b), (b, c), (c, a)].iter().all(|(from, to)| (to - from).cross(&(point - from)).dot(&normal) >= 0.0)
        }
    })
}

#[cfg(test)]
mod tests {
    use nalgebra::vector;
    use selvedge_geometry::shapes;

    use super::*;

    #[test]
    fn a_hundredth_of_a_millimetre_tells_crossed_from_clear() {
        for (tip, pairs) in [(-1e-5, vec![[0, 1]]), (1e-5, vec![])] {
            let flat = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
            let upright = [[0.2, 0.2, tip], [0.2, 0.3, 1.0], [0.3, 0.2, 1.0]];
            let positions: Vec<_> = flat.into_iter().chain(upright).map(Vector::from).collect();
            assert_eq!(CrossingTest::new(&positions, &[[0, 1, 2], [3, 4, 5]]).with_itself(), pairs);
        }
    }

    #[test]
    fn a_body_may_poke_between_corners_or_swallow_a_triangle_whole() {
        let spanning = [vector![-3.0, 0.9, -3.0], vector![3.0, 0.9, -3.0], vector![0.0, 0.9, 3.0]];
        let positions: Vec<_> = [1.0, 0.1, 2.0].iter().flat_map(|&scale| spanning.map(|at| at * scale)).collect();
        let test = CrossingTest::new(&positions, &[[0, 1, 2], [3, 4, 5], [6, 7, 8]]);
        assert_eq!(test.with_body(&shapes::sphere(1.0, 12), |at| at.norm() < 1.0), [0, 1]);
    }
}
