//! What the networks see, for training them on finds whose answer is known.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::fit::{Seat, WIDEST_GAP};
use super::propose::{Effort, fits};
use super::sides::Pairing;
use crate::Join;

pub struct Lesson {
    /// Its probability is the judge's, before the size of the find is allowed for.
    pub join: Join,
    pub inputs: Vec<f32>,
    pub gap: f64,
    /// What the gauge gives the gap as a share of.
    pub widest_gap: f64,
    pairing: Pairing,
    seat: Seat,
}

impl FlatMatcher {
    pub fn lessons_for_sieve(&self, progress: &Progress) -> Result<Vec<Lesson>, Cancelled> {
        let pairings =
            self.shortlist(&(0..self.sides.len()).collect::<Vec<_>>(), super::shortlist::PARTNERS, progress)?;
        let lessons = pairings.into_par_iter().flat_map_iter(|pairing| {
            let pair = self.pair(pairing);
            let lesson = |seat: Seat| {
                self.lesson(pairing, &seat, 0.0, self.outline_features(pairing, &pair, &seat, &seat.touches(&pair)))
            };
            fits(&pair, Effort::USUAL, None, |_| true).into_iter().map(lesson).collect::<Vec<_>>()
        });
        Ok(lessons.collect())
    }

    /// From a lesson for the sieve that was right.
    pub fn lesson_for_gauge(&self, Lesson { pairing, seat, .. }: &Lesson) -> Option<Lesson> {
        let pair = self.pair(*pairing);
        let seat = Self::freed(&pair, seat)?;
        Some(self.lesson(*pairing, &seat, 0.0, self.outline_features(*pairing, &pair, &seat, &seat.touches(&pair))))
    }

    pub fn lessons_for_judge(&self, progress: &Progress) -> Result<Vec<Lesson>, Cancelled> {
        let all = self.candidates(Effort::USUAL, progress)?.into_iter();
        Ok(all
            .map(|one| self.lesson(one.pairing, &one.seat.seat, one.log_odds + self.crowding(), one.seat.features))
            .collect())
    }

    fn lesson(&self, pairing: Pairing, seat: &Seat, log_odds: f32, inputs: Vec<f32>) -> Lesson {
        let [gap, widest_gap] = [seat.gap, WIDEST_GAP].map(|gap| f64::from(gap) * self.unit);
        Lesson {
            join: self.join(pairing, seat, log_odds, vec![]),
            inputs,
            gap,
            widest_gap,
            pairing,
            seat: seat.clone(),
        }
    }
}
