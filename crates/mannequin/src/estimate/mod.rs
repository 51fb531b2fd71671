//! Finds the joints of a body that came from a file: the trunk's from its outline, the limbs' by following them.

mod slices;

use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Bounds, Mesh, Welding};

use crate::section::contours;
use crate::{MannequinError, Skeleton};
use slices::{Part, Slice, slices};

impl Skeleton {
    /// The joints of an upright body or dress form that has Y up and faces +Z, at any scale and in any place.
    ///
    /// The mesh need not be closed or welded. Arms count only if they stand clear of the body at the elbow.
    pub fn estimate(mesh: &Mesh) -> Result<Self, MannequinError> {
        let bounds = mesh.bounds().filter(|_| mesh.area() > 0.0).ok_or_else(|| not_a_figure("it has no surface"))?;
        if bounds.size().z > bounds.size().y {
            return Err(not_a_figure("it is deeper than it is tall, and Y must be up"));
        }
        let mesh = Welding::of(&mesh.positions)
            .apply(&Mesh { origin: mesh.origin, ..Mesh::new(mesh.positions.clone(), mesh.triangles.clone()) });
        let middle_x = middle_x(&mesh);
        let slices = slices(&mesh, &bounds, middle_x);
        let trunk = Trunk::find(&slices)?;
        let mut skeleton = trunk.skeleton(&slices, &bounds, middle_x);
        let stature = trunk.stature(&slices, &bounds, middle_x);
        find_arms(&mesh, stature, &trunk, &mut skeleton);
        if !(skeleton.has_head || skeleton.has_arms || skeleton.has_legs || trunk.has_waist()) {
            return Err(not_a_figure("it has no head, arms, legs or waist"));
        }
        Ok(skeleton)
    }
}

fn not_a_figure(cause: &'static str) -> MannequinError {
    MannequinError::NotAFigure(cause)
}

/// The x that has half of the surface on each side, which one raised arm hardly moves.
fn middle_x(mesh: &Mesh) -> f64 {
    let place = |triangle| mesh.corners(triangle).iter().map(|corner| f64::from(corner.x)).sum::<f64>() / 3.0;
    let mut areas: Vec<_> = (0..mesh.triangles.len()).map(|at| (place(at), mesh.area_normal(at).norm())).collect();
    areas.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut remaining = mesh.area();
    let halfway = areas.iter().find(|(_, doubled_area)| {
        remaining -= doubled_area;
        remaining <= 0.0
    });
    mesh.origin.x + halfway.map_or(0.0, |(x, _)| *x)
}

/// The cuts along the figure's middle, from its top to where it parts, ends, or stands on a pole.
struct Trunk {
    cuts: Vec<Part>,
    /// Its usual width, which is the scale for all that is sought on it.
    width: f64,
    neck: Part,
    waist: Part,
    has_head: bool,
}

impl Trunk {
    fn find(slices: &[Slice]) -> Result<Self, MannequinError> {
        let mut cuts: Vec<Part> = slices.iter().filter_map(|slice| slice.trunk).collect();
        let deepest = cuts.iter().map(|cut| cut.depth).fold(0.0, f64::max);
        let mut widths: Vec<f64> = cuts.iter().filter(|cut| cut.depth > 0.4 * deepest).map(|cut| cut.width).collect();
        widths.sort_by(f64::total_cmp);
        let no_trunk = || not_a_figure("it has no trunk");
        let width = *widths.get(widths.len() / 2).ok_or_else(no_trunk)?;
        let shoulders = cuts.iter().position(|cut| cut.width > 0.85 * width).ok_or_else(no_trunk)?;
        let step = slices[0].y - slices[1].y;
        let ends = |pair: &[Part]| pair[1].width < 0.4 * width || pair[0].centre.y - pair[1].centre.y > 1.5 * step;
        cuts.truncate(cuts[shoulders..].windows(2).position(ends).map_or(cuts.len(), |last| shoulders + last + 1));

        let top = cuts[shoulders].centre.y;
        let waist = between(&cuts, top - 1.5 * width, top - 0.7 * width).min_by(|a, b| a.girth.total_cmp(&b.girth));
        let waist = *waist.ok_or_else(|| not_a_figure("it is too short for its width"))?;
        if cuts.iter().all(|cut| cut.width < 1.05 * deepest) {
            return Err(not_a_figure("it has no shoulders that run along X, as they do when it faces +Z"));
        }
        let narrowest = between(&cuts, top, top + 0.45 * width).min_by(|a, b| a.width.total_cmp(&b.width));
        let narrowest =
            narrowest.filter(|cut| cut.width < 0.7 * width).ok_or_else(|| not_a_figure("it has no neck"))?;
        let neck_width = narrowest.width.max(0.33 * width);
        let neck = *cuts[..=shoulders].iter().rfind(|cut| cut.width <= 1.3 * neck_width).unwrap_or(narrowest);
        let has_head =
            between(&cuts, neck.centre.y + 0.3 * width, f64::INFINITY).any(|cut| cut.width > 1.1 * neck_width);
        Ok(Self { cuts, width, neck, waist, has_head })
    }

    fn has_waist(&self) -> bool {
        let y = self.waist.centre.y;
        let swells = |from, to| between(&self.cuts, from, to).any(|cut| cut.girth > 1.03 * self.waist.girth);
        swells(y - self.width, y) && swells(y, y + self.width)
    }

    fn bottom(&self) -> Point3<f64> {
        self.cuts.last().unwrap_or(&self.waist).centre
    }

    fn nearest(&self, y: f64) -> Part {
        let distance = |cut: &Part| (cut.centre.y - y).abs();
        *self.cuts.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&self.waist)
    }

    /// The cuts of the legs, wherever they are apart.
    fn legs(&self, slices: &[Slice], middle_x: f64) -> Vec<[Part; 2]> {
        slices.iter().filter(|slice| slice.y < self.bottom().y).filter_map(|slice| slice.legs(middle_x)).collect()
    }

    /// What the stature would be if nothing were missing.
    fn stature(&self, slices: &[Slice], bounds: &Bounds, middle_x: f64) -> f64 {
        let usual = Skeleton::usual(|share| share);
        let down_to = |y: f64, share: f64| (self.neck.centre.y - y) / (usual.neck.y - share);
        let (by_floor, by_crotch) = (down_to(bounds.min.y, 0.0), down_to(self.bottom().y, usual.crotch.y));
        if self.legs(slices, middle_x).is_empty() {
            down_to(self.waist.centre.y, usual.waist.y).clamp(4.5 * self.width, 6.5 * self.width)
        } else if by_floor < 0.75 * by_crotch && by_floor < 4.5 * self.width {
            // The legs are stumps, as on a form for trousers.
            by_crotch
        } else {
            by_floor
        }
    }

    /// All but the arms.
    fn skeleton(&self, slices: &[Slice], bounds: &Bounds, middle_x: f64) -> Skeleton {
        let (stature, legs) = (self.stature(slices, bounds, middle_x), self.legs(slices, middle_x));
        let neck_share = Skeleton::usual(|share| share).neck.y;
        let mut found =
            Skeleton::usual(|share| self.neck.centre + (share.coords - Vector3::y() * neck_share) * stature);
        let on_axis = |y: f64| Point3::new(self.nearest(y).centre.x, y, self.nearest(y).centre.z);
        if self.has_head {
            found.head = on_axis(0.6 * bounds.max.y + 0.4 * self.neck.centre.y);
            found.crown = Point3::new(found.head.x, bounds.max.y, found.head.z);
        }
        // Thighs that touch hide the crotch, which is then where it usually is.
        let parts_at_crotch = !legs.is_empty() && self.bottom().y > found.crotch.y - 0.05 * stature;
        found.crotch = on_axis(if parts_at_crotch { self.bottom().y } else { found.crotch.y });
        found.waist = self.waist.centre;
        found.chest = on_axis(found.chest.y);
        found.pelvis = on_axis(found.crotch.y + 0.045 * stature);
        let half_hips = Vector3::x() * 0.26 * self.nearest(found.pelvis.y).width;
        found.hips = [1.0, -1.0].map(|side| found.pelvis + half_hips * side + Vector3::y() * 0.01 * stature);
        for joints in [&mut found.knees, &mut found.ankles] {
            let distance = |cuts: &&[Part; 2]| (cuts[0].centre.y - joints[0].y - 0.01 * stature).abs();
            if let Some(cuts) = legs.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                *joints = cuts.map(|cut| Point3::new(cut.centre.x, joints[0].y, cut.centre.z));
            }
        }
        Skeleton { has_head: self.has_head, has_legs: !legs.is_empty(), ..found }
    }
}

fn between(cuts: &[Part], low: f64, high: f64) -> impl Iterator<Item = &Part> {
    cuts.iter().filter(move |cut| (low..=high).contains(&cut.centre.y))
}

fn find_arms(mesh: &Mesh, stature: f64, trunk: &Trunk, skeleton: &mut Skeleton) {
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

#[cfg(test)]
mod tests {
    use nalgebra::{Matrix4, vector};
    use selvedge_geometry::shapes;

    use super::*;
    use crate::{Build, Figure, Mannequin, Measurements, Pose};

    fn figure(build: Build, pose: &Pose) -> Figure {
        Mannequin::new(&Measurements::of(build)).unwrap().posed(pose)
    }

    fn only(mesh: &Mesh, keep: impl Fn(Point3<f32>) -> bool) -> Mesh {
        let kept = (0..mesh.triangles.len()).filter(|&at| mesh.corners(at).into_iter().all(&keep));
        let corners: Vec<_> = kept.flat_map(|at| mesh.corners(at)).collect();
        let triangles = (0..corners.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
        Mesh::new(corners, triangles)
    }

    fn joints(of: &Skeleton) -> Vec<Point3<f64>> {
        let pairs = [of.shoulders, of.elbows, of.wrists, of.hips, of.knees, of.ankles];
        [&[of.crown, of.head, of.neck, of.chest, of.pelvis, of.crotch][..], pairs.as_flattened()].concat()
    }

    #[test]
    fn finds_the_joints_of_every_build_at_any_scale_and_place() {
        let moved = Matrix4::new_scaling(1000.0).append_translation(&vector![5000.0, -300.0, 70.0]);
        for build in Build::ALL {
            for pose in [Pose::STANDING, Pose::ARMS_OUT, Pose::ARMS_LOWERED] {
                let Figure { mesh, skeleton, .. } = figure(build, &pose);
                let found = Skeleton::estimate(&mesh.transformed(&moved)).unwrap();
                assert!(found.has_head && found.has_arms && found.has_legs, "{build:?} {pose:?}");
                for (index, (found, known)) in joints(&found).iter().zip(joints(&skeleton)).enumerate() {
                    let miss_mm = (found - moved.transform_point(&known)).norm();
                    assert!(miss_mm < 40.0, "{build:?} {pose:?}: joint {index} is {miss_mm} mm out");
                }
            }
        }
    }

    #[test]
    fn a_dress_form_has_a_trunk_and_nothing_else() {
        let Figure { mesh, skeleton, .. } = figure(Build::Woman, &Pose::ARMS_OUT);
        let found = Skeleton::estimate(&only(&mesh, |at| at.x.abs() < 0.19 && (0.8..1.44).contains(&at.y))).unwrap();
        assert!(!found.has_head && !found.has_arms && !found.has_legs);
        for (found, known) in
            [(found.neck, skeleton.neck), (found.waist, skeleton.waist), (found.chest, skeleton.chest)]
        {
            assert!((found - known).norm() < 0.03, "{found} is not {known}");
        }
    }

    #[test]
    fn other_things_are_not_figures() {
        let body = figure(Build::Man, &Pose::STANDING).mesh;
        let turned = |axis: Vector3<f64>| body.transformed(&Matrix4::new_rotation(axis * std::f64::consts::FRAC_PI_2));
        let egg = shapes::sphere(1.0, 24).transformed(&Matrix4::new_nonuniform_scaling(&vector![0.2, 0.8, 0.1]));
        let cloth = shapes::sheet(8, 8, |u, v| Point3::new(u, 2.0 * v, 0.0));
        let cloud = Mesh::new(body.positions.clone(), vec![]);
        let table = Figure::table(1.0, 2.0).unwrap().mesh;
        let things = [
            Mesh::default(),
            cloud,
            shapes::sphere(1.0, 24),
            egg,
            cloth,
            table,
            turned(Vector3::x()),
            turned(Vector3::y()),
        ];
        for (index, thing) in things.iter().enumerate() {
            assert!(matches!(Skeleton::estimate(thing), Err(MannequinError::NotAFigure(_))), "thing {index}");
        }
    }
}
