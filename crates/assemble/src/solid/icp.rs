//! Contact ICP: point to plane between opposed faces, with the original surface running on across the break.

use nalgebra::{Matrix6, Rotation3, Translation3, Vector6};

use super::body::Couple;
use super::meeting::{Faces, LEAST_OPPOSITION};
use super::surfel::{Direction, Motion, Place, trust};

/// Errors are alike over about this area of a face, and this length of an edge, so each counts for so much less.
const PATCH_AREA: f32 = 10.0;
const STRETCH_LENGTH: f32 = 6.0;
/// An error of slope in the original surface is carried forward over about this length.
const CARRY: f32 = 3.0;
/// The step and the hinge come from one fit and are biased alike along an edge, so each gets only a share of its weight.
const STEP_SHARE: f32 = 0.4;
const HINGE_SHARE: f32 = 0.3;
/// The usual error of a frame's place across the edge.
const EDGE_GAP_ERROR: f32 = 0.35;
/// Faces that run into each other are pushed apart this much harder than a gap is closed, since wear only opens gaps.
const PENETRATION_WEIGHT: f32 = 1.5;
/// Keeps still the motions that nothing holds.
const DAMPING: f32 = 0.02;
/// The least contact, in square units, that can hold a pose.
const LEAST_AREA: f32 = 8.0;

/// The normal equations for a small turn about `centre`, and a shift.
struct Equations {
    centre: Place,
    /// Each row holds the stiffness and then the pull, padded for the vector unit.
    rows: [[f32; 8]; 6],
}

impl Equations {
    #[inline]
    fn add(&mut self, turn: Direction, shift: Direction, error: f32, weight: f32) {
        let response = [turn.x, turn.y, turn.z, shift.x, shift.y, shift.z, -error, 0.0];
        for (row, factor) in self.rows.iter_mut().zip(response) {
            row.iter_mut().zip(response).for_each(|(sum, value)| *sum += value * (factor * weight));
        }
    }

    /// Asks that `place` move by `-error` along `direction`.
    #[inline]
    fn add_offset(&mut self, place: &Place, direction: Direction, error: f32, weight: f32) {
        self.add((place - self.centre).cross(&direction), direction, error, weight);
    }

    fn solve(&self) -> Option<Motion> {
        let damping = Vector6::new(100.0, 100.0, 100.0, 1.0, 1.0, 1.0) * DAMPING;
        let stiffness = Matrix6::from_fn(|row, column| self.rows[row][column]) + Matrix6::from_diagonal(&damping);
        let step = stiffness.cholesky()?.solve(&Vector6::from_fn(|row, _| self.rows[row][6]));
        let turn = Rotation3::new(step.xyz());
        let shift = self.centre - turn * self.centre + step.fixed_rows::<3>(3);
        step.sum().is_finite().then(|| Motion::from_parts(Translation3::from(shift), turn))
    }
}

/// One round for each of the `scales`, at which a gap counts a quarter. `None` if the bodies do not meet.
pub fn refine(couple: Couple, faces: Faces, frames: &[u32], mut motion: Motion, scales: &[f32]) -> Option<Motion> {
    let middle = faces.moving.surfels[*faces.probes.get(faces.probes.len() / 2)? as usize].place;
    let mut deviation = scales.first()? / 2.0;
    for &scale in scales {
        let mut equations = Equations { centre: motion * middle, rows: [[0.0; 8]; 6] };
        // Worn faces keep the scale wide however narrow it is asked to be.
        let scale = scale.max(1.8 * deviation);
        let stiffness = 1.0 / (PATCH_AREA * (deviation * deviation + 0.006));
        let (mut area, mut squares) = (0.0, 0.0);
        faces.for_each_touch(&motion, |touch| {
            let coherence = ((touch.opposition - LEAST_OPPOSITION) / (1.0 - LEAST_OPPOSITION)).powi(2);
            let weight = touch.area * coherence * trust(touch.gap, if touch.gap < 0.0 { 2.0 * scale } else { scale });
            let push = if touch.gap < 0.0 { PENETRATION_WEIGHT } else { 1.0 };
            equations.add_offset(&touch.place, touch.normal, touch.gap, weight * stiffness * push);
            area += weight;
            squares += weight * touch.gap * touch.gap;
        });
        if area < LEAST_AREA {
            return None;
        }
        couple.for_each_abutment(frames, &motion, |edge| {
            let (place, step_error) = (&edge.moved.place, CARRY * edge.roughness);
            let weight = edge.length / STRETCH_LENGTH
                * trust(edge.gap, scale + 1.0)
                * trust(edge.step, scale + 3.0 * step_error);
            equations.add_offset(place, edge.skin, edge.step, weight * STEP_SHARE / step_error.powi(2));
            equations.add_offset(
                place,
                edge.outward,
                edge.gap,
                weight * trust(edge.gap, 1.5 * scale) / EDGE_GAP_ERROR.powi(2),
            );
            let weight =
                weight * HINGE_SHARE * trust(edge.hinge, 0.15 * scale + 4.0 * edge.roughness) / edge.roughness.powi(2);
            equations.add(edge.skin.cross(&edge.outward), Direction::zeros(), edge.hinge, weight);
        });
        motion = equations.solve()? * motion;
        deviation = (squares / area).sqrt();
    }
    Some(motion)
}

/// A least-squares fit leaves worn faces a little inside each other. This draws the moving body straight back until
/// they are clear, and further by what their unevenness says they have lost, so that a ring of sherds still closes.
pub fn eased_apart(faces: Faces, motion: &Motion) -> Motion {
    /// This share of the contact may stay inside, as the scans' noise.
    const NOISE_SHARE: f32 = 0.05;
    /// Even fresh faces seem to run this far into each other.
    const FRESH_DEPTH: f32 = 0.12;
    const LOSS_IN_DEPTHS: f32 = 1.5;
    const WIDEST_GAP: f32 = 1.2;
    let (mut gaps, mut back) = (Vec::new(), Direction::zeros());
    faces.for_each_touch(motion, |touch| {
        if touch.gap < 1.0 {
            gaps.push(touch.gap);
            back += touch.normal;
        }
    });
    let (count, rank) = (gaps.len() as f32, (gaps.len() as f32 * NOISE_SHARE) as usize);
    if gaps.is_empty() {
        return *motion;
    }
    let depth = (-*gaps.select_nth_unstable_by(rank, f32::total_cmp).1).max(0.0);
    let depth = (depth + LOSS_IN_DEPTHS * (depth - FRESH_DEPTH).max(0.0)).min(WIDEST_GAP);
    Translation3::from(back / count * depth) * motion
}
