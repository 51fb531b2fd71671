//! The first half of a step: one patch's forces, summed in its own window.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::Conditions;
use super::bending::Bending;
use super::contact::Contacts;
use super::layout::{Layout, Share};
use super::membrane::Membrane;
use super::sheet::Sheet;
use super::stiffness::{BENDING_LEAD, Handling, Stiffness};
use super::threads::Threads;
use super::window::Window;
use crate::lanes::{LANES, Quad, Wide, Wide3};

/// How the cloth's memory acts in one step.
#[derive(Clone, Copy)]
pub struct Rates {
    pub step: usize,
    /// The share of the way that the multipliers move.
    pub take_up: f32,
    /// The angle of fold that friction between fibres can hold.
    pub set: f32,
}

/// Three nodes for each of sixteen faces.
type Corners = [[u32; LANES]; 3];

pub struct Patch {
    law: Stiffness,
    membranes: Vec<(Corners, Membrane)>,
    /// With the faces' corners and wings.
    bendings: Vec<([Corners; 2], Bending)>,
    /// Bending is soft and costly, so its forces are held for some steps.
    bending_forces: Vec<Quad>,
    /// A bound on each node's stiffness in bending, as the second of its four numbers.
    bending_bounds: Vec<Quad>,
    threads: Threads,
    pub contacts: Contacts,
    pub window: Window,
}

impl Patch {
    pub fn new(sheet: &Sheet, layout: &Layout, share: &Share, handling: Handling) -> Self {
        let law = Stiffness::new(&sheet.panels[share.panel].fabric, sheet.edge, handling);
        let mut window = Window::new(layout.blocks);
        let (mut membranes, mut bendings, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
        for sixteen in share.faces.chunks(LANES) {
            let (mut nodes, mut membrane, mut bending) =
                ([Corners::default(); 2], Membrane::default(), Bending::default());
            for (lane, &index) in sixteen.iter().enumerate() {
                let face = layout.faces[index];
                membrane.set(lane, face, &law);
                let stiffness = bending.set(lane, sheet, layout, index, law.bending);
                for corner in 0..3 {
                    for (ring, node) in [face.nodes[corner], layout.wing(index, corner)].into_iter().enumerate() {
                        nodes[ring][corner][lane] = window.index_of(layout.slot(node));
                        bounds.push((nodes[ring][corner][lane], stiffness[3 * ring + corner]));
                    }
                }
            }
            membranes.push((nodes[0], membrane));
            bendings.push((nodes, bending));
        }
        let threads = Threads::new(sheet, layout, share, &mut window, law.thread);
        window.keep_for_good();
        let bending_forces = vec![[0.0; 4]; window.lasting_points()];
        let mut bending_bounds = bending_forces.clone();
        for (node, bound) in bounds {
            bending_bounds[node as usize][1] += bound * Stiffness::cost_of_holding(law.bending_interval);
        }
        Self {
            law,
            membranes,
            bendings,
            bending_forces,
            bending_bounds,
            threads,
            contacts: Contacts::default(),
            window,
        }
    }

    /// Leaves the forces in the window, with the stiffness of the contacts and threads.
    pub fn push(&mut self, level: Level, points: &[[Quad; LANES]], conditions: &Conditions, rates: Rates) {
        if rates.step.is_multiple_of(self.law.bending_interval) {
            dispatch!(level, simd => self.bend(simd, points, rates.set));
        }
        dispatch!(level, simd => self.stretch(simd, points, rates.take_up));
        dispatch!(level, simd => self.contacts.push(simd, &mut self.window, conditions.friction));
        self.threads.pull(&mut self.window, conditions);
    }

    /// Leaves bounds on each node's stiffness in the window's sums: the membrane's first, and then that in bending.
    pub fn tune(&mut self, level: Level) {
        self.window.start_sums(&self.bending_bounds);
        dispatch!(level, simd => self.tune_membranes(simd));
    }

    #[inline(always)]
    fn bend<S: Simd>(&mut self, simd: S, points: &[[Quad; LANES]], set: f32) {
        self.window.look_ahead(points, (self.law.bending_interval - 1) as f32 / 2.0 + BENDING_LEAD);
        self.bending_forces.fill([0.0; 4]);
        let (points, zero) = (&self.window.points[..self.bending_forces.len()], Wide::splat(simd, 0.0));
        for (nodes, bending) in &mut self.bendings {
            let forces = bending.push(simd, set, &gather(simd, points, &nodes[0]), &gather(simd, points, &nodes[1]));
            for (force, nodes) in forces.as_flattened().iter().zip(nodes.as_flattened()) {
                force.scatter(simd, zero, &mut self.bending_forces, nodes);
            }
        }
    }

    #[inline(always)]
    fn stretch<S: Simd>(&mut self, simd: S, points: &[[Quad; LANES]], take_up: f32) {
        self.window.refresh(points);
        self.window.start_sums(&self.bending_forces);
        let (points, zero, law) = (&self.window.points[..], Wide::splat(simd, 0.0), self.law);
        let sums = &mut self.window.sums[..points.len()];
        for (corners, membrane) in &mut self.membranes {
            let forces = membrane.push(simd, &gather(simd, points, corners), &law, take_up);
            for (force, corners) in forces.iter().zip(corners) {
                force.scatter(simd, zero, sums, corners);
            }
        }
    }

    #[inline(always)]
    fn tune_membranes<S: Simd>(&mut self, simd: S) {
        for (corners, membrane) in &mut self.membranes {
            let bounds = membrane.tune(simd, &gather(simd, &self.window.points, corners), &self.law);
            for (bounds, corners) in bounds.into_iter().zip(&*corners) {
                for (&node, bound) in corners.iter().zip(*bounds) {
                    self.window.sums[node as usize][0] += bound;
                }
            }
        }
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, points: &[Quad], indices: &Corners) -> [Wide3<S>; 3] {
    [
        Wide3::gather(simd, points, &indices[0]),
        Wide3::gather(simd, points, &indices[1]),
        Wide3::gather(simd, points, &indices[2]),
    ]
}
