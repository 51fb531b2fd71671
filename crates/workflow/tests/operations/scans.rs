use nalgebra::{Point2, Point3, UnitQuaternion};
use selvedge_geometry::{Mesh, shapes};
use selvedge_project::records::{Capture, Registration, Role};
use selvedge_workflow::crop::{self, Lasso};
use selvedge_workflow::register::{self, Start};
use selvedge_workflow::table::assemble;
use selvedge_workflow::{captures, flatten, placement, scan};

use crate::bench::Bench;

fn relief(from: f64) -> Mesh {
    shapes::sheet(80, 80, |u, v| {
        let (x, y) = (from + 100.0 * u, 100.0 * v);
        Point3::new(x, y, 6.0 * (x / 11.0 + (y / 17.0).sin()).sin() + 4.0 * (y * y / 700.0).cos())
    })
}

fn left_of(x: f64, keeps_inside: bool) -> Lasso {
    let outline = [[-1e3, -1e3], [x, -1e3], [x, 1e3], [-1e3, 1e3]].map(Point2::from).to_vec();
    Lasso { view_from_scan: UnitQuaternion::identity(), outline, keeps_inside }
}

#[test]
fn crops_add_up_flag_what_rested_on_the_scan_and_leave_the_original_whole() {
    let mut bench = Bench::new();
    let id = bench.add(bench.scan_file("hem.ply", relief(0.0)));
    let whole = bench.capture(id).source;
    bench.run(|work| Ok(flatten::flatten(work, id, false)?.edit));
    bench.run(|work| crop::by_hand(work, id, &left_of(75.0, true)));
    bench.run(|work| crop::by_hand(work, id, &left_of(25.0, false)));
    let bounds = scan::kept(&bench.work(), &bench.capture(id).source).unwrap().mesh.bounds().unwrap();
    assert_eq!([bounds.min.x, bounds.max.x], [25.0, 75.0]);
    assert_ne!(flatten::of(bench.snapshot(), id).unwrap().1.made_from, bench.capture(id).source);
    assert!(crop::by_hand(&bench.work(), id, &left_of(10.0, true)).is_err());

    bench.run(|work| crop::restore(work, id));
    assert_eq!(bench.capture(id).source, whole);
}

#[test]
fn the_table_comes_out_from_under_a_cloth() {
    let mut bench = Bench::new();
    let is_cloth = |x: f64, y: f64| x.hypot(y) < 60.0;
    let scene = shapes::sheet(150, 150, |u, v| {
        let (x, y) = (300.0 * u - 150.0, 300.0 * v - 150.0);
        Point3::new(x, y, if is_cloth(x, y) { 8.0 + 4.0 * (x / 9.0).sin() } else { 0.0 })
    });
    let id = bench.add(bench.scan_file("on table.ply", scene));
    bench.run(|work| crop::remove_support(work, id));
    let size = scan::bounds_of(&bench.capture(id).source).unwrap().size();
    assert!((size.x - 120.0).abs() < 6.0 && (size.y - 120.0).abs() < 6.0, "{size}");
}

#[test]
fn a_shell_becomes_a_front_and_a_back_of_one_fragment() {
    let mut bench = Bench::new();
    let shell =
        shapes::sphere(50.0, 60).transformed(&nalgebra::Matrix4::new_nonuniform_scaling(&[1.0, 1.0, 0.03].into()));
    let id = bench.add(bench.scan_file("shell.ply", shell.clone()));
    bench.run(|work| crop::split_faces(work, id));
    let faces = captures::of(bench.snapshot(), bench.capture(id).fragment);
    assert_eq!(faces.iter().map(|(_, face)| face.role).collect::<Vec<_>>(), [Role::Front, Role::Back]);
    let area = |face: &Capture| scan::kept(&bench.work(), &face.source).unwrap().mesh.area();
    assert!(faces.iter().all(|(_, face)| (area(face) / shell.area() - 0.5).abs() < 0.02));
}

#[test]
fn registering_the_other_way_round_makes_no_loop() {
    let mut bench = Bench::new();
    let [a, b, c] = [0.0, 20.0, 40.0].map(|from| bench.add(bench.scan_file(&format!("{from}.ply"), relief(from))));
    for (moving, fixed) in [(b, a), (c, b), (a, c)] {
        bench.run(|work| Ok(register::register(work, moving, fixed, &Start::InPlace)?.edit));
    }
    assert_eq!(bench.snapshot().all::<Registration>().count(), 2);
    assert!(placement::all(bench.snapshot(), |_| true).values().all(|place| place.frame == b && !place.is_doubtful));
}

#[test]
fn a_closed_scan_of_cloth_reaches_the_table_by_its_front() {
    let mut bench = Bench::new();
    let shell =
        shapes::sphere(1.0, 40).transformed(&nalgebra::Matrix4::new_nonuniform_scaling(&[50.0, 30.0, 0.4].into()));
    let id = bench.add(bench.scan_file("shell.ply", shell));
    let assembled = assemble::assemble(&bench.work(), &assemble::Options::default(), None).unwrap();
    let piece = assembled.outcomes[0].table.items[0].piece.clone();
    bench.run(|_| Ok(assembled.edit));
    assert!(piece.capture == id && (piece.radius() - 50.0).abs() < 1.0, "{}", piece.radius());
    assert!(bench.capture(id).source.doubt.is_some());
}
