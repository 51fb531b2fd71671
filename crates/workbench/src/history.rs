//! The journal: who decided what, when and why, with ways of going back on it.

use selvedge_project::{Action, Entry};
use selvedge_workflow::wording;

use crate::egui::{self, Label, RichText, Ui};
use crate::session::Session;
use crate::{theme, widgets};

const ROW_HEIGHT: f32 = 42.0;

#[derive(Default)]
pub struct History {
    /// An entry's number.
    picked: Option<i64>,
}

impl History {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        egui::Panel::right("history").frame(widgets::side_frame()).exact_size(270.0).show(ui, |ui| {
            ui.heading("History");
            let caption = ui.label(RichText::new("Sign my decisions as").small().weak());
            if ui.text_edit_singleline(&mut session.preferences.author).labelled_by(caption.id).changed() {
                session.preferences.save();
            }
            ui.separator();
            egui::Panel::bottom("entry")
                .frame(egui::Frame::NONE)
                .resizable(false)
                .show(ui, |ui| self.details(ui, session));
            let journal = session.project().journal();
            egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, journal.len(), |ui, rows| {
                for entry in rows.map(|row| &journal[journal.len() - 1 - row]) {
                    if row(ui, entry, self.picked == Some(entry.number)) {
                        self.picked = Some(entry.number);
                    }
                }
            });
        });
    }

    fn details(&mut self, ui: &mut Ui, session: &mut Session) {
        let project = session.project();
        ui.add_space(6.0);
        let Some(entry) = project.journal().iter().rfind(|entry| Some(entry.number) == self.picked) else {
            return widgets::remark(ui, "Pick a step to go back to it, or to withdraw its verdict.");
        };
        ui.add(Label::new(&entry.summary).wrap());
        std::iter::once(entry.note.clone())
            .filter(|note| !note.is_empty())
            .chain(wording::settings(entry))
            .for_each(|line| widgets::remark(ui, line));
        let (withdrawal, is_last) = (project.withdraw(entry), entry.number == project.snapshot().revision());
        let back = widgets::wide_button(ui, !is_last, "Go back to just after this")
            .on_hover_text("Later steps stay in the history, and this too can be undone");
        let withdraw = widgets::wide_button(ui, withdrawal.is_some(), "Withdraw this verdict alone")
            .on_hover_text("Everything since is kept")
            .on_disabled_hover_text("It gave no verdict on a join or a tie that still stands");
        let edit = back.clicked().then(|| project.step_back_to(entry)).or(withdrawal.filter(|_| withdraw.clicked()));
        edit.into_iter().for_each(|edit| _ = session.apply(edit));
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, entry: &Entry, is_picked: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::click());
    let summary = match entry.action {
        Action::Edit => entry.summary.clone(),
        Action::Undo(_) => format!("Undid: {}", entry.summary),
        Action::Redo(_) => format!("Redid: {}", entry.summary),
    };
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_picked, &summary));
    if is_picked || response.hovered() {
        ui.painter().rect_filled(rect, 4.0, if is_picked { theme::ACCENT } else { theme::CARD });
    }
    let time = entry.time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%-d %b %Y, %H:%M").to_string();
    let signed =
        [&time, &entry.author, &entry.note].into_iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>();
    let colour = if entry.action == Action::Edit { theme::TEXT } else { theme::FAINT };
    theme::paint_line(ui.painter(), rect.shrink2(egui::vec2(5.0, 3.0)), &summary, 14.0, colour);
    theme::paint_line(
        ui.painter(),
        rect.shrink(5.0).translate(egui::vec2(0.0, 18.0)),
        &signed.join(" · "),
        12.0,
        if is_picked { theme::TEXT } else { theme::FAINT },
    );
    response.clicked()
}
