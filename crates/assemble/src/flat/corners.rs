//! Guesses from corners. A plain seam has too little shape to be found by it, but often ends where both outlines turn.

use super::face::{Face, Mark};
use super::motion::{Motion, Planar, unit};
use super::pair::Pair;
use super::rim::Rim;
use super::search::{Guess, worth};
use super::tally::{Tally, norm};

/// In radians.
const LEAST_TURN: f32 = 0.5;
const MOST_CORNERS: usize = 14;
/// The stretch that is compared runs to the next corner, within these lengths.
const SHORTEST_LEG: f32 = 20.0;
const LONGEST_LEG: f32 = 70.0;
const SAMPLES: usize = 9;
const GAP: f32 = 3.0;
const NOISE: f32 = 1.0;

pub struct Corner {
    /// On the rim.
    at: isize,
    turn: f32,
    /// How far it is to the corner before, and to the one after.
    legs: [f32; 2],
}

pub fn corners(rim: &Rim, marks: &[Mark]) -> Vec<Corner> {
    let (turn, reach) = (|at: isize| super::curve::round(marks, at).corner, rim.steps(8.0));
    let is_corner = |&at: &isize| turn(at) > LEAST_TURN && (at - reach..=at + reach).all(|near| turn(near) <= turn(at));
    let mut all: Vec<_> = (0..rim.count()).filter(is_corner).collect();
    all.sort_by(|&one, &other| turn(other).total_cmp(&turn(one)));
    all.truncate(MOST_CORNERS);
    // A leg runs past any corner much blunter than its own.
    let leg = |at: isize, way: isize| {
        let rivals = all.iter().filter(|&&other| other != at && turn(other) > 0.7 * turn(at));
        rivals.map(|other| (way * (other - at)).rem_euclid(rim.count())).min().unwrap_or(rim.count() / 2) as f32
            * rim.step
    };
    all.iter().map(|&at| Corner { at, turn: turn(at), legs: [leg(at, -1), leg(at, 1)] }).collect()
}

/// Each corner against each, along either of their legs.
pub fn guesses(pair: &Pair) -> Vec<Guess> {
    let both = pair.a.corners.iter().flat_map(|ours| pair.b.corners.iter().map(move |theirs| [ours, theirs]));
    both.flat_map(|corners| [0, 1].map(|leg| guess(pair, corners, leg))).flatten().collect()
}

fn guess(pair: &Pair, [ours, theirs]: [&Corner; 2], leg: usize) -> Option<Guess> {
    let (legs, way) = ([ours.legs[1 - leg], theirs.legs[leg]], 2 * leg as isize - 1);
    let long = legs[0].min(legs[1]).clamp(SHORTEST_LEG, LONGEST_LEG);
    let stretch = |face: &Face, from: isize, way: isize| {
        let ahead = |sample: usize| 3.0 + (long - 6.0) * sample as f32 / (SAMPLES - 1) as f32;
        let indices: [_; SAMPLES] = std::array::from_fn(|sample| from + way * face.rim.steps(ahead(sample)));
        let places = indices.map(|index| face.rim.at(index).place + face.rim.at(index).normal * (GAP / 2.0));
        (indices, places, places.iter().sum::<Planar>() / SAMPLES as f32)
    };
    let ((on_a, ours_at, our_mean), (on_b, theirs_at, middle)) =
        (stretch(pair.a, ours.at, -way), stretch(pair.b, theirs.at, way));
    let turn = unit(ours_at.iter().zip(&theirs_at).map(|(a, b)| (a - our_mean) * (b - middle).conj()).sum());
    let a_from_b = Motion::taking(middle, our_mean, turn);
    let misfit =
        ours_at.iter().zip(&theirs_at).map(|(a, &b)| (a - a_from_b * b).norm_sqr()).sum::<f32>() / SAMPLES as f32;
    let merit = ((0.04 * long).powi(2) + NOISE) / (misfit + NOISE);
    if merit < 0.5 {
        return None;
    }
    let mut colours = Tally::EMPTY;
    on_a.into_iter()
        .zip(on_b)
        .for_each(|(a, b)| colours.add(pair.a.look(a).colours[1], pair.b.look(b).colours[1], 1.0));
    let clash = 3.0 * colours.misfit().powi(2) / (norm(pair.a.palette.spread) * norm(pair.b.palette.spread));
    let likeness = ours.turn.min(theirs.turn).min(1.3) + 1.0 / (1.0 + ((legs[0] - legs[1]) / 8.0).powi(2));
    let ends = [theirs_at[(SAMPLES - 1) * (1 - leg)], theirs_at[(SAMPLES - 1) * leg]];
    Some(Guess { a_from_b, ends, middle, gap: GAP, score: worth(pair, turn, long, merit, clash) + likeness })
}
