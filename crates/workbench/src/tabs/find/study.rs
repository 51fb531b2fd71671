//! A fragment's flat picture, on which threads are counted and marks are drawn.

use std::sync::Arc;

use nalgebra::Point2;
use selvedge_imaging::Mask;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Mark, MarkKind, Medium};
use selvedge_workflow::flat::{self, Recipe};
use selvedge_workflow::marks::{self, Drawn};
use selvedge_workflow::{Footprint, Result, Work, flatten, scale};

use super::threads::{self, Overlay};
use super::{Page, tiles};
use crate::egui::{self, Ui};
use crate::session::Session;
use crate::view::{CanvasView, Ruler};
use crate::widgets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pen {
    #[default]
    Down,
    Counting,
    Marking(MarkKind),
}

#[derive(Default)]
pub struct Study {
    view: CanvasView,
    subject: Option<(Id<Capture>, Page)>,
    pub pen: Pen,
    /// In the picture's pixels.
    pub points: Vec<Point2<f64>>,
    /// As counted by hand. Nought until it is typed.
    pub threads: f64,
    pub overlay: Overlay,
    pub picked: Option<Id<Mark>>,
}

struct Layout {
    size: (u32, u32),
    mask: Arc<Mask>,
    units_per_pixel: f64,
    marks: Vec<Drawn>,
}

impl Footprint for Layout {
    fn bytes(&self) -> usize {
        self.marks.iter().map(|mark| size_of_val(&mark.points[..])).sum()
    }
}

impl Layout {
    fn of(work: &Work, id: Id<Capture>, recipe: &Recipe) -> Result<Self> {
        let (flat, marks) = (recipe.flat(work)?, marks::drawn_on(work, id, recipe)?);
        Ok(Self { size: flat.picture.dimensions(), mask: flat.mask, units_per_pixel: flat.units_per_pixel, marks })
    }
}

impl Study {
    pub fn follow(&mut self, subject: Option<(Id<Capture>, Page)>) {
        if std::mem::replace(&mut self.subject, subject) != subject {
            self.take_up(Pen::Down);
            self.picked = None;
        }
    }

    pub fn take_up(&mut self, pen: Pen) {
        (self.pen, self.points, self.threads) = (pen, Vec::new(), 0.0);
    }

    /// Returns whether there was anything to put down.
    pub fn put_down(&mut self) -> bool {
        let was_in_hand = self.pen != Pen::Down;
        self.take_up(Pen::Down);
        was_in_hand
    }

    pub fn buttons(&mut self, ui: &mut Ui, page: Page) {
        if page == Page::Weave {
            widgets::switch(ui, &mut self.overlay, Overlay::NAMED);
        } else {
            let kinds = marks::FLAT_KINDS.map(|kind| (Pen::Marking(kind), marks::kind_name(kind)));
            widgets::choice(ui, &self.pen, [(Pen::Down, "Look")].into_iter().chain(kinds))
                .into_iter()
                .for_each(|pen| self.take_up(pen));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture, page: Page) {
        let snapshot = session.snapshot();
        let Ok(recipe) = flat::recipe(&snapshot, id) else {
            let has_surface = !matches!(capture.source.medium, Medium::Scan { triangles: 0, .. });
            let advice =
                "Threads are counted, and marks drawn, on the flat cloth. A bare cloud of points cannot be laid flat.";
            if widgets::empty(ui, "This scan is not laid flat", advice, has_surface.then_some("Lay it flat")) {
                session.start_edit("Flattening", move |work| Ok(flatten::flatten(work, id, false)?.edit));
            }
            return;
        };
        let (basis, owned) = (recipe.basis(), recipe.clone());
        let fetched = session.fetch((id, &basis.frame), (&basis.extent, snapshot.stamp::<Mark>()), move |work| {
            Layout::of(work, id, &owned)
        });
        let Some(layout) = &fetched.value else {
            widgets::empty(
                ui,
                if fetched.error.is_some() { "Unreadable" } else { "Loading…" },
                fetched.error.as_deref().unwrap_or(""),
                None,
            );
            return;
        };
        let metres_per_pixel = scale::metres_per_unit(capture).map(|unit| unit * layout.units_per_pixel);
        widgets::toolbar(ui, "instructions", |ui| match self.pen {
            Pen::Down => drop(ui.label(&capture.name)),
            Pen::Counting => threads::counting_instructions(ui, session, id, self, metres_per_pixel),
            Pen::Marking(kind) => super::marks::instructions(ui, session, id, kind, self),
        });
        let extent = tiles::extent_of(layout.size.0, layout.size.1);
        let canvas = self.view.show(ui, "Flat picture", egui::Id::new((id, layout.size)), extent);
        tiles::paint(&canvas, session, id, &recipe, extent, false);
        if let Some(click) = canvas.click().filter(|_| self.pen != Pen::Down) {
            if self.pen == Pen::Counting && self.points.len() == 2 {
                self.take_up(Pen::Counting);
            }
            self.points.push(Point2::new(click.x, click.y).cast());
        }
        if page == Page::Weave {
            threads::paint(&canvas, session, id, (&basis, &layout.mask), self, metres_per_pixel);
        }
        let is_shown = |mark: &&Drawn| page == Page::Marks || mark.kind == MarkKind::Region;
        layout
            .marks
            .iter()
            .filter(is_shown)
            .for_each(|mark| super::marks::paint(&canvas, mark, self.picked == Some(mark.id)));
        if let Pen::Marking(kind) = self.pen {
            super::marks::paint_unfinished(&canvas, kind, &self.points);
        }
        canvas.finish(Ruler(metres_per_pixel));
    }
}
