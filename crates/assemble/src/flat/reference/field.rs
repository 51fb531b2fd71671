//! What a photograph, a faded fragment and a line drawing of one cloth have in common.

use crate::flat::looks::tensors;
use crate::flat::motion::Planar;
use crate::flat::plane::{Plane, plain};

/// Contrast is judged against that within about so many cells, and whatever is broader is taken away.
const SURROUNDINGS: usize = 7;
/// Steps in the logarithm of the colour that are no more than noise.
const FAINTEST_STEP: f32 = 0.006;
/// A calm spot is held to this share of the whole picture's contrast, so that its noise is not taken for lines.
const SHARED_CONTRAST: f32 = 0.15;
const TONE_WEIGHT: f32 = 0.35;

/// The way that lines run, with its angle doubled; how strong they are; the tone; and the weight.
pub type Marks = [f32; 5];

/// Its cells lie half a cell further on than the colours'. A drawing's tones say nothing of the cloth's.
pub fn of(colours: &Plane<4>, has_tones: bool) -> Plane<5> {
    let tensors = tensors(colours);
    let (near, wide) = (tensors.boxed(1), tensors.blurred(SURROUNDINGS));
    let floor = SHARED_CONTRAST * plain(tensors.total())[2] + FAINTEST_STEP * FAINTEST_STEP;
    let tones = colours.map(|cell| [cell[0], cell[3]]);
    let tones = tones.less(&tones.blurred(SURROUNDINGS / 2 + 1));
    let swings = tones.map(|cell| [cell[0] * plain(cell)[0], cell[1]]).blurred(SURROUNDINGS);
    let marks = Plane::from_fn(colours.width, colours.height, |x, y| {
        let ([across, oblique, strength, _], weight) = (plain(near.cell(x, y)), tensors.cell(x, y)[3]);
        let scale = 1.0 / (strength.max(0.0) + plain(wide.cell(x, y))[2].max(0.0) + floor);
        let tone = plain(tones.at(Planar::new(x as f32 + 0.5, y as f32 + 0.5)))[0];
        let tone = f32::from(has_tones) * TONE_WEIGHT * tone / (plain(swings.cell(x, y))[0].max(0.0) + floor).sqrt();
        [across * scale, oblique * scale, strength * scale, tone, 1.0].map(|value| value * weight)
    });
    marks.less(&marks.blurred(SURROUNDINGS))
}

/// As they are once the picture has been mirrored in x, if it is to be, and then turned.
pub fn turned([across, oblique, strength, tone, weight]: Marks, turn: Planar, is_over: bool) -> Marks {
    let line = Planar::new(across, if is_over { -oblique } else { oblique }) * turn * turn;
    [line.re, line.im, strength, tone, weight]
}

pub fn product(one: &Marks, other: &Marks) -> f32 {
    (0..4).map(|at| one[at] * other[at]).sum()
}
