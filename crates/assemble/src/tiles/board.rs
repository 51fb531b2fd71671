//! Clusters of tiles, each on a lattice of its own.

use std::collections::HashMap;

use super::costs::Costs;
use super::{Cell, STEPS, opposite};

/// What the expert has said, on the lattice.
#[derive(Default)]
pub struct Rules {
    /// The second tile lies so far from the first.
    pub joined: Vec<([usize; 2], Cell)>,
    /// The second does not lie that way from the first.
    pub barred: std::collections::HashSet<(usize, usize, usize)>,
    pub apart: Vec<[usize; 2]>,
}

#[derive(Clone)]
pub struct Board<'a> {
    pub costs: &'a Costs,
    pub rules: &'a Rules,
    /// For each tile.
    pub cluster_of: Vec<usize>,
    pub cells: Vec<Cell>,
    /// One that the expert has joined to another never leaves its cluster.
    pub is_held: Vec<bool>,
    /// Those that have been merged into others are empty.
    pub clusters: Vec<Vec<usize>>,
    tiles: HashMap<(usize, Cell), usize>,
}

impl<'a> Board<'a> {
    pub fn new(costs: &'a Costs, rules: &'a Rules) -> Self {
        let tiles = 0..costs.count;
        let mut board = Self {
            costs,
            rules,
            cluster_of: tiles.clone().collect(),
            cells: vec![Cell::zeros(); costs.count],
            is_held: vec![false; costs.count],
            clusters: tiles.clone().map(|tile| vec![tile]).collect(),
            tiles: tiles.map(|tile| ((tile, Cell::zeros()), tile)).collect(),
        };
        for &([a, b], step) in &rules.joined {
            let ([fixed, moving], shift) = board.smaller_second([a, b], step);
            let is_free = |&tile: &usize| board.at(fixed, board.cells[tile] + shift).is_none();
            if fixed != moving && board.clusters[moving].iter().all(is_free) {
                board.merge([fixed, moving], shift);
            }
            (board.is_held[a], board.is_held[b]) = (true, true);
        }
        board
    }

    pub fn at(&self, cluster: usize, cell: Cell) -> Option<usize> {
        self.tiles.get(&(cluster, cell)).copied()
    }

    pub fn beside(&self, tile: usize, way: usize) -> Option<usize> {
        self.at(self.cluster_of[tile], self.cells[tile] + STEPS[way])
    }

    /// The ways in which a cell has neighbours, and those tiles.
    pub fn around(&self, cluster: usize, cell: Cell) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..4).filter_map(move |way| Some((way, self.at(cluster, cell + STEPS[way])?)))
    }

    pub fn neighbours(&self, tile: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.around(self.cluster_of[tile], self.cells[tile])
    }

    /// Each once: a tile, right or down, and the tile there.
    pub fn seams(&self) -> impl Iterator<Item = (usize, usize, usize)> + '_ {
        let edges = (0..self.costs.count).flat_map(|tile| [(tile, 0), (tile, 1)]);
        edges.filter_map(|(tile, way)| Some((tile, way, self.beside(tile, way)?)))
    }

    pub fn is_barred(&self, tile: usize, way: usize, other: usize) -> bool {
        let barred = &self.rules.barred;
        !barred.is_empty() && (barred.contains(&(tile, way, other)) || barred.contains(&(other, opposite(way), tile)))
    }

    pub fn must_stay_apart(&self, [one, other]: [usize; 2]) -> bool {
        let clusters = self.rules.apart.iter().map(|tiles| tiles.map(|tile| self.cluster_of[tile]));
        clusters.into_iter().any(|clusters| clusters == [one, other] || clusters == [other, one])
    }

    /// The two tiles' clusters, and the shift of the smaller that leaves `b` a step from `a`.
    pub fn smaller_second(&self, [a, b]: [usize; 2], step: Cell) -> ([usize; 2], Cell) {
        let ([one, other], shift) = ([a, b].map(|tile| self.cluster_of[tile]), self.cells[a] + step - self.cells[b]);
        let size = |cluster: usize| (self.clusters[cluster].len(), cluster);
        if size(one) > size(other) { ([one, other], shift) } else { ([other, one], -shift) }
    }

    /// The cells must be free.
    pub fn merge(&mut self, [fixed, moving]: [usize; 2], shift: Cell) {
        for tile in std::mem::take(&mut self.clusters[moving]) {
            self.tiles.remove(&(moving, self.cells[tile]));
            self.put(tile, fixed, self.cells[tile] + shift);
        }
    }

    /// Leaves it alone in a new cluster.
    pub fn lift(&mut self, tile: usize) {
        let cluster = self.cluster_of[tile];
        self.tiles.remove(&(cluster, self.cells[tile]));
        self.clusters[cluster].retain(|&other| other != tile);
        self.clusters.push(Vec::new());
        self.put(tile, self.clusters.len() - 1, Cell::zeros());
    }

    /// Of two tiles in one cluster.
    pub fn swap(&mut self, one: usize, other: usize) {
        self.cells.swap(one, other);
        [one, other]
            .into_iter()
            .for_each(|tile| _ = self.tiles.insert((self.cluster_of[tile], self.cells[tile]), tile));
    }

    fn put(&mut self, tile: usize, cluster: usize, cell: Cell) {
        (self.cluster_of[tile], self.cells[tile]) = (cluster, cell);
        self.clusters[cluster].push(tile);
        self.tiles.insert((cluster, cell), tile);
    }
}
