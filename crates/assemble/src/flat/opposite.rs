//! A cloth's opposite edges are both straight, and the same threads end at both, so they look like a perfect join. What
//! gives them away is that they run on along the grain, through the whole of both groups.

use nalgebra::Point3;

use super::FlatMatcher;
use super::judge::{rests_on_threads, strength_of};
use super::motion::{Planar, dot, in_plane, in_space, length, unit};
use super::shape::below;
use crate::{CueKind, Join, Pose};

/// The log odds that a seam is no such pair of edges: a constant, and a slope by the logarithm of their length and by the
/// outline's cue. They follow a logistic fit to the mergers of 467 generated finds.
const TORN: [f32; 3] = [19.0, -4.7, 4.3];
/// The grain is known to about this many radians.
const TILT: f32 = 0.03;
/// An edge may stray by this share of the distance along it, since cloth stretches and seams err.
const STRAY_BY_DISTANCE: f32 = 0.05;
/// A shorter flank is just the tip of a curve.
const SHORTEST: f32 = 15.0;

/// The outermost part of a piece's rim on one side, as far as it follows the grain.
struct Flank {
    middle: Planar,
    outwards: Planar,
    length: f32,
}

impl FlatMatcher {
    /// `None` for a seam that cannot be two opposite edges.
    pub(super) fn log_odds_of_a_tear(
        &self,
        join: &Join,
        groups: [&[(usize, Pose)]; 2],
        a_from_groups: [Pose; 2],
    ) -> Option<f32> {
        let (first, last) = join.seam.first().zip(join.seam.last()).filter(|_| rests_on_threads(&join.cues))?;
        let in_units = |place: Point3<f64>| in_plane(place.coords / self.unit);
        let middle = join.seam.iter().map(|spot| in_units(spot.place)).sum::<Planar>() / join.seam.len() as f32;
        let across = unit(in_units(last.place) - in_units(first.place)) * Planar::I;
        let centre = in_units(self.sides[join.a].front.piece_from_face * Point3::origin());
        let (towards_b, gap) = (across * dot(across, middle - centre).signum(), self.condition.gap);
        let at_seam = |piece, pose: &Pose, way| {
            let flank = self.flank(piece, pose, way);
            (flank.length > SHORTEST && dot(flank.middle - middle, flank.outwards) < 3.0 + gap / 2.0).then_some(flank)
        };
        let flanks = [at_seam(join.a, &Pose::identity(), towards_b)?, at_seam(join.b, &join.a_from_b, -towards_b)?];
        let log_length = |side: usize| {
            let others = groups[side].iter().filter(|one| one.0 != [join.a, join.b][side]);
            let others = others.map(|(piece, pose)| (*piece, a_from_groups[side] * pose));
            self.length_through(&flanks[side], others).map(f32::ln)
        };
        let log_length = (log_length(0)? + log_length(1)?) / 2.0;
        Some(TORN[0] + TORN[1] * log_length + TORN[2] * strength_of(&join.cues, CueKind::Outline))
    }

    /// A flank's length with all that carry it on. `None` if a piece stands out beyond it, as none can at a cloth's edge.
    fn length_through(&self, flank: &Flank, mut others: impl Iterator<Item = (usize, Pose)>) -> Option<f32> {
        others.try_fold(flank.length, |total, (piece, pose)| {
            let other = self.flank(piece, &pose, flank.outwards);
            let step = other.middle - flank.middle;
            let (beyond, stray) = (dot(step, flank.outwards), STRAY_BY_DISTANCE * length(step));
            let carried_on = if beyond.abs() < self.raggedness() + stray { other.length } else { 0.0 };
            (beyond < 4.0 + self.condition.gap + stray).then_some(total + carried_on)
        })
    }

    /// Of the four that a piece has, the one that most nearly faces the way given, where the pose puts it.
    fn flank(&self, piece: usize, pose: &Pose, way: Planar) -> Flank {
        let (face, placed) = (&self.sides[piece].front.face, pose * self.sides[piece].front.piece_from_face);
        let way = in_plane(placed.inverse_transform_vector(&in_space(way)));
        let [one, other] = face.grain.map(|grain| grain * Planar::I).map(|normal| normal * dot(normal, way).signum());
        let normal = if dot(one, way) > dot(other, way) { one } else { other };
        let facing = |outwards: Planar| {
            let top = face.rim.points.iter().map(|point| dot(point.place, outwards)).fold(f32::MIN, f32::max);
            let (sum, length) = face.rim.points.iter().fold((Planar::ZERO, f32::EPSILON), |(sum, length), point| {
                let nearness = below(top - dot(point.place, outwards), self.raggedness());
                let share = face.rim.step * dot(point.normal, outwards).max(0.0) * nearness;
                (sum + point.place * share, length + share)
            });
            Flank { middle: sum / length, outwards, length }
        };
        let tilted = [-TILT, TILT].map(|tilt| facing(normal * Planar::cis(tilt)));
        let best =
            tilted.into_iter().fold(facing(normal), |best, one| if one.length > best.length { one } else { best });
        let middle = placed * Point3::from(in_space(best.middle) * self.unit);
        Flank {
            middle: in_plane(middle.coords / self.unit),
            outwards: in_plane(placed * in_space(best.outwards)),
            ..best
        }
    }

    /// How far wear makes a straight edge go in and out.
    fn raggedness(&self) -> f32 {
        1.0 + 0.4 * self.condition.gap
    }
}
