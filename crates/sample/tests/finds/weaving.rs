use std::f64::consts::TAU;

use nalgebra::{Complex, Point2};
use selvedge_imaging::{Picture, colour_at};
use selvedge_sample::{Binding, ClothOptions, FindOptions, Side, Spin, Swatch, Wear, Weave, swatch};

use crate::{correlation, find};

fn woven(weave: Weave, options: Swatch) -> Picture {
    swatch(
        &ClothOptions { weave: Some(weave), ..ClothOptions::default() },
        &Swatch { width: 240, height: 240, ..options },
    )
    .unwrap()
}

fn regular(binding: Binding) -> Weave {
    Weave { irregularity: 0.0, wander: 0.0, ..Weave::of(binding, 10.0) }
}

#[test]
fn each_binding_has_its_share_of_warp_on_the_face() {
    let crossings = || (-120..120).flat_map(|warp| (-120..120).map(move |weft| (warp, weft)));
    let shares =
        Binding::ALL.map(|binding| crossings().filter(|&(warp, weft)| binding.is_warp_up(warp, weft)).count() / 960);
    assert_eq!(shares, [30, 30, 40, 30, 45, 30, 30, 48, 30]);
}

#[test]
fn threads_have_their_stated_count_and_direction() {
    for (binding, side) in Binding::ALL.into_iter().zip([Side::Front, Side::Back].into_iter().cycle()) {
        let picture = woven(regular(binding), Swatch { turn_deg: 25.0, side, ..Swatch::default() });
        let strength = |spacing_px: f64, turn_deg: f64| {
            let (sin, cos) = turn_deg.to_radians().sin_cos();
            let wave = |x, y| Complex::from_polar(1.0, TAU * (f64::from(x) * cos + f64::from(y) * sin) / spacing_px);
            picture
                .enumerate_pixels()
                .map(|(x, y, pixel)| wave(x, y) * f64::from(pixel[1]))
                .sum::<Complex<f64>>()
                .norm()
        };
        let rivals = [strength(10.4, 25.0), strength(9.6, 25.0), strength(10.0, -25.0)];
        assert!(rivals.iter().all(|rival| strength(10.0, 25.0) > 5.0 * rival), "{binding:?}");
    }
}

#[test]
fn fibres_slant_as_their_letter_does_from_either_side_and_in_either_system() {
    for (spin, side) in [Spin::Z, Spin::S].into_iter().flat_map(|spin| [(spin, Side::Front), (spin, Side::Back)]) {
        // The front of a satin is nearly all warp, and its back nearly all weft, which a quarter turn sets upright.
        let mut weave = regular(Binding::Satin5);
        (weave.warp.spin, weave.weft.spin) = (spin, spin);
        let turn_deg = if side == Side::Front { 0.0 } else { 90.0 };
        let picture = woven(weave, Swatch { px_per_cm: 240.0, side, turn_deg, ..Swatch::default() });
        let change = |rightwards: i32| -> u32 {
            let pixels = picture.enumerate_pixels().filter(|(x, y, _)| (1..239).contains(x) && *y >= 2);
            pixels
                .map(|(x, y, pixel)| {
                    u32::from(pixel[1].abs_diff(picture[(x.wrapping_add_signed(rightwards), y - 2)][1]))
                })
                .sum()
        };
        assert_eq!(change(1) < change(-1), spin == Spin::Z, "{spin:?} {side:?}");
    }
}

#[test]
fn the_same_threads_run_through_the_whole_cloth_and_no_other() {
    let weave = Weave { wander: 0.0, ..Weave::default() };
    let cloth = ClothOptions { weave: Some(weave), size_m: Some([0.08, 0.08].into()), ..ClothOptions::default() };
    let options = FindOptions { pieces: 2, cloths: vec![cloth; 2], wear: Wear::NONE, ..FindOptions::default() };
    let views: Vec<_> = find(&options).pieces.iter().map(|piece| piece.cut_out()).collect();
    let tones = |view: usize, height_m: f64| -> Vec<f64> {
        let pixels_from_cloth = views[view].cloth_from_pixels.try_inverse().unwrap();
        let tone = |x: i32, y: i32| {
            let place = Point2::new(0.015 + 1e-4 * f64::from(x), height_m + 1e-4 * f64::from(y));
            f64::from(colour_at(&views[view].picture, pixels_from_cloth.transform_point(&place)).unwrap()[1])
        };
        // The mean over one spacing leaves only what differs from thread to thread.
        (0..490).map(|x| (0..9).flat_map(|step| (0..150).map(move |y| tone(x + step, y))).sum()).collect()
    };
    let likeness = |other| correlation(&tones(0, 0.015).into_iter().zip(tones(other, 0.05)).collect::<Vec<_>>());
    assert!(likeness(0) > 0.8 && likeness(1) < 0.4, "{} {}", likeness(0), likeness(1));
}
