use std::f64::consts::TAU;

use nalgebra::Point3;
use selvedge_geometry::shapes;

use crate::program::{Desk, number};

#[test]
fn a_draped_garment_is_unfolded_and_draped_again() {
    let desk = Desk::new();
    let first = desk.json("drape bocksten-tunic --edge-mm 30 -o scan.obj");
    assert_eq!(desk.json("unfold scan.obj -o pattern.json")["pieces"], 5, "front, back, two sleeves and the belt");
    let again = desk.json("drape pattern.json --figure man --edge-mm 30 -o again.obj");
    assert!(again["at_rest"] == true && number(&first["vertices"]) > 1000.0);
    let [before, after] = ["scan.obj", "again.obj"].map(|name| desk.mesh(name).area());
    assert!((after / before - 1.0).abs() < 0.03, "{after} for {before}");
}

#[test]
fn seams_come_from_a_file_or_from_a_project() {
    let desk = Desk::new();
    let tube =
        |u: f64, v: f64| Point3::new(150.0 * (TAU * u.fract()).sin(), 150.0 * (TAU * u.fract()).cos(), 600.0 * v);
    desk.write_scan("skirt.ply", shapes::sheet(60, 30, tube));
    desk.write("lines.obj", "v 150 0 0\nv 150 0 300\nv 150 0 600\nv -150 0 0\nv -150 0 600\nl 1 2\nl 2 3\nl -2 -1\n");
    desk.write("lines.json", "[[[150, 0, 0], [150, 0, 600]], [[-150, 0, 0], [-150, 0, 600]]]");
    for arguments in
        ["skirt.ply --seams lines.obj -o skirt.selvedge", "skirt.ply --seams lines.json", "skirt.selvedge skirt"]
    {
        let said = desk.json(&format!("unfold {arguments} --unit mm --seams-only --up z -o skirt.json"));
        assert!(said["pieces"] == 2 && said["seams"] == 2 && number(&said["mean_strain"]) < 1e-3, "{said}");
        let pattern = String::from_utf8(desk.read("skirt.json")).unwrap();
        assert_eq!(["\"surviving\"", "\"waist\""].map(|word| pattern.matches(word).count()), [2, 2], "{pattern}");
    }
    desk.write("metres.json", "[[[0.15, 0, 0], [0.15, 0, 0.6]]]");
    desk.refuses("unfold skirt.ply --seams metres.json", &["skirt.ply", "metres 1", "own coordinates"]);
    desk.refuses("unfold skirt.ply --seams skirt.json", &["skirt.json", "list of lines"]);
    desk.refuses("unfold skirt.ply --seams lines.json -o lines.json", &["it is an input"]);
    desk.refuses("unfold skirt.ply --seams-only", &["skirt.ply", "cannot lie flat"]);
    desk.refuses("unfold skirt.ply -o unscaled.json", &["scale is unknown"]);
}

#[test]
fn a_corrected_picture_says_so() {
    let desk = Desk::new();
    let cloth = selvedge_sample::swatch(&Default::default(), &Default::default()).unwrap();
    cloth.save(desk.path("cloth.png")).unwrap();
    let said = desk.json("unfold cloth.png --straighten --shrinkage 20 -o corrected.png");
    assert!(number(&said["threads_followed"]) > 0.5 && said["warnings"].to_string().contains("not as found"), "{said}");
    let width = f64::from(image::open(desk.path("corrected.png")).unwrap().width());
    assert!((width / f64::from(cloth.width()) - 1.25).abs() < 0.05, "{width}");
}
