//! What the garments are shown on, and the mannequin's measurements and pose.

use selvedge_geometry::Unit;
use selvedge_mannequin::{Build, Measurements, Pose};
use selvedge_project::records::{Mannequin, Support};
use selvedge_workflow::support;

use super::Chosen;
use crate::egui::{self, Ui};
use crate::session::Session;
use crate::widgets;

pub(super) fn support(ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
    let current = &chosen.outfit.support;
    let (measurements, pose) = support::wearer_of(chosen.draft.as_deref());
    let mannequin = if matches!(current, Support::Mannequin(_)) {
        current.clone()
    } else {
        support::mannequin(&measurements, &pose)
    };
    let options =
        [mannequin, Support::TBar, Support::Table].map(|support| (support.clone(), support::name(&support).to_owned()));
    if let Some(support) = widgets::pick(ui, "Support", current, support::name(current), options) {
        chosen
            .change(session, format!("Show it on the {}", support::name(&support)), |outfit| outfit.support = support);
    }
    if let Support::Mannequin(record) = current {
        body(ui, session, chosen, record);
    }
    if let Support::Body { metres_per_unit, is_unit_guessed, .. } = current {
        let units = Unit::ALL.map(|unit| (Some(unit), unit.symbol()));
        let unit = Unit::ALL.into_iter().find(|unit| unit.metres() == *metres_per_unit);
        let shown = format!("{}{}", unit.map_or("", Unit::symbol), if *is_unit_guessed { " (a guess)" } else { "" });
        if let Some(Some(unit)) = widgets::pick(ui, "Its unit", &unit.filter(|_| !is_unit_guessed), &shown, units) {
            chosen.change(session, "Set the body's unit", |outfit| {
                if let Support::Body { metres_per_unit, is_unit_guessed, .. } = &mut outfit.support {
                    (*metres_per_unit, *is_unit_guessed) = (unit.metres(), false);
                }
            });
        }
    }
    let mut floor = chosen.outfit.floor;
    if ui.checkbox(&mut floor, "Long hems lie on a floor").changed() {
        chosen
            .change(session, if floor { "Add a floor" } else { "Take the floor away" }, |outfit| outfit.floor = floor);
    }
    if widgets::wide_button(ui, true, "Use a body from a file…")
        .on_hover_text("A mesh that stands with Y up, facing +Z")
        .clicked()
    {
        let (rival, outfit) = (chosen.rival, chosen.outfit_id);
        session.ask_to_open(
            "Choose a body",
            &[("Meshes", selvedge_formats::scan::EXTENSIONS.to_vec())],
            move |session, paths| {
                session.start("Reading the body", move |work| {
                    let body = support::read_body(work, &paths[0], None)?;
                    let mut edit = work.edit(format!("Show it on {}", support::name(&body)));
                    edit.update(outfit, |outfit| outfit.support = body);
                    Ok(crate::session::Done::from(edit).then(move |session| super::drape_if_wanted(session, rival)))
                });
            },
        );
    }
}

fn body(ui: &mut Ui, session: &mut Session, chosen: &Chosen, record: &Mannequin) {
    let (before, pose) = support::measurements_and_pose(record);
    let builds = [(Build::Woman, "Woman"), (Build::Man, "Man"), (Build::Child, "Child")];
    let mut body =
        ui.horizontal(|ui| widgets::choice(ui, &before.build, builds)).inner.map_or(before, Measurements::of);
    let centimetres = |ui: &mut Ui, name, metres: f64| {
        widgets::number(ui, name, 100.0 * metres, 5.0..=300.0, "cm").map(|cm| cm / 100.0)
    };
    body = centimetres(ui, "Stature", body.stature_m).map_or(body, |stature| body.scaled_to(stature));
    for (name, girth) in [("Chest", &mut body.chest_m), ("Waist", &mut body.waist_m), ("Hips", &mut body.hips_m)] {
        *girth = centimetres(ui, name, *girth).unwrap_or(*girth);
    }
    let full = body.completed();
    ui.collapsing("More measurements", |ui| {
        let lesser = [
            ("Neck", &mut body.neck_m, full.neck_m),
            ("Upper arm", &mut body.upper_arm_m, full.upper_arm_m),
            ("Thigh", &mut body.thigh_m, full.thigh_m),
            ("Across the shoulders", &mut body.shoulder_width_m, full.shoulder_width_m),
        ];
        for (name, set, shown) in lesser {
            *set = centimetres(ui, name, shown.unwrap_or_default()).or(*set);
        }
    });
    if body != before {
        let outfit = chosen.outfit_id;
        chosen.change_later(session, "Change the mannequin's measurements".into(), move |_, edit| {
            support::check(&body)?;
            edit.update(outfit, |outfit| outfit.support = support::mannequin(&body, &pose));
            Ok(())
        });
    }
}

pub(super) fn pose(ui: &mut Ui, session: &mut Session, chosen: &Chosen, record: &Mannequin) {
    let (measurements, before) = support::measurements_and_pose(record);
    let named = Pose::NAMED.map(|(name, pose)| (pose, name));
    let shown = named.iter().find(|(pose, _)| *pose == before).map_or("its own", |(_, name)| name);
    let mut pose = widgets::pick(ui, "Stance", &before, shown, named).unwrap_or(before);
    for angle in pose.angles_mut() {
        let slider = |ui: &mut Ui, degrees: &mut f64| {
            ui.spacing_mut().slider_width = 96.0;
            let response = ui.add(
                egui::Slider::new(degrees, angle.limits_deg.clone())
                    .clamping(egui::SliderClamping::Edits)
                    .max_decimals(0)
                    .update_while_editing(false)
                    .suffix("°"),
            );
            response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, &angle.name));
            response
        };
        let set = widgets::row(ui, &angle.name, |ui| widgets::settled(ui, &angle.name, *angle.degrees, slider));
        *angle.degrees = set.unwrap_or(*angle.degrees);
    }
    if pose != before {
        chosen.change(session, "Change the pose", |outfit| outfit.support = support::mannequin(&measurements, &pose));
    }
}
