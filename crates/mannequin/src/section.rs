//! Cutting a surface by a plane, and laying a tape round the cut.

use std::collections::HashMap;

use nalgebra::{Point3, Vector3};
use selvedge_geometry::Mesh;

/// One connected part of a cut, as a tape lies round it: its convex hull, in order.
#[derive(Clone, Debug)]
pub(crate) struct Loop(pub Vec<Point3<f64>>);

impl Loop {
    fn sides(&self) -> impl Iterator<Item = (&Point3<f64>, &Point3<f64>)> {
        self.0.iter().zip(self.0.iter().cycle().skip(1))
    }

    pub fn girth(&self) -> f64 {
        self.sides().map(|(from, to)| (to - from).norm()).sum()
    }

    /// The tape's centre of mass.
    pub fn centre(&self) -> Point3<f64> {
        let moment: Vector3<f64> = self.sides().map(|(a, b)| (a.coords + b.coords) * (b - a).norm() / 2.0).sum();
        (moment / self.girth()).into()
    }

    fn round(mut points: Vec<Point3<f64>>, normal: &Vector3<f64>) -> Option<Self> {
        let across = normal.cross(&Vector3::ith(normal.iamin(), 1.0));
        let along = normal.cross(&across);
        let order =
            |a: &Point3<f64>, b: &Point3<f64>, axis: &Vector3<f64>| a.coords.dot(axis).total_cmp(&b.coords.dot(axis));
        points.sort_by(|a, b| order(a, b, &across).then_with(|| order(a, b, &along)));
        let mut hull = Vec::new();
        for _ in 0..2 {
            let mut chain: Vec<Point3<f64>> = Vec::new();
            for &point in &points {
                while matches!(chain[..], [.., a, b] if (b - a).cross(&(point - b)).dot(normal) <= 0.0) {
                    chain.pop();
                }
                chain.push(point);
            }
            chain.pop();
            hull.extend(chain);
            points.reverse();
        }
        (hull.len() >= 3).then_some(Self(hull))
    }
}

/// The loops in which the plane `through` a point cuts a welded mesh.
pub(crate) fn section(mesh: &Mesh, through: &Point3<f64>, normal: &Vector3<f64>) -> Vec<Loop> {
    let cuts = contours(mesh, |point| (point - through).dot(normal));
    cuts.into_iter().filter_map(|points| Loop::round(points, normal)).collect()
}

/// The points of each connected line, on a welded mesh, along which `height` is zero.
pub(crate) fn contours(mesh: &Mesh, height: impl Fn(Point3<f64>) -> f64) -> Vec<Vec<Point3<f64>>> {
    let heights: Vec<f64> = mesh.points().map(height).collect();
    let mut neighbours: HashMap<[usize; 2], Vec<[usize; 2]>> = HashMap::new();
    let mut starts = Vec::new();
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|vertex| vertex as usize);
        let mut cut = ([[a, b], [b, c], [c, a]].into_iter())
            .filter(|&[from, to]| (heights[from] > 0.0) != (heights[to] > 0.0))
            .map(|[from, to]| [from.min(to), from.max(to)]);
        if let (Some(entry), Some(exit)) = (cut.next(), cut.next()) {
            neighbours.entry(entry).or_default().push(exit);
            neighbours.entry(exit).or_default().push(entry);
            starts.push(entry);
        }
    }
    let follow = |start: [usize; 2]| {
        let (mut points, mut waiting) = (Vec::new(), vec![start]);
        while let Some(edge @ [from, to]) = waiting.pop() {
            if let Some(next) = neighbours.remove(&edge) {
                points.push(mesh.point(from).lerp(&mesh.point(to), heights[from] / (heights[from] - heights[to])));
                waiting.extend(next);
            }
        }
        points
    };
    starts.into_iter().map(follow).filter(|points| !points.is_empty()).collect()
}

/// The loop of a section whose centre is nearest to the point that it was cut through.
pub(crate) fn loop_round(mesh: &Mesh, through: &Point3<f64>, normal: &Vector3<f64>) -> Option<Loop> {
    let distance = |ring: &Loop| (ring.centre() - through).norm();
    section(mesh, through, normal).into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use selvedge_geometry::{Welding, shapes};

    use super::*;

    #[test]
    fn a_slanted_cut_through_a_sphere_is_a_circle() {
        let normal = Vector3::new(1.0, 2.0, -2.0) / 3.0;
        let loops = section(&shapes::sphere(1.0, 64), &(normal * 0.6).into(), &normal);
        assert_eq!(loops.len(), 1);
        assert!((loops[0].girth() - 0.8 * TAU).abs() < 0.01);
        assert!((loops[0].centre().coords - normal * 0.6).norm() < 0.001);
    }

    #[test]
    fn a_tape_bridges_hollows() {
        let fluted = shapes::sheet(8, 1, |u, v| {
            let (angle, radius) = (TAU * u.fract(), if ((u * 8.0) as u32).is_multiple_of(2) { 1.0 } else { 0.3 });
            Point3::new(radius * angle.sin(), v, radius * angle.cos())
        });
        let fluted = Welding::of(&fluted.positions).apply(&fluted);
        let tape = loop_round(&fluted, &Point3::new(0.0, 0.5, 0.0), &Vector3::y()).unwrap();
        assert!((tape.girth() - 4.0 * 2.0_f64.sqrt()).abs() < 1e-5);
    }
}
