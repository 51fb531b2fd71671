//! Undoing what burial did to the cloth's shape.

use selvedge_project::Id;
use selvedge_project::records::{Capture, Role};
use selvedge_workflow::unfolding::{self, Corrected, Correction, MOST_SHRINKAGE};
use selvedge_workflow::{flatten, wording};

use super::UnfoldingPage;
use crate::egui::Ui;
use crate::session::{Done, Session};
use crate::{theme, widgets};

impl UnfoldingPage {
    pub(super) fn correcting(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        widgets::section(ui, "Undo burial");
        let snapshot = session.snapshot();
        if capture.role == Role::Corrected {
            widgets::verdict(ui, theme::CAUTION, "This picture is corrected. It is not the cloth as it was found.");
            widgets::remark(ui, "It stands for the fragment on the table and on the garment. The original is above.");
            if widgets::wide_button(ui, true, "Discard the correction").clicked() {
                session.start_edit("Discarding", move |work| unfolding::discard_correction(work, id));
            }
            return;
        }

        // An unfolded scan keeps its shrinkage, for its pattern.
        let kept = flatten::of(&snapshot, id).and_then(|(_, flat)| Some(flat.sewing.as_ref()?.shrinkage));
        let mut shrinkage = kept.unwrap_or(self.correction.shrinkage);
        for (share, label) in shrinkage.iter_mut().zip(["The warp shrank by", "The weft shrank by"]) {
            let typed = widgets::number(ui, label, 100.0 * *share, 0.0..=100.0 * MOST_SHRINKAGE, "%");
            *share = typed.map_or(*share, |percent| percent / 100.0);
        }
        if kept.is_some_and(|kept| kept != shrinkage) {
            session.attempt(unfolding::set_shrinkage(&snapshot, id, shrinkage));
        }
        self.correction.shrinkage = shrinkage;
        if shrinkage[0] != shrinkage[1] {
            self.correction.warp = self.correction.warp.or_else(|| unfolding::stated_warp(&snapshot, id));
            widgets::row(ui, "The warp runs", |ui| {
                widgets::switch(ui, &mut self.correction.warp, [(Some(1), "Across"), (Some(0), "Upright")])
            });
        }
        let hint = "Makes a new picture whose threads are straight and square to each other, with any shrinkage undone";
        let straightens = widgets::wide_button(ui, true, "Straighten the threads").on_hover_text(hint).clicked();
        if widgets::wide_button(ui, shrinkage != [0.0; 2], "Only undo the shrinkage").clicked() || straightens {
            let correction = Correction { straightens, ..self.correction };
            session.start("Correcting", move |work| {
                let Corrected { edit, capture, followed } = unfolding::correct(work, id, &correction)?;
                Ok(Done::from(edit).then(move |session| {
                    session.selection.capture = Some(capture);
                    if straightens {
                        session.notices.news += &format!(" (threads followed in {})", wording::percent(followed));
                    }
                }))
            });
        }
    }
}
