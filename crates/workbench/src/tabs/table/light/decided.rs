//! The joins and ties that what is selected already has.

use selvedge_project::records::{self, JoinStanding};
use selvedge_workflow::table::{Recorded, reasons, verdicts};
use selvedge_workflow::wording;

use super::scene::Scene;
use crate::egui::{RichText, Ui};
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
        own.iter().filter(|one| one.holds() && !is_settled(one)).map(|one| one.join.clone()).collect();
    if unconfirmed.len() > 1 && widgets::wide_button(ui, true, &format!("Confirm all {}", unconfirmed.len())).clicked()
    {
        session.attempt(verdicts::accept(table, &unconfirmed, note));
    }
    own.iter().take(MOST_LISTED).for_each(|one| self::one(ui, session, scene, one, note));
    let selected = session.selection.fragments.clone();
    ties::list(ui, session, &selected, table.arrangement);
}

/// Verdicts that hold nothing any more, whatever is selected.
pub(super) fn lapsed(ui: &mut Ui, session: &mut Session, scene: &Scene) {
    let table = &*scene.table;
    let records = table.lapsed.iter().filter_map(|&id| Some((id, table.snapshot.get(id)?)));
    let lapsed: Vec<_> = records.filter(|(_, join)| join.arrangement == table.arrangement).collect();
    if lapsed.is_empty() {
        return;
    }
    let count = wording::count(lapsed.len(), "recorded join");
    let title = RichText::new(format!("Lapsed: {count}")).size(13.0).color(theme::CAUTION);
    ties::heading(ui, title).id_salt("lapsed").show(ui, |ui| {
        widgets::remark(ui, "Made on a picture, flattening or scale that has been replaced since:");
        let name = |side: &records::Footing| table.snapshot.get(side.fragment).map_or("", |one| one.name.as_str());
        for (_, join) in lapsed.iter().take(MOST_LISTED) {
            let standing = reasons::standing_name(join.standing);
            widgets::verdict(ui, theme::TEXT, format!("{} and {}: {standing}", name(&join.a), name(&join.b)));
        }
        if widgets::wide_button(ui, true, "Forget what has lapsed").clicked() {
            session.edit(format!("Forget {count}"), |edit| lapsed.iter().for_each(|&(id, _)| edit.remove(id)));
        }
    });
    ui.separator();
}

/// Confirmed, on the outlines as they are now.
fn is_settled(one: &Recorded) -> bool {
    one.standing == JoinStanding::Confirmed && one.is_current
}

fn one(ui: &mut Ui, session: &mut Session, scene: &Scene, one: &Recorded, note: &str) {
    let (table, join) = (&*scene.table, &one.join);
    let colour = match one.standing {
        JoinStanding::Confirmed if one.is_current => theme::GOOD,
        JoinStanding::Confirmed | JoinStanding::ByProgram => theme::CAUTION,
        JoinStanding::Rejected | JoinStanding::Later => theme::FAINT,
    };
    let age = if one.holds() && !one.is_current { ", out of date" } else { "" };
    let title =
        format!("{} and {}: {}{age}", table.name(join.a), table.name(join.b), reasons::standing_name(one.standing));
    ties::heading(ui, RichText::new(title).size(13.0).color(colour)).id_salt(one.id).show(ui, |ui| {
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
                ("Confirm", "", !is_settled(one)),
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
