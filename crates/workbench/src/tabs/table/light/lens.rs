//! Between the table and the screen, for the flat view and the orbiting one alike.

use nalgebra::{Point3, Vector3};

use crate::egui::{Pos2, Vec2, vec2};
use crate::view::{Canvas, Shown};

#[derive(Clone, Copy)]
pub(super) struct Lens {
    /// Where `target` shows.
    origin: Pos2,
    target: Point3<f64>,
    pub right: Vector3<f64>,
    pub down: Vector3<f64>,
    pub units_per_point: f64,
}

impl Lens {
    pub fn of_canvas(canvas: &Canvas) -> Self {
        let (origin, units_per_point) =
            (canvas.screen_from_subject * Pos2::ZERO, 1.0 / f64::from(canvas.screen_from_subject.scaling));
        Self { origin, target: Point3::origin(), right: Vector3::x(), down: Vector3::y(), units_per_point }
    }

    pub fn of_stage(shown: &Shown) -> Self {
        let (orbit, turn) = (shown.orbit, shown.orbit.world_from_view());
        let (origin, target, units_per_point) = (shown.response.rect.center(), orbit.target, orbit.units_per_point);
        Self { origin, target, right: turn * Vector3::x(), down: turn * -Vector3::y(), units_per_point }
    }

    /// A turn about it is clockwise on the screen.
    pub fn away(&self) -> Vector3<f64> {
        self.right.cross(&self.down)
    }

    pub fn place_of(&self, point: &Point3<f64>) -> Pos2 {
        let offset = (point - self.target) / self.units_per_point;
        self.origin + vec2(offset.dot(&self.right) as f32, offset.dot(&self.down) as f32)
    }

    pub fn step_of(&self, drag: Vec2) -> Vector3<f64> {
        (self.right * f64::from(drag.x) + self.down * f64::from(drag.y)) * self.units_per_point
    }

    pub fn point_at(&self, place: Pos2) -> Point3<f64> {
        self.target + self.step_of(place - self.origin)
    }
}
