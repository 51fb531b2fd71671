use super::palette::Palette;
use crate::Colour;
use crate::noise::{Dice, cell_of};

/// The order of colours in a system of threads, which repeats.
#[derive(Clone)]
pub struct Sett {
    repeat_m: f64,
    /// Each stripe's colour, and where in the repeat it ends.
    stripes: Vec<(f64, Colour)>,
}

impl Sett {
    pub fn plain(colour: Colour) -> Self {
        Self { repeat_m: 1.0, stripes: vec![(1.0, colour)] }
    }

    /// The repeat may be much shorter than a piece, or much longer.
    pub fn striped(palette: &Palette, piece_m: f64, dice: &mut Dice) -> Self {
        let (width_m, mut repeat_m) = (piece_m * dice.scale(0.04, 0.2), 0.0);
        let count = 2 * dice.scale(1.0, 24.0) as usize;
        let stripe = |index: usize| {
            repeat_m += width_m * dice.scale(0.3, 2.5);
            (
                repeat_m,
                if index.is_multiple_of(2) && (index == 0 || dice.chance(0.7)) {
                    palette.ground()
                } else {
                    palette.dye(dice)
                },
            )
        };
        let stripes = (0..count).map(stripe).collect();
        Self { repeat_m, stripes }
    }

    pub fn at(&self, across_m: f64) -> Colour {
        if let [(_, only)] = self.stripes[..] {
            return only;
        }
        let within = cell_of(across_m / self.repeat_m).1 * self.repeat_m;
        self.stripes[self.stripes.partition_point(|stripe| stripe.0 < within).min(self.stripes.len() - 1)].1
    }
}
