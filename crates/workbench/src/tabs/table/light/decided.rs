//! The joins and ties that what is selected already has.

use selvedge_project::records::{self, JoinStanding};
use selvedge_workflow::table::{Recorded, reasons, verdicts};
use selvedge_workflow::wording;

use super::scene::Scene;
use crate::egui::{self, RichText, Ui};
use crate::session::Session;
use crate::tabs::ties;
use crate::{theme, widgets};

/// Past this many, they are better picked on the table.
const MOST_LISTED: usize = 30;

pub(super) fn show(ui: &mut Ui, session: &mut Session, scene: &Scene, note: &str) {
    let table = &*scene.table;
    let is_own = |one: &&Recorded| {
        one.standing != JoinStanding::Later
            && scene.selected.iter().any(|piece| [one.join.a, one.join.b].contains(piece))
    };
    let own: Vec<_> = table.joins.iter().filter(is_own).collect();
    if !own.is_empty() {
        widgets::section(ui, "Its joins");
    }
    let unconfirmed: Vec<_> =
        own.iter().filter(|one| one.standing == JoinStanding::ByProgram).map(|one| one.join.clone()).collect();
    if unconfirmed.len() > 1 && widgets::wide_button(ui, true, &format!("Confirm all {}", unconfirmed.len())).clicked()
    {
        session.attempt(verdicts::accept(table, &unconfirmed, note));
    }
    own.iter().take(MOST_LISTED).for_each(|one| self::one(ui, session, scene, one, note));
    let selected = session.selection.fragments.clone();
    ties::list(ui, session, &selected, table.arrangement);
    let is_own =
        |id: &_| table.snapshot.get(*id).is_some_and(|join: &records::Join| join.arrangement == table.arrangement);
    let lapsed: Vec<_> = table.lapsed.iter().copied().filter(is_own).collect();
    if !lapsed.is_empty() {
        let count = wording::count(lapsed.len(), "recorded join");
        ui.separator();
        widgets::verdict(
            ui,
            theme::CAUTION,
            format!("Lapsed: {count}, made on a picture, flattening or scale that has been replaced since."),
        );
        if widgets::wide_button(ui, true, "Forget what has lapsed").clicked() {
            session.edit(format!("Forget {count}"), |edit| lapsed.iter().for_each(|&id| edit.remove(id)));
        }
    }
}

fn one(ui: &mut Ui, session: &mut Session, scene: &Scene, one: &Recorded, note: &str) {
    let (table, join) = (&*scene.table, &one.join);
    let colour = match one.standing {
        JoinStanding::Confirmed => theme::GOOD,
        JoinStanding::ByProgram => theme::CAUTION,
        JoinStanding::Rejected | JoinStanding::Later => theme::FAINT,
    };
    let title = format!("{} and {}: {}", table.name(join.a), table.name(join.b), reasons::standing_name(one.standing));
    egui::CollapsingHeader::new(RichText::new(title).size(13.0).color(colour)).id_salt(one.id).show(ui, |ui| {
        if !one.is_current {
            widgets::verdict(ui, theme::CAUTION, "An outline has been changed since.");
        }
        let why = reasons::of(join, table.form).into_iter().map(|reason| reason.1).collect::<Vec<_>>().join("; ");
        widgets::remark(
            ui,
            if one.is_scored {
                format!("{}: {why}", reasons::likelihood(join.probability))
            } else {
                "Made by hand.".into()
            },
        );
        if one.standing != JoinStanding::ByProgram {
            session.text_field(ui, "Its note", one.id, |join| &mut join.note);
        }
        let edit = match widgets::buttons(
            ui,
            [
                ("Confirm", "", one.standing != JoinStanding::Confirmed),
                ("Reject it", "It is never suggested again", one.standing != JoinStanding::Rejected),
                ("Withdraw", "As if nothing had been decided", true),
            ],
        ) {
            [true, ..] => verdicts::accept(table, &[table.oriented(join)], note),
            [_, true, _] => Ok(verdicts::reject(table, join, note)),
            [_, _, true] => Ok(verdicts::withdraw(table, one.id)),
            _ => return,
        };
        session.attempt(edit);
    });
}
