//! The garment's fabric: a ready one, one from a file, or one from what a conservator can measure on a replica.

use selvedge_project::records::Fabric;
use selvedge_workflow::fabric::{self, Measured};
use selvedge_workflow::{Footprint, wording};

use super::Chosen;
use crate::egui::Ui;
use crate::session::{Done, Session};
use crate::widgets;

/// A usual overhang for the cantilever test.
const OVERHANG_MM: f64 = 60.0;

#[derive(Default)]
pub struct ClothPanel {
    shows_swatches: bool,
    /// While the colour picker is being dragged.
    trial_colour: Option<[u8; 3]>,
}

struct Swatches {
    drop_mm: f64,
    drape_coefficient: f64,
    folds: usize,
}

impl Footprint for Swatches {
    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

impl ClothPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        let (index, current) = (chosen.index, &chosen.outfit.garments[chosen.index].fabric);
        let ready = fabric::built_in().into_iter().map(|fabric| (fabric.clone(), fabric.name));
        let picked = widgets::pick(ui, "Fabric", current, &current.name, ready);
        widgets::remark(ui, &current.source);
        let measured = measurements(ui, current)
            .and_then(|measured| measured.fabric(current).map_err(|error| session.notices.error(error)).ok());
        if let Some(fabric) = picked.or(measured) {
            chosen.change(session, format!("Make it of {}", fabric.name), |outfit| {
                outfit.garments[index].fabric = fabric
            });
        }
        let mut colour = self.trial_colour.take().unwrap_or(current.colour);
        widgets::row(ui, "Colour", |ui| ui.color_edit_button_srgb(&mut colour));
        if ui.input(|input| input.pointer.any_down()) {
            self.trial_colour = Some(colour).filter(|&colour| colour != current.colour);
        } else if colour != current.colour {
            chosen.change(session, "Change the colour of the cloth", |outfit| {
                outfit.garments[index].fabric.colour = colour
            });
        }
        if widgets::wide_button(ui, true, "Use a fabric from a file…").clicked() {
            let (rival, outfit) = (chosen.rival, chosen.outfit_id);
            session.ask_to_open("Choose a fabric", &[("Fabrics", vec!["json"])], move |session, paths| {
                session.start("Reading the fabric", move |work| {
                    let fabric = fabric::named_or_read(&paths[0])?;
                    let mut edit = work.edit(format!("Make it of {}", fabric.name));
                    edit.update(outfit, |outfit| {
                        outfit.garments.get_mut(index).into_iter().for_each(|garment| garment.fabric = fabric.clone())
                    });
                    Ok(Done::from(edit).then(move |session| super::drape_if_wanted(session, rival)))
                });
            });
        }
        ui.checkbox(&mut self.shows_swatches, "Test a swatch")
            .on_hover_text("Standard tests, to compare with the same on a replica");
        if self.shows_swatches {
            swatches(ui, session, current);
        }
    }
}

/// Gives them back when one has been changed.
fn measurements(ui: &mut Ui, fabric: &Fabric) -> Option<Measured> {
    let before = Measured::of(fabric);
    let mut measured = before;
    let [warp, weft] = &mut measured.bending_length_mm;
    let fields = [
        ("Weight per m²", &mut measured.weight_g_m2, 1.0..=3000.0, "g"),
        ("Thickness", &mut measured.thickness_mm, 0.01..=20.0, "mm"),
        ("Bending length, warp", warp, 1.0..=200.0, "mm"),
        ("Bending length, weft", weft, 1.0..=200.0, "mm"),
    ];
    for (name, value, range, unit) in fields {
        *value = widgets::number(ui, name, *value, range, unit).unwrap_or(*value);
    }
    (measured != before).then_some(measured)
}

fn swatches(ui: &mut Ui, session: &mut Session, fabric: &Fabric) {
    let owned = fabric.clone();
    let fetched = session.fetch("swatches", fabric, move |work| {
        let [_, drop_mm] = fabric::cantilever(work, &owned, OVERHANG_MM, fabric::SWATCH_EDGE_MM)?;
        let (drape_coefficient, folds) = fabric::cusick(work, &owned, fabric::SWATCH_EDGE_MM)?;
        Ok(Swatches { drop_mm, drape_coefficient, folds })
    });
    match fetched.value.filter(|_| fetched.is_current) {
        Some(tested) => {
            widgets::fact(ui, &format!("A {OVERHANG_MM} mm strip droops"), wording::length(tested.drop_mm / 1000.0));
            widgets::fact(
                ui,
                "Drape coefficient (Cusick)",
                format!("{:.2}, {}", tested.drape_coefficient, wording::count(tested.folds, "fold")),
            );
        }
        None => widgets::remark(ui, fetched.error.unwrap_or("Testing…".into())),
    }
}
