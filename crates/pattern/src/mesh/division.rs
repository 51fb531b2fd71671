//! Divides every edge into runs of equal steps, so that runs which are sewn together have equal counts.

use std::collections::HashMap;

use crate::check::TOUCH_M;
use crate::{Edge, EdgeId, Pattern, Piece, Seam, Side, Track};

/// Places on an edge or a seam that are nearer than this share one vertex, which keeps slivers out of the mesh.
const MERGE_IN_EDGES: f64 = 0.25;
/// A traced line that turns by more than this (in radians) has a corner, and a vertex is put on it.
const CORNER: f64 = 0.5;
/// The share of a piece's area that straight steps may cut off its curves.
const AREA_LOST: f64 = 0.005;
/// The longest step on the full side of a gather.
const LONGEST_STEP_IN_EDGES: f64 = 1.5;
/// Shares nearer than this are equal but for rounding.
const ROUNDING: f64 = 1e-9;

/// Part of an edge in equal steps. `from` and `to` are shares of its length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub edge: EdgeId,
    pub from: f64,
    pub to: f64,
    pub steps: usize,
}

impl Run {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    pub fn forwards(self) -> Self {
        if self.from < self.to { self } else { self.reversed() }
    }
}

pub(super) struct DividedEdge {
    pub track: Track,
    /// Forwards, in order, and covering the edge.
    pub runs: Vec<Run>,
    /// Shares at which there must be a vertex, in order.
    breaks: Vec<f64>,
    /// The piece's area for each metre of its edges.
    breadth: f64,
    /// Two steps on a slit's lip, which would otherwise lie on the other lip; else one.
    fewest_steps: usize,
}

pub(super) struct Division {
    pub edges: HashMap<EdgeId, DividedEdge>,
    /// For each seam, in order along it: the runs that lie on one another there, all in the seam's direction.
    pub seams: Vec<Vec<Vec<Run>>>,
    edge_m: f64,
}

/// Part of one side of a seam: where it is on its edge, and where along the seam (from 0 to 1) it is sewn.
struct Span {
    edge: EdgeId,
    shares: [f64; 2],
    along: [f64; 2],
}

impl Division {
    /// Needs a valid pattern with no halves on the fold.
    pub fn new(pattern: &Pattern, edge_m: f64) -> Self {
        let edges = pattern.pieces.iter().flat_map(|piece| undivided_edges(piece, edge_m)).collect();
        let mut division = Self { edges, seams: Vec::new(), edge_m };
        for seam in &pattern.seams {
            let bundles = division.divide_seam(seam);
            for run in bundles.iter().flatten() {
                division.edges.entry(run.edge).and_modify(|edge| edge.runs.push(run.forwards()));
            }
            division.seams.push(bundles);
        }
        division.edges.iter_mut().for_each(|(id, edge)| edge.divide_the_unsewn(*id, edge_m));
        division
    }

    fn divide_seam(&mut self, seam: &Seam) -> Vec<Vec<Run>> {
        let [(one, length), (mut other, other_length)] = seam.sides.each_ref().map(|side| self.spans(side));
        ease_on_to(&one, &mut other, MERGE_IN_EDGES * self.edge_m / length.max(other_length));
        let spans: Vec<_> = one.into_iter().chain(other).collect();
        let bundle = |&[start, end]: &[f64; 2]| {
            let middle = (start + end) / 2.0;
            let here = spans.iter().filter(|span| (span.along[0] < middle) != (span.along[1] < middle));
            let runs = here.map(|span| Run { edge: span.edge, from: span.share(start), to: span.share(end), steps: 0 });
            let runs: Vec<_> = runs.collect();
            let steps = self.shared_steps(&runs);
            runs.into_iter().map(|run| Run { steps, ..run }).collect()
        };
        stops(&spans).array_windows().map(bundle).collect()
    }

    /// A side cut at its edges' breaks and its pleats' folds, and its sewn length.
    fn spans(&mut self, side: &Side) -> (Vec<Span>, f64) {
        let folds: Vec<_> = side.pleats.iter().flat_map(|pleat| [pleat.at_m, pleat.at_m + pleat.depth_m]).collect();
        let sewn_at = |flat: f64| {
            flat - side.pleats.iter().map(|pleat| 2.0 * (flat - pleat.at_m).clamp(0.0, pleat.depth_m)).sum::<f64>()
        };
        let (mut spans, mut reached) = (Vec::new(), 0.0);
        for stretch in &side.stretches {
            let Some(edge) = self.edges.get_mut(&stretch.edge) else { continue };
            let reach =
                (MERGE_IN_EDGES * self.edge_m / edge.track.length()).min((stretch.to - stretch.from).abs() / 3.0);
            let [from, to] = [stretch.from, stretch.to].map(|share| edge.break_near(share, reach));
            let length = (stretch.to - stretch.from).abs() * edge.track.length();
            for fold in folds.iter().filter(|fold| (reached..reached + length).contains(fold)) {
                edge.break_near(from + (fold - reached) / length * (to - from), ROUNDING);
            }
            let mut cuts: Vec<_> =
                edge.breaks.iter().copied().filter(|at| (from.min(to)..=from.max(to)).contains(at)).collect();
            if from > to {
                cuts.reverse();
            }
            let along = |share: f64| sewn_at(reached + (share - from) / (to - from) * length);
            spans.extend(cuts.array_windows().map(|&shares| Span {
                edge: stretch.edge,
                shares,
                along: shares.map(along),
            }));
            reached += length;
        }
        let length = sewn_at(reached);
        spans.iter_mut().for_each(|span| span.along = span.along.map(|along| (along / length).clamp(0.0, 1.0)));
        (spans, length)
    }

    /// In a gather, the full side's steps are as much too long as the other's are too short.
    fn shared_steps(&self, runs: &[Run]) -> usize {
        let length = |run: &Run| (run.to - run.from).abs() * self.edges[&run.edge].track.length() / self.edge_m;
        let longest = runs.iter().map(length).fold(0.0, f64::max);
        let shortest = runs.iter().map(length).fold(longest, f64::min);
        let even = (longest * shortest).sqrt().round().max((longest / LONGEST_STEP_IN_EDGES).ceil()) as usize;
        runs.iter().map(|run| self.edges[&run.edge].least_steps(run.forwards(), self.edge_m)).fold(even, usize::max)
    }
}

impl Span {
    fn share(&self, along: f64) -> f64 {
        let part = ((along - self.along[0]) / (self.along[1] - self.along[0])).clamp(0.0, 1.0);
        self.shares[0] + part * (self.shares[1] - self.shares[0])
    }
}

/// The places along a seam at which a span starts or ends, in order.
fn stops(spans: &[Span]) -> Vec<f64> {
    let mut stops: Vec<_> = spans.iter().flat_map(|span| span.along).collect();
    stops.sort_by(f64::total_cmp);
    stops.dedup_by(|a, b| (*a - *b).abs() < ROUNDING);
    stops
}

/// Eases the second side so that its stops fall on the first side's, where each is the other's nearest.
fn ease_on_to(one: &[Span], other: &mut [Span], reach: f64) {
    let (fixed, movable) = (stops(one), stops(other));
    let nearest =
        |stops: &[f64], to: f64| stops.iter().copied().min_by(|a, b| (a - to).abs().total_cmp(&(b - to).abs()));
    for along in other.iter_mut().flat_map(|span| &mut span.along) {
        let Some(target) = nearest(&fixed, *along).filter(|target| (target - *along).abs() < reach) else { continue };
        if nearest(&movable, target).is_some_and(|back| (back - *along).abs() < ROUNDING) {
            *along = target;
        }
    }
}

/// A piece's edges, with breaks where slits meet them and at the corners of traced lines.
fn undivided_edges(piece: &Piece, edge_m: f64) -> Vec<(EdgeId, DividedEdge)> {
    let breadth = piece.area() / piece.edges().map(|(_, edge)| edge.length()).sum::<f64>();
    let with_breaks = |track: Track, fewest_steps| {
        let mut edge =
            DividedEdge { track: track.clone(), runs: Vec::new(), breaks: vec![0.0, 1.0], breadth, fewest_steps };
        let meetings =
            piece.slits.iter().flat_map(|slit| [slit.line.start, slit.line.end]).map(|end| track.nearest(&end));
        for (share, _) in meetings.filter(|(_, gap)| *gap <= TOUCH_M) {
            edge.break_near(share, TOUCH_M / track.length());
        }
        for (share, _) in track.bends().filter(|(_, turn)| *turn > CORNER) {
            edge.break_near(share, 2.0 * MERGE_IN_EDGES * edge_m.min(breadth) / track.length());
        }
        edge
    };
    let is_lip = |edge: &Edge| piece.slits.iter().any(|slit| slit.line.id == edge.id);
    piece.edges().map(|(id, edge)| (id, with_breaks(edge.track(), 1 + usize::from(is_lip(edge))))).collect()
}

impl DividedEdge {
    /// The nearest break within `reach` of `share`, or else a new one there.
    fn break_near(&mut self, share: f64, reach: f64) -> f64 {
        let near = self.breaks.iter().copied().filter(|at| (at - share).abs() <= reach);
        near.min_by(|a, b| (a - share).abs().total_cmp(&(b - share).abs())).unwrap_or_else(|| {
            self.breaks.insert(self.breaks.partition_point(|&at| at < share), share);
            share
        })
    }

    pub fn turning(&self, from: f64, to: f64) -> f64 {
        self.track.bends().filter(|(at, _)| from + ROUNDING < *at && *at < to - ROUNDING).map(|(_, turn)| turn).sum()
    }

    /// An arc of length L that turns through T, in n steps, loses L²T / 12n² of area.
    fn least_steps(&self, run: Run, edge_m: f64) -> usize {
        let (length, turn) = ((run.to - run.from) * self.track.length(), self.turning(run.from, run.to));
        let for_area = (length * turn / (12.0 * AREA_LOST * self.breadth)).sqrt();
        // The wobble of a traced line is turning too, and must not ask for steps without end.
        let finest = 8.0 + 3.0 * length / edge_m;
        (for_area.max(turn).min(finest).ceil() as usize).max(if run.to - run.from > 0.5 {
            self.fewest_steps
        } else {
            1
        })
    }

    fn divide_the_unsewn(&mut self, id: EdgeId, edge_m: f64) {
        for &[from, to] in self.breaks.array_windows() {
            if !self.runs.iter().any(|run| run.from < to - ROUNDING && from + ROUNDING < run.to) {
                let run = Run { edge: id, from, to, steps: 0 };
                let even = ((to - from) * self.track.length() / edge_m).round() as usize;
                self.runs.push(Run { steps: even.max(self.least_steps(run, edge_m)), ..run });
            }
        }
        self.runs.sort_by(|a, b| a.from.total_cmp(&b.from));
    }
}
