//! Labelled finds.

use nalgebra::Point2;
use selvedge_formats::photo;
use selvedge_imaging::Picture;
use selvedge_project::Project;
use selvedge_project::records::Capture;
use serde_json::Value;

use crate::program::{Desk, matrix, number};

fn all<'a>(truth: &'a Value, key: &str) -> &'a [Value] {
    truth[key].as_array().unwrap()
}

#[test]
fn a_mixed_find_is_as_ordered_and_its_project_has_the_true_scales() {
    let desk = Desk::new();
    let order =
        "--fragments 10 --cloths 2 --binding twill-2/2 --threads-per-cm 9 --missing 20% --as mixed --fragment-cm 4";
    desk.json(&format!("sample find {order}"));
    let truth = desk.truth("find");
    assert_eq!(["cloths", "fragments", "files"].map(|key| all(&truth, key).len()), [2, 10, 10]);
    for weave in all(&truth, "cloths").iter().map(|cloth| &cloth["weave"]) {
        assert!(weave["binding"] == "twill 2/2" && weave["warp"]["threads_per_cm"] == 9.0);
    }
    let cloth_of = |name: &Value| &all(&truth, "fragments").iter().find(|one| one["name"] == *name).unwrap()["cloth"];
    assert!(all(&truth, "joins").len() >= 6);
    assert!(all(&truth, "joins").iter().all(|join| cloth_of(&join["a"]) == cloth_of(&join["b"])));

    let project = Project::open(&desk.path("find/Sample.selvedge")).unwrap();
    assert_eq!(project.snapshot().all::<Capture>().count(), 10);
    for (_, capture) in project.snapshot().all::<Capture>() {
        let file = all(&truth, "files").iter().find(|file| file["fragment"] == capture.name).unwrap();
        let units_a_metre = file["units_a_metre"].as_f64().unwrap_or_else(|| 100.0 * number(&file["px_per_cm"]));
        assert!((capture.scale.unwrap().metres_per_unit * units_a_metre - 1.0).abs() < 1e-9, "{file}");
    }
}

#[test]
fn the_pieces_of_a_picture_lie_where_the_truth_says() {
    let desk = Desk::new();
    let picture = Picture::from_fn(250, 200, |x, y| [x as u8, y as u8, 90].into());
    photo::write(&desk.path("ramp.png"), &picture, None).unwrap();
    let order = "--from ramp.png --fragments 4 --wear none --face-down 0.5 --as cut-outs --px-per-cm 10";
    desk.json(&format!("sample find {order}"));
    let mut area = 0;
    for file in all(&desk.truth("find"), "files") {
        let piece = photo::load(&desk.path(&format!("find/fragments/{}", file["file"].as_str().unwrap()))).unwrap();
        let cloth_from_pixels = matrix::<3>(&file["cloth_from_pixels"]);
        assert_eq!(cloth_from_pixels.determinant() > 0.0, file["side"] == "back");
        let mask = piece.mask.unwrap();
        area += mask.area();
        for (x, y) in mask.eroded(2).pixels() {
            let (place_mm, colour) =
                (cloth_from_pixels.transform_point(&Point2::new(x, y).cast()) * 1e3, piece.picture[(x, y)]);
            assert!((place_mm - Point2::new(colour[0].into(), 200.0 - f64::from(colour[1]))).amax() < 5.0);
        }
    }
    assert!((38_000..50_000).contains(&area), "{area}");

    desk.json(&format!("sample same {order} --threads 1"));
    desk.json(&format!("sample other {order} --seed 1"));
    assert!(desk.read("find/fragments/F1.png") == desk.read("same/fragments/F1.png"));
    assert!(desk.truth("find") == desk.truth("same") && desk.truth("find") != desk.truth("other"));
}

#[test]
fn what_is_beyond_the_limits_is_refused_and_leaves_nothing() {
    let desk = Desk::new();
    desk.refuses("sample find --fragments 0", &["fragments", "1 to 5000"]);
    desk.refuses("sample find --fragments 3 --cloths 4", &["cloths", "1 to 3"]);
    desk.refuses("sample find --missing 95%", &["missing", "0.8"]);
    desk.refuses("sample find --px-per-cm 1", &["width in pixels", "24"]);
    desk.refuses("sample find --fragments 400 --fragment-cm 45", &["megapixels", "fewer or smaller"]);
    desk.refuses("sample find --from lost.jpg", &["lost.jpg"]);
    assert_eq!(desk.run("sample find --binding knitted").status.code(), Some(2));
    assert!(!desk.path("find").exists());
}
