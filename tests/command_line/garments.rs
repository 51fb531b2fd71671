//! Patterns, draping, and the sample.

use crate::program::{Desk, number};

#[test]
fn a_template_drapes_with_its_seams_closed_and_the_same_on_one_thread() {
    let desk = Desk::new();
    let answer = desk.json("drape egyptian-tunic --edge-mm 35 --start start.obj -o hung.obj -o hung.glb");
    assert_eq!(answer["at_rest"], true);
    let (hung, start) = (desk.mesh("hung.obj"), String::from_utf8(desk.read("start.obj")).unwrap());
    assert_eq!(hung.positions.len() as f64, number(&answer["vertices"]));
    let threads: Vec<_> = start.lines().filter_map(|line| line.strip_prefix("l ")?.split_once(' ')).collect();
    let place = |number: &str| hung.point(number.parse::<usize>().unwrap() - 1);
    assert!(threads.len() > 20 && threads.iter().all(|(a, b)| place(a) == place(b)));
    assert!(desk.mesh("hung.glb").triangles.len() > hung.triangles.len());

    desk.json("drape egyptian-tunic --edge-mm 35 --threads 1 -o again.obj");
    assert!(desk.read("again.obj") == desk.read("hung.obj"));
}

#[test]
fn a_template_goes_out_as_a_pattern_and_comes_back_the_same() {
    let desk = Desk::new();
    desk.json("convert bocksten-tunic -o mine.json");
    let [template, copy] =
        ["bocksten-tunic", "mine.json"].map(|name| desk.json(&format!("info {name}"))["items"][0].clone());
    assert!(["pieces", "seams", "dimensions"].iter().all(|key| template[key] == copy[key]));
    desk.refuses("drape mine.json --set sleve=50", &["sleve"]);
    desk.refuses("drape bocksten-tonic", &["bocksten-tonic", "bocksten-tunic"]);
    desk.refuses("drape mine.json --fabric velvet", &["velvet", "linen"]);
}

#[test]
fn the_sample_registers_as_its_truth_says_and_exports_within_a_budget() {
    let desk = Desk::new();
    desk.json("sample demo");
    desk.refuses("sample demo", &["demo", "empty folder"]);
    let truth = desk.truth("demo");
    let found = desk.json("align demo/Sample.selvedge F1_pass1 F1_pass2");
    for (row, column) in (0..12).map(|at| (at / 4, at % 4)) {
        let error =
            number(&found["transform"][row][column]) - number(&truth["files"][1]["scanner_from_fragment"][row][column]);
        assert!(error.abs() < if column == 3 { 0.2 } else { 0.002 }, "{found}");
    }
    assert_eq!(desk.json("evaluate demo/Sample.selvedge")["ranking"][0]["name"], "Cross-shaped tunic");
    desk.json("convert demo/Sample.selvedge --max-triangles 30000 --max-texture 512 -o exhibit.glb");
    assert!((20_000..=30_000).contains(&desk.mesh("exhibit.glb").triangles.len()));
}
