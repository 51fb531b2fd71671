//! Undoing the tilt of a camera, from the corners of a rectangle of known size that lies in the cloth's plane.

use nalgebra::{Matrix3, Point2, Vector2};
use selvedge_geometry::extremes;

use crate::codec::MAX_PIXELS;
use crate::{Mask, Picture, colour_at, drawn};

/// The far part of a steep view is cut off where it is this many times as distant as the rectangle's farthest corner.
const FARTHEST: f64 = 2.0;
/// The flat picture has at most this many times the photograph's pixels.
const MOST_GROWTH: f64 = 3.0;
/// For the parts of the flat picture that the photograph does not reach.
const BLANK: [f32; 3] = [128.0; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TiltError {
    #[error("the four points must be the corners of a rectangle in the picture, taken in order round it")]
    NotARectangle,
    #[error("the rectangle's sides must be longer than zero")]
    NoSize,
}

/// The view from straight above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectification {
    /// Between pixel coordinates.
    pub flat_from_photo: Matrix3<f64>,
    pub photo_from_flat: Matrix3<f64>,
    pub metres_per_pixel: f64,
    pub width: u32,
    pub height: u32,
}

impl Rectification {
    /// The corners go round either way. `size_m` has the side from the first to the second, which becomes level, and
    /// then the side from the second to the third.
    pub fn new(
        mut corners: [Point2<f64>; 4],
        size_m: [f64; 2],
        (width, height): (u32, u32),
    ) -> Result<Self, TiltError> {
        if !size_m.iter().all(|side| side.is_normal() && *side > 0.0) {
            return Err(TiltError::NoSize);
        }
        let turns =
            [0, 1, 2, 3].map(|at| (corners[(at + 1) % 4] - corners[at]).perp(&(corners[(at + 3) % 4] - corners[at])));
        if turns.iter().all(|&turn| turn < -1.0) {
            corners = [1, 0, 3, 2].map(|at| corners[at]);
        } else if !turns.iter().all(|&turn| turn > 1.0) {
            return Err(TiltError::NotARectangle);
        }
        let square_from_photo = from_unit_square(corners).and_then(|matrix| matrix.try_inverse());
        let plane_from_photo = Matrix3::new_nonuniform_scaling(&Vector2::from(size_m))
            * square_from_photo.ok_or(TiltError::NotARectangle)?;

        let nearness = |place: &Point2<f64>| (plane_from_photo * place.to_homogeneous()).z;
        let least = corners.iter().map(nearness).fold(f64::INFINITY, f64::min) / FARTHEST;
        let across = |step: u32, side: u32| f64::from(step) / 64.0 * f64::from(side) - 0.5;
        let lattice = (0..65 * 65).map(|at| Point2::new(across(at % 65, width), across(at / 65, height)));
        let seen =
            lattice.filter(|place| nearness(place) > least).map(|place| plane_from_photo.transform_point(&place));
        let [low, high] = extremes(seen).ok_or(TiltError::NotARectangle)?;

        // The side seen most sharply keeps its pixels.
        let sharpness = |at: usize| (corners[(at + 1) % 4] - corners[at]).norm() / size_m[at % 2];
        let most_pixels = (MOST_GROWTH * f64::from(width) * f64::from(height)).min(MAX_PIXELS as f64);
        let pixels_per_metre =
            (0..4).map(sharpness).fold(0.0, f64::max).min((most_pixels / (high - low).product()).sqrt());
        let shift = (-low.coords * pixels_per_metre).add_scalar(-0.5);
        let flat_from_photo = Matrix3::new_scaling(pixels_per_metre).append_translation(&shift) * plane_from_photo;
        let photo_from_flat = flat_from_photo.try_inverse().ok_or(TiltError::NotARectangle)?;
        let [width, height] = ((high - low) * pixels_per_metre).map(|side| (side.round() as u32).max(1)).into();
        Ok(Self { flat_from_photo, photo_from_flat, metres_per_pixel: pixels_per_metre.recip(), width, height })
    }

    pub fn picture(&self, photo: &Picture) -> Picture {
        drawn((self.width, self.height), |x, y| {
            let colour = self.source(x, y).and_then(|place| colour_at(photo, place));
            colour.unwrap_or(BLANK).map(|value| (value + 0.5) as u8)
        })
    }

    /// What the photograph does not reach is outside it.
    pub fn mask(&self, mask: &Mask) -> Mask {
        Mask::from_fn(self.width, self.height, |x, y| self.source(x, y).is_some_and(|place| mask.covers(place)))
    }

    /// `None` for what lies behind the camera.
    fn source(&self, x: u32, y: u32) -> Option<Point2<f64>> {
        let ray = self.photo_from_flat * Point2::new(f64::from(x), f64::from(y)).to_homogeneous();
        Point2::from_homogeneous(ray).filter(|_| ray.z > 0.0)
    }
}

/// The homography that takes (0, 0), (1, 0), (1, 1) and (0, 1) to the corners.
fn from_unit_square(corners: [Point2<f64>; 4]) -> Option<Matrix3<f64>> {
    let [origin, right, opposite, down] = corners.map(|corner| corner.to_homogeneous());
    // The opposite corner is the sum of its neighbours less the origin, once each is given its distance.
    let distances = Matrix3::from_columns(&[-origin, right, down]).try_inverse()? * opposite;
    let origin = origin * distances.x;
    Some(Matrix3::from_columns(&[right * distances.y - origin, down * distances.z - origin, origin]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CARD: [[f64; 2]; 4] = [[0.0, 0.0], [0.3, 0.0], [0.3, 0.2], [0.0, 0.2]];

    #[test]
    fn a_disc_seen_aslant_comes_out_round_at_its_true_size() {
        let mut random = fastrand::Rng::with_seed(5);
        for round in 0..12 {
            let mut vary = |by: f64| by * (2.0 * random.f64() - 1.0);
            let photo_from_table =
                Matrix3::new(600.0, vary(100.0), 70.0, vary(100.0), 500.0, 60.0, vary(0.4), vary(1.5), 1.0);
            let table_from_photo = photo_from_table.try_inverse().unwrap();
            let on_disc = |x: u32, y: u32| {
                (table_from_photo.transform_point(&Point2::new(x.into(), y.into())) - Point2::new(0.15, 0.1)).norm()
                    < 0.08
            };
            let order = if round % 2 == 0 { [0, 1, 2, 3] } else { [1, 0, 3, 2] };
            let corners = order.map(|at| photo_from_table.transform_point(&CARD[at].into()));
            let flat = Rectification::new(corners, [0.3, 0.2], (400, 300)).unwrap();
            assert!(flat.flat_from_photo.determinant() > 0.0, "mirrored");

            let disc = flat.mask(&Mask::from_fn(400, 300, on_disc));
            let frame = disc.bounds().unwrap();
            assert!(
                [frame.width, frame.height]
                    .iter()
                    .all(|&side| (f64::from(side) * flat.metres_per_pixel - 0.16).abs() < 0.005)
            );
            let picture =
                flat.picture(&Picture::from_fn(400, 300, |x, y| [255 * u8::from(on_disc(x, y)), 0, 0].into()));
            let red = Mask::from_fn(flat.width, flat.height, |x, y| picture[(x, y)][0] > 128);
            assert!(red.without(&disc).area() + disc.without(&red).area() < disc.area() / 50);
        }
    }

    #[test]
    fn crossed_or_collinear_points_are_refused() {
        let attempt =
            |corners: [[f64; 2]; 4], size| Rectification::new(corners.map(Point2::from), size, (100, 100)).err();
        let square = [[10.0, 10.0], [90.0, 10.0], [90.0, 90.0], [10.0, 90.0]];
        assert_eq!(attempt([0, 2, 1, 3].map(|at| square[at]), [1.0; 2]), Some(TiltError::NotARectangle));
        assert_eq!(attempt([square[0], [50.0, 10.0], square[1], square[2]], [1.0; 2]), Some(TiltError::NotARectangle));
        assert_eq!(attempt(square, [1.0, f64::NAN]), Some(TiltError::NoSize));
    }
}
