use nalgebra::{Point2, Rotation2, Vector2};

use crate::{EdgeId, Track};

/// Enough that a half circle's area is right to a part in two thousand.
const STEPS_IN_A_CURVE: usize = 64;

/// How an edge gets from its start to its end.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Curve {
    #[default]
    Straight,
    /// A Bézier curve with this control point.
    Quadratic(Point2<f64>),
    /// A Bézier curve with these control points.
    Cubic(Point2<f64>, Point2<f64>),
    /// Part of a circle, turning through this angle: anticlockwise when positive, and less than a full turn.
    Arc(f64),
    /// Straight steps through these points, as traced outlines and CAD files give curves.
    Through(Vec<Point2<f64>>),
}

impl Curve {
    /// Straight, if there are no points on the way.
    pub fn through(points: Vec<Point2<f64>>) -> Self {
        if points.is_empty() { Self::Straight } else { Self::Through(points) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub id: EdgeId,
    /// May be empty.
    pub name: String,
    pub start: Point2<f64>,
    pub end: Point2<f64>,
    pub curve: Curve,
}

impl Edge {
    pub fn new(id: EdgeId, start: Point2<f64>, end: Point2<f64>, curve: Curve) -> Self {
        Self { id, name: String::new(), start, end, curve }
    }

    /// The lowest and highest corners of the box round a closed chain.
    pub fn bounds_of(chain: &[Self]) -> [Point2<f64>; 2] {
        let nothing = [Point2::new(f64::MAX, f64::MAX), Point2::new(f64::MIN, f64::MIN)];
        polygon_of(chain).iter().fold(nothing, |[low, high], point| [low.inf(point), high.sup(point)])
    }

    pub fn length(&self) -> f64 {
        self.track().length()
    }

    /// The edge as short straight steps.
    pub fn track(&self) -> Track {
        let (start, end) = (self.start, self.end);
        let sampled = |at: &dyn Fn(f64) -> Point2<f64>| -> Vec<_> {
            (1..STEPS_IN_A_CURVE).map(|step| at(step as f64 / STEPS_IN_A_CURVE as f64)).collect()
        };
        let quadratic = |a: &Point2<f64>, b: &Point2<f64>, c, t| a.lerp(b, t).lerp(&b.lerp(c, t), t);
        let between = match &self.curve {
            Curve::Straight => Vec::new(),
            Curve::Quadratic(control) => sampled(&|t| quadratic(&start, control, &end, t)),
            Curve::Cubic(a, b) => sampled(&|t| quadratic(&start, a, b, t).lerp(&quadratic(a, b, &end, t), t)),
            Curve::Arc(turn) if turn.abs() < 1e-9 => Vec::new(),
            Curve::Arc(turn) => sampled(&|t| start + chord_of_part(end - start, *turn, t)),
            Curve::Through(points) => points.clone(),
        };
        Track::new([start].into_iter().chain(between).chain([end]).collect())
    }

    /// The same line, run from its end to its start.
    pub fn reversed(&self) -> Self {
        let curve = match &self.curve {
            Curve::Cubic(a, b) => Curve::Cubic(*b, *a),
            Curve::Arc(turn) => Curve::Arc(-turn),
            Curve::Through(points) => Curve::Through(points.iter().rev().copied().collect()),
            same => same.clone(),
        };
        Self { start: self.end, end: self.start, curve, ..self.clone() }
    }

    /// The edge after a move, turn, scaling or mirroring of the plane.
    pub fn mapped(&self, map: impl Fn(Point2<f64>) -> Point2<f64>) -> Self {
        let curve = match &self.curve {
            Curve::Straight => Curve::Straight,
            Curve::Quadratic(control) => Curve::Quadratic(map(*control)),
            Curve::Cubic(a, b) => Curve::Cubic(map(*a), map(*b)),
            Curve::Arc(turn) => {
                let [x, y] = [Vector2::x(), Vector2::y()].map(|axis| map(self.start + axis) - map(self.start));
                Curve::Arc(turn * x.perp(&y).signum())
            }
            Curve::Through(points) => Curve::Through(points.iter().map(|point| map(*point)).collect()),
        };
        Self { id: self.id, name: self.name.clone(), start: map(self.start), end: map(self.end), curve }
    }
}

/// The chord of the first `share` of an arc.
fn chord_of_part(chord: Vector2<f64>, turn: f64, share: f64) -> Vector2<f64> {
    Rotation2::new((share - 1.0) * turn / 2.0) * chord * (share * turn / 2.0).sin() / (turn / 2.0).sin()
}

/// A closed chain of edges as a polygon, whose first point is not repeated.
pub(crate) fn polygon_of(edges: &[Edge]) -> Vec<Point2<f64>> {
    let mut polygon = Vec::new();
    for edge in edges {
        polygon.extend(edge.track().points());
        polygon.pop();
    }
    polygon
}
