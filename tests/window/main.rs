//! The real window, worked as a user works it. These need an X display, xdotool and zenity: see `.ci/run`.
#![cfg(feature = "workbench")]
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod driver;
mod evaluate;
mod exhibit;
mod find;
mod garment;
mod imaging;
mod laying;
mod restoring;
mod table;
mod unfolding;

use std::path::Path;

use selvedge_project::Project;
use selvedge_project::records::{Capture, Drape, Flattening, Fragment, Medium, Registration};
use selvedge_workflow::drape;

use driver::Window;

fn first<T: selvedge_project::records::Kind>(project: &Project, test: impl Fn(&T) -> bool) -> Option<T> {
    project.snapshot().find(test).map(|(_, record)| record.clone())
}

/// A practice find, as `selvedge sample` makes it with these options.
fn practice_find(options: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let made = driver::program().arg("sample").arg(folder.path()).args(options.split(' ')).output().unwrap();
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    folder
}

fn node_names(glb: &Path) -> Vec<String> {
    let bytes = std::fs::read(glb).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let header: serde_json::Value = serde_json::from_slice(&bytes[20..20 + length]).unwrap();
    header["nodes"].as_array().unwrap().iter().filter_map(|node| Some(node["name"].as_str()?.to_owned())).collect()
}

#[test]
#[ignore = "needs a display"]
fn the_sample_goes_through_the_whole_chain() {
    let mut window = Window::open(&[]);
    window.click("Open the sample");
    window.find("9 fragments");

    window.click("Garment");
    let hangs = |on_a_floor: bool| {
        move |project: &Project| {
            let drape: Drape = first(project, |_| true)?;
            (drape.made_from.floor == on_a_floor && drape.at_rest && drape::is_current(project.snapshot(), &drape))
                .then_some(())
        }
    };
    window.click("Long hems lie on a floor");
    window.saved("it draped again", hangs(true));
    window.press("ctrl+z");
    window.saved("the first drape", hangs(false));

    window.click("Evaluate");
    window.find("Cross-shaped tunic ranks first*");

    let exhibit = window.home.path().join("exhibit.glb");
    window.click("Exhibit");
    window.click("Export as glTF…");
    window.choose(&exhibit);
    window.find("Exported*");
    let names = node_names(&exhibit);
    let wanted = ["Reconstruction: Cross-shaped tunic", "Mannequin", "F1 (place inferred)", "F2 (place conjectured)"];
    assert!(wanted.into_iter().all(|name| names.iter().any(|node| node == name)), "{names:?}");

    // Its files, as they would come from a scanner.
    let files = ["F1_pass1.ply", "F1_pass2.ply", "F2.obj"]
        .map(|name| window.project_path().with_file_name("fragments").join(name));
    let kept = std::mem::replace(&mut window.home, tempfile::tempdir().unwrap());
    drop(window);
    let mut window = Window::open(&files.each_ref().map(|file| file.as_path()));
    window.click("F2");
    window.click("Lay it flat");
    let flattening: Flattening = window.saved("a flattening", |project| first(project, |_| true));
    assert!(flattening.pieces == 1 && flattening.mean_strain < 0.01, "{flattening:?}");

    window.click("F1");
    window.click("Table");
    window.click("Register scans");
    window.click("Register");
    assert!(window.saved("a registration", |project| first::<Registration>(project, |_| true)).confident);
    drop(kept);
}

#[test]
#[ignore = "needs a display"]
fn edits_and_their_undo_survive_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let (good, bad) = (folder.path().join("hem.obj"), folder.path().join("notes.obj"));
    let grid = selvedge_geometry::shapes::sheet(20, 20, |u, v| [120.0 * u, 80.0 * v, 0.0].into());
    selvedge_formats::scan::write(
        &good,
        &[selvedge_formats::scan::Node::new("hem", selvedge_imaging::Scan::from(grid))],
    )
    .unwrap();
    std::fs::write(&bad, "found in trench B").unwrap();
    let mut window = Window::open(&[]);
    window.click("Begin with files…");
    window.choose(&good);

    window.click("In millimetres (likeliest)");
    window.click("Name");
    window.press("ctrl+a");
    window.type_text("left cuff");
    // Leaving by another tab, with no Enter, must keep what was typed.
    window.click("Table");
    window.saved("the new name", |project| first(project, |fragment: &Fragment| fragment.name == "left cuff"));

    let project = window.project_path();
    window.restart(&[&project]);
    window.find("left cuff");
    window.press("ctrl+z");
    window.click("hem");
    let capture: Capture = window.saved("the scale", |project| first(project, |_| true));
    assert_eq!(capture.scale.unwrap().metres_per_unit, 0.001);

    window.click("Cut a part away");
    window.drag("3D view", &[[0.5, 0.03], [0.99, 0.03], [0.99, 0.97], [0.5, 0.97]]);
    window.saved("half of it", |project| {
        first(project, |capture: &Capture| matches!(capture.source.medium, Medium::Scan { triangles: 400, .. }))
    });

    window.fall_idle();

    window.press("ctrl+i");
    window.choose(&bad);
    window.find(&format!("Not done: {}*", bad.display()));
}
