//! A line drawn by hand, in either view, as lines on the pattern's pieces.

use selvedge_pattern::{PieceId, Spot, thinned};

use crate::sheet::Line;

/// A stroke on the drape skips the cloth that lies hidden in a fold. A longer leap is on to another part of the piece.
const DEEPEST_FOLD_M: f64 = 0.15;
const FOLLOWED_WITHIN_M: f64 = 0.004;
/// Less than this is a brush against a piece in passing.
const SHORTEST_M: f64 = 0.015;

/// `stroke` has the spot under each step of the pointer, and `None` where there was no cloth.
pub fn lines_of_stroke(stroke: &[Option<Spot>]) -> Vec<(PieceId, Line)> {
    let runs_on = |a: &Option<Spot>, b: &Option<Spot>| {
        a.zip(*b).is_some_and(|(a, b)| a.piece == b.piece && (a.point - b.point).norm() < DEEPEST_FOLD_M)
    };
    let line = |run: &[Option<Spot>]| {
        let line = thinned(&run.iter().flatten().map(|spot| spot.point).collect::<Vec<_>>(), FOLLOWED_WITHIN_M);
        let length: f64 = line.array_windows().map(|[from, to]| (to - from).norm()).sum();
        run[0].filter(|_| length > SHORTEST_M).map(|spot| (spot.piece, line))
    };
    stroke.chunk_by(runs_on).filter_map(line).collect()
}
