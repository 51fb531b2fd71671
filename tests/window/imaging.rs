#[path = "../command_line/imaging_files.rs"]
mod files;

use selvedge_project::records::{Cube, Fragment, StainRemoval};

use crate::driver::Window;
use crate::first;

#[test]
#[ignore = "needs a display"]
fn a_set_is_relit_and_a_cube_cleaned_and_labelled() {
    let folder = tempfile::tempdir().unwrap();
    files::write_set(&folder.path().join("hem"));
    files::write_cube(folder.path());
    let mut window = Window::open(&[folder.path()]);
    window.click("hem");
    window.click("Imaging");
    window.click_at("Dome of lights", [0.5, 0.2]);
    window.click("Export this picture…");
    let relit = window.home.path().join("relit.png");
    window.choose(&relit);
    window.find("Exported*");
    assert!(String::from_utf8_lossy(&std::fs::read(relit).unwrap()).contains("Relit from 9"));

    window.click("cuff");
    window.click("Stains");
    window.click("Brush the stain");
    window.drag("Cube", &[[0.45, 0.55], [0.55, 0.55]]);
    window.saved("the mark", |project| first(project, |cube: &Cube| cube.stains.len() == 1));
    window.click("Subtract its spectrum");
    window.saved("the cleaning", |project| {
        first(project, |cube: &Cube| cube.cleaning == Some(StainRemoval::Subtracting))
    });
    window.press("ctrl+z");
    window.saved("it undone", |project| first(project, |cube: &Cube| cube.cleaning.is_none()));

    window.click("Fibres");
    window.click("wool");
    window.click_at("Cube", [0.8, 0.4]);
    window.click("Add to the fragment's record");
    window.saved("the fibre", |project| first(project, |fragment: &Fragment| fragment.fibre.contains("wool")));
}
