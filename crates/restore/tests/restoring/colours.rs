use nalgebra::Vector2;
use selvedge_imaging::{Mask, Picture};
use selvedge_restore::{Dyeing, Hues, palette, recolour};

use crate::{NEVER, error_within, noise};

const SIDE: u32 = 200;
const DYES: [[f64; 3]; 3] = [[200.0, 180.0, 140.0], [150.0, 50.0, 40.0], [50.0, 70.0, 120.0]];

/// Stripes of the three dyes, the last two so many pixels wide, on threads of varying shade.
fn cloth(seed: u64, dyes: [[f64; 3]; 3], widths: [u32; 2]) -> Picture {
    Picture::from_fn(SIDE, SIDE, |x, y| {
        let dye = dyes[if x < widths[0] { 1 } else { 2 * usize::from(x >= SIDE - widths[1]) }];
        dye.map(|level| (level * (1.0 + 0.15 * noise(seed, Vector2::new(x, y).cast() / 3.0, NEVER))) as u8).into()
    })
}

#[test]
fn fading_is_undone_though_the_fragments_show_different_parts_of_the_design() {
    let all = Mask::full(SIDE, SIDE);
    let better = Hues::of(&cloth(1, DYES, [60, 50]), &all);
    for (fading, widths) in [(0.0, [20, 130]), (0.3, [15, 15]), (0.55, [120, 30]), (0.4, [70, 0])] {
        let truth = cloth(2, DYES, widths);
        let mut faded = truth.clone();
        for pixel in faded.pixels_mut() {
            pixel.0 =
                [0, 1, 2].map(|at| (f64::from(pixel[at]) * (1.0 - fading) + [110.0, 85.0, 60.0][at] * fading) as u8);
        }
        Hues::of(&faded, &all).evened_to(&better).unwrap().apply(&mut faded, &all);
        assert!(error_within(&all, &faded, &truth) < 5.0, "{fading}: {}", error_within(&all, &faded, &truth));
    }
}

#[test]
fn another_cloth_is_not_evened_out() {
    let (all, others) = (Mask::full(SIDE, SIDE), [[40.0, 170.0, 60.0], [210.0, 60.0, 200.0], [220.0, 210.0, 30.0]]);
    assert_eq!(Hues::of(&cloth(2, others, [60, 60]), &all).evened_to(&Hues::of(&cloth(1, DYES, [60, 50]), &all)), None);
}

#[test]
fn one_dye_is_changed_with_its_shading_and_the_others_stay() {
    let (mut picture, all, green) = (cloth(1, DYES, [60, 30]), Mask::full(SIDE, SIDE), [60.0, 140.0, 70.0]);
    let swatches = palette(&picture, &all, None);
    assert_eq!(swatches.iter().map(|swatch| (10.0 * swatch.share + 0.25) as u32).collect::<Vec<_>>(), [5, 3, 1]);
    let to = [None, Some(green.map(|level| level as u8)), None];
    let dyeings: Vec<_> = swatches.iter().zip(to).map(|(swatch, to)| Dyeing { from: swatch.colour, to }).collect();
    recolour(&mut picture, &all, &dyeings);
    assert!(error_within(&all, &picture, &cloth(1, [DYES[0], green, DYES[2]], [60, 30])) < 2.0);
}

#[test]
fn a_flat_or_empty_cloth_has_one_colour_or_none() {
    let (grey, all, none) = (Picture::from_pixel(9, 9, [90; 3].into()), Mask::full(9, 9), Mask::empty(9, 9));
    assert_eq!(
        [palette(&grey, &all, None).len(), palette(&grey, &all, Some(4)).len(), palette(&grey, &none, None).len()],
        [1, 1, 0]
    );
    let mut darker = Picture::from_pixel(9, 9, [70; 3].into());
    Hues::of(&darker, &all).evened_to(&Hues::of(&grey, &all)).unwrap().apply(&mut darker, &all);
    assert_eq!(darker, grey);
    assert_eq!(Hues::of(&grey, &none).evened_to(&Hues::of(&grey, &all)), None);
}
