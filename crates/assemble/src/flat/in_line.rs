//! Pieces that the same threads run through, though what lay between them is lost.

use std::collections::HashSet;

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::face::Face;
use super::fingerprint::Agreement;
use super::motion::{Motion, Planar, cross, dot, in_space};
use super::pair::Pair;
use super::sides::Pairing;
use crate::InLine;
use crate::join::probability;
use crate::network::log;

/// The clear length left between the two, in units. It is only for showing them.
const CLEARANCE: f32 = 20.0;
/// Each piece is compared with so many, the most like it.
const PARTNERS: usize = 48;
/// A logistic fit to the lines of 170 generated finds: a constant, and slopes by the logarithms of the lead, of the lead
/// over other turns and of the width, and by how well the grain suits.
const WEIGHTS: [f32; 5] = [-13.84, 2.44, 0.96, 1.69, 2.62];
/// A line that matches as well at another turn is an even bet at best. This is the most log odds for each deviation of lead.
const MOST_BY_TURNS: f32 = 2.5;
const LEAST_LEAD: f32 = 0.7;
/// How far threads may stray from a straight line through two neighbours.
const WANDER: f32 = 12.0;
/// Fewer shared threads than this width holds may agree by chance.
const LEAST_WIDTH: f32 = 25.0;

impl FlatMatcher {
    pub(super) fn follow_threads(&self, progress: &Progress) -> Result<Vec<InLine>, Cancelled> {
        progress.report("Following threads", 0.0)?;
        let of_piece = |piece| progress.check().map(|()| self.most_alike(piece, PARTNERS));
        let mut pairings = (0..self.sides.len()).into_par_iter().map(of_piece).collect::<Result<Vec<_>, _>>()?.concat();
        pairings.sort_unstable();
        pairings.dedup();
        let found = pairings.into_par_iter().map(|pairing| progress.check().map(|()| self.lined_up(pairing)));
        let mut found: Vec<_> = found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        found.sort_by(|one, other| other.probability.total_cmp(&one.probability));
        // Threads agree as well with one piece turned over, end for end, so only the likelier way is kept.
        let mut offered = HashSet::new();
        found.retain(|line| offered.insert([line.a, line.b]));
        Ok(found)
    }

    fn lined_up(&self, pairing: Pairing) -> Option<InLine> {
        let (pair, frame) = (self.pair(pairing), pairing.sides(&self.sides)[0].piece_from_face);
        let Line { agreement, along, turn, lead_over_turns } = Line::of(&pair).filter(Line::is_plausible)?;
        let measures = [1.0, agreement.lead.ln(), log(lead_over_turns, 0.3), agreement.width.ln(), pair.suits(turn)];
        let evidence: f32 = measures.iter().zip(WEIGHTS).map(|(measure, weight)| measure * weight).sum();
        let log_odds = evidence.min(MOST_BY_TURNS * lead_over_turns) + self.condition.prior(pairing) - self.crowding();
        let reach = |face: &Face, way| face.rim.points.iter().map(|point| dot(point.place, way)).fold(0.0, f32::max);
        let apart = reach(pair.a, along) + reach(pair.b, -along * turn.conj()) + CLEARANCE;
        let a_from_b = self.pose(pairing, Motion { turn, shift: along * Planar::new(apart, agreement.slide) });
        let [a, b] = pairing.pieces;
        (log_odds > 0.0).then(|| InLine {
            a,
            b,
            a_from_b,
            along: frame * in_space(along),
            probability: probability(log_odds.into()),
        })
    }
}

/// The best way of laying two pieces' threads in line.
#[derive(Clone, Copy)]
pub struct Line {
    /// Its slide is from where the two centres lie on one thread.
    agreement: Agreement,
    along: Planar,
    turn: Planar,
    /// In standard deviations. One stripe matches as well backwards as forwards, and a run of threads does not.
    lead_over_turns: f32,
}

impl Line {
    pub fn of(pair: &Pair) -> Option<Self> {
        let mut tried = Vec::new();
        for (ours, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (along, prints) = (pair.a.grain[ours], [&pair.a.fingerprints[ours], &pair.b.fingerprints[theirs]]);
            let turn = along * pair.b.grain[theirs].conj();
            for turn in [turn, -turn].into_iter().filter(|&turn| pair.all_but_best_suits(turn)) {
                let (motion, reach) = (Motion { turn, shift: Planar::ZERO }, (pair.a.radius + pair.b.radius) * 0.65);
                tried.push((prints[0].against(prints[1], motion, Planar::ZERO, reach, 0), along, turn));
            }
        }
        tried.sort_by(|one, other| one.0.lead.total_cmp(&other.0.lead));
        let (agreement, along, turn) = tried.pop()?;
        let rival = tried.iter().map(|one| one.0.certainty).fold(0.0, f32::max);
        Some(Self { agreement, along, turn, lead_over_turns: (agreement.certainty - rival).max(0.0) })
    }

    pub fn is_plausible(&self) -> bool {
        self.agreement.lead > LEAST_LEAD && self.agreement.width >= LEAST_WIDTH
    }

    /// Whether a pose keeps a place on `b` near the threads that the line puts it on.
    pub fn suits(&self, a_from_b: Motion, place: Planar) -> bool {
        let off = cross(self.along, a_from_b * place - self.turn * place) - self.agreement.slide;
        dot(self.turn, a_from_b.turn) > 0.975 && off.abs() < WANDER
    }
}
