//! Where the tiles would just fill a rectangle that the largest cluster lies in, that settles the featureless ones.

use nalgebra::DMatrix;
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::Cell;
use super::board::Board;
use super::grow::{LEADS, LOOP, grow};
use super::polish::polish;

/// So much of what holds the largest cluster together must lie within a frame.
const LEAST_WITHIN: f32 = 0.8;
/// That cluster must hold one in so many tiles.
const SMALLEST_SHARE: usize = 3;
const MOST_FRAMES: usize = 6;
/// Tiles that fill a frame by chance are rare, so that is worth this much for each cell of its rim.
const FILLING: f32 = 1.0;
/// Clusters stay whole while mergers are worth this.
const WORTH_KEEPING: f32 = 0.0;

pub struct Frame {
    pub cluster: usize,
    corner: Cell,
    size: Cell,
}

impl Frame {
    pub fn holds(&self, cell: Cell) -> bool {
        (0..2).all(|axis| (0..self.size[axis]).contains(&(cell[axis] - self.corner[axis])))
    }
}

/// The board with a frame filled, or as it is, whichever is worth more.
pub fn best_of<'a>(board: Board<'a>, progress: &Progress) -> Result<Board<'a>, Cancelled> {
    let fill = |frame: &Frame| {
        let filled = filled(board.clone(), frame, progress)?;
        Ok((worth(&filled) + FILLING * 2.0 * frame.size.sum() as f32, filled))
    };
    let framed = frames(&board).par_iter().map(fill).collect::<Result<Vec<_>, Cancelled>>()?;
    let unframed = (worth(&board), board);
    Ok(framed.into_iter().fold(unframed, |best, one| if one.0 > best.0 { one } else { best }).1)
}

fn worth(board: &Board) -> f32 {
    board.seams().map(|(tile, way, other)| board.costs.lead(tile, way, other).clamp(LEADS[0], LEADS[1]) + LOOP).sum()
}

/// The likeliest first.
fn frames(board: &Board) -> Vec<Frame> {
    let count = board.costs.count;
    let largest = board.clusters.iter().enumerate().max_by_key(|one| one.1.len());
    let Some((cluster, members)) = largest.filter(|one| one.1.len() * SMALLEST_SHARE >= count) else { return vec![] };
    let cells = members.iter().map(|&tile| board.cells[tile]);
    let Some(least) = cells.clone().reduce(|one, other| one.inf(&other)) else { return vec![] };
    let extent = cells.fold(least, |most, cell| most.sup(&cell)) - least + Cell::repeat(1);

    // Each entry sums the firmness of the tiles above it and to its left.
    let mut sums = DMatrix::<f32>::zeros(extent.x as usize + 1, extent.y as usize + 1);
    for (x, y) in (0..extent.y as usize).flat_map(|y| (0..extent.x as usize).map(move |x| (x, y))) {
        let own = board.at(cluster, least + Cell::new(x as i32, y as i32)).map_or(0.0, |tile| firmness(board, tile));
        sums[(x + 1, y + 1)] = own + sums[(x, y + 1)] + sums[(x + 1, y)] - sums[(x, y)];
    }
    let sum = |x: i32, y: i32| sums[(x.clamp(0, extent.x) as usize, y.clamp(0, extent.y) as usize)];
    let mut found = Vec::new();
    for width in (1..=count).filter(|&width| count.is_multiple_of(width)) {
        let size = Cell::new(width as i32, (count / width) as i32);
        let offsets = |axis: usize| (extent - size)[axis].min(0)..=(extent - size)[axis].max(0);
        for (x, y) in offsets(0).flat_map(|x| offsets(1).map(move |y| (x, y))) {
            let within = sum(x + size.x, y + size.y) - sum(x, y + size.y) - sum(x + size.x, y) + sum(x, y);
            if within >= LEAST_WITHIN * sum(extent.x, extent.y) {
                found.push((within, Frame { cluster, corner: least + Cell::new(x, y), size }));
            }
        }
    }
    found.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.size.sum().cmp(&other.1.size.sum())));
    found.into_iter().take(MOST_FRAMES).map(|one| one.1).collect()
}

/// How much a tile says of where the frame is: nothing, if others would do as well in its place.
fn firmness(board: &Board, tile: usize) -> f32 {
    board.neighbours(tile).map(|(way, other)| board.costs.lead(tile, way, other).clamp(0.0, LEADS[1]).round()).sum()
}

fn filled<'a>(mut board: Board<'a>, frame: &Frame, progress: &Progress) -> Result<Board<'a>, Cancelled> {
    let lift = |board: &mut Board, is_lifted: &dyn Fn(&Board, usize) -> bool| {
        let lifted: Vec<_> =
            (0..board.costs.count).filter(|&tile| !board.is_held[tile] && is_lifted(board, tile)).collect();
        lifted.into_iter().for_each(|tile| board.lift(tile));
    };
    lift(&mut board, &|board, tile| board.cluster_of[tile] == frame.cluster && !frame.holds(board.cells[tile]));
    grow(&mut board, WORTH_KEEPING, Some(frame), progress)?;
    lift(&mut board, &|board, tile| board.cluster_of[tile] != frame.cluster);
    grow(&mut board, f32::NEG_INFINITY, Some(frame), progress)?;
    polish(&mut board, progress)?;
    Ok(board)
}
