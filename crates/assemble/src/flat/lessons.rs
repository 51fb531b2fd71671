//! What the networks see, for training them on finds whose answer is known.

use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::fit::{Seat, WIDEST_GAP};
use super::propose::{Candidate, Effort, fits};
use super::sides::Pairing;
use crate::Join;
use crate::network::Profile;

pub struct Lesson {
    /// Its probability is the last scorer's that saw it, before the size of the find is allowed for.
    pub join: Join,
    pub inputs: Vec<f32>,
    pub profile: Profile,
    pub gap: f64,
    /// What the gauge gives the gap as a share of.
    pub widest_gap: f64,
    pairing: Pairing,
    seat: Seat,
}

impl FlatMatcher {
    /// Every fit of two pieces, both face up.
    pub fn lessons_for_sieve(&self, pieces: [usize; 2]) -> Vec<Lesson> {
        let pairing = Pairing { pieces, backs: [false; 2] };
        let pair = self.pair(pairing);
        let lesson = |seat: Seat| {
            self.lesson(pairing, &seat, 0.0, self.outline_features(pairing, &pair, &seat, &seat.touches(&pair)))
        };
        fits(&pair, Effort::USUAL, None, |_| true).into_iter().map(lesson).collect()
    }

    /// From a lesson for the sieve that was right.
    pub fn lesson_for_gauge(&self, Lesson { pairing, seat, .. }: &Lesson) -> Option<Lesson> {
        let pair = self.pair(*pairing);
        let seat = Self::freed(&pair, seat)?;
        Some(self.lesson(*pairing, &seat, 0.0, self.outline_features(*pairing, &pair, &seat, &seat.touches(&pair))))
    }

    /// The fits of two pieces that pass the sieve. They have no inputs yet.
    pub fn sifted(&self, pieces: [usize; 2], progress: &Progress) -> Result<Vec<Lesson>, Cancelled> {
        let sifted = self.sift(&[Pairing { pieces, backs: [false; 2] }], Effort::THOROUGH, progress)?;
        Ok(sifted.iter().map(|one| self.lesson(one.pairing, &one.seat, one.log_odds, vec![])).collect())
    }

    /// From a fit that passed the sieve.
    pub fn lesson_for_judge(&self, Lesson { pairing, seat, .. }: &Lesson) -> Option<Lesson> {
        let Candidate { seat: judged, log_odds, .. } =
            self.judged(*pairing, &self.pair(*pairing), seat.clone(), 0.0)?;
        let lesson = self.lesson(*pairing, &judged.seat, log_odds + self.crowding(), judged.features);
        Some(Lesson { profile: judged.profile, ..lesson })
    }

    fn lesson(&self, pairing: Pairing, seat: &Seat, log_odds: f32, inputs: Vec<f32>) -> Lesson {
        let [gap, widest_gap] = [seat.gap, WIDEST_GAP].map(|gap| f64::from(gap) * self.unit);
        Lesson {
            join: self.join(pairing, seat, log_odds, vec![]),
            inputs,
            profile: Profile::default(),
            gap,
            widest_gap,
            pairing,
            seat: seat.clone(),
        }
    }
}
