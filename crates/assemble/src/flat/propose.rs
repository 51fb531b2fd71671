//! From pairs to proposals, dropping the hopeless at each step.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::fit::{Aim, Seat};
use super::in_line::Line;
use super::judge::Judged;
use super::pair::Pair;
use super::search::{Guess, all_guesses, keep_best};
use super::sides::Pairing;
use crate::ranking::{Quota, best_first, distinct};

#[derive(Clone, Copy)]
pub struct Effort {
    /// Guesses fitted for each gap and length of stretch.
    pub guesses: usize,
    /// Fits that a pair, and a piece, may send on to be judged.
    pub sifted: usize,
    pub judged: usize,
}

impl Effort {
    pub const USUAL: Self = Self { guesses: 5, sifted: 12, judged: 150 };
    /// For a find small enough to afford it.
    pub const THOROUGH: Self = Self { guesses: 11, sifted: 24, judged: 260 };
}

pub const PROPOSED_A_PIECE: usize = 40;

/// The sieve does not look at threads, so fits that line them up are let through by this much more.
const IN_LINE_LOG_ODDS: f32 = 4.0;

pub struct Candidate<S = Seat> {
    pub pairing: Pairing,
    pub seat: S,
    pub log_odds: f32,
}

impl FlatMatcher {
    /// Everything that passes the sieve, judged in full.
    pub(super) fn candidates(&self, effort: Effort, progress: &Progress) -> Result<Vec<Candidate<Judged>>, Cancelled> {
        progress.report("Shortlisting pairs", 0.0)?;
        let pairings =
            self.shortlist(&(0..self.sides.len()).collect::<Vec<_>>(), super::shortlist::PARTNERS, progress)?;
        let mut sifted = Vec::new();
        for (done, batch) in (0..).step_by(512).zip(pairings.chunks(512)) {
            progress.report("Matching edges", 0.15 + 0.6 * done as f32 / pairings.len() as f32)?;
            sifted.extend(self.sift(batch, effort, progress)?);
        }
        progress.report("Comparing motifs and threads", 0.75)?;
        let mut sifted = leaders(sifted, self.sides.len(), effort.judged);
        sifted.sort_by_key(|candidate| candidate.pairing);
        let judge = |of_pair: &[Candidate]| {
            progress.check()?;
            let (pairing, pair) = (of_pair[0].pairing, self.pair(of_pair[0].pairing));
            let judged =
                of_pair.iter().filter_map(|candidate| self.judged(pairing, &pair, candidate.seat.clone(), 0.0));
            Ok(distinct(by_log_odds(judged.collect()), usize::MAX, |one, other| {
                one.seat.seat.is_near(&other.seat.seat, &pair)
            }))
        };
        let judged = sifted.par_chunk_by(|one, other| one.pairing == other.pairing).map(judge);
        Ok(judged.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// The best few fits of each pair, by the quick network.
    pub(super) fn sift(
        &self,
        pairings: &[Pairing],
        effort: Effort,
        progress: &Progress,
    ) -> Result<Vec<Candidate>, Cancelled> {
        let best = |&pairing: &Pairing| {
            progress.check()?;
            let pair = self.pair(pairing);
            let line = self.condition.threads_tell().then(|| Line::of(&pair)).flatten().filter(Line::is_plausible);
            let score = |seat: Seat| {
                let log_odds =
                    self.scorers.sieve.log_odds(&self.outline_features(pairing, &pair, &seat, &seat.touches(&pair)));
                let is_in_line = line.is_some_and(|line| line.suits(seat.a_from_b, seat.middle(&pair)));
                Candidate {
                    pairing,
                    seat,
                    log_odds: log_odds + self.condition.prior(pairing) + f32::from(is_in_line) * IN_LINE_LOG_ODDS,
                }
            };
            let scored = fits(&pair, effort, line, |_| true).into_iter().map(score).collect();
            Ok(distinct(by_log_odds(scored), effort.sifted, |one, other| one.seat.is_near(&other.seat, &pair)))
        };
        Ok(pairings.par_iter().map(best).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}

/// The guesses that pass a test, and more that put the threads in line, each fitted with a gap of its own.
pub fn fits(pair: &Pair, effort: Effort, line: Option<Line>, passes: impl Fn(&Guess) -> bool) -> Vec<Seat> {
    let fit = |guess: &Guess| {
        let aim = Aim { gap: guess.gap, gap_deviation: 1.0 + 0.2 * guess.gap, slack: 0.3, pulls: &[] };
        Seat::guessed(pair, guess)?.fitted(pair, aim)
    };
    let (all, mut best) = (all_guesses(pair), Vec::new());
    keep_best(&all, effort.guesses, passes, &mut best);
    if let Some(line) = line {
        keep_best(&all, effort.guesses / 2, |guess| line.suits(guess.a_from_b, guess.middle), &mut best);
    }
    best.iter().filter_map(fit).collect()
}

fn by_log_odds<S>(all: Vec<Candidate<S>>) -> Vec<Candidate<S>> {
    best_first(all, |one| one.log_odds.into())
}

/// Those that are among the best few of either of their pieces, the best first.
pub fn leaders<S>(all: Vec<Candidate<S>>, pieces: usize, each: usize) -> Vec<Candidate<S>> {
    let mut quota = Quota::new(pieces, each);
    by_log_odds(all).into_iter().filter(|one| quota.admits(one.pairing.pieces)).collect()
}
