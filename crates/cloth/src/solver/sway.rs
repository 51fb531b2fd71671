//! Hastens the broad sway of cloth on a fine mesh.
//!
//! A node's mass is set by the stiffest vibration round it, so each halving of the edge halves the time that a step
//! stands for, or worse. But a skirt that swings as a whole strains nothing, and needs no such mass. So the net force on
//! each block of sixteen nodes is smoothed over the blocks round it, and accelerates them all a second time: a two-level
//! additive preconditioner, with Jacobi sweeps for its coarse level. Where forces balance it adds nothing, so the state
//! of rest is the same. Needs a sheet with no clamped nodes.

use nalgebra::Vector4;
use rayon::prelude::*;

use super::layout::Layout;
use super::motion::{Block, Source};
use super::patch::Patch;
use crate::lanes::LANES;

/// Sweeps go as the number of nodes, from one at this edge, so that a step stands for about what it does at 20 mm.
const ONE_SWEEP_M: f32 = 0.0141;
/// Coarser meshes gain less than the sweeps cost.
const COARSEST_M: f32 = 0.0125;
/// Reached at 2.5 mm. More would cost as much as the rest of the step.
const MOST_SWEEPS: usize = 32;
/// The most that this adds to the squared frequency of any vibration, in steps. A step is stable up to 3. The nodes' own
/// masses would allow nearly that if Gershgorin's bound were tight, but garments are still stable with twice this.
const ADDED_FREQUENCY: f32 = 0.9;
/// An edge's share of the bound on a node's stiffness: there are six, and each counts for both its ends.
const EDGE_SHARE: f32 = 1.0 / 12.0;
/// In the bounds of its nodes: the least for a block, which may be a whole small piece.
const LEAST_BOUND: f32 = 4.0;
/// The body's push is not among the forces, so a block that may be feeling it is left out.
const NEAR_BODY_M: f32 = 0.0004;
/// The share of its give that a block regains in a step. Give that flickered would pump in energy.
const RECOVERY: f32 = 0.01;
const BLOCKS_TO_A_TASK: usize = 1024;

/// What a block's velocity gains in a step. The fourth number is padding.
pub type Push = Vector4<f32>;

/// The edges from one block to another.
struct Link {
    to: u32,
    edges: f32,
    stiffness: f32,
}

/// A block, taken as one body.
#[derive(Default)]
struct Lump {
    links: Vec<Link>,
    weight: f32,
    /// The sum of its links' stiffness, and a Gershgorin bound on its own.
    linked: f32,
    bound: f32,
    /// One over its bound, contacts included, or less.
    give: f32,
    /// The share of its own push that it keeps in a sweep.
    kept: f32,
}

pub struct Sway {
    lumps: Vec<Lump>,
    sweeps: usize,
    gain: f32,
    spare: Vec<Push>,
}

impl Sway {
    /// `None` for a mesh that is too coarse to need it.
    pub fn new(layout: &Layout, blocks: &[Block], edge: f32) -> Option<Self> {
        if edge > COARSEST_M {
            return None;
        }
        let block_of = |node: u32| layout.slot(node) / LANES as u32;
        let edges = layout.shares.iter().flat_map(|share| &share.edges);
        let ends = edges.map(|&(face, corner)| layout.faces[face].ends(corner).map(block_of));
        let mut between: Vec<_> = ends.filter(|[a, b]| a != b).flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        between.sort_unstable();
        let lump = |block: &Block| Lump { weight: block.weight.0.iter().sum(), ..Lump::default() };
        let mut lumps: Vec<_> = blocks.iter().map(lump).collect();
        for same in between.chunk_by(|a, b| a == b) {
            let [from, to] = same[0];
            lumps[from as usize].links.push(Link { to, edges: same.len() as f32, stiffness: 0.0 });
        }
        // A vibration with the share x of the bound is left with x(1 − x)ⁿ by n sweeps, which is under 1 / e(n + ½).
        let sweeps = ((ONE_SWEEP_M / edge).powi(2).round() as usize).min(MOST_SWEEPS);
        let gain = ADDED_FREQUENCY * std::f32::consts::E * (sweeps as f32 + 0.5);
        Some(Self { spare: vec![Push::zeros(); lumps.len()], lumps, sweeps, gain })
    }

    /// Needed whenever the nodes' stiffness has changed.
    pub fn tune(&mut self, blocks: &[Block]) {
        let mean = |block: &Block| {
            let nodes = block.weight.0.iter().filter(|&&weight| weight > 0.0).count();
            block.elastic_stiffness.0.iter().sum::<f32>() / nodes as f32
        };
        let means: Vec<_> = blocks.iter().map(mean).collect();
        for (lump, own) in self.lumps.iter_mut().zip(&means) {
            for link in &mut lump.links {
                link.stiffness = EDGE_SHARE * link.edges * (own + means[link.to as usize]) / 2.0;
            }
            lump.linked = lump.links.iter().map(|link| link.stiffness).sum();
            lump.bound = (2.0 * lump.linked).max(LEAST_BOUND * own);
        }
    }

    /// Works out each block's push, from the forces that the patches have just summed.
    pub fn push(
        &mut self,
        (blocks, sources): (&[Block], &[Vec<Source>]),
        patches: &[Patch],
        gravity: f32,
        pushes: &mut Vec<Push>,
    ) {
        let each = (&mut self.lumps, blocks, sources, &mut *pushes).into_par_iter().with_min_len(BLOCKS_TO_A_TASK);
        each.for_each(|(lump, block, sources, push)| {
            if is_near_body(block) {
                (lump.give, *push) = (0.0, Push::zeros());
                return;
            }
            // The fourth number is the stiffness of contacts and threads.
            let mut load = Push::new(0.0, -gravity * lump.weight, 0.0, 0.0);
            for source in sources {
                load += source.sums(patches).iter().map(|&sum| Push::from(sum)).sum::<Push>();
            }
            lump.give = (lump.give + RECOVERY / lump.bound).min((lump.bound + load.w).recip());
            lump.kept = 1.0 - lump.give * (lump.linked + load.w);
            *push = load * (self.gain * lump.give);
        });
        self.smooth(pushes);
    }

    /// The push that the cloth's weight alone would give the median block.
    pub fn usual_fall(&mut self) -> f32 {
        let mut falls = self.lumps.iter().map(|lump| Push::y() * (lump.weight * self.gain * lump.give)).collect();
        self.smooth(&mut falls);
        falls.select_nth_unstable_by(self.lumps.len() / 2, |a, b| a.y.total_cmp(&b.y)).1.y
    }

    fn smooth(&mut self, pushes: &mut Vec<Push>) {
        for _ in 0..self.sweeps {
            let before = &pushes[..];
            let each = (&self.lumps, before, &mut self.spare).into_par_iter().with_min_len(BLOCKS_TO_A_TASK);
            each.for_each(|(lump, own, after)| {
                let around: Push = lump.links.iter().map(|link| before[link.to as usize] * link.stiffness).sum();
                *after = own * lump.kept + around * lump.give;
            });
            std::mem::swap(pushes, &mut self.spare);
        }
    }
}

fn is_near_body(Block { weight, distance, clearance, .. }: &Block) -> bool {
    let is_near = |lane: usize| (weight.0[lane] > 0.0) & (distance.0[lane] < clearance.0[lane] + NEAR_BODY_M);
    (0..LANES).fold(false, |any, lane| any | is_near(lane))
}
