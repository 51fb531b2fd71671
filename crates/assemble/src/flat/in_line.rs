//! Pieces that the same threads run through, though what lay between them is lost.

use nalgebra::Vector3;
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::FlatMatcher;
use super::face::Face;
use super::fingerprint::Agreement;
use super::motion::{Motion, Planar, cross, dot, in_space};
use super::pair::Pair;
use super::sides::Pairing;
use crate::Pose;
use crate::join::probability;

/// The clear length left between the two, in units. It is only for showing them.
const CLEARANCE: f32 = 20.0;
/// Each piece is compared with so many, the most like it.
const PARTNERS: usize = 48;
/// The log odds are this slope times how far the match leads every other offset, beyond an even-odds lead.
const LEAD_SLOPE: f32 = 2.5;
const EVEN_LEAD: f32 = 2.4;
const LEAST_LEAD: f32 = 0.7;
/// How far threads may stray from a straight line through two neighbours.
const WANDER: f32 = 12.0;
/// Fewer shared threads than this width holds may agree by chance.
const LEAST_WIDTH: f32 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InLine {
    pub a: usize,
    pub b: usize,
    /// It puts the shared threads in line. How far apart the pieces lie along them, and which comes first, is unknown.
    pub a_from_b: Pose,
    /// The way those threads run, in `a`'s frame.
    pub along: Vector3<f64>,
    pub probability: f64,
}

impl FlatMatcher {
    /// The likeliest first. Pieces that touch share threads too, and are among them.
    pub fn in_line(&self, progress: &Progress) -> Result<Vec<InLine>, Cancelled> {
        progress.report("Following threads", 0.0)?;
        let of_piece = |piece| progress.check().map(|()| self.most_alike(piece, PARTNERS));
        let mut pairings = (0..self.sides.len()).into_par_iter().map(of_piece).collect::<Result<Vec<_>, _>>()?.concat();
        pairings.sort_unstable();
        pairings.dedup();
        let found = pairings.into_par_iter().map(|pairing| progress.check().map(|()| self.lined_up(pairing)));
        let mut found: Vec<_> = found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        found.sort_by(|one, other| other.probability.total_cmp(&one.probability));
        Ok(found)
    }

    fn lined_up(&self, pairing: Pairing) -> Option<InLine> {
        let (pair, frame) = (self.pair(pairing), pairing.sides(&self.sides)[0].piece_from_face);
        let Line { agreement, along, turn } = Line::of(&pair).filter(Line::is_plausible)?;
        let log_odds = LEAD_SLOPE * (agreement.lead - EVEN_LEAD) + self.condition.prior(pairing) - self.crowding();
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
}

impl Line {
    pub fn of(pair: &Pair) -> Option<Self> {
        let mut tried = Vec::new();
        for (ours, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (along, prints) = (pair.a.grain[ours], [&pair.a.fingerprints[ours], &pair.b.fingerprints[theirs]]);
            let turn = along * pair.b.grain[theirs].conj();
            for turn in [turn, -turn].into_iter().filter(|&turn| pair.all_but_best_suits(turn)) {
                let (motion, reach) = (Motion { turn, shift: Planar::ZERO }, (pair.a.radius + pair.b.radius) * 0.65);
                tried.push(Self {
                    agreement: prints[0].against(prints[1], motion, Planar::ZERO, reach, 0),
                    along,
                    turn,
                });
            }
        }
        tried.into_iter().max_by(|one, other| one.agreement.lead.total_cmp(&other.agreement.lead))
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
