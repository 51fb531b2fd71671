use std::f64::consts::TAU;

use nalgebra::Point2;
use selvedge_geometry::Progress;
use selvedge_imaging::Mask;
use selvedge_sample::{self as sample, Spin};
use selvedge_weave::{Binding, Draft, TwillForm, Twist, measure};

use crate::{grey, measured, woven};

fn turn_between(a_deg: f64, b_deg: f64) -> f64 {
    ((a_deg - b_deg + 90.0).rem_euclid(180.0) - 90.0).abs()
}

/// Threads 12 pixels apart, with their centres at multiples of 12, that interlace as the draft says.
fn drawn(is_upright_on_top: impl Fn(i32, i32) -> bool) -> selvedge_imaging::Picture {
    grey(480, |x, y| {
        let [upright, level] = [x, y].map(|at| (TAU * at / 24.0).cos().abs());
        let is_upright = is_upright_on_top((x / 12.0).round() as i32, (y / 12.0).round() as i32);
        40.0 + if is_upright { 150.0 * upright + 20.0 * level } else { 150.0 * level + 20.0 * upright }
    })
}

fn repeats_as(draft: &Draft, truth: impl Fn(i32, i32) -> bool) -> bool {
    let matches = |shift: i32| {
        *draft
            == Draft::from_fn(draft.columns, draft.rows(), |x, y| truth(x as i32 + shift % 12, y as i32 + shift / 12))
    };
    (0..144).any(matches)
}

#[test]
fn every_binding_is_named_and_counted_at_any_angle() {
    use sample::Binding as Loom;
    let cases = [
        (Loom::Tabby, Binding::Tabby),
        (Loom::Basket, Binding::Basket),
        (Loom::Twill21, Binding::twill(2, 1, TwillForm::Plain)),
        (Loom::Twill22, Binding::twill(2, 2, TwillForm::Plain)),
        (Loom::Twill31, Binding::twill(3, 1, TwillForm::Plain)),
        (Loom::BrokenTwill, Binding::twill(2, 2, TwillForm::Broken)),
        (Loom::DiamondTwill, Binding::twill(2, 2, TwillForm::Diamond)),
        (Loom::Satin5, Binding::Satin { ends: 5 }),
        (Loom::Tapestry, Binding::Tapestry),
    ];
    for ((loom, binding), seed) in cases.into_iter().zip(0..) {
        let (truth, turn_deg) = (sample::Weave::of(loom, 10.0), 23.0 * seed as f64);
        let counts = [truth.weft.threads_per_cm, truth.warp.threads_per_cm];
        let px_per_cm = 8.0 * counts[0].max(counts[1]);
        let weave = measured(&woven(truth, px_per_cm, 480, turn_deg, seed));
        assert_eq!(weave.binding, Some(binding));
        for (count, angle_deg) in counts.into_iter().zip([turn_deg, turn_deg + 90.0]) {
            let system = weave.systems.iter().find(|system| turn_between(system.angle_deg, angle_deg) < 2.0).unwrap();
            assert!((system.spacing_px * count / px_per_cm - 1.0).abs() < 0.05, "{binding}: {system:?}");
            assert!((system.spacing_range_px[0]..=system.spacing_range_px[1]).contains(&system.spacing_px));
        }
    }
}

#[test]
fn a_draft_keeps_the_face_and_hand_of_its_twill() {
    for hand in [1, -1] {
        let truth = |x: i32, y: i32| (x + hand * y).rem_euclid(4) < 3;
        let weave = measured(&drawn(truth));
        assert_eq!(weave.binding, Some(Binding::twill(3, 1, TwillForm::Plain)));
        assert!(repeats_as(&weave.draft.unwrap(), truth));
    }
}

#[test]
fn a_binding_with_no_name_is_other_and_still_drawn() {
    let truth = |x: i32, y: i32| (x / 2 + y) % 2 == 0;
    let weave = measured(&drawn(truth));
    assert_eq!(weave.binding, Some(Binding::Other), "{:?}", weave.systems);
    assert!(weave.draft.is_some_and(|draft| repeats_as(&draft, truth)));
}

#[test]
fn the_grid_lies_on_the_threads_within_the_mask() {
    let mask = Mask::from_fn(480, 480, |x, y| x > 137 && y > 65);
    let weave = measure(&drawn(|x, y| (x + y) % 4 < 2), Some(&mask), &Progress::default()).unwrap();
    assert!(weave.patches.len() >= 9 && weave.coverage > 0.9);
    for patch in &weave.patches {
        assert!(mask.covers(patch.centre_px));
        for system in 0..2 {
            let threads = patch.threads(system);
            assert!((threads.len() as f64 - patch.size_px / 12.0).abs() <= 2.0);
            let miss = |at: f64| ((at + 6.0).rem_euclid(12.0) - 6.0).abs();
            assert!(threads.iter().flatten().all(|end| miss(end[system]) < 1.5));
        }
    }
}

#[test]
fn coverage_is_the_share_of_the_cloth_under_the_patches() {
    let picture = drawn(|x, y| (x + y) % 2 == 0);
    for radius in [90.0, 125.0, 170.0, 230.0] {
        let mask = Mask::from_fn(480, 480, |x, y| (f64::from(x) - 240.0).hypot(1.3 * (f64::from(y) - 240.0)) < radius);
        let weave = measure(&picture, Some(&mask), &Progress::default()).unwrap();
        let is_under = |&(x, y): &(u32, u32)| {
            let place = Point2::new(x, y).cast::<f64>();
            weave.patches.iter().any(|patch| (patch.centre_px - place).amax() <= patch.size_px / 2.0)
        };
        let share = mask.pixels().filter(is_under).count() as f64 / mask.area() as f64;
        assert!(share > 0.8 && (weave.coverage - share).abs() < 0.04, "{radius}: {} for {share}", weave.coverage);
    }
}

#[test]
fn a_fine_weft_is_counted_rightly_or_not_at_all() {
    let truth = sample::Weave::of(sample::Binding::Tapestry, 10.0);
    for (weft_px, systems) in [(2.8, 2), (2.6, 2), (1.9, 1), (1.6, 1)] {
        for seed in 0..3 {
            let px_per_cm = weft_px * truth.weft.threads_per_cm;
            let weave = measured(&woven(truth, px_per_cm, 280, 15.0 + 31.0 * seed as f64, seed));
            let mut spacings: Vec<_> = weave.systems.iter().map(|system| system.spacing_px).collect();
            spacings.sort_by(|a, b| b.total_cmp(a));
            let is_true = |(found, truth): (&f64, f64)| (found / truth - 1.0).abs() < 0.08;
            assert_eq!(spacings.len(), systems, "{weft_px}, {seed}: {spacings:?}");
            assert!(spacings.iter().zip([px_per_cm / 10.0, weft_px]).all(is_true), "{weft_px}, {seed}: {spacings:?}");
        }
    }
}

#[test]
fn faint_threads_are_counted_on_a_shade() {
    let cloth = drawn(|x, y| (x + y) % 2 == 0);
    let weave =
        measured(&grey(480, |x, y| 70.0 + x / 9.0 + y / 14.0 + f64::from(cloth[(x as u32, y as u32)][0]) / 20.0));
    assert!(weave.systems.len() == 2 && weave.systems.iter().all(|system| (system.spacing_px - 12.0).abs() < 0.1));
}

#[test]
fn patches_map_a_density_that_changes_across_a_large_picture() {
    // Upright threads from 10 pixels apart at the left to 8 at the right.
    let wave = |cycles: f64| (TAU * cycles / 2.0).cos().abs();
    let weave = measured(&grey(1200, |x, y| 60.0 + 150.0 * wave(0.1 * x + 0.0125 * x * x / 1200.0).max(wave(y / 9.0))));
    assert!(weave.coverage > 0.95);
    for patch in &weave.patches {
        assert!((patch.systems[0].spacing_px * (0.1 + 0.025 * patch.centre_px.x / 1200.0) - 1.0).abs() < 0.03);
    }
    assert!((weave.systems[0].spacing_px * 0.1125 - 1.0).abs() < 0.005);
}

#[test]
fn spin_and_diameter_are_read_only_where_they_show() {
    let mut truth = sample::Weave::of(sample::Binding::Twill22, 10.0);
    (truth.warp.spin, truth.warp.twist_deg, truth.warp.cover) = (Spin::Z, 35.0, 0.7);
    (truth.weft.spin, truth.weft.twist_deg, truth.weft.cover) = (Spin::S, 25.0, 0.85);
    let close = measured(&woven(truth, 300.0, 640, 10.0, 1));
    for (system, (yarn, twist)) in close.systems.iter().zip([(truth.warp, Twist::Z), (truth.weft, Twist::S)]) {
        let spin = system.spin.unwrap();
        assert!(spin.twist == twist && (spin.angle_deg - yarn.twist_deg).abs() < 7.0, "{spin:?}");
        assert!((system.diameter_px.unwrap() / system.spacing_px - yarn.cover).abs() < 0.13);
    }
    let far = measured(&woven(truth, 55.0, 300, 10.0, 1));
    assert_eq!(
        far.systems.iter().map(|system| (system.spin, system.diameter_px)).collect::<Vec<_>>(),
        [(None, None); 2]
    );
}

#[test]
fn the_thread_count_changes_nothing() {
    let picture = woven(sample::Weave::of(sample::Binding::Twill21, 10.0), 80.0, 400, 20.0, 2);
    let on =
        |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| measured(&picture));
    assert_eq!(on(1), on(3));
}

#[test]
fn bindings_are_read_as_they_are_written() {
    assert!(Binding::COMMON.iter().all(|binding| binding.to_string().parse() == Ok(*binding)));
    assert_eq!("twill 3/2 broken".parse(), Ok(Binding::twill(3, 2, TwillForm::Broken)));
    assert!(
        ["", "twill", "twill 0/2", "satin 999", "knit", "half basket", "weft-faced twill"]
            .iter()
            .all(|text| text.parse::<Binding>().is_err())
    );
}
