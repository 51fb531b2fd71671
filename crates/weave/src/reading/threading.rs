//! Fitting a loom's set-up to the crossings.
//!
//! In every twill, plain or not, each end is on one shaft and each pick on one treadle, and the first system is on top
//! where the two numbers' sum falls in the first `over` of `ends`. So the shafts and treadles are fitted in turn.

use crate::plane::{Plane, mean};
use crate::{Draft, TwillForm};

/// A start is this many threads drawn straight: fewer than lie between two turns of a herringbone.
const START_THREADS: usize = 5;
/// Threads that are miscounted where they crowd look like a few steps back, and are no turn.
const LEAST_STEPS_BACK: usize = 4;

#[derive(Clone)]
pub struct Threading {
    pub ends: usize,
    pub over: usize,
    /// For each system, each thread's shaft or treadle. `None` for a thread that is hardly in view.
    numbers: [Vec<Option<usize>>; 2],
}

impl Threading {
    /// From each thread's number, counted from the block's edge.
    pub fn regular(side: usize, ends: usize, over: usize, number: impl Fn(usize, usize) -> usize) -> Self {
        Self { ends, over, numbers: [0, 1].map(|system| (0..side).map(|at| Some(number(system, at) % ends)).collect()) }
    }

    /// The best that grows from any of a few starts.
    pub fn free(crossings: &Plane, ends: usize, over: usize) -> Option<Self> {
        let side = crossings.width;
        let grown = |(system, first): (usize, usize)| {
            let mut threading = Self { ends, over, numbers: [vec![None; side], vec![None; side]] };
            (first..first + START_THREADS).for_each(|at| threading.numbers[system][at] = Some(at % ends));
            (1..=4).for_each(|round| threading.refit(crossings, (system + round) % 2));
            (threading.agreement(crossings), threading)
        };
        let starts = [0, 1].into_iter().flat_map(|system| [6, 3, 0].map(|back| (system, side / 2 - back)));
        starts.map(grown).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    fn refit(&mut self, crossings: &Plane, system: usize) {
        for thread in 0..crossings.width {
            let (mut sums, mut seen) = (vec![0.0; self.ends], 0);
            for (other, number) in self.numbers[1 - system].iter().enumerate() {
                let value = if system == 0 { crossings.row(other)[thread] } else { crossings.row(thread)[other] };
                if let Some(number) = number.filter(|_| !value.is_nan()) {
                    sums[number] += value;
                    seen += 1;
                }
            }
            let merit = |own: usize| (0..self.ends).map(|other| sums[other] * self.lift(own + other)).sum::<f32>();
            let best = (0..self.ends).max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
            self.numbers[system][thread] = best.filter(|_| seen >= self.ends);
        }
    }

    /// Positive where the first system is on top, with a mean of 0 and a variance of 1.
    fn lift(&self, sum: usize) -> f32 {
        let odds = ((self.ends - self.over) as f32 / self.over as f32).sqrt();
        if sum % self.ends < self.over { odds } else { -odds.recip() }
    }

    /// The correlation with the crossings.
    pub fn agreement(&self, crossings: &Plane) -> f32 {
        let lifts: Vec<_> = (0..2 * self.ends).map(|sum| self.lift(sum)).collect();
        let rows = crossings.values.chunks(crossings.width).zip(&self.numbers[1]);
        let cells =
            rows.flat_map(|(row, pick)| row.iter().zip(&self.numbers[0]).map(|(value, end)| (value, end.zip(*pick))));
        mean(cells.map(|(value, numbers)| value * numbers.map_or(0.0, |(end, pick)| lifts[end + pick])))
    }

    /// `None` unless nearly all threads lie in straight runs, as a twill's do.
    pub fn form(&self) -> Option<TwillForm> {
        let turns = |numbers: &Vec<Option<usize>>| {
            let step = |pair: &[Option<usize>]| Some((pair[1]? + self.ends - pair[0]?) % self.ends);
            let steps: Vec<_> = numbers.windows(2).filter_map(step).collect();
            let runs =
                steps.chunk_by(|a, b| a == b).filter(|run| run.len() >= 2 && [1, self.ends - 1].contains(&run[0]));
            let runs: Vec<_> = runs.collect();
            let is_twill = 3 * runs.iter().map(|run| run.len()).sum::<usize>() >= 2 * steps.len().max(1);
            let going = |step: usize| runs.iter().filter(|run| run[0] == step).map(|run| run.len()).sum::<usize>();
            is_twill.then(|| going(1).min(going(self.ends - 1)) >= LEAST_STEPS_BACK)
        };
        Some(match (turns(&self.numbers[0])?, turns(&self.numbers[1])?) {
            (false, false) => TwillForm::Plain,
            (true, true) => TwillForm::Diamond,
            _ => TwillForm::Broken,
        })
    }

    /// Of up to `most` threads each way.
    pub fn draft(&self, most: usize) -> Draft {
        let [ends, picks] = [0, 1].map(|system| {
            let longest = self.numbers[system].split(Option::is_none).max_by_key(|run| run.len()).unwrap_or(&[]);
            longest.iter().flatten().skip(longest.len().saturating_sub(most) / 2).take(most).collect::<Vec<_>>()
        });
        Draft::from_fn(ends.len(), picks.len(), |column, row| self.lift(ends[column] + picks[row]) > 0.0)
    }
}
