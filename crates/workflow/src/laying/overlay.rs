//! Cuts a region into triangles that no given line passes through.

use nalgebra::Point2;
use spade::{ConstrainedDelaunayTriangulation, Triangulation};

use super::region::{Region, Segment};

/// A triangle's height over its length.
const FLATTEST: f64 = 1e-9;

pub(crate) struct Triangles {
    pub points: Vec<Point2<f64>>,
    pub corners: Vec<[usize; 3]>,
}

impl Triangles {
    pub fn middle(&self, corners: &[usize; 3]) -> Point2<f64> {
        (corners.iter().map(|&corner| self.points[corner].coords).sum::<nalgebra::Vector2<f64>>() / 3.0).into()
    }
}

/// Where two of the lines cross each other, only the earlier is followed.
pub(crate) fn cut(region: &Region, lines: impl Iterator<Item = Segment>) -> Triangles {
    let mut rims: Vec<Vec<Point2<f64>>> = region.edges.iter().map(|edge| edge.to_vec()).collect();
    let mut inner = Vec::new();
    for line in lines.filter(|line| region.may_touch(line)) {
        let mut near: Vec<_> = region.edges_near(&line).collect();
        near.sort_unstable();
        near.dedup();
        let mut stops = line.to_vec();
        for (edge, crossing) in near.into_iter().filter_map(|edge| Some((edge, crossing(&line, &region.edges[edge])?)))
        {
            rims[edge].push(crossing);
            stops.push(crossing);
        }
        inner.extend(steps(stops).filter(|[a, b]| region.contains(&nalgebra::center(a, b))));
    }

    let mut mesh = ConstrainedDelaunayTriangulation::<spade::Point2<f64>>::new();
    for step in rims.into_iter().flat_map(steps).chain(inner) {
        let ends = step.map(|end| mesh.insert(spade::mitigate_underflow(spade::Point2::new(end.x, end.y))));
        if let [Ok(from), Ok(to)] = ends {
            mesh.try_add_constraint(from, to);
        }
    }
    let points = mesh.vertices().map(|vertex| Point2::new(vertex.position().x, vertex.position().y)).collect();
    let mut triangles = Triangles { points, corners: Vec::new() };
    let faces = mesh.inner_faces().map(|face| face.vertices().map(|vertex| vertex.index()));
    // Rounding leaves triangles with no area along a straight edge, and those would cut across the lines.
    let has_area = |corners: &[usize; 3]| {
        let [a, b, c] = corners.map(|corner| triangles.points[corner]);
        (b - a).perp(&(c - a)) > FLATTEST * (b - a).norm_squared().max((c - a).norm_squared())
    };
    triangles.corners =
        faces.filter(|corners| has_area(corners) && region.contains(&triangles.middle(corners))).collect();
    triangles
}

/// Between points on one straight line, of which the first is an end.
fn steps(mut stops: Vec<Point2<f64>>) -> impl Iterator<Item = Segment> {
    let start = stops[0];
    stops.sort_by(|a, b| (a - start).norm_squared().total_cmp(&(b - start).norm_squared()));
    stops.dedup();
    (1..stops.len()).map(move |step| [stops[step - 1], stops[step]])
}

fn crossing([a, b]: &Segment, [c, d]: &Segment) -> Option<Point2<f64>> {
    let across = (b - a).perp(&(d - c));
    let shares = [(c - a).perp(&(d - c)) / across, (c - a).perp(&(b - a)) / across];
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| a.lerp(b, shares[0]))
}
