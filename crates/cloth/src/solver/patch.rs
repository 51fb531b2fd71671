//! The first half of a step: one patch's forces, summed in its own window.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::Conditions;
use super::bending::Bending;
use super::contact::Contacts;
use super::layout::{Layout, Share};
use super::membrane::Membrane;
use super::sheet::{Hold, Sheet, Thread};
use super::stiffness::{Handling, Stiffness};
use super::window::Window;
use crate::lanes::{LANES, Quad, Row, Vector, Wide, Wide3, vector_of};

/// A thread's stiffness, in that of the softest stretch.
const THREAD_STIFFNESS: f32 = 2.0;
/// In edges. A thread that lags further pulls no harder, so it cannot drag cloth through the body.
const THREAD_LAG: f32 = 0.12;
/// A pin bears a garment's weight on one node, so it is this much stiffer.
const PIN_STIFFNESS: f32 = 10.0;

/// How the cloth's memory acts in one step.
#[derive(Clone, Copy)]
pub struct Rates {
    /// The share of the way that the multipliers move.
    pub take_up: f32,
    /// The angle of fold that friction between fibres can hold.
    pub set: f32,
}

#[derive(Clone, Default)]
struct Faces {
    corners: [[u32; LANES]; 3],
    wings: [[u32; LANES]; 3],
    membrane: Membrane,
    bending: Bending,
}

pub struct Patch {
    law: Stiffness,
    faces: Vec<Faces>,
    /// For each sixteen faces, bounds on the bending stiffness at their corners and wings.
    bending_bounds: Vec<[Row; 6]>,
    /// In the window's numbering, each with its first length.
    threads: Vec<(Thread, f32)>,
    thread_stiffness: f32,
    thread_lag: f32,
    pub contacts: Contacts,
    pub window: Window,
}

impl Patch {
    pub fn new(sheet: &Sheet, layout: &Layout, share: &Share, handling: Handling) -> Self {
        let law = Stiffness::new(&sheet.panels[share.panel].fabric, sheet.edge, handling);
        let mut window = Window::new(layout.blocks);
        let (mut faces, mut bending_bounds) = (Vec::new(), Vec::new());
        for sixteen in share.faces.chunks(LANES) {
            let (batch, bounds) = (faces.push_mut(Faces::default()), bending_bounds.push_mut([Row::default(); 6]));
            for (lane, &index) in sixteen.iter().enumerate() {
                let face = layout.faces[index];
                for corner in 0..3 {
                    batch.corners[corner][lane] = window.index_of(layout.slot(face.nodes[corner]));
                    batch.wings[corner][lane] = window.index_of(layout.slot(layout.wing(index, corner)));
                }
                batch.membrane.set(lane, face, &law);
                for (row, bound) in bounds.iter_mut().zip(batch.bending.set(lane, sheet, layout, index, law.bending)) {
                    row.0[lane] = bound;
                }
            }
        }
        let first = share.nodes.first().map_or(0, |&node| layout.slot(node));
        let owned = first..first + share.nodes.len() as u32;
        let threads = (sheet.threads.iter().filter(|thread| owned.contains(&layout.slot(thread.node))))
            .map(|thread| {
                let (to, end) = match thread.to {
                    Hold::Node(node) => {
                        (Hold::Node(window.index_of(layout.slot(node))), sheet.nodes[node as usize].position)
                    }
                    Hold::Point(point) => (thread.to, point),
                };
                let first_length = (end - sheet.nodes[thread.node as usize].position).norm();
                (Thread { node: window.index_of(layout.slot(thread.node)), to, ..*thread }, first_length)
            })
            .collect();
        window.keep_for_good();
        let thread_stiffness =
            law.softest[0] * if handling == Handling::Wearing { PIN_STIFFNESS } else { THREAD_STIFFNESS };
        let (thread_lag, contacts) = (THREAD_LAG * sheet.edge, Contacts::default());
        Self { law, faces, bending_bounds, threads, thread_stiffness, thread_lag, contacts, window }
    }

    /// Leaves the forces in the window, with the stiffness of the contacts and threads.
    pub fn push(&mut self, level: Level, points: &[[Quad; LANES]], conditions: &Conditions, rates: Rates) {
        dispatch!(level, simd => self.push_faces(simd, points, rates));
        dispatch!(level, simd => self.contacts.push(simd, &mut self.window, conditions.friction));
        self.pull_threads(&conditions.slack);
    }

    /// Leaves a bound on each node's elastic stiffness in the window.
    pub fn tune(&mut self, level: Level, points: &[[Quad; LANES]]) {
        self.window.refresh(points);
        dispatch!(level, simd => self.tune_faces(simd));
    }

    #[inline(always)]
    fn push_faces<S: Simd>(&mut self, simd: S, points: &[[Quad; LANES]], rates: Rates) {
        self.window.refresh(points);
        let (points, zero) = (&self.window.points[..], Wide::splat(simd, 0.0));
        let sums = &mut self.window.sums[..points.len()];
        for faces in &mut self.faces {
            let (corners, wings) = (gather(simd, points, &faces.corners), gather(simd, points, &faces.wings));
            let mut forces = faces.membrane.push(simd, &corners, &self.law, rates.take_up);
            let on_wings = faces.bending.push(simd, rates.set, &corners, &wings, &mut forces);
            for corner in 0..3 {
                forces[corner].scatter(simd, zero, sums, &faces.corners[corner]);
                on_wings[corner].scatter(simd, zero, sums, &faces.wings[corner]);
            }
        }
    }

    #[inline(always)]
    fn tune_faces<S: Simd>(&mut self, simd: S) {
        for (faces, bending) in self.faces.iter_mut().zip(&self.bending_bounds) {
            let membrane = faces.membrane.tune(simd, &gather(simd, &self.window.points, &faces.corners), &self.law);
            for corner in 0..3 {
                let bounds = *(membrane[corner] + bending[corner].load(simd));
                for (lane, bound) in bounds.into_iter().enumerate() {
                    self.window.sums[faces.corners[corner][lane] as usize][3] += bound;
                    self.window.sums[faces.wings[corner][lane] as usize][3] += bending[3 + corner].0[lane];
                }
            }
        }
    }

    fn pull_threads(&mut self, slack: &[f32]) {
        let (Window { points, sums, .. }, stiffness) = (&mut self.window, self.thread_stiffness);
        let mut add = |node: u32, force: Vector| {
            let sum = &mut sums[node as usize];
            *sum = [sum[0] + force.x, sum[1] + force.y, sum[2] + force.z, sum[3] + 3.0 * stiffness];
        };
        for (thread, first_length) in &self.threads {
            let end = match thread.to {
                Hold::Node(node) => vector_of(&points[node as usize]),
                Hold::Point(point) => point,
            };
            let span = end - vector_of(&points[thread.node as usize]);
            let (length, slack) = (span.norm().max(1e-12), slack.get(thread.turn).copied().unwrap_or(0.0));
            let lag = length - thread.length.max(first_length * slack);
            let force = span * (stiffness * lag.clamp(0.0, self.thread_lag) / length);
            add(thread.node, force);
            if let Hold::Node(node) = thread.to {
                add(node, -force);
            }
        }
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, points: &[Quad], indices: &[[u32; LANES]; 3]) -> [Wide3<S>; 3] {
    [
        Wide3::gather(simd, points, &indices[0]),
        Wide3::gather(simd, points, &indices[1]),
        Wide3::gather(simd, points, &indices[2]),
    ]
}
