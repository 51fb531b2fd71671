//! Contacts between the body and the cloth that lies between nodes, where a fingertip or a ridge could slip through.

use super::clusters::Shelf;
use super::contact::{Contact, Contacts};
use super::search::{Kind, Scene, Touch};
use crate::lanes::{LANES, Vector, vector_of};

/// How much nearer to the body the cloth between nodes may come than the nodes do.
const ALLOWANCE_M: f32 = 0.0005;
/// The spacing of the points that are tried: where the body is gently rounded, and where it bulges by over `SHARP_M`.
const SPACINGS_M: [f32; 2] = [0.0105, 0.0055];
const SHARP_M: f32 = 0.0025;
const MOST_PARTS: usize = 12;
/// In the stiffness of cloth on cloth.
const STIFFNESS: f32 = 3.0;

pub struct Skin<'a> {
    pub scene: &'a Scene<'a>,
    pub touches: &'a [Touch],
    pub before: &'a Contacts,
    pub patch: usize,
}

impl Skin<'_> {
    /// Tries points inside each of a patch's edges, or each of its faces.
    pub fn meet<const N: usize>(&self, shelf: &Shelf<N>, found: &mut Vec<Contact>) {
        for index in 0..shelf.len() {
            let nodes = shelf.nodes_of(index);
            if nodes.iter().all(|&node| self.touches[node as usize].is_near_body) {
                self.meet_one(index, nodes, found);
            }
        }
    }

    fn meet_one<const N: usize>(&self, index: usize, nodes: [u32; N], found: &mut Vec<Contact>) {
        let lanes = nodes.map(|node| (&self.scene.blocks[node as usize / LANES], node as usize % LANES));
        let corners = nodes.map(|node| vector_of(&self.scene.points[node as usize]));
        let outward = lanes.map(|(block, lane)| block.outward.get(lane));
        let (mut bulge, mut length) = (0.0_f32, 0.0_f32);
        for (from, to) in (0..N).map(|corner| (corner, (corner + 1) % N)) {
            let side = corners[to] - corners[from];
            (bulge, length) =
                (bulge.max((outward[to] - outward[from]).dot(&side) / 4.0), length.max(side.norm_squared()));
        }
        // Where the body hardly bulges between the nodes, they touch first.
        if bulge < ALLOWANCE_M {
            return;
        }
        let parts = ((length.sqrt() / SPACINGS_M[usize::from(bulge > SHARP_M)]).ceil() as usize).min(MOST_PARTS);
        let clearance = lanes.iter().map(|(block, lane)| block.clearance.0[*lane]).fold(0.0, f32::max) - ALLOWANCE_M;
        let arms_ignored =
            self.scene.conditions.arms_ignored && lanes.iter().any(|(block, lane)| block.skirts_arms >> lane & 1 == 1);
        let touches = nodes.map(|node| &self.touches[node as usize]);
        for first in 1..parts {
            for third in if N == 2 { 0..1 } else { 1..parts - first } {
                let weights = [first, parts - first - third, third, 0].map(|count| count as f32 / parts as f32);
                let at: Vector = corners.iter().zip(weights).map(|(corner, weight)| corner * weight).sum();
                let Some((normal, gap)) =
                    self.scene.obstacle.gap_to_keep(at, clearance, self.scene.travel, arms_ignored)
                else {
                    continue;
                };
                let key = Kind::Skin.key((self.patch, index), (N, (parts * MOST_PARTS + first) * MOST_PARTS + third));
                found.push(Contact {
                    key,
                    nodes: std::array::from_fn(|corner| nodes[corner % N]),
                    weights,
                    normal,
                    level: normal.dot(&at) - gap - clearance,
                    thickness: clearance,
                    stiffness: STIFFNESS * touches.iter().map(|touch| touch.stiffness).fold(0.0, f32::max),
                    friction: touches[0].friction,
                    slip: self.before.recall(key, self.scene.points).map_or_else(Vector::zeros, |(_, slip)| slip),
                });
            }
        }
    }
}
