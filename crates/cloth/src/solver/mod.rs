//! Brings cloth to rest by explicit dynamic relaxation with scaled masses.
//!
//! A step has two parallel halves: every patch sums its forces (`patch`), and then every node collects them and moves
//! (`motion`). Between steps, now and then, the faces' stiffness is tuned (`stiffness`) and contacts are renewed (`search`).
//! Masses would make a fine mesh slow to swing, and `sway` makes up for that.

mod bending;
mod clusters;
mod conditions;
mod contact;
mod knots;
mod layout;
mod membrane;
mod motion;
mod nodes;
mod patch;
mod proximity;
mod rest;
mod search;
mod sheet;
mod skin;
mod stiffness;
mod sway;
mod threads;
mod untangle;
mod window;

use fearless_simd::Level;
use rayon::prelude::*;

use crate::Obstacle;
use crate::lanes::Vector;
pub use conditions::Conditions;
use layout::Layout;
use motion::{Block, Pace, Stir};
pub use nodes::CLEARANCE_M;
use nodes::Nodes;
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

pub struct Solver {
    pub conditions: Conditions,
    level: Level,
    edge: f32,
    patches: Vec<Patch>,
    nodes: Nodes,
    search: Search,
    /// How far a node may move, and the step that may be reached, before the next search.
    travel: f32,
    next_search: usize,
    searches: usize,
    crossings: usize,
    steps: usize,
    /// The time that a step stands for.
    step_seconds: f32,
    stir: Stir,
    gaining: bool,
}

impl Solver {
    pub fn new(sheet: &Sheet, handling: Handling, conditions: Conditions, obstacle: &Obstacle) -> Self {
        let layout = Layout::of(sheet);
        let patches = layout.shares.par_iter().map(|share| Patch::new(sheet, &layout, share, handling)).collect();
        let mut solver = Self {
            conditions,
            level: Level::new(),
            edge: sheet.edge,
            patches,
            nodes: Nodes::new(sheet, &layout, handling),
            search: Search::new(sheet, &layout),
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
        solver.nodes.list_sources(&solver.patches);
        solver.tune();
        solver.step_seconds = solver.nodes.step_seconds();
        solver
    }

    /// Forgets what is known of the obstacle and of contacts, as is needed after a change to the conditions.
    pub fn look_again(&mut self, obstacle: &Obstacle) {
        self.sample_body(obstacle);
        (self.next_search, self.searches) = (self.steps, 0);
    }

    /// Needed whenever the obstacle has moved.
    pub fn sample_body(&mut self, obstacle: &Obstacle) {
        self.nodes.sample_body(obstacle, self.conditions.arms_ignored);
    }

    pub fn positions(&self) -> Vec<Vector> {
        self.nodes.positions()
    }

    /// Keeps one node further from the body than the rest.
    pub fn stand_off(&mut self, node: u32, further: f32) {
        self.nodes.stand_off(node, further);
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
        self.step_seconds = self.nodes.step_seconds();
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
        let (level, points, conditions) = (self.level, &self.nodes.points, &self.conditions);
        let rates = Rates { step: self.steps, take_up: TAKE_UP_TO_DRAG * drag, set: conditions.set * self.edge };
        let push = |patch: &mut Patch| patch.push(level, points, conditions, rates);
        self.patches.par_iter_mut().for_each(push);
        let Conditions { gravity, friction, arms_ignored, .. } = self.conditions;
        let pace = Pace {
            gravity,
            friction,
            kept: 1.0 - drag,
            longest_move: LONGEST_MOVE * self.edge,
            obstacle,
            arms_ignored,
        };
        let stir = self.nodes.advance(self.level, &self.patches, &pace);
        self.gaining = stir.energy > self.stir.energy;
        self.stir = stir;
        self.steps += 1;
    }

    fn tune(&mut self) {
        self.patches.par_iter_mut().for_each(|patch| patch.tune(self.level));
        self.nodes.collect_stiffness(&self.patches);
    }

    fn find_contacts(&mut self, obstacle: &Obstacle) {
        self.nodes.blocks.iter_mut().for_each(Block::rebase);
        let speed = self.stir.speed_squared.sqrt();
        let interval = if self.crossings > 0 { TANGLED_SEARCH_INTERVAL } else { SEARCH_INTERVAL } as f32;
        self.travel = (speed * interval).clamp(SHORTEST_TRAVEL * self.edge, LONGEST_TRAVEL * self.edge);
        let scene = Scene {
            level: self.level,
            points: self.nodes.points.as_flattened(),
            blocks: &self.nodes.blocks,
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
        self.nodes.list_sources(&self.patches);
        if !findings.ironing.is_empty() {
            self.put(findings.ironing);
        }
    }

    fn put(&mut self, places: impl IntoIterator<Item = (usize, Vector)>) {
        places.into_iter().for_each(|(slot, place)| self.nodes.put(slot, place));
        self.patches.iter_mut().for_each(|patch| patch.window.refresh(&self.nodes.points));
        self.next_search = self.steps;
    }
}
