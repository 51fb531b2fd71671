//! The 2D view, for photographs and patterns. Its own coordinates have y downwards.

use super::Ruler;
use crate::egui::emath::TSTransform;
use crate::egui::{self, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui};
use crate::theme;

const HINT: &str = "Shift-drag to move · Scroll to zoom · F to frame";
/// The share of the view that a framed subject fills.
const FILL: f32 = 0.92;
/// Shares of the view: a part that fills less than the first is too small to judge, and is brought to between the others.
const REVEALED: [f32; 3] = [0.35, 0.55, 0.8];
/// How far the user may zoom out of, and into, a framed subject.
const ZOOM_LIMITS: [f32; 2] = [0.1, 500.0];

#[derive(Default)]
pub struct CanvasView {
    /// From the subject to points about the view's middle. `None` keeps the subject framed.
    held: Option<TSTransform>,
    subject: Option<egui::Id>,
    /// Set by a tool that needs plain dragging for itself.
    pub leaves_dragging: bool,
    /// Keeps the view as it is while the subject's extent changes.
    pub holds_still: bool,
    /// A part of the subject to bring into view, if it is not already.
    pub to_reveal: Option<Rect>,
}

pub struct Canvas {
    pub response: Response,
    pub painter: Painter,
    pub screen_from_subject: TSTransform,
}

impl CanvasView {
    pub fn frame(&mut self) {
        self.held = None;
    }

    /// Fills the rest of `ui`. A new `subject` is framed.
    pub fn show(&mut self, ui: &mut Ui, label: &str, subject: egui::Id, extent: Rect) -> Canvas {
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max([8.0; 2].into()), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, label));
        let rect = response.rect;
        painter.rect_filled(rect, 0.0, theme::STAGE);
        if self.subject.replace(subject) != Some(subject) || super::asks_to_frame(ui) {
            self.held = None;
        }
        let fit = FILL * (rect.size() / extent.size().max([1e-6; 2].into())).min_elem();
        let mut view = self.held.unwrap_or(TSTransform::new(-fit * extent.center().to_vec2(), fit));

        if let Some(wanted) = self.to_reveal.take() {
            let scaling = (rect.size() / wanted.size()).min_elem();
            let is_seen = rect.translate(-rect.center().to_vec2()).contains_rect(view * wanted);
            // The view stays put while it can, so that stepping through joins does not make it jump about.
            if !is_seen || view.scaling < REVEALED[0] * scaling {
                let scaling = view.scaling.clamp(REVEALED[1] * scaling, REVEALED[2] * scaling);
                view = TSTransform::new(-scaling * wanted.center().to_vec2(), scaling);
            }
            self.held = Some(view);
        } else if self.holds_still {
            self.held = Some(view);
        }

        let is_plain_drag = response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        let zoom = super::zoom(ui, &response) as f32;
        if response.dragged() && !(is_plain_drag && self.leaves_dragging) {
            view.translation += response.drag_delta();
            self.held = Some(view);
        }
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let zoom = (view.scaling * zoom).clamp(fit * ZOOM_LIMITS[0], fit * ZOOM_LIMITS[1]) / view.scaling;
            view = TSTransform::new((pointer - rect.center()) * (1.0 - zoom), zoom) * view;
            self.held = Some(view);
        }
        Canvas { response, painter, screen_from_subject: TSTransform::from_translation(rect.center().to_vec2()) * view }
    }
}

impl Canvas {
    /// The scale bar and the hint, which go over everything else.
    pub fn finish(&self, ruler: Ruler) {
        ruler.paint(&self.painter, 1.0 / f64::from(self.screen_from_subject.scaling));
        theme::paint_hint(&self.painter, HINT);
    }

    pub fn place_of(&self, at: &nalgebra::Point2<f64>) -> Pos2 {
        self.screen_from_subject * egui::pos2(at.x as f32, at.y as f32)
    }

    /// In the subject's coordinates.
    pub fn pointer(&self) -> Option<Pos2> {
        let pointer = self.response.interact_pointer_pos().or(self.response.hover_pos())?;
        Some(self.screen_from_subject.inverse() * pointer)
    }

    pub fn click(&self) -> Option<Pos2> {
        self.pointer().filter(|_| self.response.clicked())
    }
}
