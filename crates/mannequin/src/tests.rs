//! What holds for whole figures.

use std::collections::HashSet;

use nalgebra::{Point3, Vector3};
use proptest::prelude::*;
use selvedge_geometry::{Mesh, SurfaceTree};

use crate::section::loop_round;
use crate::{Build, Figure, Mannequin, Measurements, Pose};

fn assert_closed_and_outward(mesh: &Mesh) {
    let sides: Vec<_> = mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let distinct: HashSet<_> = sides.iter().copied().collect();
    assert_eq!(distinct.len(), sides.len());
    assert!(sides.iter().all(|&(from, to)| distinct.contains(&(to, from))));
    assert_eq!(mesh.positions.len() + mesh.triangles.len() - sides.len() / 2, 2, "one part, with no handle");
    let cone = |triangle| mesh.area_normal(triangle).dot(&mesh.corners(triangle)[0].coords.cast());
    assert!((0..mesh.triangles.len()).map(cone).sum::<f64>() > 0.0);
}

/// How far the surface is from each vertex that looks out at it. Zero where the vertex is inside the figure.
fn gaps(mesh: &Mesh) -> Vec<(Point3<f32>, f32)> {
    let tree = SurfaceTree::new(mesh).unwrap();
    let look_out = |(at, normal): (&Point3<f32>, Vector3<f32>)| {
        let hit = tree.first_hit(&(at + normal * 2e-5), &normal)?;
        let from_inside = mesh.area_normal(hit.triangle as usize).dot(&normal.cast()) > 0.0;
        Some((*at, if from_inside { 0.0 } else { (hit.point - at).norm() }))
    };
    mesh.positions.iter().zip(mesh.vertex_normals()).filter_map(look_out).collect()
}

fn buried(mesh: &Mesh) -> Vec<Point3<f32>> {
    gaps(mesh).into_iter().filter(|(_, gap)| *gap == 0.0).map(|(at, _)| at).collect()
}

#[test]
fn every_pose_is_one_surface_on_the_floor_that_never_enters_itself() {
    let first = Mannequin::new(&Measurements::default()).unwrap().posed(&Pose::default()).mesh;
    assert_closed_and_outward(&first);
    for build in Build::ALL {
        let mannequin = Mannequin::new(&Measurements::of(build)).unwrap();
        for (name, pose) in Pose::NAMED {
            let mesh = mannequin.posed(&pose).mesh;
            assert_eq!(mesh.triangles, first.triangles);
            assert_eq!(mesh.bounds().unwrap().min.y, 0.0);
            assert_eq!(buried(&mesh), [], "{build:?} {name}");
        }
    }
}

#[test]
fn no_joint_folds_the_surface_at_its_limits() {
    // The neck's angles and the left limbs'.
    for (index, build) in [0, 1, 2, 3, 4, 5, 9, 10, 11].into_iter().flat_map(|index| Build::ALL.map(|b| (index, b))) {
        let mannequin = Mannequin::new(&Measurements::of(build)).unwrap();
        for degrees in [f64::MIN, f64::MAX] {
            let mut pose = Pose::default();
            *pose.angles_mut()[index].degrees = degrees;
            assert_eq!(buried(&mannequin.posed(&pose).mesh), [], "{build:?} {:?}", pose.angles_mut()[index]);
        }
    }
}

#[test]
fn there_is_room_for_cloth_under_the_arms_and_between_the_legs() {
    for build in Build::ALL {
        for pose in [Pose::STANDING, Pose::ARMS_LOWERED] {
            let Figure { mesh, skeleton, .. } = Mannequin::new(&Measurements::of(build)).unwrap().posed(&pose);
            let on_hand = |at: &Point3<f32>| skeleton.wrists.iter().any(|wrist| (at.cast() - wrist).norm() < 0.2);
            let narrow: Vec<_> = gaps(&mesh).into_iter().filter(|(at, gap)| *gap < 0.012 && !on_hand(at)).collect();
            assert_eq!(narrow, [], "{build:?} {pose:?}");
        }
    }
}

#[test]
fn joints_turn_by_their_angles_and_bones_keep_their_lengths() {
    let mannequin = Mannequin::new(&Measurements::default()).unwrap();
    let [out, seated] = [Pose::ARMS_OUT, Pose::SEATED].map(|pose| mannequin.posed(&pose).skeleton);
    assert!((out.wrists[0] - out.shoulders[0]).angle(&Vector3::x()) < 1e-6);
    assert!((out.wrists[1] - out.shoulders[1]).angle(&-Vector3::x()) < 1e-6);
    let (upper_arm, forearm) = (seated.elbows[1] - seated.shoulders[1], seated.wrists[1] - seated.elbows[1]);
    assert!((upper_arm.angle(&forearm).to_degrees() - Pose::SEATED.arms[1].elbow_deg).abs() < 1e-4);
    assert!(forearm.z > 0.0 && seated.knees[0].z > 0.3);
    assert!((forearm.norm() - (out.wrists[1] - out.elbows[1]).norm()).abs() < 1e-9);
}

#[test]
fn the_stand_and_the_table_are_closed_and_of_their_size() {
    let (stand, table) = (Figure::t_bar(1.5, 1.2).unwrap(), Figure::table(2.0, 1.0).unwrap());
    for (figure, size) in [(&stand, Vector3::new(1.2, 1.53, 0.39)), (&table, Vector3::new(1.0, 0.75, 2.0))] {
        assert_closed_and_outward(&figure.mesh);
        assert!((figure.mesh.bounds().unwrap().size() - size).amax() < 0.015);
    }
    assert!((stand.skeleton.wrists[0].y - 1.5).abs() < 1e-9 && stand.skeleton.wrists[0].x < 0.6);
    assert!(Figure::t_bar(1.5, f64::NAN).is_err() && Figure::table(0.0, 1.0).is_err());
}

prop_compose! {
    /// Anything that passes the check, out to its edges.
    fn measurements()(build in 0..3_usize, size in 0.6..1.3, girths in [0.75..1.6, 0.75..1.6, 0.7..1.9],
        lesser in prop::array::uniform4(prop::option::of(0.75..1.25))) -> Measurements {
        let preset = Measurements::of(Build::ALL[build]);
        let usual = preset.scaled_to(preset.stature_m * size);
        let (chest_m, hips_m, waist_m) = (usual.chest_m * girths[0], usual.hips_m * girths[1], usual.waist_m * girths[2]);
        let full = Measurements { chest_m, waist_m, hips_m, ..usual }.completed();
        let vary = |length: Option<f64>, by: Option<f64>| Some(length? * by?);
        Measurements {
            neck_m: vary(full.neck_m, lesser[0]),
            upper_arm_m: vary(full.upper_arm_m, lesser[1]),
            thigh_m: vary(full.thigh_m, lesser[2]),
            shoulder_width_m: vary(full.shoulder_width_m, lesser[3]),
            ..full
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 32, max_shrink_iters: 0, failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_tape_agrees_with_the_measurements(given in measurements().prop_filter("possible", |m| m.checked().is_ok())) {
        let figure = Mannequin::new(&given).unwrap().posed(&Pose::STANDING);
        let (joints, wanted, up) = (&figure.skeleton, given.completed(), Vector3::y());
        let stature = figure.mesh.bounds().unwrap().max.y;
        prop_assert!((stature - given.stature_m).abs() < 0.003);
        let upper_arm = joints.elbows[1] - joints.shoulders[1];
        let thigh = Point3::new(joints.hips[0].x, joints.crotch.y - 0.025 * stature, 0.0);
        let neck = joints.neck.lerp(&joints.head, 0.22);
        let tapes = [
            ("chest", joints.chest, up, wanted.chest_m),
            ("waist", joints.waist, up, wanted.waist_m),
            ("hips", joints.pelvis, up, wanted.hips_m),
            ("neck", neck, Vector3::new(0.0, 0.92, 0.39), wanted.neck_m.unwrap()),
            ("upper arm", joints.shoulders[1] + upper_arm / 2.0, upper_arm, wanted.upper_arm_m.unwrap()),
            ("thigh", thigh, up, wanted.thigh_m.unwrap()),
        ];
        for (name, centre, axis, wanted_m) in tapes {
            let found_m = loop_round(&figure.mesh, &centre, &axis).unwrap().girth();
            prop_assert!((found_m - wanted_m).abs() < 0.01, "{name}: {found_m}, not {wanted_m}");
        }
        prop_assert_eq!(buried(&figure.mesh), []);
        prop_assert_eq!(buried(&Mannequin::new(&given).unwrap().posed(&Pose::ARMS_LOWERED).mesh), []);
    }
}
