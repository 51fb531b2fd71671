//! What can be done with the pieces that are selected.

use selvedge_project::records::Form;
use selvedge_workflow::table::{handling, verdicts};

use super::LightTable;
use super::scene::Scene;
use crate::egui::{Key, Modifiers, Ui};
use crate::session::Session;
use crate::tabs::ties;
use crate::widgets;

impl LightTable {
    pub(super) fn selected(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene) {
        let (table, selected) = (&*scene.table, &scene.selected[..]);
        if selected.is_empty() {
            return widgets::remark(
                ui,
                "Click a fragment to see its joins, double-click for its whole assembly, or draw along an edge.",
            );
        }
        widgets::section(ui, &table.named(selected));
        let any =
            |test: fn(&selvedge_workflow::table::Item) -> bool| selected.iter().any(|&piece| test(&table.items[piece]));
        let (is_laid, is_locked, is_hidden) =
            (any(|item| item.pose.is_some()), any(|item| item.is_locked), any(|item| item.is_hidden));
        let (is_free, is_joined) =
            (!table.movable(selected).is_empty(), selected.iter().any(|&piece| table.group_of(piece).len() > 1));
        let actions = [
            ("Turn over", Key::T, is_free),
            ("To the grain", Key::G, is_free && table.form == Form::Flat),
            ("Part", Key::U, is_joined),
            (if is_locked { "Unlock" } else { "Lock" }, Key::K, is_laid),
            (if is_hidden { "Show" } else { "Hide" }, Key::H, is_laid),
            (
                if is_laid { "To the tray" } else { "Lay it out" },
                if is_laid { Key::Delete } else { Key::Insert },
                !is_locked,
            ),
        ];
        let mut row = |first: usize| {
            let three = [0, 1, 2].map(|at| actions[first + at]);
            let clicked = widgets::buttons(ui, three.map(|(label, key, is_enabled)| (label, key.name(), is_enabled)));
            [0, 1, 2].map(|at| clicked[at] || (three[at].2 && widgets::is_pressed(ui, Modifiers::NONE, three[at].1)))
        };
        let ([turns_over, turns_to_grain, parts], [locks, hides, changes_place]) = (row(0), row(3));
        if turns_to_grain {
            let (table, pieces) = (scene.table.clone(), session.selection.fragments.clone());
            session.start_edit("Finding the grain", move |work| {
                let now = table.as_in(&work.snapshot);
                handling::turn_to_grain(
                    work,
                    &now,
                    &pieces.iter().filter_map(|&id| now.index_of(id)).collect::<Vec<_>>(),
                )
            });
        }
        let edit = match () {
            () if turns_over => Some(handling::turn_over(table, selected)),
            () if parts => Some(handling::part(table, selected)),
            () if locks => Some(handling::lock(table, selected, !is_locked)),
            () if hides => Some(handling::hide(table, selected, !is_hidden)),
            () if changes_place && is_laid => Some(handling::put_back(table, selected)),
            () => changes_place.then(|| handling::lay(table, selected, None)),
        };
        if edit.is_some_and(|edit| session.apply(edit)) {
            self.set_down = if turns_over { session.selection.fragments.clone() } else { Vec::new() };
        }
        if selected.len() > 1 {
            let are_apart = selected.iter().any(|&piece| table.items[piece].group != table.items[selected[0]].group);
            let button =
                widgets::wide_button(ui, are_apart && !any(|item| item.pose.is_none()), "They join just as they lie");
            if button.on_hover_text("On your word alone").clicked() {
                session.apply(verdicts::join_as_they_lie(table, selected, &std::mem::take(&mut self.ranked.note)));
            }
            ties::menu(ui, session, table.arrangement);
        }
    }
}
