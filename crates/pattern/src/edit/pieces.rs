//! Adding and removing pieces, holes and slits.

use nalgebra::{Point2, Vector2};

use super::{EditError, Edited, is_at};
use crate::{Curve, Edge, EdgeId, FoldLine, Pattern, Piece, PieceId, Place, Site};

/// How far along its tangent a control point lies, for a Bézier curve to follow a quarter of a unit circle.
const QUARTER_CIRCLE: f64 = 0.552_284_75;

impl Pattern {
    /// `wanted`, with a new number after it if a piece has that name.
    pub fn unused_name(&self, wanted: &str) -> String {
        let stem =
            wanted.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
        let numbered = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
        numbered.into_iter().find(|name| self.pieces.iter().all(|piece| piece.name != *name)).unwrap_or_default()
    }

    /// A piece with straight edges, which lies on the sheet just where its corners say.
    pub fn add_piece(&mut self, name: &str, corners: &[Point2<f64>]) -> Edited<PieceId> {
        let (id, outline) = (self.ids.piece(), self.ring(corners)?);
        self.pieces
            .push(Piece { on_sheet: Some(Vector2::zeros()), ..Piece::new(id, &self.unused_name(name), outline) });
        Ok(id)
    }

    /// Its seams and pins go with it.
    pub fn remove_piece(&mut self, id: PieceId) -> Edited {
        self.piece_mut(id)?;
        self.pieces.retain(|piece| piece.id != id);
        self.drop_what_is_loose();
        Ok(())
    }

    /// A hole with straight edges. Gives the first of them.
    pub fn add_hole(&mut self, piece: PieceId, corners: &[Point2<f64>]) -> Edited<EdgeId> {
        let ring = self.ring(corners)?;
        self.pierce(piece, ring)
    }

    /// An oval hole that fills the box between two opposite corners. Gives the first of its four edges.
    pub fn add_oval(&mut self, piece: PieceId, [one, other]: [Point2<f64>; 2]) -> Edited<EdgeId> {
        let (middle, radii) = (nalgebra::center(&one, &other), (other - one).abs() / 2.0);
        let [x, y] = [Vector2::x() * radii.x, Vector2::y() * radii.y];
        let quarters = [(x, y), (y, -x), (-x, -y), (-y, x)].map(|(from, to)| {
            let curve = Curve::Cubic(middle + from + to * QUARTER_CIRCLE, middle + to + from * QUARTER_CIRCLE);
            Edge::new(self.ids.edge(), middle + from, middle + to, curve)
        });
        self.pierce(piece, quarters.into())
    }

    /// Closes up the hole or the slit that has this edge, and takes out what was sewn to it.
    pub fn remove_opening(&mut self, id: EdgeId) -> Edited {
        let (piece, line) = self.find(id)?;
        let piece = self.piece_mut(piece)?;
        if piece.outline.iter().any(|edge| edge.id == id) {
            return Err(EditError::Refused("an outline must stay closed: remove one of the edge's corners instead"));
        }
        piece.holes.retain(|hole| hole.iter().all(|edge| edge.id != id));
        piece.slits.retain(|slit| slit.line.id != line.id);
        piece.doubt();
        self.drop_what_is_loose();
        Ok(())
    }

    fn pierce(&mut self, id: PieceId, hole: Vec<Edge>) -> Edited<EdgeId> {
        self.open_out(id);
        let (piece, first) = (self.piece_mut(id)?, hole[0].id);
        piece.holes.push(hole);
        piece.doubt();
        Ok(first)
    }

    fn ring(&mut self, corners: &[Point2<f64>]) -> Edited<Vec<Edge>> {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| !is_at(from, to));
        let ring: Vec<_> = sides.map(|(&from, &to)| Edge::new(self.ids.edge(), from, to, Curve::Straight)).collect();
        if ring.len() < 3 { Err(EditError::Refused("an outline needs three corners or more")) } else { Ok(ring) }
    }
}

impl Piece {
    /// Moves what is drawn on the piece and not cut: its marks, its folds and its anchor.
    pub(super) fn map_drawing(&mut self, map: impl Fn(Point2<f64>) -> Point2<f64>) {
        self.marks.iter_mut().flatten().for_each(|point| *point = map(*point));
        self.folds.iter_mut().for_each(|fold| *fold = FoldLine { start: map(fold.start), end: map(fold.end) });
        if let Place::Body(place) = &mut self.place {
            place.anchor = place.anchor.map(map);
        }
    }

    /// The point that is put at its place on the body: the one it names, or else the usual one.
    pub fn anchor(&self) -> Option<Point2<f64>> {
        let Place::Body(place) = self.place else { return None };
        let flip = |at: Point2<f64>| Point2::new(if place.turned_over { -at.x } else { at.x }, at.y);
        let tilt = nalgebra::Rotation2::new(place.tilt);
        let worn: Vec<_> = self.whole().outline.iter().map(|edge| edge.mapped(|at| tilt * flip(at))).collect();
        let [low, high] = Edge::bounds_of(&worn);
        let middle = nalgebra::center(&low, &high);
        let usual = if place.site == Site::OverShoulders { middle } else { Point2::new(middle.x, high.y) };
        Some(place.anchor.unwrap_or(flip(tilt.inverse() * usual)))
    }
}
