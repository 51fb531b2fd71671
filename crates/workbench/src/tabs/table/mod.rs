//! The Table tab: fragments are joined at the light table, and scans that overlap are registered.

mod light;
mod overlap;

use crate::egui::Ui;
use crate::session::Session;
use crate::widgets;

/// Okabe and Ito's, lightened. They stay apart with colour blindness.
const TINTS: [[u8; 3]; 6] =
    [[214, 210, 200], [236, 166, 52], [104, 178, 228], [64, 176, 140], [212, 140, 178], [236, 224, 104]];

#[derive(Default)]
pub struct TableTab {
    light: light::LightTable,
    overlap: overlap::Overlap,
}

impl TableTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        if session.selection.is_registering { self.overlap.show(ui, session) } else { self.light.show(ui, session) }
    }
}

fn choose_work(ui: &mut Ui, session: &mut Session) {
    let kinds = [(false, "Join fragments"), (true, "Register scans")];
    ui.horizontal(|ui| widgets::switch(ui, &mut session.selection.is_registering, kinds));
}
