//! Merging groups in Ward's order, for as long as any two are within reach of each other.

use selvedge_geometry::{Cancelled, Progress};

/// Groups merge where their members lie on average within this many times the distance of neighbours. The more pieces
/// a cloth has, the nearer neighbours are for its spread, so the reach grows from the first to the second.
const REACHES: [f32; 2] = [1.45, 1.65];
/// It grows in proportion to the size of the merged group, and is full at this.
const LARGE_GROUP: f32 = 30.0;
/// The mean of a few distances is unsure, so small groups reach further, up to this.
const LONGEST_REACH: f32 = 2.4;

/// A group goes by the index of one of its fragments.
pub struct Groups {
    labels: Vec<usize>,
    sizes: Vec<usize>,
    /// Means over all pairs of members. Infinite to itself, to a group that is gone, and to one that it must not join.
    distances: Vec<Vec<f32>>,
    /// The same mean within each group, a member's own zero included.
    spreads: Vec<f32>,
}

impl Groups {
    pub fn of_single_fragments(distances: Vec<Vec<f32>>) -> Self {
        let count = distances.len();
        Self { labels: (0..count).collect(), sizes: vec![1; count], distances, spreads: vec![0.0; count] }
    }

    /// Merges the groups of two fragments.
    pub fn join(&mut self, a: usize, b: usize) {
        let (kept, gone) = (self.labels[a], self.labels[b]);
        if kept == gone {
            return;
        }
        let share = self.sizes[gone] as f32 / (self.sizes[kept] + self.sizes[gone]) as f32;
        let within = self.spreads[kept] * (1.0 - share).powi(2) + self.spreads[gone] * share.powi(2);
        self.spreads[kept] = within + 2.0 * share * (1.0 - share) * self.distances[kept][gone];
        for other in 0..self.labels.len() {
            self.set(kept, other, self.distances[kept][other] * (1.0 - share) + self.distances[gone][other] * share);
            self.set(gone, other, f32::INFINITY);
        }
        self.sizes[kept] += std::mem::take(&mut self.sizes[gone]);
        self.labels.iter_mut().filter(|label| **label == gone).for_each(|label| *label = kept);
    }

    /// Bars the groups of two fragments from ever merging. False if they already have.
    pub fn keep_apart(&mut self, a: usize, b: usize) -> bool {
        self.set(self.labels[a], self.labels[b], f32::INFINITY);
        self.labels[a] != self.labels[b]
    }

    fn set(&mut self, a: usize, b: usize, distance: f32) {
        (self.distances[a][b], self.distances[b][a]) = (distance, distance);
    }

    /// How much a merger would add to the scatter within groups. `None` if they are out of reach.
    fn cost(&self, a: usize, b: usize) -> Option<f32> {
        let doubt = (self.sizes[a] as f32).recip() + (self.sizes[b] as f32).recip();
        let distance = self.distances[a][b];
        let size = (self.sizes[a] + self.sizes[b]) as f32;
        let reach = (REACHES[1] * size / LARGE_GROUP).clamp(REACHES[0], REACHES[1]);
        (distance < (reach + doubt).min(LONGEST_REACH))
            .then(|| (distance - (self.spreads[a] + self.spreads[b]) / 2.0) / doubt)
    }

    /// The cost and the two groups.
    fn cheapest_for(&self, own: usize) -> Option<(f32, [usize; 2])> {
        let mergers = (0..self.sizes.len()).filter_map(|other| Some((self.cost(own, other)?, [own, other])));
        mergers.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub fn merge_all(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        let mut cheapest: Vec<_> = (0..self.sizes.len()).map(|group| self.cheapest_for(group)).collect();
        while let Some(&(_, pair)) = cheapest.iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)) {
            progress.check()?;
            self.join(pair[0], pair[1]);
            for (group, merger) in cheapest.iter_mut().enumerate() {
                if merger.is_some_and(|(_, planned)| planned.iter().any(|group| pair.contains(group)))
                    || pair.contains(&group)
                {
                    *merger = self.cheapest_for(group);
                }
            }
        }
        Ok(())
    }

    /// Each fragment's group, numbered from the largest.
    pub fn numbered(&self) -> Vec<usize> {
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
