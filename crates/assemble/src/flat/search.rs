//! Finds the stretches of two outlines that have the same shape.
//!
//! Each outline is pushed out to where the middle of the gap would be. Every stretch of one is then fitted to every
//! stretch of the other by Procrustes' method, in constant time each, from running sums along the diagonals of the table
//! of products of their points.

use super::curve::{eased, round};
use super::looks::Colour;
use super::motion::{Motion, Planar, unit};
use super::pair::Pair;
use super::tally::norm;

/// One way of looking at outlines.
pub struct Gauge {
    pub gap: f32,
    smoothing: f32,
    step: f32,
    /// The stretches' lengths in points, rising.
    spans: &'static [usize],
    /// The mean square misfit that is as good as none.
    noise: f32,
}

/// For fresh edges, for worn ones, and a quick one for shortlisting.
pub const GAUGES: [Gauge; 3] = [
    Gauge { gap: 1.0, smoothing: 0.8, step: 2.5, spans: &[9, 15, 24, 38], noise: 0.2 },
    Gauge { gap: 5.5, smoothing: 2.8, step: 2.5, spans: &[13, 20, 29, 42], noise: 1.0 },
    Gauge { gap: 2.5, smoothing: 2.0, step: 4.0, spans: &[10, 17], noise: 0.8 },
];
pub const QUICK: usize = 2;
/// A stretch slid one point along both outlines gives nearly the same pose, so only some starts are tried.
const STRIDE: usize = 3;
/// About so many guesses give one pose.
const REPEATS: usize = 8;
const GRAIN_WEIGHT: f32 = 2.5;
const COLOUR_WEIGHT: f32 = 1.0;

/// The stretches of one length, by their first point.
#[derive(Default)]
struct Stretches {
    mean_x: Vec<f32>,
    mean_y: Vec<f32>,
    /// The root of the sum of squares about the mean.
    size: Vec<f32>,
    /// The mean square distance from a straight line, or far below zero on a finished edge.
    bend: Vec<f32>,
    /// The colour of each third.
    tints: Vec<[Colour; 3]>,
}

struct Course {
    /// They go on past the start for the longest stretch.
    xs: Vec<f32>,
    ys: Vec<f32>,
    stretches: Vec<Stretches>,
}

/// An outline forwards, and backwards as its partner meets it.
pub struct Track([Course; 2]);

#[derive(Clone, Copy)]
pub struct Guess {
    pub a_from_b: Motion,
    /// Of the stretch, on `b`.
    pub ends: [Planar; 2],
    pub middle: Planar,
    pub gap: f32,
    pub score: f32,
}

impl Track {
    /// `tint` is the colour near a place, or `None` where the edge is finished.
    pub fn new(rim: &[Planar], gauge: &Gauge, tint: impl Fn(Planar) -> Option<Colour>) -> Self {
        let forwards = eased(rim, gauge.smoothing, gauge.gap / 2.0, gauge.step);
        let backwards = forwards.iter().rev().copied().collect();
        Self([forwards, backwards].map(|ring: Vec<_>| {
            let longest = gauge.spans[gauge.spans.len() - 1];
            let points: Vec<_> = (0..ring.len() + longest).map(|at| *round(&ring, at as isize)).collect();
            let tints: Vec<_> = points.iter().map(|&point| tint(point)).collect();
            let fitting = gauge.spans.iter().take_while(|&&span| 5 * span <= 3 * ring.len());
            let stretches = fitting.map(|&span| Stretches::new(&points, &tints, ring.len(), span)).collect();
            Course {
                xs: points.iter().map(|at| at.re).collect(),
                ys: points.iter().map(|at| at.im).collect(),
                stretches,
            }
        }))
    }
}

impl Stretches {
    fn new(points: &[Planar], tints: &[Option<Colour>], count: usize, span: usize) -> Self {
        let mut all = Self::default();
        for (points, tints) in points.windows(span).zip(tints.windows(span)).take(count) {
            let mean = points.iter().sum::<Planar>() / span as f32;
            let size: f32 = points.iter().map(|point| (point - mean).norm_sqr()).sum();
            let elongation = super::motion::length(points.iter().map(|point| (point - mean) * (point - mean)).sum());
            let is_finished = 3 * tints.iter().filter(|tint| tint.is_none()).count() > span;
            all.mean_x.push(mean.re);
            all.mean_y.push(mean.im);
            all.size.push(size.sqrt());
            all.bend.push(if is_finished { -1e6 } else { (size - elongation) / (2 * span) as f32 });
            all.tints.push([0, 1, 2].map(|third| {
                let part = &tints[third * span / 3..(third + 1) * span / 3];
                [0, 1, 2].map(|at| part.iter().flatten().map(|tint| tint[at]).sum::<f32>() / part.len() as f32)
            }));
        }
        all
    }
}

/// For each length of stretch, the places where the outlines agree better than chance, in no order.
pub fn guesses(pair: &Pair, gauge_number: usize) -> Vec<Vec<Guess>> {
    let gauge = &GAUGES[gauge_number];
    let (ours, theirs) = (&pair.a.tracks[gauge_number].0[0], &pair.b.tracks[gauge_number].0[1]);
    let (width, depth) = (theirs.xs.len() + 1, gauge.spans[gauge.spans.len() - 1] + 1);
    let contrast = norm(pair.a.palette.spread) * norm(pair.b.palette.spread);
    let mut found = vec![Vec::new(); ours.stretches.len().min(theirs.stretches.len())];
    // The last rows of the running sums: real parts, then imaginary ones.
    let mut sums = vec![vec![0.0_f32; 2 * width]; depth];
    let mut merits = vec![0.0; width];
    for (row, (&x, &y)) in (1..).zip(ours.xs.iter().zip(&ours.ys)) {
        let mut next = std::mem::take(&mut sums[row % depth]);
        let ((real, imaginary), last) = (next.split_at_mut(width), &sums[(row - 1) % depth]);
        for (sums, last, [one, other]) in [(real, &last[..width], [x, y]), (imaginary, &last[width..], [y, -x])] {
            let terms = last.iter().zip(theirs.xs.iter().zip(&theirs.ys));
            sums[1..].iter_mut().zip(terms).for_each(|(sum, (last, (x, y)))| *sum = last + one * x + other * y);
        }
        sums[row % depth] = next;

        for (((&span, a), b), found) in gauge.spans.iter().zip(&ours.stretches).zip(&theirs.stretches).zip(&mut found) {
            let Some(i) = row.checked_sub(span).filter(|i| *i < a.size.len() && i % STRIDE == 0) else { continue };
            let (count, points, long) = (b.size.len(), span as f32, span as f32 * gauge.step);
            let (from, to, mean) = (&sums[i % depth], &sums[row % depth], Planar::new(a.mean_x[i], a.mean_y[i]));
            let [from_re, from_im, to_re, to_im, xs, ys, sizes, bends] =
                [from, &from[width..], &to[span..], &to[width + span..], &b.mean_x, &b.mean_y, &b.size, &b.bend]
                    .map(|all| &all[..count]);
            let product = |j: usize| {
                Planar::new(to_re[j] - from_re[j], to_im[j] - from_im[j]) - mean * points * Planar::new(xs[j], -ys[j])
            };
            // What two unrelated stretches like these would misfit by, over what these do.
            let (size, chance, merits) =
                (a.size[i], 0.2 * a.bend[i] + (0.02 * long).powi(2) + gauge.noise, &mut merits[..count]);
            for j in 0..count {
                let misfit = 2.0 * (size * sizes[j] - product(j).norm_sqr().sqrt()) + 0.3 * (size - sizes[j]).powi(2);
                merits[j] = (chance + 0.2 * bends[j]) / (misfit.abs() * (1.0 / points) + gauge.noise);
            }
            for j in (0..count).filter(|&j| merits[j] > 0.8) {
                if merits[j] >= *round(merits, j as isize - 1) && merits[j] >= *round(merits, j as isize + 1) {
                    let (turn, middle) = (unit(product(j)), Planar::new(xs[j], ys[j]));
                    let clash =
                        a.tints[i].as_flattened().iter().zip(b.tints[j].as_flattened()).map(|(a, b)| (a - b).powi(2));
                    let score = worth(pair, turn, long, merits[j], clash.sum::<f32>() / contrast);
                    let ends = [j + span - 1, j].map(|at| Planar::new(theirs.xs[at], theirs.ys[at]));
                    found.push(Guess {
                        a_from_b: Motion::taking(middle, mean, turn),
                        ends,
                        middle,
                        gap: gauge.gap,
                        score,
                    });
                }
            }
        }
    }
    found
}

/// A rough log odds, from how much better than chance a stretch fits and how much its colours clash.
pub fn worth(pair: &Pair, turn: Planar, length: f32, merit: f32, clash: f32) -> f32 {
    (0.7 + length / 40.0) * merit.ln() + GRAIN_WEIGHT * pair.roughly_suits(turn) - COLOUR_WEIGHT * (clash + 0.3).ln()
}

/// Every guess, by kind: for each gap and length of stretch, and from corners.
pub fn all_guesses(pair: &Pair) -> Vec<Vec<Guess>> {
    (0..QUICK).flat_map(|gauge| guesses(pair, gauge).into_iter().rev()).chain([super::corners::guesses(pair)]).collect()
}

/// Adds the best few of each kind that pass a test and differ from those already kept.
pub fn keep_best(kinds: &[Vec<Guess>], each: usize, passes: impl Fn(&Guess) -> bool, kept: &mut Vec<Guess>) {
    for (number, kind) in kinds.iter().enumerate() {
        let enough = kept.len() + if number + 1 == kinds.len() { 2 * each } else { each };
        let mut best: Vec<_> = kind.iter().filter(|guess| passes(guess)).collect();
        let by_score = |one: &&Guess, other: &&Guess| other.score.total_cmp(&one.score);
        if best.len() > REPEATS * each {
            best.select_nth_unstable_by(REPEATS * each, by_score);
            best.truncate(REPEATS * each);
        }
        best.sort_unstable_by(by_score);
        for guess in best {
            let repeats = |known: &Guess| {
                (known.gap - guess.gap).abs() < 3.0
                    && known.a_from_b.is_near(guess.a_from_b, guess.middle, 3.0 + 0.5 * guess.gap, 0.15)
            };
            if kept.len() < enough && !kept.iter().any(repeats) {
                kept.push(*guess);
            }
        }
    }
}
