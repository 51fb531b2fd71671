//! What was measured of a capture's weave, and where the expert overrules it.

use selvedge_project::Id;
use selvedge_project::records::{Capture, Twist};
use selvedge_workflow::weave::{self, Binding, Counted, Reading, ruling};
use selvedge_workflow::wording;

use super::study::{Pen, Study};
use super::threads::COLOURS;
use crate::egui::{self, Color32, Rect, Sense, Ui, vec2};
use crate::session::Session;
use crate::{theme, widgets};

/// A draft is repeated to at least this many threads each way, so that its pattern shows.
const DRAFT_THREADS: usize = 12;
const DRAFT_POINTS: f32 = 108.0;

/// Returns whether the user needs to see the picture large.
pub fn panel(ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture, study: &mut Study) -> bool {
    let (snapshot, fragment) = (session.snapshot(), capture.fragment);
    let mut readings = weave::readings(&snapshot, |other| other == fragment).remove(&fragment).unwrap_or_default();
    readings.retain(|reading| reading.subject.0 == id);
    widgets::section(ui, "Weave");
    let is_due = weave::is_due(&snapshot, id, &readings);
    if is_due && !readings.is_empty() {
        widgets::verdict(ui, theme::CAUTION, "The picture or its regions have changed, or were never measured.");
    }
    let is_measuring = is_due && widgets::main_button(ui, true, "Measure the weave").clicked();
    if is_measuring {
        session.start_edit("Measuring", move |work| Ok(weave::measure(work, &[fragment])?.edit));
    }
    let is_counting = widgets::wide_button(ui, true, "Count by hand").clicked();
    if is_counting {
        study.take_up(Pen::Counting);
    }
    for reading in &readings {
        if let Some(region) = reading.subject.1.and_then(|id| snapshot.get(id)) {
            widgets::section(ui, &region.name);
        }
        ui.push_id(reading.subject, |ui| one(ui, session, reading));
    }
    is_measuring || is_counting
}

fn one(ui: &mut Ui, session: &mut Session, reading: &Reading) {
    let snapshot = session.snapshot();
    let measured = reading.measured.and_then(|id| snapshot.get(id));
    match (&reading.unreadable, reading.systems.len()) {
        (Some(why), _) => widgets::verdict(ui, theme::CAUTION, format!("Unreadable: {why}.")),
        (None, 1) => widgets::verdict(
            ui,
            theme::CAUTION,
            "Only one system can be counted. Look at the grid: fine stripes can pass for threads.",
        ),
        _ => {}
    }
    if reading.has_lapsed_ruling {
        widgets::verdict(
            ui,
            theme::CAUTION,
            "Your counts, spins and warp were for an earlier picture, and no longer apply.",
        );
    }
    if measured.is_some_and(|weave| !weave.systems.is_empty()) {
        widgets::fact(ui, "Threads followed over", format!("{:.0}% of it", 100.0 * reading.coverage));
    }
    let ruled = reading.binding.clone().filter(|_| reading.is_binding_ruled);
    let shown =
        ruled.as_ref().map_or(reading.binding.clone().unwrap_or("not known".into()), |name| format!("{name}, by hand"));
    let names = Binding::COMMON.map(|binding| (Some(binding.to_string()), binding.to_string()));
    if let Some(binding) =
        widgets::pick(ui, "Binding", &ruled, &shown, [(None, "As measured".into())].into_iter().chain(names))
    {
        session.attempt(ruling::rule(&snapshot, reading.subject, "Name the binding of", |ruling| {
            ruling.binding = binding
        }));
    }
    if let Some(weave) = measured.filter(|weave| !weave.draft.is_empty() && weave.binding == reading.binding) {
        paint_draft(ui, &weave.draft);
    }
    for (at, system) in reading.systems.iter().enumerate() {
        ui.push_id(at, |ui| one_system(ui, session, reading, at, system));
    }
    if reading.systems.len() == 2 {
        let name = |warp: Option<usize>| warp.map_or("Not known".into(), |at| format!("System {}", at + 1));
        let options = [None, Some(0), Some(1)].map(|warp| (warp, name(warp)));
        if let Some(warp) = widgets::pick(ui, "The warp is", &reading.warp, &name(reading.warp), options) {
            session.attempt(ruling::rule(&snapshot, reading.subject, "Say which is the warp of", |ruling| {
                ruling.warp = warp
            }));
        }
    }
    if reading.systems.iter().any(Counted::is_by_hand) && widgets::wide_button(ui, true, "Withdraw my counts").clicked()
    {
        session.attempt(ruling::rule(&snapshot, reading.subject, "Withdraw the counts on", |ruling| {
            ruling.counts.clear()
        }));
    }
}

fn one_system(ui: &mut Ui, session: &mut Session, reading: &Reading, at: usize, system: &Counted) {
    widgets::verdict(ui, COLOURS[at % 2], format!("{}, running at {:.0}°", reading.system_name(at), system.angle_deg));
    let in_units = |spacing_px: f64| wording::figure(reading.per_cm(spacing_px).unwrap_or(spacing_px));
    let range = system.spacing_range_px.map_or("by hand".into(), |[closest, widest]| {
        if reading.metres_per_pixel.is_some() { [widest, closest] } else { [closest, widest] }
            .map(in_units)
            .join(" to ")
    });
    let name = if reading.metres_per_pixel.is_some() { "Threads per cm" } else { "Pixels a thread" };
    widgets::fact(ui, name, format!("{} ({range})", in_units(system.spacing_px)));
    let diameter = |pixels: f64| {
        reading
            .millimetres(pixels)
            .map_or(format!("{} pixels", wording::figure(pixels)), |mm| format!("{} mm", wording::figure(mm)))
    };
    widgets::fact(ui, "Diameter", system.diameter_px.map_or("does not show".into(), diameter));
    let snapshot = session.snapshot();
    let ruled = ruling::of(&snapshot, reading.subject).and_then(|(_, ruling)| ruling.twists[at % 2]);
    let shown = system.spin().unwrap_or("does not show".into());
    let twists =
        [(None, "As measured"), (Some(Twist::Z), "z"), (Some(Twist::S), "s"), (Some(Twist::I), "i (no twist)")];
    if let Some(twist) = widgets::pick(ui, "Spin", &ruled, &shown, twists) {
        session.attempt(ruling::rule(&snapshot, reading.subject, "Say the spin of", |ruling| {
            ruling.twists[at % 2] = twist
        }));
    }
}

fn paint_draft(ui: &mut Ui, rows: &[String]) {
    let repeat = [rows[0].len().max(1), rows.len()];
    let [across, down] = repeat.map(|threads| DRAFT_THREADS.next_multiple_of(threads));
    let cell = (DRAFT_POINTS / across.max(down) as f32).floor().max(2.0);
    ui.horizontal(|ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(across as f32, down as f32) * cell, Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Weave draft"));
        ui.painter().rect_filled(rect, 0.0, Color32::GRAY);
        for (x, y) in (0..across * down).map(|at| (at % across, at / across)) {
            let is_on_top = rows[y % repeat[1]].as_bytes().get(x % repeat[0]) == Some(&b'X');
            let square = Rect::from_min_size(rect.min + vec2(x as f32, y as f32) * cell, egui::Vec2::splat(cell - 1.0));
            ui.painter().rect_filled(square, 0.0, if is_on_top { Color32::BLACK } else { Color32::WHITE });
        }
        widgets::remark(ui, "System 1 runs down the draft, and is on top where it is black.");
    });
}
