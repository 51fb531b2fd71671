//! A whole cloth, before it is torn.

use nalgebra::{Point2, Vector2, vector};

use crate::design::Design;
use crate::loom::Loom;
use crate::noise::{Dice, Noise};
use crate::{Decoration, Weave};

#[derive(Clone, Debug, PartialEq)]
pub struct ClothOptions {
    /// Without one the surface is smooth, as paint is.
    pub weave: Option<Weave>,
    pub decoration: Decoration,
    /// Its left and right sides are straight, and never worn.
    pub has_selvedges: bool,
    /// Without one it is as large as its pieces need.
    pub size_m: Option<Vector2<f64>>,
}

impl Default for ClothOptions {
    fn default() -> Self {
        Self { weave: Some(Weave::default()), decoration: Decoration::Plain, has_selvedges: false, size_m: None }
    }
}

impl ClothOptions {
    /// Any cloth. Of the richly decorated ones, some have threads too fine to see, and some have none.
    pub fn varied(seed: u64) -> Self {
        let mut dice = Noise::new(seed).branch(3).dice();
        let decoration = if dice.chance(0.1) { Decoration::Plain } else { dice.pick(&Decoration::SEEDED) };
        let weave = match decoration {
            Decoration::Painting if dice.chance(0.75) => None,
            Decoration::Figures if dice.chance(0.3) => None,
            Decoration::Figures | Decoration::Motifs if dice.chance(0.35) => Some(Weave::varied(seed).finer(4.0)),
            _ => Some(Weave::varied(seed)),
        };
        Self { weave, decoration, has_selvedges: dice.chance(0.4), size_m: None }
    }

    /// Its own size, or one of this area and width over height. A picture keeps its proportions.
    pub(crate) fn size_for(&self, area_m2: f64, aspect: f64) -> Vector2<f64> {
        let aspect = match &self.decoration {
            Decoration::Picture(picture) => f64::from(picture.width()) / f64::from(picture.height()),
            _ => aspect,
        };
        self.size_m.unwrap_or(vector![area_m2 * aspect, area_m2 / aspect].map(f64::sqrt))
    }
}

pub struct Cloth {
    pub options: ClothOptions,
    pub size_m: Vector2<f64>,
    /// The root of its pieces' mean area, which wear and decoration are measured against.
    pub piece_m: f64,
    pub(crate) loom: Option<Loom>,
    pub(crate) design: Design,
    /// For whatever happened to it before it was torn.
    pub(crate) noise: Noise,
}

impl Cloth {
    pub(crate) fn new(
        options: &ClothOptions,
        size_m: Vector2<f64>,
        piece_m: f64,
        pixel_m: f64,
        dice: &mut Dice,
    ) -> Self {
        let loom = options.weave.map(|weave| Loom::new(weave, size_m, options.has_selvedges, &mut dice.noise().dice()));
        // Coarse threads cannot show small motifs.
        let design_m = options.weave.map_or(0.0, |weave| 0.6 / weave.warp.threads_per_cm).max(piece_m);
        let design = Design::new(&options.decoration, size_m, design_m, pixel_m, &mut dice.noise().dice());
        Self { options: options.clone(), size_m, piece_m, loom, design, noise: dice.noise() }
    }

    /// Where a place was on the loom, while its threads were still straight.
    pub(crate) fn woven(&self, place: &Point2<f64>) -> Point2<f64> {
        let Some(weave) = &self.options.weave else { return *place };
        let spacing_m = 0.01 / weave.warp.threads_per_cm.min(weave.weft.threads_per_cm);
        let stray = |label: u64| {
            let noise = self.noise.branch(label);
            weave.wander
                * spacing_m
                * (2.0 * noise.at(place, 55.0 * spacing_m) + 0.45 * noise.at(place, 13.0 * spacing_m))
        };
        let from_side = place.x.min(self.size_m.x - place.x) / (30.0 * spacing_m);
        let freedom = if self.options.has_selvedges { from_side.clamp(0.0, 1.0) } else { 1.0 };
        place + vector![freedom * stray(1), stray(2)]
    }
}
