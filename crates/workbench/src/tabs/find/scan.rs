//! One scan: as it was scanned, to crop and measure, or laid flat.

use nalgebra::{Matrix4, Point2};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Flattening, Medium};
use selvedge_workflow::crop::{self, Lasso};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::{flatten, scale, wording};

use super::tool::{Tool, ToolState};
use crate::egui::{self, PointerButton, Pos2, Stroke, Ui};
use crate::session::{Fetched, Session};
use crate::tabs::{exhibit, scans};
use crate::view::{Model, Prop, Ruler, Shown, StageView};
use crate::{theme, widgets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Showing {
    #[default]
    Scan,
    Flat,
    Strain,
}

#[derive(Default)]
pub struct ScanView {
    view: StageView,
    showing: Showing,
    lasso: Vec<Pos2>,
    forbids_cuts: bool,
}

impl ScanView {
    /// Returns whether the user needs to see the scan large.
    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) -> bool {
        let before = self.showing;
        let is_cloud = matches!(capture.source.medium, Medium::Scan { triangles: 0, .. });
        widgets::section(ui, "Flatten");
        let snapshot = session.snapshot();
        let flattening = flatten::of(&snapshot, id).map(|(_, flattening)| flattening);
        let button = widgets::main_button(ui, !is_cloud, "Lay it flat")
            .on_disabled_hover_text("A bare cloud of points has no surface to flatten");
        if button.clicked() {
            let may_cut = !self.forbids_cuts;
            session.start_edit("Flattening", move |work| Ok(flatten::flatten(work, id, may_cut)?.edit));
            self.showing = Showing::Flat;
        }
        if let Some(flattening) = flattening {
            let views = [(Showing::Scan, "As scanned"), (Showing::Flat, "Flat"), (Showing::Strain, "Strain")];
            ui.horizontal(|ui| widgets::switch(ui, &mut self.showing, views));
            describe_flattening(ui, session, capture, flattening);
        }
        ui.add_enabled(!is_cloud, egui::Checkbox::new(&mut self.forbids_cuts, "Never cut it"));

        widgets::section(ui, "Clean");
        let mut is_cleaning = false;
        let mut cleaner = |ui: &mut Ui, is_enabled, label: &str, clean: fn(&_, _) -> _| {
            if widgets::wide_button(ui, is_enabled, label).clicked() {
                session.start_edit("Cleaning", move |work| clean(work, id));
                is_cleaning = true;
            }
        };
        cleaner(ui, true, "Remove the table under it", crop::remove_support);
        cleaner(ui, true, "Split its front from its back", crop::split_faces);
        cleaner(ui, capture.source.kept.is_some(), "Bring back the whole scan", crop::restore);
        if is_cleaning {
            self.showing = Showing::Scan;
        }
        is_cleaning || button.clicked() || self.showing != before
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        id: Id<Capture>,
        capture: &Capture,
        tool: &mut ToolState,
    ) {
        tool.instructions(ui, session, id, capture);
        if tool.tool != Tool::Look {
            self.showing = Showing::Scan;
        }
        let snapshot = session.snapshot();
        let flat = flatten::of(&snapshot, id).filter(|_| self.showing != Showing::Scan);
        let model = match flat {
            Some((_, flattening)) => flat_model(session, flattening, self.showing == Showing::Strain),
            None => scans::model(session, id, &capture.source, None),
        };
        self.view.leaves_dragging = matches!(tool.tool, Tool::KeepInside | Tool::CutAway);
        let (props, ruler) =
            (model.value.iter().cloned().map(Prop::new).collect(), Ruler(scale::metres_per_unit(capture)));
        let shown = self.view.show(ui, &mut session.stage, egui::Id::new((id, flat.is_some())), props, ruler);
        scans::paint_waiting(&shown.painter, &model);
        if self.view.leaves_dragging {
            self.draw_lasso(&shown, session, id, tool.tool == Tool::KeepInside);
        } else if tool.tool == Tool::Measure
            && let Some(picker) = scans::picker(session, id, &capture.source)
        {
            scans::picked(&shown, &picker, &Matrix4::identity()).into_iter().for_each(|point| tool.pick(point));
        }
        tool.paint_points(&shown.painter, |point| shown.place_of(point));
    }

    fn draw_lasso(&mut self, shown: &Shown, session: &mut Session, id: Id<Capture>, keeps_inside: bool) {
        let (response, context) = (&shown.response, shown.painter.ctx());
        if response.dragged_by(PointerButton::Primary) && !context.input(|input| input.modifiers.shift) {
            self.lasso.extend(context.input(|input| input.pointer.press_origin()).filter(|_| self.lasso.is_empty()));
            self.lasso.extend(response.interact_pointer_pos().filter(|at| self.lasso.last() != Some(at)));
            shown.painter.add(egui::Shape::closed_line(self.lasso.clone(), Stroke::new(2.0, theme::MARK)));
        } else if let places @ [_, _, _, ..] = &std::mem::take(&mut self.lasso)[..] {
            let view_from_scan = shown.orbit.world_from_view().inverse();
            let seen = |place: &Pos2| -> Point2<f64> { (view_from_scan * shown.ray_at(*place).0).xy() };
            let lasso = Lasso { view_from_scan, outline: places.iter().map(seen).collect(), keeps_inside };
            session.start_edit("Cropping", move |work| crop::by_hand(work, id, &lasso));
        }
    }
}

pub fn describe_flattening(ui: &mut Ui, session: &mut Session, capture: &Capture, flattening: &Flattening) {
    if flattening.made_from != capture.source {
        widgets::verdict(ui, theme::CAUTION, "Out of date: the scan has changed since it was laid flat.");
    }
    if flattening.turned_over > 0 {
        widgets::verdict(
            ui,
            theme::CAUTION,
            format!("{} face down. Allowing cuts avoids that.", wording::count(flattening.turned_over, "triangle")),
        );
    }
    widgets::fact(ui, "Pieces", flattening.pieces.to_string());
    widgets::fact(ui, "Mean strain", wording::percent(flattening.mean_strain));
    widgets::fact(ui, "Greatest strain", wording::percent(flattening.max_strain));
    if widgets::wide_button(ui, true, "Export it flat…").clicked() {
        let kinds = [
            ("Picture", vec!["png", "tif"]),
            ("Outline or pattern", vec!["svg", "dxf", "pdf", "json"]),
            ("Surface", vec!["glb", "obj", "ply"]),
        ];
        let contents = Contents { flattened: true, ..Contents::of_capture(flattening.capture) };
        exhibit::ask_to_export(session, &kinds, &format!("{} flat.png", capture.name), contents);
    }
}

pub fn flat_model(session: &mut Session, flattening: &Flattening, shows_strain: bool) -> Fetched<Model> {
    let owned = flattening.clone();
    session.fetch((flattening.capture, "flat", shows_strain), flattening, move |work| {
        let flat = flatten::flat_scan(work, &owned)?;
        Ok(if shows_strain { Model::mapped(&flat.mesh, &flatten::strain(work, &owned)?) } else { Model::of(&flat) })
    })
}
