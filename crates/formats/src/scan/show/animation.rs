//! How parts move.

use nalgebra::{Matrix4, Vector3};
use selvedge_geometry::Bounds;

use super::Show;

/// Enough that an eased movement looks smooth when a viewer joins the keys with straight lines.
const KEYS_A_SECOND: f32 = 12.0;
/// The moments at which an animation's reach is measured.
const REACH_SAMPLES: u8 = 8;

/// It ends with everything at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub name: String,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// How much of each of the part's shapes it takes.
    Weights,
    Translation,
    Scale,
}

impl Property {
    pub const ALL: [Self; 3] = [Self::Weights, Self::Translation, Self::Scale];

    /// As glTF spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Weights => "weights",
            Self::Translation => "translation",
            Self::Scale => "scale",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub part: usize,
    pub property: Property,
    /// They rise, and there is at least one.
    pub seconds: Vec<f32>,
    /// The same number for each moment.
    pub values: Vec<f32>,
}

impl Track {
    /// Follows `value_at` from 0 to `length_s`.
    pub fn sampled(part: usize, property: Property, length_s: f32, value_at: impl Fn(f32) -> Vec<f32>) -> Self {
        let steps = (length_s * KEYS_A_SECOND).ceil().max(1.0);
        let keys: Vec<_> =
            (0..=steps as u32).map(|step| length_s * step as f32 / steps).map(|at| (at, value_at(at))).collect();
        let is_needed = |at: &usize| {
            at.is_multiple_of(keys.len() - 1) || keys[at - 1..=at + 1].iter().any(|key| key.1 != keys[*at].1)
        };
        let needed = (0..keys.len()).filter(is_needed).map(|at| &keys[at]);
        let values = needed.clone().flat_map(|key| key.1.iter().copied()).collect();
        Self { part, property, seconds: needed.map(|key| key.0).collect(), values }
    }

    fn at(&self, second: f32) -> Vec<f32> {
        let next = self.seconds.partition_point(|&key| key < second);
        let (before, after) = (next.saturating_sub(1), next.min(self.seconds.len() - 1));
        let span = self.seconds[after] - self.seconds[before];
        let share = if span > 0.0 { (second - self.seconds[before]) / span } else { 0.0 };
        let width = self.values.len() / self.seconds.len();
        let [from, to] = [before, after].map(|key| &self.values[key * width..][..width]);
        from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect()
    }
}

/// One part at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub weights: Vec<f32>,
    pub translation: Vector3<f64>,
    pub scale: Vector3<f64>,
}

impl Pose {
    pub fn world_from_part(&self) -> Matrix4<f64> {
        Matrix4::new_nonuniform_scaling(&self.scale).append_translation(&self.translation)
    }
}

impl Animation {
    pub fn length_s(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.seconds.last().copied()).fold(0.0, f32::max)
    }
}

impl Show {
    /// Of each part: so many seconds into an animation, or at rest.
    pub fn poses(&self, moment: Option<(&Animation, f32)>) -> Vec<Pose> {
        let at_rest =
            |part: &super::Part| Pose { weights: Vec::new(), translation: part.origin, scale: Vector3::repeat(1.0) };
        let mut poses: Vec<_> = self.parts.iter().map(at_rest).collect();
        let Some((animation, second)) = moment else { return poses };
        for track in &animation.tracks {
            let (pose, value) = (&mut poses[track.part], track.at(second));
            let vector = || Vector3::from_fn(|axis, _| f64::from(value[axis]));
            match track.property {
                Property::Translation => pose.translation = vector(),
                Property::Scale => pose.scale = vector(),
                Property::Weights => pose.weights = value,
            }
        }
        poses
    }

    /// The room that an animation takes up, for a camera to stand back from.
    pub fn reach(&self, animation: &Animation) -> Option<Bounds> {
        let of_part = |(part, pose): (&super::Part, Pose)| {
            let points = part.surfaces.iter().flat_map(|surface| surface.shaped(&pose.weights).0);
            Some(Bounds::around(points.map(|point| point.cast()))?.transformed(&pose.world_from_part()))
        };
        let seconds = (0..=REACH_SAMPLES).map(|step| animation.length_s() * f32::from(step) / f32::from(REACH_SAMPLES));
        let posed = seconds.flat_map(|second| self.parts.iter().zip(self.poses(Some((animation, second)))));
        posed.filter_map(of_part).reduce(Bounds::union)
    }
}
