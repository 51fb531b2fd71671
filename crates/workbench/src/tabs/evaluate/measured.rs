//! What the program has measured under one indicator.

use selvedge_project::records::Measure;
use selvedge_workflow::evaluate::{measure, prototype};
use selvedge_workflow::{drape, wording};

use super::{Asked, cards, charts, title};
use crate::egui::{RichText, Ui};
use crate::session::Session;
use crate::tabs::thumbnail;
use crate::{theme, widgets};

const CARD_HEIGHT: f32 = 330.0;

/// Returns whether the user has asked for the prototype's page.
pub fn show(ui: &mut Ui, session: &mut Session, asked: Asked, which: Measure) -> bool {
    let (about, readings) = (measure::about(which), &asked.assessment.readings[asked.at]);
    title(ui, format!("“{}” is measured by the program", asked.weighed().name), about.method);
    if let Err(why) = &asked.weighed().scores {
        ui.vertical_centered(|ui| {
            widgets::verdict(ui, theme::CAUTION, format!("Left out, and not scored as zero: {why}."))
        });
    }
    let (snapshot, things) = (session.snapshot(), &asked.question().things);
    let across = things.len().clamp(2, cards::MOST_IN_A_ROW);
    for row in Vec::from_iter(0..things.len()).chunks(across) {
        ui.columns(across, |columns| {
            for (ui, &at) in columns.iter_mut().zip(row) {
                let (rival, name) = (asked.assessment.rivals[at].0, &things[at].1);
                if which == Measure::Silhouette && !readings.is_empty() {
                    let room = cards::blank(ui, name, CARD_HEIGHT);
                    let inputs = (
                        prototype::of(&snapshot).picture,
                        drape::of(&snapshot, rival).map(|(_, stored)| &stored.positions),
                    );
                    thumbnail::show(ui, session, ("outlines", rival), inputs, room.shrink(6.0), move |work| {
                        measure::overlay(work, rival)
                    });
                } else {
                    cards::of_thing(ui, session, &things[at], CARD_HEIGHT);
                }
                let Some(reading) = readings.get(at) else { continue };
                ui.vertical_centered(|ui| {
                    ui.label(RichText::new((about.words)(reading.value)).size(19.0));
                    ui.label(format!("Merit {:.2} of 1", (about.merit)(reading.value)));
                    widgets::remark(ui, wording::capitalised(&reading.detail));
                });
            }
        });
    }
    if which == Measure::Silhouette && !readings.is_empty() {
        charts::key(ui, &measure::OVERLAY_KEY.map(|(name, colour)| (name.to_owned(), colour)));
    }
    ui.add_space(6.0);
    let is_against_record =
        matches!(which, Measure::Silhouette | Measure::Dimensions | Measure::Mass | Measure::Colour);
    is_against_record && widgets::wide_button(ui, true, "Say what is on record…").clicked()
}
