//! The journal: who decided what, when, and with what settings.

use selvedge_project::{Action, Entry};

use crate::egui::{self, Label, RichText, Ui};
use crate::session::Session;
use crate::widgets;

pub fn show(ui: &mut Ui, session: &mut Session) {
    egui::Panel::right("history").frame(widgets::side_frame()).exact_size(270.0).show(ui, |ui| {
        ui.heading("History");
        let caption = ui.label(RichText::new("Sign my decisions as").small().weak());
        if ui.text_edit_singleline(&mut session.preferences.author).labelled_by(caption.id).changed() {
            session.preferences.save();
        }
        ui.separator();
        let journal = session.project().journal();
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, 42.0, journal.len(), |ui, rows| {
            for entry in rows.map(|row| &journal[journal.len() - 1 - row]) {
                ui.allocate_ui(egui::vec2(ui.available_width(), 42.0), |ui| row(ui, entry));
            }
        });
    });
}

fn row(ui: &mut Ui, entry: &Entry) {
    ui.set_min_height(42.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    let summary = match entry.action {
        Action::Edit => RichText::new(&entry.summary),
        Action::Undo(_) => RichText::new(format!("Undid: {}", entry.summary)).weak(),
        Action::Redo(_) => RichText::new(format!("Redid: {}", entry.summary)).weak(),
    };
    let settings = entry
        .settings
        .iter()
        .map(|(name, value)| format!("{name}: {}", value.as_str().map_or(value.to_string(), str::to_owned)));
    let details: Vec<_> = std::iter::once(entry.note.clone()).filter(|note| !note.is_empty()).chain(settings).collect();
    let label = ui.add(Label::new(summary).truncate());
    if !details.is_empty() {
        label.on_hover_text(details.join("\n"));
    }
    let time = entry.time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%-d %b %Y, %H:%M").to_string();
    ui.add(Label::new(RichText::new(format!("{time} · {}", entry.author)).small().weak()).truncate());
}
