use nalgebra::Isometry3;
use selvedge_geometry::{Mesh, Progress};

use crate::pairs::{Grain, Pair, Pairs};
use crate::pyramid::{Couple, Pyramid, Scale};
use crate::samples::{MOST_SAMPLES, Samples};
use crate::search::{Answer, best_pose};
use crate::{AlignError, Doubt, Role, Stop};

/// Past this ratio of sizes the smaller scan is a few cells of the larger, and the cause is nearly always a unit.
pub const MOST_SIZE_RATIO: f64 = 60.0;
/// The figures are measured at this many of the moving scan's points.
const MEASURED_POINTS: usize = 1500;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Start {
    /// The scans may lie anywhere.
    #[default]
    Anywhere,
    /// This pose is roughly right, and is only refined.
    From(Isometry3<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Registration {
    /// Takes the moving scan's coordinates, origin included, to the fixed scan's.
    pub pose: Isometry3<f64>,
    /// True when there is no `doubt`.
    pub confident: bool,
    pub doubt: Option<Doubt>,
    /// The root mean square distance between the surfaces where they overlap, in the scans' units. Zero, like the
    /// next two, where they do not touch.
    pub rmse: f64,
    /// The share of the moving scan that lies on the fixed one.
    pub overlap: f64,
    /// The mean cosine between the two scans' normals where they overlap.
    pub normal_coherence: f64,
    pub stop: Stop,
}

/// Registers two overlapping meshes or clouds that are in the same unit. Vertex colours are used if both have them.
pub fn register(moving: &Mesh, fixed: &Mesh, start: Start, progress: &Progress) -> Result<Registration, AlignError> {
    if matches!(start, Start::From(pose) if !pose.to_homogeneous().iter().all(|value| value.is_finite())) {
        return Err(AlignError::StartNotFinite);
    }
    progress.report("Sampling the scans", 0.0)?;
    let (moving, fixed) = rayon::join(|| Samples::of(moving, MOST_SAMPLES), || Samples::of(fixed, MOST_SAMPLES));
    let moving = moving.ok_or(AlignError::NoSurface(Role::Moving))?;
    let fixed = fixed.ok_or(AlignError::NoSurface(Role::Fixed))?;
    let ratio = (moving.area / fixed.area).max(fixed.area / moving.area).sqrt();
    if ratio > MOST_SIZE_RATIO {
        return Err(AlignError::SizesDiffer(ratio));
    }

    progress.report("Finding normals", 0.15)?;
    let scale = Scale::suiting(&[&moving, &fixed]);
    let build = |samples: &Samples, number: usize, role: Role| {
        Some(Pyramid::new(samples, scale, number, progress)?)
            .filter(Pyramid::has_surface)
            .ok_or(AlignError::NoSurface(role))
    };
    let (moving, fixed) = rayon::join(|| build(&moving, 0, Role::Moving), || build(&fixed, 1, Role::Fixed));
    let couple = Couple { moving: &moving?, fixed: &fixed? };

    progress.report("Registering", 0.5)?;
    let start = match start {
        Start::Anywhere => None,
        Start::From(pose) => Some(couple.pose_between_frames(&pose)),
    };
    Ok(Registration::measured(couple, &best_pose(couple, start, progress)?))
}

impl Registration {
    /// The figures come from the scans' own points, since surfels average the noise away and would flatter them.
    pub(crate) fn measured(couple: Couple, answer: &Answer) -> Self {
        let Pairs { pairs, tried, .. } = Pairs::find(couple, Grain::Points, &answer.pose, 0.5, MEASURED_POINTS);
        let mean =
            |of: fn(&Pair) -> f32| pairs.iter().fold(0.0, |sum, pair| sum + f64::from(of(pair)) / pairs.len() as f64);
        Self {
            pose: couple.pose_between_scans(&answer.pose),
            confident: answer.doubt.is_none(),
            doubt: answer.doubt,
            rmse: mean(|pair| pair.gap.powi(2)).sqrt() * couple.unit(),
            overlap: pairs.len() as f64 / f64::from(tried),
            normal_coherence: mean(|pair| pair.coherence),
            stop: answer.stop,
        }
    }
}
