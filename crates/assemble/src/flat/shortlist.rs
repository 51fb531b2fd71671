//! Which pairs are worth a full search, in a find too large for all of them.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::search::{QUICK, guesses};
use super::sides::Pairing;

/// Each piece names so many partners.
pub const PARTNERS: usize = 72;
/// Only so many, the most like it, have their outlines glanced at.
const GLANCES: usize = 200;
/// A piece's likeness to its own cloth is judged against this many others.
const SAMPLE: usize = 64;

impl FlatMatcher {
    /// The pairs that any of these pieces asks for, in order.
    pub(super) fn shortlist(
        &self,
        pieces: &[usize],
        each: usize,
        progress: &Progress,
    ) -> Result<Vec<Pairing>, Cancelled> {
        let partners = |&piece: &usize| progress.check().map(|()| self.partners(piece, each));
        let mut all = pieces.par_iter().map(partners).collect::<Result<Vec<_>, _>>()?.concat();
        all.sort_unstable();
        all.dedup();
        Ok(all)
    }

    fn pairings_of(&self, piece: usize) -> Vec<Pairing> {
        let others = (0..self.sides.len()).filter(|&other| other != piece);
        others.flat_map(|other| Pairing::both_ways(&self.sides, piece, other)).collect()
    }

    /// Those likeliest to be of its cloth, whatever their outlines.
    pub(super) fn most_alike(&self, piece: usize, count: usize) -> Vec<Pairing> {
        best_of(self.pairings_of(piece), count, |pairing| self.pair(pairing).likeness() + self.condition.prior(pairing))
    }

    fn partners(&self, piece: usize, count: usize) -> Vec<Pairing> {
        let glance = |pairing| {
            let pair = self.pair(pairing);
            guesses(&pair, QUICK).iter().flatten().map(|guess| guess.score).fold(0.0, f32::max)
                + pair.likeness()
                + self.condition.prior(pairing)
        };
        best_of(self.most_alike(piece, GLANCES), count, glance)
    }

    /// How like a piece its own cloth seems to be: its likeness to the others that only a few of them exceed.
    pub(super) fn kinship(&self, piece: usize) -> f32 {
        let others = (0..self.sides.len()).filter(|&other| other != piece).step_by(self.sides.len().div_ceil(SAMPLE));
        let pairings = others.filter_map(|other| Pairing::of(&self.sides, piece, other, false));
        let mut all: Vec<_> = pairings.map(|pairing| self.pair(pairing).likeness()).collect();
        all.sort_by(|one, other| other.total_cmp(one));
        all.get((all.len() / 5).min(4)).copied().unwrap_or(0.0)
    }
}

fn best_of(all: Vec<Pairing>, count: usize, worth: impl Fn(Pairing) -> f32) -> Vec<Pairing> {
    if all.len() <= count {
        return all;
    }
    let mut all: Vec<_> = all.into_iter().map(|pairing| (worth(pairing), pairing)).collect();
    all.sort_by(|one, other| other.0.total_cmp(&one.0));
    all[..count].iter().map(|one| one.1).collect()
}
