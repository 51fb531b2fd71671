//! Opens out halves that are cut on the fold.

use std::collections::HashMap;

use nalgebra::Point2;

use crate::check::TOUCH_M;
use crate::{Edge, EdgeId, FoldLine, Ids, Pattern, Piece, PieceId, Slit};

impl Pattern {
    /// The pattern with every half on the fold made whole. The new halves' edges get new ids, and the seams follow.
    pub fn opened_out(&self) -> Self {
        let mut whole = self.clone();
        self.pieces.iter().filter(|piece| piece.on_fold.is_some()).for_each(|piece| whole.open_out(piece.id));
        whole
    }

    /// Makes one piece whole, if it is a half.
    pub fn open_out(&mut self, id: PieceId) {
        let mut twins = Twins { ids: self.ids, of: HashMap::new() };
        self.pieces.iter_mut().filter(|piece| piece.id == id).for_each(|piece| open_out(piece, &mut twins));
        for stretch in self.seams.iter_mut().flat_map(|seam| seam.stretches_mut()).filter(|s| s.mirrored) {
            let Some(&Twin { id, runs_back }) = twins.of.get(&stretch.edge) else { continue };
            (stretch.edge, stretch.mirrored) = (id, false);
            if runs_back {
                (stretch.from, stretch.to) = (1.0 - stretch.from, 1.0 - stretch.to);
            }
        }
        self.ids = twins.ids;
    }
}

impl Piece {
    /// The edge about which a half opens out.
    pub fn fold(&self) -> Option<&Edge> {
        self.outline.iter().find(|edge| Some(edge.id) == self.on_fold)
    }

    /// The same place on the other half. A piece that is whole has no other.
    pub fn across_fold(&self, point: Point2<f64>) -> Point2<f64> {
        self.fold().map_or(point, |fold| mirrored_in(fold, point))
    }

    /// Opened out, to be measured or drawn: the ids of the new half's edges mean nothing.
    pub fn whole(&self) -> Self {
        let mut whole = self.clone();
        open_out(&mut whole, &mut Twins { ids: Ids { last: u32::MAX }, of: HashMap::new() });
        whole
    }
}

fn mirrored_in(fold: &Edge, point: Point2<f64>) -> Point2<f64> {
    let axis = (fold.end - fold.start).normalize();
    point + 2.0 * (fold.start + axis * axis.dot(&(point - fold.start)) - point)
}

struct Twin {
    id: EdgeId,
    runs_back: bool,
}

struct Twins {
    ids: Ids,
    of: HashMap<EdgeId, Twin>,
}

impl Twins {
    fn make(&mut self, original: EdgeId, runs_back: bool) -> EdgeId {
        let id = self.ids.edge();
        self.of.insert(original, Twin { id, runs_back });
        id
    }
}

fn open_out(piece: &mut Piece, twins: &mut Twins) {
    let Some(index) = piece.outline.iter().position(|edge| Some(edge.id) == piece.on_fold) else { return };
    piece.on_fold = None;
    piece.outline.rotate_left(index);
    let fold = piece.outline.remove(0);
    let mirror = |point: Point2<f64>| mirrored_in(&fold, point);

    let mut other_half = |chain: &[Edge]| -> Vec<Edge> {
        chain
            .iter()
            .rev()
            .map(|edge| Edge { id: twins.make(edge.id, true), ..edge.mapped(mirror).reversed() })
            .collect()
    };
    piece.outline.extend(other_half(&piece.outline));
    for hole in piece.holes.clone() {
        piece.holes.push(other_half(&hole));
    }
    for slit in piece.slits.clone() {
        if slit.line.track().points().iter().any(|&point| (mirror(point) - point).norm() > TOUCH_M) {
            let line = Edge { id: twins.make(slit.right_lip, false), ..slit.line.mapped(mirror) };
            piece.slits.push(Slit { line, right_lip: twins.make(slit.line.id, false) });
        } else {
            // A slit along the fold is cut once, and its lips mirror each other.
            twins.of.insert(slit.line.id, Twin { id: slit.right_lip, runs_back: false });
            twins.of.insert(slit.right_lip, Twin { id: slit.line.id, runs_back: false });
        }
    }
    piece.marks.extend(piece.marks.clone().into_iter().map(|mark| mark.into_iter().map(mirror).collect()));
    piece
        .folds
        .extend(piece.folds.clone().iter().map(|line| FoldLine { start: mirror(line.start), end: mirror(line.end) }));
}
