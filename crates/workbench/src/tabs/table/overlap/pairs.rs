//! Picking the same spots on two scans, to show roughly how they fit.

use nalgebra::Point3;
use selvedge_project::Id;
use selvedge_project::records::Capture;
use selvedge_workflow::register::Start;

use super::Laid;
use crate::egui::Ui;
use crate::session::Session;
use crate::tabs::scans;
use crate::view::Shown;
use crate::widgets;

const FEWEST: usize = 3;

/// Each array has the fixed scan first.
pub struct Pairs {
    scans: [Id<Capture>; 2],
    points: [Vec<Point3<f64>>; 2],
}

impl Pairs {
    pub(super) fn of(fixed: &Laid, moving: &Laid) -> Self {
        Self { scans: [fixed.id, moving.id], points: Default::default() }
    }

    pub(super) fn are_of(&self, laid: &[Laid]) -> bool {
        laid.iter().map(|scan| scan.id).eq(self.scans)
    }

    pub(super) fn pick(&mut self, shown: &Shown, session: &mut Session, laid: [&Laid; 2]) {
        let away = shown.ray_at(shown.response.rect.center()).1;
        let mut hit = |side: usize| {
            let Laid { id, capture, table_from_scan } = laid[side];
            let point = scans::picked(shown, &*scans::picker(session, *id, &capture.source)?, table_from_scan)?;
            Some((table_from_scan.transform_point(&point).coords.dot(&away), side, point))
        };
        if let Some((_, side, point)) = [hit(0), hit(1)].into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.points[side].push(point);
        }
        for (scan, points) in laid.iter().zip(&self.points) {
            for (index, point) in points.iter().enumerate() {
                scans::paint_marker(
                    &shown.painter,
                    shown.place_of(&scan.table_from_scan.transform_point(point)),
                    index + 1,
                );
            }
        }
    }

    /// Gives back the start once the user asks to register.
    pub(super) fn panel(&mut self, ui: &mut Ui) -> Option<Start> {
        let [fixed, moving] = &mut self.points;
        widgets::remark(
            ui,
            "Click a spot on one scan, then the same spot on the other. Three pairs, well apart, are enough.",
        );
        widgets::fact(ui, "Picked", format!("{} and {}", fixed.len(), moving.len()));
        let is_asked = widgets::main_button(
            ui,
            fixed.len() == moving.len() && fixed.len() >= FEWEST,
            "Register from these points",
        )
        .clicked();
        if widgets::wide_button(ui, fixed.len() + moving.len() > 0, "Take back the last").clicked() {
            let last = fixed.len().max(moving.len()) - 1;
            fixed.truncate(last);
            moving.truncate(last);
        }
        is_asked.then(|| Start::Pairs(moving.iter().copied().zip(fixed.iter().copied()).collect()))
    }
}
