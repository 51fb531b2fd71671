use selvedge_project::Id;
use selvedge_project::records::Capture;

use crate::egui::Ui;
use crate::session::Session;

#[derive(Default)]
pub struct ImagingPage {}

impl ImagingPage {
    /// The right-hand panel.
    pub fn panel(&mut self, _ui: &mut Ui, _session: &mut Session, _id: Id<Capture>, _capture: &Capture) {}

    /// The tools over the middle.
    pub fn buttons(&mut self, _ui: &mut Ui) {}

    pub fn show(&mut self, _ui: &mut Ui, _session: &mut Session, _id: Id<Capture>, _capture: &Capture) {}

    /// Returns whether there was anything to put down.
    pub fn put_down(&mut self) -> bool {
        false
    }
}
