use nalgebra::{Point2, Vector2, matrix};
use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::{Mask, Picture};
use selvedge_restore::{FillError, FillOptions, Filled, Guidance, fill, regularity};

use crate::{NEVER, dyed, error_within, noise, repeating, round_hole, unrepeating};

const SIDE: u32 = 300;

/// The loss is blacked out first, so that nothing can be read from it.
fn filled_with(picture: &Picture, lost: &Mask, guidance: &Guidance, options: &FillOptions) -> Filled {
    let mut damaged = picture.clone();
    lost.pixels().for_each(|at| damaged[at].0 = [0; 3]);
    fill(&damaged, (&Mask::full(lost.width(), lost.height()), lost), guidance, options, &Progress::default()).unwrap()
}

fn filled(picture: &Picture, lost: &Mask) -> Filled {
    filled_with(picture, lost, &Guidance::default(), &FillOptions::default())
}

#[test]
fn a_loss_in_a_wandering_repeat_is_inferred_closely() {
    for (seed, steps) in [(1, matrix![61.0, 0.0; 0.0, 74.0]), (2, matrix![55.3, -21.0; 30.6, 66.2])] {
        let (picture, lost) = (repeating(seed, SIDE, &steps, 2.0), round_hole(SIDE, [140.0, 170.0], 45.0));
        let result = filled(&picture, &lost);
        assert_eq!(result.inferred, lost);
        assert!(
            error_within(&lost, &picture, &result.picture) < 7.0,
            "{}",
            error_within(&lost, &picture, &result.picture)
        );
        let found = result.regularity.lattice.unwrap().steps;
        assert!((found[0].perp(&found[1]).abs() / steps.determinant() - 1.0).abs() < 0.04, "{found:?}");
    }
}

#[test]
fn a_mirrored_figure_is_completed_from_its_other_half_at_any_angle() {
    for angle in [90.0_f64, 27.0] {
        let along = Vector2::new(angle.to_radians().cos(), angle.to_radians().sin());
        let picture = Picture::from_fn(SIDE, SIDE, |x, y| {
            let at = Vector2::new(x, y).cast::<f64>().add_scalar(-150.0);
            dyed(5, Vector2::new(at.dot(&along), at.perp(&along).abs()) / 7.0, NEVER).into()
        });
        let lost = round_hole(SIDE, [150.0 + 70.0 * along.y, 150.0 - 70.0 * along.x], 30.0);
        let result = filled(&picture, &lost);
        assert!(result.inferred == lost && error_within(&lost, &picture, &result.picture) < 7.0);
        let [mirror] = result.regularity.mirrors[..] else { panic!("{:?}", result.regularity) };
        assert!(
            (mirror.angle_deg - angle).abs() < 1.0
                && (mirror.through - Point2::new(150.0, 150.0)).perp(&along).abs() < 3.0
        );
    }
}

#[test]
fn a_figure_that_comes_only_once_more_is_still_found() {
    let mut picture = unrepeating(6, SIDE);
    round_hole(SIDE, [60.0, 70.0], 44.0).pixels().for_each(|(x, y)| picture[(x + 171, y + 133)] = picture[(x, y)]);
    let lost = round_hole(SIDE, [231.0, 203.0], 12.0);
    let result = filled(&picture, &lost);
    assert!(result.inferred == lost && error_within(&lost, &picture, &result.picture) < 4.0);
}

#[test]
fn nothing_is_inferred_where_nothing_repeats() {
    for seed in 10..14 {
        let (picture, lost) = (unrepeating(seed, SIDE), round_hole(SIDE, [120.0, 150.0], 40.0));
        let result = filled(&picture, &lost);
        assert_eq!((&result.conjectured, result.regularity), (&lost, Default::default()));
        let roughness = |picture: &Picture| {
            lost.pixels().map(|(x, y)| f64::from(picture[(x, y)][0].abs_diff(picture[(x + 1, y)][0]))).sum::<f64>()
        };
        assert!((0.65..1.35).contains(&(roughness(&result.picture) / roughness(&picture))));
        let cautious = filled_with(
            &picture,
            &lost,
            &Guidance::default(),
            &FillOptions { conjectures: false, ..Default::default() },
        );
        assert_eq!(cautious.inferred.area() + cautious.conjectured.area(), 0);
    }
}

#[test]
fn a_repeat_is_not_copied_into_a_panel_of_something_else() {
    let (mut picture, panel) = (repeating(7, SIDE, &matrix![50.0, 0.0; 0.0, 50.0], 0.0), unrepeating(8, SIDE));
    round_hole(SIDE, [210.0, 200.0], 75.0).pixels().for_each(|at| picture[at] = panel[at]);
    let (in_panel, in_repeat) = (round_hole(SIDE, [210.0, 200.0], 25.0), round_hole(SIDE, [60.0, 70.0], 25.0));
    let result = filled(&picture, &in_panel.union(&in_repeat));
    assert_eq!((result.inferred, result.conjectured), (in_repeat, in_panel));
}

/// A dark stripe on a pale, rough ground.
fn striped(middle: impl Fn(f64) -> f64 + Sync) -> (Picture, Mask) {
    let stripe = Mask::from_fn(SIDE, SIDE, |x, y| (f64::from(y) - middle(x.into())).abs() < 3.0);
    let level = |x, y| if stripe.contains(x, y) { 50.0 } else { 190.0 } + 12.0 * noise(9, Vector2::new(x, y).cast() / 1.5, NEVER);
    (Picture::from_fn(SIDE, SIDE, |x, y| [level(x, y) as u8; 3].into()), stripe)
}

#[test]
fn a_straight_stripe_is_found_and_carried_through() {
    let ((picture, stripe), lost) = (striped(|x| 100.0 + 0.31 * x), round_hole(SIDE, [150.0, 146.0], 48.0));
    let result =
        filled_with(&picture, &lost, &Guidance::default(), &FillOptions { uses_repeat: false, ..Default::default() });
    assert!(!result.lines.is_empty() && result.conjectured == lost);
    assert!(error_within(&stripe.eroded(1).intersection(&lost), &picture, &result.picture) < 30.0);
}

#[test]
fn a_drawn_line_takes_a_stripe_where_nothing_else_would() {
    let middle = |x: f64| 160.0 - 28.0 * (-((x - 150.0) / 22.0).powi(2)).exp();
    let ((picture, stripe), lost) = (striped(middle), round_hole(SIDE, [150.0, 150.0], 55.0));
    let line = (4..56).map(|step| f64::from(5 * step)).map(|x| Point2::new(x, middle(x))).collect();
    let options = FillOptions { uses_repeat: false, ..Default::default() };
    let error = |lines| {
        let result = filled_with(&picture, &lost, &Guidance { lines, ..Default::default() }, &options);
        error_within(&stripe.eroded(1).intersection(&lost), &picture, &result.picture)
    };
    assert!(error(vec![line]) < 25.0 && error(Vec::new()) > 70.0);
}

#[test]
fn whatever_the_shapes_every_loss_is_filled_and_nothing_else_changes() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (width, height, grain) = (random.u32(1..70), random.u32(1..70), [0.7, 4.0, 15.0][random.usize(..3)]);
        let blots = |seed, level| {
            Mask::from_fn(width, height, |x, y| noise(seed, Vector2::new(x, y).cast() / grain, NEVER) > level)
        };
        let (cloth, lost) = (blots(seed, random.f64() - 1.2), blots(seed + 100, random.f64() * 1.4 - 0.6));
        let picture = Picture::from_fn(width, height, |x, y| {
            dyed(seed, Vector2::new(x, y).cast() / 2.0, 1 + seed as i64 % 9).into()
        });
        let mut place = || Point2::new(random.f64(), random.f64()) * 120.0 - Vector2::repeat(25.0);
        let lines = vec![vec![place(), place(), place()], vec![place(), Point2::new(f64::NAN, 1e300)], Vec::new()];
        let guidance = Guidance { lines, steps: vec![place().coords; seed as usize % 3] };
        match fill(&picture, (&cloth, &lost), &guidance, &FillOptions::default(), &Progress::default()) {
            Ok(result) => {
                assert_eq!(result.inferred.union(&result.conjectured), lost);
                assert!(lost.inverted().pixels().all(|at| result.picture[at] == picture[at]));
            }
            Err(error) => assert_eq!((error, cloth.without(&lost).area()), (FillError::NothingSurvives, 0)),
        }
    }
}

#[test]
fn the_backdrop_is_neither_copied_nor_read() {
    let (cloth, lost) = (round_hole(SIDE, [150.0, 150.0], 120.0), round_hole(SIDE, [250.0, 150.0], 35.0));
    let on = |backdrop: [u8; 3]| {
        let mut picture = unrepeating(3, SIDE);
        cloth.inverted().pixels().for_each(|at| picture[at].0 = backdrop);
        assert_eq!(regularity(&picture, &cloth), Default::default());
        fill(&picture, (&cloth, &lost), &Guidance::default(), &FillOptions::default(), &Progress::default())
            .unwrap()
            .picture
    };
    assert_eq!(error_within(&lost, &on([255; 3]), &on([0, 255, 0])), 0.0);
}

#[test]
fn the_thread_count_changes_nothing_and_a_fill_can_be_cancelled() {
    let (mut picture, panel) = (repeating(7, SIDE, &matrix![50.0, 0.0; 0.0, 50.0], 1.0), unrepeating(8, SIDE));
    round_hole(SIDE, [240.0, 200.0], 110.0).pixels().for_each(|at| picture[at] = panel[at]);
    let lost = round_hole(SIDE, [140.0, 150.0], 70.0);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| filled(&picture, &lost))
    };
    assert!(on(1) == on(3));
    let progress = Progress::default();
    progress.cancel();
    let cancelled = fill(&picture, (&lost.inverted(), &lost), &Guidance::default(), &FillOptions::default(), &progress);
    assert_eq!(cancelled.err(), Some(FillError::Cancelled(Cancelled)));
}
