//! Cloth that was bent and shrunk in known ways.

use nalgebra::Point2;
use selvedge_geometry::Progress;
use selvedge_imaging::{Picture, colour_at};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Mark, MarkKind, Medium, Role};
use selvedge_sample::{Binding, ClothOptions, Decoration, Swatch, Weave, swatch};
use selvedge_workflow::exhibit::{self, Contents};
use selvedge_workflow::unfolding::{self, Correction};
use selvedge_workflow::{captures, flat};

use crate::bench::Bench;

fn woven(seed: u64) -> Picture {
    let cloth = ClothOptions {
        weave: Some(Weave::of(Binding::Tabby, 12.0)),
        decoration: Decoration::Plain,
        ..Default::default()
    };
    swatch(&cloth, &Swatch { seed, width: 900, height: 800, ..Swatch::default() }).unwrap()
}

/// From the buried cloth to the woven one: sheared, and bent both ways.
fn as_woven([x, y]: [f64; 2]) -> Point2<f64> {
    Point2::new(90.0 + x + 0.1 * y + 14.0 * (y / 110.0).sin(), 120.0 + y + 16.0 * (x / 130.0).cos())
}

fn corrected(bench: &mut Bench, id: Id<Capture>, correction: Correction) -> Id<Capture> {
    let unfolding::Corrected { edit, capture, .. } = unfolding::correct(&bench.work(), id, &correction).unwrap();
    bench.run(|_| Ok(edit));
    capture
}

/// How far, in degrees, threads stray from upright and level: the root mean square.
fn crookedness(bench: &Bench, id: Id<Capture>) -> f64 {
    let flat = flat::recipe(bench.snapshot(), id).unwrap().flat(&bench.work()).unwrap();
    let patches = selvedge_weave::measure(&flat.picture, Some(&flat.mask), &Progress::default()).unwrap().patches;
    let squares = patches
        .iter()
        .flat_map(|patch| &patch.systems)
        .map(|one| ((one.angle_deg + 45.0).rem_euclid(90.0) - 45.0).powi(2));
    (squares.sum::<f64>() / (2 * patches.len()) as f64).sqrt()
}

#[test]
fn straightened_cloth_has_its_woven_shape_again_and_says_that_it_is_corrected() {
    let spots: Vec<_> =
        (0..16).map(|at| [60.0 + 160.0 * f64::from(at % 4), 50.0 + 130.0 * f64::from(at / 4)]).collect();
    for seed in 1..=2 {
        let (cloth, mut bench) = (woven(seed), Bench::new());
        let buried =
            |x: u32, y: u32| colour_at(&cloth, as_woven([x.into(), y.into()])).unwrap().map(|value| value as u8).into();
        let id = bench.add_cloth("buried.png", &Picture::from_fn(600, 500, buried));
        bench.mark(id, MarkKind::StitchHoles, &spots);
        let found = bench.capture(id);
        let new = corrected(&mut bench, id, Correction { straightens: true, ..Default::default() });
        let [before, after] = [id, new].map(|id| crookedness(&bench, id));
        assert!(before > 5.0 && after < 1.0, "from {before}° to {after}°");

        let carried = &bench.snapshot().find(|mark: &Mark| mark.capture == new).unwrap().1.points;
        let astray = |places: Vec<[f64; 2]>| {
            let misses: Vec<_> =
                spots.iter().zip(places).map(|(&spot, place)| Point2::from(place) - as_woven(spot)).collect();
            let shift = misses.iter().sum::<nalgebra::Vector2<f64>>() / misses.len() as f64;
            misses.iter().map(|miss| (miss - shift).norm()).sum::<f64>() / misses.len() as f64
        };
        let [before, after] = [spots.clone(), carried.iter().map(|at| [at[0], at[1]]).collect()].map(astray);
        assert!(after < 0.3 * before, "from {before} px to {after} px");

        let capture = bench.capture(new);
        assert!(capture.role == Role::Corrected && capture.source.doubt.unwrap().contains("not as found"));
        assert_eq!((capture.scale, &bench.capture(id)), (found.scale, &found));
        bench.project.undo("").unwrap();
        assert_eq!(captures::of(bench.snapshot(), found.fragment).len(), 1);
    }
}

#[test]
fn shrinkage_is_undone_along_the_warp_that_is_named_and_never_along_a_guessed_one() {
    let mut bench = Bench::new();
    let id = bench.add_cloth("shrunk.png", &woven(3));
    let unequal = Correction { shrinkage: [0.2, 0.1], ..Default::default() };
    let refusal = unfolding::correct(&bench.work(), id, &unequal).err().unwrap().to_string();
    assert!(refusal.contains("which way the warp runs"), "{refusal}");
    for (warp, size) in [(0, [1000, 1000]), (1, [1125, 889])] {
        let new = corrected(&mut bench, id, Correction { warp: Some(warp), ..unequal });
        let Medium::Photograph { kept_size, .. } = bench.capture(new).source.medium else { panic!("not a picture") };
        assert!((0..2).all(|axis| kept_size[axis].abs_diff(size[axis]) < 6), "{kept_size:?}");
    }
    assert_eq!(bench.snapshot().all::<Capture>().count(), 2, "the second takes the place of the first");
}

#[test]
fn visitors_are_told_that_a_loose_fragment_is_shown_corrected() {
    let mut bench = Bench::new();
    let found = bench.add_cloth("shrunk.png", &woven(3));
    let new = corrected(&mut bench, found, Correction { shrinkage: [0.1, 0.1], ..Default::default() });
    for (id, is_told) in [(found, false), (new, true)] {
        let contents = Contents { captures: vec![id], set_out: true, ..Contents::default() };
        let show = exhibit::show(&bench.work(), &contents, &Default::default(), Default::default()).unwrap();
        let mut facts = show.hotspots.iter().flat_map(|hotspot| hotspot.label.facts());
        assert_eq!(facts.any(|(_, fact)| fact.contains("corrected for distortion")), is_told);
    }
}

#[test]
fn cloth_with_no_threads_to_see_is_not_straightened() {
    let mut bench = Bench::new();
    let id = bench.add_cloth("felt.png", &Picture::from_pixel(200, 200, [120, 90, 60].into()));
    let refusal = unfolding::correct(&bench.work(), id, &Correction { straightens: true, ..Default::default() });
    assert!(refusal.err().unwrap().to_string().contains("felt: its threads cannot be straightened"));
}
