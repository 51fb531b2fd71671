//! Catmull and Clark's subdivision (1978), for a closed mesh of quadrilaterals.

use std::collections::HashMap;

use nalgebra::{Point3, Vector3};

/// One round of splitting every quadrilateral in four. Old vertices keep their numbers.
#[derive(Clone, Debug)]
struct Round {
    quads: Vec<[u32; 4]>,
    /// Each edge's two ends, and the two quadrilaterals beside it.
    edges: Vec<([u32; 2], [u32; 2])>,
}

/// What is the same for every shape of one cage.
#[derive(Clone, Debug)]
pub(crate) struct Subdivision {
    rounds: Vec<Round>,
    pub quads: Vec<[u32; 4]>,
}

impl Subdivision {
    pub fn new(mut vertex_count: usize, mut quads: Vec<[u32; 4]>, round_count: usize) -> Self {
        let mut rounds = Vec::new();
        for _ in 0..round_count {
            let (first_centre, first_middle) = (vertex_count as u32, (vertex_count + quads.len()) as u32);
            let (mut edges, mut numbers) = (Vec::new(), HashMap::new());
            let mut finer = Vec::with_capacity(4 * quads.len());
            for (index, quad) in (0..).zip(&quads) {
                let middles = [0, 1, 2, 3].map(|side| {
                    let ends = [quad[side].min(quad[(side + 1) % 4]), quad[side].max(quad[(side + 1) % 4])];
                    let number = *numbers.entry(ends).or_insert_with(|| {
                        edges.push((ends, [index; 2]));
                        edges.len() - 1
                    });
                    edges[number].1[1] = index;
                    first_middle + number as u32
                });
                finer.extend((0..4).map(|at| [quad[at], middles[at], first_centre + index, middles[(at + 3) % 4]]));
            }
            vertex_count += quads.len() + edges.len();
            rounds.push(Round { quads: std::mem::replace(&mut quads, finer), edges });
        }
        Self { rounds, quads }
    }

    pub fn smooth(&self, cage: Vec<Point3<f64>>) -> Vec<Point3<f64>> {
        self.rounds.iter().fold(cage, |points, round| round.smooth(&points))
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
    }

    /// The unit normals of a smoothed shape.
    pub fn normals(&self, points: &[Point3<f64>]) -> Vec<Vector3<f64>> {
        let mut sums = vec![Vector3::zeros(); points.len()];
        for quad in &self.quads {
            let [a, b, c, d] = quad.map(|vertex| points[vertex as usize]);
            let normal = (c - a).cross(&(d - b));
            quad.iter().for_each(|&vertex| sums[vertex as usize] += normal);
        }
        sums.iter().map(|sum| sum.try_normalize(0.0).unwrap_or_default()).collect()
    }
}

impl Round {
    fn smooth(&self, points: &[Point3<f64>]) -> Vec<Point3<f64>> {
        let at = |vertex: u32| points[vertex as usize].coords;
        let centres: Vec<_> = self.quads.iter().map(|quad| quad.map(at).iter().sum::<Vector3<f64>>() / 4.0).collect();
        let mut round_about = vec![(Vector3::zeros(), 0.0); points.len()];
        for (quad, centre) in self.quads.iter().zip(&centres) {
            for corner in 0..4 {
                let (sum, valence) = &mut round_about[quad[corner] as usize];
                *sum += centre + at(quad[(corner + 1) % 4]);
                *valence += 1.0;
            }
        }
        let moved = points.iter().zip(round_about).map(|(point, (sum, n))| (point.coords * (n - 2.0) + sum / n) / n);
        let middles = (self.edges.iter())
            .map(|&([a, b], [left, right])| (at(a) + at(b) + centres[left as usize] + centres[right as usize]) / 4.0);
        moved.chain(centres.iter().copied()).chain(middles).map(Point3::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_moves_its_corners_to_five_ninths() {
        let sign = |bits: usize, axis: usize| (bits >> axis & 1) as f64 * 2.0 - 1.0;
        let corners: Vec<_> = (0..8).map(|bits| Point3::from([0, 1, 2].map(|axis| sign(bits, axis)))).collect();
        let quads = vec![[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let subdivision = Subdivision::new(8, quads, 1);
        let points = subdivision.smooth(corners.clone());
        assert_eq!((points.len(), subdivision.quads.len()), (26, 24));
        assert!(corners.iter().zip(&points).all(|(corner, point)| (corner * 5.0 / 9.0 - point).norm() < 1e-12));
        assert!(subdivision.normals(&points).iter().zip(&points).all(|(normal, at)| normal.dot(&at.coords) > 0.9));
    }
}
