//! Undoes crossings by shortening the line along which the cloth cuts itself (Volino and Magnenat-Thalmann 2006).
//!
//! It needs no memory of how the crossing came about. Where the two sides are of different layers, their order may
//! say instead which belongs outside.

use super::contact::Contact;
use super::search::{Scene, Touch};
use crate::lanes::{Vector, vector_of};

/// In thicknesses: how far one search sets out to move the two sides.
const STRIDE: f32 = 0.8;
/// A gradient much smaller than this is mostly noise, and moves the cloth less.
const FAINT: f32 = 0.3;

/// An edge that passes through a face.
pub struct Piercing {
    pub key: u64,
    pub edge: [u32; 2],
    pub wings: [u32; 2],
    pub face: [u32; 3],
    /// Along the face's two sides from its first corner.
    pub shares: [f32; 2],
}

impl Piercing {
    /// A contact that eases the edge and the face a little way in the direction that parts them.
    pub fn remedy(&self, touches: &[Touch], scene: &Scene) -> Option<Contact> {
        let at = |node: u32| vector_of(&scene.points[node as usize]);
        let ([start, end], [a, b, c]) = (self.edge.map(at), self.face.map(at));
        let (along, normal) = (end - start, (b - a).cross(&(c - a)).try_normalize(0.0)?);
        let (edge, face) = (&touches[self.edge[0] as usize], &touches[self.face[0] as usize]);
        let way = if scene.conditions.layers_kept && edge.layer != face.layer {
            let side = normal.dot(&scene.obstacle.away(start)).signum();
            normal * if edge.layer > face.layer { side } else { -side }
        } else {
            let wings = &self.wings[..if self.wings[0] == self.wings[1] { 1 } else { 2 }];
            wings.iter().filter_map(|&wing| shortening(along, at(wing) - start, normal)).sum()
        };
        let strength = way.norm() / way.norm().hypot(FAINT);

        // A contact has room for four nodes, so the corner that matters least is left out.
        let weights = [1.0 - self.shares[0] - self.shares[1], self.shares[0], self.shares[1]];
        let least = Vector::from(weights).imin();
        let (first, second) = ((least + 1) % 3, (least + 2) % 3);
        let on_face = weights[first] / (weights[first] + weights[second]);
        let on_edge = ((a - start).dot(&normal) / along.dot(&normal)).clamp(0.0, 1.0);
        let mut contact = Contact {
            key: self.key,
            nodes: [self.edge[0], self.edge[1], self.face[first], self.face[second]],
            weights: [1.0 - on_edge, on_edge, -on_face, on_face - 1.0],
            normal: way.try_normalize(1e-6)?,
            level: 0.0,
            thickness: edge.thickness.max(face.thickness),
            stiffness: edge.stiffness.max(face.stiffness),
            friction: 0.0,
            slip: Vector::zeros(),
        };
        let height = contact.separation(scene.points).dot(&contact.normal);
        contact.level = height + (STRIDE * strength - 1.0) * contact.thickness;
        contact.level.is_finite().then_some(contact)
    }
}

/// The way to move an edge so as to shorten the cut through one of its faces, whose far corner is at `wing`.
fn shortening(along: Vector, wing: Vector, normal: Vector) -> Option<Vector> {
    let own_normal = along.cross(&wing);
    let cut = normal.cross(&own_normal).try_normalize(0.0)?;
    let cut = cut * cut.dot(&own_normal.cross(&along)).signum();
    Some(cut - normal * (along.dot(&cut) / along.dot(&normal)))
}
