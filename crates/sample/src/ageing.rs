//! What time has done to one piece.

use std::f64::consts::PI;

use nalgebra::{Matrix2, Point2, Rotation2, Vector2, vector};

use crate::noise::{Dice, Noise};
use crate::{Cloth, Colour, Wear};

const SOIL: Colour = vector![112.0, 84.0, 52.0];
/// A tip is what stands out from the outline within so many steps either way.
const TIP_STEPS: usize = crate::tearing::STEPS as usize / 12;

pub struct Ageing {
    pub fray_m: f64,
    pub holes: usize,
    /// No edge or hole eats in further, so that something is left of the smallest piece.
    pub most_lost_m: f64,
    pub noise: Noise,
    piece_m: f64,
    edge_m: f64,
    patchiness: f64,
    patch_m: f64,
    blunting: f64,
    staining: f64,
    stain_m: f64,
    greying: f32,
    browning: f32,
    gain: Colour,
    strain: Matrix2<f64>,
    /// How much each axis bows, per metre.
    bow: Vector2<f64>,
}

impl Ageing {
    /// `half_width_m` is half the piece's own width.
    pub fn new(wear: &Wear, piece_m: f64, half_width_m: f64, dice: &mut Dice) -> Self {
        let turn = Rotation2::new(dice.within(PI)).into_inner();
        let strains = vector![dice.within(wear.stretch), dice.within(wear.stretch)];
        let cast = vector![dice.within(0.06), dice.within(0.03), dice.within(0.08)].add_scalar(dice.within(0.2) - 0.04);
        Self {
            fray_m: (wear.fray * piece_m * (1.0 + dice.within(wear.unevenness))).min(0.15 * half_width_m),
            holes: dice.between(0.0, 2.0 * wear.holes).round() as usize,
            most_lost_m: 0.35 * half_width_m,
            noise: dice.noise(),
            piece_m,
            edge_m: wear.edge * piece_m * (1.0 + dice.within(wear.unevenness)),
            patchiness: wear.patchiness,
            patch_m: piece_m * dice.scale(0.1, 0.4),
            blunting: wear.blunting,
            staining: wear.staining,
            stain_m: piece_m * dice.scale(0.25, 0.8),
            greying: (wear.fading * dice.between(0.0, 0.6)) as f32,
            browning: (wear.fading * dice.between(0.0, 0.4)) as f32,
            gain: (cast * wear.fading).add_scalar(1.0).cast(),
            strain: turn * Matrix2::from_diagonal(&strains) * turn.transpose(),
            bow: vector![dice.within(0.5), dice.within(0.5)] * wear.stretch / piece_m,
        }
    }

    /// How far wear has eaten in from a place on a tear.
    pub fn lost_at(&self, place: &Point2<f64>) -> f64 {
        let even = 1.0 + 0.5 * self.noise.at(place, 0.035 * self.piece_m);
        let patchy = 4.5 * (self.noise.ragged(place, self.patch_m) + 0.15).max(0.0);
        (self.edge_m * (even + self.patchiness * (patchy - even))).min(self.most_lost_m)
    }

    /// As `lost_at`, at a point of an outline, whose tips lose more.
    pub fn lost_along(&self, outline: &[Point2<f64>], index: usize) -> f64 {
        let (place, reach) = (outline[index], TIP_STEPS.min(outline.len() / 4));
        let [behind, ahead] = [outline.len() - reach, reach].map(|steps| outline[(index + steps) % outline.len()]);
        let standing_out_m = ((place - behind).perp(&(ahead - behind)) / ((ahead - behind).norm() + 1e-12)).max(0.0);
        (self.lost_at(&place) + self.blunting * standing_out_m).min(self.most_lost_m)
    }

    /// Where what now lies at this offset from the piece's middle once lay.
    pub fn unstretched(&self, offset: Vector2<f64>) -> Vector2<f64> {
        offset + self.strain * offset + self.bow.component_mul(&offset.yx().map(|along| along * along))
    }

    /// From 0 to 1. Some stains are older than the tears, and run across them.
    pub fn stain_at(&self, cloth: &Cloth, place: &Point2<f64>) -> f32 {
        if self.staining == 0.0 {
            return 0.0;
        }
        let own = self.noise.branch(1).ragged(place, self.stain_m).max(0.0);
        let shared = cloth.noise.branch(3).ragged(place, 0.45 * self.piece_m).max(0.0);
        (self.staining * (own + 0.7 * shared)).min(0.8) as f32
    }

    #[inline]
    pub fn aged(&self, fresh: Colour, stain: f32) -> Colour {
        let grey = fresh.sum() / 3.0;
        let faded = fresh + (Colour::repeat(grey) - fresh) * self.greying;
        // Soil takes on some of the shading of what it lies in, so that threads show through a stain.
        let soil = SOIL * (0.4 + grey / 220.0);
        (faded + (soil - faded) * (self.browning + stain * (1.0 - self.browning))).component_mul(&self.gain)
    }
}
