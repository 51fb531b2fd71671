//! The drawing under the pattern: showing it, moving it, and scaling it by two points.

use nalgebra::Vector2;
use selvedge_imaging::shrunk;
use selvedge_project::records::Tracing;
use selvedge_workflow::tailoring::tracing;
use selvedge_workflow::wording;

use super::{Editor, Pointer, Tool};
use crate::egui::{Align2, Rect, Ui, vec2};
use crate::session::Session;
use crate::tabs::garment::Chosen;
use crate::tabs::garment::part::centimetres;
use crate::tabs::garment::pen::Pen;
use crate::tabs::thumbnail::Texture;
use crate::{theme, widgets};

const LONGEST_PIXELS: u32 = 4096;

impl Editor {
    /// How far the drawing has been dragged.
    fn shift(&self) -> Option<Vector2<f64>> {
        let from = self.gesture.points.first().filter(|_| self.tool == Tool::Tracing && self.gesture.is_dragged_out)?;
        Some(self.aim()?.place - from)
    }

    pub(super) fn adjust_tracing(&mut self, session: &mut Session, chosen: &Chosen, pointer: &Pointer) {
        if let Some(aim) = pointer.drag_start().and_then(pointer.aim_at) {
            (self.gesture.points, self.gesture.is_dragged_out) = (vec![aim.place], true);
        } else if let Some(aim) = pointer.click() {
            self.gesture.points.truncate(self.gesture.points.len() % 2);
            self.gesture.points.push(aim.place);
        } else if let Some(by) = self.shift().filter(|_| pointer.has_let_go()) {
            session.attempt(tracing::shift(&session.snapshot(), chosen.rival, by));
            self.gesture = Default::default();
        }
    }

    pub(super) fn tracing_panel(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        let snapshot = session.snapshot();
        let Some((id, drawing)) = tracing::of(&snapshot, chosen.rival) else { return };
        let [low, high] = tracing::bounds(drawing);
        let size =
            if drawing.is_scaled { wording::size_cm([high.x - low.x, high.y - low.y]) } else { "not scaled".into() };
        widgets::fact(ui, &drawing.original.main, size);
        let length_m = &mut self.options.measured_m;
        *length_m = centimetres(ui, "Between the points", *length_m, 0.1).unwrap_or(*length_m);
        let points = <[_; 2]>::try_from(&self.gesture.points[..]).ok();
        if widgets::main_button(ui, points.is_some(), "Scale the drawing").clicked()
            && points.is_some_and(|points| session.attempt(tracing::scale(&snapshot, chosen.rival, points, *length_m)))
        {
            self.take_up(Tool::Draw);
        }
        if widgets::wide_button(ui, true, "Take the drawing away").clicked() {
            session.edit("Take the drawing away", |edit| edit.remove(id));
        }
    }

    pub fn paint_tracing(&self, pen: Pen, session: &mut Session, drawing: &Tracing) {
        let (owned, context) = (drawing.clone(), pen.0.painter.ctx().clone());
        let fetched = session.fetch((drawing.reconstruction, "tracing"), &drawing.original, move |work| {
            let picture = shrunk(&*tracing::picture(work, &owned)?, LONGEST_PIXELS);
            Ok(Texture::new(&context, &image::DynamicImage::from(picture).into_rgba8()))
        });
        let corners = tracing::bounds(drawing).map(|corner| corner + self.shift().unwrap_or_default());
        fetched
            .value
            .iter()
            .for_each(|texture| texture.paint(&pen.0.painter, Rect::from_points(&pen.points(&corners))));
        if !drawing.is_scaled {
            let corner = pen.0.response.rect.left_bottom() + vec2(14.0, -52.0);
            let doubt = "The drawing has no scale yet, so sizes traced from it mean nothing";
            theme::paint_tag(&pen.0.painter, corner, Align2::LEFT_BOTTOM, doubt, theme::CAUTION);
        }
    }

    pub(super) fn paint_measure(&self, pen: Pen) {
        let points = &self.gesture.points[..];
        if !self.gesture.is_dragged_out {
            let next = self.aim().filter(|aim| points.len() == 1 && aim.piece.is_none()).map(|aim| aim.place);
            pen.line(&[points, next.as_slice()].concat(), 2.0, theme::ACCENT);
            points.iter().for_each(|point| pen.dot(point, 4.0, theme::MARK));
        }
    }
}
