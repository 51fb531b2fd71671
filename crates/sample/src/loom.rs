//! What woven threads look like at a given pixel size.

use nalgebra::{Point2, Vector2, vector};

use crate::design::Design;
use crate::noise::{Dice, cell_of};
use crate::threads::Threads;
use crate::weave::TAPESTRY_WARP_THINNING;
use crate::{Binding, Colour, Side, Weave};

/// What is seen between the threads, as a share of their colour.
const GAP_SHADE: f32 = 0.3;
const FIBRES_A_DIAMETER: f32 = 6.0;
/// The length of a thick or thin place, in crossings.
const SLUB: f32 = 6.0;

pub struct Loom {
    pub weave: Weave,
    /// Warp, then weft.
    systems: [Threads; 2],
}

/// Draws a loom's work, and remembers the crossing that it drew last.
#[derive(Clone)]
pub struct Shuttle<'a> {
    loom: &'a Loom,
    design: &'a Design,
    is_back: bool,
    /// Across the warp, then across the weft.
    light: [f32; 2],
    spacing_px: [f32; 2],
    /// How much is seen of each system's threads and of its fibres. What is too fine fades, and does not alias.
    clarity: [f32; 2],
    fibre_clarity: [f32; 2],
    crossing: [i64; 2],
    dyes: [Colour; 2],
    /// For each system, whether its thread is on top at the last crossing, at this one, and at the next.
    lifts: [[f32; 3]; 2],
}

impl Loom {
    pub fn new(weave: Weave, size_m: Vector2<f64>, has_selvedges: bool, dice: &mut Dice) -> Self {
        let warp = Threads::new(&weave.warp, size_m.x, weave.irregularity, has_selvedges, dice);
        Self { weave, systems: [warp, Threads::new(&weave.weft, size_m.y, weave.irregularity, false, dice)] }
    }

    /// `light` points towards the lamp, and is longer the lower the lamp is.
    pub fn shuttle<'a>(&'a self, design: &'a Design, pixel_m: f64, side: Side, light: Vector2<f32>) -> Shuttle<'a> {
        let mut spacing_px = [0, 1].map(|at| (1.0 / (self.systems[at].per_m * pixel_m)) as f32);
        if self.weave.binding == Binding::Tapestry {
            spacing_px[1] *= 2.0;
        }
        let fibre_px = [0, 1].map(|at| spacing_px[at] * self.systems[at].cover / FIBRES_A_DIAMETER);
        Shuttle {
            loom: self,
            design,
            is_back: side == Side::Back,
            light: light.into(),
            spacing_px,
            clarity: spacing_px.map(|pixels| (pixels - 1.5).clamp(0.0, 1.0)),
            fibre_clarity: fibre_px.map(|pixels| (1.5 * pixels - 0.6).clamp(0.0, 1.0)),
            crossing: [i64::MIN; 2],
            dyes: [Colour::zeros(); 2],
            lifts: [[0.0; 3]; 2],
        }
    }
}

impl Shuttle<'_> {
    /// Whether threads that show are so fine that one sample a pixel would give moiré.
    pub fn needs_more_samples(&self) -> bool {
        self.spacing_px.iter().any(|pixels| (1.5..4.0).contains(pixels))
    }

    /// The colour at a place, and how much of the pixel is cloth. `soundness` runs from 0 at the tips of a frayed edge
    /// to 1 where no thread is lost.
    pub fn look(&mut self, woven: &Point2<f64>, soundness: f32) -> (Colour, f32) {
        let [warp, weft] = &self.loom.systems;
        let counts = [warp.count_at(woven.x), weft.count_at(woven.y)];
        let (column, across) = cell_of(counts[0]);
        if self.loom.weave.binding == Binding::Tapestry {
            return self.bead(counts, column, across as f32 - 0.5, soundness);
        }
        let (row, up) = cell_of(counts[1]);
        self.move_to([column, row]);
        let offsets = [across as f32 - 0.5, up as f32 - 0.5];
        let clarity = self.clarity[0].min(self.clarity[1]);
        let [(warp, warp_cover), (weft, weft_cover)] = [0, 1].map(|system| {
            let ([last, here, next], along) = (self.lifts[system], offsets[1 - system]);
            let lift = here + (if along < 0.0 { last } else { next } - here) * 2.0 * along * along;
            let (shade, cover) = self.strand(system, offsets[system], counts[1 - system] as f32, soundness);
            (self.dyes[system] * shade * (0.88 + 0.4 * clarity * (lift - 0.7)), cover)
        });
        let both = warp_cover * weft_cover;
        let warp_on_top = both * (0.5 + clarity * (self.lifts[0][1] - 0.5));
        let cover = warp_cover + weft_cover - both;
        let threads = warp * (warp_cover - both + warp_on_top) + weft * (weft_cover - warp_on_top);
        let filled = ((soundness - 0.6) / 0.4).clamp(0.0, 1.0) * (1.0 - cover);
        ((threads + self.dyes[1] * GAP_SHADE * filled) / (cover + filled).max(1e-3), cover + filled)
    }

    /// In tapestry each weft thread shows on every other rib, where it spreads over its neighbours.
    fn bead(&mut self, counts: [f64; 2], column: i64, across: f32, soundness: f32) -> (Colour, f32) {
        let shed = (column + i64::from(!self.is_back)) & 1;
        let (pair, up) = cell_of((counts[1] + 0.5 - shed as f64) / 2.0);
        self.move_to([column, 2 * pair + shed]);
        let (shade, cover) = self.strand(1, up as f32 - 0.5, counts[0] as f32, soundness);
        let rib = 0.92 + self.clarity[0] * (0.12 - 1.5 * across * across + 0.6 * self.light[0] * across);
        if cover == 0.0 && soundness < 1.0 {
            let (shade, cover) =
                self.strand(0, TAPESTRY_WARP_THINNING as f32 * across, counts[1] as f32 / 3.0, 2.0 * soundness);
            return (self.dyes[0] * shade, cover);
        }
        (self.dyes[1] * rib * (GAP_SHADE + (shade - GAP_SHADE) * (0.4 + 0.6 * cover)), 1.0)
    }

    #[inline(always)]
    fn move_to(&mut self, crossing: [i64; 2]) {
        if crossing != self.crossing {
            self.take_up(crossing);
        }
    }

    fn take_up(&mut self, crossing: [i64; 2]) {
        let (weave, [column, row]) = (&self.loom.weave, crossing);
        let [x, y] = [0, 1].map(|at| (crossing[at] as f64 + 0.5) / self.loom.systems[at].per_m);
        let warp_up = |column: i64, row| {
            f32::from(weave.binding.is_warp_up(if weave.is_mirrored { -column } else { column }, row) != self.is_back)
        };
        self.lifts = [
            [-1, 0, 1].map(|step| warp_up(column, row + step)),
            [-1, 0, 1].map(|step| 1.0 - warp_up(column + step, row)),
        ];
        (self.crossing, self.dyes) = (crossing, self.design.dyes(&vector![x, y].into()));
    }

    /// A thread's brightness and cover, at `across` spacings from its middle and `along` crossings from its end.
    #[inline(always)]
    fn strand(&self, system: usize, across: f32, along: f32, soundness: f32) -> (f32, f32) {
        let threads = &self.loom.systems[system];
        let (thread, clarity) = (threads.thread(self.crossing[system]), self.clarity[system]);
        if soundness < 1.0 && soundness < 0.5 + 0.5 * threads.ripple(thread.start - along / 40.0) {
            return (0.0, 0.0);
        }
        let slub = self.loom.weave.irregularity as f32 * threads.ripple(thread.start + along / SLUB);
        let radius = thread.radius * (1.0 + 0.18 * slub);
        let sharp = ((radius - across.abs()) * self.spacing_px[system] + 0.5).clamp(0.0, 1.0);
        let side = (across / radius).clamp(-1.0, 1.0);
        let mut relief = 0.11 - 0.33 * side * side + 0.3 * self.light[system] * side;
        if self.fibre_clarity[system] > 0.0 {
            // The weft's right hand is down the cloth; and a thread seen from behind keeps its spin.
            let rightwards = if (system == 1) == self.is_back { across } else { -across };
            let along = along * self.spacing_px[1 - system] / self.spacing_px[system];
            let fibre = (rightwards * threads.slant.1 - along * threads.slant.0) * FIBRES_A_DIAMETER / threads.cover;
            relief += 0.16 * self.fibre_clarity[system] * threads.ripple(fibre.abs() + thread.start);
        }
        let tone = 1.0 + (thread.tone - 1.0 + 0.08 * slub) * self.spacing_px[system].min(1.0).powi(2);
        (tone * (1.06 + clarity * relief), threads.cover + clarity * (sharp - threads.cover))
    }
}
