//! Undoes crossings by shortening the line along which the cloth cuts itself (Volino and Magnenat-Thalmann 2006).
//!
//! It needs no memory of how the crossing came about. Each point of the cut is moved both by its own gradient, which
//! closes small loops, and by that of the whole cut, which draws a sleeve out of a skirt. Where the two sides are of
//! different layers, their order may say instead which belongs outside.

use super::contact::Contact;
use super::search::{Scene, Touch};
use crate::lanes::{Vector, vector_of};

/// In thicknesses: how far one search sets out to move the two sides.
const STRIDE: f32 = 0.25;
/// The order of layers is sure, and may have a belt's tension against it, so it takes this many strides at once.
const LAYER_STRIDES: f32 = 3.0;
/// A gradient much smaller than this is mostly noise, and moves the cloth less.
const FAINT: f32 = 0.3;
/// Where an edge lies almost in a face its gradient is boundless, and must not drown the rest of its cut.
const STEEPEST: f32 = 4.0;

/// An edge that passes through a face.
pub struct Piercing {
    /// The patch that owns the edge.
    pub patch: usize,
    pub key: u64,
    pub edge: [u32; 2],
    /// The same twice for an edge with one face.
    pub wings: [u32; 2],
    pub face: [u32; 3],
    /// Along the face's two sides from its first corner.
    pub shares: [f32; 2],
}

/// For each piercing, a contact that eases its edge and its face a little way apart.
pub fn remedies(piercings: &[Piercing], touches: &[Touch], scene: &Scene) -> Vec<Option<Contact>> {
    let own: Vec<_> = piercings.iter().map(|piercing| piercing.gradient(scene)).collect();
    let cuts = cuts_of(piercings);
    let mut whole = vec![Vector::zeros(); piercings.len()];
    for (&(cut, side), gradient) in cuts.iter().zip(&own) {
        whole[cut] += gradient * side;
    }
    let softly = |gradient: Vector| gradient / gradient.norm().hypot(FAINT);
    let remedy = |((piercing, own), (cut, side)): ((&Piercing, Vector), (usize, f32))| {
        let by_length = (softly(own) + softly(whole[cut]) * side).cap_magnitude(1.0);
        piercing.contact(piercing.by_layers(touches, scene).unwrap_or(by_length), touches, scene)
    };
    piercings.iter().zip(own).zip(cuts).map(remedy).collect()
}

/// For each piercing, the first of its cut, and 1 or -1 as its edge is of the same sheet as that one's or of the other.
fn cuts_of(piercings: &[Piercing]) -> Vec<(usize, f32)> {
    // Two faces that cross do so along a segment, with a piercing at each end.
    let mut ends = Vec::new();
    for (index, piercing) in piercings.iter().enumerate() {
        for &wing in piercing.wings() {
            let (mut own, mut other) = ([piercing.edge[0], piercing.edge[1], wing], piercing.face);
            own.sort_unstable();
            other.sort_unstable();
            ends.push(((own.min(other), own.max(other)), index, own < other));
        }
    }
    ends.sort_unstable();
    let mut links = vec![Vec::new(); piercings.len()];
    for pair in ends.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let turn = if pair[0].2 == pair[1].2 { 1.0 } else { -1.0 };
        links[pair[0].1].push((pair[1].1, turn));
        links[pair[1].1].push((pair[0].1, turn));
    }
    let mut cuts = vec![None; piercings.len()];
    for first in 0..piercings.len() {
        let mut open = vec![(first, 1.0)];
        while let Some((index, side)) = open.pop() {
            if cuts[index].is_none() {
                cuts[index] = Some((first, side));
                open.extend(links[index].iter().map(|&(next, turn)| (next, side * turn)));
            }
        }
    }
    cuts.into_iter().flatten().collect()
}

impl Piercing {
    fn wings(&self) -> &[u32] {
        &self.wings[..if self.wings[0] == self.wings[1] { 1 } else { 2 }]
    }

    /// The edge's start, the way to its end, and the face's normal.
    fn shape(&self, scene: &Scene) -> (Vector, Vector, Vector) {
        let at = |node: u32| vector_of(&scene.points[node as usize]);
        let ([start, end], [a, b, c]) = (self.edge.map(at), self.face.map(at));
        (start, end - start, (b - a).cross(&(c - a)).normalize())
    }

    /// The way to move the edge so as to shorten the cut through its faces.
    fn gradient(&self, scene: &Scene) -> Vector {
        let (start, along, normal) = self.shape(scene);
        let through = |&wing: &u32| {
            let own_normal = along.cross(&(vector_of(&scene.points[wing as usize]) - start));
            let cut = normal.cross(&own_normal).normalize();
            let cut = cut * cut.dot(&own_normal.cross(&along)).signum();
            cut - normal * (along.dot(&cut) / along.dot(&normal))
        };
        self.wings().iter().map(through).filter(|way| way.sum().is_finite()).sum::<Vector>().cap_magnitude(STEEPEST)
    }

    pub fn by_layers(&self, touches: &[Touch], scene: &Scene) -> Option<Vector> {
        let [edge, face] = [self.edge[0], self.face[0]].map(|node| &touches[node as usize]);
        Some(scene.way_to_part(edge, face, self.shape(scene).0)? * LAYER_STRIDES)
    }

    /// `way` is how the edge should move against the face, in strides.
    fn contact(&self, way: Vector, touches: &[Touch], scene: &Scene) -> Option<Contact> {
        let (start, along, normal) = self.shape(scene);
        let to_face = vector_of(&scene.points[self.face[0] as usize]) - start;
        let on_edge = (to_face.dot(&normal) / along.dot(&normal)).clamp(0.0, 1.0);
        // A contact has room for four nodes, so the corner that matters least is left out.
        let weights = [1.0 - self.shares[0] - self.shares[1], self.shares[0], self.shares[1]];
        let least = Vector::from(weights).imin();
        let (first, second) = ((least + 1) % 3, (least + 2) % 3);
        let on_face = weights[first] / (weights[first] + weights[second]);
        let (edge, face) = (&touches[self.edge[0] as usize], &touches[self.face[0] as usize]);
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
        contact.level = height + (STRIDE * way.norm() - 1.0) * contact.thickness;
        contact.level.is_finite().then_some(contact)
    }
}
