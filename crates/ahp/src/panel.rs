//! Several experts. Their answers are combined pair by pair by the geometric mean, the one mean that keeps a
//! comparison and its reverse reciprocal (Aczél and Saaty 1983).

use crate::{ComparisonError, Comparisons};

/// Experts this many times apart on one pair are worth a remark: it is as far as from "equally" to "strongly".
pub const WIDE_DISAGREEMENT: f64 = 5.0;

/// One expert's answers under one criterion.
#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    /// A place in the study's list, or `None` for answers that nobody has put a name to.
    pub expert: Option<usize>,
    pub comparisons: Comparisons,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disagreement {
    /// How many times an answer typically lies above or below the combined one. 1 is full agreement.
    pub spread: f64,
    /// The pair on which they are furthest apart.
    pub pair: (usize, usize),
    /// The lowest answer to that pair and the highest, each after its expert.
    pub extremes: [(Option<usize>, f64); 2],
}

impl Disagreement {
    /// How many times the highest answer is the lowest.
    pub fn width(&self) -> f64 {
        self.extremes[1].1 / self.extremes[0].1
    }
}

fn answers(opinions: &[Opinion], (a, b): (usize, usize)) -> Vec<(Option<usize>, f64)> {
    let reaching = opinions.iter().filter(|opinion| b < opinion.comparisons.count());
    reaching.filter_map(|opinion| Some((opinion.expert, opinion.comparisons.get(a, b)?))).collect()
}

fn geometric_mean(answers: &[(Option<usize>, f64)]) -> Option<f64> {
    match answers {
        [] => None,
        [(_, only)] => Some(*only),
        _ => Some((answers.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / answers.len() as f64).exp()),
    }
}

/// Each pair of `count` things, from those who answered it.
pub fn combined(count: usize, opinions: &[Opinion]) -> Result<Comparisons, ComparisonError> {
    let mut combined = Comparisons::unanswered(count)?;
    for (a, b) in combined.pairs() {
        geometric_mean(&answers(opinions, (a, b))).into_iter().for_each(|ratio| combined.set(a, b, ratio));
    }
    Ok(combined)
}

/// `None` unless two experts have answered the same pair.
pub fn disagreement(opinions: &[Opinion]) -> Option<Disagreement> {
    let pairs = opinions.first()?.comparisons.pairs().map(|pair| (pair, answers(opinions, pair)));
    let shared: Vec<_> = pairs.filter(|(_, answers)| answers.len() > 1).collect();
    let mut squares = Vec::new();
    for (_, answers) in &shared {
        let mean = geometric_mean(answers)?;
        squares.extend(answers.iter().map(|(_, ratio)| (ratio / mean).ln().powi(2)));
    }
    let spread = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt().exp();
    let of_pair = |(pair, mut answers): (_, Vec<(Option<usize>, f64)>)| {
        answers.sort_by(|x, y| x.1.total_cmp(&y.1));
        Disagreement { spread, pair, extremes: [answers[0], answers[answers.len() - 1]] }
    };
    shared.into_iter().map(of_pair).max_by(|x, y| x.width().total_cmp(&y.width()))
}
