//! Merges clusters, the best first. A merger counts every seam that it makes, so loops outweigh single seams.

use std::collections::BTreeSet;

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::board::Board;
use super::costs::Partner;
use super::frame::Frame;
use super::{Cell, STEPS, opposite};

/// What a seam adds by closing a loop, beyond its own lead.
pub const LOOP: f32 = 3.0;
/// The least and the most that one seam can count for.
pub const LEADS: [f32; 2] = [-7.0, 10.0];
/// Mergers over this are made together, and those under it within this band of the best.
const SURE: f32 = 7.0;
const BAND: f32 = 1.0;
/// Each open edge begins mergers with so many partners.
const TRIED: usize = 3;
/// A rival that is already joined elsewhere counts for this much less.
const TAKEN: f32 = 4.0;
/// A misplaced tile may be put out to let two clusters meet, at this cost, if they make so many seams for each.
const OUSTING: f32 = 5.0;
const SEAMS_TO_OUST: usize = 3;
const MOST_ROUNDS: usize = 600;

/// For each tile and edge: if it is open, its cheapest partners among the open edges of other clusters.
type Openings = Vec<[Vec<Partner>; 4]>;

struct Merger {
    clusters: [usize; 2],
    shift: Cell,
    ousted: Vec<usize>,
    worth: f32,
}

/// Makes every merger that is worth `least`. A frame's cluster grows only within it.
pub fn grow(board: &mut Board, least: f32, frame: Option<&Frame>, progress: &Progress) -> Result<(), Cancelled> {
    for _ in 0..MOST_ROUNDS {
        progress.check()?;
        let openings = openings(board, frame);
        let judge = |board: &Board, (tile, way, other): (usize, usize, usize)| {
            let (clusters, shift) = board.smaller_second([tile, other], STEPS[way]);
            // With no bar at all, only the frame's holes are filled.
            let is_wanted = least.is_finite() || frame.is_some_and(|frame| frame.cluster == clusters[0]);
            is_wanted.then(|| merger(board, &openings, frame, clusters, shift))?
        };
        let worth = |seam| Some((judge(board, seam)?.worth, seam));
        let mut ranked: Vec<_> = beginnings(board, &openings).into_par_iter().filter_map(worth).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        let Some(&(best, _)) = ranked.first().filter(|best| best.0 >= least) else { break };
        let bar = (best - BAND).clamp(least, SURE.max(least));
        for (_, seam) in ranked.into_iter().take_while(|one| one.0 >= bar) {
            if let Some(merger) = judge(board, seam).filter(|merger| merger.worth >= bar) {
                merger.ousted.into_iter().for_each(|tile| board.lift(tile));
                board.merge(merger.clusters, merger.shift);
            }
        }
    }
    Ok(())
}

fn openings(board: &Board, frame: Option<&Frame>) -> Openings {
    let (tiles, cluster_of) = (0..board.costs.count, &board.cluster_of);
    let is_open = |tile: usize, way: usize| {
        board.beside(tile, way).is_none()
            && frame
                .is_none_or(|frame| cluster_of[tile] != frame.cluster || frame.holds(board.cells[tile] + STEPS[way]))
    };
    let open = [0, 1, 2, 3].map(|way| tiles.clone().filter(|&tile| is_open(tile, way)).collect::<Vec<_>>());
    let partners = |tile: usize, way: usize| {
        let facing = &open[opposite(way)];
        let is_free = |other: usize| cluster_of[other] != cluster_of[tile] && !board.is_barred(tile, way, other);
        let known = board.costs.partners(tile, way).iter().copied();
        let known: Vec<_> =
            known.filter(|one| is_free(one.1) && facing.binary_search(&one.1).is_ok()).take(TRIED).collect();
        match known.len() {
            TRIED => known,
            _ => board.costs.cheapest(tile, way, facing.iter().copied().filter(|&other| is_free(other)), TRIED),
        }
    };
    let of_tile = |tile| [0, 1, 2, 3].map(|way| open[way].binary_search(&tile).map_or(vec![], |_| partners(tile, way)));
    tiles.into_par_iter().map(of_tile).collect()
}

/// One seam for each way of setting two clusters together.
fn beginnings(board: &Board, openings: &Openings) -> Vec<(usize, usize, usize)> {
    let edges = (0..board.costs.count).flat_map(|tile| (0..4).map(move |way| (tile, way)));
    let seams = edges.flat_map(|(tile, way)| openings[tile][way].iter().map(move |partner| (tile, way, partner.1)));
    let mut seen = BTreeSet::new();
    let is_new = |&(tile, way, other): &(usize, usize, usize)| {
        let (clusters, shift) = board.smaller_second([tile, other], STEPS[way]);
        seen.insert((clusters, shift.x, shift.y))
    };
    seams.filter(is_new).collect()
}

fn merger(
    board: &Board,
    openings: &Openings,
    frame: Option<&Frame>,
    clusters: [usize; 2],
    shift: Cell,
) -> Option<Merger> {
    let [fixed, moving] = clusters;
    let is_framed = |cluster: usize| frame.filter(|frame| frame.cluster == cluster);
    let frame = is_framed(fixed);
    if fixed == moving || is_framed(moving).is_some() || board.must_stay_apart(clusters) {
        return None;
    }
    let (members, mut ousted, mut seams) = (&board.clusters[moving], Vec::new(), Vec::new());
    for &tile in members {
        let cell = board.cells[tile] + shift;
        if frame.is_some_and(|frame| !frame.holds(cell)) || ousted.len() * SEAMS_TO_OUST > members.len() {
            return None;
        }
        match board.at(fixed, cell) {
            Some(other) => ousted.push([tile, other]),
            None => seams.extend(board.around(fixed, cell).map(|(way, other)| (tile, way, other))),
        }
    }
    seams.retain(|seam| ousted.iter().all(|pair| pair[1] != seam.2));
    let is_barred = |&(tile, way, other): &(usize, usize, usize)| board.is_barred(tile, way, other);
    if seams.len() < (ousted.len() * SEAMS_TO_OUST).max(1) || seams.iter().any(is_barred) {
        return None;
    }
    let ousted = ousted.into_iter().map(|pair| weaker(board, pair)).collect::<Option<Vec<_>>>()?;
    let leads: f32 = seams.iter().map(|&(tile, way, other)| lead(board, openings, tile, way, other) + LOOP).sum();
    Some(Merger { clusters, shift, worth: leads - LOOP - OUSTING * ousted.len() as f32, ousted })
}

/// The one that its neighbours hold less firmly. `None` if the expert holds both.
fn weaker(board: &Board, pair: [usize; 2]) -> Option<usize> {
    let free = pair.into_iter().filter(|&tile| !board.is_held[tile]);
    free.min_by(|&one, &other| hold(board, one).total_cmp(&hold(board, other)))
}

/// What a tile's seams are worth.
fn hold(board: &Board, tile: usize) -> f32 {
    board.neighbours(tile).map(|(way, other)| board.costs.lead(tile, way, other).clamp(LEADS[0], LEADS[1]) + LOOP).sum()
}

/// The log odds of a seam against the best that its two edges could still do otherwise.
fn lead(board: &Board, openings: &Openings, tile: usize, way: usize, other: usize) -> f32 {
    let costs = board.costs;
    let rival = |tile: usize, way: usize, other: usize| {
        let next = |all: &[Partner]| all.iter().find(|one| one.1 != other).map_or(f32::MAX, |one| one.0);
        next(&openings[tile][way]).min(next(costs.partners(tile, way)) + TAKEN).min(costs.of_none)
    };
    let lead = (rival(tile, way, other) + rival(other, opposite(way), tile)) / 2.0 - costs.of(tile, way, other);
    lead.clamp(LEADS[0], LEADS[1])
}
