//! Swaps tiles that suit each other's places better.

use selvedge_geometry::{Cancelled, Progress};

use super::board::Board;
use super::opposite;

const MOST_PASSES: usize = 8;

pub fn polish(board: &mut Board, progress: &Progress) -> Result<(), Cancelled> {
    for _ in 0..MOST_PASSES {
        progress.check()?;
        let mut has_changed = false;
        for tile in 0..board.costs.count {
            let others = stand_ins(board, tile).into_iter().filter(|&other| {
                board.cluster_of[other] == board.cluster_of[tile] && !board.is_held[other] && !board.is_held[tile]
            });
            let best = others.map(|other| (swapping(board, tile, other), other)).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, other)) = best.filter(|best| best.0 < 0.0) {
                board.swap(tile, other);
                has_changed = true;
            }
        }
        if !has_changed {
            break;
        }
    }
    Ok(())
}

/// The tiles that its neighbours would like best in its place, and those whose edges are most like its own.
pub fn stand_ins(board: &Board, tile: usize) -> Vec<usize> {
    let favourites = (0..4).filter_map(|way| Some((way, board.costs.partners(tile, way).first()?.1)));
    let liked = board
        .neighbours(tile)
        .chain(favourites)
        .flat_map(|(way, neighbour)| board.costs.partners(neighbour, opposite(way)));
    let mut liked: Vec<_> = liked.map(|partner| partner.1).filter(|&other| other != tile).collect();
    liked.sort_unstable();
    liked.dedup();
    liked
}

/// How much dearer the board would be with the two in each other's places.
pub fn swapping(board: &Board, one: usize, other: usize) -> f32 {
    let swapped = |tile: usize| {
        if tile == one {
            other
        } else if tile == other {
            one
        } else {
            tile
        }
    };
    let change = |tile: usize| {
        // The seam between the two, if there is one, is counted from the first.
        let seams = board.neighbours(tile).filter(move |&(_, neighbour)| neighbour != one);
        seams.map(move |(way, neighbour)| match board.is_barred(swapped(tile), way, swapped(neighbour)) {
            true => f32::INFINITY,
            false => board.costs.of(swapped(tile), way, swapped(neighbour)) - board.costs.of(tile, way, neighbour),
        })
    };
    change(one).chain(change(other)).sum()
}
