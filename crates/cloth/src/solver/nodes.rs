//! All the nodes, in blocks of sixteen, and which patches act on each block.

use fearless_simd::Level;
use rayon::prelude::*;

use super::layout::Layout;
use super::motion::{Block, MASS_FOR_STIFFNESS, OVERLAP, Pace, Region, Source, Stir};
use super::patch::Patch;
use super::sheet::Sheet;
use super::stiffness::Handling;
use super::sway::{Push, Sway};
use crate::lanes::{LANES, Quad, Row, Vector};
use crate::{GRAVITY, Obstacle};

/// How far nodes are kept from the body. The distance field and flat faces on a curved body need this much.
pub const CLEARANCE_M: f32 = 0.0021;

pub struct Nodes {
    pub blocks: Vec<Block>,
    /// Where the next step's forces are taken.
    pub points: Vec<[Quad; LANES]>,
    slot_of: Vec<u32>,
    /// How many of the blocks each patch owns, in turn.
    region_sizes: Vec<usize>,
    sources: Vec<Vec<Source>>,
    sway: Option<Sway>,
    /// For each block. They stay at nought where there is no `sway`.
    pushes: Vec<Push>,
}

impl Nodes {
    /// They are all at the origin until they are put somewhere.
    pub fn new(sheet: &Sheet, layout: &Layout, handling: Handling) -> Self {
        let mut blocks = vec![Block::default(); layout.blocks];
        for panel in &sheet.panels {
            let weight = (panel.fabric.mass_kg_m2 * GRAVITY) as f32;
            for (face, index) in panel.faces.iter().flat_map(|face| face.nodes.map(|node| (face, node))) {
                let (node, slot) = (&sheet.nodes[index as usize], layout.slot(index) as usize);
                let (block, lane) = (&mut blocks[slot / LANES], slot % LANES);
                block.weight.0[lane] += if node.clamped { 0.0 } else { weight * face.area() / 3.0 };
                block.friction.0[lane] = panel.fabric.friction as f32;
                block.clearance.0[lane] = CLEARANCE_M.max(panel.fabric.thickness_m as f32 / 2.0);
                block.skirts_arms |= u16::from(node.skirts_arms) << lane;
            }
        }
        Self {
            sway: (handling == Handling::Settling).then(|| Sway::new(layout, &blocks, sheet.edge)).flatten(),
            pushes: vec![Push::zeros(); layout.blocks],
            blocks,
            points: vec![[[0.0; 4]; LANES]; layout.blocks],
            slot_of: layout.slot_of.clone(),
            region_sizes: layout.shares.iter().map(|share| share.nodes.len().div_ceil(LANES)).collect(),
            sources: vec![Vec::new(); layout.blocks],
        }
    }

    /// In the sheet's order.
    pub fn positions(&self) -> Vec<Vector> {
        self.slot_of.iter().map(|&slot| self.blocks[slot as usize / LANES].position(slot as usize % LANES)).collect()
    }

    /// Sets a node down, at rest, in a new place.
    pub fn put(&mut self, slot: usize, place: Vector) {
        let (block, lane) = (&mut self.blocks[slot / LANES], slot % LANES);
        block.base.set(lane, place);
        block.moved.set(lane, Vector::zeros());
        block.velocity.set(lane, Vector::zeros());
        self.points[slot / LANES][lane] = place.push(0.0).into();
    }

    pub fn stand_off(&mut self, node: u32, further: f32) {
        let slot = self.slot_of[node as usize] as usize;
        self.blocks[slot / LANES].clearance.0[slot % LANES] += further;
    }

    pub fn sample_body(&mut self, obstacle: &Obstacle, arms_ignored: bool) {
        let sample = |block: &mut Block| (0..LANES).for_each(|lane| block.sample_body(lane, obstacle, arms_ignored));
        self.blocks.par_iter_mut().with_min_len(64).for_each(sample);
    }

    /// Needed whenever the patches' windows have changed.
    pub fn list_sources(&mut self, patches: &[Patch]) {
        self.sources.iter_mut().for_each(Vec::clear);
        for (patch, owner) in patches.iter().enumerate() {
            for (place, &block) in owner.window.blocks.iter().enumerate() {
                self.sources[block as usize].push(Source { patch: patch as u32, place: place as u32 });
            }
        }
    }

    /// From patches that have just been tuned.
    pub fn collect_stiffness(&mut self, patches: &[Patch]) {
        for (block, sources) in self.blocks.iter_mut().zip(&self.sources) {
            let mut bounds = [(0.0_f32, 0.0); LANES];
            for source in sources {
                let sums = source.sums(patches);
                bounds.iter_mut().zip(sums).for_each(|(bound, sum)| *bound = (bound.0 + sum[0], bound.1 + sum[1]));
            }
            block.elastic_stiffness =
                Row(bounds.map(|(along, across)| along.max(across) + OVERLAP * along.min(across)));
        }
        if let Some(sway) = &mut self.sway {
            sway.tune(&self.blocks);
        }
    }

    pub fn advance(&mut self, level: Level, patches: &[Patch], pace: &Pace) -> Stir {
        if let Some(sway) = &mut self.sway {
            sway.push((&self.blocks, &self.sources), patches, pace.gravity, &mut self.pushes);
        }
        let (mut blocks, mut points) = (&mut self.blocks[..], &mut self.points[..]);
        let (mut sources, mut pushes) = (&self.sources[..], &self.pushes[..]);
        let mut regions: Vec<_> = (self.region_sizes.iter())
            .map(|&size| Region {
                blocks: blocks.split_off_mut(..size).unwrap_or_default(),
                points: points.split_off_mut(..size).unwrap_or_default(),
                sources: sources.split_off(..size).unwrap_or_default(),
                pushes: pushes.split_off(..size).unwrap_or_default(),
                stir: Stir::default(),
            })
            .collect();
        regions.par_iter_mut().for_each(|region| region.advance(level, patches, pace));
        regions.iter().fold(Stir::default(), |stir, region| stir.and(region.stir))
    }

    /// The time in which the median node would move as far with its true mass as it does in a step.
    pub fn step_seconds(&mut self) -> f32 {
        let lanes = self.blocks.iter().flat_map(|block| block.weight.0.into_iter().zip(block.elastic_stiffness.0));
        let mut ratios: Vec<_> = lanes.filter(|lane| lane.0 > 0.0).map(|(weight, bound)| weight / bound).collect();
        let middle = ratios.len() / 2;
        let ratio = if ratios.is_empty() { 1.0 } else { *ratios.select_nth_unstable_by(middle, f32::total_cmp).1 };
        let hastened = MASS_FOR_STIFFNESS * self.sway.as_mut().map_or(0.0, Sway::usual_fall);
        ((ratio + hastened) / (GRAVITY as f32 * MASS_FOR_STIFFNESS)).sqrt()
    }
}
