//! What it costs to set any edge against any other, in log odds.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress, median};

use super::{Tile, opposite};

/// The details of an edge are far from independent, so this many of their nats make one.
const TEMPERATURE: f32 = 3.0;
/// Costs are kept in so many parts of a nat.
const PARTS: f32 = 64.0;
/// Each edge remembers so many of its cheapest partners.
const PARTNERS: usize = 12;
/// The best buddies' costs: an edge is taken to have no partner beyond their median by so many of their spreads.
const SPREADS_TO_NONE: f32 = 6.0;
const LEAST_SPREAD: f32 = 1.5;
/// Best buddies that truly abut cost less than this many times what cuts through the tiles do. Beyond it something is lost
/// between the tiles, and no seam is better than even. Short of it, the surest seam's log odds rise at this rate.
const ABUTTING: f32 = 1.3;
const SURENESS: f32 = 40.0;

/// A cost, and the tile.
pub type Partner = (f32, usize);

pub struct Costs {
    pub count: usize,
    /// For a second tile on the right, and below: a row for each first tile.
    tables: [Vec<u16>; 2],
    /// For each tile and edge, the cheapest first.
    partners: Vec<[Vec<Partner>; 4]>,
    /// As dear as having no neighbour at all.
    pub of_none: f32,
    /// No seam has higher log odds.
    pub surest: f32,
}

impl Costs {
    pub fn new(tiles: &[Tile], progress: &Progress) -> Result<Self, Cancelled> {
        let count = tiles.len();
        let table = |way: usize| {
            progress.report("Comparing edges", way as f32 / 2.0)?;
            let mut table = vec![0; count * count];
            table.par_chunks_mut(count.max(1)).zip(tiles).try_for_each(|(row, tile)| {
                for (cost, other) in row.iter_mut().zip(tiles) {
                    *cost = (tile.edges[way].against(&other.edges[opposite(way)]) * PARTS / TEMPERATURE) as u16;
                }
                progress.check()
            })?;
            Ok::<_, Cancelled>(table)
        };
        let mut costs = Self { count, tables: [table(0)?, table(1)?], partners: Vec::new(), of_none: 0.0, surest: 0.0 };
        let partners = |tile: usize| [0, 1, 2, 3].map(|way| costs.cheapest(tile, way, 0..count, PARTNERS));
        costs.partners = (0..count).into_par_iter().map(partners).collect();
        let cut = median(&mut tiles.iter().flat_map(|tile| tile.cuts).collect::<Vec<_>>()) / TEMPERATURE;
        let (median, spread) = costs.of_best_buddies();
        let surest = (ABUTTING - (median + spread) / (cut + spread)).max(0.0) * SURENESS;
        Ok(Self { of_none: median + SPREADS_TO_NONE * spread, surest, ..costs })
    }

    /// Of `other` lying that way from `tile`.
    #[inline]
    pub fn of(&self, tile: usize, way: usize, other: usize) -> f32 {
        let (row, column) = if way < 2 { (tile, other) } else { (other, tile) };
        f32::from(self.tables[way % 2][row * self.count + column]) / PARTS
    }

    pub fn partners(&self, tile: usize, way: usize) -> &[Partner] {
        &self.partners[tile][way]
    }

    /// The cheapest first. Among equals, each tile prefers those that follow it, so that twins do not all want one.
    pub fn cheapest(&self, tile: usize, way: usize, among: impl Iterator<Item = usize>, most: usize) -> Vec<Partner> {
        let mut kept = Vec::<Partner>::with_capacity(most + 1);
        let rank = |&(cost, other): &Partner| (cost, other.wrapping_sub(tile));
        for partner in among.filter(|&other| other != tile).map(|other| (self.of(tile, way, other), other)) {
            if kept.get(most - 1).is_none_or(|last| rank(&partner) < rank(last)) {
                kept.insert(kept.partition_point(|one| rank(one) < rank(&partner)), partner);
                kept.truncate(most);
            }
        }
        kept
    }

    /// The log odds of a seam against the best that its two edges could do otherwise. Best buddies have over 0.
    pub fn lead(&self, tile: usize, way: usize, other: usize) -> f32 {
        let rival = |tile, way, other| {
            let next = self.partners(tile, way).iter().find(|partner| partner.1 != other);
            next.map_or(self.of_none, |partner| partner.0.min(self.of_none))
        };
        (rival(tile, way, other) + rival(other, opposite(way), tile)) / 2.0 - self.of(tile, way, other)
    }

    /// The median of the best buddies' costs, and their spread.
    fn of_best_buddies(&self) -> (f32, f32) {
        let buddy = |(tile, way): (usize, usize)| {
            let &(cost, other) = self.partners(tile, way).first()?;
            (self.partners(other, opposite(way))[0].1 == tile).then_some(cost)
        };
        let mut costs: Vec<_> = (0..self.count).flat_map(|tile| [(tile, 0), (tile, 1)]).filter_map(buddy).collect();
        costs.sort_by(f32::total_cmp);
        let [lower, median] = [6, 2].map(|part| costs.get(costs.len() / part).copied().unwrap_or(0.0));
        (median, (median - lower).max(LEAST_SPREAD))
    }
}
