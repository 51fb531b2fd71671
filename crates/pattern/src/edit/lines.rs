//! Lines that are drawn on a piece by hand.

use nalgebra::Point2;

use super::{Cutting, EditError, Edited, foot_on};
use crate::{Pattern, Piece, PieceId, Track};

/// A line that is carried on keeps the direction of this much of its end, which evens out a shaky hand.
const AIMED_OVER_M: f64 = 0.04;
/// An end this near to an edge was meant to reach it.
const ALMOST_M: f64 = 0.008;

/// The fewest of the points that follow the line to within `tolerance`, by Douglas and Peucker's method.
pub fn thinned(points: &[Point2<f64>], tolerance: f64) -> Vec<Point2<f64>> {
    let Some(last) = points.len().checked_sub(1).filter(|&last| last > 1) else { return points.to_vec() };
    let (mut kept, mut waiting) = (vec![points[0]], vec![(0, last)]);
    while let Some((from, to)) = waiting.pop() {
        let chord = Track::new(vec![points[from], points[to]]);
        let furthest = (from + 1..to).map(|at| (at, chord.nearest(&points[at]).1)).max_by(|a, b| a.1.total_cmp(&b.1));
        match furthest.filter(|(_, distance)| *distance > tolerance) {
            Some((at, _)) => waiting.extend([(at, to), (from, at)]),
            None => kept.push(points[to]),
        }
    }
    kept
}

impl Piece {
    /// The line with each end that all but touches an edge brought on to it.
    pub fn reaching(&self, line: &[Point2<f64>]) -> Vec<Point2<f64>> {
        let mut line = line.to_vec();
        if let [start, .., end] = &mut line[..] {
            for end in [start, end] {
                *end = foot_on(self.lines(), end).filter(|foot| (foot - *end).norm() < ALMOST_M).unwrap_or(*end);
            }
        }
        line
    }

    /// The line carried straight on, at each end that is in the cloth, until it meets an edge.
    pub fn carried_to_edges(&self, line: &[Point2<f64>]) -> Vec<Point2<f64>> {
        let (mut line, [low, high]) = (self.reaching(line), self.bounds());
        if line.len() < 2 || line.first() == line.last() {
            return line;
        }
        for _ in 0..2 {
            let (track, end) = (Track::new(line.clone()), line[line.len() - 1]);
            let aim = (end - track.at((1.0 - AIMED_OVER_M / track.length()).max(0.0))).normalize();
            if self.covers(&end) && foot_on(self.lines(), &end).is_some_and(|foot| (foot - end).norm() >= ALMOST_M) {
                let onwards = Track::new(vec![end, end + aim * (high - low).norm()]);
                let met = self.lines().flat_map(|edge| onwards.crossings(&edge.track())).reduce(f64::min);
                line.extend(met.map(|share| onwards.at(share)));
            }
            line.reverse();
        }
        line
    }
}

impl Pattern {
    /// Draws a line on a piece without cutting it, and gives its index among the piece's marks.
    pub fn add_mark(&mut self, id: PieceId, line: Vec<Point2<f64>>) -> Edited<usize> {
        if line.len() < 2 {
            return Err(EditError::Refused("a line needs two points"));
        }
        self.open_out(id);
        let piece = self.piece_mut(id)?;
        piece.marks.push(piece.reaching(&line));
        Ok(piece.marks.len() - 1)
    }

    /// Cuts along marks, and rubs them out. With `runs_on`, each is first carried on to the edges.
    pub fn cut_along_marks(&mut self, marks: &[(PieceId, usize)], cutting: Cutting, runs_on: bool) -> Edited {
        let mut lines = self.take_marks(marks)?;
        // A line may have been overtaken by an earlier one that ran on, so only a failure of them all counts.
        let mut outcome = Err(EditError::Gone);
        while let Some((id, line)) = lines.pop() {
            let piece = self.piece_mut(id)?.whole();
            let line = if runs_on { piece.carried_to_edges(&line) } else { piece.reaching(&line) };
            match self.edited(|pattern| pattern.cut(id, &line, cutting)) {
                Ok((cut, parts)) => {
                    (*self, outcome) = (cut, Ok(()));
                    for (owner, line) in lines.iter_mut().filter(|(owner, line)| *owner == id && line.len() > 1) {
                        let middle = Track::new(line.clone()).at(0.5);
                        let holds = |part: &&PieceId| self.piece(**part).is_some_and(|part| part.covers(&middle));
                        *owner = *parts.iter().find(holds).unwrap_or(&id);
                    }
                }
                Err(EditError::Refused(why)) => outcome = outcome.or(Err(EditError::Refused(why))),
                Err(error) => return Err(error),
            }
        }
        outcome
    }

    /// Rubs out marks, each given by its piece and its index there, and gives back their lines.
    pub fn take_marks(&mut self, marks: &[(PieceId, usize)]) -> Edited<Vec<(PieceId, Vec<Point2<f64>>)>> {
        let mut marks = marks.to_vec();
        marks.sort_unstable();
        marks.dedup();
        let mut take = |(id, index): (PieceId, usize)| {
            let all = &mut self.piece_mut(id)?.marks;
            (index < all.len()).then(|| (id, all.remove(index))).ok_or(EditError::Gone)
        };
        marks.into_iter().rev().map(&mut take).collect()
    }
}
