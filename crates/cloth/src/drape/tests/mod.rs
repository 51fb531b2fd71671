//! Whole drapes, on coarse meshes.

mod changes;
mod physics;
mod refusals;

use std::sync::LazyLock;

use nalgebra::{Isometry3, Point2, Vector3};
use selvedge_mannequin::{Figure, Mannequin, Measurements, Pose};
use selvedge_pattern::{Draft, Pin, PinnedTo, Place, Spot, Stretch};

use super::*;

static MANNEQUIN: LazyLock<Mannequin> = LazyLock::new(|| Mannequin::new(&Measurements::default()).unwrap());
static FIGURE: LazyLock<Figure> = LazyLock::new(|| MANNEQUIN.posed(&Pose::default()));

fn coarse() -> DrapeOptions {
    DrapeOptions { edge_m: 0.03, ..DrapeOptions::default() }
}

fn hang(pattern: &Pattern, support: Support, fabric: &Fabric, options: &DrapeOptions) -> Result<Drape, DrapeError> {
    drape(pattern, support, fabric, options, None, &Progress::default(), |_| ())
}

fn wear(pattern: &Pattern) -> Result<Drape, DrapeError> {
    hang(pattern, Support::Body(&FIGURE.mesh), &Fabric::default(), &coarse())
}

/// Adds a rectangle whose origin is the middle of its top. Its edges are the top, left, bottom and right.
fn add_rectangle(pattern: &mut Pattern, name: &str, [width, length]: [f64; 2], place: Isometry3<f64>) {
    let half = width / 2.0;
    pattern.add_polygon(name, &[[half, 0.0], [-half, 0.0], [-half, -length], [half, -length]]).place =
        Place::Rigid(place);
}

/// A sleeveless shift in two pieces, hinted before and behind [`FIGURE`].
fn shift(width: f64, length: f64) -> Pattern {
    let (mut pattern, top, half) = (Pattern::new("shift"), FIGURE.skeleton.neck.y, width / 2.0);
    let right = [[half, -length], [half, -0.26], [0.15, -0.18], [0.15, -0.02], [0.08, 0.0], [0.06, -0.09]];
    let corners: Vec<_> = right.into_iter().chain(right.into_iter().rev().map(|[x, y]| [-x, y])).collect();
    for (name, z) in [("front", 0.25), ("back", -0.25)] {
        pattern.add_polygon(name, &corners).place = Place::Rigid(Isometry3::translation(0.0, top, z));
    }
    for edge in [0, 3, 7, 10] {
        let [front, back] = [0, 1].map(|piece| Stretch::along(pattern.pieces[piece].outline[edge].id));
        pattern.sew(front, back);
    }
    pattern
}

fn furthest(one: &[Point3<f32>], other: &[Point3<f32>]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).norm()).fold(0.0, f32::max)
}

/// The furthest that a node gets from `rest` in twice as many steps again.
fn moved_when_run_on(solver: &mut Solver, fitting: &Fitting, rest: &[Vector]) -> f32 {
    solver.run(2 * solver.steps(), &fitting.obstacle);
    solver.positions().into_iter().zip(rest).map(|(now, then)| (now - then).norm()).fold(0.0, f32::max)
}

fn heights(drape: &Drape, piece: usize) -> [f32; 2] {
    let heights = drape.positions[drape.pieces[piece].vertices.clone()].iter().map(|position| position.y);
    [heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max)]
}

#[test]
fn a_shift_is_sewn_shut_and_hangs_from_the_shoulders() {
    let mut stages = Vec::new();
    let watch = |frame: Frame| stages.push((frame.stage, frame.positions.len() == frame.mesh.flat.len()));
    let (support, progress) = (Support::Body(&FIGURE.mesh), Progress::default());
    let found = drape(&shift(0.6, 0.9), support, &Fabric::default(), &coarse(), None, &progress, watch).unwrap();
    stages.dedup();
    assert_eq!(stages, [("Sewing", true), ("Settling", true)]);
    assert!(found.at_rest && found.self_crossings + found.body_crossings == 0);
    assert!(found.sewn.iter().all(|&[a, b]| found.positions[a as usize] == found.positions[b as usize]));
    let ([hem, top], neck) = (heights(&found, 0), FIGURE.skeleton.neck.y as f32);
    assert!((top - neck).abs() < 0.04 && (0.8..0.95).contains(&(top - hem)), "{hem} to {top}");
    assert!(found.strain.quantile(0.99).unwrap() < 2.0);
    let [nearest, furthest] = [0.0, 1.0].map(|share| found.body_distance.quantile(share).unwrap());
    assert!((1.0..3.5).contains(&nearest) && furthest > 50.0, "{nearest} to {furthest} mm");
}

#[test]
fn a_garment_at_rest_moves_under_five_millimetres_when_run_on() {
    let tunic = Draft::template("bocksten-tunic").unwrap();
    for (pattern, fabric) in
        [(&shift(0.8, 1.1), "linen tabby"), (&shift(0.7, 1.0), "silk gauze"), (tunic.pattern(), "wool twill")]
    {
        let (fabric, options, progress) = (Fabric::named(fabric).unwrap(), coarse(), Progress::default());
        let wearer = Wearer::new(Support::Figure(&FIGURE), pattern).unwrap();
        let pattern = wearer.belted(pattern);
        let (mesh, mut unwatched) = (PatternMesh::new(&pattern, options.edge_m).unwrap(), |_: Frame| ());
        let garment = Garment::new(&pattern, &mesh, &fabric, &options).unwrap();
        let mut fitting = Fitting::new(garment, &wearer, &options, &progress, &mut unwatched).unwrap();
        fitting.stand(wearer.shown()).unwrap();
        let (start, kind) = wearer.start(&mut fitting.garment, &mut fitting.obstacle, &progress).unwrap();
        let sewn = fitting.sew(&start, kind).unwrap();
        let mut solver = fitting.wear(&sewn, Handling::Wearing);
        let settled = fitting.settle(&mut solver, false).unwrap();
        assert!(settled.at_rest);
        let moved = moved_when_run_on(&mut solver, &fitting, &settled.positions);
        assert!(moved < 0.005, "{}: {moved} m", fabric.name);
    }
}

#[test]
fn a_fine_garment_whose_sway_was_hastened_stays_at_rest() {
    let (pattern, fabric, progress) = (shift(0.7, 0.9), Fabric::default(), Progress::default());
    let options = DrapeOptions { edge_m: 0.01, ..DrapeOptions::default() };
    let rough = hang(&pattern, Support::Figure(&FIGURE), &fabric, &DrapeOptions { edge_m: 0.02, ..coarse() }).unwrap();
    let wearer = Wearer::new(Support::Figure(&FIGURE), &pattern).unwrap();
    let (mesh, mut unwatched) = (PatternMesh::new(&pattern, options.edge_m).unwrap(), |_: Frame| ());
    let garment = Garment::new(&pattern, &mesh, &fabric, &options).unwrap();
    let mut fitting = Fitting::new(garment, &wearer, &options, &progress, &mut unwatched).unwrap();
    fitting.stand(wearer.shown()).unwrap();
    let start = fitting.garment.welded(&fitting.carried_over(&rough).unwrap());
    let mut solver = fitting.wear(&start, Handling::Settling);
    let settled = fitting.settle(&mut solver, true).unwrap();
    assert!(settled.at_rest && settled.crossings.is_empty());
    let moved = moved_when_run_on(&mut solver, &fitting, &settled.positions);
    assert!(moved < 0.005, "{moved} m");
}

#[test]
fn the_thread_count_makes_no_difference() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| wear(&shift(0.6, 0.7)).unwrap())
    };
    assert!(on(1) == on(3));
}

#[test]
fn a_skirt_hinted_too_low_is_raised_to_its_bodice_and_falls_clear_of_the_hands() {
    let mut dress = shift(0.56, 0.4);
    for (piece, z) in [(0, 0.25), (1, -0.25)] {
        let corners = [[-0.28, 0.0], [-0.9, -0.2], [0.0, -0.65], [0.9, -0.2], [0.28, 0.0]];
        dress.add_polygon("skirt", &corners).place =
            Place::Rigid(Isometry3::translation(0.0, FIGURE.skeleton.neck.y - 0.55, z));
        dress.sew(
            Stretch::along(dress.pieces[piece].outline[11].id),
            Stretch::against(dress.pieces[piece + 2].outline[4].id),
        );
    }
    for edge in [0, 3] {
        dress.sew(Stretch::along(dress.pieces[2].outline[edge].id), Stretch::along(dress.pieces[3].outline[edge].id));
    }
    let found = wear(&dress).unwrap();
    let rise = found.start[found.pieces[2].vertices.clone()].iter().map(|at| at.y).fold(0.0, f32::max)
        - FIGURE.skeleton.neck.y as f32;
    assert!((rise + 0.4).abs() < 0.001, "{rise}");
    assert!(found.positions.iter().all(|at| at.x.abs() < FIGURE.skeleton.wrists[0].x as f32 - 0.1));
}

#[test]
fn shoulder_seams_hinted_too_low_still_close_over_the_shoulders() {
    let mut low = shift(0.6, 0.6);
    for piece in &mut low.pieces {
        if let Place::Rigid(place) = &mut piece.place {
            place.translation.y -= 0.1;
        }
    }
    assert!((heights(&wear(&low).unwrap(), 0)[1] - FIGURE.skeleton.neck.y as f32).abs() < 0.04);
}
