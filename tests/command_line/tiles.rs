//! Square tiles, and fragments on a picture of the whole.

use image::RgbImage;
use image::imageops::{self, crop_imm};
use serde_json::Value;

use crate::program::{Desk, number};

/// Overlapping discs on a gradient.
fn discs(width: u32, height: u32) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(3);
    let mut disc =
        |_| (random.u32(..width), random.u32(..height), random.u32(6..26), [(); 3].map(|()| random.u8(..150)));
    let discs: Vec<_> = (0..width * height / 350).map(&mut disc).collect();
    RgbImage::from_fn(width, height, |x, y| {
        let top = discs.iter().find(|disc| x.abs_diff(disc.0).pow(2) + y.abs_diff(disc.1).pow(2) < disc.2 * disc.2);
        top.map_or([90; 3], |disc| disc.3).map(|part| part + (50 * x / width + 50 * y / height) as u8).into()
    })
}

fn named<'a>(all: &'a Value, name: &str) -> Option<&'a Value> {
    all.as_array().unwrap().iter().find(|one| one["name"] == name)
}

fn shift(entry: &Value) -> [f64; 2] {
    [0, 1].map(|row| number(&entry["transform"][row][2]))
}

#[test]
fn tiles_are_set_edge_to_edge_and_odd_ones_are_refused_by_name() {
    let (desk, picture) = (Desk::new(), discs(192, 160));
    std::fs::create_dir(desk.path("tiles")).unwrap();
    let name = |at: u32| format!("t{}", at * 7 % 30);
    for at in 0..30 {
        let tile = crop_imm(&picture, at % 6 * 32, at / 6 * 32, 32, 32).to_image();
        tile.save(desk.path(&format!("tiles/{}.png", name(at)))).unwrap();
    }
    for arguments in ["assemble --tiles tiles -o grid.selvedge", "assemble --tiles grid.selvedge"] {
        let result = desk.json(arguments);
        let [left, top] = shift(named(&result["fragments"], "t0").unwrap());
        for at in 0..30 {
            let tile = named(&result["fragments"], &name(at)).unwrap();
            let miss =
                (shift(tile)[0] - left - f64::from(at % 6 * 32)).hypot(shift(tile)[1] - top - f64::from(at / 6 * 32));
            assert!(tile["group"] == 0 && miss < 1e-6, "{tile}");
        }
        assert_eq!((result["joins"].as_array().unwrap().len(), &result["warnings"]), (49, &Value::Array(vec![])));
    }
    discs(40, 32).save(desk.path("oblong.png")).unwrap();
    discs(40, 40).save(desk.path("large.png")).unwrap();
    desk.refuses("assemble --tiles tiles oblong.png", &["oblong.png", "square"]);
    desk.refuses("assemble --tiles tiles large.png", &["large.png", "one size"]);
}

#[test]
fn fragments_that_never_meet_are_placed_on_a_smaller_grey_photograph() {
    let (desk, picture) = (Desk::new(), discs(480, 360));
    imageops::grayscale(&imageops::thumbnail(&picture, 320, 240)).save(desk.path("old.png")).unwrap();
    let scraps = [("a", 20, 30), ("b", 300, 40), ("c", 170, 210)];
    let save = |name: &str, scrap: RgbImage| {
        let is_cloth = |x: u32, y: u32| x.abs_diff(65).pow(2) + y.abs_diff(60).pow(2) < 58 * 58;
        let pixel =
            |x, y| [scrap[(x, y)][0], scrap[(x, y)][1], scrap[(x, y)][2], 255 * u8::from(is_cloth(x, y))].into();
        image::RgbaImage::from_fn(130, 120, pixel).save(desk.path(&format!("{name}.png"))).unwrap();
    };
    scraps.iter().for_each(|&(name, x, y)| save(name, crop_imm(&picture, x, y, 130, 120).to_image()));
    save("plain", RgbImage::from_pixel(130, 120, [120; 3].into()));

    let result = desk.json("assemble a.png b.png c.png plain.png --face-up --onto old.png");
    let [left, top] = shift(named(&result["fragments"], "a").unwrap());
    for (name, x, y) in scraps {
        let (found, [x, y]) = (named(&result["on_reference"], name).unwrap(), [x, y].map(f64::from));
        let (on_picture, on_table) = (shift(found), shift(named(&result["fragments"], name).unwrap()));
        assert!(
            found["confident"] == true && (on_picture[0] - x / 1.5).hypot(on_picture[1] - y / 1.5) < 3.0,
            "{found}"
        );
        assert!((on_table[0] - left - x + 20.0).hypot(on_table[1] - top - y + 30.0) < 8.0, "{on_table:?}");
    }
    assert!(
        named(&result["on_reference"], "plain").is_none()
            && result["warnings"].to_string().contains("plain: not placed")
    );
    assert!(shift(named(&result["fragments"], "plain").unwrap())[1] - top > 320.0, "it lies on the picture");
    discs(20, 20).save(desk.path("speck.png")).unwrap();
    desk.refuses("assemble a.png b.png --onto speck.png", &["speck.png", "32 pixels"]);
}
