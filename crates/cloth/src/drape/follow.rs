//! Carries a garment through a change of pose, by moving the body inside it a little at a time.

use nalgebra::{Point3, Vector3};
use selvedge_geometry::Mesh;

use super::fitting::{Fitting, PUTTING_ON};
use crate::lanes::Vector;
use crate::solver::Handling;
use crate::{DrapeError, Obstacle};

/// The body's distance field is made afresh each time that it has moved this far, and blended in between.
const STRIDE_M: f64 = 0.012;
/// The cloth sees the body move this far at a time, and has this many edges' worth of steps to answer in.
const NUDGE_M: f64 = 0.001;
const BODY_SPEED_IN_EDGES: f64 = 0.012;
/// As a share of the true friction. Whoever poses a dressed figure eases the cloth over its knees and elbows.
const FRICTION: f32 = 0.2;

/// Whether one mesh is the other with its vertices moved.
pub fn is_same_body(one: &Mesh, other: &Mesh) -> bool {
    one.positions.len() == other.positions.len() && one.triangles == other.triangles
}

impl Fitting<'_> {
    /// Takes a position for each node on the first of `poses`, and returns those on the wearer as it is shown.
    pub fn follow(&mut self, positions: Vec<Vector>, poses: &[&Mesh]) -> Result<Vec<Vector>, DrapeError> {
        let shown = self.wearer.shown();
        let Some(last) = shown.filter(|&body| poses.iter().any(|&pose| pose != body)) else {
            return self.stand(shown).map(|()| positions);
        };
        // What the body does as a whole, the cloth simply does with it.
        let shifted = |pose: &Mesh| {
            let shift = median_move(pose, last);
            pose.points().map(|point| point + shift).collect::<Vec<_>>()
        };
        let path: Vec<_> = poses.iter().copied().chain([last]).map(shifted).collect();
        let shift = median_move(poses[0], last).cast();
        let positions: Vec<_> = positions.into_iter().map(|position| position + shift).collect();
        let body_at = |points: &[Point3<f64>]| Mesh::from_points(points, last.triangles.clone());

        self.obstacle = Obstacle::new(Some(&body_at(&path[0])), self.floor)?;
        let mut solver = self.wear(&positions, Handling::Wearing);
        solver.conditions.friction = FRICTION;
        let steps = (NUDGE_M / (BODY_SPEED_IN_EDGES * self.garment.mesh.edge_m)).ceil() as usize;
        for ends in path.windows(2) {
            let furthest = ends[0].iter().zip(&ends[1]).map(|(from, to)| (to - from).norm()).fold(0.0, f64::max);
            let strides = (furthest / STRIDE_M).ceil() as usize;
            for stride in 1..=strides {
                let share = stride as f64 / strides as f64;
                let points: Vec<_> = ends[0].iter().zip(&ends[1]).map(|(from, to)| from.lerp(to, share)).collect();
                let body = body_at(&points);
                self.obstacle.head_for(Obstacle::new(Some(&body), self.floor)?);
                let nudges = (furthest / strides as f64 / NUDGE_M).ceil() as usize;
                for nudge in 1..=nudges {
                    self.obstacle.go(nudge as f32 / nudges as f32);
                    solver.sample_body(&self.obstacle);
                    solver.run(steps, &self.obstacle);
                }
                self.show_on(
                    Some(&body),
                    "Following the pose",
                    PUTTING_ON,
                    &self.garment.unwelded(&solver.positions()),
                )?;
            }
        }
        self.stand(shown)?;
        Ok(solver.positions())
    }
}

fn median_move(from: &Mesh, to: &Mesh) -> Vector3<f64> {
    Vector3::from_fn(|axis, _| {
        let mut moves: Vec<_> = from.points().zip(to.points()).map(|(from, to)| to[axis] - from[axis]).collect();
        *moves.select_nth_unstable_by(from.positions.len() / 2, f64::total_cmp).1
    })
}
