//! The Garment tab: a reconstruction's pattern and its drape, side by side.

mod adding;
mod chosen;
mod cloth;
mod drape_view;
mod draping;
mod editor;
mod laying;
mod lists;
mod part;
mod pattern_view;
mod pen;
mod placing;
mod sizes;
mod wearer;

use std::f64::consts::{FRAC_PI_2, PI};

use selvedge_project::records::Support;
use selvedge_workflow::drape::Map;
use selvedge_workflow::tailoring::Worn;

pub use draping::{LiveDrape, drape_if_wanted, drape_later};

use crate::egui::{self, CollapsingHeader, RichText, Ui};
use crate::session::Session;
use crate::view::StageView;
use crate::widgets;
use chosen::Chosen;
use editor::Editor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Colouring {
    #[default]
    Cloth,
    Pieces,
    Evidence,
    Map(Map),
}

impl Colouring {
    /// `None` where fragments would hide what is mapped.
    fn of_fragments(self) -> Option<laying::Look> {
        match self {
            Self::Cloth | Self::Pieces => Some(laying::Look::AsFound),
            Self::Evidence => Some(laying::Look::Evidence),
            Self::Map(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Views {
    Pattern,
    #[default]
    Both,
    Drape,
}

#[derive(Default)]
pub struct GarmentTab {
    /// Counted from the innermost. `None` is the outermost.
    garment: Option<usize>,
    subject: Option<Worn>,
    /// What the subject was shown on in the last frame.
    support: Option<Support>,
    loaded: chosen::Loaded,
    editor: Editor,
    colouring: Colouring,
    views: Views,
    pattern_view: pattern_view::PatternView,
    stage_view: StageView,
    cloth: cloth::ClothPanel,
}

impl GarmentTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        let chosen = self.loaded.choose(session, &snapshot, self.garment);
        let subject = chosen.as_ref().map(Chosen::worn);
        let is_new = std::mem::replace(&mut self.subject, subject) != subject;
        let support = chosen.as_ref().map(|chosen| chosen.outfit.support.clone());
        // Rivals on one figure share a view, so that they can be compared.
        if std::mem::replace(&mut self.support, support) != self.support && is_new {
            self.stage_view.frame();
        }
        chosen.iter().for_each(|chosen| self.editor.begin_frame(session, chosen, is_new));
        widgets::left_panel(ui, "garment", |ui| widgets::scrolling(ui, |ui| self.lists(ui, session, chosen.as_ref())));
        let Some(chosen) = chosen else {
            let advice = "Begin a reconstruction on the left: from a template, from nothing, by tracing a drawing, from \
                          an assembly's outline, or from a pattern file (Selvedge's JSON, GarmentCode, DXF or SVG).";
            return widgets::middle(ui, |ui| {
                if widgets::empty(ui, "No reconstruction yet", advice, Some("Open a pattern…")) {
                    adding::ask_for_pattern(session, None);
                }
            });
        };
        draping::keep_up(session, &chosen);
        widgets::right_panel(ui, "garment", |ui| self.settings(ui, session, &chosen));
        widgets::middle(ui, |ui| self.views(ui, session, &chosen));
        self.editor.end_frame(ui, session, &chosen);
    }

    fn settings(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        if chosen.draft.is_some() {
            self.editor.panel(ui, session, chosen);
        }
        widgets::section(ui, "Reconstruction");
        session.text_field(ui, "Name", chosen.rival, |rival| &mut rival.name);
        draping::panel(ui, session, chosen);
        adding::doubts(ui, session, chosen);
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
            if let Some(pattern) = chosen.pattern() {
                chosen.text_field(ui, session, ("Garment's name", ()), &pattern.name, |pattern, name| {
                    pattern.name = name;
                    Ok(())
                });
            }
            session.text_field(ui, "Notes", chosen.rival, |rival| &mut rival.notes)
        });
        folder(ui, "Advanced", false, &mut |ui| draping::advanced(ui, session, chosen));
    }

    fn views(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        widgets::toolbar(ui, "tailoring", |ui| self.editor.toolbar(ui, session, chosen));
        widgets::toolbar(ui, "garment", |ui| {
            let colourings = [
                (Colouring::Cloth, "Cloth colour"),
                (Colouring::Pieces, "Pieces"),
                (Colouring::Evidence, "Evidence"),
                (Colouring::Map(Map::Strain), "Strain"),
                (Colouring::Map(Map::BodyDistance), "Ease"),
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
            widgets::switch(
                ui,
                &mut self.views,
                [(Views::Pattern, "Flat"), (Views::Both, "Both"), (Views::Drape, "Worn")],
            );
        });
        let mut pattern = |ui: &mut Ui| self.pattern_view.show(ui, session, chosen, &mut self.editor, self.colouring);
        match self.views {
            Views::Pattern => return pattern(ui),
            Views::Both => {
                let half = egui::Panel::left("pattern").frame(egui::Frame::new()).resizable(false);
                half.exact_size(0.54 * ui.available_width()).show(ui, pattern);
            }
            Views::Drape => {}
        }
        let look = (self.colouring, self.views == Views::Drape);
        drape_view::show(ui, session, chosen, &mut self.stage_view, &mut self.editor, look);
    }
}
