use nalgebra::{Matrix4, Point3, Vector3};
use selvedge_align::Start;
use selvedge_assemble::solid::{Piece, SolidError, SolidMatcher, is_solid, join, place_on, seam_maps, surfaces};
use selvedge_assemble::{Matcher, Pose};
use selvedge_geometry::{Cancelled, Mesh, Progress, shapes};

use crate::finds::POT;
use crate::pairs::joined;

fn cloud(count: usize, place: impl FnMut(usize) -> Point3<f32>) -> Mesh {
    Mesh::new((0..count).map(place).collect(), Vec::new())
}

#[test]
fn what_has_no_surface_is_refused() {
    let line = cloud(500, |at| Point3::new(at as f32, 2.0 * at as f32, 0.0));
    let lost = cloud(500, |_| Point3::new(f32::NAN, 0.0, f32::INFINITY));
    for scan in
        [Mesh::default(), cloud(3, |at| Vector3::ith(at, 1.0).into()), cloud(500, |_| Point3::origin()), line, lost]
    {
        assert_eq!(Piece::describe(&scan).err(), Some(SolidError::NoSurface));
        assert!(!is_solid(&scan));
    }
}

#[test]
fn what_is_no_fragment_joins_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut with_strays = shapes::sphere(0.4, 20);
    with_strays.triangles.clear();
    with_strays.positions.extend([Point3::new(1e20, 0.0, 0.0), Point3::new(f32::NAN, 0.0, 0.0)]);
    let scans = [
        shapes::sheet(1, 1, |u, v| Point3::new(u, v, 0.0)),
        shapes::sheet(1, 1, |u, v| Point3::new(20.0 * u, 0.05 * v, 0.0)),
        shapes::sphere(0.3, 3),
        with_strays,
        cloud(40, |_| Point3::new(random.f32(), random.f32(), random.f32())),
        cloud(3000, |_| Point3::new(random.f32(), random.f32(), random.f32())),
    ];
    let pieces: Vec<_> = scans.iter().filter_map(|scan| Some((scan, Piece::describe(scan).ok()?))).collect();
    assert!(pieces.len() >= 5);
    for (at, (scan, piece)) in pieces.iter().enumerate() {
        let other = &pieces[(at + 1) % pieces.len()].1;
        let seating = joined(piece, other, Start::Anywhere);
        assert!(!seating.confident && seating.pose.to_homogeneous().sum().is_finite(), "{at}: {seating:?}");
        assert_eq!(surfaces(piece, scan).broken.values.len(), scan.positions.len());
        assert_eq!(seam_maps(scan, piece, other, &seating.pose).gap.values.len(), scan.positions.len());
    }
}

#[test]
fn mismatched_units_bad_starts_and_cancelling_are_errors() {
    let (piece, progress) = (&POT.pieces[0], Progress::default());
    let in_mm = Piece::describe(&POT.fragments[1].scan.transformed(&Matrix4::new_scaling(1000.0))).unwrap();
    assert!(matches!(join(piece, &in_mm, Start::Anywhere, &progress), Err(SolidError::SizesDiffer(_))));
    let nowhere = Pose::translation(f64::NAN, 0.0, 0.0);
    assert_eq!(join(piece, piece, Start::From(nowhere), &progress), Err(SolidError::StartNotFinite));
    assert_eq!(place_on(&POT.pieces, &Mesh::default(), &progress), Err(SolidError::NoSurface));
    assert_eq!(SolidMatcher::new(Vec::new(), &progress).unwrap().propose(&progress), Ok(Vec::new()));

    let matcher = SolidMatcher::new(POT.pieces[..2].to_vec(), &progress).unwrap();
    assert_eq!(matcher.snap(0, 1, &nowhere), None);
    progress.cancel();
    assert_eq!(matcher.propose(&progress), Err(Cancelled));
    assert_eq!(join(piece, piece, Start::Anywhere, &progress), Err(Cancelled.into()));
}
