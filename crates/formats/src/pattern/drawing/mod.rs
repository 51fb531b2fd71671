//! Patterns as plain lines and text, which is all that DXF, SVG and PDF know. Metres, with y up.
//!
//! Reading goes from a [`Drawing`] to pieces; writing goes from pieces to a [`Sheet`].

mod chain;
mod corners;
mod lettering;
mod naming;
mod nest;
mod piece;
mod role;
mod sheet;

use kurbo::{BezPath, Rect, Shape};
use nalgebra::{Point2, Vector2};
use selvedge_pattern::{Curve, Edge, EdgeId, Pattern, Track};

use crate::Cause;
pub(super) use naming::Name;
pub(super) use role::Role;
pub(super) use sheet::{LaidPiece, Sheet};
pub use sheet::{lay_apart, lay_out};

pub(super) const INCH_M: f64 = selvedge_geometry::Unit::Inch.metres();
/// Ends nearer than this are joined: about the width of a drawn line.
const JOIN_M: f64 = 5e-4;
/// Far beyond any garment, and few enough to sort out in seconds.
pub(super) const MOST_EDGES: usize = 1_000_000;
const MOST_PIECES: usize = 2000;

/// A line drawn without lifting the pen. A dot is one edge of no length.
#[derive(Clone, Debug)]
pub(super) struct Stroke {
    /// Never empty.
    pub edges: Vec<Edge>,
    pub role: Role,
    /// The same for strokes of one layer or style.
    pub pen: String,
    /// Its own name and those of the groups that hold it, innermost first.
    pub names: Vec<Name>,
}

#[derive(Clone, Debug)]
pub(super) struct Label {
    pub text: String,
    /// The middle of its baseline.
    pub at: Point2<f64>,
    pub height: f64,
    pub angle: f64,
}

/// Lines and text that share one plane. The pieces of different drawings may overlap.
#[derive(Clone, Debug, Default)]
pub(super) struct Drawing {
    pub strokes: Vec<Stroke>,
    pub labels: Vec<(String, Point2<f64>)>,
}

/// An edge that has no id yet.
pub(super) fn span(start: Point2<f64>, end: Point2<f64>, curve: Curve) -> Edge {
    Edge::new(EdgeId(0), start, end, curve)
}

/// One edge through all the points. `None` if there are none.
pub(super) fn through(points: &[Point2<f64>]) -> Option<Edge> {
    match points {
        [] => None,
        [start, between @ .., end] if !between.is_empty() => Some(span(*start, *end, Curve::Through(between.to_vec()))),
        _ => Some(span(points[0], points[points.len() - 1], Curve::Straight)),
    }
}

pub(super) fn to_kurbo(point: Point2<f64>) -> kurbo::Point {
    kurbo::Point::new(point.x, point.y)
}

impl Stroke {
    pub fn new(role: Role, edges: Vec<Edge>) -> Self {
        Self { edges, role, pen: String::new(), names: Vec::new() }
    }

    pub fn start(&self) -> Point2<f64> {
        self.edges[0].start
    }

    pub fn end(&self) -> Point2<f64> {
        self.edges[self.edges.len() - 1].end
    }

    /// From its start to its end.
    fn chord(&self) -> Vector2<f64> {
        self.end() - self.start()
    }

    pub fn is_closed(&self) -> bool {
        self.chord().norm() <= JOIN_M && self.track().length() > 4.0 * JOIN_M
    }

    pub fn is_dot(&self) -> bool {
        matches!(&self.edges[..], [edge] if edge.start == edge.end && edge.curve == Curve::Straight)
    }

    /// In short straight steps, with both ends.
    pub fn points(&self) -> Vec<Point2<f64>> {
        let mut points = vec![self.start()];
        self.edges.iter().for_each(|edge| points.extend(&edge.track().points()[1..]));
        points
    }

    fn as_one_edge(&self) -> Edge {
        match &self.edges[..] {
            [only] => only.clone(),
            _ => through(&self.points()).unwrap_or_else(|| self.edges[0].clone()),
        }
    }

    fn track(&self) -> Track {
        self.as_one_edge().track()
    }

    pub fn bounds(&self) -> Rect {
        let start = Rect::from_points(to_kurbo(self.start()), to_kurbo(self.start()));
        self.points().into_iter().fold(start, |bounds, point| bounds.union_pt(to_kurbo(point)))
    }

    pub fn mapped(&self, map: impl Fn(Point2<f64>) -> Point2<f64>) -> Self {
        Self { edges: self.edges.iter().map(|edge| edge.mapped(&map)).collect(), ..self.clone() }
    }

    /// With its curves kept, for SVG and PDF. Arcs become Bézier curves that stray by less than a micrometre.
    pub fn path(&self) -> BezPath {
        let mut path = BezPath::new();
        path.move_to(to_kurbo(self.start()));
        for edge in &self.edges {
            let (from, to) = (to_kurbo(edge.start), to_kurbo(edge.end));
            match edge.curve {
                Curve::Quadratic(control) => {
                    let cubic = kurbo::QuadBez::new(from, to_kurbo(control), to).raise();
                    path.curve_to(cubic.p1, cubic.p2, to);
                }
                Curve::Cubic(first, second) => path.curve_to(to_kurbo(first), to_kurbo(second), to),
                Curve::Arc(turn) if turn.abs() > 1e-3 => {
                    let centre = from.midpoint(to) + (to - from).turn_90() / (2.0 * (turn / 2.0).tan());
                    let radius = (from - centre).length();
                    let arc = kurbo::Arc::new(centre, (radius, radius), (from - centre).atan2(), turn, 0.0);
                    path.extend(arc.append_iter(1e-6));
                }
                _ => edge.track().points()[1..].iter().for_each(|&point| path.line_to(to_kurbo(point))),
            }
        }
        if self.is_closed() {
            path.close_path();
        }
        path
    }
}

/// A stroke with the area that it goes round, as if a straight line closed it.
#[derive(Clone, Debug)]
struct Region {
    stroke: Stroke,
    track: Track,
    polygon: BezPath,
    bounds: Rect,
    area: f64,
}

impl Region {
    fn new(stroke: Stroke) -> Self {
        let track = stroke.track();
        let mut polygon = BezPath::new();
        polygon.move_to(to_kurbo(stroke.start()));
        track.points()[1..].iter().for_each(|&point| polygon.line_to(to_kurbo(point)));
        polygon.close_path();
        Self { bounds: polygon.bounding_box(), area: polygon.area().abs(), stroke, track, polygon }
    }

    fn holds(&self, point: Point2<f64>) -> bool {
        self.bounds.contains(to_kurbo(point)) && self.polygon.contains(to_kurbo(point))
    }

    /// Evenly along the line.
    fn samples(&self) -> impl Iterator<Item = Point2<f64>> {
        (0..32).map(|step| self.track.at((f64::from(step) + 0.5) / 32.0))
    }

    /// How much of the other's line is inside this one, or within `reach` of it, from 0 to 1.
    fn share_held(&self, other: &Self, reach: f64) -> f64 {
        if !self.bounds.inflate(reach, reach).overlaps(other.bounds) {
            return 0.0;
        }
        other.samples().filter(|point| self.holds(*point) || self.track.nearest(point).1 <= reach).count() as f64 / 32.0
    }

    fn size(&self) -> f64 {
        self.bounds.size().max_side()
    }
}

/// The pieces of the drawings. What had to be assumed is added to `warnings`.
pub(super) fn pattern_of(name: &str, drawings: Vec<Drawing>, warnings: &mut Vec<String>) -> Result<Pattern, Cause> {
    let mut found = Vec::new();
    for Drawing { strokes, labels } in drawings {
        let finite = |stroke: &Stroke| stroke.points().iter().all(|point| point.coords.norm() < 1e9);
        if !strokes.iter().all(finite) {
            return Err(Cause::damaged("it has a coordinate that is not a number, or is far too large"));
        }
        found.extend(nest::pieces(chain::joined(strokes, warnings), &labels, warnings)?);
        if found.len() > MOST_PIECES {
            return Err(too_many_pieces());
        }
    }
    if found.is_empty() {
        return Err(Cause::damaged("it has no closed outline to take as a piece; if it should, check its unit"));
    }
    if found.iter().any(|piece| piece.cutting_line.is_some()) {
        warnings
            .push("it has seam allowances: sewing lines are taken as outlines, and cutting lines as marks".to_owned());
    }
    let mut pattern = Pattern::new(name);
    for (name, piece) in naming::names(&found).iter().zip(found) {
        if piece.holes.iter().any(|hole| hole.stroke.role != Role::Cut) {
            warnings
                .push(format!("piece \"{name}\": a closed line inside it, drawn like its outline, is taken as a hole"));
        }
        pattern.pieces.push(piece::build(&mut pattern.ids, name, piece));
    }
    warnings.dedup();
    Ok(pattern)
}

fn too_many_pieces() -> Cause {
    Cause::unsupported(format!("it has more than {MOST_PIECES} pieces, which is the limit"))
}

pub(super) fn too_many_edges() -> Cause {
    Cause::unsupported(format!("it draws more than {MOST_EDGES} lines and curves, which is the limit"))
}

/// Users' text on one line, without the control characters that no drawing can hold.
pub(super) fn printable(text: &str) -> String {
    let unprintable = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(unprintable, " ").trim().to_owned()
}
