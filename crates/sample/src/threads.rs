//! One system of threads. Each keeps its own place, thickness and tone along its whole length.

use crate::noise::{Dice, cell_of};
use crate::{Spin, Yarn};

/// Threads set up beyond each side, for a picture's margin.
const SPARE: i64 = 48;
/// A power of two.
const RIPPLES: usize = 1024;

#[derive(Clone, Copy)]
pub struct Thread {
    /// How far, in spacings, the count has run ahead of a perfectly even one here.
    lead: f32,
    pub tone: f32,
    /// In spacings.
    pub radius: f32,
    /// Where its own slubs and fibres begin among the ripples.
    pub start: f32,
}

pub struct Threads {
    pub per_m: f64,
    /// The sine and cosine of the fibres' slant, which is positive for z.
    pub slant: (f32, f32),
    pub cover: f32,
    all: Vec<Thread>,
    ripples: Box<[f32; RIPPLES]>,
}

impl Threads {
    pub fn new(yarn: &Yarn, breadth_m: f64, irregularity: f64, has_selvedges: bool, dice: &mut Dice) -> Self {
        let (per_m, drift, batch) = (100.0 * yarn.threads_per_cm, dice.noise(), dice.noise());
        let count = breadth_m * per_m;
        let thread = |index: i64| {
            let at = index as f64;
            // The weft pulls the outermost threads together.
            let crowding = |inwards: f64| if has_selvedges { 2.5 * (-inwards.max(0.0) / 4.0).exp() } else { 0.0 };
            let uneven = dice.within(0.16) + 0.25 * drift.along(at / 3.3) + 0.6 * drift.along(at / 17.0 - 999.0);
            Thread {
                lead: (irregularity * uneven + crowding(count - at) - crowding(at)) as f32,
                tone: (1.0 + irregularity * (dice.within(0.16) + 0.06 * batch.along(at / 7.0))) as f32,
                radius: (0.5 * yarn.cover * (1.0 + irregularity * dice.within(0.2))) as f32,
                start: dice.between(0.0, RIPPLES as f64) as f32,
            }
        };
        let all = (-SPARE..count as i64 + SPARE).map(thread).collect();
        let slant = match yarn.spin {
            Spin::Z => yarn.twist_deg,
            Spin::S => -yarn.twist_deg,
            Spin::None => 0.0,
        };
        let ripples = Box::new(std::array::from_fn(|_| dice.within(1.0) as f32));
        Self { per_m, slant: (slant.to_radians() as f32).sin_cos(), cover: yarn.cover as f32, all, ripples }
    }

    #[inline]
    pub fn thread(&self, index: i64) -> Thread {
        self.all[(index + SPARE).clamp(0, self.all.len() as i64 - 1) as usize]
    }

    /// How many threads lie before a place: thread `n` is between `n` and `n + 1`.
    #[inline]
    pub fn count_at(&self, across_m: f64) -> f64 {
        let even = across_m * self.per_m;
        let (index, share) = cell_of(even);
        let (here, next) = (self.thread(index).lead, self.thread(index + 1).lead);
        even + f64::from(here + (next - here) * share as f32)
    }

    /// From -1 to 1, with features about 1 long. It is quicker than `Noise`, and repeats.
    #[inline]
    pub fn ripple(&self, place: f32) -> f32 {
        // Truncating is flooring for all but the few places before the first repeat, which are out of sight.
        let place = place + RIPPLES as f32;
        let index = place as i32;
        let (here, next) =
            (self.ripples[index as usize % RIPPLES], self.ripples[(index as usize).wrapping_add(1) % RIPPLES]);
        here + (next - here) * (place - index as f32)
    }
}
