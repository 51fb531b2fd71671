use std::f64::consts::TAU;

use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::{Mask, Picture, Texture, colour_at};
use selvedge_sample::{ClothOptions, Decoration, Swatch, swatch};
use selvedge_weave::{Description, Unreadable, likeness, measure};

use crate::{grey, measured};

fn noise(width: u32, height: u32, seed: u64) -> Picture {
    let mut random = fastrand::Rng::with_seed(seed);
    let tones = (0..width * height).flat_map(|_| [random.u8(..); 3]).collect();
    Picture::from_raw(width, height, tones).unwrap()
}

#[test]
fn felt_has_no_count_even_among_the_blocks_of_a_jpeg() {
    for seed in 0..4 {
        let source = noise(400, 400, seed);
        let octave = |x: f64, y: f64, size: f64| f64::from(colour_at(&source, [x / size, y / size].into()).unwrap()[0]);
        let felt = grey(400, |x, y| {
            [1.0, 2.3, 5.1, 11.7, 27.0].map(|size| octave(x, y, size)).iter().sum::<f64>() / (5.0 + 9.0 * seed as f64)
                + 40.0
        });
        let weave = measured(&Texture::jpeg("felt", &felt).unwrap().decode().unwrap());
        assert!(
            weave.unreadable.is_some() && weave.systems.is_empty() && weave.patches.is_empty(),
            "{:?}",
            weave.systems
        );
    }
}

#[test]
fn the_steps_of_a_smooth_shade_are_not_threads() {
    let grain = noise(300, 300, 1);
    let ramp = grey(300, |x, y| 90.0 + x / 9.0 + y / 14.0);
    assert_eq!(measured(&ramp).unreadable, Some(Unreadable::Featureless));
    let shades = [
        grey(300, |x, _| 20.0 + x / 7.0),
        grey(300, |x, y| 5.0 + (x / 9.0).floor() + (y / 14.0).floor()),
        grey(300, |x, y| 10.0 + 4.0 * (x / 11.0).floor() + 4.0 * (y / 13.0).floor()),
        grey(300, |x, y| {
            60.0 + (x / 12.0).floor() + (y / 9.0).floor() + f64::from(grain[(x as u32, y as u32)][0] / 200)
        }),
        Texture::jpeg("ramp", &ramp).unwrap().decode().unwrap(),
    ];
    for (case, shade) in shades.iter().enumerate() {
        assert_eq!(measured(shade).systems, [], "case {case}");
    }
}

#[test]
fn enlarged_pixels_and_the_triangles_of_a_scan_are_not_threads() {
    let source = noise(120, 120, 5);
    let vertex = |u: f64, v: f64| f64::from(source[(u as u32, v as u32)][0]);
    let triangles = |u: f64, v: f64| {
        let (a, b) = (u.fract(), v.fract());
        let corner = if a + b < 1.0 { vertex(u, v) } else { vertex(u + 1.0, v + 1.0) };
        corner * (1.0 - a - b).abs() + vertex(u + 1.0, v) * a.min(1.0 - b) + vertex(u, v + 1.0) * b.min(1.0 - a)
    };
    let smooth = |u: f64, v: f64| f64::from(colour_at(&source, [u, v].into()).unwrap()[0]);
    for (case, felt) in [&vertex as &dyn Fn(f64, f64) -> f64, &smooth, &triangles].into_iter().enumerate() {
        for (cell_px, contrast, slant) in [(8.0, 0.5, 0.0), (5.3, 0.03, 0.0), (11.0, 0.3, 0.4)] {
            let shaded = |u: f64, v: f64| 30.0 + u.floor() + contrast * felt(u, v);
            let picture = grey(360, |x, y| shaded((x + slant * y) / cell_px, (y + slant * (360.0 - x)) / cell_px));
            assert_eq!(measured(&picture).systems, [], "case {case}, {cell_px} px");
        }
    }
}

#[test]
fn stripes_and_checks_of_one_hue_are_not_threads_but_an_open_weave_is() {
    let grain = noise(400, 400, 2);
    let band = |threads: f64| (0.5 + 2.5 * (TAU * threads).cos()).clamp(0.0, 1.0);
    let drawn = |mix: fn(f64, f64) -> f64| {
        measured(&grey(400, |x, y| {
            let tone = mix(band((0.6 * x + 0.8 * y) / 21.0), band((0.8 * x - 0.6 * y) / 21.0));
            70.0 + 90.0 * tone + f64::from(grain[(x as u32, y as u32)][0] / 8)
        }))
    };
    assert_eq!(drawn(|stripe, _| stripe).systems, []);
    assert_eq!(drawn(|first, second| (first + second) / 2.0).systems, []);
    assert_eq!(drawn(f64::max).systems.len(), 2);
}

#[test]
fn the_blocks_of_a_repeating_figure_are_not_a_weave() {
    let grain = noise(400, 500, 9);
    for seed in 0..6 {
        let figure = noise(60, 18, seed);
        let picture = grey(400, |x, y| {
            let tone = |column: u32| f64::from(figure[(column, y as u32 / 7 % 18)][0]);
            let is_dyed = tone(x as u32 / 7) + tone(59) / 2.0 > 190.0;
            70.0 + 60.0 * f64::from(is_dyed) + f64::from(grain[(x as u32, y as u32)][0] / 8)
        });
        assert_eq!(measured(&picture).binding, None, "seed {seed}");
    }
}

#[test]
fn a_pattern_is_not_counted_as_threads() {
    for (decoration, seed) in
        [Decoration::Painting, Decoration::Figures, Decoration::Motifs, Decoration::Stripes].into_iter().zip(0..)
    {
        let cloth = ClothOptions { weave: None, decoration, ..Default::default() };
        let picture =
            swatch(&cloth, &Swatch { seed, width: 400, height: 400, px_per_cm: 40.0, ..Default::default() }).unwrap();
        assert_eq!(measured(&picture).systems, [], "case {seed}");
    }
}

#[test]
fn ribs_are_one_system_and_dyed_stripes_are_none() {
    let grain = noise(400, 400, 7);
    let wave = |x: u32, y: u32| (TAU * (0.6 * f64::from(x) + 0.8 * f64::from(y)) / 11.0).cos();
    let tone = |x, y, sign: f64| (110.0 + 40.0 * sign * wave(x, y)) as u8 + grain[(x, y)][0] / 4;
    let ribs = measured(&Picture::from_fn(400, 400, |x, y| [tone(x, y, 1.0); 3].into()));
    assert_eq!((ribs.systems.len(), ribs.binding), (1, None));
    assert!((ribs.systems[0].spacing_px - 11.0).abs() < 0.1 && (ribs.systems[0].angle_deg - 143.1).abs() < 1.0);
    let stripes = Picture::from_fn(400, 400, |x, y| [tone(x, y, 1.0), tone(x, y, 1.0), tone(x, y, -1.0)].into());
    assert_eq!(measured(&stripes).unreadable, Some(Unreadable::NoThreads));
}

#[test]
fn odd_pictures_and_masks_are_answered() {
    assert_eq!(measured(&grey(200, |_, _| 255.0)).unreadable, Some(Unreadable::Featureless));
    assert_eq!(measured(&noise(30, 30, 0)).unreadable, Some(Unreadable::TooSmall));
    for (width, height) in [(0, 0), (0, 50), (1, 1), (3000, 1), (17, 3000), (70_000, 16), (41, 40), (129, 257)] {
        let picture = noise(width, height, 3);
        let ring = Mask::from_fn(width, height, |x, y| x.min(y) < 6 || x + 6 > width || y + 6 > height);
        for mask in
            [None, Some(Mask::empty(width, height)), Some(Mask::full(7, 5)), Some(Mask::empty(0, 0)), Some(ring)]
        {
            let weave = measure(&picture, mask.as_ref(), &Progress::default()).unwrap();
            assert!(weave.unreadable.is_some(), "{width} by {height}");
            let description = Description::of(&picture, mask.as_ref(), &weave, Some(f64::NAN));
            assert!((0.0..=1.0).contains(&likeness(&description, &description).score));
            assert_eq!(Description::from_bytes(&description.to_bytes()), Some(description));
        }
    }
}

#[test]
fn measuring_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(measure(&noise(100, 100, 0), None, &progress), Err(Cancelled));
}
