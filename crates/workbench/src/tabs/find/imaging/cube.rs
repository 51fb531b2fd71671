//! A cube's pictures, and the brushes that mark its stains, its fibres and its white standard.

use selvedge_imaging::shrunk;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Cube, FibreLabel, Patch};
use selvedge_workflow::spectra::{self, Marking, Study, View};
use selvedge_workflow::{Footprint, Work, captures};

use super::Captioned;
use crate::egui::{self, Color32, Stroke, Ui};
use crate::session::{Fetched, Session};
use crate::tabs::find::stroke::BrushStroke;
use crate::tabs::find::tiles;
use crate::tabs::scans::paint_waiting;
use crate::view::{Canvas, CanvasView, Ruler};
use crate::{theme, widgets};

const LONGEST_PIXELS: u32 = 4096;
const CLOTH_OVER_MAP: f32 = 0.6;
/// Marks are outlined to this share of a pixel.
const OUTLINE_TOLERANCE: f64 = 0.4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Look {
    #[default]
    Colour,
    FalseColour,
    Components,
    Cleaned,
    Fibres,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pen {
    /// A click shows the spectrum there.
    #[default]
    Down,
    Stain,
    Fibre,
    White,
}

pub struct CubeView {
    view: CanvasView,
    pub look: Look,
    pub pen: Pen,
    pub bands: Option<[f32; 3]>,
    pub component: usize,
    pub shows_changes: bool,
    /// What the fibre brush labels.
    pub fibre: String,
    pub probe: Option<Patch>,
    brush_points: f32,
    stroke: BrushStroke,
}

impl Default for CubeView {
    fn default() -> Self {
        let (view, look, pen, bands, shows_changes, fibre, probe, stroke) = Default::default();
        Self { view, look, pen, bands, component: 1, shows_changes, fibre, probe, brush_points: 16.0, stroke }
    }
}

/// The rings round each kind of mark, with its colour.
struct Outlines(Vec<(Vec<nalgebra::Point2<f64>>, Color32)>);

impl Footprint for Outlines {
    fn bytes(&self) -> usize {
        self.0.iter().map(|(ring, _)| size_of_val(&ring[..])).sum()
    }
}

impl CubeView {
    pub fn forget_the_cube(&mut self) {
        (self.pen, self.bands, self.component, self.probe) = (Pen::Down, None, 1, None);
    }

    pub fn put_down(&mut self) -> bool {
        self.stroke = BrushStroke::default();
        std::mem::take(&mut self.pen) != Pen::Down
    }

    pub fn wanted(&self, study: &Study) -> View {
        match self.look {
            Look::FalseColour => View::FalseColour(self.bands),
            Look::Components => View::Component(self.component),
            Look::Cleaned if study.record.cleaning.is_none() => View::Colour,
            Look::Cleaned if self.shows_changes => View::Changes,
            Look::Cleaned => View::Cleaned,
            Look::Colour => View::Colour,
            Look::Fibres => View::Fibres,
        }
    }

    pub fn buttons(&mut self, ui: &mut Ui) {
        let looks = [
            (Look::Colour, "Colour"),
            (Look::FalseColour, "False colour"),
            (Look::Components, "Components"),
            (Look::Cleaned, "Stains"),
            (Look::Fibres, "Fibres"),
        ];
        if widgets::switch(ui, &mut self.look, looks) {
            self.pen = Pen::Down;
        }
        if self.pen != Pen::Down {
            ui.separator();
            ui.add(egui::Slider::new(&mut self.brush_points, 3.0..=120.0).show_value(false).text("Brush"));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture, study: &Study) {
        let in_colour = fetch(ui, session, id, study, View::Colour);
        let is_unlabelled = self.look == Look::Fibres && spectra::fibre_names(&session.snapshot()).is_empty();
        let wanted = fetch(ui, session, id, study, if is_unlabelled { View::Colour } else { self.wanted(study) });
        let size = in_colour.value.as_ref().map_or((1, 1), |picture| picture.size);
        let extent = tiles::extent_of(size.0, size.1);
        self.view.leaves_dragging = self.pen != Pen::Down;
        let canvas = self.view.show(ui, "Cube", egui::Id::new((id, size)), extent);
        if let Some(picture) = wanted.value.as_ref().or(in_colour.value.as_ref()) {
            picture.texture.paint(&canvas.painter, canvas.screen_from_subject * extent);
            // The cloth must show through the map for a label to be placed on it.
            if let Some(cloth) = in_colour.value.as_ref().filter(|_| self.pen == Pen::Fibre) {
                let mut faint = canvas.painter.clone();
                faint.set_opacity(CLOTH_OVER_MAP);
                cloth.texture.paint(&faint, canvas.screen_from_subject * extent);
            }
            self.paint_marks(&canvas, session, study, size);
            self.use_pen(&canvas, session, id, extent);
            super::paint_caption(&canvas, &picture.caption, false);
        }
        paint_waiting(&canvas.painter, &wanted);
        canvas.finish(Ruler(captures::metres_per_taken_pixel(capture)));
    }

    fn paint_marks(&self, canvas: &Canvas, session: &mut Session, study: &Study, size: (u32, u32)) {
        let (record, look) = (study.record.clone(), self.look);
        let fetched = session.fetch(study.id, (session.snapshot().stamp::<Cube>(), look, size), move |work: &Work| {
            let rings = |patches: Vec<&Patch>, colour: Color32| {
                let outlines = spectra::covered(size, patches).outlines(OUTLINE_TOLERANCE).into_iter();
                outlines.flat_map(|one| one.holes.into_iter().chain([one.outer])).map(move |ring| (ring, colour))
            };
            Ok(Outlines(match look {
                Look::Cleaned => rings(record.stains.iter().collect(), theme::MARK).collect(),
                Look::Fibres => {
                    let labels = |name: &String| {
                        record.labels.iter().filter(|one| one.fibre == *name).map(|one| &one.patch).collect()
                    };
                    let names = spectra::fibre_names(&work.snapshot);
                    let colour = |number| super::cube_panel::colour(spectra::colour_of(Some(number)));
                    names.iter().enumerate().flat_map(|(number, name)| rings(labels(name), colour(number))).collect()
                }
                _ => rings(record.white.iter().collect(), Color32::WHITE).collect(),
            }))
        });
        for (ring, colour) in fetched.value.iter().flat_map(|outlines| &outlines.0) {
            for stroke in [Stroke::new(3.5, theme::SHADE), Stroke::new(1.5, *colour)] {
                canvas
                    .painter
                    .add(egui::Shape::closed_line(ring.iter().map(|at| canvas.place_of(at)).collect(), stroke));
            }
        }
        for at in self.probe.iter().flat_map(|probe| &probe.path).filter(|_| look == Look::Colour) {
            canvas.painter.circle(canvas.place_of(&(*at).into()), 4.0, theme::MARK, Stroke::new(1.0, theme::BAR));
        }
    }

    fn use_pen(&mut self, canvas: &Canvas, session: &mut Session, id: Id<Capture>, extent: egui::Rect) {
        let place = |at: egui::Pos2| [at.x, at.y].map(f64::from);
        if self.pen == Pen::Down {
            let click = canvas.click().filter(|&at| extent.contains(at));
            self.probe = click.map(|at| Patch { path: vec![place(at)], radius: 1.5 }).or(self.probe.take());
            return;
        }
        if let Some((path, radius)) = self.stroke.follow(canvas, self.brush_points, theme::MARK.gamma_multiply(0.3)) {
            self.stroke.settle();
            let patch = Patch { path: path.into_iter().map(Into::into).collect(), radius };
            mark(
                session,
                id,
                match self.pen {
                    Pen::Fibre => Marking::Fibre(FibreLabel { fibre: self.fibre.clone(), patch }),
                    Pen::Stain => Marking::Stain(patch),
                    Pen::White | Pen::Down => Marking::White(Some(patch)),
                },
            );
            self.pen = if self.pen == Pen::White { Pen::Down } else { self.pen };
        }
    }
}

pub fn mark(session: &mut Session, id: Id<Capture>, marking: Marking) {
    session.start_edit("Marking the cube", move |work| spectra::mark(work, id, marking));
}

/// It changes whenever anything that is worked out from the cube would.
pub fn inputs(session: &Session) -> [u64; 2] {
    [session.snapshot().stamp::<Cube>(), session.snapshot().stamp::<Capture>()]
}

fn fetch(ui: &Ui, session: &mut Session, id: Id<Capture>, study: &Study, view: View) -> Fetched<Captioned> {
    let (owned, context) = (study.clone(), ui.ctx().clone());
    session.fetch((id, std::mem::discriminant(&view)), (inputs(session), view), move |work| {
        let (picture, caption) = owned.picture(work, view)?;
        let texture = super::texture_of(&context, shrunk(&picture, LONGEST_PIXELS));
        Ok(Captioned { texture, caption, size: picture.dimensions() })
    })
}
