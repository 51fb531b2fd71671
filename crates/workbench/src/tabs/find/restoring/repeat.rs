//! The panel's part on the repeat.

use selvedge_project::Id;
use selvedge_project::records::Capture;
use selvedge_workflow::flat::Recipe;
use selvedge_workflow::{restore, wording};

use super::pen::Pen;
use super::{RestoringPage, View};
use crate::egui::Ui;
use crate::session::Session;
use crate::widgets;

impl RestoringPage {
    pub(super) fn repeat(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        (id, recipe): (Id<Capture>, &Recipe),
        metres_per_pixel: Option<f64>,
    ) {
        let snapshot = session.snapshot();
        widgets::remark(ui, "A repeat that runs two ways can be carried over whole pattern pieces.");
        let [find, point] = widgets::buttons(
            ui,
            [
                ("Find the repeat", "And any mirror axes", true),
                ("Point it out", "Click one detail in neighbouring repeats", true),
            ],
        );
        if find {
            session.start_edit("Looking for the repeat", move |work| restore::find_repeats(work, &[id]));
            (self.view, self.is_carried) = (View::Original, false);
        } else if point {
            self.take_up(Pen::Repeat);
        }
        let Some((record, repeat)) = restore::repeat_of(&snapshot, id, recipe) else { return self.is_carried = false };
        widgets::fact(
            ui,
            if repeat.agreement.is_some() { "Found" } else { "Given" },
            restore::repeat_in_words(repeat, metres_per_pixel),
        );
        if let Some(agreement) = repeat.agreement.filter(|_| !repeat.steps.is_empty()) {
            widgets::fact(ui, "Repeats agree", wording::percent((100.0 * agreement).round() / 100.0));
        }
        if !repeat.mirrors.is_empty() {
            let angles: Vec<_> =
                repeat.mirrors.iter().map(|mirror| format!("{}°", mirror.angle_deg.round() % 180.0)).collect();
            widgets::fact(ui, "Mirrored at", angles.join(", "));
        }
        if repeat.steps.len() != 2 {
            return self.is_carried = false;
        }
        let mut is_carried = repeat.is_carried;
        let carry = ui.checkbox(&mut is_carried, "Carry it over the garment");
        if carry.on_hover_text("Over the pattern pieces, in the exhibit's reconstructed variant").changed() {
            let summary =
                if is_carried { "Carry the repeat over the garment" } else { "Keep the repeat off the garment" };
            session.edit(summary, |edit| edit.update(record, |repeat| repeat.is_carried = is_carried));
        }
        let show = ui.checkbox(&mut self.is_carried, "Show it carried on");
        if show.on_hover_text("Over the piece that the fragment lies on, or else round the fragment").changed() {
            self.put_down();
            self.view = if self.view == View::Original { View::Restored } else { self.view };
        }
    }
}
