//! Setting scales, for one capture or a batch. A guess is offered with the size that it gives, and never applied unasked.

use selvedge_geometry::Unit;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Role, Scale, ScaleBasis};
use selvedge_workflow::{captures, scale, wording};

use super::tool::{Tool, ToolState};
use crate::egui::Ui;
use crate::session::Session;
use crate::{theme, widgets};

type Batch<'a> = [(Id<Capture>, &'a Capture)];

/// Returns whether the user needs to see the capture large.
pub fn one(ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture, tool: &mut ToolState) -> bool {
    widgets::section(ui, "Scale");
    match capture.scale {
        Some(Scale { metres_per_unit, basis }) => {
            widgets::fact(ui, "Size", scale::size_at(&capture.source, metres_per_unit));
            let basis = match basis {
                ScaleBasis::File => "the file",
                ScaleBasis::Stated => "what was stated",
                ScaleBasis::Measured => "a known length",
                ScaleBasis::Registered => "a registered capture",
            };
            widgets::fact(ui, "Known from", basis);
        }
        None => widgets::verdict(ui, theme::CAUTION, "Unknown, so no length is reported."),
    }
    match captures::is_scan(capture) {
        true => units(ui, session, &[(id, capture)]),
        false => resolution(ui, session, &[(id, capture)]),
    }
    let mut is_measuring = false;
    ui.columns(2, |columns| {
        is_measuring = widgets::wide_button(&mut columns[0], true, "By two points").clicked();
        if widgets::wide_button(&mut columns[1], capture.scale.is_some(), "Not known").clicked() {
            session.apply(scale::set(&session.snapshot(), &[id], None));
        }
    });
    if is_measuring {
        tool.take_up(Tool::Measure);
    }
    is_measuring
}

pub fn batch(ui: &mut Ui, session: &mut Session, all: &Batch) {
    // A micrograph is at a scale of its own.
    let alike = all.iter().filter(|(_, capture)| capture.role != Role::Micrograph);
    let (scans, photographs): (Vec<_>, Vec<_>) = alike.partition(|(_, capture)| captures::is_scan(capture));
    if !scans.is_empty() {
        widgets::section(ui, &format!("Unit of {}", wording::count(scans.len(), "scan")));
        units(ui, session, &scans);
    }
    if !photographs.is_empty() {
        widgets::section(ui, &format!("Scale of {}", wording::count(photographs.len(), "photograph")));
        resolution(ui, session, &photographs);
        if let Some((_, known)) = photographs.iter().find(|(_, capture)| capture.scale.is_some()) {
            let button = widgets::wide_button(ui, true, &format!("Give them the scale of {}", known.name));
            if button
                .on_hover_text("Right only if they were taken from the same distance, with the same lens")
                .clicked()
            {
                set(session, &photographs, known.scale.map_or(0.0, |scale| scale.metres_per_unit));
            }
        }
    }
}

fn set(session: &mut Session, batch: &Batch, metres_per_unit: f64) {
    let ids: Vec<_> = batch.iter().map(|(id, _)| *id).collect();
    session.apply(scale::set(&session.snapshot(), &ids, Some(scale::stated(metres_per_unit))));
}

/// The scale that they all have, if there is one.
fn shared(batch: &Batch) -> Option<f64> {
    let first = scale::metres_per_unit(batch.first()?.1);
    first.filter(|_| batch.iter().all(|(_, capture)| scale::metres_per_unit(capture) == first))
}

fn units(ui: &mut Ui, session: &mut Session, scans: &Batch) {
    let Some((_, example)) = scans.iter().find(|(_, capture)| capture.scale.is_none()).or(scans.first()) else {
        return;
    };
    if scans.len() > 1 {
        widgets::remark(ui, format!("In each unit, {} would measure:", example.name));
    }
    for unit in Unit::ALL {
        let is_likeliest = example.scale.is_none() && scale::likeliest_unit(&example.source) == Some(unit);
        let label = format!("In {}{}", unit.name(), if is_likeliest { " (likeliest)" } else { "" });
        let size = scale::size_at(&example.source, unit.metres());
        if widgets::option(ui, shared(scans) == Some(unit.metres()), &label, size).clicked() {
            set(session, scans, unit.metres());
        }
    }
}

fn resolution(ui: &mut Ui, session: &mut Session, photographs: &Batch) {
    let current = shared(photographs).map_or(0.0, |metres_per_pixel| 0.01 / metres_per_pixel);
    if let Some(px_per_cm) = widgets::number(ui, "Pixels per cm", current, 0.01..=1e6, "") {
        set(session, photographs, 0.01 / px_per_cm);
    }
}
