//! One photograph, with its cut-out.

use nalgebra::{Point2, Point3};
use selvedge_imaging::Brush;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Medium, Role};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::flat::Recipe;
use selvedge_workflow::{Footprint, photograph, placement, scale};

use super::stroke::BrushStroke;
use super::tiles;
use super::tool::{Tool, ToolState};
use crate::egui::{self, Stroke, Ui};
use crate::session::{Done, Lane, Session};
use crate::tabs::{exhibit, scans};
use crate::view::{Canvas, CanvasView, Ruler};
use crate::{theme, widgets};

#[derive(Default)]
pub struct PhotographView {
    view: CanvasView,
    stroke: BrushStroke,
}

/// Another capture's outline, in this one's pixels.
struct Outline(Vec<Vec<Point2<f64>>>);

impl Footprint for Outline {
    fn bytes(&self) -> usize {
        self.0.iter().map(|ring| size_of_val(&ring[..])).sum()
    }
}

impl PhotographView {
    /// Returns whether the user needs to see the photograph large.
    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) -> bool {
        let snapshot = session.snapshot();
        widgets::section(ui, "Cut-out");
        ui.columns(2, |columns| {
            if widgets::wide_button(&mut columns[0], true, "Cut out afresh").clicked() {
                session.start_edit("Cutting out", move |work| photograph::cut_out_again(work, id));
            }
            if widgets::wide_button(&mut columns[1], true, "Keep it all").clicked() {
                session.start_edit("Keeping it all", move |work| photograph::keep_whole(work, id));
            }
        });
        if widgets::wide_button(ui, true, "Split into separate fragments").clicked() {
            session.start("Splitting", move |work| {
                let (edit, fragments) = photograph::split(work, id)?;
                Ok(Done::from(edit).then(|session| session.selection.fragments = fragments))
            });
        }
        if capture.source.tilt.is_some() && widgets::wide_button(ui, true, "Take the tilt correction off").clicked() {
            session.start_edit("Putting back the tilt", move |work| photograph::straighten(work, id, None));
        }
        if widgets::wide_button(ui, true, "Export the cut-out…").clicked() {
            exhibit::ask_to_export(
                session,
                &[("Picture", vec!["png", "tif"])],
                &format!("{} cut out.png", capture.name),
                Contents::of_capture(id),
            );
        }
        let front = photograph::front_of(&snapshot, capture.fragment)
            .filter(|&front| front != id && capture.role != Role::Micrograph);
        let Some(front) = front else { return false };
        widgets::section(ui, "Registration");
        if let Some((_, registration)) = placement::registration_of(&snapshot, id) {
            scans::describe_registration(ui, session, registration);
            widgets::remark(ui, "The blue line is the other photograph's outline.");
        }
        let is_asked = widgets::wide_button(ui, true, "Register onto the front").clicked();
        if is_asked {
            session.start_edit("Registering", move |work| photograph::register(work, id, front));
        }
        is_asked
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        id: Id<Capture>,
        capture: &Capture,
        tool: &mut ToolState,
    ) {
        let Medium::Photograph { width, height, .. } = capture.source.medium else { return };
        tool.instructions(ui, session, id, capture);
        let brush = match tool.tool {
            Tool::BrushIn => Some(Brush::Add),
            Tool::BrushOut => Some(Brush::Remove),
            _ => None,
        };
        self.view.leaves_dragging = brush.is_some();
        let needs_ruler = matches!(tool.tool, Tool::Measure | Tool::Straighten);
        let extent = tiles::extent_of(width, height);
        let canvas = self.view.show(ui, "Photograph", egui::Id::new((id, width, height)), extent);
        if tiles::paint(&canvas, session, id, &Recipe::of_photograph(&capture.source), extent, needs_ruler)
            && !session.jobs.is_busy(Lane::Main)
        {
            self.stroke.settle();
        }
        paint_other_outline(&canvas, session, id);
        if let Some(brush) = brush {
            self.paint_with(&canvas, session, id, brush, tool.brush_points);
        } else if let Some(click) = canvas.click() {
            tool.pick(Point3::new(click.x, click.y, 0.0).cast());
        }
        tool.paint_points(&canvas.painter, |point| canvas.place_of(&point.xy()));
        canvas.finish(Ruler(scale::metres_per_unit(capture)));
    }

    fn paint_with(&mut self, canvas: &Canvas, session: &mut Session, id: Id<Capture>, brush: Brush, radius: f32) {
        let colour = if brush == Brush::Add { theme::MARK.gamma_multiply(0.5) } else { theme::SHADE };
        if let Some((path, radius_px)) = self.stroke.follow(canvas, radius, colour) {
            session.start_edit("Mending the cut-out", move |work| photograph::brush(work, id, &path, radius_px, brush));
        }
    }
}

fn paint_other_outline(canvas: &Canvas, session: &mut Session, id: Id<Capture>) {
    let snapshot = session.snapshot();
    let Some((_, registration)) = placement::registration_of(&snapshot, id) else { return };
    let owned = registration.clone();
    let fetched = session.fetch(id, registration, move |work| photograph::fixed_outline(work, &owned).map(Outline));
    for ring in fetched.value.iter().flat_map(|outline| &outline.0) {
        let places = ring.iter().map(|at| canvas.place_of(at)).collect();
        canvas.painter.add(egui::Shape::closed_line(places, Stroke::new(1.5, theme::MARK)));
    }
}
