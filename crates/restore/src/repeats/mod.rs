//! Filling losses from surviving repeats. Cloth is never quite regular, so a loss is filled a square at a time, from its
//! edge inwards, and each square is aligned and judged by itself. Only what survives is ever copied.

mod cell;
mod context;

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::Point2;
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use self::cell::Cell;
use crate::canvas::{Pyramid, from_level, point};
use crate::symmetry::{Echoes, Symmetries, Symmetry};

/// Across the surviving cloth. Smaller cells follow its distortion better, and have less round them to be judged by.
const CELLS_ACROSS: f32 = 15.0;
const LEAST_SIDE: u32 = 12;
/// Bounds the work where a scrap is to be carried over a far larger loss.
const MOST_CELLS: usize = 4000;
/// The side of the neighbourhood that is looked for elsewhere, where no symmetry of the whole cloth fits.
const ECHO_CELLS: f32 = 3.6;
/// A cell waits until this share of its surroundings is known.
const LEAST_KNOWN: f32 = 0.15;
/// A cell that found nothing is tried again once so much more is known.
const RETRY_GAIN: f32 = 0.2;
/// A cell is pieced together from no more sources than this.
const MOST_COPIES: usize = 5;

struct Waiting {
    cell: Cell,
    needed_share: f32,
    copies: usize,
}

/// `cloth_side` is that of a square with the surviving cloth's area.
pub fn fill(
    pyramid: &mut Pyramid,
    symmetries: &Symmetries,
    cloth_side: f32,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let least_side = ((pyramid.finest().values().len() / MOST_CELLS).isqrt() as u32).max(LEAST_SIDE);
    let side = ((cloth_side / CELLS_ACROSS) as u32).max(least_side);
    let starts = |end: u32| (0..end).step_by(side as usize);
    let (width, height) = (pyramid.finest().width, pyramid.finest().height);
    let cells = starts(height).flat_map(|top| starts(width).map(move |left| Cell { left, top, side }));
    let has_losses = |pyramid: &Pyramid, cell: &Cell| cell.lost(pyramid).next().is_some();
    let (mut cells, heart): (Vec<_>, _) =
        (cells.filter(|cell| has_losses(pyramid, cell)).collect(), heart_of(pyramid, symmetries.level));
    let of_the_whole = |cell: &Cell| [symmetries.all.clone(), cell.towards(heart, symmetries)].concat();
    copy_in(pyramid, symmetries, &cells, of_the_whole, |share| {
        progress.report("Filling from the repeat", 0.15 + 0.25 * share)
    })?;

    cells.retain(|cell| has_losses(pyramid, cell) && cell.known_share(pyramid) >= LEAST_KNOWN);
    // Four cells share one search.
    let block_of = |cell: &Cell| (cell.left / (2 * side), cell.top / (2 * side));
    let (blocks, echoes): (BTreeSet<_>, _) =
        (cells.iter().map(block_of).collect(), Echoes::new(symmetries, ECHO_CELLS * side as f32));
    let search = |block: (u32, u32)| {
        progress.report("Looking for the same figures", 0.45)?;
        Ok((block, echoes.around(point(block).map(|along| (2.0 * along + 1.0) * side as f32))))
    };
    let found = blocks.into_par_iter().map(search).collect::<Result<BTreeMap<_, _>, Cancelled>>()?;
    let of_the_block = |cell: &Cell| found.get(&block_of(cell)).cloned().unwrap_or_default();
    copy_in(pyramid, symmetries, &cells, of_the_block, |share| {
        progress.report("Filling from the repeat", 0.5 + 0.05 * share)
    })
}

fn copy_in(
    pyramid: &mut Pyramid,
    symmetries: &Symmetries,
    cells: &[Cell],
    offered: impl Fn(&Cell) -> Vec<Symmetry> + Sync,
    report: impl Fn(f32) -> Result<(), Cancelled>,
) -> Result<(), Cancelled> {
    let hopeful = cells.iter().filter(|cell| !offered(cell).is_empty());
    let mut waiting: Vec<_> = hopeful.map(|&cell| Waiting { cell, needed_share: LEAST_KNOWN, copies: 0 }).collect();
    loop {
        let round = next_round(pyramid, &waiting);
        if round.is_empty() {
            return Ok(());
        }
        report(1.0 - waiting.len() as f32 / cells.len() as f32)?;
        let attempt = |&(index, _): &(usize, f32)| {
            let cell = &waiting[index].cell;
            cell.best_source(pyramid, symmetries, offered(cell)).map(|motion| cell.copy(pyramid, &motion))
        };
        let copies: Vec<_> = round.par_iter().map(attempt).collect();
        for ((index, share), copy) in round.into_iter().zip(copies) {
            let one = &mut waiting[index];
            match copy {
                Some(paint) => {
                    pyramid.paint(&paint);
                    one.copies = if one.cell.lost(pyramid).next().is_some() { one.copies + 1 } else { MOST_COPIES };
                }
                None => one.needed_share = share + RETRY_GAIN,
            }
        }
        waiting.retain(|one| one.copies < MOST_COPIES && one.needed_share <= 1.0);
    }
}

/// The cells with most known round them, no two of which touch. Each comes with that share.
fn next_round(pyramid: &Pyramid, waiting: &[Waiting]) -> Vec<(usize, f32)> {
    let shares = waiting.iter().map(|one| one.cell.known_share(pyramid)).enumerate();
    let mut ready: Vec<_> = shares.filter(|&(index, share)| share >= waiting[index].needed_share).collect();
    ready.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (best, mut taken) = (ready.first().map_or(0.0, |first| first.1), BTreeSet::new());
    ready.retain(|&(index, share)| {
        let Cell { left, top, side } = waiting[index].cell;
        let (column, row) = (left / side + 1, top / side + 1);
        let is_clear = (row - 1..=row + 1).all(|y| (column - 1..=column + 1).all(|x| !taken.contains(&(x, y))));
        share >= 0.6 * best && is_clear && taken.insert((column, row))
    });
    ready
}

fn heart_of(pyramid: &Pyramid, level: usize) -> Point2<f32> {
    let canvas = &pyramid.levels[level];
    from_level(canvas.mask(|at| canvas[at].survives()).centroid().unwrap_or_default().cast(), level)
}
