//! The selected edge, corner or hole.

use nalgebra::Vector2;
use selvedge_pattern::{Corner, Curve, Edge, EdgeId, Stretch};
use selvedge_workflow::tailoring::Part;

use super::{Panel, centimetres};
use crate::egui::Ui;
use crate::widgets;

impl Panel<'_> {
    pub(super) fn edge(&mut self, ui: &mut Ui, id: EdgeId) {
        let Some((piece, edge)) = self.pattern.edge(id) else { return };
        let (is_outline, is_slit) = (piece.outline.contains(edge), piece.chain_of(id).is_none());
        let is_fold = piece.on_fold == Some(id);
        let kind = match (is_slit, is_fold) {
            (true, _) => "Slit",
            (_, true) => "Fold",
            _ => "Edge",
        };
        widgets::section(ui, &format!("{kind} of {}", piece.name));
        if let Some(length) = centimetres(ui, "Length", edge.length(), 0.1) {
            self.alter("Set the length of an edge", |pattern| pattern.set_length(id, length));
        }
        let is_straight = edge.curve == Curve::Straight;
        let [straightens, curves, divides] = widgets::buttons(
            ui,
            [
                ("Straighten", "", !is_straight),
                (
                    "Two handles",
                    "For a curve that turns both ways",
                    !is_fold && !matches!(edge.curve, Curve::Cubic(..) | Curve::Through(_)),
                ),
                ("Add a corner", "In the middle. Double-click the edge to add one anywhere", !is_fold),
            ],
        );
        if straightens {
            self.alter("Straighten an edge", |pattern| pattern.set_curve(id, Curve::Straight));
        } else if curves {
            self.alter("Give an edge two handles", |pattern| pattern.set_curve(id, edge.as_cubic()));
        } else if divides {
            *self.selected =
                self.alter("Add a corner", |pattern| pattern.add_corner(id, 0.5)).map(|at| Part::Corner(at, false));
        }
        let [aligns, mirrors] = widgets::buttons(
            ui,
            [
                ("Warp along it", "Turns the piece's grain to run with this edge", true),
                match is_outline {
                    true => (
                        "Mirror about it",
                        "Doubles the piece, as if it were cut on this fold",
                        is_straight && piece.on_fold.is_none(),
                    ),
                    false => ("Close it up", "Takes the slit or the hole away", true),
                },
            ],
        );
        if aligns {
            let grain = (edge.end.y - edge.start.y).atan2(edge.end.x - edge.start.x).rem_euclid(std::f64::consts::PI);
            self.alter(format!("Set the grain of {}", piece.name), |pattern| {
                pattern.piece_mut(piece.id).map(|piece| piece.grain = grain)
            });
        } else if mirrors && is_outline {
            self.alter(format!("Mirror {} about an edge", piece.name), |pattern| pattern.mirror_about(id));
        } else if mirrors {
            self.remove(Part::Edge(Stretch::along(id), None));
        }
    }

    pub(super) fn corner(&mut self, ui: &mut Ui, corner: Corner) {
        let Some((piece, edge)) = self.pattern.edge(corner.edge) else { return };
        widgets::section(ui, &format!("Corner of {}", piece.name));
        let (point, [low, high]) = (corner.on(edge), piece.bounds());
        for (label, metres, way) in
            [("From the left", point.x - low.x, Vector2::x()), ("From the top", high.y - point.y, -Vector2::y())]
        {
            if let Some(wanted) = centimetres(ui, label, metres, -2000.0) {
                self.alter("Move a corner", |pattern| pattern.move_corner(corner, point + way * (wanted - metres)));
            }
        }
        if widgets::wide_button(ui, true, "Remove the corner").on_hover_text("Delete").clicked() {
            self.remove(Part::Corner(corner, false));
        }
    }

    pub(super) fn hole(&mut self, ui: &mut Ui, id: EdgeId) {
        let Some((piece, hole)) = self.pattern.edge(id).and_then(|(piece, _)| Some((piece, piece.chain_of(id)?)))
        else {
            return;
        };
        widgets::section(ui, &format!("Hole in {}", piece.name));
        let [low, high] = Edge::bounds_of(hole);
        for (axis, label) in ["Width", "Height"].into_iter().enumerate() {
            if let Some(length) = centimetres(ui, label, (high - low)[axis], 0.2) {
                let more = Vector2::ith(axis, length - (high - low)[axis]) / 2.0;
                self.alter("Resize a hole", |pattern| pattern.fit_hole(id, [low - more, high + more]));
            }
        }
        widgets::fact(ui, "All round", selvedge_workflow::wording::length(hole.iter().map(Edge::length).sum()));
        if widgets::wide_button(ui, true, "Close it up").on_hover_text("Delete").clicked() {
            self.remove(Part::Hole(id));
        }
    }
}
