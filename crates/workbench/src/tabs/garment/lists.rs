//! The reconstructions, and the garments, pieces and seams of the one in hand.

use selvedge_pattern::Draft;
use selvedge_project::Id;
use selvedge_project::records::Reconstruction;
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::import::ImportOptions;
use selvedge_workflow::{drape, outfit, wording};

use super::{Chosen, GarmentTab, Part, drape_if_wanted};
use crate::egui::{self, RichText, Ui};
use crate::session::{Done, Session};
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
        add_menu(ui, session, "New reconstruction", None);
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
        self.parts(ui, chosen);
    }

    fn garments(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        let garments = &chosen.outfit.garments;
        widgets::section(ui, "Garments");
        for (index, garment) in garments.iter().enumerate().rev() {
            if widgets::list_item(ui, index == chosen.index, &garment.name, garment.fabric.name.as_str()).clicked() {
                self.garment = Some(index);
            }
        }
        add_menu(
            ui,
            session,
            if garments.is_empty() { "Put a garment on" } else { "Put another over it" },
            Some(chosen.rival),
        );
        if garments.len() > 1 && widgets::wide_button(ui, true, "Take this one off").clicked() {
            chosen.change(session, format!("Take off {}", garments[chosen.index].name), |outfit| {
                drop(outfit.garments.remove(chosen.index))
            });
        }
        if !garments.is_empty() {
            widgets::wide_menu(ui, "Export the pattern", |ui| export_menu(ui, session, chosen));
        }
    }

    fn parts(&mut self, ui: &mut Ui, chosen: &Chosen) {
        let Some(pattern) = chosen.draft.as_ref().map(|draft| draft.pattern()) else { return };
        let mut item = |ui: &mut Ui, part, name: &str, detail: String| {
            if widgets::list_item(ui, self.part == Some(part), name, detail).clicked() {
                self.part = Some(part).filter(|&part| self.part != Some(part));
            }
        };
        ui.separator();
        let title = |count, noun| RichText::new(wording::count(count, noun)).size(15.0);
        egui::CollapsingHeader::new(title(pattern.pieces.len(), "piece"))
            .id_salt("pieces")
            .default_open(true)
            .show_unindented(ui, |ui| {
                pattern.pieces.iter().for_each(|piece| {
                    item(ui, Part::Piece(piece.id), &piece.name, piece.evidence.standing.word().into())
                });
            });
        egui::CollapsingHeader::new(title(pattern.seams.len(), "seam")).id_salt("seams").show_unindented(ui, |ui| {
            for seam in &pattern.seams {
                item(ui, Part::Seam(seam.id), &seam.label(), wording::length(pattern.sewn_length(&seam.sides[0])));
            }
        });
    }
}

/// With no reconstruction to add to, a new one is begun.
fn add_menu(ui: &mut Ui, session: &mut Session, label: &str, rival: Option<Id<Reconstruction>>) {
    widgets::wide_menu(ui, label, |ui| {
        for draft in Draft::TEMPLATES.iter().filter_map(|name| Draft::template(name)) {
            if ui.button(&draft.pattern().name).on_hover_text(draft.description()).clicked() {
                session.start("Adding a garment", move |work| {
                    let (edit, rival) = outfit::wear(work, rival, &draft)?;
                    Ok(Done::from(edit).then(move |session| {
                        session.selection.reconstruction = Some(rival);
                        drape_if_wanted(session, rival);
                    }))
                });
            }
        }
        ui.separator();
        if ui.button("From a file…").clicked() {
            ask_for_pattern(session, rival);
        }
    });
}

pub fn ask_for_pattern(session: &mut Session, reconstruction: Option<Id<Reconstruction>>) {
    session.ask_to_open(
        "Open a pattern",
        &[("Patterns", selvedge_formats::pattern::EXTENSIONS.to_vec())],
        move |session, paths| {
            session.import_with(paths, ImportOptions { reconstruction, ..ImportOptions::default() });
        },
    );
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
