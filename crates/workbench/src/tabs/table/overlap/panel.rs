use selvedge_workflow::register::{self, Start};
use selvedge_workflow::{placement, wording};

use super::pairs::Pairs;
use super::{Laid, Overlap, name_with_tint};
use crate::egui::{self, Ui};
use crate::session::{Done, Session};
use crate::tabs::scans;
use crate::widgets;

impl Overlap {
    pub(super) fn panel(&mut self, ui: &mut Ui, session: &mut Session, laid: &[Laid]) {
        widgets::section(ui, &format!("{} on the table", wording::count(laid.len(), "scan")));
        for (index, scan) in laid.iter().enumerate() {
            let part = if index == 0 { "Holds still" } else { "Moves" };
            widgets::row(ui, part, |ui| ui.add(egui::Label::new(name_with_tint(scan, index)).truncate()));
        }
        match laid {
            [] | [_] => widgets::remark(ui, "Lay two scans that overlap on the table, to register one onto the other."),
            [fixed, moving] => self.two(ui, session, fixed, moving),
            _ => {}
        }
        if laid.len() >= 2 && self.pairs.is_none() {
            let label = "Register as passes of one fragment";
            let button = if laid.len() > 2 {
                widgets::main_button(ui, true, label)
            } else {
                widgets::wide_button(ui, true, label)
            };
            if button.on_hover_text("All are fitted together at once, and become captures of one fragment").clicked() {
                let ids: Vec<_> = laid.iter().map(|scan| scan.id).collect();
                session.start_edit("Registering", move |work| Ok(register::register_passes(work, &ids)?.edit));
            }
        }
        let snapshot = session.snapshot();
        for (_, registration) in laid.iter().filter_map(|scan| placement::registration_of(&snapshot, scan.id)) {
            ui.separator();
            scans::describe_registration(ui, session, registration);
        }
    }

    fn two(&mut self, ui: &mut Ui, session: &mut Session, fixed: &Laid, moving: &Laid) {
        let start = match &mut self.pairs {
            Some(pairs) => {
                let start = pairs.panel(ui);
                if start.is_some() || widgets::wide_button(ui, true, "Stop picking").clicked() {
                    self.pairs = None;
                }
                start
            }
            None => {
                self.is_swapped ^= widgets::wide_button(ui, true, "Swap them").clicked();
                ui.add_space(4.0);
                let anywhere =
                    widgets::main_button(ui, true, "Register").on_hover_text("Finds the fit from any starting pose");
                let refine = widgets::wide_button(ui, true, "Refine from where they lie");
                if widgets::wide_button(ui, true, "Pick matching points…").clicked() {
                    self.pairs = Some(Pairs::of(fixed, moving));
                }
                anywhere
                    .clicked()
                    .then_some(Start::Anywhere)
                    .or(refine.clicked().then_some(Start::Pose(moving.table_from_scan)))
            }
        };
        if let Some(start) = start {
            let (moving, fixed) = (moving.id, fixed.id);
            session.start("Registering", move |work| {
                let registered = register::register(work, moving, fixed, &start)?;
                registered.doubt.iter().for_each(|doubt| work.warn("Not confident", doubt));
                Ok(Done::from(registered.edit))
            });
        }
    }
}
