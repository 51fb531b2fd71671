use nalgebra::vector;

use crate::Colour;
use crate::noise::Dice;

/// Bleached and raw linen, and pale and brown wool.
const UNDYED: [[f32; 3]; 4] = [[214., 202., 174.], [188., 164., 124.], [170., 140., 100.], [132., 102., 72.]];
/// Madder, kermes, woad, indigo, weld, ochre, green, purple, walnut and white.
const DYES: [[f32; 3]; 10] = [
    [166., 70., 48.],
    [140., 40., 50.],
    [84., 112., 140.],
    [48., 60., 96.],
    [204., 180., 86.],
    [196., 138., 64.],
    [86., 114., 76.],
    [92., 52., 78.],
    [72., 52., 40.],
    [222., 212., 190.],
];

/// The few colours of one cloth. The first is its ground.
#[derive(Clone)]
pub struct Palette(Vec<Colour>);

impl Palette {
    pub fn new(dice: &mut Dice) -> Self {
        let mut colours = DYES.to_vec();
        dice.0.shuffle(&mut colours);
        colours.truncate(dice.0.usize(3..8));
        if dice.chance(0.65) {
            colours[0] = dice.pick(&UNDYED);
        }
        let (ground, strength) = (Colour::from(colours[0]), dice.between(0.45, 1.0) as f32);
        let batch = |colour: [f32; 3]| {
            let shift = vector![dice.within(9.0), dice.within(9.0), dice.within(9.0)].cast();
            ground.lerp(&colour.into(), strength) + shift
        };
        Self(colours.into_iter().map(batch).collect())
    }

    pub fn ground(&self) -> Colour {
        self.0[0]
    }

    /// Any but the ground.
    pub fn dye(&self, dice: &mut Dice) -> Colour {
        dice.pick(&self.0[1..])
    }
}
