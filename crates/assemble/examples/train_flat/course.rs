//! Teaches the sieve, and then the judge on what the sieve lets through.

use std::sync::Arc;

use rayon::prelude::*;
use selvedge_assemble::flat::{FlatMatcher, Lesson, Scorers};
use selvedge_assemble::network::{Example, Network, Schooling};
use selvedge_geometry::{Cancelled, Progress};

use crate::truth::Truth;

/// A join this many tolerances off is neither right nor a fair example of a wrong one.
const NEARLY_RIGHT: f64 = 1.3;

/// The sieve and the gauge. The sieve's inputs are the judge's first ones, so it stands in for the judge meanwhile.
pub fn first_scorers(finds: &[(FlatMatcher, Truth)]) -> Result<Scorers, Cancelled> {
    let of_find = |(seed, (matcher, truth)): (usize, &(FlatMatcher, Truth))| {
        let lessons = matcher.lessons_for_sieve(&Progress::default())?;
        let right = lessons.iter().filter(|lesson| truth.error(&lesson.join) <= 1.0);
        let gaps = right.filter_map(|lesson| matcher.lesson_for_gauge(lesson)).flat_map(|lesson| {
            // A share is taught as a mixture of a right example and a wrong one.
            let share = ((lesson.gap + truth.widening(&lesson.join)) / lesson.widest_gap).clamp(0.0, 1.0) as f32;
            [(true, share), (false, 1.0 - share)].map(|(is_right, weight)| Example {
                inputs: lesson.inputs.clone(),
                is_right,
                weight,
            })
        });
        let gaps: Vec<_> = gaps.collect();
        Ok((examples(lessons, truth, seed, |_| 0.1), gaps))
    };
    let (fits, gaps): (Vec<_>, Vec<_>) =
        finds.par_iter().enumerate().map(of_find).collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
    let sieve = Network::learn(
        &fits.concat(),
        &Schooling { hidden: vec![32, 16], epochs: 8, decay: 0.2, noise: 0.2, members: 1 },
    );
    let gauge =
        Network::learn(&gaps.concat(), &Schooling { hidden: vec![12], epochs: 10, decay: 0.5, noise: 0.3, members: 1 });
    Ok(Scorers { judge: sieve.clone(), sieve, gauge })
}

pub fn examples_for_judge(finds: Vec<(FlatMatcher, Truth)>, first: &Scorers) -> Result<Vec<Example>, Cancelled> {
    let (scorers, progress) = (Arc::new(first.clone()), Progress::default());
    let of_find = |(seed, (matcher, truth)): (usize, (FlatMatcher, Truth))| {
        let lessons = matcher.with_scorers(scorers.clone(), &progress)?.lessons_for_judge(&progress)?;
        Ok(examples(lessons, &truth, seed, |lesson| (200.0 * lesson.join.probability).clamp(0.3, 1.0) as f32))
    };
    Ok(finds.into_par_iter().enumerate().map(of_find).collect::<Result<Vec<_>, _>>()?.concat())
}

pub fn judge(examples: &[Example]) -> Network {
    Network::learn(examples, &Schooling { hidden: vec![40, 16], members: 4, epochs: 10, decay: 0.3, noise: 0.3 })
}

/// Every right join, and a share of the wrong ones, weighted to stand for the rest.
fn examples(lessons: Vec<Lesson>, truth: &Truth, seed: usize, share: impl Fn(&Lesson) -> f32) -> Vec<Example> {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let example = |lesson: Lesson| {
        let (error, share) = (truth.error(&lesson.join), share(&lesson));
        let (is_right, weight) = if error <= 1.0 { (true, 1.0) } else { (false, 1.0 / share) };
        (is_right || (error > NEARLY_RIGHT && random.f32() < share)).then_some(Example {
            inputs: lesson.inputs,
            is_right,
            weight,
        })
    };
    lessons.into_iter().filter_map(example).collect()
}
