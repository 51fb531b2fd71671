//! The reconstructions, and the garments, pieces and seams of the one in hand.

use selvedge_project::records::Reconstruction;
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::tailoring::Part;
use selvedge_workflow::{drape, outfit, wording};

use super::{Chosen, GarmentTab, adding, drape_if_wanted};
use crate::egui::{CollapsingHeader, RichText, Ui};
use crate::session::Session;
use crate::tabs::exhibit;
use crate::{theme, widgets};

impl GarmentTab {
    pub(super) fn lists(&mut self, ui: &mut Ui, session: &mut Session, chosen: Option<&Chosen>) {
        let snapshot = session.snapshot();
        widgets::section(ui, "Reconstructions");
        for (id, rival) in snapshot.all::<Reconstruction>() {
            let state = match drape::of(&snapshot, id) {
                Some((_, stored)) if drape::is_current(&snapshot, stored) => "",
                Some(_) => "out of date",
                None => "not draped",
            };
            if widgets::list_item(
                ui,
                session.selection.reconstruction == Some(id),
                &rival.name,
                RichText::new(state).color(theme::CAUTION),
            )
            .clicked()
            {
                (session.selection.reconstruction, self.garment) = (Some(id), None);
            }
        }
        if adding::garment_menu(ui, session, "New reconstruction", None) {
            self.garment = None;
        }
        let Some(chosen) = chosen else { return };
        ui.columns(2, |columns| {
            if widgets::wide_button(&mut columns[0], true, "Make a rival")
                .on_hover_text("A copy to change and compare")
                .clicked()
            {
                match outfit::branch(&snapshot, chosen.rival) {
                    Ok((edit, rival)) => {
                        session.selection.reconstruction = Some(if session.apply(edit) { rival } else { chosen.rival })
                    }
                    Err(error) => session.notices.error(error),
                }
            }
            if widgets::wide_button(&mut columns[1], true, "Remove").clicked() {
                session.edit("Remove a reconstruction", |edit| edit.remove(chosen.rival));
            }
        });
        self.garments(ui, session, chosen);
        self.parts(ui, session, chosen);
    }

    fn garments(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        let garments = &chosen.outfit.garments;
        widgets::section(ui, "Garments");
        for (index, garment) in garments.iter().enumerate().rev() {
            if widgets::list_item(ui, index == chosen.index, &garment.name, garment.fabric.name.as_str()).clicked() {
                self.garment = Some(index);
            }
        }
        let label = if garments.is_empty() { "Put a garment on" } else { "Put another over it" };
        if adding::garment_menu(ui, session, label, Some(chosen.rival)) {
            self.garment = None;
        }
        if garments.len() > 1
            && widgets::wide_button(ui, true, "Take this one off").clicked()
            && session.attempt(outfit::take_off(&session.snapshot(), chosen.rival, chosen.index))
        {
            drape_if_wanted(session, chosen.rival);
        }
        if !chosen.sheet.pieces.is_empty() {
            widgets::wide_menu(ui, "Export the pattern", |ui| export_menu(ui, session, chosen));
        }
    }

    fn parts(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        let Some(pattern) = chosen.pattern() else { return };
        let mut item = |ui: &mut Ui, part: Part, name: &str, detail: RichText| {
            let is_selected = match (&self.editor.part, &part) {
                (Some(Part::Edge(_, Some(sewn))), Part::Seam(id)) => sewn == id,
                (selected, _) => selected.as_ref() == Some(&part),
            };
            if widgets::list_item(ui, is_selected, name, detail).clicked() {
                self.editor.toggle(part);
            }
        };
        let titled = |title: String, noun| CollapsingHeader::new(RichText::new(title).size(15.0)).id_salt(noun);
        let folder = |count, noun| titled(wording::count(count, noun), noun);
        let doubt = |text: &str| RichText::new(text).color(theme::CAUTION);
        ui.separator();
        folder(pattern.pieces.len(), "piece").default_open(true).show_unindented(ui, |ui| {
            let loose: Vec<_> = pattern.loose_pieces().map(|piece| piece.id).collect();
            for piece in &pattern.pieces {
                let detail =
                    if loose.contains(&piece.id) { doubt("no place") } else { piece.evidence.standing.word().into() };
                item(ui, Part::Piece(piece.id), &piece.name, detail);
            }
            adding::piece_menu(ui, session, chosen);
        });
        let uneven = match pattern.seams.iter().filter(|seam| pattern.is_uneven(seam)).count() {
            0 => String::new(),
            count => format!(", {count} uneven"),
        };
        titled(wording::count(pattern.seams.len(), "seam") + &uneven, "seam").show_unindented(ui, |ui| {
            for seam in &pattern.seams {
                let length = wording::length(pattern.sewn_length(&seam.sides[0]));
                let detail = if pattern.is_uneven(seam) { doubt("uneven") } else { length.into() };
                item(ui, Part::Seam(seam.id), &pattern.name_of(seam), detail);
            }
        });
        if !pattern.pins.is_empty() {
            folder(pattern.pins.len(), "pin").show_unindented(ui, |ui| {
                pattern
                    .pins
                    .iter()
                    .enumerate()
                    .for_each(|(index, pin)| item(ui, Part::Pin(index), &pin.name, "".into()));
            });
        }
    }
}

fn export_menu(ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
    let formats = [
        ("PDF at true scale, on one sheet…", "pdf", false),
        ("PDF at true scale, on A4 sheets…", "pdf", true),
        ("SVG…", "svg", false),
        ("DXF (AAMA)…", "dxf", false),
        ("Selvedge pattern (JSON)…", "json", false),
    ];
    for (label, extension, is_tiled) in formats {
        if ui.button(label).clicked() {
            let name = format!("{} pattern.{extension}", chosen.outfit.garments[chosen.index].name);
            let options = selvedge_workflow::export::ExportOptions { is_tiled, ..Default::default() };
            exhibit::ask_to_export_with(
                session,
                &[("Pattern", vec![extension])],
                &name,
                Contents::of_reconstruction(chosen.rival),
                options,
            );
        }
    }
}
