//! Surfaces whose flat shape is known, in the states in which files hold them.

use std::f64::consts::{PI, TAU};

use nalgebra::{Matrix4, Point3, Vector3};
use proptest::prelude::*;
use selvedge_geometry::{Mesh, Progress, polygon, shapes};

use crate::*;

const WHOLE: FlattenOptions = FlattenOptions { allow_cuts: false, tolerated_strain: 0.02 };

/// A sheet rolled through `angle` round a radius of 1, and 1 high.
fn roll(angle: f64) -> Mesh {
    shapes::sheet(48, 12, |u, v| {
        let round = (angle * u) % TAU;
        Point3::new(round.sin(), v, round.cos())
    })
}

/// Flattens, and checks all that holds of any result.
fn flat(mesh: &Mesh, options: FlattenOptions) -> Flattening {
    let flat = flatten(mesh, &options, &Progress::default()).unwrap();
    assert_eq!((flat.mesh.triangles.len(), flat.turned_over), (mesh.triangles.len(), 0));
    assert!(flat.mesh.points().all(|at| at.z == 0.0) && flat.strain.values.iter().all(|value| value.is_finite()));
    for (triangle, &[a, b, c]) in mesh.triangles.iter().enumerate() {
        let sources = flat.mesh.triangles[triangle].map(|vertex| flat.sources[vertex as usize]);
        assert!(sources == [a, b, c] || sources == [a, c, b]);
        assert!(flat.mesh.area_normal(triangle).z > 0.0 || mesh.area_normal(triangle).norm() == 0.0);
    }
    let extent = |piece: &FlatPiece| {
        selvedge_geometry::Bounds::around(piece.outlines[0].iter().map(|at| Point3::new(at.x, at.y, 0.0))).unwrap()
    };
    let boxes: Vec<_> = flat.pieces.iter().map(extent).collect();
    for (index, one) in boxes.iter().enumerate() {
        assert!(
            boxes[..index]
                .iter()
                .all(|other| (0..2).any(|axis| one.min[axis] > other.max[axis] || other.min[axis] > one.max[axis]))
        );
    }
    assert_eq!(flat.pieces.iter().map(|piece| piece.triangles.len()).sum::<usize>(), mesh.triangles.len());
    flat
}

/// Every triangle with vertices of its own.
fn soup(mesh: &Mesh) -> Mesh {
    let positions = (0..mesh.triangles.len()).flat_map(|triangle| mesh.corners(triangle)).collect();
    Mesh::new(positions, (0..mesh.triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 24, ..Default::default() })]

    #[test]
    fn a_roll_of_any_size_unrolls_with_no_strain(angle in 0.3..6.0_f64, power in -12..12) {
        let size = 10_f64.powi(power);
        let flat = flat(&roll(angle).transformed(&Matrix4::new_scaling(size)), FlattenOptions::default());
        let (length, extent) = (96.0 * (angle / 96.0).sin(), flat.mesh.bounds().unwrap().size() / size);
        prop_assert!(flat.pieces.len() == 1 && flat.max_strain < 1e-4 && flat.sources.iter().copied().eq(0..49 * 13));
        prop_assert!((extent - Vector3::new(length.max(1.0), length.min(1.0), 0.0)).norm() < 1e-4);
    }

    #[test]
    fn holes_seams_and_bad_winding_change_nothing(seed: u64, is_split: bool) {
        let (mut random, whole) = (fastrand::Rng::with_seed(seed), roll(4.0));
        let mut mesh = whole.keep_triangles(&whole.triangles.iter().map(|_| random.f32() > 0.1).collect::<Vec<_>>());
        let wound = mesh.triangles.clone();
        mesh.triangles.iter_mut().filter(|_| random.f32() < 0.2).for_each(|triangle| triangle.swap(1, 2));
        let flat = flat(&if is_split { soup(&mesh) } else { mesh.clone() }, WHOLE);
        prop_assert!(flat.max_strain < 1e-4 && flat.pieces[0].area > 0.9 * mesh.area());
        // Never mirrored: the first winding is restored, and faces up.
        for &triangle in flat.pieces[0].triangles.iter().filter(|_| !is_split) {
            prop_assert_eq!(flat.mesh.triangles[triangle as usize].map(|at| flat.sources[at as usize]), wound[triangle as usize]);
        }
    }

    #[test]
    fn any_heap_of_triangles_is_laid_out(seed: u64, count in 1..120_usize) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut positions: Vec<_> = (0..14).map(|_| Point3::from([(); 3].map(|()| f32::from(random.u8(..4))))).collect();
        positions[..3].copy_from_slice(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(Point3::from));
        let triangles = (0..count).map(|_| [(); 3].map(|()| random.u32(..14))).chain([[0, 1, 2]]).collect();
        let mesh = Mesh::new(positions, triangles);
        flat(&mesh, FlattenOptions::default());
        let whole = flatten(&mesh, &WHOLE, &Progress::default());
        prop_assert!(matches!(whole, Ok(_) | Err(UnfoldError::Closed | UnfoldError::NeedsCuts)));
    }
}

#[test]
fn slivers_and_triangles_of_no_area_do_no_harm() {
    let mut mesh = roll(3.0);
    for triangle in (0..mesh.triangles.len()).step_by(7) {
        // Splitting an edge on one side only leaves a triangle with no height along it.
        let ([a, b, c], middle) = (mesh.triangles[triangle], mesh.positions.len() as u32);
        mesh.positions.push(nalgebra::center(&mesh.positions[a as usize], &mesh.positions[b as usize]));
        mesh.triangles[triangle] = [a, middle, c];
        mesh.triangles.extend([[middle, b, c], [a, b, middle], [a, a, b]]);
    }
    let flat = flat(&mesh, FlattenOptions::default());
    assert!(flat.pieces.len() == 1 && flat.mean_strain < 1e-3 && flat.max_strain < 0.01, "{}", flat.max_strain);
}

#[test]
fn outlines_go_round_the_piece_and_its_hole() {
    let sheet = shapes::sheet(10, 10, |u, v| Point3::new(2.0 * u, v, 0.0));
    let holed = sheet.keep_vertices(&sheet.positions.iter().map(|at| at.coords.norm() > 0.01).collect::<Vec<_>>());

    let areas: Vec<f64> =
        flat(&holed, WHOLE).pieces[0].outlines.iter().map(|ring| polygon::signed_area(ring)).collect();
    assert!(areas.len() == 2 && (areas[0] - 2.0).abs() < 1e-5 && (areas[1] + 0.06).abs() < 1e-5, "{areas:?}");
}

#[test]
fn a_tube_gets_one_seam_or_a_refusal() {
    let flat = flat(&roll(TAU), FlattenOptions::default());
    assert!(
        flat.pieces.len() == 1 && flat.max_strain < 1e-4 && (flat.mesh.bounds().unwrap().size().y - 1.0).abs() < 1e-4
    );
    assert_eq!(flatten(&roll(TAU), &WHOLE, &Progress::default()), Err(UnfoldError::NeedsCuts));
}

#[test]
fn closed_and_twisted_surfaces_are_cut_until_they_lie_flat() {
    let ring = |u: f64, out: f64, up: f64| {
        Point3::new((2.0 + out) * (TAU * u.fract()).cos(), (2.0 + out) * (TAU * u.fract()).sin(), up)
    };
    let torus = shapes::sheet(60, 24, |u, v| ring(u, (TAU * v.fract()).cos(), (TAU * v.fract()).sin()));
    let mut moebius = shapes::sheet(60, 4, |u, v| ring(u, (v - 0.5) * (PI * u).cos(), (v - 0.5) * (PI * u).sin()));
    (0..5).for_each(|row| moebius.positions[61 * row + 60] = moebius.positions[61 * (4 - row)]);
    for mesh in [&shapes::sphere(1.0, 24), &torus, &moebius] {
        let flat = flat(mesh, FlattenOptions::default());
        assert!(flat.mean_strain < 0.04 && flat.pieces.len() < 30, "{} {}", flat.mean_strain, flat.pieces.len());
    }
    assert_eq!(flatten(&torus, &WHOLE, &Progress::default()), Err(UnfoldError::Closed));
}

#[test]
fn a_bowl_kept_whole_owns_up_to_its_strain() {
    let sphere = shapes::sphere(1.0, 24);
    let bowl = sphere.keep_vertices(&sphere.positions.iter().map(|at| at.y > -1e-3).collect::<Vec<_>>());
    let flat = flat(&bowl, WHOLE);
    assert!(flat.pieces.len() == 1 && (0.1..0.25).contains(&flat.mean_strain), "{}", flat.mean_strain);
    assert!(flat.strain.quantile(1.0).unwrap() > 100.0 * flat.mean_strain as f32);
}

#[test]
fn noise_is_no_reason_to_cut_and_turns_nothing_over() {
    let (mut random, mut mesh) =
        (fastrand::Rng::with_seed(1), shapes::sheet(100, 100, |u, v| Point3::new(u.sin(), v, u.cos())));
    mesh.positions.iter_mut().for_each(|at| *at += Vector3::from_fn(|_, _| random.f32() - 0.5) * 0.009);
    let flat = flat(&mesh, FlattenOptions::default());
    assert!(flat.pieces.len() == 1 && flat.mean_strain > 0.03, "{} {}", flat.pieces.len(), flat.mean_strain);
}

#[test]
fn the_picture_is_true_to_scale_and_not_mirrored() {
    let mut mesh = roll(3.0);
    let colour = |vertex: usize| [if vertex % 49 > 24 { 255 } else { 0 }, if vertex / 49 > 6 { 255 } else { 0 }, 0];
    mesh.colours = (0..mesh.positions.len()).map(colour).collect();
    let scan = flat(&mesh, WHOLE).scan(&[]);
    let image = picture(&scan, Some(99.9)).unwrap().image;
    assert_eq!(image.dimensions(), (300, 100));
    // Red is to the right and green above, or both are turned half round.
    let [top_right, bottom_left] = [(290, 10), (10, 90)].map(|(x, y)| image.get_pixel(x, y).0);
    assert!(top_right[0] == top_right[1] && bottom_left[0] == bottom_left[1] && top_right[0] != bottom_left[0]);
    assert!(matches!(picture(&scan, Some(1e6)), Err(UnfoldError::PictureTooLarge(..))));
    assert!(matches!(picture(&scan, Some(f64::NAN)), Err(UnfoldError::Resolution)));
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| flat(&soup(&shapes::sphere(1.0, 16)), FlattenOptions::default()))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn what_cannot_be_flattened_is_refused_by_name() {
    let progress = Progress::default();
    let refusal = |mesh: &Mesh| flatten(mesh, &WHOLE, &progress).unwrap_err();
    assert_eq!(refusal(&Mesh::new(vec![Point3::origin(); 9], vec![])), UnfoldError::Cloud);
    assert_eq!(refusal(&shapes::sheet(3, 3, |u, _| Point3::new(u, 0.0, 0.0))), UnfoldError::NoArea);
    let exact = FlattenOptions { tolerated_strain: 0.0, ..WHOLE };
    assert_eq!(flatten(&roll(1.0), &exact, &progress), Err(UnfoldError::Tolerance(0.0)));
    progress.cancel();
    assert!(matches!(refusal(&roll(1.0)), UnfoldError::Cancelled(_)));
}

#[test]
fn a_ridge_stands_out_of_the_relief_and_a_broad_curve_does_not() {
    let ridged = |u: f64, v: f64| Point3::new(u, v, 0.2 * u * u + 0.01 * (-((v - 0.5) / 0.03).powi(2)).exp());
    let shaped = shapes::sheet(100, 100, ridged);
    let level = shapes::sheet(100, 100, |u, v| Point3::new(u, v, 0.0));
    let view_from_world = nalgebra::Isometry3::translation(-0.5, -0.5, 0.0);
    let view = selvedge_imaging::render::View { view_from_world, pixels_per_unit: 200.0, width: 221, height: 221 };
    let heights = heights(&level, &shaped, &view);
    let [off, level, ridge] = [2, 50, 110].map(|row| heights[row * 221 + 110]);
    assert!(off == 0.0 && level.abs() < 0.4 && (1.0..2.0).contains(&ridge), "{level} {ridge}");
}
