//! The panel's part on losses.

use selvedge_project::Id;
use selvedge_project::records::Capture;
use selvedge_workflow::flat::Recipe;
use selvedge_workflow::restore::{self, Losses};
use selvedge_workflow::wording;

use super::picture::Shown;
use super::{RestoringPage, View};
use crate::egui::{self, Ui};
use crate::session::Session;
use crate::{theme, widgets};

impl RestoringPage {
    pub(super) fn filling(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        (id, recipe): (Id<Capture>, &Recipe),
        shown: Option<&Shown>,
    ) {
        let snapshot = session.snapshot();
        widgets::remark(ui, "Losses are copied from the repeat where one fits. The original is never changed.");
        let reaches = [(Losses::Marked, "Marked only"), (Losses::Holes, "Holes too"), (Losses::Bays, "And bays")];
        ui.horizontal(|ui| widgets::switch(ui, &mut self.losses, reaches));
        ui.checkbox(&mut self.options.conjectures, "Conjecture where no repeat fits");
        egui::CollapsingHeader::new("Advanced").show(ui, |ui| {
            ui.checkbox(&mut self.options.uses_repeat, "Copy from repeats and mirror images");
            ui.checkbox(&mut self.options.finds_lines, "Look for lines to continue");
        });
        if widgets::main_button(ui, self.options.conjectures || self.options.uses_repeat, "Fill the losses").clicked() {
            let (losses, options) = (self.losses, self.options.clone());
            session.start_edit("Filling losses", move |work| restore::fill(work, id, &losses, &options));
            self.put_down();
            self.view = if self.view == View::Original { View::Restored } else { self.view };
        }
        if restore::is_out_of_date(&snapshot, id) {
            widgets::verdict(ui, theme::CAUTION, "The fill is out of date. Fill the losses again.");
        }
        let Some((record, filling)) = restore::filling_of(&snapshot, id, recipe) else { return };
        if let Some(shown) = shown.filter(|_| filling.fill.is_some()) {
            widgets::fact(ui, "Inferred", wording::percent(shown.shares[1]));
            widgets::fact(ui, "Conjectured", wording::percent(shown.shares[2]));
        }
        let has_marks = filling.marked.is_some() || !filling.lines.is_empty();
        let [remove, clear] = widgets::buttons(
            ui,
            [
                ("Remove the fill", "", filling.fill.is_some()),
                ("Clear the marks", "The marked losses and the drawn lines", has_marks),
            ],
        );
        if remove {
            session.attempt(restore::remove_fill(&snapshot, id));
        } else if clear {
            session.edit("Clear the marked losses and lines", |edit| {
                edit.update(record, |filling| (filling.marked, filling.lines) = (None, Vec::new()));
            });
        }
    }
}
