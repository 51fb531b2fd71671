//! A hand that pulls at the cloth while it hangs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nalgebra::Point3;
use selvedge_pattern::Spot;

use super::fitting::Fitting;
use crate::DrapeError;
use crate::solver::{Solver, set_after};

/// After the hand has stopped, the cloth has this many frames in which to catch up, as long as it gains on it.
const MOST_CATCHING_UP: usize = 40;
/// In edges a frame.
const LEAST_GAIN: f32 = 0.02;

/// Clones are the same hand: one thread moves it while another drapes.
#[derive(Clone, Debug)]
pub struct Hand(Arc<Mutex<Grip>>);

#[derive(Clone, Copy, Debug)]
struct Grip {
    at: Point3<f64>,
    has_stopped: bool,
    leaves_a_pin: bool,
}

/// A hand, and where on the pattern it has taken hold.
#[derive(Clone, Copy, Debug)]
pub struct Tug<'a> {
    pub spot: Spot,
    pub hand: &'a Hand,
}

impl Hand {
    /// The drape goes on until it [lets go](Self::let_go) or the work is cancelled.
    pub fn new(at: Point3<f64>, leaves_a_pin: bool) -> Self {
        Self(Arc::new(Mutex::new(Grip { at, has_stopped: false, leaves_a_pin })))
    }

    pub fn move_to(&self, at: Point3<f64>) {
        let mut grip = self.grip();
        if !grip.has_stopped && at.coords.sum().is_finite() {
            grip.at = at;
        }
    }

    pub fn let_go(&self) {
        self.grip().has_stopped = true;
    }

    /// Once the drape is done: where the cloth was left pinned, which is as near to the hand as it would come.
    pub fn pin(&self) -> Option<Point3<f64>> {
        let grip = *self.grip();
        grip.leaves_a_pin.then_some(grip.at)
    }

    fn grip(&self) -> MutexGuard<'_, Grip> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Fitting<'_> {
    /// Draws the node that the garment is held by after the hand, until that lets go.
    pub fn tug(&mut self, solver: &mut Solver, hand: &Hand, node: u32) -> Result<(), DrapeError> {
        let (mut seconds, mut behind, mut late_frames) = (0.0, f32::MAX, 0);
        loop {
            let grip = *hand.grip();
            solver.conditions.hand = Some(grip.at.coords.cast());
            solver.conditions.set = set_after(seconds);
            seconds += self.hang(solver, seconds);
            let positions = solver.positions();
            let vertices = self.garment.unwelded(&positions);
            self.show("Tugging", 0.0, &vertices)?;
            self.check_held(&vertices)?;
            if grip.has_stopped {
                let held = positions[node as usize];
                let was = std::mem::replace(&mut behind, (held - grip.at.coords.cast()).norm());
                late_frames += 1;
                if late_frames == MOST_CATCHING_UP || was - behind < LEAST_GAIN * self.garment.edge() {
                    hand.grip().at = held.cast().into();
                    solver.conditions.hand = grip.leaves_a_pin.then_some(held);
                    return Ok(());
                }
            }
        }
    }
}
