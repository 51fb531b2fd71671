//! The Garment tab: a reconstruction's pattern and its drape, side by side.

mod cloth;
mod draping;
mod laying;
mod lists;
mod pattern_view;
mod piece;
mod sizes;
mod wearer;

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use selvedge_pattern::{Draft, PieceId, SeamId};
use selvedge_project::records::{Outfit, Reconstruction, Support};
use selvedge_project::{Edit, Id};
use selvedge_workflow::{Result, Work, drape, outfit};

pub use draping::{LiveDrape, drape_if_wanted, drape_later};

use crate::egui::{self, CollapsingHeader, RichText, Ui};
use crate::session::{Done, Session};
use crate::view::{CanvasView, StageView};
use crate::widgets;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Piece(PieceId),
    Seam(SeamId),
}

#[derive(Default)]
pub struct GarmentTab {
    /// Counted from the innermost. `None` is the outermost.
    garment: Option<usize>,
    part: Option<Part>,
    subject: Option<(Id<Reconstruction>, usize)>,
    colouring: draping::Colouring,
    hides_pattern: bool,
    pattern_view: CanvasView,
    stage_view: StageView,
    cloth: cloth::ClothPanel,
}

/// The reconstruction in hand, and the garment of it whose pattern is shown.
struct Chosen<'a> {
    rival: Id<Reconstruction>,
    outfit_id: Id<Outfit>,
    outfit: &'a Outfit,
    index: usize,
    /// `None` while it loads, or where there is no garment.
    draft: Option<Arc<Draft>>,
}

impl Chosen<'_> {
    fn change(&self, session: &mut Session, summary: impl Into<String>, change: impl FnOnce(&mut Outfit)) {
        if session.edit(summary, |edit| edit.update(self.outfit_id, change)) {
            drape_if_wanted(session, self.rival);
        }
    }

    /// For a change that takes work to make or to check.
    fn change_later(
        &self,
        session: &mut Session,
        summary: String,
        change: impl FnOnce(&Work, &mut Edit) -> Result<()> + Send + 'static,
    ) {
        let rival = self.rival;
        session.start("Changing the garment", move |work| {
            let mut edit = work.edit(summary);
            change(work, &mut edit)?;
            Ok(Done::from(edit).then(move |session| drape_if_wanted(session, rival)))
        });
    }
}

impl GarmentTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        let chosen = session.selection.reconstruction.and_then(|rival| {
            let (outfit_id, outfit) = outfit::of(&snapshot, rival).ok()?;
            let index = self.garment.unwrap_or(usize::MAX).min(outfit.garments.len().saturating_sub(1));
            let draft = outfit.garments.get(index).and_then(|garment| {
                let owned = garment.clone();
                session
                    .fetch((rival, index), &garment.pattern, move |work| {
                        Ok(Draft::clone(&*outfit::draft(work, &owned)?))
                    })
                    .value
            });
            Some(Chosen { rival, outfit_id, outfit, index, draft })
        });
        let subject = chosen.as_ref().map(|chosen| (chosen.rival, chosen.index));
        if std::mem::replace(&mut self.subject, subject) != subject {
            self.part = None;
        }
        widgets::left_panel(ui, "garment", |ui| widgets::scrolling(ui, |ui| self.lists(ui, session, chosen.as_ref())));
        let Some(chosen) = chosen else {
            let advice = "Begin a reconstruction from a template on the left, or from a pattern of your own: \
                          Selvedge's JSON, GarmentCode, DXF or SVG.";
            return widgets::middle(ui, |ui| {
                if widgets::empty(ui, "No reconstruction yet", advice, Some("Open a pattern…")) {
                    lists::ask_for_pattern(session, None);
                }
            });
        };
        widgets::right_panel(ui, "garment", |ui| self.settings(ui, session, &chosen));
        widgets::middle(ui, |ui| self.views(ui, session, &chosen));
    }

    fn settings(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        session.text_field(ui, "Name", chosen.rival, |rival| &mut rival.name);
        draping::panel(ui, session, chosen);
        for doubt in chosen.outfit.garments.get(chosen.index).iter().flat_map(|garment| &garment.doubts) {
            widgets::verdict(ui, crate::theme::CAUTION, format!("In reading its file: {doubt}"));
        }
        if let Some((part, draft)) = self.part.zip(chosen.draft.as_ref()) {
            piece::panel(ui, session, chosen, draft.pattern(), part);
        }
        ui.separator();
        let folder = |ui: &mut Ui, title: &str, is_open, contents: &mut dyn FnMut(&mut Ui)| {
            CollapsingHeader::new(RichText::new(title).size(15.0)).default_open(is_open).show_unindented(ui, contents);
        };
        if let Some(draft) = chosen.draft.as_ref().filter(|draft| !draft.dimensions().is_empty()) {
            folder(ui, "Dimensions", false, &mut |ui| sizes::panel(ui, session, chosen, draft));
        }
        if !chosen.outfit.garments.is_empty() {
            folder(ui, "Cloth", false, &mut |ui| self.cloth.show(ui, session, chosen));
        }
        folder(ui, "Shown on", true, &mut |ui| wearer::support(ui, session, chosen));
        if let Support::Mannequin(record) = &chosen.outfit.support {
            folder(ui, "Pose", false, &mut |ui| wearer::pose(ui, session, chosen, record));
        }
        folder(ui, "Reasoning", false, &mut |ui| {
            session.text_field(ui, "Notes", chosen.rival, |rival| &mut rival.notes)
        });
        folder(ui, "Advanced", false, &mut |ui| draping::advanced(ui, session, chosen));
    }

    fn views(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        widgets::toolbar(ui, "garment", |ui| {
            let colourings = [
                (draping::Colouring::Cloth, "Cloth colour"),
                (draping::Colouring::Pieces, "Pieces"),
                (draping::Colouring::Map(drape::Map::Strain), "Strain"),
                (draping::Colouring::Map(drape::Map::BodyDistance), "Ease"),
            ];
            widgets::switch(ui, &mut self.colouring, colourings);
            ui.separator();
            let pitch = if chosen.outfit.support == Support::Table { 1.1 } else { 0.0 };
            for (label, yaw) in [("Front", 0.0), ("Side", FRAC_PI_2), ("Back", PI)] {
                if ui.button(label).clicked() {
                    self.stage_view.look(yaw, pitch);
                }
            }
            ui.separator();
            ui.checkbox(&mut self.hides_pattern, "Hide the pattern");
        });
        if !self.hides_pattern {
            let half = egui::Panel::left("pattern")
                .frame(egui::Frame::new())
                .resizable(false)
                .exact_size(0.46 * ui.available_width());
            half.show(ui, |ui| pattern_view::show(ui, session, chosen, &mut self.pattern_view, &mut self.part));
        }
        draping::view(ui, session, chosen, &mut self.stage_view, self.colouring);
    }
}
