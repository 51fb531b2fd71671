//! The ways to begin a garment, and to add to one.

use selvedge_geometry::Unit;
use selvedge_pattern::Draft;
use selvedge_project::records::{Join, Place, Reconstruction};
use selvedge_project::{Edit, Id};
use selvedge_workflow::import::ImportOptions;
use selvedge_workflow::table::Stock;
use selvedge_workflow::tailoring::{self, Worn, outline, tracing};
use selvedge_workflow::{Result, Work, outfit};

use super::{Chosen, drape_if_wanted};
use crate::egui::{ScrollArea, Ui};
use crate::session::{Done, Session};
use crate::{theme, widgets};

/// Where a drawing or an outline goes.
#[derive(Clone, Copy)]
enum Target {
    /// On this reconstruction, or on a new one.
    NewGarment(Option<Id<Reconstruction>>),
    Garment(Worn),
}

/// With no reconstruction to add to, a new one is begun. Says whether a garment was asked for.
pub(super) fn garment_menu(ui: &mut Ui, session: &mut Session, label: &str, rival: Option<Id<Reconstruction>>) -> bool {
    let mut is_asked = false;
    widgets::wide_menu(ui, label, |ui| {
        for draft in Draft::TEMPLATES.iter().filter_map(|name| Draft::template(name)) {
            if ui.button(&draft.pattern().name).on_hover_text(draft.description()).clicked() {
                session.start("Adding a garment", move |work| outfit::wear(work, rival, &draft).map(shown));
            }
        }
        ui.separator();
        if ui.button("From nothing").on_hover_text("An empty sheet to draw pieces on").clicked() {
            add(session, Target::NewGarment(rival), |_, _, _| Ok(()));
        }
        if ui.button("From a file…").on_hover_text("Selvedge's JSON, GarmentCode, DXF or SVG").clicked() {
            ask_for_pattern(session, rival);
        }
        sources(ui, session, Target::NewGarment(rival));
        is_asked = ui.input(|input| input.pointer.any_click());
    });
    is_asked
}

pub(super) fn piece_menu(ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
    widgets::wide_menu(ui, "More pieces", |ui| {
        sources(ui, session, Target::Garment(chosen.worn()));
        ui.separator();
        if ui.button("Lay the pieces in rows").clicked() {
            chosen.alter(session, "Lay the pieces in rows", tailoring::tidy);
        }
    });
}

fn sources(ui: &mut Ui, session: &mut Session, target: Target) {
    if ui.button("By tracing a drawing…").on_hover_text("A picture of a pattern, to draw over").clicked() {
        let kinds = [("Pictures", selvedge_formats::photo::EXTENSIONS.to_vec())];
        session.ask_to_open("A drawing to trace", &kinds, move |session, paths| {
            add(session, target, move |work, edit, worn| tracing::lay(work, edit, worn.0, &paths[0]));
        });
    }
    ui.menu_button("From an assembly's outline", |ui| {
        let snapshot = session.snapshot();
        let rival = match target {
            Target::NewGarment(rival) => rival,
            Target::Garment((rival, _)) => Some(rival),
        };
        let inputs = (Stock::key(&snapshot), snapshot.stamp::<Join>(), snapshot.stamp::<Place>());
        let fetched = session.fetch(rival, inputs, move |work| outline::assemblies(work, rival));
        let Some(all) = fetched.value.filter(|_| fetched.is_current) else {
            return widgets::remark(ui, fetched.error.unwrap_or("Looking…".into()));
        };
        if all.0.is_empty() {
            widgets::remark(ui, "The find has no flat fragments yet.");
        }
        // The menu was sized while it was still looking, and would otherwise stay that small.
        ScrollArea::vertical().min_scrolled_height(400.0).max_height(400.0).show(ui, |ui| {
            for &(fragment, _) in all.0.iter().filter(|(_, name)| ui.button(name).clicked()) {
                add(session, target, move |work, edit, worn| outline::add(work, edit, worn, fragment).map(drop));
            }
        });
    });
}

fn add(
    session: &mut Session,
    target: Target,
    fill: impl FnOnce(&Work, &mut Edit, Worn) -> Result<()> + Send + 'static,
) {
    session.start("Adding to the pattern", move |work| {
        let (mut edit, worn) = match target {
            Target::NewGarment(rival) => tailoring::begin(work, rival)?,
            Target::Garment(worn) => (work.edit(""), worn),
        };
        fill(work, &mut edit, worn)?;
        Ok(shown((edit, worn.0)))
    });
}

fn shown((edit, rival): (Edit, Id<Reconstruction>)) -> Done {
    Done::from(edit).then(move |session| {
        session.selection.reconstruction = Some(rival);
        if !selvedge_workflow::drape::hangs(&session.snapshot(), rival) {
            drape_if_wanted(session, rival);
        }
    })
}

pub(super) fn ask_for_pattern(session: &mut Session, reconstruction: Option<Id<Reconstruction>>) {
    session.ask_to_open(
        "Open a pattern",
        &[("Patterns", selvedge_formats::pattern::EXTENSIONS.to_vec())],
        move |session, paths| {
            session.import_with(paths, ImportOptions { reconstruction, ..ImportOptions::default() });
        },
    );
}

/// What was guessed in reading the garment's file and, until sewing has begun, the way to correct a drawing's unit.
pub(super) fn doubts(ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
    let Some(garment) = chosen.outfit.garments.get(chosen.index).filter(|one| !one.doubts.is_empty()) else { return };
    for doubt in &garment.doubts {
        widgets::verdict(ui, theme::CAUTION, format!("In reading its file: {doubt}"));
    }
    let is_unsewn = chosen.pattern().is_some_and(|pattern| pattern.seams.is_empty());
    let Some(drawing) = outfit::drawing_of(garment).filter(|_| is_unsewn) else { return };
    widgets::wide_menu(ui, "Read it again in another unit", |ui| {
        for unit in Unit::ALL {
            let choice = ui.button(format!("In {}", unit.name()));
            if choice.on_hover_text("What you have done to its pieces is lost").clicked() {
                let (summary, worn) = (format!("Read {} again in {}", drawing.main, unit.name()), chosen.worn());
                chosen.change_later(session, summary, move |work, edit| outfit::read_again(work, edit, worn, unit));
            }
        }
    });
}
