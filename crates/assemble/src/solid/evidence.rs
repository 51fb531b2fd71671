//! All that is measured of a pose, and what it adds up to.

use super::body::Couple;
use super::contact::{Contact, closeness};
use super::continuity::{Continuity, Mean};
use super::meeting::{Faces, Touch};
use super::surfel::Motion;
use crate::network::log;
use crate::{Cue, CueKind};

/// A hull point is inside the other body when it is deeper than these: by noise and wear, and beyond them.
const DEPTHS: [f32; 2] = [0.7, 1.8];

/// What the coarse level and the edges show, which is cheap enough to measure for every trial.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outline {
    pub contact: Contact,
    pub continuity: Continuity,
    /// How many hull points lie deeper than each of `DEPTHS`.
    inside: [f32; 2],
    /// The length of the moving body's edges that lie close to the fixed body, whether or not they abut another.
    edge_in_contact: f32,
    /// The share of the contact that lies on a wall's face, which is no break.
    on_wall: f32,
    /// Of the two bodies.
    areas: [f32; 2],
    roundness: f32,
    wall_share: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub outline: Outline,
    pub fine: Contact,
    fine_cell: f32,
}

pub fn touches(faces: Faces, motion: &Motion) -> Vec<Touch> {
    let mut touches = Vec::with_capacity(faces.probes.len());
    faces.for_each_touch(motion, |touch| touches.push(touch));
    touches
}

fn contact_inputs(contact: &Contact) -> impl Iterator<Item = f32> {
    let [lengthwise, crosswise] = contact.relief;
    let shares = contact.areas.map(|area| (area + 1.0) / (contact.area + 4.0));
    let others = [
        log(contact.area, 4.0),
        contact.plain,
        log(contact.rms_gap, 0.02),
        log(1.0 - contact.opposition, 0.002),
        log(contact.slope_error, 0.02),
        log(contact.grip[0], 0.02),
        log(contact.grip[1], 0.02),
        lengthwise.correlation(),
        crosswise.correlation(),
        log(lengthwise.strength(), 0.01),
        log(crosswise.strength(), 0.01),
    ];
    shares.map(f32::ln).into_iter().chain(others)
}

impl Outline {
    pub fn of(couple: Couple, probes: &[u32], frames: &[u32], motion: &Motion) -> Self {
        let (Couple { fixed, moving }, faces) = (couple, couple.coarse_faces(probes));
        let touches = touches(faces, motion);
        let mut continuity = Continuity::default();
        couple.for_each_abutment(frames, motion, |edge| continuity.add(couple, &edge));
        let mut inside = [0.0; 2];
        for depth in couple.depths(motion) {
            inside.iter_mut().zip(DEPTHS).for_each(|(count, least)| *count += f32::from(depth > least));
        }
        let is_in_contact = |&&index: &&u32| {
            let place = motion * moving.rim.frames[index as usize].place;
            fixed
                .coarse
                .nearest(&place)
                .is_some_and(|(_, met)| met.height_of(&place) < 0.8 && (place - met.place).norm() < 2.0)
        };
        let walls = |touch: &Touch| {
            f32::from(fixed.wall.is_wall[touch.fixed as usize]) + f32::from(moving.wall.is_wall[touch.moving as usize])
        };
        let contact = Contact::of(faces, &touches, motion);
        Self {
            contact,
            continuity,
            inside,
            edge_in_contact: frames
                .iter()
                .filter(is_in_contact)
                .map(|&at| moving.rim.details[at as usize].length)
                .sum(),
            on_wall: touches.iter().map(|touch| closeness(touch) * walls(touch)).sum::<f32>()
                / (2.0 * contact.area + 1.0),
            areas: [fixed.area, moving.area],
            roundness: (fixed.roundness + moving.roundness) / 2.0,
            wall_share: fixed.wall.share.min(moving.wall.share),
        }
    }

    pub fn inputs(&self) -> Vec<f32> {
        let edges = &self.continuity;
        let size = |mean: Mean, floor: f32, usual: f32| log(mean.get().unwrap_or(usual), floor);
        let length = edges.lengths[2];
        let sides = edges.sides.map(|side| size(side, 3.0, 30.0));
        let others = [
            log(length, 3.0),
            log(length, 3.0) - sides[0].min(sides[1]),
            log(length, 3.0) - sides[0].max(sides[1]),
            log(edges.lengths[0], 2.0) - log(length, 3.0),
            log(edges.lengths[1], 2.0) - log(length, 3.0),
            log(edges.lengths[3], 3.0) - log(length, 3.0),
            log(edges.smooth_length, 1.0) - log(length, 3.0),
            log(self.edge_in_contact, 3.0) - log(length, 3.0),
            size(edges.step, 0.03, 0.7),
            size(edges.gap, 0.03, 0.6),
            size(edges.hinge, 0.01, 0.25),
            size(edges.roll, 0.01, 0.2),
            size(edges.heading, 0.02, 0.3),
            size(edges.lean, 0.05, 0.3),
            size(edges.curvature, 0.003, 0.02),
            size(edges.roughness, 0.0, 0.15),
            size(edges.texture, 0.1, 0.5),
            size(edges.thickness, 0.01, 0.08),
            edges.thickness.weight / (length + 3.0),
            edges.colour.get().map_or(0.0, |difference| ((difference + 0.01) / 0.06).ln()),
            edges.tints.correlation(),
            edges.sways.correlation(),
            edges.leans.correlation(),
            edges.swells.correlation(),
            log(edges.sways.strength(), 0.02),
            log(edges.leans.strength(), 0.02),
            log(edges.swells.strength(), 0.01),
            log(self.inside[0], 1.0),
            log(self.inside[1], 1.0),
            self.on_wall,
            log(self.contact.extents[0], 1.0),
            log(self.contact.extents[1], 0.5),
            log(self.areas[0].min(self.areas[1]), 100.0),
            log(self.areas[0].max(self.areas[1]), 100.0),
            self.roundness,
            self.wall_share,
            (self.contact.area / self.areas[0].min(self.areas[1]).max(1.0)).sqrt(),
            self.contact.relief[0].correlation() * self.contact.area.sqrt().min(30.0),
        ];
        contact_inputs(&self.contact).chain(others).collect()
    }
}

impl Evidence {
    pub fn new(couple: Couple, outline: Outline, fine: Contact) -> Self {
        Self { outline, fine, fine_cell: couple.fixed.fine.cell.max(couple.moving.fine.cell) }
    }

    pub fn inputs(&self) -> Vec<f32> {
        let relief = (self.fine.relief[0].correlation() + self.fine.relief[1].correlation()) / 2.0;
        let others = [self.fine_cell, relief * self.fine.area.sqrt().min(30.0)];
        self.outline.inputs().into_iter().chain(contact_inputs(&self.fine)).chain(others).collect()
    }

    pub fn cues(&self) -> Vec<Cue> {
        let Outline { contact, continuity: edges, .. } = &self.outline;
        // Each is scaled between what is usual for a chance fit and for a clear join.
        let between = |value: f32, chance: f32, clear: f32| (value - chance) / (clear - chance);
        let relief = (contact.relief[0].correlation() + self.fine.relief[0].correlation()) / 2.0;
        let wall = edges.thickness.get().map_or(0.0, |difference| between(difference, 0.1, 0.0).min(0.0));
        let cues = [
            (CueKind::Contact, Some(between(contact.areas[2] / (contact.areas[4] + 4.0), 0.5, 0.85))),
            (CueKind::Relief, Some(between(relief, 0.25, 0.8))),
            (CueKind::Outline, edges.gap.get().map(|_| between(edges.sways.correlation(), 0.05, 0.8))),
            (
                CueKind::Surface,
                edges.step.get().map(|_| between(edges.smooth_length / (edges.lengths[2] + 3.0), 0.2, 0.6) + wall),
            ),
            (
                CueKind::Colour,
                edges.colour.get().map(|difference| between(difference, 0.08, 0.01) + edges.tints.correlation()),
            ),
        ];
        cues.into_iter()
            .filter_map(|(kind, strength)| Some(Cue { kind, strength: strength?.clamp(-1.0, 1.0) }))
            .collect()
    }
}
