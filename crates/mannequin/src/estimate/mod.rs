//! Finds the joints of a body that came from a file: the trunk's from its outline, the limbs' by following them.

mod arms;
mod slices;
mod trunk;

use selvedge_geometry::{Mesh, Welding};

use crate::{MannequinError, Skeleton};
use arms::find_arms;
use slices::slices;
use trunk::Trunk;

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

#[cfg(test)]
mod tests {
    use nalgebra::{Matrix4, Point3, Vector3, vector};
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
