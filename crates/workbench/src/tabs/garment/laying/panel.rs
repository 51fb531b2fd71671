//! The fragments that can be laid, and what is known of the selected one's place.

use std::f64::consts::FRAC_PI_2;

use selvedge_pattern::Evidence;
use selvedge_project::records::{Join, Place};
use selvedge_workflow::laying::{self, Dressing, Laid, Motion};
use selvedge_workflow::table::{Stock, Table};
use selvedge_workflow::{Footprint, flatten, wording};

use super::hand::Gesture;
use super::{Chosen, LayingTool, dressing, selected};
use crate::egui::{self, Ui};
use crate::session::Session;
use crate::tabs::garment::part::pick_standing;
use crate::{theme, widgets};

/// More would push the buttons out of view.
const MOST_OBJECTIONS: usize = 5;

struct Tray {
    table: Table,
    unflattened: Vec<selvedge_project::Id<selvedge_project::records::Capture>>,
}

impl Footprint for Tray {
    fn bytes(&self) -> usize {
        1000 * self.table.items.len()
    }
}

impl LayingTool {
    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        let dressing = dressing(session, chosen);
        widgets::section(ui, "Fragments");
        self.tray(ui, session, chosen, dressing.as_deref());
        let mut snaps = !self.is_free;
        ui.checkbox(&mut snaps, "Snap to the grain and to edges")
            .on_hover_text("The grain needs a measured weave, and an edge needs a marked hem, selvedge or seam");
        self.is_free = !snaps;
        ui.checkbox(&mut self.is_alone, "Move one fragment alone").on_hover_text("Without those that are joined to it");
        let names = dressing.as_ref().map(|dressing| dressing.lapsed_names(&session.snapshot())).unwrap_or_default();
        if !names.is_empty() {
            let names = wording::some_of(&names, 4);
            widgets::verdict(
                ui,
                theme::CAUTION,
                format!("To be laid again, since the picture or the scale has changed: {names}"),
            );
        }
        if let Some(laid) = selected(session, chosen, dressing.as_deref()) {
            self.place(ui, session, chosen, laid);
        }
    }

    fn tray(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen, dressing: Option<&Dressing>) {
        let (snapshot, rival) = (session.snapshot(), chosen.rival);
        let inputs = (Stock::key(&snapshot), snapshot.stamp::<Place>(), snapshot.stamp::<Join>());
        let make = move |work: &_| {
            Ok(Tray { table: laying::table_of(work, rival)?, unflattened: Stock::of(work)?.unflattened })
        };
        let Some(tray) = session.fetch(rival, inputs, make).value else { return widgets::remark(ui, "Loading…") };
        let Tray { table, unflattened } = &*tray;
        let advice = match self.gesture {
            _ if table.items.is_empty() && unflattened.is_empty() => "There are none yet. Add them in the Find tab.",
            _ if unflattened.is_empty() && table.items.iter().all(|item| !item.piece.is_scaled) => {
                "A fragment needs a scale first. Set it in the Find tab, under Prepare."
            }
            Some(gesture) if gesture.is_fresh() => "Click the pattern or the drape to lay it there. Esc puts it back.",
            _ => "Pick one to lay it. Drag a laid one to move it, and its ring to turn it.",
        };
        widgets::remark(ui, advice);
        let alone = || (0..table.items.len()).map(|piece| vec![piece]).collect();
        let groups: Vec<Vec<usize>> = if self.is_alone { alone() } else { table.groups.clone() };
        egui::ScrollArea::vertical().id_salt("tray").max_height(170.0).show_rows(ui, 24.0, groups.len(), |ui, rows| {
            for group in &groups[rows] {
                let fragments: Vec<_> = group.iter().map(|&piece| table.items[piece].piece.fragment()).collect();
                let laid = dressing.iter().flat_map(|all| &all.laid).filter(|laid| laid.garment == chosen.index);
                let count = laid.filter(|laid| fragments.contains(&laid.fragment.fragment())).count();
                let is_scaled = group.iter().all(|&piece| table.items[piece].piece.is_scaled);
                let state = match count {
                    _ if !is_scaled => "no scale",
                    0 => "",
                    _ if count == group.len() => "laid",
                    _ => "partly laid",
                };
                let names: Vec<_> = group.iter().map(|&piece| table.name(piece).to_owned()).collect();
                let is_selected = fragments.iter().any(|id| session.selection.fragments.contains(id));
                let item = ui.add_enabled_ui(is_scaled, |ui| {
                    widgets::list_item(ui, is_selected, &wording::some_of(&names, 2), state)
                });
                if item.inner.on_disabled_hover_text("Set its scale in the Find tab").clicked() {
                    self.gesture = (count == 0).then(|| Gesture::fresh(fragments[0]));
                    session.selection.fragments = fragments;
                }
            }
        });
        let label = format!("Lay {} flat", wording::count(unflattened.len(), "scan"));
        if !unflattened.is_empty()
            && widgets::wide_button(ui, true, &label).on_hover_text("Only then can they lie on a garment").clicked()
        {
            let scans = unflattened.clone();
            session.start_edit("Flattening", move |work| {
                let mut edit = work.edit(label);
                flatten::flatten_all(work, &mut edit, &scans).map(|()| edit)
            });
        }
    }

    fn place(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen, laid: &Laid) {
        let (snapshot, rival, fragments) = (session.snapshot(), chosen.rival, self.with_joined(session, chosen, laid));
        let title = match fragments.len() {
            ..2 => laid.name.clone(),
            count => format!("{}, and {} joined", laid.name, count - 1),
        };
        widgets::section(ui, &title);
        let names = chosen.draft.as_ref().map(|draft| laid.piece_names(draft.pattern())).unwrap_or_default();
        widgets::fact(ui, "Lies on", wording::some_of(&names, 2));
        let dressing = dressing(session, chosen);
        let members =
            dressing.iter().flat_map(|all| &all.laid).filter(|one| fragments.contains(&one.fragment.fragment()));
        let objections =
            members.flat_map(|one| one.objections().into_iter().map(|objection| format!("{} {objection}.", one.name)));
        objections.take(MOST_OBJECTIONS).for_each(|objection| widgets::verdict(ui, theme::CAUTION, objection));
        let [turns, turns_over, takes_off] = widgets::buttons(
            ui,
            [
                ("Turn", "A quarter turn anticlockwise. The arrow keys nudge it by 1 mm, or 1 cm with Shift", true),
                ("Turn over", "Its other face goes outermost", true),
                ("Take off", "Delete", true),
            ],
        );
        for (_, motion) in
            [(turns, Motion::Turn(FRAC_PI_2)), (turns_over, Motion::TurnOver)].into_iter().filter(|one| one.0)
        {
            self.finish(session, chosen, Gesture::moving(laid, 0, motion), !self.is_free);
        }
        if takes_off {
            session.apply(laying::take_off(&snapshot, rival, &fragments));
        }

        let Evidence { standing, source } = &laid.evidence;
        if let Some(standing) = pick_standing(ui, "Its place is", *standing) {
            session.apply(laying::vouch(&snapshot, rival, &fragments, &Evidence { standing, source: source.clone() }));
        }
        let ids: Vec<_> = laying::of(&snapshot, rival)
            .filter(|(_, one)| fragments.contains(&one.fragment))
            .map(|(id, _)| id)
            .collect();
        let stored = snapshot.get(laid.id).map_or("", |laying| &laying.source);
        session.text_field_of(ui, "Grounds for this place", laid.id, stored, move |edit, text| {
            ids.into_iter().for_each(|id| edit.update(id, |laying| laying.source.clone_from(&text)));
        });
    }
}
