//! How a scan is to be cut, what came of it, and making a garment of that.

use nalgebra::{Matrix3, Matrix4};
use selvedge_project::records::{Capture, Direction, Flattening, Stance};
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::flatten;
use selvedge_workflow::unfolding::{self, DIRECTIONS, UnfoldOptions};

use super::{Showing, UnfoldingPage};
use crate::egui::{self, Ui};
use crate::session::{Done, Session};
use crate::tabs::find::scan;
use crate::tabs::{self, Tab};
use crate::{theme, widgets};

pub struct Cutting {
    is_garment: bool,
    pub stance: Stance,
    seams_only: bool,
    /// Nought leaves it to the program.
    strain_percent: f64,
}

impl Default for Cutting {
    fn default() -> Self {
        Self { is_garment: true, stance: unfolding::stance(Direction::Y, None), seams_only: false, strain_percent: 0.0 }
    }
}

impl Cutting {
    /// As the scan was last unfolded.
    pub fn of(snapshot: &Snapshot, id: Id<Capture>) -> Self {
        let Some(sewing) = flatten::of(snapshot, id).and_then(|(_, flattening)| flattening.sewing.as_ref()) else {
            return Self::default();
        };
        let usual = Self::default();
        Self { is_garment: sewing.stance.is_some(), stance: sewing.stance.unwrap_or(usual.stance), ..usual }
    }

    /// Stands the scan as it is said to stand, so that a wrong choice shows.
    pub fn world_from_scan(&self) -> Matrix4<f64> {
        let [up, front] = [self.stance.up, self.stance.front].map(unfolding::vector_of);
        Matrix3::from_columns(&[up.cross(&front), up, front]).transpose().to_homogeneous()
    }

    /// Returns whether the stance changed.
    fn choose(&mut self, ui: &mut Ui) -> bool {
        let before = self.stance;
        ui.checkbox(&mut self.is_garment, "It is a whole garment")
            .on_hover_text("Its pieces get places on the body. With no seams drawn, it is cut as a tailor would");
        egui::CollapsingHeader::new("Advanced").show(ui, |ui| {
            let mut axis = |label, current: Direction| {
                widgets::pick(ui, label, &current, DIRECTIONS[current as usize].1, DIRECTIONS).unwrap_or(current)
            };
            self.stance = unfolding::stance(axis("Up is", before.up), Some(axis("It faces", before.front)));
            ui.checkbox(&mut self.seams_only, "Cut only along the seams");
            let typed = widgets::number(ui, "Cut above a strain of", self.strain_percent, 0.1..=50.0, "%");
            self.strain_percent = typed.unwrap_or(self.strain_percent);
        });
        self.stance != before
    }
}

impl UnfoldingPage {
    pub(super) fn unfolding(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        widgets::section(ui, "Unfold");
        if self.cutting.choose(ui) {
            self.showing = Showing::Scan;
        }
        if widgets::main_button(ui, true, "Unfold it").clicked() {
            let Cutting { is_garment, stance, seams_only, strain_percent } = self.cutting;
            let tolerated_strain = (strain_percent > 0.0).then_some(strain_percent / 100.0);
            let options = UnfoldOptions { garment: is_garment.then_some(stance), seams_only, tolerated_strain };
            session.start_edit("Unfolding", move |work| Ok(unfolding::unfold(work, id, &options)?.edit));
            self.showing = Showing::Pieces;
            self.put_down();
        }
        let snapshot = session.snapshot();
        let Some((_, flattening)) = flatten::of(&snapshot, id) else { return };
        if !unfolding::has_current_seams(&snapshot, flattening) {
            widgets::verdict(ui, theme::CAUTION, "Out of date: it was not cut along the seams that are now drawn.");
        }
        scan::describe_flattening(ui, session, capture, flattening);
        garment(ui, session, capture, flattening);
    }
}

fn garment(ui: &mut Ui, session: &mut Session, capture: &Capture, flattening: &Flattening) {
    let id = flattening.capture;
    let hindrance = match (&flattening.sewing, capture.scale) {
        (None, _) => Some("Unfold it as a whole garment, or along seams, first"),
        _ if flattening.made_from != capture.source => Some("Unfold it again first"),
        (_, None) => Some("Set its scale first, on the Prepare page"),
        _ => None,
    };
    if widgets::wide_button(ui, hindrance.is_none(), "Make a garment of it").clicked() {
        session.start("Making a pattern", move |work| {
            let (edit, rival) = unfolding::make_garment(work, id)?;
            Ok(Done::from(edit).then(move |session| {
                (session.selection.reconstruction, session.tab) = (Some(rival), Tab::Garment);
                tabs::drape_later(session, rival);
            }))
        });
    }
    hindrance.into_iter().for_each(|hindrance| widgets::remark(ui, format!("{hindrance}.")));
}
