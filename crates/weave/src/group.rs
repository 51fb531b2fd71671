//! Grouping fragments by the cloth they came from.
//!
//! Groups are merged by average linkage, nearest first, until the nearest two are too far apart. A figured cloth varies
//! more than a plain one, so each distance is measured against those to the two fragments' own nearest neighbours
//! (Zelnik-Manor and Perona's local scaling), within bounds that keep strays alone.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use crate::Description;
use crate::likeness::distance;

const NEIGHBOURS: usize = 4;
/// The distance of a fragment's neighbours is taken to lie between these.
const NEIGHBOUR_DISTANCES: [f32; 2] = [0.5, 1.0];
/// Groups stay apart beyond this many times that distance.
const REACH: f32 = 2.0;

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
        groups.merge(groups.labels[a], groups.labels[b]);
    }
    for &[a, b] in &constraints.apart {
        let (first, second) = (groups.labels[a], groups.labels[b]);
        if first == second {
            return Err(GroupError::Contradiction(a, b));
        }
        (groups.distances[first][second], groups.distances[second][first]) = (f32::INFINITY, f32::INFINITY);
    }
    progress.report("Grouping", 0.9)?;
    groups.merge_all_within(REACH, progress)?;
    Ok(groups.numbered())
}

fn scaled_distances(descriptions: &[Description], progress: &Progress) -> Result<Vec<Vec<f32>>, Cancelled> {
    let to_earlier = |(at, own): (usize, &Description)| {
        progress.check().map(|()| descriptions[..at].iter().map(|other| distance(own, other)).collect::<Vec<_>>())
    };
    let mut rows: Vec<_> = descriptions.par_iter().enumerate().map(to_earlier).collect::<Result<_, _>>()?;
    for at in 0..rows.len() {
        let (own, later) = rows[at..].split_at_mut(1);
        own[0].extend([f32::INFINITY].into_iter().chain(later.iter().map(|row| row[at])));
    }
    let scale = |row: &Vec<f32>| {
        let mut sorted = row.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let near = &sorted[..NEIGHBOURS.min(row.len() - 1).max(1)];
        (near.iter().sum::<f32>() / near.len() as f32).clamp(NEIGHBOUR_DISTANCES[0], NEIGHBOUR_DISTANCES[1]).sqrt()
    };
    let scales: Vec<_> = rows.par_iter().map(scale).collect();
    for (row, own) in rows.iter_mut().zip(&scales) {
        row.iter_mut().zip(&scales).for_each(|(distance, other)| *distance /= own * other);
    }
    Ok(rows)
}

/// A group goes by the index of one of its fragments.
struct Groups {
    labels: Vec<usize>,
    sizes: Vec<usize>,
    /// Means over all pairs of members. Infinite to itself, to a group that is gone, and to one that it must not join.
    distances: Vec<Vec<f32>>,
}

impl Groups {
    fn of_single_fragments(distances: Vec<Vec<f32>>) -> Self {
        Self { labels: (0..distances.len()).collect(), sizes: vec![1; distances.len()], distances }
    }

    fn merge(&mut self, kept: usize, gone: usize) {
        if kept == gone {
            return;
        }
        let share = self.sizes[gone] as f32 / (self.sizes[kept] + self.sizes[gone]) as f32;
        for other in 0..self.labels.len() {
            let mean = self.distances[kept][other] * (1.0 - share) + self.distances[gone][other] * share;
            (self.distances[kept][other], self.distances[other][kept]) = (mean, mean);
            (self.distances[gone][other], self.distances[other][gone]) = (f32::INFINITY, f32::INFINITY);
        }
        self.sizes[kept] += std::mem::take(&mut self.sizes[gone]);
        self.labels.iter_mut().filter(|label| **label == gone).for_each(|label| *label = kept);
    }

    /// Follows nearest neighbours until two are each other's, which merges as "nearest first" would in quadratic time.
    fn merge_all_within(&mut self, reach: f32, progress: &Progress) -> Result<(), Cancelled> {
        for start in 0..self.labels.len() {
            let mut chain = vec![start];
            while let Some(&last) = chain.last() {
                progress.check()?;
                let row = &self.distances[last];
                let near = (0..row.len()).filter(|&other| row[other] < reach);
                let before = chain.len().checked_sub(2).map(|at| chain[at]);
                match (near.min_by(|&a, &b| row[a].total_cmp(&row[b])), before) {
                    (None, _) => chain.truncate(chain.len() - 1),
                    (Some(nearest), Some(before)) if row[before] <= row[nearest] => {
                        self.merge(before, last);
                        chain.truncate((chain.len() - 2).max(1));
                    }
                    (Some(nearest), _) => chain.push(nearest),
                }
            }
        }
        Ok(())
    }

    fn numbered(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.labels.len()).collect();
        order.sort_by_key(|&fragment| std::cmp::Reverse(self.sizes[self.labels[fragment]]));
        let (mut numbers, mut next) = (vec![None; order.len()], 0..);
        for fragment in order {
            let number = &mut numbers[self.labels[fragment]];
            *number = number.or_else(|| next.next());
        }
        self.labels.iter().filter_map(|&label| numbers[label]).collect()
    }
}
