//! The 3D view. A tab says each frame what stands on it, and the engine draws that into a picture.

use std::sync::Arc;

use nalgebra::{Matrix4, Point3, Vector3};
use selvedge_geometry::Bounds;

use super::{Model, Orbit, Ruler, Showpiece};
use crate::egui::{self, Color32, Painter, PointerButton, Pos2, Rect, Response, Sense, TextureId, Ui, pos2};
use crate::theme;

const HINT: &str = "Drag to turn · Shift-drag to move · Scroll to zoom · F to frame";

#[derive(Clone)]
pub struct Prop {
    pub model: Arc<Model>,
    pub world_from_model: Matrix4<f64>,
}

impl Prop {
    pub fn new(model: Arc<Model>) -> Self {
        Self { model, world_from_model: Matrix4::identity() }
    }

    pub fn bounds(&self) -> Bounds {
        self.model.bounds.transformed(&self.world_from_model)
    }
}

impl PartialEq for Prop {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.world_from_model == other.world_from_model
    }
}

/// Everything that the picture depends on.
#[derive(Clone, PartialEq)]
pub struct Setting {
    pub props: Vec<Prop>,
    pub bounds: Bounds,
    pub orbit: Orbit,
    pub pixels: [u32; 2],
    /// How much of the world the picture takes in from top to bottom.
    pub height: f64,
    pub raking_deg: Option<f32>,
    pub backdrop: Color32,
}

#[derive(Default)]
pub struct Stage {
    pub picture: TextureId,
    pub setting: Option<Setting>,
    /// Cleared by the engine when it has taken the setting.
    pub has_changed: bool,
    /// Set by a tab to give the whole window over to an exhibit.
    pub to_present: Option<Arc<Showpiece>>,
}

impl Stage {
    /// Fills `rect` with the props. The engine draws them by the next frame.
    pub fn draw(
        &mut self,
        painter: &Painter,
        rect: Rect,
        props: Vec<Prop>,
        orbit: Orbit,
        raking_deg: Option<f32>,
        backdrop: Color32,
    ) {
        let Some(bounds) = props.iter().map(Prop::bounds).reduce(Bounds::union) else { return };
        let pixels = (rect.size() * painter.pixels_per_point()).round();
        let (pixels, height) = ([pixels.x as u32, pixels.y as u32], orbit.units_per_point * f64::from(rect.height()));
        let setting = Some(Setting { props, bounds, orbit, pixels, height, raking_deg, backdrop });
        self.has_changed |= self.setting != setting;
        self.setting = setting;
        painter.image(self.picture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }
}

/// One tab's camera on the stage.
#[derive(Default)]
pub struct StageView {
    orbit: Option<Orbit>,
    subject: Option<egui::Id>,
    /// Until the user moves the camera, it keeps the subject framed.
    is_held: bool,
    /// The yaw and pitch to begin with. `None` faces the subject's broad side.
    pub first_look: Option<[f64; 2]>,
    /// Set by a tool that needs plain dragging for itself.
    pub leaves_dragging: bool,
    /// Keeps the camera as it is while the props move.
    pub holds_still: bool,
    /// What to bring into the middle of the view, and the direction from there to the viewer.
    pub to_reveal: Option<(Bounds, Vector3<f64>)>,
    /// The main light grazes the subject, from this angle clockwise from the right.
    pub raking_deg: Option<f32>,
}

/// The view as it was drawn, for a tool to draw on and pick from.
pub struct Shown {
    pub response: Response,
    pub painter: Painter,
    pub orbit: Orbit,
    /// Far enough towards the viewer to be clear of everything.
    clearance: f64,
}

impl StageView {
    pub fn frame(&mut self) {
        self.is_held = false;
    }

    pub fn look(&mut self, yaw: f64, pitch: f64) {
        (self.orbit, self.is_held) = (Some(Orbit::looking(yaw, pitch)), false);
    }

    /// Fills the rest of `ui`. A new `subject` resets the camera.
    pub fn show(&mut self, ui: &mut Ui, stage: &mut Stage, subject: egui::Id, props: Vec<Prop>, ruler: Ruler) -> Shown {
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max([8.0; 2].into()), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "3D view"));
        let rect = response.rect;
        painter.rect_filled(rect, 0.0, theme::STAGE);
        let Some(bounds) = props.iter().map(Prop::bounds).reduce(Bounds::union) else {
            return Shown { response, painter, orbit: Orbit::looking(0.0, 0.0), clearance: 0.0 };
        };
        if self.subject.replace(subject).is_some_and(|old| old != subject) {
            (self.orbit, self.is_held) = (None, false);
        }
        let orbit = self.orbit.get_or_insert_with(|| {
            self.first_look.map_or_else(|| Orbit::facing(&bounds), |[yaw, pitch]| Orbit::looking(yaw, pitch))
        });

        let is_plain_drag = response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        let zoom = super::zoom(ui, &response);
        if is_plain_drag && !self.leaves_dragging {
            orbit.turn(response.drag_delta());
        } else if response.dragged() && !is_plain_drag {
            orbit.pan(response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            orbit.zoom(zoom, pointer - rect.center());
        }
        self.is_held = (self.is_held || response.dragged() || zoom != 1.0) && !super::asks_to_frame(ui);
        if !self.is_held {
            orbit.frame(&bounds, rect.size());
        }
        if let Some((wanted, towards)) = self.to_reveal.take() {
            *orbit = Orbit::looking(towards.x.atan2(towards.z), towards.y.clamp(-1.0, 1.0).asin());
            orbit.frame(&wanted, 0.7 * rect.size());
            self.is_held = true;
        }
        self.is_held |= self.holds_still;

        let ramp = props.iter().find_map(|prop| prop.model.ramp.clone());
        stage.draw(&painter, rect, props, *orbit, self.raking_deg, theme::STAGE);
        ramp.iter().for_each(|ramp| ramp.paint(&painter));
        ruler.paint(&painter, orbit.units_per_point);
        theme::paint_hint(&painter, HINT);
        Shown {
            response,
            painter,
            orbit: *orbit,
            clearance: bounds.diagonal() + (orbit.target - bounds.centre()).norm(),
        }
    }
}

impl Shown {
    pub fn place_of(&self, point: &Point3<f64>) -> Pos2 {
        self.response.rect.center() + self.orbit.offset_of(point)
    }

    /// The line of sight through a place in the view: where it starts, and which way it runs.
    pub fn ray_at(&self, place: Pos2) -> (Point3<f64>, Vector3<f64>) {
        let away = self.orbit.world_from_view() * -Vector3::z();
        (self.orbit.point_at(place - self.response.rect.center()) - away * self.clearance, away)
    }

    pub fn click(&self) -> Option<Pos2> {
        self.response.interact_pointer_pos().filter(|_| self.response.clicked())
    }
}
