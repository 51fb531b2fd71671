//! Spreads the disagreement among joins over all the bodies that they tie.
//!
//! Each spot of a seam is a spring, stiff across the seam and soft along it, which is ICP on all seams at once with its
//! pairs held fixed. The equations are sparse, and are solved by conjugate gradients.

use nalgebra::{Matrix3, Matrix3x6, Matrix6, Point3, Translation3, Vector3, Vector6};

use crate::{Join, Matcher, Pose, Push};

const STIFFNESS_ALONG_SEAM: f64 = 0.15;
/// A thin wall's spots lie nearly on a line, and would let it swing like a hinge. So a seam resists turning as if its
/// spots were this far from the axis.
const LEVER_IN_TOLERANCES: f64 = 4.0;
/// In a pliable group a short seam must not hold its turn against the neighbours, who know better.
const PLIABLE_LEVER_IN_TOLERANCES: f64 = 2.0;
const MOST_STEPS: usize = 60;
/// Keeps still whatever nothing ties, as a share of a spot's stiffness.
const DAMPING: f64 = 1e-6;

pub struct Tie<'a> {
    pub join: &'a Join,
    /// The bodies that `a` and `b` belong to.
    pub bodies: [usize; 2],
    /// Of `a` and `b`, in the common frame.
    pub poses: [Pose; 2],
}

/// Two pieces that no join ties, but whose edges lie near each other.
pub struct Contact<'a> {
    pub pushes: &'a [Push],
    pub bodies: [usize; 2],
    /// Of `a`, in the common frame.
    pub pose: Pose,
}

/// One Gauss–Newton step: how each body should move in the common frame. Body 0 stays.
pub fn relax(bodies: usize, ties: &[Tie], contacts: &[Contact], matcher: &dyn Matcher) -> Vec<Pose> {
    let tolerance = matcher.tolerance();
    let lever = if matcher.is_pliable() { PLIABLE_LEVER_IN_TOLERANCES } else { LEVER_IN_TOLERANCES };
    let origin = ties.first().and_then(|tie| Some(tie.poses[0] * tie.join.seam.first()?.place)).unwrap_or_default();
    let mut diagonal = vec![Matrix6::identity() * DAMPING; bodies];
    let mut pull = vec![Vector6::zeros(); bodies];
    let mut couplings = Vec::with_capacity(ties.len());
    let by_ties = ties
        .iter()
        .filter(|tie| tie.bodies[0] != tie.bodies[1])
        .map(|tie| (tie.bodies, springs(tie, origin, tolerance, lever)));
    let touching = contacts.iter().filter(|contact| contact.bodies[0] != contact.bodies[1]);
    for (bodies, (stiffness, force)) in
        by_ties.chain(touching.map(|one| (one.bodies, pressure(one, origin, tolerance))))
    {
        for (body, sign) in bodies.into_iter().zip([1.0, -1.0]) {
            diagonal[body] += stiffness;
            pull[body] += force * sign;
        }
        couplings.push((bodies, stiffness));
    }
    let about = Translation3::from(origin);
    let motion = |step: &Vector6<f64>| Pose::new(step.fixed_rows::<3>(3) * tolerance, step.xyz());
    solve(&diagonal, &couplings, pull).iter().map(|step| about * motion(step) * about.inverse()).collect()
}

/// A tie's stiffness, and its force on `a`. Lengths are in tolerances.
fn springs(
    Tie { join, poses, .. }: &Tie,
    origin: Point3<f64>,
    tolerance: f64,
    lever: f64,
) -> (Matrix6<f64>, Vector6<f64>) {
    let stretch = join.shift_to(&poses[0].inv_mul(&poses[1])) / tolerance;
    // A sure join holds harder, and one that is far stretched is likely false and lets go.
    let weight = (1.0 + join.log_odds() / 5.0).clamp(0.2, 3.0) / (1.0 + stretch * stretch);
    let by_b = poses[1] * join.a_from_b.inverse();
    let (mut stiffness, mut force) = (Matrix6::zeros(), Vector6::zeros());
    for spot in &join.seam {
        let (place, normal) = (poses[0] * spot.place, poses[0] * spot.normal);
        let spring = (normal * normal.transpose() + Matrix3::identity() * STIFFNESS_ALONG_SEAM) * weight;
        let response = response((place - origin) / tolerance);
        let loaded = response.transpose() * spring;
        stiffness += loaded * response;
        force += loaded * ((by_b * spot.place - place) / tolerance);
    }
    let turning = weight * join.seam.len() as f64 * lever * lever;
    let turn = (by_b.rotation * poses[0].rotation.inverse()).scaled_axis();
    for axis in 0..3 {
        stiffness[(axis, axis)] += turning;
        force[axis] += turning * turn[axis];
    }
    (stiffness, force)
}

/// As `springs`. A push is stiff along its normal alone.
fn pressure(
    Contact { pushes, pose, .. }: &Contact,
    origin: Point3<f64>,
    tolerance: f64,
) -> (Matrix6<f64>, Vector6<f64>) {
    pushes.iter().fold((Matrix6::zeros(), Vector6::zeros()), |(stiffness, force), Push { spot, length, weight }| {
        let along = response((pose * spot.place - origin) / tolerance).transpose() * (pose * spot.normal);
        (stiffness + along * along.transpose() * *weight, force - along * (weight * length / tolerance))
    })
}

/// How a place moves with a small turn and a small shift.
fn response(place: Vector3<f64>) -> Matrix3x6<f64> {
    let mut response = Matrix3x6::zeros();
    response.fixed_columns_mut::<3>(0).copy_from(&-place.cross_matrix());
    response.fixed_columns_mut::<3>(3).copy_from(&Matrix3::identity());
    response
}

fn solve(
    diagonal: &[Matrix6<f64>],
    couplings: &[([usize; 2], Matrix6<f64>)],
    mut left: Vec<Vector6<f64>>,
) -> Vec<Vector6<f64>> {
    // With no compliance, the first body never takes a step.
    let compliance = |(body, block): (usize, &Matrix6<f64>)| {
        block.cholesky().filter(|_| body > 0).map_or_else(Matrix6::zeros, |factor| factor.inverse())
    };
    let compliances: Vec<_> = diagonal.iter().enumerate().map(compliance).collect();
    let each = |blocks: &[Matrix6<f64>], of: &[Vector6<f64>]| -> Vec<_> {
        blocks.iter().zip(of).map(|(block, part)| block * part).collect()
    };
    let dot = |one: &[Vector6<f64>], other: &[Vector6<f64>]| one.iter().zip(other).map(|(a, b)| a.dot(b)).sum::<f64>();
    let mut steps = vec![Vector6::zeros(); left.len()];
    let mut heading = each(&compliances, &left);
    let mut energy = dot(&left, &heading);
    for _ in 0..MOST_STEPS {
        let mut load = each(diagonal, &heading);
        for &([a, b], stiffness) in couplings {
            load[a] -= stiffness * heading[b];
            load[b] -= stiffness * heading[a];
        }
        let length = energy / dot(&heading, &load);
        if energy < 1e-7 || !length.is_finite() {
            break;
        }
        steps.iter_mut().zip(&heading).for_each(|(step, heading)| *step += heading * length);
        left.iter_mut().zip(&load).for_each(|(left, load)| *left -= load * length);
        let eased = each(&compliances, &left);
        let before = std::mem::replace(&mut energy, dot(&left, &eased));
        heading.iter_mut().zip(&eased).for_each(|(heading, eased)| *heading = eased + *heading * (energy / before));
    }
    steps
}
