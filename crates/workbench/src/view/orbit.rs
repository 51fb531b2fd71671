use std::f64::consts::FRAC_PI_2;

use nalgebra::{Point3, UnitQuaternion, Vector3, vector};
use selvedge_geometry::Bounds;

use crate::egui::{Vec2, vec2};

const RADIANS_A_POINT: f64 = 0.008;
/// The share of the view that a framed subject fills.
const FILL: f64 = 0.86;

/// A camera that circles a point, in parallel projection so that one scale bar holds at every depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub target: Point3<f64>,
    pub yaw: f64,
    pub pitch: f64,
    pub units_per_point: f64,
}

impl Orbit {
    pub fn looking(yaw: f64, pitch: f64) -> Self {
        Self { target: Point3::origin(), yaw, pitch, units_per_point: 1.0 }
    }

    /// At the broad side of something sheet-like, and otherwise from the front.
    pub fn facing(bounds: &Bounds) -> Self {
        let size = bounds.size();
        match size.imin() {
            axis if size[axis] > 0.6 * size.max() => Self::looking(0.0, 0.0),
            0 => Self::looking(FRAC_PI_2, 0.0),
            1 => Self::looking(0.0, FRAC_PI_2),
            _ => Self::looking(0.0, 0.0),
        }
    }

    pub fn world_from_view(&self) -> UnitQuaternion<f64> {
        UnitQuaternion::from_scaled_axis(Vector3::y() * self.yaw)
            * UnitQuaternion::from_scaled_axis(Vector3::x() * -self.pitch)
    }

    pub fn frame(&mut self, bounds: &Bounds, view: Vec2) {
        let size = bounds.transformed(&self.world_from_view().inverse().to_homogeneous()).size();
        let needed = (size.x / f64::from(view.x)).max(size.y / f64::from(view.y)) / FILL;
        self.target = bounds.centre();
        self.units_per_point = if needed > 0.0 { needed } else { 1.0 };
    }

    pub fn turn(&mut self, drag: Vec2) {
        self.yaw -= f64::from(drag.x) * RADIANS_A_POINT;
        self.pitch = (self.pitch + f64::from(drag.y) * RADIANS_A_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.target = self.point_at(-drag);
    }

    /// Keeps what is under the pointer where it is.
    pub fn zoom(&mut self, factor: f64, pointer: Vec2) {
        let held = self.point_at(pointer);
        self.units_per_point /= factor;
        self.target += held - self.point_at(pointer);
    }

    /// The point, level with the target, that shows this far from the view's middle.
    pub fn point_at(&self, offset: Vec2) -> Point3<f64> {
        self.target + self.world_from_view() * vector![offset.x, -offset.y, 0.0].cast() * self.units_per_point
    }

    pub fn offset_of(&self, point: &Point3<f64>) -> Vec2 {
        let seen = self.world_from_view().inverse() * (point - self.target) / self.units_per_point;
        vec2(seen.x as f32, -seen.y as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_holds_the_point_under_the_pointer_at_survey_coordinates() {
        let mut orbit =
            Orbit { target: Point3::new(5e5, 6e6, 40.0), units_per_point: 1e-4, ..Orbit::looking(0.7, -0.4) };
        let pointer = vec2(120.0, -45.0);
        let held = orbit.point_at(pointer);
        orbit.zoom(3.0, pointer);
        assert!((orbit.offset_of(&held) - pointer).length() < 0.01);
    }
}
