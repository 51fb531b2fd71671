//! How well two scans agree in a pose, and how firmly their overlap holds it.
//!
//! The hold is Gelfand and others' stability analysis with one change: each pair contributes the product of the two
//! scans' slopes, not the square of one. Noise, which the scans do not share, then holds nothing.

use nalgebra::{Isometry3, Matrix3, Matrix6, Vector3, Vector6};
use selvedge_geometry::DEVIATIONS_PER_MEDIAN;

use crate::icp::{FEWEST_PAIRS, LEAST_TONE_DEVIATION};
use crate::normal_coherence;
use crate::pairs::{Grain, Pair, Pairs};
use crate::pyramid::{Couple, SEARCHED};

/// Surfaces this near, in cells, ought to be the same surface.
const NEAR_IN_CELLS: f32 = 1.0;
/// Surfaces this near and this parallel are the same surface.
const TOUCHING_IN_CELLS: f32 = 0.25;
const TOUCHING_COHERENCE: f32 = 0.85;
/// Surfels are no truer than this, however clean the scan.
const LEAST_DEVIATION_IN_CELLS: f32 = 0.005;
/// Colour holds a pose only where the two scans' slopes of tone are at least this well correlated.
const LEAST_LIKENESS: f32 = 0.6;
const MOST_PAIRS: usize = 1500;

const LEAST_OVERLAP: f32 = 0.12;
const LEAST_AGREEMENT: f32 = 0.65;
const MOST_PLAY_IN_CELLS: f32 = 0.85;
const LOOSE_FROM_CELLS: f32 = 3.0;

/// Why a registration is not to be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    LittleOverlap,
    PoorFit,
    CouldSlide,
    Ambiguous,
}

impl std::fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::LittleOverlap => "the scans share too little surface",
            Self::PoorFit => "the scans come close without lying on each other",
            Self::CouldSlide => "no shared shape or colour keeps one scan from sliding or turning on the other",
            Self::Ambiguous => "another pose fits about as well",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The share of the moving scan that touches the fixed one.
    pub overlap: f32,
    /// The share that touches, of what comes near.
    agreement: f32,
    /// How many cells the scan can move in its freest way before the gaps grow by as much as they already are.
    play: f32,
}

impl Fit {
    /// Overlap and agreement are those of the searched level. Play is the least of any level down to `finest`,
    /// since features of any size may hold a pose.
    pub fn of(couple: Couple, pose: &Isometry3<f64>, finest: usize) -> Self {
        let mut fit = Self { overlap: 0.0, agreement: 0.0, play: f32::INFINITY };
        for level in SEARCHED..=finest {
            let pairs = Pairs::find(couple, Grain::Surfels(level), pose, NEAR_IN_CELLS, MOST_PAIRS);
            if pairs.pairs.len() < 2 * FEWEST_PAIRS {
                break;
            }
            if level == SEARCHED {
                let touches = |pair: &&Pair| pair.gap.abs() < TOUCHING_IN_CELLS && pair.coherence > TOUCHING_COHERENCE;
                let touching: f32 = pairs.pairs.iter().filter(touches).map(|pair| pair.weight).sum();
                fit.overlap = touching / pairs.tried;
                fit.agreement = touching / pairs.pairs.iter().map(|pair| pair.weight).sum::<f32>();
            }
            fit.play = fit.play.min(play(&pairs).unwrap_or(f32::INFINITY) / pairs.cell_size);
        }
        fit
    }

    /// Larger for the likelier of two poses. A small overlap that is held firmly beats a large one that is not.
    pub fn score(&self) -> f32 {
        self.overlap * self.agreement.powi(4) * (1e-3 + 1.0 / (self.play.powi(2) + 0.01))
    }

    /// Whether nothing at all holds some motion, as against holding it too weakly to be trusted.
    pub fn is_loose(&self) -> bool {
        self.play > LOOSE_FROM_CELLS
    }

    pub fn doubt(&self) -> Option<Doubt> {
        if self.overlap < LEAST_OVERLAP {
            Some(Doubt::LittleOverlap)
        } else if self.agreement < LEAST_AGREEMENT {
            Some(Doubt::PoorFit)
        } else {
            (self.play > MOST_PLAY_IN_CELLS).then_some(Doubt::CouldSlide)
        }
    }
}

/// One pair's say about shape or about colour, in deviations.
struct Witness {
    responses: [Vector6<f64>; 2],
    gap: f32,
    weight: f64,
    /// The share of the weight that is left where the surfaces do not lie on each other.
    trust: f64,
}

fn witnesses(pairs: &Pairs) -> Vec<Witness> {
    let witness = |pair: &Pair, slopes: &[Vector3<f32>; 2], gap: f32, deviation: f32| Witness {
        responses: slopes.map(|slope| pairs.response(pair, &(slope / deviation))),
        gap: gap.abs() / deviation,
        weight: f64::from(pair.weight),
        trust: f64::from(normal_coherence::weight(pair.coherence)),
    };
    let deviation = pairs.deviation(|pair| pair.gap).max(LEAST_DEVIATION_IN_CELLS * pairs.cell_size);
    let mut all: Vec<_> = pairs.pairs.iter().map(|pair| witness(pair, &pair.normals, pair.gap, deviation)).collect();
    if likeness(pairs) > LEAST_LIKENESS {
        let deviation = pairs.deviation(|pair| pair.tone_gap).max(LEAST_TONE_DEVIATION);
        all.extend(pairs.pairs.iter().map(|pair| witness(pair, &pair.tone_slopes, pair.tone_gap, deviation)));
    }
    all
}

/// The correlation of the two scans' slopes of tone. Zero without colour.
fn likeness(pairs: &Pairs) -> f32 {
    let sum = |one: usize, other: usize| -> f32 {
        pairs.pairs.iter().map(|pair| pair.weight * pair.tone_slopes[one].dot(&pair.tone_slopes[other])).sum()
    };
    sum(0, 1) / (sum(0, 0) * sum(1, 1)).sqrt().max(f32::MIN_POSITIVE)
}

/// `None` when some motion is not held at all.
fn play(pairs: &Pairs) -> Option<f32> {
    let witnesses = witnesses(pairs);
    let mut shared = Matrix6::<f64>::zeros();
    for Witness { responses: [ours, theirs], weight, trust, .. } in &witnesses {
        shared += (ours * (weight * trust)) * theirs.transpose();
    }
    let total: f64 = pairs.pairs.iter().map(|pair| f64::from(pair.weight)).sum();
    let motions = unit_motions(pairs)?;
    let hold = (motions.transpose() * (shared + shared.transpose()) * motions / (2.0 * total))
        .try_symmetric_eigen(1e-12, 200)?;
    let (freest, stiffness) = hold.eigenvalues.argmin();
    let motion = motions * hold.eigenvectors.column(freest);

    // The gaps that matter are those of the pairs that resist this motion: a table fits in any pose.
    let resistance = |one: &Witness| one.weight * one.responses.iter().map(|r| r.dot(&motion).powi(2)).sum::<f64>();
    let mut gaps: Vec<_> = witnesses.iter().map(|witness| (witness.gap, resistance(witness))).collect();
    gaps.sort_unstable_by_key(|(gap, _)| gap.to_bits());
    let mut half = gaps.iter().map(|(_, resistance)| resistance).sum::<f64>() / 2.0;
    let (middle_gap, _) = gaps.into_iter().find(|(_, resistance)| {
        half -= resistance;
        half <= 0.0
    })?;
    (stiffness > 0.0).then(|| (DEVIATIONS_PER_MEDIAN * middle_gap).max(1.0) / stiffness.sqrt() as f32)
}

/// Six independent motions, as columns, each of which moves the overlap by one unit in the mean square.
fn unit_motions(pairs: &Pairs) -> Option<Matrix6<f64>> {
    let arms = pairs.pairs.iter().map(|pair| (pair.place - pairs.centre).cast::<f64>());
    let scatter = arms.map(|arm| arm * arm.transpose()).sum::<Matrix3<f64>>() / pairs.pairs.len() as f64;
    let inertia = Matrix3::identity() * scatter.trace() - scatter;
    let mut motions = Matrix6::identity();
    motions.fixed_view_mut::<3, 3>(0, 0).copy_from(&inertia.cholesky()?.l().transpose().try_inverse()?);
    Some(motions)
}
