use std::f64::consts::TAU;

use nalgebra::Point3;
use selvedge_formats::scan::{self, Node};
use selvedge_geometry::shapes;
use selvedge_imaging::Scan;
use selvedge_project::records::{Flattening, Garment, Mark, MarkKind, Outfit};

use crate::driver::Window;
use crate::first;

#[test]
#[ignore = "needs a display"]
fn a_seam_is_drawn_on_a_scan_and_a_garment_made_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let tube = |u: f64, v: f64| Point3::new(0.17 * (TAU * u.fract()).sin(), 0.6 * v, 0.17 * (TAU * u.fract()).cos());
    let path = folder.path().join("skirt.glb");
    scan::write(&path, &[Node::new("skirt", Scan::from(shapes::sheet(60, 30, tube)))]).unwrap();
    let mut window = Window::open(&[&path]);
    window.click("skirt");
    window.click("Unfold");
    window.click("Draw a seam");
    window.fall_idle();
    [[0.5, 0.3], [0.5, 0.7]].into_iter().for_each(|place| window.click_at("3D view", place));
    window.click("Finish");
    window.saved("the seam", |project| first(project, |mark: &Mark| mark.kind == MarkKind::Seam));
    window.click("Unfold it");
    let flattening: Flattening = window.saved("the pieces", |project| first(project, |_| true));
    assert!(flattening.sewing.is_some_and(|sewing| sewing.lines.len() == 1 && sewing.cuts > 0));
    window.click("Make a garment of it");
    let is_it = |garment: &Garment| garment.name == "skirt";
    window.saved("the garment", |project| first(project, |outfit: &Outfit| outfit.garments.iter().any(is_it)));
}
