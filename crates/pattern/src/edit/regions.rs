//! Finds the pieces that cuts have parted, by walking round each with its cloth always on the same hand.

use std::f64::consts::TAU;

use nalgebra::Point2;
use selvedge_geometry::polygon::{encloses, signed_area};

use super::{Cutting, EditError, Edited, foot_on, is_at};
use crate::check::on_any;
use crate::edge::polygon_of;
use crate::{Edge, EdgeId, FoldLine, Pattern, Piece, PieceId, Pin, Place, Site, Slit, Stretch, Track};

const TANGLED: EditError = EditError::Refused("the cut crosses itself, or only grazes an edge");

impl Pattern {
    /// Each end of the cuts must be at a corner of the piece, or at the end of another cut.
    pub(super) fn part(&mut self, id: PieceId, cuts: Vec<Slit>, cutting: Cutting) -> Edited<Vec<PieceId>> {
        let mut whole = self.piece_mut(id)?.clone();
        // The outline keeps its direction. 1 has the cloth on the left of every edge, and -1 on the right.
        let hand = signed_area(&whole.outline_points()).signum();
        let is_cut = |hole: &Vec<Edge>| {
            cuts.iter().any(|cut| [cut.line.start, cut.line.end].iter().any(|end| on_any(hole.iter(), end)))
        };
        let (opened, mut holes): (Vec<_>, Vec<_>) = whole.holes.iter().cloned().partition(is_cut);
        let (mut edges, mut reversed) = (whole.outline.clone(), Vec::<EdgeId>::new());
        for hole in opened {
            let is_as_outline = signed_area(&polygon_of(&hole)) * hand > 0.0;
            reversed.extend(hole.iter().map(|edge| edge.id).filter(|_| is_as_outline));
            edges.extend(hole.iter().map(|edge| if is_as_outline { edge.reversed() } else { edge.clone() }));
        }
        for Slit { line, right_lip } in cuts {
            let [forwards, backwards] = if hand > 0.0 { [line.id, right_lip] } else { [right_lip, line.id] };
            reversed.push(backwards);
            edges.extend([Edge { id: backwards, ..line.reversed() }, Edge { id: forwards, ..line }]);
        }
        self.remap(|stretch| {
            let turned = Stretch { from: 1.0 - stretch.from, to: 1.0 - stretch.to, ..stretch };
            vec![if reversed.contains(&stretch.edge) { turned } else { stretch }]
        });

        let area = |ring: &Vec<Edge>| hand * signed_area(&polygon_of(ring));
        let (mut outlines, inner): (Vec<_>, Vec<_>) =
            rings(edges, hand)?.into_iter().partition(|ring| area(ring) > 0.0);
        if inner.iter().any(|ring| doubles_back(ring)) {
            return Err(EditError::Refused("a cut from one hole to another must go on to an edge"));
        }
        holes.extend(inner);
        outlines.sort_by(|a, b| area(b).total_cmp(&area(a)));
        if outlines.len() > 1 {
            whole.hold_place(cutting);
        } else if cutting == Cutting::Open {
            whole.doubt();
        }
        let mut parts = Vec::new();
        for outline in outlines {
            let id = if parts.is_empty() { id } else { self.ids.piece() };
            let (holes, slits, folds, marks) = Default::default();
            parts.push(Piece { id, outline, holes, slits, folds, marks, ..whole.clone() });
        }
        share_out(&Piece { holes, ..whole }, &mut parts).ok_or(TANGLED)?;
        Ok(self.replace(id, parts))
    }

    fn replace(&mut self, id: PieceId, parts: Vec<Piece>) -> Vec<PieceId> {
        for spot in self.pins.iter_mut().flat_map(Pin::spots_mut).filter(|spot| spot.piece == id) {
            spot.piece = nearest(&parts, &spot.point).map_or(id, |index| parts[index].id);
        }
        let ids = parts.iter().map(|part| part.id).collect();
        for part in parts {
            match self.piece_mut(part.id) {
                Ok(kept) => *kept = part,
                Err(_) => self.pieces.push(Piece { name: self.unused_name(&part.name), ..part }),
            }
        }
        ids
    }
}

impl Piece {
    /// Parts that each took their usual anchor would be put on one over another, unless seams set them edge to edge.
    fn hold_place(&mut self, cutting: Cutting) {
        let anchor = self.anchor();
        if let Place::Body(place) = &mut self.place
            && !(cutting == Cutting::Sewn && matches!(place.site, Site::Front | Site::Back) && place.round == 0.0)
        {
            place.anchor = anchor;
        }
    }
}

/// At each corner the walk takes the sharpest turn towards the cloth.
fn rings(mut edges: Vec<Edge>, hand: f64) -> Edited<Vec<Vec<Edge>>> {
    let (mut rings, mut ring) = (Vec::new(), Vec::<Edge>::new());
    while !edges.is_empty() || !ring.is_empty() {
        let Some(last) = ring.last() else {
            ring.push(edges.remove(0));
            continue;
        };
        let back = -last.track().heading(1.0);
        let opening = |next: &Edge| {
            let out = next.track().heading(0.0);
            // Straight back, along the other lip of the same cut, is the last resort.
            ((hand * out.perp(&back)).atan2(out.dot(&back)) - 1e-6).rem_euclid(TAU)
        };
        let onwards = edges.iter().chain(&ring[..1]).enumerate().filter(|(_, next)| is_at(&next.start, &last.end));
        let (index, _) = onwards.min_by(|a, b| opening(a.1).total_cmp(&opening(b.1))).ok_or(TANGLED)?;
        if index < edges.len() { ring.push(edges.remove(index)) } else { rings.push(std::mem::take(&mut ring)) }
    }
    Ok(rings)
}

fn doubles_back(ring: &[Edge]) -> bool {
    let middles: Vec<_> = ring.iter().map(|edge| edge.track().at(0.5)).collect();
    middles.iter().enumerate().any(|(index, middle)| middles[..index].iter().any(|other| is_at(middle, other)))
}

/// Gives each of the whole's holes, slits, folds and marks to the part that it is in. The parts are largest first.
fn share_out(whole: &Piece, parts: &mut [Piece]) -> Option<()> {
    for hole in &whole.holes {
        let point = hole[0].track().at(0.5);
        let is_round =
            |part: &&mut Piece| encloses(&part.outline_points(), &point) && !on_any(part.outline.iter(), &point);
        parts.iter_mut().rfind(is_round)?.holes.push(hole.clone());
    }
    for slit in &whole.slits {
        parts[nearest(parts, &slit.line.track().at(0.5))?].slits.push(slit.clone());
    }
    for fold in &whole.folds {
        for (index, run) in runs(parts, &[fold.start, fold.end]) {
            parts[index].folds.push(FoldLine { start: run[0], end: run[run.len() - 1] });
        }
    }
    for mark in &whole.marks {
        runs(parts, mark).into_iter().for_each(|(index, run)| parts[index].marks.push(run));
    }
    Some(())
}

/// A drawn line, broken where it passes from one part to another, with the index of each run's part.
fn runs(parts: &[Piece], line: &[Point2<f64>]) -> Vec<(usize, Vec<Point2<f64>>)> {
    if line.len() < 2 {
        return line.iter().filter_map(|point| Some((nearest(parts, point)?, vec![*point]))).collect();
    }
    let (track, mut stops) = (Track::new(line.to_vec()), vec![0.0, 1.0]);
    stops.extend(parts.iter().flat_map(|part| &part.outline).flat_map(|edge| track.crossings(&edge.track())));
    stops.sort_by(f64::total_cmp);
    stops.dedup_by(|a, b| *a - *b < 1e-6);
    let owned =
        stops.array_windows().filter_map(|&[from, to]| Some((nearest(parts, &track.at((from + to) / 2.0))?, from, to)));
    let owned: Vec<_> = owned.collect();
    owned.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, track.part(run[0].1, run[run.len() - 1].2))).collect()
}

/// The index of the part that has cloth at the point, or nearest to it.
fn nearest(parts: &[Piece], point: &Point2<f64>) -> Option<usize> {
    let distance = |part: &Piece| match part.covers(point) {
        true => 0.0,
        false => foot_on(part.rims(), point).map_or(f64::MAX, |foot| (foot - point).norm()),
    };
    (0..parts.len()).min_by(|&a, &b| distance(&parts[a]).total_cmp(&distance(&parts[b])))
}
