//! Brings cloth to rest by explicit dynamic relaxation with scaled masses.

mod bending;
mod clusters;
mod contact;
mod knots;
mod layout;
mod membrane;
mod motion;
mod patch;
mod proximity;
mod rest;
mod search;
mod sheet;
mod skin;
mod stiffness;
mod threads;
mod untangle;
mod window;

use std::ops::Range;

use fearless_simd::Level;
use rayon::prelude::*;

use crate::lanes::{LANES, Quad, Row, Vector};
use crate::{GRAVITY, Obstacle};
use layout::Layout;
use motion::{Block, MASS_FOR_STIFFNESS, OVERLAP, Pace, Region, Source, Stir};
use patch::{Patch, Rates};
pub use rest::{RestWatch, set_after};
use search::{Scene, Search};
pub use sheet::{Face, Hold, Node, Panel, Sheet, Thread};
pub use stiffness::Handling;

/// In edges: the furthest that a node moves in a step, and between two searches for contacts.
const LONGEST_MOVE: f32 = 0.025;
const LONGEST_TRAVEL: f32 = 0.25;
const SHORTEST_TRAVEL: f32 = 0.04;

/// In steps. Crossings are undone a stride at each search, so those come sooner while there are any.
const SEARCH_INTERVAL: usize = 96;
const TANGLED_SEARCH_INTERVAL: usize = 16;
const TUNING_INTERVAL: usize = 32;
/// Crossings are rare, so most searches do not look for them.
const SEARCHES_TO_A_CROSSING_SEARCH: usize = 4;
/// Per second. Light drag lets the cloth gather speed, and heavy drag stops it once it has swung past.
const DRAG_WHILE_GAINING: f32 = 3.0;
const DRAG_WHILE_LOSING: f32 = 25.0;
/// The multipliers' rate, as a share of the drag. They lag, which feeds vibration, and at 1 they would undo the drag.
const TAKE_UP_TO_DRAG: f32 = 0.6;
/// How far nodes are kept from the body. The distance field and flat faces on a curved body need this much.
pub const CLEARANCE_M: f32 = 0.0021;

/// What the cloth is subject to.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// As shares of their true values.
    pub gravity: f32,
    pub friction: f32,
    /// Per second. `None` chooses it so as to come to rest soonest.
    pub drag: Option<f32>,
    /// Per metre: the curvature that friction between fibres can hold. See [`set_after`].
    pub set: f32,

    pub arms_ignored: bool,
    /// Whether crossings between layers are undone by the layers' order.
    pub layers_kept: bool,
    /// For each turn of threads, the share of their first length that is still out.
    pub slack: Vec<f32>,
}

impl Conditions {
    pub const NATURAL: Self = Self {
        gravity: 1.0,
        friction: 1.0,
        drag: None,
        set: 0.0,

        arms_ignored: false,
        layers_kept: false,
        slack: Vec::new(),
    };
}

pub struct Solver {
    pub conditions: Conditions,
    level: Level,
    edge: f32,
    slot_of: Vec<u32>,
    patches: Vec<Patch>,
    /// The blocks that each patch owns.
    regions: Vec<Range<usize>>,
    blocks: Vec<Block>,
    sources: Vec<Vec<Source>>,
    points: Vec<[Quad; LANES]>,
    search: Search,
    /// How far a node may move, and the step that may be reached, before the next search.
    travel: f32,
    next_search: usize,
    searches: usize,
    crossings: usize,
    steps: usize,
    /// The time that a step stands for: that in which the median node would move as far with its true mass.
    step_seconds: f32,
    stir: Stir,
    gaining: bool,
}

impl Solver {
    pub fn new(sheet: &Sheet, handling: Handling, conditions: Conditions, obstacle: &Obstacle) -> Self {
        let layout = Layout::of(sheet);
        let patches = layout.shares.par_iter().map(|share| Patch::new(sheet, &layout, share, handling)).collect();
        let ends = layout.shares.iter().scan(0, |end, share| {
            let start = std::mem::replace(end, *end + share.nodes.len().div_ceil(LANES));
            Some(start..*end)
        });
        let mut solver = Self {
            conditions,
            level: Level::new(),
            edge: sheet.edge,
            patches,
            regions: ends.collect(),
            blocks: blocks_of(sheet, &layout),
            sources: vec![Vec::new(); layout.blocks],
            points: vec![[[0.0; 4]; LANES]; layout.blocks],
            search: Search::new(sheet, &layout),
            slot_of: layout.slot_of.clone(),
            travel: 0.0,
            next_search: 0,
            searches: 0,
            crossings: 0,
            steps: 0,
            step_seconds: 0.0,
            stir: Stir::default(),
            gaining: true,
        };
        solver.put(sheet.nodes.iter().zip(&layout.slot_of).map(|(node, &slot)| (slot as usize, node.position)));
        solver.sample_body(obstacle);
        solver.list_sources();
        solver.tune();
        solver.measure_step();
        solver
    }

    /// Forgets what is known of the obstacle and of contacts, as is needed after a change to the conditions.
    pub fn look_again(&mut self, obstacle: &Obstacle) {
        self.sample_body(obstacle);
        (self.next_search, self.searches) = (self.steps, 0);
    }

    /// Needed whenever the obstacle has moved.
    pub fn sample_body(&mut self, obstacle: &Obstacle) {
        let arms_ignored = self.conditions.arms_ignored;
        let sample = |block: &mut Block| (0..LANES).for_each(|lane| block.sample_body(lane, obstacle, arms_ignored));
        self.blocks.par_iter_mut().with_min_len(64).for_each(sample);
    }

    pub fn positions(&self) -> Vec<Vector> {
        self.slot_of.iter().map(|&slot| self.blocks[slot as usize / LANES].position(slot as usize % LANES)).collect()
    }

    /// Keeps one node further from the body than the rest.
    pub fn stand_off(&mut self, node: u32, further: f32) {
        let slot = self.slot_of[node as usize] as usize;
        self.blocks[slot / LANES].clearance.0[slot % LANES] += further;
    }

    /// Edges that passed through faces when that was last looked for.
    pub fn crossings(&self) -> usize {
        self.crossings
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Takes some steps, and returns the time that they stand for.
    pub fn run(&mut self, steps: usize, obstacle: &Obstacle) -> f32 {
        // Inside the pool, a step's two halves cost no hand-over, and a thread that is kept waiting is done without.
        rayon::scope(|_| (0..steps).for_each(|_| self.step(obstacle)));
        let seconds = steps as f32 * self.step_seconds;
        self.measure_step();
        seconds
    }

    fn step(&mut self, obstacle: &Obstacle) {
        if self.steps.is_multiple_of(TUNING_INTERVAL) {
            self.tune();
        }
        if self.steps >= self.next_search || self.stir.moved_squared > self.travel * self.travel {
            self.find_contacts(obstacle);
        }
        let chosen = if self.gaining { DRAG_WHILE_GAINING } else { DRAG_WHILE_LOSING };
        let drag = (self.conditions.drag.unwrap_or(chosen) * self.step_seconds).min(0.2);
        let (level, points, conditions) = (self.level, &self.points, &self.conditions);
        let rates = Rates { step: self.steps, take_up: TAKE_UP_TO_DRAG * drag, set: conditions.set * self.edge };
        let push = |patch: &mut Patch| patch.push(level, points, conditions, rates);
        self.patches.par_iter_mut().for_each(push);
        let stir = self.advance(obstacle, 1.0 - drag);
        self.gaining = stir.energy > self.stir.energy;
        self.stir = stir;
        self.steps += 1;
    }

    fn advance(&mut self, obstacle: &Obstacle, kept: f32) -> Stir {
        let Conditions { gravity, friction, arms_ignored, .. } = self.conditions;
        let pace = Pace { gravity, friction, kept, longest_move: LONGEST_MOVE * self.edge, obstacle, arms_ignored };
        let (mut blocks, mut points) = (&mut self.blocks[..], &mut self.points[..]);
        let mut regions: Vec<_> = (self.regions.iter())
            .map(|range| Region {
                blocks: blocks.split_off_mut(..range.len()).unwrap_or_default(),
                points: points.split_off_mut(..range.len()).unwrap_or_default(),
                sources: &self.sources[range.clone()],
                stir: Stir::default(),
            })
            .collect();
        regions.par_iter_mut().for_each(|region| region.advance(self.level, &self.patches, &pace));
        regions.iter().fold(Stir::default(), |stir, region| stir.and(region.stir))
    }

    fn tune(&mut self) {
        self.patches.par_iter_mut().for_each(|patch| patch.tune(self.level));
        for (block, sources) in self.blocks.iter_mut().zip(&self.sources) {
            let mut bounds = [(0.0_f32, 0.0); LANES];
            for source in sources {
                let sums = &self.patches[source.patch as usize].window.sums[source.place as usize * LANES..];
                bounds.iter_mut().zip(sums).for_each(|(bound, sum)| *bound = (bound.0 + sum[0], bound.1 + sum[1]));
            }
            block.elastic_stiffness =
                Row(bounds.map(|(along, across)| along.max(across) + OVERLAP * along.min(across)));
        }
    }

    fn find_contacts(&mut self, obstacle: &Obstacle) {
        self.blocks.iter_mut().for_each(Block::rebase);
        let speed = self.stir.speed_squared.sqrt();
        let interval = if self.crossings > 0 { TANGLED_SEARCH_INTERVAL } else { SEARCH_INTERVAL } as f32;
        self.travel = (speed * interval).clamp(SHORTEST_TRAVEL * self.edge, LONGEST_TRAVEL * self.edge);
        let scene = Scene {
            level: self.level,
            points: self.points.as_flattened(),
            blocks: &self.blocks,
            obstacle,
            conditions: &self.conditions,
            travel: self.travel,
            steps: (self.travel / speed).min(interval),
        };
        let look = self.crossings > 0 || self.searches.is_multiple_of(SEARCHES_TO_A_CROSSING_SEARCH);
        let findings = self.search.renew(&mut self.patches, &scene, look);
        self.crossings = findings.crossings;
        self.next_search = self.steps + if self.crossings > 0 { TANGLED_SEARCH_INTERVAL } else { SEARCH_INTERVAL };
        self.searches += 1;
        self.list_sources();
        if !findings.ironing.is_empty() {
            self.put(findings.ironing);
        }
    }

    /// Sets nodes down, at rest, in new places.
    fn put(&mut self, places: impl IntoIterator<Item = (usize, Vector)>) {
        for (slot, place) in places {
            let (block, lane) = (&mut self.blocks[slot / LANES], slot % LANES);
            block.base.set(lane, place);
            block.velocity.set(lane, Vector::zeros());
            self.points[slot / LANES][lane] = place.push(0.0).into();
        }
        self.patches.iter_mut().for_each(|patch| patch.window.refresh(&self.points));
        self.next_search = self.steps;
    }

    fn list_sources(&mut self) {
        self.sources.iter_mut().for_each(Vec::clear);
        for (patch, owner) in self.patches.iter().enumerate() {
            for (place, &block) in owner.window.blocks.iter().enumerate() {
                self.sources[block as usize].push(Source { patch: patch as u32, place: place as u32 });
            }
        }
    }

    fn measure_step(&mut self) {
        let lanes = self.blocks.iter().flat_map(|block| block.weight.0.into_iter().zip(block.elastic_stiffness.0));
        let mut ratios: Vec<_> = lanes.filter(|lane| lane.0 > 0.0).map(|(weight, bound)| weight / bound).collect();
        let middle = ratios.len() / 2;
        let ratio = if ratios.is_empty() { 1.0 } else { *ratios.select_nth_unstable_by(middle, f32::total_cmp).1 };
        self.step_seconds = (ratio / (GRAVITY as f32 * MASS_FOR_STIFFNESS)).sqrt();
    }
}

fn blocks_of(sheet: &Sheet, layout: &Layout) -> Vec<Block> {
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
    blocks
}
