//! Many passes over one fragment, registered together.

use nalgebra::Isometry3;
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Mesh, Progress};

use crate::pairs::{Grain, Pairs};
use crate::pose_graph::{Tie, relax};
use crate::pyramid::{Couple, Pyramid, SEARCHED, Scale};
use crate::register::MOST_SIZE_RATIO;
use crate::samples::{MOST_SAMPLES, Samples};
use crate::search::{Answer, best_pose};
use crate::{AlignError, Registration, Role};

/// Passes that fit nothing are tried against every other, so the time may grow with the square of their number.
pub const MOST_PASSES: usize = 100;
/// Bounds the memory that many large passes take.
const MOST_SAMPLES_IN_ALL: usize = 20_000_000;
/// How many surfels of a pass are tried as the spots of a tie. A wide overlap thus counts for more than a narrow one.
const SPOTS_TRIED: usize = 200;

/// Two passes that were registered with confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub moving: usize,
    pub fixed: usize,
    /// As the two registered on their own.
    pub registration: Registration,
    /// How far the final poses depart from that, as a root mean square over the overlap, in the scans' units.
    pub disagreement: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Passes {
    /// The pass that stays where it is: the first of the largest group that holds together.
    pub reference: usize,
    /// For each pass, the pose that takes it to the reference. `None` for one that could not be placed.
    pub poses: Vec<Option<Isometry3<f64>>>,
    /// The links among the placed passes.
    pub links: Vec<Link>,
}

impl Passes {
    pub fn unplaced(&self) -> Vec<usize> {
        (0..self.poses.len()).filter(|&pass| self.poses[pass].is_none()).collect()
    }
}

/// Registers passes that may lie anywhere and come in any order, though the order of scanning is the quickest.
pub fn register_all(passes: &[&Mesh], progress: &Progress) -> Result<Passes, AlignError> {
    let pyramids = prepare(passes, progress)?;
    let couple = |moving: usize, fixed: usize| Couple { moving: &pyramids[moving], fixed: &pyramids[fixed] };
    let count = passes.len();
    // Each pass's group is named by its first pass, and its pose takes it into that pass's frame.
    let (mut groups, mut poses): (Vec<usize>, _) = ((0..count).collect(), vec![Isometry3::identity(); count]);
    let mut found: Vec<(usize, usize, Answer)> = Vec::new();
    let couples = (1..count).flat_map(|apart| (apart..count).map(move |moving| (moving, moving - apart)));
    for (done, (moving, fixed)) in couples.enumerate() {
        progress.report("Registering passes", 0.2 + 1.6 * done as f32 / (count * (count - 1)) as f32)?;
        let expected = (groups[moving] == groups[fixed]).then(|| poses[fixed].inverse() * poses[moving]);
        let Some(answer) = link(couple(moving, fixed), expected, progress)? else { continue };
        found.push((moving, fixed, answer));
        if expected.is_none() {
            let onto_fixed = poses[fixed] * answer.pose * poses[moving].inverse();
            let (kept, merged) = (groups[moving].min(groups[fixed]), groups[moving].max(groups[fixed]));
            let change = if merged == groups[moving] { onto_fixed } else { onto_fixed.inverse() };
            for (group, pose) in groups.iter_mut().zip(&mut poses).filter(|(group, _)| **group == merged) {
                (*group, *pose) = (kept, change * *pose);
            }
        }
    }

    let size_of = |group: usize| groups.iter().filter(|&&other| other == group).count();
    let reference = (0..count).rev().max_by_key(|&group| size_of(group)).unwrap_or(0);
    found.retain(|&(moving, ..)| groups[moving] == reference);
    let ties: Vec<Tie> =
        found.iter().map(|&(from, to, answer)| tie(couple(from, to), [from, to], &answer.pose)).collect();
    relax(&mut poses, &ties, reference);
    let links = found.iter().zip(&ties).map(|(&(moving, fixed, answer), tie)| Link {
        moving,
        fixed,
        registration: Registration::measured(couple(moving, fixed), &answer),
        disagreement: tie.stretch(&poses) * couple(moving, fixed).unit(),
    });
    let placed = |pass: usize| match pass == reference {
        true => Some(Isometry3::identity()),
        false => (groups[pass] == reference).then(|| couple(pass, reference).pose_between_scans(&poses[pass])),
    };
    Ok(Passes { reference, poses: (0..count).map(placed).collect(), links: links.collect() })
}

fn prepare(passes: &[&Mesh], progress: &Progress) -> Result<Vec<Pyramid>, AlignError> {
    match passes.len() {
        0 => return Err(AlignError::NoPasses),
        count if count > MOST_PASSES => return Err(AlignError::TooManyPasses(count)),
        _ => progress.report("Sampling the passes", 0.0)?,
    }
    let most = MOST_SAMPLES.min(MOST_SAMPLES_IN_ALL / passes.len());
    let sample = |pass: &&Mesh| progress.check().map(|()| Samples::of(pass, most));
    let samples = passes.par_iter().map(sample).collect::<Result<Vec<_>, _>>()?.into_iter().enumerate();
    let samples = samples.map(|(pass, samples)| samples.ok_or(AlignError::NoSurface(Role::Pass(pass))));
    let samples = samples.collect::<Result<Vec<_>, _>>()?;
    // A stray pass in another unit must not set the scale for the rest.
    let mut usual: Vec<&Samples> = samples.iter().collect();
    usual.sort_by(|a, b| a.area.total_cmp(&b.area));
    let middle = usual[usual.len() / 2].area;
    usual.retain(|pass| (1.0 / 30.0..30.0).contains(&(pass.area / middle)));
    let scale = Scale::suiting(&usual);
    progress.report("Finding normals", 0.05)?;
    let build = |(pass, mut samples): (usize, Samples)| {
        // At this scale such a pass is dust, which would fill the memory and match nothing.
        if samples.area > middle * MOST_SIZE_RATIO.powi(2) {
            samples.points.truncate(1);
        }
        Pyramid::new(&samples, scale, pass, progress)
    };
    Ok(samples.into_par_iter().enumerate().map(build).collect::<Result<_, _>>()?)
}

/// The couple's pose, if it is sure. Passes that are already placed together are only refined, and only if they meet.
fn link(couple: Couple, expected: Option<Isometry3<f64>>, progress: &Progress) -> Result<Option<Answer>, Cancelled> {
    let meet =
        |pose| Pairs::find(couple, Grain::Surfels(SEARCHED), &pose, 2.0, SPOTS_TRIED).pairs.len() > SPOTS_TRIED / 20;
    if !(couple.moving.has_surface() && couple.fixed.has_surface() && expected.is_none_or(meet)) {
        return Ok(None);
    }
    Ok(Some(best_pose(couple, expected, progress)?).filter(|answer| answer.doubt.is_none()))
}

fn tie(couple: Couple, passes: [usize; 2], pose: &Isometry3<f64>) -> Tie {
    if couple.moving.area > couple.fixed.area {
        return tie(couple.swapped(), [passes[1], passes[0]], &pose.inverse());
    }
    let pairs = Pairs::find(couple, Grain::Surfels(SEARCHED), pose, 0.5, SPOTS_TRIED).pairs;
    let places = pairs.iter().map(|pair| pair.place.cast::<f64>());
    Tie { passes, spots: places.map(|place| [pose.inverse_transform_point(&place), place]).collect() }
}
