//! The shape of a surface's details. Worn cloths of like contrast and colour still differ in this.

use nalgebra::{SVector, Vector2};

use crate::plane::Plane;

pub const RELIEF_TRAITS: usize = 6;
/// Keeps a ratio finite where the picture is flat.
const TINY: f32 = 1e-6;

pub type ReliefSums = SVector<f32, 9>;

/// One band of brightness, with its neighbours in size.
pub struct Relief<'a> {
    own: &'a Plane,
    slopes: &'a [Plane; 2],
    /// The local mean of the squared slope.
    power: &'a Plane,
    /// The slopes of each slope.
    bends: [[Plane; 2]; 2],
    finer: &'a Plane,
    coarser: &'a Plane,
    coarser_slopes: [Plane; 2],
}

impl<'a> Relief<'a> {
    pub fn of([finer, own, coarser]: [&'a Plane; 3], slopes: &'a [Plane; 2], power: &'a Plane) -> Self {
        let bends = slopes.each_ref().map(Plane::slopes);
        Self { own, slopes, power, bends, finer, coarser, coarser_slopes: coarser.slopes() }
    }

    /// Pixels too near the edge to have a bend are left out.
    pub fn sums(&self, pixels: &[usize]) -> ReliefSums {
        pixels.iter().map(|&at| self.terms(at)).filter(|terms| !terms.sum().is_nan()).sum()
    }

    fn terms(&self, at: usize) -> ReliefSums {
        let [finer, own, coarser] = [self.finer, self.own, self.coarser].map(|plane| plane.values[at]);
        let [slope, coarser_slope, along_x, along_y] =
            [self.slopes, &self.coarser_slopes, &self.bends[0], &self.bends[1]]
                .map(|[x, y]| Vector2::new(x.values[at], y.values[at]));
        let level = (self.power.values[at] + 100.0 * TINY).ln();
        let roundness = 2.0 * along_x.perp(&along_y) / (along_x.norm_squared() + along_y.norm_squared() + TINY);
        let alignment =
            slope.dot(&coarser_slope).powi(2) / ((slope.norm_squared() + TINY) * (coarser_slope.norm_squared() + TINY));
        let sign = |value: f32| value / (value.abs() + 1000.0 * TINY);
        let agreement = sign(own) * sign(coarser);
        [1.0, finer.abs(), own.abs(), sign(own), level, level * level, roundness, alignment, agreement].into()
    }
}

/// In order: the logarithm of the finer band's contrast over this one's; whether more of the area is light or dark; how
/// patchy the contrast is; whether details are knobs or saddles; whether they run with those of twice the size; and
/// whether they are light where those are. `faintest` is the contrast that rounding alone leaves.
pub fn relief_traits(sums: &ReliefSums, faintest: f32) -> [f32; RELIEF_TRAITS] {
    let [_, finer, own, light, level, square, roundness, alignment, agreement] = (sums / sums[0].max(1.0)).into();
    let patchiness = (square - level * level).max(0.0).sqrt();
    [((finer + faintest) / (own + faintest)).ln(), light, patchiness, roundness, alignment, agreement]
}
