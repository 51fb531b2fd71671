use std::collections::BTreeSet;

use image::{GrayImage, RgbImage};

use crate::program::{Desk, number};

const SIDE: u32 = 200;

fn is_lost(x: u32, y: u32) -> bool {
    (80..125).contains(&x) && (70..110).contains(&y)
}

fn cloth() -> RgbImage {
    RgbImage::from_fn(SIDE, SIDE, |x, y| if x % 30 + y % 40 / 2 < 18 { [150, 50, 40] } else { [200, 180, 140] }.into())
}

fn desk() -> Desk {
    let (desk, mut damaged) = (Desk::new(), cloth());
    damaged.enumerate_pixels_mut().filter(|(x, y, _)| is_lost(*x, *y)).for_each(|(.., pixel)| pixel.0 = [0; 3]);
    damaged.save(desk.path("cloth.png")).unwrap();
    GrayImage::from_fn(SIDE, SIDE, |x, y| [255 * u8::from(is_lost(x, y))].into()).save(desk.path("mask.png")).unwrap();
    desk
}

#[test]
fn a_masked_loss_is_filled_and_a_companion_says_which_pixels_are_not_evidence() {
    let (desk, truth) = (desk(), cloth());
    let report = desk.json("restore cloth.png --mask mask.png -o out.png -o kept.selvedge");
    let fragment = &report["fragments"][0];
    assert_eq!([number(&fragment["inferred_px"]), number(&fragment["conjectured_px"])], [1800.0, 0.0]);
    let (out, evidence) = (desk.picture("out.png").into_rgba8(), desk.picture("out-evidence.png").into_rgba8());
    for (x, y, pixel) in truth.enumerate_pixels() {
        assert!((0..3).all(|at| out[(x, y)][at].abs_diff(pixel[at]) <= if is_lost(x, y) { 12 } else { 0 }));
        assert_eq!(evidence[(x, y)].0 == [230, 159, 0, 255], is_lost(x, y));
    }
    desk.json("restore kept.selvedge --fill none -o again.png");
    assert!(desk.picture("again.png").into_rgba8() == out);
    let guessed = desk.json("restore cloth.png --mask mask.png --no-repeat");
    assert_eq!(number(&guessed["fragments"][0]["conjectured_px"]), 1800.0);
}

#[test]
fn a_restored_picture_comes_back_in_without_its_fills_or_not_at_all() {
    let desk = desk();
    for name in ["out.png", "out.tif"] {
        desk.json(&format!("restore cloth.png --mask mask.png -o {name}"));
        let report = desk.json(&format!("restore {name} --fill none"));
        assert_eq!(number(&report["fragments"][0]["surviving_px"]), f64::from(SIDE * SIDE - 1800));
    }
    desk.refuses("weave out-evidence.png", &["out-evidence.png", "no photograph"]);
    std::fs::remove_file(desk.path("out-evidence.png")).unwrap();
    desk.refuses("weave out.png", &["out.png", "filled", "out-evidence.png"]);
}

#[test]
fn fragments_are_evened_out_and_dyed_together() {
    let desk = Desk::new();
    for (name, fading) in [("fresh.png", 1), ("faded.png", 2)] {
        let mut cut_out = image::DynamicImage::from(cloth()).into_rgba8();
        cut_out
            .pixels_mut()
            .for_each(|pixel| pixel.0[..3].iter_mut().for_each(|level| *level = *level / fading + 40 * (fading - 1)));
        cut_out[(0, 0)][3] = 0;
        cut_out.save(desk.path(name)).unwrap();
    }
    let report = desk.json("restore faded.png fresh.png --even --colours=2 --dye 2=woad --into done");
    assert_eq!([&report["fragments"][0]["evened"]["like"], &report["colours"][1]["dye"]], ["fresh", "woad"]);
    for name in ["done/faded-restored.png", "done/fresh-restored.png"] {
        let dyed = desk.picture(name).into_rgba8()[(33, 43)];
        assert!(dyed.0.iter().zip([70, 104, 156]).all(|(level, woad)| level.abs_diff(woad) < 12), "{dyed:?}");
    }
    desk.refuses("restore faded.png fresh.png -o one.png", &["one.png", "--only"]);
    desk.refuses("restore fresh.png --dye 9=woad", &["fresh", "--colours"]);
}

#[test]
fn what_cannot_be_restored_is_refused_by_name() {
    let desk = desk();
    GrayImage::new(9, 9).save(desk.path("small.png")).unwrap();
    GrayImage::from_pixel(SIDE, SIDE, [255].into()).save(desk.path("all.png")).unwrap();
    desk.refuses("restore cloth.png --mask small.png -o out.png", &["small.png", "9 × 9", "200 × 200"]);
    desk.refuses("restore cloth.png --mask all.png -o out.png", &["all.png", "nothing to fill from"]);
    desk.refuses("restore cloth.png --mask mask.png -o mask.png", &["mask.png", "input"]);
    desk.refuses("restore cloth.png --mask mask.png -o out.glb", &["out.glb", ".png"]);
    desk.refuses("restore cloth.png --mask mask.png --repeat 30,0,60,0", &["cloth", "different directions"]);
    desk.refuses("restore cloth.png --carry front", &["cloth.png", "no garment"]);
    assert!(!desk.path("out.png").exists());
}

#[test]
fn pictures_whose_names_differ_only_in_case_get_files_of_their_own() {
    let desk = desk();
    desk.write("other/CLOTH.png", desk.read("mask.png"));
    let outputs = &desk.json("restore cloth.png other/CLOTH.png --fill none --into done")["outputs"];
    let names: BTreeSet<_> = outputs.as_array().unwrap().iter().map(|name| name.to_string().to_lowercase()).collect();
    assert_eq!(names.len(), 4, "{outputs}");
}
