//! The scissors. A cut that parts the cloth makes pieces, and one that stops within it makes a slit.
//!
//! Every cut starts as a slit. Those with a free end are then set aside, again and again, and what is left must run
//! from edge to edge: `regions` turns those into outlines.

use nalgebra::Point2;

use super::{EditError, Edited, is_at};
use crate::check::{TOUCH_M, on_any};
use crate::{Curve, Edge, EdgeId, Pattern, Piece, PieceId, Slit, Stretch, Track};

/// A drawn line that turns by more than this, in radians, or that has steps this long, has a corner there.
const CORNER: f64 = 0.7;
const SIDE_M: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutting {
    Open,
    /// The two sides are sewn together again, so the garment keeps its shape and gains a seam.
    Sewn,
}

impl Pattern {
    /// Cuts wherever `line` is on the piece's cloth, and gives the pieces that it has become. They all keep its
    /// coordinates, and the largest keeps its id.
    pub fn cut(&mut self, id: PieceId, line: &[Point2<f64>], cutting: Cutting) -> Edited<Vec<PieceId>> {
        let lips = self.slit_along(id, line)?;
        if cutting == Cutting::Sewn {
            let side = |lip: usize| lips.iter().map(|lips| Stretch::along(lips[lip])).collect::<Vec<_>>();
            self.sew(side(0), side(1));
        }
        self.divide_slits_where_they_meet(id)?;
        let piece = self.piece_mut(id)?;
        let through = piece.take_slits_that_part_it();
        if through.is_empty() {
            if cutting == Cutting::Open {
                piece.doubt();
            }
            return Ok(vec![id]);
        }
        for end in through.iter().flat_map(|slit| [slit.line.start, slit.line.end]) {
            let rims: Vec<_> = self.piece_mut(id)?.rims().filter(|rim| passes(rim, &end)).map(|rim| rim.id).collect();
            rims.into_iter().try_for_each(|rim| self.divide(rim, end).map(drop))?;
        }
        self.part(id, through, cutting)
    }

    /// Adds slits, without asking whether they part the piece. Gives the left and right lip of each.
    pub(super) fn slit_along(&mut self, id: PieceId, line: &[Point2<f64>]) -> Edited<Vec<[EdgeId; 2]>> {
        self.open_out(id);
        let mut lips = Vec::new();
        for run in self.piece_mut(id)?.runs_on_cloth(line) {
            let curve = Curve::through(run[1..run.len() - 1].to_vec());
            let slit = Slit {
                line: Edge::new(self.ids.edge(), run[0], run[run.len() - 1], curve),
                right_lip: self.ids.edge(),
            };
            lips.push([slit.line.id, slit.right_lip]);
            self.piece_mut(id)?.slits.push(slit);
        }
        if lips.is_empty() { Err(EditError::Refused("the line does not cross the cloth")) } else { Ok(lips) }
    }

    fn divide_slits_where_they_meet(&mut self, id: PieceId) -> Edited {
        let ends: Vec<_> = self.piece_mut(id)?.slits.iter().flat_map(|slit| [slit.line.start, slit.line.end]).collect();
        for end in ends {
            let met = self.piece_mut(id)?.slits.iter().find(|slit| passes(&slit.line, &end)).map(|slit| slit.line.id);
            met.map(|slit| self.divide(slit, end)).transpose()?;
        }
        Ok(())
    }
}

/// Whether the point is on the edge, and not at either end.
fn passes(edge: &Edge, point: &Point2<f64>) -> bool {
    edge.track().nearest(point).1 <= TOUCH_M && !is_at(&edge.start, point) && !is_at(&edge.end, point)
}

impl Piece {
    /// The parts of the line that are on cloth, broken at its own corners and wherever it meets an edge.
    fn runs_on_cloth(&self, line: &[Point2<f64>]) -> Vec<Vec<Point2<f64>>> {
        let mut line = line.to_vec();
        line.dedup_by(|a, b| is_at(a, b));
        if line.len() < 2 || line.iter().any(|point| !point.coords.sum().is_finite()) {
            return Vec::new();
        }
        let track = Track::new(line.clone());
        let is_corner = |&(at, (_, turn)): &(usize, (f64, f64))| {
            turn > CORNER || (line[at + 1] - line[at]).norm().min((line[at + 2] - line[at + 1]).norm()) > SIDE_M
        };
        let mut stops = vec![0.0, 1.0];
        stops.extend(track.bends().enumerate().filter(is_corner).map(|(_, (share, _))| share));
        stops.extend(is_at(&line[0], &line[line.len() - 1]).then_some(0.5).filter(|_| stops.len() == 2));
        for edge in self.lines() {
            stops.extend(track.crossings(&edge.track()));
            let touches = [edge.start, edge.end].map(|end| track.nearest(&end));
            stops.extend(touches.into_iter().filter(|(_, gap)| *gap <= TOUCH_M).map(|(share, _)| share));
        }
        stops.sort_by(f64::total_cmp);
        stops.dedup_by(|a, b| (*a - *b) * track.length() <= 2.0 * TOUCH_M);
        // A cut that ends at a corner must end exactly there, or the outlines would not close.
        let corners = || self.lines().flat_map(|edge| [edge.start, edge.end]);
        let exact = |point: Point2<f64>| corners().find(|at| (at - point).norm() <= 3.0 * TOUCH_M).unwrap_or(point);
        let on_cloth = stops.array_windows().filter(|[from, to]| {
            let middle = track.at((from + to) / 2.0);
            self.covers(&middle) && !on_any(self.lines(), &middle)
        });
        on_cloth.map(|&[from, to]| track.part(from, to).into_iter().map(exact).collect()).collect()
    }

    /// Leaves the rest in an order in which each starts from an edge or from an earlier one.
    fn take_slits_that_part_it(&mut self) -> Vec<Slit> {
        let (mut through, mut loose) = (std::mem::take(&mut self.slits), Vec::new());
        let has_free_end = |all: &[Slit], index: usize| {
            let others = all.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, slit)| &slit.line);
            let Edge { start, end, .. } = &all[index].line;
            [start, end].into_iter().any(|end| !on_any(self.rims().chain(others.clone()), end))
        };
        while let Some(index) = (0..through.len()).rfind(|&index| has_free_end(&through, index)) {
            loose.push(through.remove(index));
        }
        self.slits = loose.into_iter().rev().collect();
        through
    }
}
