//! What the networks see, for training them on finds whose answer is known.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::fit::Seat;
use super::propose::fits;
use super::sides::Pairing;
use crate::Join;

pub struct Lesson {
    /// Its probability is the judge's, before the size of the find is allowed for.
    pub join: Join,
    pub inputs: Vec<f32>,
}

impl FlatMatcher {
    pub fn lessons_for_sieve(&self, progress: &Progress) -> Result<Vec<Lesson>, Cancelled> {
        let pairings = self.shortlist(&(0..self.sides.len()).collect::<Vec<_>>(), progress)?;
        let lessons = pairings.into_par_iter().flat_map_iter(|pairing| {
            let pair = self.pair(pairing);
            let lesson = |seat: Seat| {
                self.lesson(pairing, &seat, 0.0, self.outline_features(pairing, &pair, &seat, &seat.touches(&pair)))
            };
            fits(&pair, |_| true).into_iter().map(lesson).collect::<Vec<_>>()
        });
        Ok(lessons.collect())
    }

    pub fn lessons_for_judge(&self, progress: &Progress) -> Result<Vec<Lesson>, Cancelled> {
        let all = self.candidates(progress)?.into_iter();
        Ok(all
            .map(|one| self.lesson(one.pairing, &one.seat.seat, one.log_odds + self.crowding(), one.seat.features))
            .collect())
    }

    fn lesson(&self, pairing: Pairing, seat: &Seat, log_odds: f32, inputs: Vec<f32>) -> Lesson {
        Lesson { join: self.join(pairing, seat, log_odds, vec![]), inputs }
    }
}
