//! A piece's surface at one fineness.

use super::nearby::{NearestTable, Neighbours};
use super::surfel::{Direction, Place, Surfel};

/// Normals further apart than 45° lie on different faces, and are not averaged.
const SAME_FACE: f32 = 0.7;

pub struct Level {
    pub surfels: Vec<Surfel>,
    /// For each surfel, how its normal departs from those round it: the relief that two sides of a break share.
    pub bumps: Vec<Direction>,
    pub table: NearestTable,
    /// A place further than this from the nearest surfel, along the surface, lies beyond the face's edge.
    pub cell: f32,
}

impl Level {
    #[inline]
    pub fn nearest(&self, place: &Place) -> Option<(usize, &Surfel)> {
        self.table.nearest(place).map(|index| (index, &self.surfels[index]))
    }
}

/// What is left of each normal once the mean within `radius` is taken off. `neighbours` finds the `coarse` surfels.
pub fn bumps(surfels: &[Surfel], coarse: &[Surfel], neighbours: &Neighbours, radius: f32) -> Vec<Direction> {
    let bump = |surfel: &Surfel| {
        let mut sum = surfel.normal * 1e-3;
        neighbours.within(&surfel.place, radius, |index, squared| {
            let other = &coarse[index];
            let likeness = (other.normal.dot(&surfel.normal) - SAME_FACE).clamp(0.0, 0.1);
            sum += other.normal * (other.area * likeness * (1.0 - squared / (radius * radius)));
        });
        surfel.normal - sum.normalize()
    };
    surfels.iter().map(bump).collect()
}
