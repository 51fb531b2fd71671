//! Lines drawn on surfaces whose flat shape is known.

use std::f64::consts::TAU;

use nalgebra::Point3;
use selvedge_geometry::{Mesh, Progress, shapes};
use selvedge_pattern::{Pattern, Standing};
use selvedge_project::Id;
use selvedge_project::records::{Capture, MarkKind};
use selvedge_unfold::{Drafting, FlattenOptions, Panel, Tracer};
use selvedge_workflow::unfolding::{self, UnfoldOptions};
use selvedge_workflow::{flat, flatten, marks, outfit, scale};

use crate::bench::Bench;

const GIRTH: f64 = 1.0;
const HEIGHT: f64 = 0.6;

fn on_tube(u: f64, v: f64) -> Point3<f64> {
    Point3::new((TAU * u.fract()).sin() * GIRTH / TAU, HEIGHT * v, (TAU * u.fract()).cos() * GIRTH / TAU)
}

fn tube() -> (Bench, Id<Capture>) {
    let mut bench = Bench::new();
    let id = bench.add(bench.scan_file("tube.ply", shapes::sheet(120, 70, on_tube)));
    bench.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(1.0)))));
    (bench, id)
}

fn draw(bench: &mut Bench, id: Id<Capture>, kind: MarkKind, places: &[[f64; 2]]) {
    let points = places.iter().map(|&[u, v]| on_tube(u, v)).collect();
    bench.run(|work| Ok(marks::add(&work.snapshot, id, kind, points, 0.0)?.0));
}

fn unfolded(bench: &mut Bench, id: Id<Capture>) -> Pattern {
    bench.run(|work| Ok(unfolding::unfold(work, id, &UnfoldOptions::default())?.edit));
    pattern(bench, id)
}

fn pattern(bench: &Bench, id: Id<Capture>) -> Pattern {
    flatten::as_pattern(&bench.work(), flatten::of(bench.snapshot(), id).unwrap().1).unwrap()
}

#[test]
fn a_line_keeps_to_the_straightest_course_whichever_way_the_mesh_runs() {
    let (mut random, cell) = (fastrand::Rng::with_seed(1), 0.01);
    let rolled = |u: f64, v: f64| Point3::new((2.0 * u).sin() / 2.0, v, (2.0 * u).cos() / 2.0);
    let tracer = Tracer::new(&shapes::sheet(100, 100, rolled)).unwrap();
    for _ in 0..20 {
        let [from, to] = [(); 2].map(|()| nalgebra::vector![random.f64(), random.f64()]);
        let course = tracer.trace(&[[from, to].map(|at| rolled(at.x, at.y)).into()]).remove(0);
        let aside =
            |at: &Point3<f64>| (nalgebra::vector![at.x.atan2(at.z) / 2.0, at.y] - from).perp(&(to - from).normalize());
        let farthest = course.iter().map(aside).fold(0.0, |far, aside| aside.abs().max(far));
        assert!(course.len() > 1 && farthest < 2.0 * cell, "{farthest} from {from:?} to {to:?}");
    }
}

#[test]
fn roughly_drawn_lines_part_the_pieces_and_only_a_seam_counts_as_surviving() {
    let (mut bench, id) = tube();
    draw(&mut bench, id, MarkKind::Seam, &[[0.1, 0.02], [0.2, 0.98]]);
    draw(&mut bench, id, MarkKind::Cut, &[[0.6, 0.0], [0.6, 0.5], [0.6, 1.0]]);
    let made = unfolded(&mut bench, id);
    assert!(made.validate().is_ok() && made.pieces.iter().map(|piece| piece.outline.len()).eq([4, 4]), "{made:?}");
    assert!((made.area() / (GIRTH * HEIGHT) - 1.0).abs() < 0.01);
    assert!(made.pieces.iter().all(|piece| piece.evidence.standing == Standing::Inferred));
    for (standing, length) in [(Standing::Surviving, HEIGHT.hypot(0.1)), (Standing::Conjectured, HEIGHT)] {
        let seam = made.seams.iter().find(|seam| seam.evidence.standing == standing).unwrap();
        assert!(seam.sides.iter().all(|side| (made.sewn_length(side) / length - 1.0).abs() < 0.01), "{seam:?}");
    }
    let recipe = flat::recipe(bench.snapshot(), id).unwrap();
    assert_eq!(marks::drawn_on(&bench.work(), id, &recipe).unwrap(), [], "an edge has no one place on the flat");

    // It overshoots both the others.
    draw(&mut bench, id, MarkKind::Seam, &[[0.14, 0.5], [0.4, 0.5], [0.61, 0.5]]);
    assert!(!unfolding::has_current_seams(bench.snapshot(), flatten::of(bench.snapshot(), id).unwrap().1));
    let made = unfolded(&mut bench, id);
    assert_eq!((made.pieces.len(), made.seams.len()), (3, 5));
}

#[test]
fn a_drawn_warp_gives_the_grain_along_which_shrinkage_is_undone() {
    let (mut bench, id) = tube();
    draw(&mut bench, id, MarkKind::Seam, &[[0.0, 0.0], [0.0, 1.0]]);
    assert!(unfolded(&mut bench, id).pieces[0].evidence.source.contains("grain is assumed"));
    draw(&mut bench, id, MarkKind::Warp, &[[0.4, 0.5], [0.6, 0.5]]);
    bench.run(|work| unfolding::set_shrinkage(&work.snapshot, id, [0.2, 0.0]));
    let piece = pattern(&bench, id).pieces.remove(0);
    let [low, high] = piece.bounds();
    assert!((high - low - nalgebra::vector![GIRTH / 0.8, HEIGHT]).norm() < 0.005, "{low} to {high}");
    assert!(piece.grain.sin().abs() < 0.01 && piece.evidence.source.contains("shrinkage of 20%"), "{piece:?}");

    bench.run(|work| Ok(unfolding::make_garment(work, id)?.0));
    let rival = bench.snapshot().all().next().unwrap().0;
    assert_eq!(outfit::whole_draft(&bench.work(), rival).unwrap().pattern().seams.len(), 1);
}

#[test]
fn a_slit_in_flat_cloth_has_lips_that_do_not_cross() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..6 {
        let (mut bench, id) = tube();
        draw(&mut bench, id, MarkKind::Seam, &[[0.0, 0.0], [0.0, 1.0]]);
        let start = [0.2 + 0.2 * random.f64(), if random.bool() { 0.0 } else { 0.2 }];
        draw(&mut bench, id, MarkKind::Seam, &[start, [0.3 + 0.4 * random.f64(), 0.5 + 0.3 * random.f64()]]);
        let made = unfolded(&mut bench, id);
        assert_eq!((made.validate(), made.pieces.len(), made.seams.len()), (Ok(()), 1, 2));
        selvedge_pattern::PatternMesh::new(&made, 0.02).unwrap();
    }
}

#[test]
fn lips_that_lie_over_each_other_are_drawn_apart() {
    for (over, step) in [(0.002, 0.0), (0.015, 0.0), (0.02, 0.006), (0.02, -0.01)] {
        let corners =
            [[0.0, 0.0], [0.3 + over, step], [0.3, 0.5], [0.3 - over, 0.0], [0.6, 0.0], [0.6, 0.8], [0.0, 0.8]];
        let sides = (0..7).map(|at| [at, (at + 1) % 7].map(|corner| nalgebra::Point2::from(corners[corner])));
        let outline =
            sides.flat_map(|[from, to]| (0..20).map(move |at| from.lerp(&to, f64::from(at) / 20.0))).collect();
        let panel = Panel { outlines: vec![outline], lie: Default::default(), warp: None };
        let drafting = Drafting { metres_per_unit: 1.0, level: Default::default(), shrinkage: [0.0; 2] };
        let made = selvedge_unfold::draft("", &[panel], &[], &drafting).pattern;
        assert!(made.validate().is_ok() && (made.area() - 0.48).abs() < 0.01, "{over}: {:?}", made.validate());
    }
}

#[test]
fn a_line_that_is_off_the_scan_is_refused_by_name() {
    let (mut bench, id) = tube();
    bench.run(|work| {
        Ok(marks::add(&work.snapshot, id, MarkKind::Seam, vec![on_tube(0.0, 0.0), [0.0, 600.0, 1e300].into()], 0.0)?.0)
    });
    let refusal = unfolding::unfold(&bench.work(), id, &UnfoldOptions::default()).err().unwrap().to_string();
    assert!(refusal.contains("tube.ply: Seam: ") && refusal.contains("does not lie on the scan"), "{refusal}");
}

#[test]
fn a_dense_surface_is_cut_much_as_a_coarse_one_is() {
    let flat = |mesh: Mesh| selvedge_unfold::flatten(&mesh, &FlattenOptions::default(), &Progress::default()).unwrap();
    let [coarse, dense] = [40, 170].map(|rings| flat(shapes::sphere(1.0, rings)));
    assert!(dense.turned_over == 0 && dense.mean_strain < 0.03, "{}", dense.mean_strain);
    assert!(dense.pieces.len() <= 2 * coarse.pieces.len(), "{} for {}", dense.pieces.len(), coarse.pieces.len());
}
