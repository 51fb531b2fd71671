#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod cloth;

use cloth::Cloth;
use selvedge_geometry::Progress;
use selvedge_imaging::Mask;
use selvedge_spectra::{Bands, Cleaning, Cube, Example, NoiseFraction, SpectraError, Stain, classify, true_colour};

/// In levels of sRGB, over the stain.
fn colour_error(cloth: &Cloth, cube: &Cube) -> f32 {
    let [found, truth] = [cube, &Cloth { stain: 0.0, ..*cloth }.cube()].map(|cube| true_colour(cube).unwrap());
    let stain = cloth.around_stain(1.0);
    let off =
        |at: (u32, u32)| (0..3).map(|channel| f32::from(found[at][channel].abs_diff(truth[at][channel]))).sum::<f32>();
    stain.pixels().map(off).sum::<f32>() / 3.0 / stain.area() as f32
}

fn disc(cube: &Cube, [x, y]: [u32; 2]) -> Mask {
    Mask::from_fn(cube.size().0, cube.size().1, |u, v| u.abs_diff(x).pow(2) + v.abs_diff(y).pow(2) < 25)
}

fn even(places: &[f32], value: impl Fn(f32) -> f32) -> Cube {
    let spectrum: Vec<_> = places.iter().map(|&nm| value(nm)).collect();
    Cube::new((12, 12), Bands { places: places.to_vec(), are_wavelengths: true }, spectrum.repeat(144)).unwrap()
}

#[test]
fn greys_are_grey_and_a_long_wave_reflector_is_red() {
    let fine: Vec<_> = (0..60).map(|at| 400.0 + 10.0 * at as f32).collect();
    let colour = |cube: Cube| true_colour(&cube).map(|picture| picture[(0, 0)].0);
    assert_eq!(colour(even(&fine, |_| 0.2159)), Some([128; 3]));
    assert_eq!(colour(even(&[450.0, 550.0, 650.0], |_| 1.0)), Some([255; 3]));
    let [red, green, blue] = colour(even(&fine, |nm| if nm > 595.0 { 0.7 } else { 0.05 })).unwrap();
    assert!(red > 190 && green < 80 && blue < 70, "{red} {green} {blue}");
    assert_eq!(colour(even(&fine[30..], |_| 0.5)), None);
}

#[test]
fn counts_become_reflectance_and_gaps_are_mended() {
    let bands = Bands { places: vec![1.0, 2.0, 3.0], are_wavelengths: false };
    let counts = Cube::new((2, 1), bands, vec![60.0, 110.0, f32::NAN, f32::NAN, f32::INFINITY, 5.0]).unwrap();
    assert!(!counts.is_reflectance() && counts.measured().area() == 1);
    let shares = counts.calibrated(&[110.0, 410.0, 1010.0], &[10.0; 3]).unwrap();
    assert_eq!(shares.values(), [0.5, 0.25, 0.1, 0.0, 0.0, 0.0]);
}

#[test]
fn a_planted_stain_is_dropped_with_its_component() {
    for cloth in (0..3).map(Cloth::new) {
        let (cube, progress, none) = (cloth.cube(), Progress::default(), Mask::empty(96, 72));
        let fraction = NoiseFraction::of(&cube, &cube.measured(), &progress).unwrap();
        assert!(fraction.ratios().is_sorted_by(|a, b| a >= b) && fraction.ratios()[11] < 2.0);
        // A person picks the component by eye.
        let without = |component| {
            let cleaned = Cleaning::by_dropping(&cube, (&fraction, &[component]), (&cube.measured(), &none), &progress);
            colour_error(&cloth, &cleaned.unwrap().cube)
        };
        let (before, after) = (colour_error(&cloth, &cube), (1..=4).map(without).fold(f32::MAX, f32::min));
        assert!(after < 0.3 * before, "{before} to {after}");
    }
}

#[test]
fn a_roughly_marked_stain_is_subtracted_and_the_pattern_under_it_kept() {
    for (seed, radii) in [(0, 1.3), (1, 1.05), (2, 1.6), (3, 0.95)] {
        let (cloth, progress) = (Cloth::new(seed), Progress::default());
        let (cube, marked) = (cloth.cube(), cloth.around_stain(radii));
        let stain = Stain::find(&cube, &cube.measured(), &marked, &progress).unwrap();
        let cleaned = Cleaning::by_subtracting(&cube, &stain, &progress).unwrap();
        let (before, after) = (colour_error(&cloth, &cube), colour_error(&cloth, &cleaned.cube));
        assert!(after < 0.05 * before, "{before} to {after}");
        assert_eq!(cleaned.changed.without(&marked).area(), 0);
        assert!(cleaned.changed.inverted().pixels().all(|(x, y)| cleaned.cube.spectrum(x, y) == cube.spectrum(x, y)));
    }
}

#[test]
fn blending_rebuilds_what_the_clean_bands_show() {
    for seed in 0..3 {
        let (cloth, progress) = (Cloth { dye_tail: 0.25, stain: 6.0, ..Cloth::new(seed) }, Progress::default());
        let cube = cloth.cube();
        let stain = Stain::find(&cube, &cube.measured(), &cloth.around_stain(1.2), &progress).unwrap();
        assert!(!stain.clean_bands()[10] && stain.clean_bands()[60]);
        for range in [None, Some([1300.0, 2400.0])] {
            let cleaned = Cleaning::by_blending(&cube, &stain, range, &progress).unwrap();
            assert!(!cleaned.loses_pattern);
            let (before, after) = (colour_error(&cloth, &cube), colour_error(&cloth, &cleaned.cube));
            assert!(after < 0.05 * before, "{before} to {after}");
        }
        assert_eq!(
            Cleaning::by_blending(&cube, &stain, Some([1.0, 2.0]), &progress).err(),
            Some(SpectraError::BadRange)
        );
    }
}

#[test]
fn blending_says_when_the_clean_bands_do_not_show_the_pattern() {
    let (cloth, progress) = (Cloth::new(0), Progress::default());
    let cube = cloth.cube();
    let stain = Stain::find(&cube, &cube.measured(), &cloth.around_stain(1.2), &progress).unwrap();
    assert!(Cleaning::by_blending(&cube, &stain, None, &progress).unwrap().loses_pattern);
}

#[test]
fn clean_cloth_that_is_marked_is_not_taken_for_a_stain() {
    for seed in 0..3 {
        let cloth = Cloth { stain: 0.0, ..Cloth::new(seed) };
        let found =
            Stain::find(&cloth.cube(), &cloth.cube().measured(), &cloth.around_stain(1.0), &Progress::default());
        assert_eq!(found.err(), Some(SpectraError::NoStain));
    }
}

#[test]
fn planted_fibres_are_named_through_dye_and_stain_and_an_unlabelled_one_is_unknown() {
    for seed in 0..3 {
        // The labels come from another cloth, under another camera.
        let reference = Cloth { bands: 170, range_nm: [950.0, 2450.0], ..Cloth::new(seed + 10) }.cube();
        let examples =
            [(0, 12), (1, 48)].map(|(fibre, x)| Example::of(&reference, &disc(&reference, [x, 8]), fibre).unwrap());
        let cloth = Cloth { noise: 0.01, ..Cloth::new(seed) };
        let cube = cloth.cube();
        let found = classify(&cube, &cube.measured(), &examples, &Progress::default()).unwrap();
        let share = |planted: u8, named: Option<u8>| {
            let own = (0..).zip(&found.pixels).filter(|(at, _)| cloth.fibre(at % 96) == planted);
            own.filter(|(_, fibre)| **fibre == named).count() as f32 / (32.0 * 72.0)
        };
        let shares = [share(0, Some(0)), share(1, Some(1)), share(2, None)];
        assert!(shares.iter().all(|&share| share > 0.92) && share(0, Some(1)) + share(1, Some(0)) == 0.0, "{shares:?}");
        assert!(!found.goes_by_colour && found.confused.is_empty());
    }
}

#[test]
fn one_fibre_under_two_names_is_reported() {
    let cube = Cloth::new(4).cube();
    let examples = [(0, 8), (1, 60)].map(|(fibre, y)| Example::of(&cube, &disc(&cube, [12, y]), fibre).unwrap());
    let found = classify(&cube, &cube.measured(), &examples, &Progress::default()).unwrap();
    assert!(found.confused == [[0, 1]] && found.pixels.iter().all(Option::is_none));
}

#[test]
fn featureless_and_tiny_cubes_are_refused() {
    let (progress, flat) = (Progress::default(), even(&[500.0, 600.0], |_| 0.4));
    assert_eq!(NoiseFraction::of(&flat, &flat.measured(), &progress).err(), Some(SpectraError::Even));
    assert_eq!(NoiseFraction::of(&flat, &Mask::empty(12, 12), &progress).err(), Some(SpectraError::TooLittle("cloth")));
    assert_eq!(
        Stain::find(&flat, &flat.measured(), &disc(&flat, [2, 2]), &progress).err(),
        Some(SpectraError::NoStain)
    );
    let example = Example::of(&flat, &flat.measured(), 0).unwrap();
    assert_eq!(classify(&flat, &flat.measured(), &[example], &progress).err(), Some(SpectraError::TooFewBands));
    assert_eq!(Cube::new((1, 1), flat.bands().clone(), vec![0.0, f32::NAN]), Err(SpectraError::Blank));
}
