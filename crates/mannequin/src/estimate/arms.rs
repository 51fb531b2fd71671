//! Follows each arm from its shoulder, a bone's length at a time.

use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Bounds, Mesh};

use super::trunk::{Trunk, between};
use crate::Skeleton;
use crate::section::contours;

pub(super) fn find_arms(mesh: &Mesh, stature: f64, trunk: &Trunk, skeleton: &mut Skeleton) {
    let usual = Skeleton::usual(|share| share * stature);
    let (upper_arm, forearm) = (usual.elbows[0].x - usual.shoulders[0].x, usual.wrists[0].x - usual.elbows[0].x);
    // The chest is measured below where the arms join it.
    let ribs = between(&trunk.cuts, skeleton.waist.y, skeleton.chest.y).find(|cut| cut.width < 1.3 * trunk.width);
    let half_width = ribs.map_or(trunk.width, |cut| cut.width) / 2.0 + 0.015 * stature;
    skeleton.has_arms = true;
    for (index, side) in [1.0, -1.0].into_iter().enumerate() {
        let x = skeleton.neck.x + side * half_width;
        let over_joint = |at: &Point3<f64>| {
            (at.x - x).abs() < 0.015 * stature && (skeleton.chest.y..skeleton.neck.y).contains(&at.y)
        };
        let top = mesh.points().filter(over_joint).map(|at| at.y).fold(skeleton.chest.y, f64::max);
        let cap = Bounds::around(mesh.points().filter(|at| over_joint(at) && at.y > top - 0.03 * stature));
        let shoulder =
            cap.map_or(skeleton.shoulders[index], |cap| Point3::new(x, top - 0.026 * stature, cap.centre().z));
        let outside_trunk = |at: &Point3<f64>| side * (at.x - skeleton.neck.x) > 0.7 * half_width;
        let elbow = limbs_at(mesh, &shoulder, upper_arm, stature).find(outside_trunk);
        skeleton.has_arms &= elbow.is_some();
        let elbow = elbow.unwrap_or(shoulder + Vector3::new(side, -1.0, 0.0).normalize() * upper_arm);
        let wrist = limbs_at(mesh, &elbow, forearm, stature).find(|at| (at - shoulder).norm() > 0.8 * upper_arm);
        skeleton.wrists[index] = wrist.unwrap_or(elbow + (elbow - shoulder) * forearm / upper_arm);
        (skeleton.shoulders[index], skeleton.elbows[index]) = (shoulder, elbow);
    }
}

/// The middles of the places where something as thin as an arm passes through a sphere.
fn limbs_at(mesh: &Mesh, centre: &Point3<f64>, radius: f64, stature: f64) -> impl Iterator<Item = Point3<f64>> {
    let rings = contours(mesh, |point| (point - centre).norm() - radius).into_iter().filter_map(Bounds::around);
    rings.filter(move |ring| (0.02 * stature..0.115 * stature).contains(&ring.diagonal())).map(|ring| ring.centre())
}
