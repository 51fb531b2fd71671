//! What is written reads back. Each format's own tests check its numbers; these check chains of formats, and any text.

use nalgebra::Point3;
use selvedge_formats::list::{self, List};
use selvedge_formats::pattern;
use selvedge_formats::scan::{self, Node};
use selvedge_geometry::shapes;
use selvedge_imaging::Scan;
use selvedge_pattern::{Draft, Pattern};

use crate::trials;

const SCRAPS: [&str; 18] =
    ["a", "7", "é", "袖", "𐌰", "\"", "'", ",", ";", "<", "&", "\\", "/", "#", "%", "{", "x y", "=1"];

fn any_text(random: &mut fastrand::Rng) -> String {
    std::iter::once("w").chain((0..random.usize(..6)).map(|_| random.choice(SCRAPS).unwrap())).collect()
}

#[test]
fn a_scan_keeps_its_triangles_through_any_chain_of_formats_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    for mut random in trials(20) {
        let (size, bend) = (10_f64.powi(random.i32(-3..5)), 9.0 * random.f64());
        let surface = |u: f64, v: f64| Point3::new(u, v, (bend * u * v).sin()) * size;
        let first = shapes::sheet(random.u32(1..9), random.u32(1..9), surface);
        let mut scan = Scan::from(first.clone());
        for extension in (0..4).map(|_| random.choice(scan::EXTENSIONS).unwrap()).collect::<Vec<_>>() {
            let path = folder.path().join("a").with_extension(extension);
            scan::write(&path, &[Node::new(&any_text(&mut random), scan)]).unwrap();
            scan = scan::load(&path).unwrap().0.scan;
        }
        assert_eq!(scan.mesh.triangles.len(), first.triangles.len());
        for (written, read) in first.triangles.as_flattened().iter().zip(scan.mesh.triangles.as_flattened()) {
            assert!((first.point(*written as usize) - scan.mesh.point(*read as usize)).norm() < 1e-5 * size);
        }
    }
}

#[test]
fn a_piece_keeps_its_area_and_its_name_through_any_chain_of_formats() {
    let folder = tempfile::tempdir().unwrap();
    for mut random in trials(20) {
        let (count, name, mut first) = (random.u32(3..9), any_text(&mut random), Pattern::new("any"));
        let corner = |at: u32| {
            let (angle, radius) = (std::f64::consts::TAU * f64::from(at) / f64::from(count), 0.2 + 0.2 * random.f64());
            [radius * angle.cos(), radius * angle.sin()]
        };
        first.add_polygon(&name, &(0..count).map(corner).collect::<Vec<_>>());
        let mut draft = Draft::of(&first).unwrap();
        for _ in 0..3 {
            let file = format!("a.{}", random.choice(pattern::EXTENSIONS).unwrap());
            pattern::write(&folder.path().join(&file), &draft, &Default::default()).unwrap();
            draft = pattern::parse(&file, &std::fs::read(folder.path().join(&file)).unwrap()).unwrap().0;
            assert_eq!(draft.pattern().pieces[0].name, name, "{file}");
        }
        assert!((draft.pattern().area() / first.area() - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_list_keeps_any_text() {
    let folder = tempfile::tempdir().unwrap();
    for mut random in trials(40) {
        let rows = (0..random.usize(1..6)).map(|_| (0..3).map(|_| any_text(&mut random)).collect()).collect();
        let written = List { headings: ["Inventory number", "Fibre", "Notes"].map(String::from).into(), rows };
        list::write(&folder.path().join("a.csv"), &written).unwrap();
        assert_eq!(list::read(&folder.path().join("a.csv")).unwrap(), written);
    }
}
