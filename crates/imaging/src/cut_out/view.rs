//! The small copy of a photograph that the cut-out is decided on.

use crate::grid::{Colour, Grid};
use crate::{Mask, Picture, shrunk};

const WORKING_PIXELS: f64 = 400_000.0;
/// Stray light lifts every shadow, so colours dim towards this much below black.
const FLARE: f32 = 20.0;

pub struct View {
    pub colours: Grid<Colour>,
    /// The colours without their noise.
    pub smooth: Grid<Colour>,
    /// How much neighbouring pixels differ, against their brightness. It is high on threads and along any edge.
    pub roughness: Grid<f32>,
    /// Like the roughness, but blind to an even slope.
    pub unevenness: Grid<f32>,
    /// The roughness of areas alone, with that of single edges taken out.
    pub grain: Grid<f32>,
}

impl View {
    pub fn of(picture: &Picture) -> Self {
        let scale = (WORKING_PIXELS / (f64::from(picture.width()) * f64::from(picture.height()))).sqrt();
        let colours = Grid::of(&shrunk(picture, (f64::from(picture.width().max(picture.height())) * scale) as u32));
        let smooth = colours.blurred(1);
        let per_level = |at| 100.0 / (Colour::mean(&colours[at]) + 60.0);
        let steps = colours.alike(|(x, y)| {
            let (right, below) = ((x + 1).min(colours.width - 1), (y + 1).min(colours.height - 1));
            let step = |to| (colours[to] - colours[(x, y)]).norm();
            (step((right, y)) + step((x, below))) / 2.0 * per_level((x, y))
        });
        let roughness = steps.blurred(1);
        let grain = roughness.folded(3, f32::min).folded(3, f32::max);
        let unevenness = colours.alike(|at| (colours[at] - smooth[at]).norm() * per_level(at)).blurred(1);
        Self { colours, smooth, roughness, unevenness, grain }
    }

    pub fn area(&self) -> u64 {
        u64::from(self.colours.width) * u64::from(self.colours.height)
    }

    /// The pixels within this many of the frame.
    pub fn rim(&self, pixels: u32) -> Mask {
        let Grid { width, height, .. } = self.colours;
        self.colours.mask(|(x, y)| x.min(y).min(width - 1 - x).min(height - 1 - y) < pixels)
    }
}

/// How a colour differs from a ground.
#[derive(Clone, Copy)]
pub struct Difference {
    /// The light on the ground that comes nearest to it: below 1 in shadow.
    pub light: f32,
    /// What no change of light explains, in levels.
    pub tint: f32,
}

impl Difference {
    pub fn of(colour: Colour, ground: Colour) -> Self {
        let (colour, ground) = (colour.add_scalar(FLARE), ground.add_scalar(FLARE));
        let light = colour.dot(&ground) / ground.norm_squared();
        Self { light, tint: (colour - ground * light).norm() }
    }
}
