//! How sure each seam of a finished board is.

use rayon::prelude::*;

use super::board::Board;
use super::grow::{LEADS, LOOP};
use super::polish::{stand_ins, swapping};

pub struct Seam {
    pub tiles: [usize; 2],
    /// From the first tile to the second.
    pub way: usize,
    /// The log odds by its own two edges, and with everything round it.
    pub lead: f32,
    pub log_odds: f32,
}

/// A seam is as sure as its own lead and its loops make it, and no surer than that its two tiles are not mistaken for
/// others.
pub fn seams(board: &Board) -> Vec<Seam> {
    let lead = |tile, way, other| board.costs.lead(tile, way, other).clamp(LEADS[0], LEADS[1]);
    let own_place = |tile: usize| {
        let odds = stand_ins(board, tile).into_iter().map(|other| (-swapping(board, tile, other).max(0.0)).exp());
        -(odds.sum::<f32>() + 1e-6).ln()
    };
    let own_places: Vec<_> = (0..board.costs.count).into_par_iter().map(own_place).collect();
    let seam = |(tile, way, other): (usize, usize, usize)| {
        let by_loop = |aside: usize| {
            let (ours, theirs) = (board.beside(tile, aside)?, board.beside(other, aside)?);
            let weakest = lead(ours, way, theirs).min(lead(tile, aside, ours)).min(lead(other, aside, theirs));
            Some((weakest + LOOP).max(0.0))
        };
        let lead = lead(tile, way, other);
        let with_loops = lead + [way + 1, (way + 3) % 4].into_iter().filter_map(by_loop).sum::<f32>();
        let surest = own_places[tile].min(own_places[other]).min(board.costs.surest);
        Seam { tiles: [tile, other], way, lead, log_odds: with_loops.min(surest) }
    };
    board.seams().map(seam).collect()
}
