//! Finds a figure's arms from its shape alone: they are the large parts that hang from above and stand on nothing.

use super::field::DistanceField;
use super::grid::Grid;
use crate::lanes::Vector;

/// As shares of the figure's height: what counts as standing on the ground, and the least drop of an arm.
const GROUND: f32 = 0.15;
const SHORTEST_ARM: f32 = 0.08;

pub struct Arms {
    /// For each coarse node.
    is_arm: Vec<bool>,
    /// The height at which the arms part from the trunk.
    pub armpit_height: f32,
}

impl Arms {
    /// `None` where nothing hangs, as on a dress form or a T-bar.
    pub(super) fn of(field: &DistanceField) -> Option<Self> {
        let grid = &field.coarse;
        let is_solid = |index: usize| field.coarse_distances[index] < 0.0 || field.nearest[index] == index as u32;
        let mut unvisited: Vec<_> = (0..grid.len()).map(is_solid).collect();
        let solid: Vec<_> = (0..grid.len()).filter(|&index| unvisited[index]).collect();
        let row = |index: &usize| grid.node(*index)[1];
        let (bottom, top) = (solid.iter().map(row).min()?, solid.iter().map(row).max()?);
        let rows = |share: f32| (share * (top - bottom) as f32) as usize;

        let ground = solid.iter().copied().filter(|index| row(index) <= bottom + rows(GROUND)).collect();
        flood(grid, ground, &mut unvisited, |from, to| to + grid.strides()[1] != from);
        let (mut is_arm, mut armpit) = (vec![false; grid.len()], None);
        for &start in &solid {
            let part = flood(grid, vec![start], &mut unvisited, |_, _| true);
            let span = part.iter().map(row).min().zip(part.iter().map(row).max());
            if let Some((_, highest)) = span.filter(|(lowest, highest)| highest - lowest > rows(SHORTEST_ARM)) {
                part.iter().for_each(|&index| is_arm[index] = true);
                armpit = armpit.max(Some(highest));
            }
        }
        Some(Self { is_arm, armpit_height: grid.position([0, armpit? + 1, 0]).y })
    }

    /// Whether the part of the body nearest to a point is an arm.
    pub(super) fn are_nearest(&self, field: &DistanceField, at: Vector) -> bool {
        let nearest = field.nearest[field.coarse.index(field.coarse.cell(at).0)];
        self.is_arm.get(nearest as usize).is_some_and(|&is_arm| is_arm)
    }
}

/// Visits every unvisited node that can be reached from `starts` by allowed moves, and returns them.
fn flood(
    grid: &Grid,
    mut starts: Vec<usize>,
    unvisited: &mut [bool],
    allowed: impl Fn(usize, usize) -> bool,
) -> Vec<usize> {
    starts.retain(|&start| std::mem::take(&mut unvisited[start]));
    let mut next = 0;
    while let Some(&from) = starts.get(next) {
        starts.extend(grid.neighbours(from).filter(|&to| allowed(from, to) && std::mem::take(&mut unvisited[to])));
        next += 1;
    }
    starts
}
