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
