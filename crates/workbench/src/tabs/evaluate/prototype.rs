//! What is on record of the garment as it was.

use selvedge_project::records::{Gauge, Outfit, Prototype, RecordedDimension};
use selvedge_workflow::Footprint;
use selvedge_workflow::evaluate::prototype::{self, ColourSource};
use selvedge_workflow::evaluate::words;

use super::{cards, title};
use crate::egui::{self, Color32, Ui};
use crate::session::Session;
use crate::widgets;

const CARD_HEIGHT: f32 = 430.0;

struct Gauges(Vec<Gauge>);

impl Footprint for Gauges {
    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    title(
        ui,
        "The garment as it is recorded",
        "Reconstructions are measured against this. What is not known is left out of the ranking.",
    );
    let recorded = prototype::of(&session.snapshot());
    let spacing = ui.spacing().item_spacing;
    ui.spacing_mut().item_spacing.x = 20.0;
    ui.columns_const(|[left, right]| {
        (left.spacing_mut().item_spacing, right.spacing_mut().item_spacing) = (spacing, spacing);
        // Columns would otherwise stretch their text to both margins.
        left.vertical(|ui| picture(ui, session, &recorded));
        right.vertical(|ui| {
            dimensions(ui, session, &recorded);
            cloth(ui, session, &recorded);
            widgets::section(ui, "Source");
            session.text_field_of(ui, "Source of the record", "prototype", &recorded.source, |edit, text| {
                prototype::change(edit, |prototype| prototype.source = text);
            });
        });
    });
}

fn change(session: &mut Session, summary: impl Into<String>, change: impl FnOnce(&mut Prototype)) {
    session.edit(summary, |edit| prototype::change(edit, change));
}

fn picture(ui: &mut Ui, session: &mut Session, recorded: &Prototype) {
    match &recorded.picture {
        Some(picture) => cards::of_reference(ui, session, picture, CARD_HEIGHT),
        None => _ = cards::blank(ui, "No reference picture", CARD_HEIGHT),
    }
    let [choose, remove] =
        widgets::buttons(ui, [("Choose a picture…", "", true), ("Remove the picture", "", recorded.picture.is_some())]);
    let seen_from = recorded.picture.as_ref().map(|picture| picture.seen_from);
    if choose {
        let kinds = [("Pictures", selvedge_formats::photo::EXTENSIONS.to_vec())];
        session.ask_to_open("Choose a reference picture", &kinds, move |session, paths| {
            session.start_edit("Reading the picture", move |work| {
                prototype::set_picture(work, &paths[0], seen_from.unwrap_or_default())
            });
        });
    }
    if remove {
        change(session, "Remove the reference picture", |prototype| prototype.picture = None);
    }
    if let Some(current) = seen_from {
        ui.horizontal(|ui| {
            widgets::remark(ui, "Seen from the");
            if let Some(other) = widgets::choice(ui, &current, prototype::VIEWPOINTS) {
                change(session, "Say where the picture was taken from", |prototype| {
                    prototype.picture.iter_mut().for_each(|picture| picture.seen_from = other);
                });
            }
        });
    }
    widgets::remark(
        ui,
        "It should show the whole garment alone, on a plain or transparent backdrop. What is faint is not taken for the \
         garment. Drape the rivals as it hangs: worn, on a T-bar or on a table.",
    );
}

fn dimensions(ui: &mut Ui, session: &mut Session, recorded: &Prototype) {
    widgets::section(ui, "Dimensions");
    let wanted_id = ui.id().with("wanted");
    let mut wanted: Vec<Gauge> = ui.data_mut(|data| data.get_temp(wanted_id)).unwrap_or(prototype::GAUGES.to_vec());
    wanted.extend(Vec::from_iter(
        recorded.dimensions.iter().map(|one| one.gauge.clone()).filter(|gauge| !wanted.contains(gauge)),
    ));
    for gauge in &wanted {
        let (name, (unit, times)) = (prototype::gauge_name(gauge), prototype::unit_of(gauge));
        let value = recorded
            .dimensions
            .iter()
            .find(|one| one.gauge == *gauge)
            .map(|RecordedDimension { value, .. }| value * times);
        if let Some(typed) = optional_number(ui, name, value, unit) {
            change(session, format!("Record the dimension {name}"), |prototype| {
                prototype::record(prototype, gauge, typed)
            });
        }
    }
    let stamp = session.snapshot().stamp::<Outfit>();
    let offered = session.fetch("gauges", stamp, |work| prototype::gauges(work).map(Gauges)).value;
    let others: Vec<_> = offered.iter().flat_map(|all| &all.0).filter(|gauge| !wanted.contains(gauge)).collect();
    if !others.is_empty() {
        widgets::wide_menu(ui, "Add one that a pattern names", |ui| {
            wanted
                .extend(others.into_iter().filter(|gauge| ui.button(prototype::gauge_name(gauge)).clicked()).cloned());
        });
    }
    widgets::remark(
        ui,
        "Overall sizes are taken from the drapes. A named one counts only if every rival's pattern has it.",
    );
    ui.data_mut(|data| data.insert_temp(wanted_id, wanted));
}

fn cloth(ui: &mut Ui, session: &mut Session, recorded: &Prototype) {
    widgets::section(ui, "Cloth");
    if let Some(grams) = optional_number(ui, "Recorded mass", recorded.mass_kg.map(|kg| 1000.0 * kg), "g") {
        change(session, "Record the mass", |prototype| prototype.mass_kg = grams.map(|grams| grams / 1000.0));
    }
    let stored = recorded.colour;
    session.text_field_of(
        ui,
        "Colour of the ground, as #RRGGBB",
        "prototype",
        &stored.map(words::hex).unwrap_or_default(),
        move |edit, text| {
            // What is neither a colour nor blank changes nothing.
            let typed = words::from_hex(&text).or(stored.filter(|_| !text.trim().is_empty()));
            prototype::change(edit, |prototype| prototype.colour = typed);
        },
    );
    if let Some([red, green, blue]) = stored {
        let (swatch, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), 26.0), egui::Sense::hover());
        ui.painter().rect_filled(swatch, 4.0, Color32::from_rgb(red, green, blue));
    }
    let clicked = widgets::buttons(
        ui,
        [
            ("Take from the picture", "Its median colour", recorded.picture.is_some()),
            ("Take from the fragments", "Their median colour as they are now, faded or stained", true),
        ],
    );
    for (_, source) in clicked.into_iter().zip([ColourSource::Picture, ColourSource::Fragments]).filter(|one| one.0) {
        session.start_edit("Taking the colour", move |work| prototype::take_colour(work, source));
    }
}

/// Gives back a number that was typed, or `Some(None)` where it was cleared.
fn optional_number(ui: &mut Ui, name: &str, value: Option<f64>, unit: &str) -> Option<Option<f64>> {
    widgets::row(ui, name, |ui| {
        let is_cleared =
            ui.add_enabled(value.is_some(), egui::Button::new("×")).on_hover_text("It is not known").clicked();
        let typed = widgets::number_box(ui, name, value.unwrap_or(0.0), 0.01..=1e5, unit);
        typed.map(Some).or(is_cleared.then_some(None))
    })
}
