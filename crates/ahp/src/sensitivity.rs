//! How the ranking answers to one criterion's share of its parent, while its siblings keep their proportions. Every
//! score is then a straight line, so the points at which the winner changes are exact.

use crate::WeighedCriterion;

/// Shares or scores nearer than this differ only by rounding.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub struct Sensitivity {
    /// Its place in the evaluation's list.
    pub criterion: usize,
    /// Among the siblings that count.
    pub share: f64,
    /// Each alternative's score if that share were 0, and if it were 1.
    pub scores_at_ends: Vec<[f64; 2]>,
    /// From 0 to 1, without gaps.
    pub reigns: Vec<Reign>,
    /// The nearest share at which another would win.
    pub upset: Option<Upset>,
}

/// A run of shares over which one alternative wins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reign {
    pub from: f64,
    pub to: f64,
    pub winner: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Upset {
    pub share: f64,
    pub winner: usize,
}

impl Sensitivity {
    /// `None` for the goal, and for a criterion that does not count or has no sibling that does.
    pub(crate) fn of(criteria: &[WeighedCriterion], criterion: usize, leader: usize) -> Option<Self> {
        let (own, parent) = (&criteria[criterion], &criteria[criteria[criterion].parent?]);
        let share =
            Some(own.counted_weight / parent.counted_weight).filter(|&share| share > 0.0 && share < 1.0 - ROUNDING)?;
        let [overall, under_parent, under_own] = [&criteria[0], parent, own].map(|one| one.scores.as_ref().ok());
        let line = |((overall, under_parent), under_own): ((&f64, &f64), &f64)| {
            let under_siblings = (under_parent - share * under_own) / (1.0 - share);
            [under_siblings, *under_own].map(|instead| overall + parent.counted_weight * (instead - under_parent))
        };
        let scores_at_ends: Vec<_> = overall?.iter().zip(under_parent?).zip(under_own?).map(line).collect();
        let reigns = reigns(&scores_at_ends, leader);
        let upsets = reigns.iter().filter(|reign| reign.winner != leader);
        let upset = upsets
            .map(|reign| Upset { share: share.clamp(reign.from, reign.to), winner: reign.winner })
            .min_by(|x, y| (x.share - share).abs().total_cmp(&(y.share - share).abs()));
        Some(Self { criterion, share, scores_at_ends, reigns, upset })
    }

    /// How far the share must move, up or down, to change the winner.
    pub fn shift(&self) -> Option<f64> {
        self.upset.map(|upset| upset.share - self.share)
    }
}

/// The upper envelope of the lines. The present leader keeps a tie.
fn reigns(lines: &[[f64; 2]], leader: usize) -> Vec<Reign> {
    let crossing = |one: &[f64; 2], other: &[f64; 2]| {
        let [first, last] = [one[0] - other[0], one[1] - other[1]];
        (first > ROUNDING && last < -ROUNDING).then(|| first / (first - last))
    };
    let crossings = lines.iter().flat_map(|one| lines.iter().filter_map(move |other| crossing(one, other)));
    let mut cuts: Vec<_> = crossings.chain([0.0, 1.0]).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let mut reigns: Vec<Reign> = Vec::new();
    for &[from, to] in cuts.array_windows() {
        let score = |at: usize| lines[at][0] + (lines[at][1] - lines[at][0]) * from.midpoint(to);
        let winner =
            (0..lines.len()).fold(leader, |best, at| if score(at) > score(best) + ROUNDING { at } else { best });
        match reigns.last_mut().filter(|last| last.winner == winner) {
            Some(last) => last.to = to,
            None => reigns.push(Reign { from, to, winner }),
        }
    }
    reigns
}
