//! Grouping fragments by the cloth they came from.
//!
//! A figured cloth varies more than a plain one, so each distance is measured against those to the two fragments' own
//! nearest neighbours (local scaling), within bounds that keep strays alone. Groups then merge while any are in reach.

mod groups;

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use self::groups::Groups;
use crate::Description;
use crate::likeness::distance_within;
use crate::plane::mean;

/// In a large find, half the square root of its size.
const LEAST_NEIGHBOURS: usize = 4;
/// A neighbour beyond this many times the nearest is likely of another cloth, and counts as no further.
const FURTHEST_NEIGHBOUR: f32 = 2.0;
/// The distance of a fragment's neighbours is taken to lie between these.
const NEIGHBOUR_DISTANCES: [f32; 2] = [0.3, 1.6];
/// Fewer cannot show that a cloth varies widely, so the upper bound is drawn in, by up to a half.
const ENOUGH_FRAGMENTS: f32 = 24.0;

/// The expert's verdicts, as pairs of indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraints {
    /// "Belongs with".
    pub together: Vec<[usize; 2]>,
    /// "Not with".
    pub apart: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GroupError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("fragments {0} and {1} are to be kept apart, but other verdicts put them together")]
    Contradiction(usize, usize),
    #[error("a verdict names fragment {0}, and there is none")]
    NoSuchFragment(usize),
}

/// Each fragment's group. The largest is 0, the next 1, and so on; a stray has a group of its own.
pub fn group(
    descriptions: &[Description],
    constraints: &Constraints,
    progress: &Progress,
) -> Result<Vec<usize>, GroupError> {
    let mut named = constraints.together.iter().chain(&constraints.apart).flatten();
    if let Some(&missing) = named.find(|&&index| index >= descriptions.len()) {
        return Err(GroupError::NoSuchFragment(missing));
    }
    progress.report("Comparing fragments", 0.0)?;
    let mut groups = Groups::of_single_fragments(scaled_distances(descriptions, progress)?);
    for &[a, b] in &constraints.together {
        groups.join(a, b);
    }
    for &[a, b] in &constraints.apart {
        if !groups.keep_apart(a, b) {
            return Err(GroupError::Contradiction(a, b));
        }
    }
    progress.report("Grouping", 0.9)?;
    groups.merge_all(progress)?;
    Ok(groups.numbered())
}

fn scaled_distances(descriptions: &[Description], progress: &Progress) -> Result<Vec<Vec<f32>>, Cancelled> {
    let distance = distance_within(descriptions);
    let to_earlier = |(at, own): (usize, &Description)| {
        progress.check().map(|()| descriptions[..at].iter().map(|other| distance(own, other)).collect::<Vec<_>>())
    };
    let mut rows: Vec<_> = descriptions.par_iter().enumerate().map(to_earlier).collect::<Result<_, _>>()?;
    for at in 0..rows.len() {
        let (own, later) = rows[at..].split_at_mut(1);
        own[0].extend([f32::INFINITY].into_iter().chain(later.iter().map(|row| row[at])));
    }
    let most = NEIGHBOUR_DISTANCES[1] * (0.5 + 0.5 * rows.len() as f32 / ENOUGH_FRAGMENTS).min(1.0);
    let scale = |row: &Vec<f32>| {
        let mut sorted = row.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let neighbours = LEAST_NEIGHBOURS.max(row.len().isqrt() / 2);
        mean(sorted.iter().take(neighbours).map(|distance| distance.min(FURTHEST_NEIGHBOUR * sorted[0])))
            .clamp(NEIGHBOUR_DISTANCES[0], most)
            .sqrt()
    };
    let scales: Vec<_> = rows.par_iter().map(scale).collect();
    for (row, own) in rows.iter_mut().zip(&scales) {
        row.iter_mut().zip(&scales).for_each(|(distance, other)| *distance /= own * other);
    }
    Ok(rows)
}
