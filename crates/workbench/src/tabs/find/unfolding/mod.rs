//! The Unfold page: seams drawn on a scan, its flat pieces, a garment made of them, and cloth corrected for burial.

mod correcting;
mod cutting;
mod drawing;
mod pieces;

use selvedge_project::Id;
use selvedge_project::records::{Capture, Mark, MarkKind, Medium};
use selvedge_workflow::flat::Recipe;
use selvedge_workflow::{flatten, marks, scale, unfolding};

use super::tiles;
use crate::egui::{self, Ui};
use crate::session::Session;
use crate::view::{CanvasView, Ruler, StageView};
use crate::widgets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Showing {
    #[default]
    Scan,
    Pieces,
    Strain,
}

#[derive(Default)]
pub struct UnfoldingPage {
    subject: Option<Id<Capture>>,
    /// Whether the subject is a scan with a surface.
    has_surface: bool,
    showing: Showing,
    stage: StageView,
    canvas: CanvasView,
    pen: Option<MarkKind>,
    /// Of the line in hand, in the scan's own coordinates.
    points: Vec<nalgebra::Point3<f64>>,
    picked: Option<Id<Mark>>,
    cutting: cutting::Cutting,
    correction: unfolding::Correction,
}

impl UnfoldingPage {
    /// The right-hand panel.
    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        if self.subject != Some(id) {
            *self =
                Self { subject: Some(id), cutting: cutting::Cutting::of(&session.snapshot(), id), ..Self::default() };
        }
        self.has_surface = matches!(capture.source.medium, Medium::Scan { triangles: 1.., .. });
        match capture.source.medium {
            Medium::Scan { triangles: 0, .. } => {
                return widgets::remark(ui, "A bare cloud of points has no surface to unfold. Mesh it first.");
            }
            Medium::Scan { .. } => {
                self.lines(ui, session, id);
                self.unfolding(ui, session, id, capture);
            }
            Medium::Photograph { .. } => {}
        }
        self.correcting(ui, session, id, capture);
    }

    /// The tools over the middle.
    pub fn buttons(&mut self, ui: &mut Ui) {
        if !self.has_surface {
            return;
        }
        let views = [(Showing::Scan, "As scanned"), (Showing::Pieces, "Pieces"), (Showing::Strain, "Strain")];
        if widgets::switch(ui, &mut self.showing, views) {
            self.put_down();
        }
        ui.separator();
        let pens =
            unfolding::KINDS.map(|kind| (Some(kind), format!("Draw a {}", marks::kind_name(kind).to_lowercase())));
        if widgets::switch(ui, &mut self.pen, [(None, "Look".to_owned())].into_iter().chain(pens)) {
            (self.showing, self.points) = (Showing::Scan, Vec::new());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        if let Medium::Photograph { width, height, .. } = capture.source.medium {
            let extent = tiles::extent_of(width, height);
            let canvas = self.canvas.show(ui, "Flat picture", egui::Id::new(id), extent);
            tiles::paint(&canvas, session, id, &Recipe::of_photograph(&capture.source), extent, false);
            return canvas.finish(Ruler(scale::metres_per_unit(capture)));
        }
        match (self.showing, flatten::of(&session.snapshot(), id)) {
            (Showing::Scan, _) => self.show_scan(ui, session, id, capture),
            (_, Some((_, flattening))) => self.show_pieces(ui, session, capture, flattening),
            (_, None) if session.jobs.is_idle() => {
                let advice = "Draw any seams that you can see on it, and then press Unfold it.";
                widgets::empty(ui, "This scan is not unfolded", advice, None);
            }
            (_, None) => _ = widgets::empty(ui, "Unfolding…", "", None),
        }
    }

    /// Returns whether there was anything to put down.
    pub fn put_down(&mut self) -> bool {
        self.points.clear();
        self.pen.take().is_some()
    }
}
