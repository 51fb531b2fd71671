//! Gathers the many short steps in which files draw a curve into one edge, from corner to corner, that can be sewn.

use nalgebra::Point2;
use selvedge_pattern::{Curve, Edge};

use super::{JOIN_M, span, through};

/// A sharper turn than this is a corner, whatever meets there.
const CORNER_DEG: f64 = 28.0;
/// A step longer than this is a straight side, and ends in a corner if the line turns at all clearly.
const SIDE_M: f64 = 0.12;
const CLEAR_TURN_DEG: f64 = 4.0;
/// A shorter step, or a smaller departure from straight, is a rounding error.
const NOTHING_M: f64 = 1e-5;

/// The edges of a chain, with its small gaps closed. `stated` are corners that the file marks.
pub(super) fn from_corner_to_corner(chain: &[Edge], stated: &[Point2<f64>], closed: bool) -> Vec<Edge> {
    let mut steps: Vec<Edge> = chain.iter().filter(|edge| edge.length() > NOTHING_M).map(straightened).collect();
    let count = steps.len();
    for index in usize::from(!closed)..count {
        steps[index].start = steps[(index + count - 1) % count].end;
    }
    steps.retain(|edge| edge.length() > NOTHING_M);
    let is_corner = |before: &Edge, after: &Edge| {
        let (arriving, leaving) = (before.end - before.start, after.end - after.start);
        let sharpest = if arriving.norm().max(leaving.norm()) > SIDE_M { CLEAR_TURN_DEG } else { CORNER_DEG };
        before.curve != Curve::Straight
            || after.curve != Curve::Straight
            || arriving.angle(&leaving).to_degrees() > sharpest
            || stated.iter().any(|corner| (corner - after.start).norm() < JOIN_M / 10.0)
    };
    let count = steps.len();
    if closed && let Some(first) = (0..count).find(|&at| is_corner(&steps[(at + count - 1) % count], &steps[at])) {
        steps.rotate_left(first);
    }
    let mut runs: Vec<&[Edge]> = steps.chunk_by(|before, after| !is_corner(before, after)).collect();
    if closed && runs.len() == 1 && count > 1 {
        runs = vec![&steps[..count / 2], &steps[count / 2..]];
    }
    let as_edge = |run: &[Edge]| match run {
        [only] => Some(only.clone()),
        _ => through(&[run[0].start].into_iter().chain(run.iter().map(|step| step.end)).collect::<Vec<_>>()),
    };
    runs.into_iter().filter_map(as_edge).map(|edge| straightened(&edge)).collect()
}

fn straightened(edge: &Edge) -> Edge {
    let straight = span(edge.start, edge.end, Curve::Straight);
    let track = straight.track();
    let is_straight =
        edge.start != edge.end && edge.track().points().iter().all(|point| track.nearest(point).1 < NOTHING_M);
    if is_straight { straight } else { edge.clone() }
}
