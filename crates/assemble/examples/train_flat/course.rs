//! Teaches the sieve, and then the judge on what the sieve lets through.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;
use selvedge_assemble::Matcher;
use selvedge_assemble::flat::{Back, FlatMatcher, Lesson, Scorers};
use selvedge_assemble::network::{Example, Network, Schooling};
use selvedge_geometry::Progress;

use crate::truth::{Case, Truth};

/// A join this many tolerances off is neither right nor a fair example of a wrong one.
const NEARLY_RIGHT: f64 = 1.6;
/// One this far off may yet be pulled right as it is judged.
const WITHIN_REACH: f64 = 3.0;
/// So many pairs of strangers are matched for each piece.
const STRANGERS_A_PIECE: f32 = 1.5;
const SIEVE_WRONG_KEPT: f32 = 0.15;
/// Of the wrong fits that pass the sieve, all above this probability are kept, and fewer and fewer of the rest.
const WORTH_KEEPING: f32 = 0.004;
const FEWEST_KEPT: f32 = 0.02;

/// A find, and the pairs of it that are matched: all the neighbours, and some of the rest.
struct Class {
    matcher: FlatMatcher,
    truth: Truth,
    pairs: Vec<[usize; 2]>,
    /// The share of the other pairs that are matched.
    share: f32,
    random: Rng,
}

impl Class {
    fn new(seed: u64) -> Option<Self> {
        let (pieces, truth) = Case::new(&crate::finds::options(seed).ok()?).ok()?.described(Back::Never)?;
        let (matcher, count) = (FlatMatcher::unsurveyed(&pieces, &Progress::default()).ok()?, pieces.len());
        let (share, mut random) = ((2.0 * STRANGERS_A_PIECE / count as f32).min(1.0), Rng::with_seed(seed));
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let pairs = all.filter(|pair| truth.are_neighbours(pair) || random.f32() < share).collect();
        Some(Self { matcher, truth, pairs, share, random })
    }

    /// Whether to keep a fit of a pair if it is wrong, so that this share of the wrong fits of matched strangers is.
    fn keeps(&mut self, pair: &[usize; 2], kept: f32) -> bool {
        self.random.f32() < kept * if self.truth.are_neighbours(pair) { self.share } else { 1.0 }
    }

    fn example(&self, lesson: Lesson, is_kept: bool, kept: f32) -> Option<Example> {
        let error = self.truth.error(&lesson.join);
        let wrong_kept = kept * self.share * self.matcher.crowding_among(self.matcher.count()).exp() as f32;
        (error <= 1.0 || (error > NEARLY_RIGHT && is_kept)).then(|| Example {
            wrong_kept,
            profile: lesson.profile,
            ..Example::new(lesson.inputs, error <= 1.0)
        })
    }

    /// For the sieve, and for the gauge.
    fn first_examples(mut self) -> (Vec<Example>, Vec<Example>) {
        let (mut fits, mut gaps) = (Vec::new(), Vec::new());
        for pair in std::mem::take(&mut self.pairs) {
            for lesson in self.matcher.lessons_for_sieve(pair) {
                let is_right = self.truth.error(&lesson.join) <= 1.0;
                if let Some(lesson) = is_right.then(|| self.matcher.lesson_for_gauge(&lesson)).flatten() {
                    // A share is taught as a mixture of a right example and a wrong one.
                    let share = ((lesson.gap + self.truth.widening(&lesson.join)) / lesson.widest_gap).clamp(0.0, 1.0);
                    gaps.extend([(true, share), (false, 1.0 - share)].map(|(is_right, weight)| Example {
                        weight: weight as f32,
                        ..Example::new(lesson.inputs.clone(), is_right)
                    }));
                }
                let is_kept = self.keeps(&pair, SIEVE_WRONG_KEPT);
                fits.extend(self.example(lesson, is_kept, SIEVE_WRONG_KEPT));
            }
        }
        (fits, gaps)
    }

    fn examples_for_judge(mut self, scorers: Arc<Scorers>) -> Option<Vec<Example>> {
        let (mut examples, progress) = (Vec::new(), Progress::default());
        self.matcher = self.matcher.with_scorers(scorers, &progress).ok()?;
        for pair in std::mem::take(&mut self.pairs) {
            for sifted in self.matcher.sifted(pair, &progress).ok()? {
                let kept = (sifted.join.probability as f32 / WORTH_KEEPING).clamp(FEWEST_KEPT, 1.0);
                let is_kept = self.keeps(&pair, kept);
                if is_kept || self.truth.error(&sifted.join) < WITHIN_REACH {
                    let lesson = self.matcher.lesson_for_judge(&sifted);
                    examples.extend(lesson.and_then(|lesson| self.example(lesson, is_kept, kept)));
                }
            }
        }
        Some(examples)
    }
}

/// The sieve and the gauge.
pub fn first_scorers(seeds: Range<u64>) -> Scorers {
    let (fits, gaps): (Vec<_>, Vec<_>) =
        seeds.into_par_iter().filter_map(Class::new).map(Class::first_examples).unzip();
    let sieve = Schooling { hidden: vec![40, 16], epochs: 8, decay: 0.15, noise: 0.15, ..Default::default() };
    let gauge = Schooling { hidden: vec![12], epochs: 10, decay: 0.5, noise: 0.3, ..Default::default() };
    let (sieve, gauge) =
        rayon::join(|| Network::learn(&fits.concat(), &sieve), || Network::learn(&gaps.concat(), &gauge));
    Scorers { sieve, gauge, judge: Network::default() }
}

pub fn examples_for_judge(seeds: Range<u64>, first: &Scorers) -> Vec<Example> {
    let scorers = Arc::new(first.clone());
    seeds.into_par_iter().filter_map(|seed| Class::new(seed)?.examples_for_judge(scorers.clone())).flatten().collect()
}

pub fn judge(examples: &[Example]) -> Network {
    let (hidden, reading) = (vec![64, 24], vec![24, 32, 32]);
    Network::learn(examples, &Schooling { hidden, reading, members: 2, epochs: 14, decay: 0.15, noise: 0.5 })
}
