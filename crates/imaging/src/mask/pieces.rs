//! The separate pieces of a mask, and its holes.

use std::ops::Range;

use selvedge_geometry::DisjointSets;

use super::{Frame, Mask, add_run};

/// Pixels joined by their sides. It holds only its own runs, so a mask may have very many.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub runs: Vec<(u32, Range<u32>)>,
    pub area: u64,
}

impl Piece {
    pub fn pixels(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.runs.iter().flat_map(|(y, run)| run.clone().map(move |x| (x, *y)))
    }

    /// The share of its pixels that pass a test.
    pub fn share(&self, passes: impl Fn((u32, u32)) -> bool) -> f32 {
        self.pixels().filter(|&at| passes(at)).count() as f32 / self.area as f32
    }

    pub fn share_in(&self, mask: &Mask) -> f32 {
        self.share(|(x, y)| mask.contains(x, y))
    }

    pub fn bounds(&self) -> Frame {
        let (left, right) = self.runs.iter().fold((u32::MAX, 0), |(l, r), (_, run)| (l.min(run.start), r.max(run.end)));
        let (top, bottom) = (self.runs[0].0, self.runs[self.runs.len() - 1].0 + 1);
        Frame { left, top, width: right - left, height: bottom - top }
    }

    pub fn touches_edge(&self, mask: &Mask) -> bool {
        let Frame { left, top, width, height } = self.bounds();
        left == 0 || top == 0 || left + width == mask.width() || top + height == mask.height()
    }
}

impl Mask {
    /// In the order of their first pixels.
    pub(crate) fn pieces(&self) -> Vec<Piece> {
        let runs: Vec<_> = self.runs().collect();
        let mut sets = DisjointSets::new(runs.len());
        let mut above = 0;
        for (index, (y, run)) in runs.iter().enumerate() {
            while (runs[above].0 + 1, runs[above].1.end) <= (*y, run.start) {
                above += 1;
            }
            for other in (above..index).take_while(|&other| runs[other].0 + 1 == *y && runs[other].1.start < run.end) {
                sets.join(index, other);
            }
        }
        let mut pieces = Vec::new();
        let mut piece_of = vec![0; runs.len()];
        for (index, (run, first)) in runs.into_iter().zip(sets.into_firsts()).enumerate() {
            if first == index {
                piece_of[index] = pieces.len();
                pieces.push(Piece::default());
            }
            pieces[piece_of[first]].area += run.1.len() as u64;
            pieces[piece_of[first]].runs.push(run);
        }
        pieces
    }

    /// A mask of this one's size that holds only these pieces.
    pub(crate) fn of_pieces<'a>(&self, pieces: impl IntoIterator<Item = &'a Piece>) -> Self {
        let mut runs: Vec<_> = pieces.into_iter().flat_map(|piece| &piece.runs).collect();
        runs.sort_by_key(|(y, run)| (*y, run.start));
        let mut mask = Self::empty(self.width, self.height());
        runs.into_iter().for_each(|(y, run)| add_run(&mut mask.rows[*y as usize], run.clone()));
        mask
    }

    pub(crate) fn keeping(&self, keep: impl Fn(&Piece) -> bool) -> Self {
        self.of_pieces(self.pieces().iter().filter(|piece| keep(piece)))
    }

    /// Without whatever is not joined to its largest piece.
    pub fn largest_piece(&self) -> Self {
        self.of_pieces(self.pieces().iter().max_by_key(|piece| piece.area))
    }

    /// With every hole of fewer than `pixels` filled.
    pub fn without_holes_under(&self, pixels: u64) -> Self {
        self.union(&self.inverted().keeping(|gap| gap.area < pixels && !gap.touches_edge(self)))
    }

    /// One mask for each fragment in the frame, from the top down. Crumbs go with the fragment that they lie nearest.
    pub fn split(&self) -> Vec<Self> {
        /// A crumb has less than this share of the largest piece's area.
        const CRUMB: f64 = 0.01;
        let pieces = self.pieces();
        let largest = pieces.iter().map(|piece| piece.area).max().unwrap_or(0);
        let (large, crumbs): (Vec<_>, Vec<_>) =
            pieces.iter().partition(|piece| piece.area as f64 >= CRUMB * largest as f64);
        let mut groups: Vec<_> = large.iter().map(|&piece| vec![piece]).collect();
        for crumb in crumbs {
            let (y, run) = &crumb.runs[crumb.runs.len() / 2];
            let distance = |(row, other): &(u32, Range<u32>)| {
                let across = run.start.abs_diff(run.start.clamp(other.start, other.end));
                u64::from(across).pow(2) + u64::from(row.abs_diff(*y)).pow(2)
            };
            // A few hundred of a piece's runs show well enough how near it is.
            let gap_to = |piece: &Piece| piece.runs.iter().step_by(piece.runs.len() / 256 + 1).map(distance).min();
            if let Some(group) = groups.iter_mut().min_by_key(|group| gap_to(group[0])) {
                group.push(crumb);
            }
        }
        groups.into_iter().map(|group| self.of_pieces(group)).collect()
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Point2;

    use super::*;
    use crate::Brush;

    #[test]
    fn two_fragments_split_and_each_keeps_its_crumb() {
        let with_dabs = |dabs: &[(f64, f64, f64)]| {
            let mut mask = Mask::empty(300, 120);
            dabs.iter().for_each(|&(x, y, radius)| mask.stroke(&[Point2::new(x, y)], radius, Brush::Add));
            mask
        };
        let left = with_dabs(&[(60.0, 50.0, 45.0), (115.0, 50.0, 2.0)]);
        let right = with_dabs(&[(220.0, 60.0, 30.0), (180.0, 10.0, 2.0)]);
        assert_eq!(left.union(&right).split(), [left, right]);
    }
}
