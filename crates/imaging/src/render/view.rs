use nalgebra::{Isometry3, Point2, Point3, Vector3};
use selvedge_geometry::Bounds;

/// The share of a framed picture that its subject fills.
const FILL: f64 = 0.94;

/// A parallel projection. In the view's frame x runs right, y up and z towards the viewer, from the picture's middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub view_from_world: Isometry3<f64>,
    pub pixels_per_unit: f64,
    pub width: u32,
    pub height: u32,
}

impl View {
    /// Shows all of `bounds`, seen from the direction `towards_viewer`.
    pub fn framing(bounds: &Bounds, towards_viewer: Vector3<f64>, up: Vector3<f64>, width: u32, height: u32) -> Self {
        let centre = bounds.centre();
        let view_from_world = Isometry3::look_at_rh(&centre, &(centre - towards_viewer), &up);
        let size = bounds.transformed(&view_from_world.to_homogeneous()).size();
        let fit = (f64::from(width) / size.x).min(f64::from(height) / size.y);
        Self { view_from_world, pixels_per_unit: if fit.is_finite() { FILL * fit } else { 1.0 }, width, height }
    }

    /// The point of the plane through the view's origin that shows at a pixel.
    pub fn point_at(&self, pixel: &Point2<f64>) -> Point3<f64> {
        let middle = |pixels: u32| (f64::from(pixels) - 1.0) / 2.0;
        let seen = Point3::new(pixel.x - middle(self.width), middle(self.height) - pixel.y, 0.0);
        self.view_from_world.inverse_transform_point(&(seen / self.pixels_per_unit))
    }

    /// Column, row, and nearness to the viewer.
    pub fn project(&self, point: &Point3<f64>) -> Point3<f32> {
        let seen = self.view_from_world * point * self.pixels_per_unit;
        let middle = |pixels: u32| (f64::from(pixels) - 1.0) / 2.0;
        Point3::new(middle(self.width) + seen.x, middle(self.height) - seen.y, seen.z).cast()
    }
}
