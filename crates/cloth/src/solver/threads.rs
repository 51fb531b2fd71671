//! The stitches and pins that one patch pulls on.

use super::Conditions;
use super::layout::{Layout, Share};
use super::sheet::{Hold, Sheet, Thread};
use super::window::Window;
use crate::lanes::{Vector, vector_of};

/// In edges. A thread that lags further pulls no harder, so it cannot drag cloth through the body.
const MOST_LAG: f32 = 0.12;

pub struct Threads {
    /// In the window's numbering, each with its first length.
    threads: Vec<(Thread, f32)>,
    stiffness: f32,
    most_lag: f32,
}

impl Threads {
    pub fn new(sheet: &Sheet, layout: &Layout, share: &Share, window: &mut Window, stiffness: f32) -> Self {
        let first = share.nodes.first().map_or(0, |&node| layout.slot(node));
        let owned = first..first + share.nodes.len() as u32;
        let threads = (sheet.threads.iter().filter(|thread| owned.contains(&layout.slot(thread.node))))
            .map(|thread| {
                let first_length = thread.span(|node| sheet.nodes[node as usize].position).norm();
                let to = match thread.to {
                    Hold::Node(node) => Hold::Node(window.index_of(layout.slot(node))),
                    Hold::Point(_) | Hold::Hand => thread.to,
                };
                (Thread { node: window.index_of(layout.slot(thread.node)), to, ..*thread }, first_length)
            })
            .collect();
        Self { threads, stiffness, most_lag: MOST_LAG * sheet.edge }
    }

    pub fn pull(&self, Window { points, sums, .. }: &mut Window, Conditions { slack, hand, .. }: &Conditions) {
        let mut add = |node: u32, force: Vector| {
            let sum = &mut sums[node as usize];
            *sum = [sum[0] + force.x, sum[1] + force.y, sum[2] + force.z, sum[3] + 3.0 * self.stiffness];
        };
        for (thread, first_length) in &self.threads {
            let to = if let (Hold::Hand, Some(at)) = (thread.to, hand) { Hold::Point(*at) } else { thread.to };
            let span = Thread { to, ..*thread }.span(|node| vector_of(&points[node as usize]));
            let (length, slack) = (span.norm(), slack.get(thread.turn).copied().unwrap_or(0.0));
            let lag = length - thread.length.max(first_length * slack);
            let tension = self.stiffness * lag.clamp(0.0, self.most_lag);
            let middle = points[thread.node as usize][1] + span.y / 2.0;
            let rise = Vector::y() * thread.over.map_or(0.0, |height| 2.0 * (height - middle).max(0.0));
            let pull = |towards: Vector| towards * (tension / towards.norm().max(1e-12));
            add(thread.node, pull(rise + span));
            if let Hold::Node(node) = thread.to {
                add(node, pull(rise - span));
            }
        }
    }
}
