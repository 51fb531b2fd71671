//! Scans on the stage, for the tabs that show them.

use std::sync::Arc;

use nalgebra::{Matrix4, Point3};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Fit, Registration, Source};
use selvedge_workflow::pick::Picker;
use selvedge_workflow::{placement, scale, scan, wording};

use crate::egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, Ui};
use crate::session::{Fetched, Session};
use crate::view::{Model, Shown};
use crate::{theme, widgets};

/// How near a click must be to a point of a cloud.
const REACH_POINTS: f64 = 5.0;

/// In its own colours, or else all in `tint`.
pub fn model(session: &mut Session, id: Id<Capture>, source: &Source, tint: Option<[u8; 3]>) -> Fetched<Model> {
    let owned = source.clone();
    session.fetch((id, tint), source, move |work| {
        let scan = scan::kept(work, &owned)?;
        Ok(tint.map_or_else(|| Model::of(&scan), |tint| Model::plain(&scan.mesh, tint)))
    })
}

pub fn picker(session: &mut Session, id: Id<Capture>, source: &Source) -> Option<Arc<Picker>> {
    let owned = source.clone();
    let fetched = session.fetch(id, source, move |work| Ok(Picker::new(scan::kept(work, &owned)?)));
    fetched.value.filter(|_| fetched.is_current)
}

/// The spot that was just clicked, in the scan's own coordinates.
pub fn picked(shown: &Shown, picker: &Picker, world_from_scan: &Matrix4<f64>) -> Option<Point3<f64>> {
    let ((from, direction), scan_from_world) = (shown.ray_at(shown.click()?), world_from_scan.try_inverse()?);
    let direction = scan_from_world.transform_vector(&direction);
    picker.along(
        &scan_from_world.transform_point(&from),
        &direction,
        REACH_POINTS * shown.orbit.units_per_point * direction.norm(),
    )
}

pub fn paint_marker(painter: &Painter, at: Pos2, number: usize) {
    painter.circle(at, 3.0, theme::MARK, Stroke::new(1.0, Color32::BLACK));
    let badge = at + crate::egui::vec2(12.0, -12.0);
    painter.circle(badge, 9.0, theme::ACCENT, Stroke::new(1.0, Color32::WHITE));
    painter.text(badge, Align2::CENTER_CENTER, number.to_string(), FontId::proportional(12.0), Color32::WHITE);
}

/// Says that something is on its way, or why it is not.
pub fn paint_waiting<T>(painter: &Painter, fetched: &Fetched<T>) {
    let middle = painter.clip_rect().center();
    match &fetched.error {
        Some(error) => theme::paint_tag(painter, middle, Align2::CENTER_CENTER, error, theme::FAULT),
        None if fetched.value.is_none() => {
            theme::paint_tag(painter, middle, Align2::CENTER_CENTER, "Loading…", theme::TEXT)
        }
        None => {}
    }
}

/// How far a registration can be trusted, with its figures.
pub fn describe_registration(ui: &mut Ui, session: &mut Session, registration: &Registration) {
    let snapshot = session.snapshot();
    let (Some(moving), Some(fixed)) = (snapshot.get(registration.moving), snapshot.get(registration.fixed)) else {
        return;
    };
    let pair = format!("{} onto {}", moving.name, fixed.name);
    match (placement::is_current(&snapshot, registration), registration.confident) {
        (false, _) => widgets::verdict(
            ui,
            theme::CAUTION,
            format!("Out of date: one of them has changed since {pair} was registered."),
        ),
        (true, false) => widgets::verdict(
            ui,
            theme::CAUTION,
            format!("Not confident of {pair}. Look at it closely before relying on it."),
        ),
        (true, true) => widgets::verdict(ui, theme::GOOD, format!("Registered with confidence: {pair}")),
    }
    match registration.fit {
        Fit::Scans { rmse, overlap, normal_coherence } => {
            widgets::fact(ui, "Distance left (RMS)", scale::length_in(fixed, rmse));
            widgets::fact(ui, "Overlap", wording::percent(overlap));
            widgets::fact(ui, "Normal coherence", format!("{normal_coherence:.3}"));
        }
        Fit::Photographs { score } => widgets::fact(ui, "Likeness", format!("{score:.2}")),
    }
    if widgets::wide_button(ui, true, "Withdraw the registration").clicked() {
        session.apply(placement::withdraw(&snapshot, registration.moving));
    }
}
