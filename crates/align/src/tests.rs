//! Planted poses on surfaces whose truth is known.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Matrix4, Point3, Vector3, vector};
use proptest::prelude::*;
use selvedge_geometry::{Mesh, Progress, shapes};

use crate::*;

/// A smooth field that never repeats, of about unit size, with features about `1 / frequency` across.
fn field(x: f64, y: f64, frequency: f64, seed: u64) -> f64 {
    let mut random = fastrand::Rng::with_seed(seed);
    let wave = |_| {
        let (sine, cosine) = (TAU * random.f64()).sin_cos();
        ((x * cosine + y * sine) * frequency * (1.0 + 5.0 * random.f64()) + TAU * random.f64()).sin()
    };
    (0..16).map(wave).sum::<f64>() / 3.0
}

/// One unit square of a wrinkled sheet, from `left` rightwards.
fn wrinkled(left: f64, relief: f64, seed: u64) -> Mesh {
    shapes::sheet(70, 70, |u, v| Point3::new(left + u, v, relief * field(left + u, v, 4.0, seed)))
}

fn noisy_cloud(mesh: &Mesh, count: usize, noise: f32, seed: u64) -> Mesh {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut shake = || Vector3::from_fn(|_, _| random.f32() + random.f32() - 1.0) * noise;
    Mesh {
        origin: mesh.origin,
        ..Mesh::new(mesh.samples(count).iter().map(|one| one.place + shake()).collect(), vec![])
    }
}

fn dyed(mut mesh: Mesh, exposure: f64, seed: u64) -> Mesh {
    let colour = |at: Point3<f64>| {
        [1.0, 0.8, 0.5].map(|tint| (exposure * tint * (120.0 + 35.0 * field(at.x, at.y, 9.0, seed))) as u8)
    };
    mesh.colours = mesh.points().map(colour).collect();
    mesh
}

fn planted() -> Isometry3<f64> {
    Isometry3::new(vector![3.0, -8.0, 5.0], vector![1.9, -0.7, 1.3])
}

/// The mesh as it lies before `pose` puts it back.
fn taken_away(mesh: &Mesh, pose: &Isometry3<f64>) -> Mesh {
    mesh.transformed(&pose.inverse().to_homogeneous())
}

fn error(moving: &Mesh, found: &Isometry3<f64>, truth: &Isometry3<f64>) -> f64 {
    moving.points().map(|at| (found * at - truth * at).norm()).fold(0.0, f64::max)
}

/// The registration of `moving` from far away, and how far from home its worst point ends.
fn bring_back(moving: &Mesh, fixed: &Mesh) -> (Registration, f64) {
    let moving = taken_away(moving, &planted());
    let found = register(&moving, fixed, Start::Anywhere, &Progress::default()).unwrap();
    (found, error(&moving, &found.pose, &planted()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 8, max_shrink_iters: 0, ..Default::default() })]

    #[test]
    fn a_planted_pose_is_found_both_ways_round_at_any_scale(turn in prop::array::uniform3(-3.0..3.0), power in -12..12, seed: u64) {
        let size = 10_f64.powi(power);
        let [one, other] = [0.0, 0.5].map(|left| wrinkled(left, 0.03, seed).transformed(&Matrix4::new_scaling(size)));
        let truth = Isometry3::new(vector![5e5, 6e6, 10.0] * size, turn.into());
        let one = taken_away(&noisy_cloud(&one, 15_000, 2e-3 * size as f32, seed), &truth);
        for (moving, fixed, truth) in [(&one, &other, truth), (&other, &one, truth.inverse())] {
            let found = register(moving, fixed, Start::Anywhere, &Progress::default()).unwrap();
            prop_assert!(found.confident && error(moving, &found.pose, &truth) < 2e-3 * size, "{found:?}");
        }
    }

    #[test]
    fn unrelated_surfaces_are_never_registered_with_confidence(relief in 0.002..0.05, seed: u64) {
        let [one, other] = [seed, !seed].map(|seed| dyed(noisy_cloud(&wrinkled(0.0, relief, seed), 5000, 1e-3, seed), 1.0, seed));
        prop_assert!(!bring_back(&one, &other).0.confident);
    }
}

#[test]
fn the_figures_are_those_of_the_scans() {
    let (found, _) = bring_back(&noisy_cloud(&wrinkled(0.0, 0.02, 1), 20_000, 3e-3, 1), &wrinkled(0.4, 0.02, 1));
    let noise = 3e-3 / 6_f64.sqrt();
    assert!((found.rmse / noise - 1.0).abs() < 0.15 && (found.overlap - 0.6).abs() < 0.05, "{found:?}");
    assert!(found.normal_coherence > 0.98 && found.stop == Stop::Settled, "{found:?}");
}

#[test]
fn a_rough_start_is_refined() {
    let (moving, fixed) = (wrinkled(0.0, 0.03, 2), wrinkled(0.3, 0.03, 2));
    let start = Isometry3::new(vector![0.04, -0.03, 0.05], vector![0.05, 0.08, -0.06]);
    let found = register(&moving, &fixed, Start::From(start), &Progress::default()).unwrap();
    assert!(found.confident && error(&moving, &found.pose, &Isometry3::identity()) < 5e-4, "{found:?}");

    let far = Isometry3::translation(0.0, 0.0, 50.0);
    let lost = register(&moving, &fixed, Start::From(far), &Progress::default()).unwrap();
    assert_eq!((lost.doubt, lost.stop, lost.overlap), (Some(Doubt::LittleOverlap), Stop::NoOverlap, 0.0));
    assert!(error(&moving, &lost.pose, &far) < 1e-9);
}

#[test]
fn a_rough_start_is_refined_across_a_narrow_overlap() {
    for seed in 0..6 {
        let (moving, fixed) = (wrinkled(0.0, 0.03, seed), wrinkled(0.7, 0.03, seed));
        let start = Isometry3::translation(-0.09, 0.08, 0.05);
        let found = register(&moving, &fixed, Start::From(start), &Progress::default()).unwrap();
        assert!(found.confident && error(&moving, &found.pose, &Isometry3::identity()) < 2e-3, "{seed}: {found:?}");
    }
}

#[test]
fn colour_holds_flat_cloth_under_a_change_of_exposure() {
    let [one, other] =
        [(0.0, 1), (0.45, 2)].map(|(left, seed)| noisy_cloud(&wrinkled(left, 0.0, 0), 20_000, 1e-3, seed));
    assert_eq!(bring_back(&one, &other).0.doubt, Some(Doubt::CouldSlide));
    let (found, error) = bring_back(&dyed(one, 0.8, 5), &dyed(other, 1.1, 5));
    assert!(found.confident && error < 2e-3, "{found:?} {error}");
}

#[test]
fn plain_flat_and_round_surfaces_are_said_to_slide() {
    let plane = shapes::sheet(1, 1, |u, v| Point3::new(u, v, 0.0));
    let tube = shapes::sheet(200, 1, |u, v| Point3::new((4.0 * u).cos(), (4.0 * u).sin(), 2.0 * v));
    let vase = shapes::sheet(200, 60, |u, v| {
        let radius = 1.0 + 0.3 * (7.0 * v * v).sin();
        Point3::new(radius * (TAU * u).cos(), radius * (TAU * u).sin(), 3.0 * v)
    });
    for (index, mesh) in [plane, tube, vase, shapes::sphere(1.0, 100)].iter().enumerate() {
        let found = register(mesh, mesh, Start::From(Isometry3::identity()), &Progress::default()).unwrap();
        assert_eq!(found.doubt, Some(Doubt::CouldSlide), "{index}");
        assert!(error(mesh, &found.pose, &Isometry3::identity()) < 0.01, "{index} drifted");
    }
}

#[test]
fn a_few_large_triangles_register_unless_they_are_symmetric() {
    let solid = |corners: [[f32; 3]; 4]| {
        Mesh::new(corners.map(Point3::from).to_vec(), vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]])
    };
    let uneven = solid([[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.6, 2.0, 0.0], [0.2, 0.3, 1.3]]);
    let (found, error) = bring_back(&uneven, &uneven);
    assert!(found.confident && error < 2e-3, "{found:?} {error}");
    let regular = solid([[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]]);
    assert_eq!(bring_back(&regular, &regular).0.doubt, Some(Doubt::Ambiguous));
}

#[test]
fn a_small_patch_is_found_on_a_large_scan() {
    let large = shapes::sheet(200, 200, |u, v| Point3::new(3.0 * u, 3.0 * v, 0.03 * field(3.0 * u, 3.0 * v, 4.0, 9)));
    let (found, error) = bring_back(&large, &wrinkled(1.2, 0.03, 9));
    assert!(found.confident && error < 5e-3 && (found.overlap - 1.0 / 9.0).abs() < 0.03, "{found:?} {error}");
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let [one, other] = [0.0, 0.4].map(|left| dyed(wrinkled(left, 0.01, 3), 1.0, 3));
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| bring_back(&one, &other))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn what_cannot_be_registered_is_refused_by_name() {
    let (sheet, progress) = (wrinkled(0.0, 0.03, 1), Progress::default());
    let refusal = |moving: &Mesh, fixed: &Mesh| register(moving, fixed, Start::Anywhere, &progress).unwrap_err();
    let line = Mesh::new((0..5000).map(|step| Point3::new(step as f32 * 1e-2, 0.0, 0.0)).collect(), vec![]);
    for bare in [Mesh::default(), Mesh::new(vec![Point3::origin(); 100], vec![]), line] {
        assert_eq!(refusal(&bare, &sheet), AlignError::NoSurface(Role::Moving));
        assert_eq!(refusal(&sheet, &bare), AlignError::NoSurface(Role::Fixed));
    }
    assert!(matches!(refusal(&sheet.transformed(&Matrix4::new_scaling(1e3)), &sheet), AlignError::SizesDiffer(_)));
    let broken = Start::From(Isometry3::translation(f64::NAN, 0.0, 0.0));
    assert_eq!(register(&sheet, &sheet, broken, &progress), Err(AlignError::StartNotFinite));
    assert_eq!(register_all(&[], &progress), Err(AlignError::NoPasses));
    progress.cancel();
    assert!(matches!(refusal(&sheet, &sheet), AlignError::Cancelled(_)));
}

#[test]
fn passes_in_any_order_are_placed_and_a_stranger_is_not() {
    let homes = [(0.0, 8), (1.2, 4), (0.0, 4), (0.8, 4), (1.6, 4), (0.4, 4)];
    let truth = |pass: usize| Isometry3::new(Vector3::x() * pass as f64, vector![0.9, 0.3, -0.5] * (pass as f64 - 1.0));
    let pass = |(index, (left, seed))| {
        taken_away(&noisy_cloud(&wrinkled(left, 0.03, seed), 9000, 1e-3, index as u64), &truth(index))
    };
    let passes: Vec<Mesh> = homes.into_iter().enumerate().map(pass).collect();
    let found = register_all(&passes.iter().collect::<Vec<_>>(), &Progress::default()).unwrap();
    assert_eq!((found.reference, found.unplaced()), (1, vec![0]));
    assert!(found.links.len() > 4 && found.links.iter().all(|link| link.disagreement < 1e-3), "{:?}", found.links);
    for (index, pass) in passes.iter().enumerate().skip(1) {
        assert!(error(pass, &found.poses[index].unwrap(), &(truth(1).inverse() * truth(index))) < 5e-3);
    }
}

#[test]
fn deviation_is_the_gap_over_the_overlap_and_unmeasured_beyond_it() {
    let (moving, fixed) = (wrinkled(0.0, 0.0, 0), wrinkled(0.5, 0.0, 0));
    let lifted = Isometry3::translation(0.0, 0.0, 0.004);
    for fixed in [noisy_cloud(&fixed, 20_000, 0.0, 0), fixed] {
        let field = deviation(&moving, &fixed, &lifted, &Progress::default()).unwrap();
        for (at, value) in moving.points().zip(field.values).filter(|(at, _)| (0.05..0.95).contains(&at.y)) {
            assert!(at.x > 0.47 || value.is_nan());
            assert!(at.x < 0.53 || (value - 0.004).abs() < 1e-5, "{at} {value}");
        }
    }
}
