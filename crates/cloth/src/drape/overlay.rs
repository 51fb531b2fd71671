//! Lays one mesh of a piece over another, and lifts it to where that one hangs.

use nalgebra::{Point2, Point3, Vector2};
use selvedge_geometry::PointTree;

use crate::lanes::Vector;

/// A piece that has grown or shrunk by more than this share, either way, is not stretched to fit.
const MOST_CHANGE: f64 = 0.25;
/// The move that takes the outline on to the old one is spread this many times into the piece.
const SMOOTHINGS: usize = 40;
/// In edges: the most new cloth that can be taken up in the band that smoothing reaches.
const MOST_TAKEN_UP: f64 = 3.5;
/// How far towards the middle of its triangles a vertex is looked up, so that a slit's lips keep their sides.
const INSET: f64 = 0.3;
/// In triangles: a point this far beyond the nearest is off the cloth, and one this much further has nothing to lie on.
const OFF_THE_CLOTH: f64 = 0.05;
const ADRIFT: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    /// Cloth that was there before stays where it was, and what is new is taken up near the edge.
    InPlace,
    /// The whole piece is stretched to the old one's outline.
    Stretched,
}

/// One piece's mesh, numbered from nought.
pub struct Flat {
    points: Vec<Point2<f64>>,
    triangles: Vec<[usize; 3]>,
    centres: PointTree,
}

fn in_space(at: Vector2<f64>) -> Point3<f32> {
    at.cast().push(0.0).into()
}

impl Flat {
    pub fn new(points: &[Point2<f64>], triangles: &[[u32; 3]], first: usize) -> Option<Self> {
        let triangles: Vec<_> =
            triangles.iter().map(|corners| corners.map(|c| (c as usize).wrapping_sub(first))).collect();
        let centre = |&[a, b, c]: &[usize; 3]| {
            Some(in_space((points.get(a)?.coords + points.get(b)?.coords + points.get(c)?.coords) / 3.0))
        };
        let centres = PointTree::new(&triangles.iter().map(centre).collect::<Option<Vec<_>>>()?)?;
        Some(Self { points: points.to_vec(), triangles, centres })
    }

    fn bounds(&self) -> (Point2<f64>, Vector2<f64>) {
        let first = (self.points[0], self.points[0]);
        let (low, high) = self.points.iter().fold(first, |(low, high), point| (low.inf(point), high.sup(point)));
        (low, high - low)
    }

    fn sides(&self) -> impl Iterator<Item = (usize, usize)> {
        self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
    }

    /// The sides with cloth only on their left.
    fn rim(&self) -> Vec<(usize, usize)> {
        let mut sides: Vec<_> = self.sides().collect();
        sides.sort_unstable();
        self.sides().filter(|&(a, b)| sides.binary_search(&(b, a)).is_err()).collect()
    }

    /// For each vertex, the mean of `values` over its neighbours.
    fn around(&self, values: &[Vector2<f64>]) -> Vec<Vector2<f64>> {
        let mut sums = vec![(Vector2::zeros(), 0.0); values.len()];
        for (at, from) in self.sides().flat_map(|(a, b)| [(a, b), (b, a)]) {
            sums[at] = (sums[at].0 + values[from], sums[at].1 + 1.0);
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }

    pub fn area(&self) -> f64 {
        let area = |[a, b, c]: [Point2<f64>; 3]| (b - a).perp(&(c - a)) / 2.0;
        self.triangles.iter().map(|corners| area(corners.map(|corner| self.points[corner]))).sum()
    }

    /// Where each of `new`'s points is, when this piece's vertices are at `positions`.
    pub fn lift(&self, new: &Self, overlay: Overlay, positions: &[Point3<f32>]) -> Option<Vec<Vector>> {
        let points = new.laid_over(self, overlay)?;
        let lift = |(&point, around): (&Vector2<f64>, Vector2<f64>)| {
            let (corners, _) = self
                .nearest(point.lerp(&around, INSET))
                .filter(|(_, beyond)| overlay == Overlay::Stretched || *beyond < ADRIFT)?;
            let weighted = corners.into_iter().zip(self.weights(&corners, point));
            Some(weighted.map(|(corner, weight)| positions[corner].coords * weight as f32).sum())
        };
        points.iter().zip(new.around(&points)).map(lift).collect()
    }

    /// This piece's points, eased on to the old one's outline.
    fn laid_over(&self, old: &Self, overlay: Overlay) -> Option<Vec<Vector2<f64>>> {
        let ((low, size), (old_low, old_size)) = (self.bounds(), old.bounds());
        let (scale, is_stretched) = (old_size.component_div(&size), overlay == Overlay::Stretched);
        if is_stretched && !scale.iter().all(|scale| (scale - 1.0).abs() <= MOST_CHANGE) {
            return None;
        }
        let laid =
            |point: &Point2<f64>| if is_stretched { old_low + (point - low).component_mul(&scale) } else { *point };
        let points: Vec<_> = self.points.iter().map(|point| laid(point).coords).collect();
        let old_rim: Vec<_> =
            old.rim().into_iter().map(|(a, b)| (old.points[a].coords, old.points[b] - old.points[a])).collect();
        let edge = old_rim.iter().map(|(_, along)| along.norm()).sum::<f64>() / old_rim.len() as f64;
        let onto_rim = |(vertex, next): (usize, usize)| {
            let (point, way) = (points[vertex], points[next] - points[vertex]);
            if !is_stretched && old.nearest(point)?.1 < OFF_THE_CLOTH {
                return Some((vertex, Vector2::zeros()));
            }
            let moves = old_rim.iter().filter(|(_, along)| along.dot(&way) > 0.0).map(|(start, along)| {
                start + along * ((point - start).dot(along) / along.norm_squared()).clamp(0.0, 1.0) - point
            });
            let least = moves.min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))?;
            (is_stretched || least.norm() < MOST_TAKEN_UP * edge).then_some((vertex, least))
        };
        let on_rim = self.rim().into_iter().map(onto_rim).collect::<Option<Vec<_>>>()?;
        let mut moves = vec![Vector2::zeros(); points.len()];
        for _ in 0..SMOOTHINGS {
            moves = self.around(&moves);
            on_rim.iter().for_each(|&(vertex, shift)| moves[vertex] = shift);
        }
        Some(points.into_iter().zip(moves).map(|(point, shift)| point + shift).collect())
    }

    /// The triangle that holds a point, or comes nearest to, and how far beyond it the point is, in triangles.
    fn nearest(&self, point: Vector2<f64>) -> Option<([usize; 3], f64)> {
        let near =
            self.centres.nearest_few(&in_space(point), 8).into_iter().map(|at| self.triangles[at.index as usize]);
        let beyond =
            |corners: [usize; 3]| (corners, -self.weights(&corners, point).into_iter().fold(f64::MAX, f64::min));
        near.map(beyond).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn weights(&self, corners: &[usize; 3], point: Vector2<f64>) -> [f64; 3] {
        let [a, b, c] = corners.map(|corner| self.points[corner].coords - point);
        let areas = [b.perp(&c), c.perp(&a), a.perp(&b)];
        areas.map(|area| area / areas.iter().sum::<f64>())
    }
}
