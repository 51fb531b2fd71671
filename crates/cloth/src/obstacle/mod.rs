//! What cloth rests on: a body of any shape, a floor, both or neither.

mod arms;
mod field;
mod grid;
mod inside;

use selvedge_geometry::Mesh;

use crate::DrapeError;
use crate::lanes::Vector;
pub use arms::Arms;
use field::DistanceField;

/// The distance that is reported where there is nothing.
const FAR_M: f32 = 1000.0;

#[derive(Default)]
pub struct Obstacle {
    body: Option<DistanceField>,
    /// The body a little later, and how far towards that it has got.
    next: Option<(DistanceField, f32)>,
    arms: Option<Arms>,
    floor: Option<f32>,
}

impl Obstacle {
    pub fn new(body: Option<&Mesh>, floor: Option<f64>) -> Result<Self, DrapeError> {
        Ok(Self { body: body.map(DistanceField::new).transpose()?, floor: floor.map(|y| y as f32), ..Self::default() })
    }

    /// Works out which parts of the body are arms, so that cloth can be let through them.
    pub fn find_arms(&mut self) -> Option<&Arms> {
        self.arms = self.body.as_ref().and_then(Arms::of);
        self.arms.as_ref()
    }

    /// The signed distance, and its gradient. Both are rough beyond a few millimetres.
    pub fn sample(&self, at: Vector, arms_ignored: bool) -> (f32, Vector) {
        let body = match (&self.body, &self.arms) {
            // A short distance has it looked up again soon, since the trunk may be near.
            (Some(body), Some(arms)) if arms_ignored && arms.are_nearest(body, at) => (0.02, Vector::zeros()),
            (Some(body), _) => self.next.iter().fold(body.sample(at), |now, (next, share)| {
                let later = next.sample(at);
                (now.0 + (later.0 - now.0) * share, now.1.lerp(&later.1, *share))
            }),
            (None, _) => (FAR_M, Vector::zeros()),
        };
        self.floor.map(|floor| (at.y - floor, Vector::y())).filter(|floor| floor.0 < body.0).unwrap_or(body)
    }

    /// Ends any move that is under way, and begins one towards `next`.
    pub fn head_for(&mut self, next: Self) {
        if let Some((reached, _)) = std::mem::replace(&mut self.next, next.body.map(|body| (body, 0.0))) {
            self.body = Some(reached);
        }
    }

    /// Goes to a share of the present move.
    pub fn go(&mut self, share: f32) {
        self.next.iter_mut().for_each(|next| next.1 = share);
    }

    pub fn is_in_body(&self, at: Vector) -> bool {
        self.body.as_ref().is_some_and(|body| body.sample(at).0 < -0.001)
    }

    /// Walks down the field to the surface.
    pub fn nearest_skin(&self, from: Vector) -> Vector {
        let step = |at: Vector, (distance, gradient): (f32, Vector)| {
            at - gradient.try_normalize(0.0).unwrap_or_default() * distance
        };
        (0..8).fold(from, |at, _| step(at, self.sample(at, false)))
    }

    /// The way out from the body at large, without its small features.
    pub fn away(&self, at: Vector) -> Vector {
        self.body.as_ref().map_or_else(Vector::y, |body| body.sample_roughly(at).1)
    }

    /// For a point within `reach` of its clearance: the way out, and how far it is beyond that clearance.
    /// In a crease too narrow for the clearance, it asks only for what there is room for.
    pub fn gap_to_keep(&self, at: Vector, clearance: f32, reach: f32, arms_ignored: bool) -> Option<(Vector, f32)> {
        let (distance, gradient) = self.sample(at, arms_ignored);
        let (gap, normal) = (distance - clearance, gradient.try_normalize(0.1)?);
        if gap >= 0.0 {
            return (gap < reach).then_some((normal, gap));
        }
        let gained = self.sample(at - normal * gap, arms_ignored).0 - distance;
        Some((normal, gap.max(-gained.max(0.0))))
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{Matrix4, vector};
    use proptest::prelude::*;
    use selvedge_geometry::shapes;
    use selvedge_mannequin::{Figure, Mannequin, Measurements, Pose};

    use super::*;

    fn of(mesh: &Mesh) -> Obstacle {
        Obstacle::new(Some(mesh), None).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 12, ..Default::default() })]

        #[test]
        fn a_sphere_is_measured_truly_near_its_skin_and_roughly_beyond(
            radius in 0.03..0.15_f32,
            ways in prop::collection::vec((-3.2..3.2_f32, -1.6..1.6_f32), 50),
            inside_out: bool,
        ) {
            let mut sphere = shapes::sphere(radius.into(), 48);
            if inside_out {
                sphere.triangles.iter_mut().for_each(|corners| corners.swap(0, 1));
            }
            let obstacle = of(&sphere);
            for way in ways.into_iter().map(|(round, up)| Vector::new(round.cos() * up.cos(), up.sin(), round.sin() * up.cos())) {
                for (height, within) in [(-0.002, 0.0004), (0.0025, 0.0004), (-0.02, 0.016), (0.04, 0.016)] {
                    let (distance, gradient) = obstacle.sample(way * (radius + height), false);
                    prop_assert!((distance - height).abs() < within && gradient.dot(&way) > 0.0, "{distance} at {height}");
                }
            }
        }
    }

    #[test]
    fn a_body_that_crosses_itself_or_has_a_hole_is_still_solid() {
        let mut body = shapes::sphere(0.1, 24);
        let (other, first) =
            (body.transformed(&Matrix4::new_translation(&vector![0.1, 0.0, 0.0])), body.positions.len() as u32);
        body.positions.extend(other.points().map(|point| (point - body.origin).cast()));
        body.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| corner + first)));
        assert!(of(&body).is_in_body(vector![0.05, 0.0, 0.0]));

        body.triangles.retain(|corners| body.positions[corners[0] as usize].x > -0.09);
        let holed = of(&body);
        assert!(holed.is_in_body(vector![-0.04, 0.0, 0.0]) && !holed.is_in_body(vector![-0.13, 0.0, 0.0]));
    }

    #[test]
    fn arms_are_found_from_the_shape_alone() {
        let Figure { mesh, skeleton, .. } = Mannequin::new(&Measurements::default()).unwrap().posed(&Pose::default());
        let mut obstacle = of(&mesh);
        let armpit = f64::from(obstacle.find_arms().unwrap().armpit_height);
        assert!(skeleton.waist.y < armpit && armpit < skeleton.shoulders[0].y);
        let is_felt = |joint: nalgebra::Point3<f64>| obstacle.sample(joint.coords.cast(), true).0 < 0.0;
        assert!(
            is_felt(skeleton.waist)
                && is_felt(skeleton.knees[0])
                && !is_felt(skeleton.elbows[0])
                && !is_felt(skeleton.wrists[1])
        );
        assert!(of(&shapes::sphere(0.2, 16)).find_arms().is_none());
    }
}
