//! What is under the pointer, and the lines that show it.

use nalgebra::Point2;
use selvedge_geometry::polygon::encloses;
use selvedge_pattern::{Corner, EdgeId, EditError, Edited, Pattern, PieceId, SeamId, Stretch};

use crate::sheet::{LaidEdge, Line, Sheet, distance_from};

/// Something in a pattern that can be selected.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Piece(PieceId),
    /// A whole edge, and the seam that is sewn where it was clicked.
    Edge(Stretch, Option<SeamId>),
    /// With whether it is its twin on the other half that is meant.
    Corner(Corner, bool),
    /// By one of its edges.
    Hole(EdgeId),
    Seam(SeamId),
    /// Drawn lines, each by its piece and its index there.
    Marks(Vec<(PieceId, usize)>),
    Pin(usize),
}

/// A place on the sheet that is pointed at, in either view.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub place: Point2<f64>,
    /// How near to a thing counts as on it.
    pub reach_m: f64,
    /// On the drape it is known which piece is meant.
    pub piece: Option<PieceId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OnEdge {
    pub edge: EdgeId,
    pub mirrored: bool,
    pub share: f64,
}

impl OnEdge {
    pub fn whole(self) -> Stretch {
        Stretch { mirrored: self.mirrored, ..Stretch::along(self.edge) }
    }
}

impl Aim {
    fn edges<'a>(&self, sheet: &'a Sheet) -> impl Iterator<Item = &'a LaidEdge> + use<'a> {
        let piece = self.piece;
        sheet.edges.iter().filter(move |edge| piece.is_none_or(|piece| piece == edge.piece))
    }

    fn is_near(&self, point: &Point2<f64>) -> bool {
        (point - self.place).norm() <= self.reach_m
    }

    /// Of two edges that lie together, as a slit's lips do, the one whose cloth the pointer is on.
    pub fn edge(&self, sheet: &Sheet) -> Option<OnEdge> {
        let scored = self.edges(sheet).filter_map(|edge| {
            let (share, gap) = edge.track.nearest(&self.place);
            let is_on_left = edge.track.heading(share).perp(&(self.place - edge.track.at(share))) > 0.0;
            let score = gap + if is_on_left == edge.has_cloth_on_left { 0.0 } else { self.reach_m / 20.0 };
            (gap <= self.reach_m).then_some((score, OnEdge { edge: edge.id, mirrored: edge.mirrored, share }))
        });
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, on)| on)
    }

    /// The smallest thing there.
    pub fn part(&self, pattern: &Pattern, sheet: &Sheet) -> Option<Part> {
        let is_pin = |spot| sheet.place_of(&spot).is_some_and(|place| self.is_near(&place));
        let pin = pattern.pins.iter().position(|pin| pin.spots().any(is_pin)).map(Part::Pin);
        let on_edge = || self.edge(sheet).map(|on| self.on_edge(pattern, sheet, on));
        let piece = self.piece.or_else(|| sheet.piece_at(&self.place)).and_then(|id| sheet.piece(id));
        let on_face = || {
            let (laid, piece) = (piece?, pattern.piece(piece?.id)?);
            let is_mark = |line: &Line| distance_from(line, &self.place) <= self.reach_m;
            let mark =
                laid.marks.iter().position(is_mark).map(|at| Part::Marks(vec![(laid.id, at % piece.marks.len())]));
            let hole = laid.holes().iter().position(|hole| encloses(hole, &self.place));
            let hole = hole.map(|at| Part::Hole(piece.holes[at % piece.holes.len()][0].id));
            mark.or(hole).or(Some(Part::Piece(laid.id)))
        };
        pin.or_else(on_edge).or_else(on_face)
    }

    fn on_edge(&self, pattern: &Pattern, sheet: &Sheet, on: OnEdge) -> Part {
        let is_end = on.share > 0.5;
        let corner = sheet.edge_of(&on.whole()).map(|edge| edge.track.at(is_end.into()));
        // The middle of even the shortest edge is left for the edge itself.
        match corner.is_some_and(|corner| self.is_near(&corner)) && (on.share - 0.5).abs() > 0.2 {
            true => Part::Corner(Corner { edge: on.edge, is_end }, on.mirrored),
            false => Part::Edge(on.whole(), pattern.seam_at(on.edge, on.mirrored, on.share).map(|seam| seam.id)),
        }
    }
}

impl Part {
    /// Its lines on the sheet, each with its piece. A corner or a pin is a line of one point. Empty if it has gone.
    pub fn lines(&self, pattern: &Pattern, sheet: &Sheet) -> Vec<(PieceId, Line)> {
        let line = |stretch: &Stretch| Some((sheet.edge_of(stretch)?.piece, sheet.line_of(stretch)));
        let seam = |id: SeamId| pattern.seam(id).into_iter().flat_map(|seam| seam.stretches()).filter_map(line);
        match self {
            Self::Piece(id) => {
                sheet.piece(*id).iter().flat_map(|piece| &piece.cuts).map(|cut| (*id, cut.clone())).collect()
            }
            Self::Edge(stretch, sewn) => line(stretch).into_iter().chain(sewn.iter().copied().flat_map(seam)).collect(),
            Self::Corner(corner, mirrored) => {
                let edge = sheet.edge_of(&Stretch { mirrored: *mirrored, ..Stretch::along(corner.edge) });
                edge.map(|edge| (edge.piece, vec![edge.track.at(corner.is_end.into())])).into_iter().collect()
            }
            Self::Hole(id) => {
                let chain = pattern.edge(*id).and_then(|(piece, _)| piece.chain_of(*id));
                chain.into_iter().flatten().filter_map(|edge| line(&Stretch::along(edge.id))).collect()
            }
            Self::Seam(id) => seam(*id).collect(),
            Self::Marks(marks) => {
                marks.iter().filter_map(|&(id, at)| Some((id, sheet.piece(id)?.marks.get(at)?.clone()))).collect()
            }
            Self::Pin(index) => {
                let spots = pattern.pins.get(*index).into_iter().flat_map(|pin| pin.spots());
                spots.filter_map(|spot| Some((spot.piece, vec![sheet.place_of(&spot)?]))).collect()
            }
        }
    }

    /// What deleting it is called.
    pub fn removal(&self) -> &'static str {
        match self {
            Self::Piece(_) => "Delete a piece",
            Self::Edge(_, Some(_)) | Self::Seam(_) => "Unpick a seam",
            Self::Edge(..) | Self::Hole(_) => "Close an opening",
            Self::Corner(..) => "Remove a corner",
            Self::Marks(_) => "Rub out a line",
            Self::Pin(_) => "Take out a pin",
        }
    }

    pub fn remove(&self, pattern: &mut Pattern) -> Edited {
        match self {
            Self::Piece(id) => pattern.remove_piece(*id),
            Self::Edge(_, Some(id)) | Self::Seam(id) => pattern.unpick(*id),
            Self::Edge(Stretch { edge, .. }, None) | Self::Hole(edge) => pattern.remove_opening(*edge),
            Self::Corner(corner, _) => pattern.remove_corner(*corner),
            Self::Marks(marks) => pattern.take_marks(marks).map(drop),
            Self::Pin(index) => {
                (*index < pattern.pins.len()).then(|| drop(pattern.pins.remove(*index))).ok_or(EditError::Gone)
            }
        }
    }
}
