//! How well the original surface runs on across a join: its height, slope, curvature, relief, colour and wall.

use super::body::Couple;
use super::contact::Likeness;
use super::meeting::Abutment;
use super::surfel::trust;

/// Lengths of edge are measured within each of these gaps.
pub const GAPS: [f32; 4] = [0.35, 0.8, 1.8, 5.0];

/// A weighted mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    sum: f32,
    pub weight: f32,
}

impl Mean {
    fn add(&mut self, value: f32, weight: f32) {
        self.sum += value * weight;
        self.weight += weight;
    }

    pub fn get(&self) -> Option<f32> {
        (self.weight > 0.5).then(|| self.sum / self.weight)
    }
}

/// The means are of the sizes of differences, unless they say otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Continuity {
    pub lengths: [f32; GAPS.len()],
    /// Of edge over which the surface runs on as well as its roughness allows.
    pub smooth_length: f32,
    /// The cosine between the two surfaces' normals.
    pub coherence: Mean,
    pub step: Mean,
    pub gap: Mean,
    pub hinge: Mean,
    /// Of the slope along the edge.
    pub roll: Mean,
    /// Of the edge's direction.
    pub heading: Mean,
    /// Of the broken face's lean.
    pub lean: Mean,
    pub curvature: Mean,
    /// Of the two together.
    pub roughness: Mean,
    /// These two are logarithms of ratios.
    pub texture: Mean,
    pub thickness: Mean,
    /// From 0 to 1. Empty unless both are coloured.
    pub colour: Mean,
    /// Of the two pieces' sides along which the edges meet.
    pub sides: [Mean; 2],
    pub sways: Likeness,
    pub leans: Likeness,
    pub swells: Likeness,
    pub tints: Likeness,
}

impl Continuity {
    pub fn add(&mut self, couple: Couple, edge: &Abutment) {
        for (length, gap) in self.lengths.iter_mut().zip(GAPS) {
            *length += if edge.gap.abs() < gap && edge.step.abs() < 1.5 { edge.length } else { 0.0 };
        }
        let (rim, moved) = (&couple.fixed.rim, &edge.moved);
        let (met, along) = (&rim.frames[edge.fixed], edge.skin.cross(&edge.outward));
        // The fixed edge is read between its frames, level with the moving one.
        let next = rim.next(edge.fixed, &moved.place).unwrap_or(edge.fixed);
        let (to_next, beyond) = (rim.frames[next].place - met.place, &rim.frames[next]);
        let share = ((moved.place - met.place).dot(&along) / to_next.dot(&along)).clamp(0.0, 1.0).max(0.0);
        let (face, skin) = (met.face.lerp(&beyond.face, share), met.skin.lerp(&beyond.skin, share));
        let (theirs, ours) = ([edge.fixed, next].map(|at| rim.details[at]), couple.moving.rim.details[edge.moving]);
        let between = |[one, other]: [f32; 2]| one + (other - one) * share;

        let weight = edge.length * trust(edge.gap, 1.8) * trust(edge.step, 2.5);
        let roll = (moved.skin - skin).dot(&along);
        let smoothness = trust(edge.step, 6.0 * edge.roughness) * trust(edge.hinge.hypot(roll), 3.0 * edge.roughness);
        self.smooth_length += weight * smoothness;
        self.coherence.add(skin.dot(&moved.skin), weight);
        self.step.add(edge.step.abs(), weight);
        self.gap.add(edge.gap.abs(), weight);
        self.hinge.add(edge.hinge.abs(), weight);
        self.roll.add(roll.abs(), weight);
        self.heading.add((face + moved.face).dot(&along).abs(), weight);
        self.lean.add((face + moved.face).dot(&edge.skin).abs(), weight);
        self.curvature.add((met.curvature - moved.curvature).abs(), weight);
        self.roughness.add(edge.roughness, weight);
        self.texture.add(((met.roughness + 0.01) / (moved.roughness + 0.01)).ln().abs(), weight);
        if let (Some(one), Some(other)) = (met.thickness, moved.thickness) {
            self.thickness.add((one / other).ln().abs().min(0.5), weight);
        }
        if couple.fixed.is_coloured && couple.moving.is_coloured {
            self.colour
                .add((met.colour - moved.colour).norm() / (met.colour + moved.colour).add_scalar(40.0).norm(), weight);
            let tint = theirs[0].tint.lerp(&theirs[1].tint, share);
            tint.iter().zip(&ours.tint).for_each(|(&theirs, &ours)| self.tints.add(theirs, ours, weight));
        }
        self.sides[0].add(theirs[0].side_length, weight);
        self.sides[1].add(ours.side_length, weight);
        // The two edges run opposite ways.
        self.sways.add(between(theirs.map(|it| it.sway)), ours.sway, weight);
        self.leans.add(between(theirs.map(|it| it.lean)), -ours.lean, weight);
        self.swells.add(between(theirs.map(|it| it.swell)), -ours.swell, weight);
    }
}
