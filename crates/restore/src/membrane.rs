//! A smooth surface through scattered values. Stretched over the differences round a loss, it hides the edge of a copy
//! (Pérez, Gangnet and Blake, 2003). It is relaxed from coarse to fine, and not solved exactly.

use nalgebra::{Point2, Vector4};
use selvedge_imaging::{Colour, Grid};

use crate::canvas::children;

/// At each level. A few are enough, since the level above has settled what is far-reaching.
const RELAXATIONS: usize = 3;
/// In levels. Light and stains differ by less than this along the edge of one copy.
const MOST_SHADE: f32 = 45.0;

pub type Value = Vector4<f32>;

pub struct Membrane {
    values: Grid<Value>,
    spacing: f32,
}

/// Each knot's sum of values, and their number.
type Pins = Grid<(Value, f32)>;

impl Membrane {
    /// Over so many pixels, with a knot for each square of `spacing`. With no values it is nought everywhere.
    pub fn new((width, height): (u32, u32), spacing: u32, values: impl Iterator<Item = ((u32, u32), Value)>) -> Self {
        let mut pins = Pins::par_from_fn(width.div_ceil(spacing), height.div_ceil(spacing), |_, _| Default::default());
        for ((x, y), value) in values {
            let pin = &mut pins[(x / spacing, y / spacing)];
            *pin = (pin.0 + value, pin.1 + 1.0);
        }
        Self { values: stretched(&pins), spacing: spacing as f32 }
    }

    /// Through the differences between cloth and a copy. One far from their mean is where the two patterns disagree,
    /// and would spread into the copy as a glow.
    pub fn of_shade(size: (u32, u32), spacing: u32, differences: impl Iterator<Item = ((u32, u32), Colour)>) -> Self {
        let differences: Vec<_> = differences.collect();
        let mean = differences.iter().map(|one| one.1).sum::<Colour>() / differences.len().max(1) as f32;
        let tamed =
            |from_mean: Colour| from_mean / (1.0 + from_mean.norm_squared() / (MOST_SHADE * MOST_SHADE)).powf(0.75);
        Self::new(size, spacing, differences.into_iter().map(|(at, one)| (at, (mean + tamed(one - mean)).push(0.0))))
    }

    #[inline]
    pub fn at(&self, (x, y): (u32, u32)) -> Value {
        self.values.at(Point2::new(x, y).map(|along| (along as f32 + 0.5) / self.spacing - 0.5))
    }
}

fn stretched(pins: &Pins) -> Grid<Value> {
    let (width, height) = (pins.width, pins.height);
    if (width, height) == (1, 1) {
        return pins.alike(|at| pins[at].0 / pins[at].1.max(1.0));
    }
    let sum = |x, y| children(pins, x, y).into_iter().fold((Value::zeros(), 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    let coarse = stretched(&Pins::par_from_fn(width.div_ceil(2), height.div_ceil(2), sum));
    let pinned = |x, y| Some(pins[(x, y)]).filter(|pin| pin.1 > 0.0).map(|(sum, count)| sum / count);
    let start = Grid::par_from_fn(width, height, |x, y| {
        pinned(x, y).unwrap_or_else(|| coarse.at(Point2::new(x, y).map(|along| along as f32 / 2.0 - 0.25)))
    });
    (0..RELAXATIONS).fold(start, |values, _| {
        Grid::par_from_fn(width, height, |x, y| {
            pinned(x, y).unwrap_or_else(|| {
                let across = values[(x.saturating_sub(1), y)] + values[((x + 1).min(width - 1), y)];
                (across + values[(x, y.saturating_sub(1))] + values[(x, (y + 1).min(height - 1))]) / 4.0
            })
        })
    })
}
