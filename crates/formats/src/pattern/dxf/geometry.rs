//! DXF's lines and curves as edges, in the drawing's own unit.

use std::f64::consts::TAU;

use nalgebra::{Point2, Vector2, Vector3};
use selvedge_pattern::{Curve, Edge};

use super::records::{Record, number};
use crate::pattern::drawing::span;

const STEPS_IN_AN_ELLIPSE: u32 = 128;
const STEPS_BETWEEN_KNOTS: u32 = 24;
/// CAD programs stop at 11.
const HIGHEST_DEGREE: usize = 25;
const CLOSED: u32 = 1;
/// The flags of a polyline that is a surface.
const MESH: u32 = 16 | 64;
/// The flag of a polyline's vertex that only steers a spline.
const FRAME_VERTEX: u32 = 16;

/// Empty for what draws no line.
pub(super) fn edges_of(entity: &Record) -> Vec<Edge> {
    let facing = |edges: Vec<Edge>| -> Vec<Edge> {
        edges.iter().map(|edge| edge.mapped(|at| Point2::new(at.x * entity.facing(), at.y))).collect()
    };
    match entity.kind {
        "LINE" => steps(&[entity.point(10), entity.point(11)]),
        "POINT" => steps(&[entity.point(10); 2]),
        "CIRCLE" | "ARC" => {
            let [start, end] = [50, 51].map(|code| entity.number(code).to_radians());
            facing(arc(entity.point(10), entity.number(40), start, sweep(start, end)))
        }
        "LWPOLYLINE" => {
            let mut bulges = Vec::new();
            for &(code, value) in &entity.pairs {
                match (code, bulges.last_mut()) {
                    (10, _) => bulges.push(0.0),
                    (42, Some(bulge)) => *bulge = number(value).unwrap_or(0.0),
                    _ => {}
                }
            }
            facing(bulging(entity.points(10).into_iter().zip(bulges).collect(), entity.has_flag(CLOSED)))
        }
        "POLYLINE" if !entity.has_flag(MESH) => {
            let vertices = entity.parts.iter().filter(|vertex| !vertex.has_flag(FRAME_VERTEX));
            let vertices = vertices.map(|vertex| (vertex.point(10), vertex.number(42)));
            facing(bulging(vertices.collect(), entity.has_flag(CLOSED)))
        }
        "ELLIPSE" => steps(&ellipse_points(entity)),
        "SPLINE" => steps(&spline_points(entity).unwrap_or_else(|| fitted_points(entity))),
        _ => Vec::new(),
    }
}

/// Anticlockwise, and a full turn where the two are the same.
fn sweep(start: f64, end: f64) -> f64 {
    Some((end - start).rem_euclid(TAU)).filter(|turn| *turn > 1e-6).unwrap_or(TAU)
}

fn arc(centre: Point2<f64>, radius: f64, start: f64, turn: f64) -> Vec<Edge> {
    let at = |share: f64| centre + Vector2::new((start + turn * share).cos(), (start + turn * share).sin()) * radius;
    let parts: &[f64] = if turn > 0.75 * TAU { &[0.0, 0.5, 1.0] } else { &[0.0, 1.0] };
    parts.array_windows().map(|&[from, to]| span(at(from), at(to), Curve::Arc(turn * (to - from)))).collect()
}

/// A bulge is the tangent of a quarter of the turn to the next vertex.
fn bulging(mut vertices: Vec<(Point2<f64>, f64)>, closed: bool) -> Vec<Edge> {
    vertices.extend(vertices.first().copied().filter(|_| closed));
    let curve = |bulge: f64| if bulge == 0.0 { Curve::Straight } else { Curve::Arc(4.0 * bulge.atan()) };
    vertices.array_windows().map(|&[(start, bulge), (end, _)]| span(start, end, curve(bulge))).collect()
}

fn steps(points: &[Point2<f64>]) -> Vec<Edge> {
    points.array_windows().map(|&[start, end]| span(start, end, Curve::Straight)).collect()
}

fn ellipse_points(ellipse: &Record) -> Vec<Point2<f64>> {
    let (centre, major, start) = (ellipse.point(10), ellipse.point(11).coords, ellipse.number(41));
    let minor = Vector2::new(-major.y, major.x) * ellipse.number_or(40, 1.0) * ellipse.facing();
    let turn = sweep(start, ellipse.number(42)) / f64::from(STEPS_IN_AN_ELLIPSE);
    let angles = (0..=STEPS_IN_AN_ELLIPSE).map(|step| start + turn * f64::from(step));
    angles.map(|angle| centre + major * angle.cos() + minor * angle.sin()).collect()
}

/// De Boor's algorithm. `None` unless the control points and knots make a curve.
fn spline_points(spline: &Record) -> Option<Vec<Point2<f64>>> {
    let (controls, degree) = (spline.points(10), spline.number(71) as usize);
    let [knots, weights] = [40, 41].map(|code| spline.numbers(code).collect::<Vec<_>>());
    let count = controls.len();
    if !(1..=HIGHEST_DEGREE).contains(&degree) || count <= degree || knots.len() != count + degree + 1 {
        return None;
    }
    let weighted = |index: usize| controls[index].to_homogeneous() * *weights.get(index).unwrap_or(&1.0);
    let at = |knot: usize, step: u32| {
        let place = knots[knot] + (knots[knot + 1] - knots[knot]) * f64::from(step) / f64::from(STEPS_BETWEEN_KNOTS);
        let mut points: Vec<Vector3<f64>> = (knot - degree..=knot).map(weighted).collect();
        for round in 1..=degree {
            for index in (round..=degree).rev() {
                let (low, high) = (knots[index + knot - degree], knots[index + 1 + knot - round]);
                points[index] = points[index - 1].lerp(&points[index], (place - low) / (high - low));
            }
        }
        Point2::from(points[degree].xy() / points[degree].z)
    };
    let spans = (degree..count).filter(|&knot| knots[knot + 1] > knots[knot]);
    Some(spans.flat_map(|knot| (0..=STEPS_BETWEEN_KNOTS).map(move |step| at(knot, step))).collect())
}

/// The cubic spline through the fit points, by chord length, which is how CAD programs complete one that has no others.
fn fitted_points(spline: &Record) -> Vec<Point2<f64>> {
    let mut points = spline.points(11);
    points.dedup();
    let closed = points.len() > 2 && spline.has_flag(CLOSED);
    if closed && points.first() != points.last() {
        points.push(points[0]);
    }
    let chords: Vec<_> = points.array_windows().map(|[start, end]| (end - start, (end - start).norm())).collect();
    let last = chords.len();
    let stated = |code| spline.point(code).coords.try_normalize(0.0).filter(|_| !closed);
    let mut slopes = vec![Vector2::zeros(); points.len()];
    // Each sweep at least halves the error in the slopes that make the curvature continuous.
    for index in (0..40 * points.len()).map(|step| step % points.len()) {
        let before = index.checked_sub(1).or(closed.then(|| last - 1)).map(|at| (chords[at], slopes[at]));
        let after = (index < last).then_some(index).or(closed.then_some(0)).map(|at| (chords[at], slopes[at + 1]));
        let (mut sum, mut weight) = (Vector2::zeros(), 0.0);
        for ((chord, length), slope) in before.into_iter().chain(after) {
            sum += (3.0 * chord / length - slope) / length;
            weight += 2.0 / length;
        }
        let given = if index == 0 { stated(12) } else { stated(13).filter(|_| index == last) };
        slopes[index] = given.unwrap_or(sum / weight);
    }
    let between = |index: usize| {
        let (start, end, third) = (points[index], points[index + 1], chords[index].1 / 3.0);
        span(start, end, Curve::Cubic(start + slopes[index] * third, end - slopes[index + 1] * third)).track()
    };
    (0..last).flat_map(|index| between(index).points().to_vec()).collect()
}
