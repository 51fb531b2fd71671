//! The search that renews every patch's contacts, made whenever the cloth has moved far enough to need it.

use fearless_simd::Level;
use rayon::prelude::*;

use super::Conditions;
use super::clusters::Shelf;
use super::contact::{Contact, Contacts};
use super::knots::Knots;
use super::layout::{Layout, Share};
use super::motion::Block;
use super::patch::Patch;
use super::proximity::{Finder, Pair};
use super::sheet::Sheet;
use super::skin::Skin;
use super::untangle::{Piercing, remedies};
use crate::Obstacle;
use crate::lanes::{LANES, Quad, Vector, vector_of};

/// Cloth is kept this share of an edge from cloth, or its own thickness if that is more.
const THICKNESS_IN_EDGES: f32 = 0.1;
/// Small faces are kept thin, or they would push at their own neighbours.
const THICKNESS_IN_HEIGHTS: f32 = 0.35;
/// A contact's stiffness, as a share of the elastic bound of the nodes that it joins.
const STIFFNESS_SHARE: f32 = 0.04;
/// In thicknesses: how near things that are not moving must be to be watched, and likewise the ends of edges.
const WATCHED: f32 = 1.6;
const WATCHED_ENDS: f32 = 1.2;
const NEAR_BODY_IN_EDGES: f32 = 1.5;
/// As a cosine. Layers that meet more nearly side by side than this, as in a fold, have no clear order.
const SQUARELY_OUTWARD: f32 = 0.4;

/// What contacts need to know of a node.
#[derive(Clone, Copy, Default)]
pub struct Touch {
    pub velocity: Vector,
    pub stiffness: f32,
    pub thickness: f32,
    pub friction: f32,
    pub layer: i32,
    /// At a crossing.
    pub tangled: bool,
    /// Near enough for the body to touch an edge that ends here.
    pub is_near_body: bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    NodeAndFace,
    Edges,
    Skin,
    Crossing,
}

impl Kind {
    /// Each thing is a patch and a number on its shelf.
    pub fn key(self, one: (usize, usize), other: (usize, usize)) -> u64 {
        let name = |(patch, index): (usize, usize)| (patch as u64) << 17 | index as u64;
        (self as u64) << 62 | name(one) << 31 | name(other)
    }
}

struct Shelves {
    nodes: Shelf<1>,
    edges: Shelf<2>,
    faces: Shelf<3>,
    /// For each edge, the far nodes of the faces on either side. They are the same where there is one face.
    wings: Vec<[u32; 2]>,
}

impl Shelves {
    fn new(sheet: &Sheet, layout: &Layout, share: &Share) -> Self {
        let corner = |node: u32| (layout.slot(node), sheet.nodes[node as usize].label);
        let nodes: Vec<_> = share.nodes.iter().map(|&node| [corner(node)]).collect();
        let edges: Vec<_> = share.edges.iter().map(|&(face, k)| layout.faces[face].ends(k).map(corner)).collect();
        let faces: Vec<_> = share.faces.iter().map(|&face| layout.faces[face].nodes.map(corner)).collect();
        let wings = |&(face, k): &(usize, usize)| [layout.faces[face].nodes[k], layout.wing(face, k)];
        Self {
            nodes: Shelf::new(&nodes),
            edges: Shelf::new(&edges),
            faces: Shelf::new(&faces),
            wings: share.edges.iter().map(|edge| wings(edge).map(|node| layout.slot(node))).collect(),
        }
    }
}

/// The state of the cloth at one search.
pub struct Scene<'a> {
    pub level: Level,
    pub points: &'a [Quad],
    pub blocks: &'a [Block],
    pub obstacle: &'a Obstacle,
    pub conditions: &'a Conditions,
    /// How far any node may move before the next search, and how many steps that is likely to take.
    pub travel: f32,
    pub steps: f32,
}

impl Scene<'_> {
    /// The way in which `one` belongs from `other`, where they are of different layers and that order is being kept.
    pub fn way_to_part(&self, one: &Touch, other: &Touch, at: Vector) -> Option<Vector> {
        let above = one.layer.cmp(&other.layer);
        let away = (self.conditions.layers_kept && above.is_ne()).then(|| self.obstacle.away(at))?;
        Some(away.try_normalize(0.0)? * f32::from(above as i8))
    }
}

#[derive(Default)]
pub struct Findings {
    /// Edges that pass through faces.
    pub crossings: usize,
    /// New places for nodes, that iron out knots.
    pub ironing: Vec<(usize, Vector)>,
}

pub struct Search {
    knots: Knots,
    shelves: Vec<Shelves>,
    touches: Vec<Touch>,
    thickest: f32,
    edge: f32,
}

impl Search {
    pub fn new(sheet: &Sheet, layout: &Layout) -> Self {
        let mut touches = vec![Touch { thickness: f32::MAX, ..Touch::default() }; layout.blocks * LANES];
        let mut thickest = 0.0_f32;
        for panel in &sheet.panels {
            let thickness = (THICKNESS_IN_EDGES * sheet.edge).max(panel.fabric.thickness_m as f32);
            for face in &panel.faces {
                let height = 2.0 * face.area() / face.side(0).max(face.side(1)).max(face.side(2));
                for node in face.nodes {
                    let touch = &mut touches[layout.slot(node) as usize];
                    touch.thickness = touch.thickness.min(thickness).min(THICKNESS_IN_HEIGHTS * height);
                    (touch.friction, touch.layer) = (panel.fabric.friction as f32, panel.layer);
                    thickest = thickest.max(touch.thickness);
                }
            }
        }
        let shelves = layout.shares.par_iter().map(|share| Shelves::new(sheet, layout, share)).collect();
        Self { knots: Knots::new(touches.len()), shelves, touches, thickest, edge: sheet.edge }
    }

    pub fn renew(&mut self, patches: &mut [Patch], scene: &Scene, look_for_crossings: bool) -> Findings {
        self.refresh(scene);
        let mut found = vec![Vec::new(); patches.len()];
        let findings = if look_for_crossings { self.untangle(scene, &mut found) } else { Findings::default() };
        patches.par_iter_mut().zip(found).enumerate().with_max_len(1).for_each(|(index, (patch, mut found))| {
            let skin = Skin { scene, touches: &self.touches, before: &patch.contacts, patch: index };
            skin.meet(&self.shelves[index].edges, &mut found);
            skin.meet(&self.shelves[index].faces, &mut found);
            self.cloth_on_cloth(index, scene, &patch.contacts, &mut found);
            patch.contacts.replace(found, scene.points, &mut patch.window);
        });
        findings
    }

    /// Adds the contacts that undo crossings, and marks the nodes there.
    fn untangle(&mut self, scene: &Scene, found: &mut [Vec<Contact>]) -> Findings {
        let patches = (0..found.len()).into_par_iter();
        let piercings: Vec<_> = patches.flat_map_iter(|patch| self.piercings(patch, scene)).collect();
        let mut knotted = vec![false; self.touches.len()];
        for (piercing, remedy) in piercings.iter().zip(remedies(&piercings, &self.touches, scene)) {
            found[piercing.patch].extend(remedy);
            // An iron would press a belt into what it holds.
            let is_unordered = piercing.by_layers(&self.touches, scene).is_none();
            for node in piercing.edge.into_iter().chain(piercing.face) {
                self.touches[node as usize].tangled = true;
                knotted[node as usize] |= is_unordered;
            }
        }
        let edges = self.shelves.iter().flat_map(|Shelves { edges, .. }| {
            (0..edges.len()).map(|edge| edges.nodes_of(edge).map(|node| node as usize))
        });
        let ironing = self.knots.iron(&knotted, edges, scene.points);
        Findings { crossings: piercings.len(), ironing }
    }

    fn refresh(&mut self, scene: &Scene) {
        let refit = |shelves: &mut Shelves| {
            shelves.nodes.refit(scene.level, scene.points);
            shelves.edges.refit(scene.level, scene.points);
            shelves.faces.refit(scene.level, scene.points);
        };
        let near_body = NEAR_BODY_IN_EDGES * self.edge;
        let update = |(touches, block): (&mut [Touch], &Block)| {
            for (lane, touch) in touches.iter_mut().enumerate() {
                touch.velocity = block.velocity.get(lane);
                touch.stiffness = STIFFNESS_SHARE * block.elastic_stiffness.0[lane];
                touch.tangled = false;
                touch.is_near_body = block.distance.0[lane] < block.clearance.0[lane] + near_body;
            }
        };
        rayon::join(
            || self.touches.chunks_mut(LANES).zip(scene.blocks).for_each(update),
            || self.shelves.par_iter_mut().for_each(refit),
        );
    }

    fn piercings(&self, patch: usize, scene: &Scene) -> Vec<Piercing> {
        let (mine, mut finder, mut found) = (&self.shelves[patch], Finder::new(scene.level), Vec::new());
        for (other, theirs) in self.shelves.iter().enumerate() {
            found.extend(finder.edges_through_faces(&mine.edges, &theirs.faces).iter().map(|pair| Piercing {
                patch,
                key: Kind::Crossing.key((patch, pair.mine), (other, pair.theirs)),
                edge: mine.edges.nodes_of(pair.mine),
                wings: mine.wings[pair.mine],
                face: theirs.faces.nodes_of(pair.theirs),
                shares: pair.shares,
            }));
        }
        found
    }

    fn cloth_on_cloth(&self, patch: usize, scene: &Scene, before: &Contacts, found: &mut Vec<Contact>) {
        let (mine, mut finder) = (&self.shelves[patch], Finder::new(scene.level));
        let (reach, end_reach) = (WATCHED * self.thickest + 1.3 * scene.travel, WATCHED_ENDS * self.thickest);
        for (other, theirs) in self.shelves.iter().enumerate() {
            let key = |kind: Kind, pair: &Pair| kind.key((patch, pair.mine), (other, pair.theirs));
            for pair in finder.nodes_near_faces(&mine.nodes, &theirs.faces, reach) {
                let ([node], [a, b, c]) = (mine.nodes.nodes_of(pair.mine), theirs.faces.nodes_of(pair.theirs));
                let on_face = Vector::new(1.0 - pair.shares[0] - pair.shares[1], pair.shares[0], pair.shares[1]);
                let clamped = on_face.sup(&Vector::zeros());
                let [u, v, w] = (clamped / -clamped.sum()).into();
                let meeting = ([node, a, b, c], [1.0, u, v, w], on_face.min() > 0.0);
                found.extend(self.contact(key(Kind::NodeAndFace, pair), meeting, scene, before));
            }
            if other < patch {
                continue;
            }
            for pair in finder.edges_near_edges(&mine.edges, &theirs.edges, reach, end_reach) {
                let ([a, b], [c, d]) = (mine.edges.nodes_of(pair.mine), theirs.edges.nodes_of(pair.theirs));
                let [s, t] = pair.shares;
                let meeting = ([a, b, c, d], [1.0 - s, s, t - 1.0, -t], s.min(t) > 0.0 && s.max(t) < 1.0);
                found.extend(self.contact(key(Kind::Edges, pair), meeting, scene, before));
            }
        }
    }

    /// `squarely` is whether the nearest points lie inside both things, so that the two have sides to keep to.
    fn contact(
        &self,
        key: u64,
        (nodes, weights, squarely): ([u32; 4], [f32; 4], bool),
        scene: &Scene,
        before: &Contacts,
    ) -> Option<Contact> {
        let (mut separation, mut velocity) = (Vector::zeros(), Vector::zeros());
        let (mut thickness, mut stiffness, mut friction, mut tangled) = (f32::MAX, 0.0, 0.0, 0);
        for (node, weight) in nodes.into_iter().zip(weights) {
            let touch = &self.touches[node as usize];
            separation += vector_of(&scene.points[node as usize]) * weight;
            velocity += touch.velocity * weight;
            thickness = thickness.min(touch.thickness);
            stiffness += touch.stiffness * weight.abs() / 2.0;
            friction += touch.friction / 4.0;
            tangled |= u8::from(touch.tangled) << u8::from(weight.is_sign_negative());
        }
        let distance = separation.norm();
        let watched = if squarely { WATCHED } else { WATCHED_ENDS } * thickness + 1.5 * velocity.norm() * scene.steps;
        if distance > watched || distance < 1e-3 * thickness {
            return None;
        }
        let (mut normal, mut slip) = (separation / distance, Vector::zeros());
        if let Some((earlier, crept)) = before.recall(key, scene.points) {
            slip = crept;
            if squarely && earlier.dot(&normal) < -0.5 {
                normal = -normal;
            }
        }
        if tangled == 3 {
            // Repulsion would hold crossed cloth on the wrong side. Only the order of layers can say which side is right.
            let [one, other] = [nodes[0], nodes[3]].map(|node| &self.touches[node as usize]);
            let agreement = normal.dot(&scene.way_to_part(one, other, vector_of(&scene.points[nodes[0] as usize]))?);
            if agreement.abs() < SQUARELY_OUTWARD || agreement < 0.0 && !squarely {
                return None;
            }
            normal *= agreement.signum();
        }
        Some(Contact { key, nodes, weights, normal, level: 0.0, thickness, stiffness, friction, slip })
    }
}
