//! The selected piece.

use nalgebra::Vector2;
use selvedge_pattern::Piece;
use selvedge_workflow::fabric;
use selvedge_workflow::tailoring::Part;

use super::{Panel, centimetres};
use crate::egui::Ui;
use crate::tabs::garment::placing;
use crate::widgets;

const AS_THE_GARMENT: &str = "As the garment";

impl Panel<'_> {
    pub(super) fn piece(&mut self, ui: &mut Ui, piece: &Piece) {
        let (id, name) = (piece.id, &piece.name);
        widgets::section(ui, "Piece");
        self.chosen.text_field(ui, self.session, ("Name of the piece", id), name, move |pattern, name| {
            pattern.piece_mut(id).map(|piece| piece.name = name)
        });
        let size = self.chosen.sheet.piece(id).map_or(Vector2::zeros(), |laid| laid.bounds[1] - laid.bounds[0]);
        for (axis, label) in ["Width", "Height"].into_iter().enumerate() {
            if let Some(length) = centimetres(ui, label, size[axis], 0.2) {
                let size = size + Vector2::ith(axis, length - size[axis]);
                self.alter(format!("Resize {name}"), |pattern| pattern.resize_piece(id, size));
            }
        }
        placing::panel(ui, self.session, self.chosen, piece);
        self.cloth(ui, piece);
        self.evidence(ui, ("piece", name), &piece.evidence, move |pattern| Ok(&mut pattern.piece_mut(id)?.evidence));
        let [duplicates, mirrors, deletes] = widgets::buttons(
            ui,
            [
                ("Duplicate", "A second piece of the same shape", true),
                ("Mirror", "A second piece, with left and right exchanged", true),
                ("Delete", "With its seams (Delete)", true),
            ],
        );
        let copy = match (duplicates, mirrors) {
            (true, _) => self.alter(format!("Duplicate {name}"), |pattern| pattern.duplicate(id)),
            (_, true) => self.alter(format!("Mirror {name}"), |pattern| pattern.mirrored_copy(id)),
            _ => None,
        };
        copy.into_iter().for_each(|copy| *self.selected = Some(Part::Piece(copy)));
        if deletes {
            self.remove(Part::Piece(id));
        }
        if piece.on_fold.is_some() {
            let button = widgets::wide_button(ui, true, "Make its halves independent");
            if button.on_hover_text("It is cut on the fold, so a change to one half is made to both").clicked() {
                self.alter(format!("Open out {name}"), |pattern| {
                    pattern.open_out(id);
                    Ok(())
                });
            }
        }
    }

    fn cloth(&mut self, ui: &mut Ui, piece: &Piece) {
        let mut changed = piece.clone();
        let fabrics = fabric::built_in().into_iter().map(|fabric| (Some(fabric.name.clone()), fabric.name));
        let fabrics = [(None, AS_THE_GARMENT.to_owned())].into_iter().chain(fabrics);
        let shown = piece.fabric.as_deref().unwrap_or(AS_THE_GARMENT);
        changed.fabric = widgets::pick(ui, "Its fabric", &piece.fabric, shown, fabrics).unwrap_or(changed.fabric);
        let grain = widgets::number(ui, "Warp direction", piece.grain.to_degrees(), -180.0..=180.0, "°");
        changed.grain = grain.map_or(piece.grain, f64::to_radians);
        let layer = widgets::number(ui, "Layer", piece.layer.into(), -20.0..=20.0, "");
        changed.layer = layer.map_or(piece.layer, |layer| layer.round() as i32);
        if changed != *piece {
            self.alter(format!("Change {}", piece.name), |pattern| {
                pattern.piece_mut(piece.id).map(|piece| *piece = Piece { on_sheet: piece.on_sheet, ..changed })
            });
        }
    }
}
