//! Turns an outline that zigzags along a mesh's edges into a few smooth edges from corner to corner.

use nalgebra::{Point2, Vector2};
use selvedge_geometry::polygon::girth;

/// Smoothing reaches this many of the outline's own steps, and no further than this in metres.
const SMOOTHING: (f64, f64) = (1.5, 0.025);
/// The course of a cut that the program chose means nothing, and is smoothed this many times as far.
const FAIRING: f64 = 2.2;
/// A corner is judged over this many of its steps each way, within these lengths in metres.
const CORNER_REACH: (f64, [f64; 2]) = (3.0, [0.015, 0.06]);
/// The zigzag alone turns the line by up to about 30° over that reach.
const CORNER_DEG: f64 = 42.0;
/// An edge is drawn straight if it strays by less than this share of its length, or this share of a step.
const STRAIGHT: (f64, f64) = (0.005, 0.3);

/// A smooth edge, in even steps. Its end is the next one's start, and is left out.
pub struct Run {
    /// The index of the outline's point at which it starts.
    pub start: usize,
    pub points: Vec<Point2<f64>>,
}

/// At least two runs, in order. One starts at each of the indices in `breaks`. `is_own_cut` tells, by its start,
/// whether a run lies on a cut that the program chose.
pub fn runs(ring: &[Point2<f64>], breaks: &[usize], is_own_cut: impl Fn(usize) -> bool, step: f64) -> Vec<Run> {
    let count = ring.len();
    let mut starts = corners(ring, breaks);
    starts.extend(starts.is_empty().then_some(0));
    starts.extend((starts.len() == 1).then(|| (starts[0] + count / 2) % count));
    starts.sort_unstable();
    let run = |(index, &start): (usize, &usize)| {
        let end = starts.get(index + 1).copied().unwrap_or(starts[0] + count);
        Run {
            start,
            points: smoothed(
                &(start..=end).map(|at| ring[at % count]).collect::<Vec<_>>(),
                step,
                if is_own_cut(start) { FAIRING } else { 1.0 },
            ),
        }
    };
    starts.iter().enumerate().map(run).collect()
}

pub fn length(line: impl IntoIterator<Item = Point2<f64>>) -> f64 {
    let mut before = None;
    line.into_iter().filter_map(|point| Some((point - before.replace(point)?).norm())).sum()
}

/// The breaks, and the sharpest turns that are clear of them and of each other.
fn corners(ring: &[Point2<f64>], breaks: &[usize]) -> Vec<usize> {
    let (count, girth) = (ring.len(), girth(ring));
    let [least, greatest] = CORNER_REACH.1;
    let reach = (CORNER_REACH.0 * girth / count as f64).clamp(least, greatest).min(girth / 12.0);
    // `by` is 1, or one short of a whole turn to go backwards.
    let near = |at: usize, by: usize| {
        let onwards = std::iter::successors(Some(at), move |at| Some((at + by) % count)).take(count);
        onwards.take_while(move |&other| (ring[other] - ring[at]).norm() < reach)
    };
    let chord = |at: usize, by: usize| ring[(near(at, by).last().unwrap_or(at) + by) % count] - ring[at];
    let is_turn = |&at: &usize| chord(at, 1).angle(&-chord(at, count - 1)).to_degrees() > CORNER_DEG;
    // Near the end of a slit every point turns right back. The end itself stands out furthest.
    let steps = (reach * count as f64 / girth).ceil() as usize % count;
    let jut = |at: usize| {
        (nalgebra::center(&ring[(at + steps) % count], &ring[(at + count - steps) % count]) - ring[at]).norm()
    };
    let mut turns: Vec<_> = (0..count).filter(is_turn).map(|at| (jut(at), at)).collect();
    turns.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut is_corner = vec![false; count];
    breaks.iter().for_each(|&at| is_corner[at] = true);
    for (_, at) in turns {
        is_corner[at] |= !near(at, 1).chain(near(at, count - 1)).any(|other| is_corner[other]);
    }
    (0..count).filter(|&at| is_corner[at]).collect()
}

fn smoothed(line: &[Point2<f64>], step: f64, fairing: f64) -> Vec<Point2<f64>> {
    let (start, end, whole) = (line[0], line[line.len() - 1], length(line.iter().copied()));
    let (own_step, count) = (whole / (line.len() - 1) as f64, (whole / step).ceil().max(2.0) as usize);
    let on_chord = |at: usize| start.lerp(&end, at as f64 / count as f64);
    let offsets: Vec<_> = evenly(line, count).iter().enumerate().map(|(at, point)| point - on_chord(at)).collect();
    // Blurring flattens a true curve too. Adding back the blur of what was lost restores it (Tukey's twicing).
    let width = fairing * ((SMOOTHING.0 * own_step).min(SMOOTHING.1) / step).max(1.0);
    let once = blurred(&offsets, width);
    let lost = blurred(&offsets.iter().zip(&once).map(|(all, kept)| all - kept).collect::<Vec<_>>(), width);
    let offsets: Vec<_> = once.iter().zip(lost).map(|(kept, lost)| kept + lost).collect();

    let chord = end - start;
    let allowed = (STRAIGHT.0 * chord.norm()).max(STRAIGHT.1 * own_step.min(SMOOTHING.1));
    let is_straight = offsets.iter().all(|offset| offset.perp(&chord).abs() < allowed * chord.norm());
    (0..count).map(|at| on_chord(at) + if is_straight { Vector2::zeros() } else { offsets[at] }).collect()
}

/// `count` even steps along the line, with both its ends.
fn evenly(line: &[Point2<f64>], count: usize) -> Vec<Point2<f64>> {
    let (step, mut points, mut passed) = (length(line.iter().copied()) / count as f64, vec![line[0]], 0.0);
    for [from, to] in line.array_windows() {
        let stride = (to - from).norm();
        while points.len() < count && points.len() as f64 * step < passed + stride {
            points.push(from.lerp(to, (points.len() as f64 * step - passed) / stride));
        }
        passed += stride;
    }
    points.resize(count + 1, line[line.len() - 1]);
    points
}

/// The values are nought at both ends, and stay so: beyond an end they go on as their own negatives.
fn blurred(values: &[Vector2<f64>], width: f64) -> Vec<Vector2<f64>> {
    let (last, reach) = (values.len() as isize - 1, (3.0 * width).ceil() as isize);
    let value = |at: isize| match at.rem_euclid(2 * last) {
        at if at <= last => values[at as usize],
        at => -values[(2 * last - at) as usize],
    };
    let weights: Vec<_> = (-reach..=reach).map(|by| (by, (-0.5 * (by as f64 / width).powi(2)).exp())).collect();
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    (0..=last)
        .map(|at| weights.iter().map(|&(by, weight)| value(at + by) * weight).sum::<Vector2<f64>>() / total)
        .collect()
}
