//! Placing the edge of the cloth on the photograph's own pixels.

use nalgebra::{Point2, Vector2, Vector3};

use super::view::View;
use crate::{Mask, Picture};

/// Near the edge that was found on the small copy, each pixel goes with the cloth beside it or with the backdrop.
pub fn placed(picture: &Picture, view: &View, cloth: &Mask, bare: &Mask) -> Mask {
    let (width, height) = picture.dimensions();
    if (width, height) == (cloth.width(), cloth.height()) {
        return cloth.clone();
    }
    let (inner, ground) = (view.colours.spread_from(cloth).blurred(1), view.colours.spread_from(bare).blurred(1));
    let (surely, possibly) = (cloth.eroded(1).resized(width, height), cloth.grown(1).resized(width, height));
    let scale = Vector2::new(cloth.width() as f32 / width as f32, cloth.height() as f32 / height as f32);
    let is_cloth = |x: u32, y: u32| {
        let place =
            Point2::from(Vector2::new(x, y).cast::<f32>().add_scalar(0.5).component_mul(&scale).add_scalar(-0.5));
        let (colour, ground) = (Vector3::from(picture[(x, y)].0).cast::<f32>(), ground.at(place));
        (colour - ground).norm() > 0.5 * (inner.at(place) - ground).norm()
    };
    let mask = surely.union(&possibly.without(&surely).filtered(is_cloth));
    let speck = (scale.product().recip() * 2.0) as u64;
    mask.keeping(|piece| piece.area > speck).without_holes_under(speck)
}
