use std::sync::Arc;

use nalgebra::{Matrix3, Point2, Vector2, vector};

use crate::ageing::Ageing;
use crate::noise::Dice;
use crate::tearing::Moments;
use crate::{Cloth, Wear, Weave};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

pub struct Piece {
    /// Which of the find's cloths it came from.
    pub cloth: usize,
    /// The face that lies up.
    pub side: Side,
    pub px_per_cm: f64,
    /// As it was torn, before any wear: places on the cloth, anticlockwise.
    pub outline: Vec<Point2<f64>>,
    /// Its centroid on the cloth.
    pub middle: Point2<f64>,
    pub(crate) whole: Arc<Cloth>,
    pub(crate) ageing: Ageing,
    /// How it lies, in radians.
    pub(crate) turn: f64,
}

impl Piece {
    /// Lying straight and face up.
    pub(crate) fn new(
        whole: Arc<Cloth>,
        outline: Vec<Point2<f64>>,
        wear: &Wear,
        px_per_cm: f64,
        dice: &mut Dice,
    ) -> Self {
        let Moments { area, middle, straggle } = Moments::of(&outline);
        // Exact for a square, and near enough for a strip.
        let half_width_m = (area / (24.0 * straggle)).abs().sqrt();
        let ageing = Ageing::new(wear, whole.piece_m, half_width_m, dice);
        Self { cloth: 0, side: Side::Front, px_per_cm, outline, middle, whole, ageing, turn: 0.0 }
    }

    pub fn weave(&self) -> Option<&Weave> {
        self.whole.options.weave.as_ref()
    }

    pub fn is_on_selvedge(&self, place: &Point2<f64>) -> bool {
        self.whole.options.has_selvedges && place.x.min(self.whole.size_m.x - place.x) < 1e-9
    }

    /// A view's `cloth_from_pixels` moves the piece rigidly. This takes such a place to the true one, undoing the stretch.
    pub fn unstretched(&self, rigid: &Point2<f64>) -> Point2<f64> {
        self.middle + self.ageing.unstretched(rigid - self.middle)
    }

    /// The size in pixels of a picture that holds it, and that picture's `cloth_from_pixels`.
    pub(crate) fn framed(&self, side: Side, pixel_m: f64, margin_m: f64) -> (Vector2<u32>, Matrix3<f64>) {
        let axes = self.axes(side);
        let seen = self.outline.iter().map(|place| {
            let offset = place - self.middle;
            axes.transpose().transform_vector(&(2.0 * offset - self.ageing.unstretched(offset)))
        });
        let [low, high] = seen.fold([Vector2::zeros(); 2], |[low, high], at| [low.inf(&at), high.sup(&at)]);
        let size = ((high - low).add_scalar(2.0 * margin_m) / pixel_m).map(|pixels| pixels as u32 + 2);
        let cloth_from_pixels = Matrix3::new_translation(&self.middle.coords)
            * axes
            * Matrix3::new_translation(&low.add_scalar(-margin_m))
            * Matrix3::new_scaling(pixel_m);
        (size, cloth_from_pixels)
    }

    /// The ways on the cloth in which a picture's x and y run.
    pub(crate) fn axes(&self, side: Side) -> Matrix3<f64> {
        let across = if side == Side::Front { 1.0 } else { -1.0 };
        // Turned over, it never lies quite as it did.
        let slip = if side == self.side { 0.0 } else { 0.3 * self.ageing.noise.at_node(2, 1) };
        Matrix3::new_rotation(self.turn + slip) * Matrix3::new_nonuniform_scaling(&vector![across, -1.0])
    }
}
