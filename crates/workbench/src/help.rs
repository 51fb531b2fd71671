//! The window's own short guide: what each tab is for, the keys, and the version.

use crate::egui::{self, Key, KeyboardShortcut, Modifiers, RichText, Ui};
use crate::tabs::Tab;
use crate::widgets;

const WIDTH: f32 = 520.0;
const HANDLING: [(&str, &str); 5] = [
    ("Drag", "Turn a model"),
    ("Shift-drag", "Move the view"),
    ("Scroll or pinch", "Zoom at the pointer"),
    ("F", "Frame everything"),
    ("Esc", "Put down the tool, or go back"),
];

/// Says whether it stays open.
pub fn show(context: &egui::Context) -> bool {
    let modal = egui::Modal::new("help".into()).frame(widgets::side_frame().inner_margin(18).corner_radius(6));
    let shown = modal.show(context, |ui| {
        ui.set_width(WIDTH);
        ui.heading(concat!("Selvedge ", env!("CARGO_PKG_VERSION")));
        let undo = context.format_shortcut(&KeyboardShortcut::new(Modifiers::COMMAND, Key::Z));
        widgets::remark(
            ui,
            format!("Every change is saved as you make it, and {undo} undoes it, even after a restart."),
        );
        widgets::section(ui, "The tabs follow the work");
        table(ui, "tabs", Tab::ALL.map(|tab| (tab.name(), tab.purpose())));
        widgets::section(ui, "In any view");
        table(ui, "handling", HANDLING);
        ui.separator();
        widgets::remark(ui, "The manual is the docs folder that came with the program. Begin with tutorial.md.");
        widgets::wide_button(ui, true, "Close").clicked()
    });
    !shown.inner && !shown.should_close()
}

fn table(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (impl Into<RichText>, &'static str)>) {
    egui::Grid::new(name).min_col_width(110.0).min_row_height(16.0).show(ui, |ui| {
        for (heading, words) in rows {
            ui.label(heading.into());
            ui.label(RichText::new(words).weak());
            ui.end_row();
        }
    });
}
