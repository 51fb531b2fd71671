use nalgebra::Vector3;

use crate::imaging_files as files;
use crate::program::{Desk, number};

#[test]
fn normals_come_from_a_set_and_again_from_its_project() {
    let desk = Desk::new();
    files::write_set(&desk.path("hem"));
    let report = desk.json("rti hem/assembly-files/hem.lp -o normals.png --albedo albedo.tif -o find.selvedge");
    assert!(report["items"][0]["lights"] == 12 && report["warnings"].as_array().unwrap().is_empty(), "{report}");
    for (x, y, pixel) in desk.picture("normals.png").into_rgb8().enumerate_pixels() {
        let normal = Vector3::from(pixel.0).cast::<f32>().add_scalar(-127.5);
        assert!(normal.angle(&files::normal(x, y)).to_degrees() < 1.5);
    }
    assert!(
        desk.text("normals.png").contains("not a photograph")
            && desk.text("albedo.tif").contains("Albedo, worked out from 12")
    );
    desk.refuses("rti hem/assembly-files/hem.lp -o hem/assembly-files/hem.lp", &["input"]);
    std::fs::remove_dir_all(desk.path("hem")).unwrap();
    desk.json("rti find.selvedge --normals again.png");
    assert_eq!(desk.read("again.png"), desk.read("normals.png"));
}

#[test]
fn a_folder_of_sets_and_cubes_gives_one_fragment_for_each() {
    let desk = Desk::new();
    files::write_set(&desk.path("find/hem"));
    files::write_cube(&desk.path("find"));
    let items = desk.json("info find")["items"].clone();
    assert!(items[0]["kind"] == "cube" && items[1]["kind"] == "rti" && items[2].is_null(), "{items}");
    assert_eq!(desk.json("convert find find/cuff.raw -o find.selvedge")["fragments"], 2);
    for verb in ["group", "assemble"] {
        assert_eq!(desk.json(&format!("{verb} find"))["fragments"].as_array().unwrap().len(), 2);
    }
    desk.write("find/hem/jpeg-exports/hem 3.png", "spoilt");
    desk.refuses("rti find/hem/assembly-files/hem.lp", &["hem.lp", "hem 3.png"]);
    desk.write("find/cuff.raw", [0; 10]);
    desk.refuses("spectra find/cuff.hdr", &["cuff.raw", "cut short"]);
}

#[test]
fn a_cube_is_calibrated_cleaned_and_classified() {
    let desk = Desk::new();
    files::write_cube(&desk.path(""));
    let report = desk.json(
        "spectra cuff.hdr --whole --stain 30,24,11 --blend --label linen=8,8,4 --label wool=50,8,4 -o clean.png -o clean.hdr \
         --true-colour found.png --fibres fibres.png --false-colour false.png --components all.png",
    );
    let fibres = &report["items"][0]["fibres"];
    assert!([0, 1].iter().all(|&at| number(&fibres[at]["share"]) > 0.45), "{report}");
    let is_grey = |name: &str, at| desk.picture(name).into_rgb8()[at].0.iter().all(|level| level.abs_diff(188) < 3);
    assert!(is_grey("found.png", (3, 3)) && !is_grey("found.png", (28, 24)) && is_grey("clean.png", (28, 24)));
    assert!(
        desk.text("clean.png").contains("Digitally cleaned") && desk.text("clean.hdr").contains("Digitally cleaned")
    );
    desk.refuses("spectra cuff.hdr -o cuff.hdr", &["input"]);
    desk.refuses("spectra cuff.hdr --drop 40", &["cuff", "no component 40"]);
    desk.refuses("spectra cuff.hdr --whole --stain 8,8,5 --subtract", &["does not differ"]);
    desk.refuses("spectra cuff.hdr --fibres none.png", &["label a fibre"]);
}
