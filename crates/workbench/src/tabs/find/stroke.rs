//! One stroke of a round brush on a picture.

use nalgebra::Point2;

use crate::egui::{self, Color32, PointerButton, Pos2, Stroke};
use crate::view::Canvas;

#[derive(Default)]
pub struct BrushStroke {
    /// In pixels. It stays on show until the picture has caught up with it.
    path: Vec<Pos2>,
    is_stroking: bool,
}

impl BrushStroke {
    /// To be called once the picture shows what the stroke did.
    pub fn settle(&mut self) {
        if !self.is_stroking {
            self.path.clear();
        }
    }

    /// `radius` is in points. As the stroke ends, it gives its path and its radius in pixels.
    pub fn follow(&mut self, canvas: &Canvas, radius: f32, colour: Color32) -> Option<(Vec<Point2<f64>>, f64)> {
        let Canvas { response, painter, screen_from_subject } = canvas;
        let is_plain =
            |input: &egui::InputState| input.pointer.button_down(PointerButton::Primary) && !input.modifiers.shift;
        let is_down = response.is_pointer_button_down_on() && painter.ctx().input(is_plain);
        if (is_down || response.clicked()) && !std::mem::replace(&mut self.is_stroking, true) {
            self.path.clear();
        }
        self.path.extend(canvas.pointer().filter(|at| self.is_stroking && self.path.last() != Some(at)));
        let places: Vec<_> = self.path.iter().map(|&at| *screen_from_subject * at).collect();
        places
            .windows(2)
            .for_each(|step| _ = painter.line_segment([step[0], step[1]], Stroke::new(2.0 * radius, colour)));
        response
            .hover_pos()
            .into_iter()
            .for_each(|at| _ = painter.circle_stroke(at, radius, Stroke::new(1.0, Color32::WHITE)));
        (!is_down && std::mem::take(&mut self.is_stroking)).then(|| {
            let path = self.path.iter().map(|at| Point2::new(at.x, at.y).cast()).collect();
            (path, f64::from(radius / screen_from_subject.scaling))
        })
    }
}
