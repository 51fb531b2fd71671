//! Weighs everything that is known of a seam.

use std::sync::{Arc, LazyLock};

use super::FlatMatcher;
use super::continuity::{Continuity, SURE_THREADS};
use super::fit::{Aim, Seat};
use super::pair::Pair;
use super::propose::Candidate;
use super::shape::{self, Touches};
use super::sides::Pairing;
use super::tally::{Tally, sorted};
use crate::network::{Network, Profile, log};
use crate::{Cue, CueKind};

/// The networks learnt on finds of about this many pieces. In a larger one any given pair is less likely to join, though
/// not in proportion, since it also holds more cloths to tell apart.
const USUAL_COUNT: f32 = 14.0;
const CROWDING: f32 = 0.7;
/// The sieve's log odds for an outline that says nothing, and how much higher they are for one that is beyond doubt.
const IDLE_OUTLINE: f32 = -5.0;
const OUTLINE_SPAN: f32 = 8.0;
/// The sieve looks at the grain too, which gives cloth with clear threads about this much.
const GRAIN_IN_OUTLINE: f32 = 1.0;
/// However well threads match, they only put two pieces in line, as many others are that do not touch.
const MOST_FROM_THREADS: f32 = 5.5;
/// A seam's gap is expected this far from the find's towards its own.
const OWN_GAP_SHARE: f32 = 0.4;

/// `cargo run --release --workspace --example train_flat` makes the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Scorers {
    /// Looks at outline, grain and colour.
    pub sieve: Network,
    /// Looks at everything.
    pub judge: Network,
    /// Tells the gap of a true join, as a share of the widest.
    pub gauge: Network,
}

impl Scorers {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Scorers>> = LazyLock::new(|| {
            let texts = [
                include_str!("../../../../assets/scorers/flat-sieve.txt"),
                include_str!("../../../../assets/scorers/flat-judge.txt"),
                include_str!("../../../../assets/scorers/flat-gauge.txt"),
            ];
            let [sieve, judge, gauge] = texts.map(|text| Network::parse(text).unwrap_or_default());
            Arc::new(Scorers { sieve, judge, gauge })
        });
        BUILT_IN.clone()
    }
}

pub struct Judged {
    pub seat: Seat,
    pub features: Vec<f32>,
    pub profile: Profile,
    pub cues: Vec<Cue>,
    /// From 0 to 1.
    pub straightness: f32,
}

impl FlatMatcher {
    pub(super) fn outline_features(&self, pairing: Pairing, pair: &Pair, seat: &Seat, touches: &Touches) -> Vec<f32> {
        let mut features = Vec::with_capacity(self.scorers.judge.inputs());
        shape::features(pair, seat, touches, &mut features);
        pair.features(seat.a_from_b.turn, &mut features);
        let likeness = pair.likeness();
        features.extend(sorted(pairing.pieces.map(|piece| likeness - self.kinships[piece])));
        features.push(pair.a.area.min(pair.b.area).ln());
        features
    }

    /// Fits a seat to the find's gap, lets lines and threads pull it into step, and scores it.
    pub(super) fn judged(&self, pairing: Pairing, pair: &Pair, seat: Seat, slack: f32) -> Option<Candidate<Judged>> {
        let gap = self.condition.gap;
        let expected = gap + OWN_GAP_SHARE * (seat.gap - gap);
        let aim = Aim { gap: expected, gap_deviation: 0.4 + 0.2 * expected, slack, pulls: &[] };
        let mut seat = seat.fitted(pair, aim)?.polished(pair, aim);
        let mut touches = seat.touches(pair);
        let mut continuity = Continuity::of(pair, &seat, &touches);
        let mut pulled = 0.0;
        if !continuity.pulls.is_empty() {
            let (aim, before, middle) =
                (Aim { slack: 0.0, pulls: &continuity.pulls, ..aim }, seat.a_from_b, seat.middle(pair));
            seat = seat.fitted(pair, aim)?.polished(pair, aim);
            pulled = super::motion::length(seat.a_from_b * middle - before * middle);
            touches = seat.touches(pair);
            continuity = Continuity::of(pair, &seat, &touches);
        }

        let mut features = self.outline_features(pairing, pair, &seat, &touches);
        let outline_log_odds = self.scorers.sieve.log_odds(&features);
        features.extend(&continuity.features);
        features.extend(self.condition.features);
        features.extend([log(gap, 0.5), log(seat.gap, 1.0) - log(gap, 1.0), pulled]);
        features.push(log(shape::misfit(&touches), 0.1) - self.condition.features[0]);

        let relief = relief(pair, &seat, &touches);
        let profile = super::profile::profile(pair, &seat, &touches);
        let mut log_odds = self.scorers.judge.log_odds_along(&features, &profile);
        if continuity.threads > SURE_THREADS {
            log_odds = log_odds.min(outline_log_odds + MOST_FROM_THREADS);
        }
        log_odds += relief.map_or(0.0, |relief| relief.1);
        log_odds += self.condition.prior(pairing) - self.crowding();
        let strengths = [
            (CueKind::Outline, Some((outline_log_odds - IDLE_OUTLINE) / OUTLINE_SPAN)),
            (CueKind::Colour, Some(continuity.colour)),
            (CueKind::Motif, Some(((continuity.motif - 1.5) / 3.0).max(0.0))),
            (CueKind::Grain, Some(pair.suits(seat.a_from_b.turn) / 1.2)),
            (CueKind::Threads, Some(threads_strength(continuity.threads))),
            (CueKind::Relief, relief.map(|relief| relief.0)),
        ];
        let cue = |(kind, strength): (_, Option<f32>)| Some(Cue { kind, strength: strength?.clamp(-1.0, 1.0) });
        let cues = strengths.into_iter().filter_map(cue).collect();
        Some(Candidate {
            pairing,
            seat: Judged { straightness: shape::straightness(pair, &seat, &touches), seat, features, profile, cues },
            log_odds,
        })
    }

    /// What the size of the find takes from the log odds of any one join.
    pub(super) fn crowding(&self) -> f32 {
        crowding_among(self.sides.len())
    }
}

pub fn crowding_among(count: usize) -> f32 {
    CROWDING * (count.max(4) as f32 / USUAL_COUNT).ln()
}

/// For a join whose threads agree, the log odds that it would have without them, read back from its cues.
pub fn most_without_threads(cues: &[Cue]) -> f64 {
    match rests_on_threads(cues) {
        true => f64::from(IDLE_OUTLINE + OUTLINE_SPAN * strength_of(cues, CueKind::Outline) - GRAIN_IN_OUTLINE),
        false => f64::INFINITY,
    }
}

pub fn rests_on_threads(cues: &[Cue]) -> bool {
    strength_of(cues, CueKind::Threads) > threads_strength(SURE_THREADS)
}

pub fn strength_of(cues: &[Cue], kind: CueKind) -> f32 {
    cues.iter().find(|cue| cue.kind == kind).map_or(0.0, |cue| cue.strength)
}

fn threads_strength(certainty: f32) -> f32 {
    ((certainty - 3.0) / 4.0).max(0.0)
}

/// The correlation of the relief's normals across the seam, and the log odds that it adds. Creases made before the cloth
/// was torn run on and later ones do not, so agreement counts for much and disagreement for little.
fn relief(pair: &Pair, seat: &Seat, touches: &Touches) -> Option<(f32, f32)> {
    /// The correlation where creases run on, how often they do, and the length of seam that is one sample of it.
    const RUNNING_ON: f32 = 0.6;
    const SHARE: f32 = 0.3;
    const SAMPLE_LENGTH: f32 = 8.0;
    if !(pair.a.has_relief && pair.b.has_relief) {
        return None;
    }
    let mut slopes = Tally::EMPTY;
    for (index, touch) in touches {
        let (ours, theirs) = (pair.a.look(touch.on_a).slope, pair.b.look(*index).slope * seat.a_from_b.turn);
        slopes.add([ours.re, ours.im], [theirs.re, theirs.im], pair.b.rim.step);
    }
    let (correlation, unexplained) = (slopes.centred().correlation(), 1.0 - RUNNING_ON * RUNNING_ON);
    let each = RUNNING_ON * (correlation - RUNNING_ON) / unexplained - 0.5 * unexplained.ln();
    Some((correlation, (1.0 - SHARE + SHARE * (each * slopes.weight / SAMPLE_LENGTH).min(6.0).exp()).ln()))
}
