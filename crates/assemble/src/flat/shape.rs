//! What the outlines say of a seam.

use super::face::Face;
use super::fit::{Seat, Touch, touch, unevenness};
use super::motion::{Planar, cross, dot, length, unit};
use super::pair::Pair;
use super::tally::{Tally, sorted};
use crate::network::log;

/// A seam's points on `b`'s rim, and where they meet `a`. There are always several.
pub type Touches = [(isize, Touch)];

/// The root mean square of the gap about its mean.
pub fn misfit(touches: &Touches) -> f32 {
    let mut gaps = Tally::EMPTY;
    touches.iter().for_each(|(_, touch)| gaps.add([touch.distance], [0.0], 1.0));
    gaps.centred().misfit()
}

/// How far the outlines turn alike, over so many points.
pub fn turning(pair: &Pair, touches: &Touches, lag: usize) -> Tally<1> {
    let mut tally = Tally::EMPTY;
    for ((from, here), (to, there)) in touches.iter().zip(touches.iter().skip(lag.min(touches.len() / 2))) {
        let on_a = pair.a.rim.turning(here.on_a, here.on_a + pair.a.rim.offset(here.on_a, there.on_a));
        tally.add([on_a], [pair.b.rim.turning(*from, *to)], 1.0);
    }
    tally
}

/// From 0 to 1: how like the cloth's own edge the seam is, being long and straight, and above all along the grain.
pub fn straightness(pair: &Pair, seat: &Seat, touches: &Touches) -> f32 {
    let middles: Vec<_> =
        touches.iter().map(|(_, touch)| touch.place - touch.normal * (touch.distance / 2.0)).collect();
    let chord = unit(middles[middles.len() - 1] - middles[0]);
    let askew = pair.a.grain.map(|way| cross(way, chord).abs());
    straightness_of(&middles, seat.gap) * (0.6 + 0.4 * below(askew[0].min(askew[1]), 0.1))
}

/// From 0 to 1: how long and straight a row of places is, for edges worn to this gap.
pub fn straightness_of(places: &[Planar], gap: f32) -> f32 {
    let Some(chord) = places.last().zip(places.first()).map(|(last, first)| last - first) else { return 0.0 };
    let (way, mut swerve) = (unit(chord), Tally::EMPTY);
    places.iter().for_each(|place| swerve.add([cross(way, place - places[0])], [0.0], 1.0));
    below(swerve.centred().misfit(), 0.4 + 0.2 * gap) * below(30.0, length(chord))
}

/// A soft step, from 1 well below the limit to 0 well above it.
pub fn below(value: f32, limit: f32) -> f32 {
    1.0 / (1.0 + (value / limit).powi(4))
}

pub fn features(pair: &Pair, seat: &Seat, touches: &Touches, out: &mut Vec<f32>) {
    let (a, b, count) = (pair.a, pair.b, touches.len() as f32);
    let long = count * b.rim.step;
    out.extend([long.ln(), long.min(150.0), log(seat.gap, 0.5)]);
    out.extend(sorted([a, b].map(|face| (long / (face.rim.count() as f32 * face.rim.step)).ln())));

    let misses: Vec<_> = touches.iter().map(|(_, touch)| touch.distance - seat.gap).collect();
    let mean = |value: &dyn Fn(f32) -> f32| misses.iter().map(|&miss| value(miss)).sum::<f32>() / count;
    let change =
        |lag: usize| (misses.iter().zip(misses.iter().skip(lag)).map(|(a, b)| (a - b).abs())).sum::<f32>() / count;
    let [least, most] = [f32::min, f32::max].map(|pick| misses.iter().copied().fold(0.0, pick));
    out.extend([misfit(touches), mean(&f32::abs), change(1), change(4), -least, most].map(|value| log(value, 0.1)));
    out.extend([0.4, 1.0, 2.5].map(|reach| log(long * mean(&|miss| 1.0 / (1.0 + (miss / reach).powi(4))), 3.0)));
    out.push(log(touches.iter().map(|(_, touch)| 1.0 - touch.coherence).sum::<f32>() / count, 0.003));
    out.extend([2, 5, 11].into_iter().flat_map(|lag| turning(pair, touches, lag).summary(0.03)));

    // A seam that is straight, or one even curve, would fit in many places.
    let (first, last) = (touches[0].1.place, touches[touches.len() - 1].1.place);
    let chord = unit(last - first);
    let (mut swerve, mut slide) = (Tally::EMPTY, Tally::EMPTY);
    for (_, touch) in touches {
        swerve.add([cross(chord, touch.place - first)], [0.0], 1.0);
        slide.add([dot(chord, touch.normal)], [0.0], 1.0);
    }
    let to_grain = (chord * a.grain[0].conj()).powi(4).re * a.clarity.min(1.0);
    out.extend([log(swerve.centred().misfit(), 0.2), log(slide.misfit(), 0.03), length(last - first) / long, to_grain]);

    out.extend(beyond(pair, seat));
    let mut ends = [(touches[0], -1), (touches[touches.len() - 1], 1)].map(|(end, way)| parting(pair, seat, end, way));
    ends.sort_by(|one, other| one[0].total_cmp(&other[0]));
    out.extend(ends.as_flattened());

    let mut colours = Tally::EMPTY;
    touches
        .iter()
        .for_each(|(index, touch)| colours.add(a.look(touch.on_a).colours[1], b.look(*index).colours[1], 1.0));
    out.extend(colour_features(pair, &colours));
}

/// The colours' step across the seam as they are, their agreement once each piece's fading is allowed for, and the
/// agreement of their changes along the seam.
pub fn colour_features(pair: &Pair, colours: &Tally<3>) -> [f32; 7] {
    let step = [0, 1, 2].map(|at| colours.step()[at] + pair.a.palette.mean[at] - pair.b.palette.mean[at]);
    let [correlation, size, misfit] = colours.centred().summary(0.01);
    let contrast = super::tally::norm(pair.a.palette.spread) * super::tally::norm(pair.b.palette.spread);
    let shared = (colours.covariance() / contrast).clamp(-1.5, 1.5);
    [
        log(step[0].abs(), 0.01),
        log(step[1].hypot(step[2]), 0.01),
        colours.correlation(),
        shared,
        correlation,
        size,
        misfit,
    ]
}

/// Of the whole rim: how deep and how widely it runs into `a`, and how much more of it lies near without fitting.
fn beyond(pair: &Pair, seat: &Seat) -> [f32; 4] {
    let (rim, mut sums) = (&pair.b.rim, [0.0_f32; 4]);
    for index in seat.seam.start..seat.seam.start + rim.count() {
        let Some(touch) = touch(&pair.a.rim, seat.a_from_b, rim.at(index)) else { continue };
        sums[0] = sums[0].max(-touch.distance);
        sums[1] += (-touch.distance).max(0.0) * rim.step;
        if index >= seat.seam.end && touch.coherence > 0.5 {
            sums[2] += f32::from(touch.distance < seat.gap + 2.0 * unevenness(seat.gap)) * rim.step;
            sums[3] += f32::from(touch.distance < seat.gap + 12.0) * rim.step;
        }
    }
    [log(sums[0], 0.5), log(sums[1], 2.0), log(sums[2], 3.0), log(sums[3], 3.0)]
}

/// The sharpest point near where a seam ends, going on the way given.
fn corner_near((face, from, way): (&Face, isize, isize)) -> isize {
    let near = (-face.rim.steps(6.0)..=face.rim.steps(12.0)).map(|steps| from + way * steps);
    near.max_by(|&one, &other| face.mark(one).corner.total_cmp(&face.mark(other).corner)).unwrap_or(from)
}

/// How far the blunter of the two outlines turns at the seam's ends, on average.
pub fn sharpness(pair: &Pair, touches: &Touches) -> f32 {
    let blunter = |((on_b, end), way): ((isize, Touch), isize)| {
        let [ours, theirs] =
            [(pair.a, end.on_a, -way), (pair.b, on_b, way)].map(|side| side.0.mark(corner_near(side)).corner);
        ours.min(theirs)
    };
    (blunter((touches[0], -1)) + blunter((touches[touches.len() - 1], 1))) / 2.0
}

/// How the outlines part at one end of the seam. A true seam most often ends where another tear crosses it, or at the
/// cloth's own edge; a false one just drifts apart.
fn parting(pair: &Pair, seat: &Seat, (on_b, end): (isize, Touch), way: isize) -> [f32; 17] {
    let sides = [(pair.a, end.on_a, -way), (pair.b, on_b, way)];
    let corners = sides.map(corner_near);
    let place = |side: usize, from: isize, ahead: f32| {
        let (face, _, way) = sides[side];
        let place = face.rim.at(from + way * (ahead / face.rim.step) as isize).place;
        if side == 0 { place } else { seat.a_from_b * place }
    };
    let turned = |ahead: f32| {
        sorted(sides.map(|(face, from, way)| {
            face.rim.turning(from - way * face.rim.steps(6.0), from + way * face.rim.steps(ahead)) * way as f32
        }))
    };
    let sharpness = sorted([0, 1].map(|side| sides[side].0.mark(corners[side]).corner));
    let stagger = cross(end.normal, place(0, corners[0], 0.0) - place(1, corners[1], 0.0)).abs();
    let opening = |ahead: f32| log(length(place(0, end.on_a, ahead) - place(1, on_b, ahead)) - seat.gap, 1.0);

    // The edges that lead away from the two corners.
    let legs: [[Planar; 3]; 2] = [0, 1].map(|side| [5.0, 18.0, 32.0].map(|ahead| place(side, corners[side], ahead)));
    let headings = legs.map(|leg| unit(leg[2] - leg[0]));
    let crookedness = sorted([0, 1].map(|side| log(cross(headings[side], legs[side][1] - legs[side][0]).abs(), 0.3)));
    let (wedge, onwards) = (headings[0] * headings[1].conj(), unit(headings[0] - headings[1]));
    let offset = cross(onwards, legs[0][0] - legs[1][0]).abs();
    let to_grain = (onwards * pair.a.grain[0].conj()).powi(4).re * pair.a.clarity.min(1.0);
    let ([near_least, near_most], [far_least, far_most]) = (turned(8.0), turned(20.0));
    [
        sharpness[0],
        sharpness[1],
        log(stagger, 1.5),
        near_least,
        near_most,
        far_least,
        far_most,
        opening(6.0),
        opening(14.0),
        opening(28.0),
        wedge.re,
        wedge.im * way as f32,
        log(length(wedge + 1.0), 0.05),
        log(offset, 0.7),
        crookedness[0],
        crookedness[1],
        to_grain,
    ]
}
