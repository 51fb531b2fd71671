//! The vertices on a piece's edges, as closed loops that have the cloth on their left.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use nalgebra::{Point2, Vector2};
use selvedge_geometry::polygon::signed_area;

use super::division::{Division, Run};
use crate::check::TOUCH_M;
use crate::edge::polygon_of;
use crate::{Edge, EdgeId, Piece, Slit};

/// A vertex, as the index of its piece and its number within that piece.
pub(super) type Local = (usize, u32);

pub(super) struct Boundary {
    pub points: Vec<Point2<f64>>,
    /// From each vertex to the next in its loop.
    pub links: Vec<[usize; 2]>,
    /// The vertices of each run, forwards along its edge.
    vertices: HashMap<(EdgeId, u64), Vec<u32>>,
}

impl Boundary {
    pub fn new(piece: &Piece, division: &Division, edge_m: f64) -> Self {
        let closed = |chain: &[Edge], anticlockwise: bool| {
            let runs = chain.iter().flat_map(|edge| division.edges[&edge.id].runs.iter().copied());
            let as_drawn = (signed_area(&polygon_of(chain)) > 0.0) == anticlockwise;
            if as_drawn { runs.collect() } else { runs.rev().map(Run::reversed).collect() }
        };
        let mut loops: Vec<Vec<Run>> = vec![closed(&piece.outline, true)];
        loops.extend(piece.holes.iter().map(|hole| closed(hole, false)));
        piece.slits.iter().for_each(|slit| splice(slit, &mut loops, division));

        let kerfs = kerfs(piece, division, edge_m);
        let mut boundary = Self { points: Vec::new(), links: Vec::new(), vertices: HashMap::new() };
        loops.iter().for_each(|runs| boundary.add_loop(runs, division, &kerfs));
        boundary
    }

    fn add_loop(&mut self, runs: &[Run], division: &Division, kerfs: &HashMap<EdgeId, f64>) {
        let aside = |run: &Run, share: f64| {
            let heading = heading(run, share, division);
            Vector2::new(-heading.y, heading.x) * kerfs.get(&run.edge).copied().unwrap_or(0.0)
        };
        let (first, count) = (self.points.len(), runs.iter().map(|run| run.steps).sum::<usize>());
        let number = |index: usize| first + (index - first) % count;
        for (run, before) in runs.iter().zip(runs.iter().cycle().skip(runs.len() - 1)) {
            let mut vertices: Vec<_> = (0..=run.steps).map(|step| number(self.points.len() + step) as u32).collect();
            for step in 0..run.steps {
                let share = run.from + (run.to - run.from) * step as f64 / run.steps as f64;
                let joint =
                    if step == 0 && before.edge != run.edge { aside(before, before.to) } else { Vector2::zeros() };
                self.links.push([self.points.len(), number(self.points.len() + 1)]);
                self.points.push(division.edges[&run.edge].track.at(share) + aside(run, share) + joint);
            }
            if run.from > run.to {
                vertices.reverse();
            }
            self.vertices.insert(key(run), vertices);
        }
    }
}

fn key(run: &Run) -> (EdgeId, u64) {
    (run.edge, run.forwards().from.to_bits())
}

/// The way a run goes at a share of its edge, judged from just inside the run.
fn heading(run: &Run, share: f64, division: &Division) -> Vector2<f64> {
    let inside = share + 1e-6 * ((run.from + run.to) / 2.0 - share);
    division.edges[&run.edge].track.heading(inside) * (run.to - run.from).signum()
}

/// Adds a slit's lips to the loop that it starts from, or as a loop of their own.
fn splice(slit: &Slit, loops: &mut Vec<Vec<Run>>, division: &Division) {
    let left = division.edges[&slit.line.id].runs.clone();
    let right: Vec<_> = division.edges[&slit.right_lip].runs.iter().rev().map(|run| run.reversed()).collect();
    for lips in [[&left[..], &right[..]].concat(), [&right[..], &left[..]].concat()] {
        let start = |run: &Run| division.edges[&run.edge].track.at(run.from);
        // Where several loops' corners are at the root, the slit leaves the one whose cloth it enters.
        let opening = |run: &Run| {
            let [out, inwards] = [run, &lips[0]].map(|run| heading(run, run.from, division));
            out.perp(&inwards).atan2(out.dot(&inwards)).rem_euclid(TAU)
        };
        let corners =
            loops.iter().enumerate().flat_map(|(l, runs)| runs.iter().enumerate().map(move |(r, run)| (l, r, run)));
        let at_root = corners.filter(|(.., run)| (start(run) - start(&lips[0])).norm() <= 2.0 * TOUCH_M);
        if let Some((l, r, _)) = at_root.min_by(|a, b| opening(a.2).total_cmp(&opening(b.2))) {
            loops[l].splice(r..r, lips);
            return;
        }
    }
    loops.push([left, right].concat());
}

/// How far each lip is drawn back into its cloth: a hair, and on a curve enough that the two lips' steps cannot cross.
/// An outline that goes in and comes back along one line has lips too.
fn kerfs(piece: &Piece, division: &Division, edge_m: f64) -> HashMap<EdgeId, f64> {
    let same = |a: Point2<f64>, b: Point2<f64>| (a - b).norm() <= TOUCH_M;
    let middle = |edge: &Edge| division.edges[&edge.id].track.at(0.5);
    let retraces =
        |a: &Edge, b: &Edge| a.id != b.id && same(a.start, b.end) && same(a.end, b.start) && same(middle(a), middle(b));
    let retraced = piece.outline.iter().filter(|a| piece.outline.iter().any(|b| retraces(a, b))).map(|edge| edge.id);
    let kerf = |id: EdgeId| {
        let edge = &division.edges[&id];
        let step = edge_m.min(edge.track.length());
        (id, 2.0 * TOUCH_M + (step * step * edge.turning(0.0, 1.0) / edge.track.length() / 4.0).min(step / 8.0))
    };
    retraced.chain(piece.slits.iter().flat_map(|slit| [slit.line.id, slit.right_lip])).map(kerf).collect()
}

/// The pairs of vertices that a seam joins.
pub(super) fn stitches(bundles: &[Vec<Run>], boundaries: &[Boundary]) -> Vec<[Local; 2]> {
    let vertices = |run: &Run| -> Vec<Local> {
        let found = boundaries.iter().enumerate().find_map(|(piece, b)| Some((piece, b.vertices.get(&key(run))?)));
        let forwards =
            found.into_iter().flat_map(|(piece, vertices)| vertices.iter().map(move |&vertex| (piece, vertex)));
        if run.from < run.to { forwards.collect() } else { forwards.rev().collect() }
    };
    let mut pairs = Vec::new();
    for (first, others) in bundles.iter().filter_map(|runs| runs.split_first()) {
        pairs.extend(
            others.iter().flat_map(|other| vertices(first).into_iter().zip(vertices(other))).map(<[Local; 2]>::from),
        );
    }
    let mut seen = HashSet::new();
    pairs.retain(|&[a, b]| a != b && seen.insert([a.min(b), a.max(b)]));
    pairs
}
