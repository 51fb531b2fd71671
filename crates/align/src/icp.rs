//! Point-to-plane ICP at one level, weighted by normal coherence, with a term for colour after Park, Zhou and Koltun.

use nalgebra::{Isometry3, Matrix6, Translation3, Vector3, Vector6};

use crate::normal_coherence;
use crate::pairs::{Grain, Pairs, mean};
use crate::pyramid::Couple;

/// Six unknowns need a good many more pairs than six to be trusted at all.
pub const FEWEST_PAIRS: usize = 10;
/// A gap under this is never an outlier, or a table that fits exactly would silence what lies on it.
const LEAST_DEVIATION_IN_CELLS: f32 = 0.03;
/// About one step of an eight-bit colour.
pub const LEAST_TONE_DEVIATION: f32 = 0.005;
/// A gap of this many deviations counts a quarter.
const OUTLIER_IN_DEVIATIONS: f32 = 3.0;

/// Why the refinement stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The pose stopped changing.
    Settled,
    /// The pose was still changing after the last round.
    RoundsSpent,
    /// The scans do not touch.
    NoOverlap,
}

impl std::fmt::Display for Stop {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Settled => "the pose settled",
            Self::RoundsSpent => "the pose was still changing",
            Self::NoOverlap => "the scans do not touch",
        })
    }
}

#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: usize,
    pub most_pairs: usize,
    /// How far a partner is looked for in the first round, in cells. Later rounds look as far as the gaps suggest.
    pub reach: f32,
    /// The pose has settled once a round moves it less than this many cells.
    pub settled: f32,
    /// Resists every motion, as a share of the stiffness of those that the overlap holds. Raising it keeps still those
    /// that only noise drives, and slows those that faint relief does.
    pub damping: f64,
}

pub fn refine(couple: Couple, grain: Grain, pose: &mut Isometry3<f64>, effort: Effort) -> Stop {
    let mut reach = effort.reach;
    for _ in 0..effort.rounds {
        let pairs = Pairs::find(couple, grain, pose, reach, effort.most_pairs);
        let cell = pairs.cell_size;
        let deviation = pairs.deviation(|pair| pair.gap).max(LEAST_DEVIATION_IN_CELLS * cell);
        let Some(step) = solve(&pairs, deviation, effort.damping) else {
            return Stop::NoOverlap;
        };
        let (turn, shift) = (step.fixed_rows::<3>(0).into_owned(), step.fixed_rows::<3>(3).into_owned());
        let centre = Translation3::from(pairs.centre.coords.cast::<f64>());
        *pose = centre * Isometry3::new(shift, turn) * centre.inverse() * *pose;
        let moved = (shift.norm() as f32).hypot(turn.norm() as f32 * pairs.radius()) / cell;
        if moved < effort.settled {
            return Stop::Settled;
        }
        reach = (0.5 + 2.0 * deviation / cell + moved).min(effort.reach);
    }
    Stop::RoundsSpent
}

/// Geman and McClure's weight for a gap.
fn trust(gap: f32, deviation: f32) -> f32 {
    (1.0 + (gap / (OUTLIER_IN_DEVIATIONS * deviation)).powi(2)).powi(-2)
}

/// The small turn about the pairs' centre, and the shift, that best close the gaps. Shape and colour each count by
/// their own deviation, so neither needs a weight chosen for it.
fn solve(pairs: &Pairs, deviation: f32, damping: f64) -> Option<Vector6<f64>> {
    if pairs.pairs.len() < FEWEST_PAIRS {
        return None;
    }
    let tone_deviation = pairs.is_coloured.then(|| pairs.deviation(|pair| pair.tone_gap).max(LEAST_TONE_DEVIATION));
    let (mut stiffness, mut pull) = (Matrix6::<f64>::zeros(), Vector6::<f64>::zeros());
    for pair in &pairs.pairs {
        let mut add = |slope: Vector3<f32>, gap: f32, weight: f32| {
            let response = pairs.response(pair, &slope);
            let weighted = response * f64::from(weight);
            for (column, factor) in stiffness.data.0.iter_mut().zip(response.data.0[0]) {
                column.iter_mut().zip(weighted.data.0[0]).for_each(|(sum, value)| *sum += value * factor);
            }
            pull -= weighted * f64::from(gap);
        };
        let weight = pair.weight * normal_coherence::weight(pair.coherence) * trust(pair.gap, deviation);
        add(mean(&pair.normals), pair.gap, weight / deviation.powi(2));
        if let Some(deviation) = tone_deviation {
            add(mean(&pair.tone_slopes), pair.tone_gap, weight * trust(pair.tone_gap, deviation) / deviation.powi(2));
        }
    }
    let damping = damping * stiffness.fixed_view::<3, 3>(3, 3).trace();
    for axis in 0..3 {
        stiffness[(axis, axis)] += damping * f64::from(pairs.radius()).powi(2);
        stiffness[(axis + 3, axis + 3)] += damping;
    }
    Some(stiffness.cholesky()?.solve(&pull)).filter(|step| step.iter().all(|value| value.is_finite()))
}
