use nalgebra::{Complex, Vector2};

use super::palette::Palette;
use crate::Colour;
use crate::noise::Dice;

#[derive(Clone, Copy)]
enum Form {
    /// So many petals, so deeply cut. With none it is a roundel.
    Rosette(u32, f64),
    /// Two, three and five lobes together, in these amounts: a leaf, or a beast.
    Creature([Complex<f64>; 3]),
    Lozenge,
    Square,
    Cross,
}

/// A shape within the unit circle, filled with rings of colour.
#[derive(Clone)]
pub struct Motif {
    form: Form,
    /// Each ring's outer edge and colour, from the outside in.
    rings: Vec<(f64, Colour)>,
}

impl Motif {
    pub fn new(palette: &Palette, is_free: bool, dice: &mut Dice) -> Self {
        let lobes = [0.2, 0.16, 0.1].map(|most| Complex::new(dice.within(most), dice.within(most)));
        let rosette = Form::Rosette(dice.pick(&[0, 3, 4, 5, 6, 8, 12]), dice.between(0.08, 0.3));
        let forms = [rosette, rosette, Form::Creature(lobes), Form::Lozenge, Form::Square, Form::Cross];
        let form = if is_free && dice.chance(0.6) { Form::Creature(lobes) } else { dice.pick(&forms) };
        let (mut edge, count) = (1.0, dice.0.u32(1..5));
        let ring = |index: u32| {
            let ring = (edge, if index % 2 == 1 && dice.chance(0.4) { palette.ground() } else { palette.dye(dice) });
            edge *= dice.between(0.5, 0.88);
            ring
        };
        Self { form, rings: (0..count).map(ring).collect() }
    }

    /// Its colour at a place, and how much it covers. Its edges are blurred over `softness`.
    pub fn at(&self, place: Vector2<f64>, softness: f64) -> Option<(Colour, f32)> {
        if place.norm_squared() >= 1.0 {
            return None;
        }
        let (radius, folded) = (place.norm().max(1e-9), place.abs());
        let way = Complex::new(place.x, place.y) / radius;
        let outwards = match self.form {
            Form::Rosette(petals, depth) => radius / (1.0 - depth + depth * way.powu(petals).re),
            Form::Creature([two, three, five]) => {
                let twice = way * way;
                radius / (0.66 + (twice * (two + way * (three + twice * five))).re).clamp(0.15, 1.0)
            }
            Form::Lozenge => folded.sum(),
            Form::Square => 1.42 * folded.max(),
            Form::Cross => (1.06 * folded.max()).max(3.2 * folded.min()),
        };
        let cover = |edge: f64| ((edge - outwards) / softness).clamp(0.0, 1.0) as f32;
        let inner = |colour: Colour, ring: &(f64, Colour)| colour + (ring.1 - colour) * cover(ring.0);
        (outwards < 1.0).then(|| (self.rings[1..].iter().fold(self.rings[0].1, inner), cover(1.0)))
    }
}
