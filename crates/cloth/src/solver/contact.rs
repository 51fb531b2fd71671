//! Contacts: penalties with Coulomb friction, made linear when they are found and good until the next search.

use fearless_simd::prelude::*;

use super::window::Window;
use crate::lanes::{LANES, Quad, Row, Rows, Vector, Wide3, vector_of};

/// How much the penalty hardens as the gap closes, so that a soft contact still bears a heavy load.
const HARDENING: f32 = 4.0;
/// In thicknesses. Cloth that has gone through is pushed back no harder than this.
const DEEPEST: f32 = 1.5;
/// The stiffness of sticking, as a share of that of pressing.
const GRIP: f32 = 0.5;
/// In steps. Contacts resist closing quickly, so that they do not bounce.
const CUSHION: f32 = 1.0;

/// Keeps `normal · Σ weight × node` at least `thickness` above `level`.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// Names the pair of things that touch, from one search to the next.
    pub key: u64,
    pub nodes: [u32; 4],
    pub weights: [f32; 4],
    pub normal: Vector,
    pub level: f32,
    pub thickness: f32,
    pub stiffness: f32,
    pub friction: f32,
    /// How far the two sides have crept since they stuck.
    pub slip: Vector,
}

impl Contact {
    pub fn separation(&self, points: &[Quad]) -> Vector {
        (0..4).map(|k| vector_of(&points[self.nodes[k] as usize]) * self.weights[k]).sum()
    }
}

#[derive(Clone, Default)]
struct Batch {
    nodes: [[u32; LANES]; 4],
    weights: [Row; 4],
    normal: Rows,
    /// The height along the normal at which the contact begins to press.
    touching: Row,
    thickness: Row,
    stiffness: Row,
    friction: Row,
    /// The separation at which the two sides are stuck.
    stuck_at: Rows,
    last_depth: Row,
}

/// One patch's contacts, in the order of their keys.
#[derive(Default)]
pub struct Contacts {
    list: Vec<Contact>,
    batches: Vec<Batch>,
}

impl Contacts {
    /// The normal and the slip of a contact that the last search found.
    pub fn recall(&self, key: u64, points: &[Quad]) -> Option<(Vector, Vector)> {
        let index = self.list.binary_search_by_key(&key, |contact| contact.key).ok()?;
        let contact = &self.list[index];
        let slip = contact.separation(points) - self.batches[index / LANES].stuck_at.get(index % LANES);
        Some((contact.normal, slip))
    }

    pub fn replace(&mut self, mut list: Vec<Contact>, points: &[Quad], window: &mut Window) {
        list.sort_unstable_by_key(|contact| contact.key);
        window.drop_contacts();
        self.batches.clear();
        for contacts in list.chunks(LANES) {
            let batch = self.batches.push_mut(Batch { thickness: Row([1.0; LANES]), ..Batch::default() });
            for (lane, contact) in contacts.iter().enumerate() {
                for k in 0..4 {
                    batch.nodes[k][lane] = window.index_of(contact.nodes[k]);
                    batch.weights[k].0[lane] = contact.weights[k];
                }
                batch.normal.set(lane, contact.normal);
                batch.touching.0[lane] = contact.level + contact.thickness;
                batch.thickness.0[lane] = contact.thickness;
                batch.stiffness.0[lane] = contact.stiffness;
                batch.friction.0[lane] = contact.friction;
                let separation = contact.separation(points);
                batch.stuck_at.set(lane, separation - contact.slip);
                let height = separation.dot(&contact.normal) - contact.level;
                batch.last_depth.0[lane] = (1.0 - height / contact.thickness).clamp(0.0, DEEPEST);
            }
        }
        self.list = list;
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, window: &mut Window, friction: f32) {
        for batch in &mut self.batches {
            let mut separation = Wide3::splat(simd, Vector::zeros());
            for k in 0..4 {
                let points = Wide3::gather(simd, &window.points, &batch.nodes[k]);
                separation = separation.plus(points, batch.weights[k].load(simd));
            }
            let (normal, thickness) = (batch.normal.load(simd), batch.thickness.load(simd));
            let depth = ((batch.touching.load(simd) - separation.dot(normal)) / thickness).max(0.0).min(DEEPEST);
            let (pressing, closing) = (depth.simd_gt(0.0), depth - batch.last_depth.load(simd));
            batch.last_depth.store(depth);
            if pressing.all_false() {
                batch.stuck_at.store(separation);
                continue;
            }
            let (stiffness, hardened) = (batch.stiffness.load(simd), depth * depth * HARDENING);
            let pressure = thickness * (closing.mul_add(CUSHION, depth * (hardened + 1.0))).max(0.0);
            let slip = separation - batch.stuck_at.load(simd);
            let most_slip = pressure * batch.friction.load(simd) * (friction / GRIP);
            let slip = slip.plus(normal, -slip.dot(normal)).capped(most_slip);
            batch.stuck_at.store(separation - slip);
            let force = (normal * (pressure * stiffness)).plus(slip, stiffness * -GRIP);
            // The weights' sizes add up to two at most, which gives a Gershgorin bound.
            let bound = pressing.select(stiffness * hardened.mul_add(6.0, 2.0 + 3.0 * CUSHION), depth);
            for k in 0..4 {
                let weight = batch.weights[k].load(simd);
                (force * weight).scatter(simd, bound * weight.abs(), &mut window.sums, &batch.nodes[k]);
            }
        }
    }
}
