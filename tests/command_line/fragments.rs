//! Measuring, grouping and assembling generated finds, against their truth.

use nalgebra::{Matrix4, Point2};
use selvedge_sample::solids::{SolidOptions, break_object};
use serde_json::Value;

use crate::program::{Desk, matrix, number};

fn find(desk: &Desk, order: &str) -> Value {
    desk.json(&format!("sample find {order}"));
    desk.truth("find")
}

fn named<'a>(list: &'a Value, key: &str, name: &Value) -> &'a Value {
    list.as_array().unwrap().iter().find(|one| one[key] == *name).unwrap()
}

fn all(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

#[test]
fn photographs_and_scans_give_the_count_that_was_woven_and_no_count_per_cm_without_a_scale() {
    let desk = Desk::new();
    find(
        &desk,
        "--fragments 4 --binding tabby --threads-per-cm 9 --decoration plain --as mixed --wear fresh --fragment-cm 4 --px-per-cm 90",
    );
    let report = desk.json("weave find/Sample.selvedge -o catalogue.csv");
    assert_eq!(all(&report["items"]).count(), 4);
    for item in all(&report["items"]) {
        // The count of hand-woven cloth varies from place to place.
        let is_warp = |system: &Value| (number(&system["threads_per_cm"]) / 9.0 - 1.0).abs() < 0.1;
        assert!(item["binding"] == "tabby" && all(&item["systems"]).any(is_warp), "{item}");
    }
    assert_eq!(String::from_utf8(desk.read("catalogue.csv")).unwrap().matches(",tabby,").count(), 4);
    let unscaled = desk.json("weave find/fragments");
    assert!(
        all(&unscaled["items"])
            .any(|item| item["measurable"] == true && item["systems"][0]["threads_per_cm"].is_null())
    );
}

#[test]
fn two_cloths_make_two_groups() {
    let desk = Desk::new();
    let truth = find(
        &desk,
        "--fragments 12 --cloths 2 --decoration plain --as cut-outs --fragment-cm 4 --px-per-cm 80 --seed 1",
    );
    let report = desk.json("group find/fragments");
    let label =
        |one: &Value| (one["group"].as_u64(), named(&truth["fragments"], "name", &one["name"])["cloth"].as_u64());
    let labels: std::collections::BTreeSet<_> = all(&report["fragments"]).map(label).collect();
    assert!(report["groups"] == 2 && labels.len() == 2, "{labels:?}");
}

#[test]
fn a_torn_cloth_with_pieces_face_down_assembles_alike_on_any_number_of_threads() {
    let desk = Desk::new();
    let truth = find(&desk, "--fragments 6 --decoration figures --wear fresh --face-down 40% --fragment-cm 4 --seed 2");
    assert!(
        all(&truth["files"]).any(|file| file["side"] == "back")
            && all(&truth["files"]).any(|file| file["side"] == "front")
    );
    let report = desk.json("assemble find/fragments --px-per-cm 60 -o plan.png -o done.selvedge");
    let cloth_from_group = |one: &Value| {
        matrix::<3>(&named(&truth["files"], "fragment", &one["name"])["cloth_from_pixels"])
            * matrix::<3>(&one["transform"]).try_inverse().unwrap()
    };
    for one in all(&report["fragments"]) {
        let place = matrix::<3>(&one["transform"]).transform_point(&Point2::new(150.0, 150.0));
        let [own, first] = [one, &report["fragments"][0]].map(|one| cloth_from_group(one).transform_point(&place));
        assert!(one["group"] == 0 && (own - first).norm() < 0.002, "{one}");
    }
    assert_eq!(desk.json("assemble find/fragments --px-per-cm 60 --threads 1")["fragments"], report["fragments"]);
    assert_eq!(all(&desk.json("assemble done.selvedge")["joins"]).count(), all(&report["joins"]).count());
}

#[test]
fn scans_and_photographs_of_one_cloth_assemble_together_and_scans_are_written_as_they_lie() {
    let desk = Desk::new();
    find(&desk, "--fragments 6 --decoration figures --wear fresh --as mixed --fragment-cm 5 --seed 3");
    let report = desk.json("assemble find/Sample.selvedge --placed placed");
    assert!(all(&report["fragments"]).all(|one| one["group"] == 0), "{report}");
    let placed: Vec<_> =
        std::fs::read_dir(desk.path("placed")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(placed.len(), 3);
    let scanned_as_ply: Vec<_> = placed.iter().filter(|name| desk.path("find/fragments").join(name).exists()).collect();
    assert!(!scanned_as_ply.is_empty());
    for name in scanned_as_ply.into_iter().map(|name| name.display()) {
        let [flat, scanned] = ["placed", "find/fragments"].map(|folder| desk.mesh(&format!("{folder}/{name}")));
        assert!(flat.triangles == scanned.triangles && (flat.area() / scanned.area() - 1.0).abs() < 0.01);
        assert!(flat.bounds().unwrap().size().z < 1e-3 && flat.area_normal(0).z > 0.0);
    }
}

#[test]
fn a_broken_pot_is_known_for_a_solid_and_put_together() {
    let (desk, sherds) = (Desk::new(), break_object(&SolidOptions { pieces: 4, ..SolidOptions::default() }));
    sherds.iter().enumerate().for_each(|(at, sherd)| desk.write_scan(&format!("pot/{at}.ply"), sherd.scan.clone()));
    let error = |a: usize, b: usize, a_from_b: Matrix4<f64>| {
        let (truth, point) =
            (sherds[a].object_from_scan.inverse() * sherds[b].object_from_scan, sherds[b].scan.point(0));
        (a_from_b.transform_point(&point) - truth * point).norm()
    };
    let report = desk.json("assemble pot --unit m -o pot.glb -o pot.png");
    let pose = |at: usize| matrix::<4>(&named(&report["fragments"], "name", &at.to_string().into())["transform"]);
    assert!((1..sherds.len()).all(|at| error(0, at, pose(0).try_inverse().unwrap() * pose(at)) < 0.002), "{report}");
    assert!((0.1..0.25).contains(&desk.mesh("pot.glb").bounds().unwrap().size().max()));

    let whole = break_object(&SolidOptions { pieces: 1, ..SolidOptions::default() }).remove(0);
    desk.write_scan("whole.ply", whole.scan.clone());
    assert_eq!(all(&desk.json("assemble pot --onto whole.ply --placed placed")["on_reference"]).count(), sherds.len());
    let (tree, placed) = (selvedge_geometry::SurfaceTree::new(&whole.scan).unwrap(), desk.mesh("placed/1.ply"));
    let off = |point: nalgebra::Point3<f32>| (tree.nearest(&point).point - point).norm();
    assert!(
        10 * placed.points().filter(|point| off((point - whole.scan.origin).cast()) < 0.001).count()
            > 7 * placed.positions.len()
    );

    let [a, b] = ["a", "b"].map(|key| report["joins"][0][key].as_str().unwrap().parse::<usize>().unwrap());
    let seated = desk.json(&format!("align --join pot/{b}.ply pot/{a}.ply -o seated.ply"));
    assert!(seated["confident"] == true && error(a, b, matrix::<4>(&seated["transform"])) < 0.002, "{seated}");
    assert!(
        (desk.mesh("seated.ply").point(0)
            - matrix::<4>(&seated["transform"]).transform_point(&sherds[b].scan.point(0)))
        .norm()
            < 1e-6
    );
}
