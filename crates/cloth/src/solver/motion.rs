//! The second half of a step: the nodes that one patch owns collect their forces, meet the body and move.
//!
//! Time is counted in steps. A node's mass is not its true one but the least that keeps the step stable, which changes
//! the way to rest and not the state of rest.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::patch::Patch;
use super::sway::Push;
use crate::Obstacle;
use crate::lanes::{LANES, Quad, Row, Rows, SetLanes, Vector, Wide, Wide3};

/// Forces are taken this share of a step ahead, which damps the stiffest vibrations.
const LOOK_AHEAD: f32 = 0.15;
/// A step is stable above (1 + 2 × `LOOK_AHEAD`) / 4.
pub const MASS_FOR_STIFFNESS: f32 = 0.34;
/// Mass that a contact called for is shed slowly, since a mass that flickered would pump in energy.
const MASS_KEPT: f32 = 0.99;
/// A node that gains more mass than this in one step is slowed to keep its momentum.
const MASS_GAINED_FREELY: f32 = 1.1;
/// Contacts and bending act across the cloth and the membrane along it, so only this share of the lesser counts.
pub const OVERLAP: f32 = 0.5;
/// The body pushes a node out by this share of its depth in each step.
const BODY_STIFFNESS: f32 = 0.4;
/// It pushes less at a node that contacts have made heavy, until the node has sunk some way.
const BODY_HARDENING: f32 = 12.0;
/// The body is looked up afresh once a node has moved this far, or by this share of its gap.
const RESAMPLE_M: f32 = 0.0003;
const RESAMPLE_SHARE: f32 = 0.35;

/// Sixteen nodes.
#[derive(Clone, Default)]
pub struct Block {
    /// A node is at `base + moved`. Steps too small to change an `f32` position still add up in `moved`.
    pub base: Rows,
    pub moved: Rows,
    pub velocity: Rows,
    /// In newtons. Nought for a clamped node and for a lane with no node.
    pub weight: Row,
    pub elastic_stiffness: Row,
    pub mass: Row,
    pub friction: Row,
    /// How far from the body the node is kept.
    pub clearance: Row,
    /// The body near each node, as a plane: where it was looked up, the distance there and its gradient.
    pub sampled_at: Rows,
    pub distance: Row,
    pub outward: Rows,
    /// A bit for each lane.
    pub skirts_arms: u16,
}

impl Block {
    pub fn position(&self, lane: usize) -> Vector {
        self.base.get(lane) + self.moved.get(lane)
    }

    /// Moves the base to the node, losing nothing to rounding.
    pub fn rebase(&mut self) {
        for (base, moved) in self.base.0.iter_mut().zip(&mut self.moved.0) {
            for (base, moved) in base.0.iter_mut().zip(&mut moved.0) {
                let sum = *base + *moved;
                (*base, *moved) = (sum, *moved - (sum - *base));
            }
        }
    }

    pub fn sample_body(&mut self, lane: usize, obstacle: &Obstacle, arms_ignored: bool) {
        let at = self.position(lane);
        let (distance, outward) = obstacle.sample(at, arms_ignored && self.skirts_arms >> lane & 1 == 1);
        self.sampled_at.set(lane, at);
        self.distance.0[lane] = distance;
        self.outward.set(lane, outward);
    }
}

/// Where a block's forces are to be found.
#[derive(Clone, Copy)]
pub struct Source {
    pub patch: u32,
    pub place: u32,
}

impl Source {
    #[inline(always)]
    pub fn sums(self, patches: &[Patch]) -> &[Quad] {
        &patches[self.patch as usize].window.sums[self.place as usize * LANES..][..LANES]
    }
}

/// What is the same for every node in one step.
pub struct Pace<'a> {
    pub gravity: f32,
    pub friction: f32,
    /// The share of its velocity that a node keeps.
    pub kept: f32,
    pub longest_move: f32,
    pub obstacle: &'a Obstacle,
    pub arms_ignored: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Stir {
    /// Twice the kinetic energy.
    pub energy: f32,
    /// Squares of the greatest speed, and of the furthest that a node is from its base.
    pub speed_squared: f32,
    pub moved_squared: f32,
}

impl Stir {
    pub fn and(self, other: Self) -> Self {
        Self {
            energy: self.energy + other.energy,
            speed_squared: self.speed_squared.max(other.speed_squared),
            moved_squared: self.moved_squared.max(other.moved_squared),
        }
    }
}

/// The nodes that one patch owns.
pub struct Region<'a> {
    pub blocks: &'a mut [Block],
    pub sources: &'a [Vec<Source>],
    pub pushes: &'a [Push],
    /// Where the next step's forces are taken.
    pub points: &'a mut [[Quad; LANES]],
    pub stir: Stir,
}

impl Region<'_> {
    pub fn advance(&mut self, level: Level, patches: &[Patch], pace: &Pace) {
        dispatch!(level, simd => self.advance_blocks(simd, patches, pace));
    }

    #[inline(always)]
    fn advance_blocks<S: Simd>(&mut self, simd: S, patches: &[Patch], pace: &Pace) {
        let [mut energy, mut fastest, mut furthest] = [Wide::splat(simd, 0.0); 3];
        let inputs = self.sources.iter().zip(self.pushes);
        for ((block, (sources, push)), points) in self.blocks.iter_mut().zip(inputs).zip(&mut *self.points) {
            let (mut force, contact) = collect(simd, patches, sources);
            let (elastic, weight) = (block.elastic_stiffness.load(simd), block.weight.load(simd));
            let needed = elastic.min(contact).mul_add(OVERLAP, elastic.max(contact)) * MASS_FOR_STIFFNESS;
            let earlier_mass = block.mass.load(simd);
            let mass = needed.max(earlier_mass * MASS_KEPT).max(1e-12);
            block.mass.store(mass);
            force.y = weight.mul_add(-pace.gravity, force.y);

            let (before, per_mass) = (block.velocity.load(simd), mass.recip());
            let kept = (earlier_mass * per_mass * MASS_GAINED_FREELY).min(pace.kept);
            let unhindered = (before * kept).plus(force, per_mass) + Wide3::splat(simd, push.xyz());
            let limit = weight.simd_gt(0.0).select(Wide::splat(simd, pace.longest_move), weight);
            let velocity = meet_body(simd, block, unhindered, elastic * per_mass, pace).capped(limit);
            let moved = block.moved.load(simd) + velocity;
            block.velocity.store(velocity);
            block.moved.store(moved);
            *points = (block.base.load(simd) + moved.plus(velocity, Wide::splat(simd, LOOK_AHEAD))).to_quads(mass);

            energy = velocity.norm_squared().mul_add(mass, energy);
            (fastest, furthest) = (fastest.max(velocity.norm_squared()), furthest.max(moved.norm_squared()));
        }
        self.stir = Stir {
            energy: energy.reduce_sum(),
            speed_squared: fastest.reduce_max(),
            moved_squared: furthest.reduce_max(),
        };
    }
}

#[inline(always)]
fn collect<S: Simd>(simd: S, patches: &[Patch], sources: &[Source]) -> (Wide3<S>, Wide<S>) {
    let mut rows = [Wide::splat(simd, 0.0); 4];
    for source in sources {
        for (row, four) in rows.iter_mut().zip(source.sums(patches).as_flattened().as_chunks().0) {
            *row += Wide::load_array_ref(simd, four);
        }
    }
    Wide3::from_quads(rows)
}

/// The velocity once the body has pushed and rubbed. `firmness` is the nodes' elastic stiffness over their mass.
#[inline(always)]
fn meet_body<S: Simd>(simd: S, block: &mut Block, velocity: Wide3<S>, firmness: Wide<S>, pace: &Pace) -> Wide3<S> {
    let (position, clearance) = (block.base.load(simd) + block.moved.load(simd), block.clearance.load(simd));
    let gap = block.distance.load(simd) - clearance;
    // A node that is pressed hard, as in an armpit, would rattle between planes that were out of date.
    let trusted = (gap * RESAMPLE_SHARE).max((gap.min(0.0) + RESAMPLE_M).max(0.0));
    let stale = (position - block.sampled_at.load(simd)).norm_squared().simd_gt(trusted * trusted);
    for lane in SetLanes(stale.to_bitmask()) {
        block.sample_body(lane, pace.obstacle, pace.arms_ignored);
    }
    let outward = block.outward.load(simd);
    let ahead = (position - block.sampled_at.load(simd)).plus(block.velocity.load(simd), Wide::splat(simd, 0.3));
    let depth = clearance - block.distance.load(simd) - ahead.dot(outward);
    if depth.simd_gt(0.0).all_false() {
        return velocity;
    }
    // In a crease the gradient is short, and so the push fades where the two sides would cancel.
    let sunk = (depth / clearance).max(0.0).min(2.0);
    let stiffness = (sunk * sunk).mul_add(BODY_HARDENING, 1.0) * firmness * (BODY_STIFFNESS * MASS_FOR_STIFFNESS);
    let push = sunk * clearance * stiffness.min(BODY_STIFFNESS);
    let steepness = outward.norm_squared().max(1e-6);
    let sliding = velocity.plus(outward, -velocity.dot(outward) / steepness);
    let held = sliding.capped(push * steepness * block.friction.load(simd) * pace.friction);
    (velocity - held).plus(outward, push)
}
