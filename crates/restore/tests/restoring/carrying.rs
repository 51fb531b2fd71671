use nalgebra::{Matrix2, Matrix3, Vector2, matrix};
use selvedge_imaging::{Mask, Picture};
use selvedge_restore::{Laid, carry, regularity};

use crate::{error_within, repeating_at, round_hole, unrepeating};

const STEPS: Matrix2<f64> = matrix![48.0, 0.0; 0.0, 60.0];
const WHOLE: u32 = 600;

/// A square of the whole cloth, as it would be photographed.
fn cut(whole_from_own: &Matrix3<f64>, side: u32) -> Picture {
    Picture::from_fn(side, side, |x, y| {
        repeating_at(4, &STEPS, (whole_from_own * Vector2::new(x, y).cast().push(1.0)).xy()).into()
    })
}

#[test]
fn the_repeat_of_one_fragment_gives_the_whole_cloth_and_meets_another_in_phase() {
    let first = Matrix3::new_rotation(0.4).prepend_scaling(0.7).append_translation(&Vector2::new(90.0, 20.0));
    let (picture, cloth) =
        (cut(&first, 260), round_hole(260, [130.0; 2], 128.0).without(&round_hole(260, [140.0; 2], 25.0)));
    let steps = regularity(&picture, &cloth).lattice.unwrap().steps.try_into().unwrap();
    let source = || Laid { picture: &picture, cloth: &cloth, whole_from_own: first };
    let alone = carry(&source(), steps, &[source()], (WHOLE, WHOLE)).unwrap();
    let error = error_within(&Mask::full(WHOLE, WHOLE), &alone.picture, &cut(&Matrix3::identity(), WHOLE));
    assert!(alone.is_seen && error < 12.0, "{error}");

    // The second is laid a third of a repeat from where it belongs, and is too small to show a repeat of its own.
    let at = |x| Matrix3::new_translation(&Vector2::new(x, 450.0));
    let (small, all) = (cut(&at(440.0), 70), Mask::full(70, 70));
    let second = Laid { picture: &small, cloth: &all, whole_from_own: at(456.0) };
    let both = carry(&source(), steps, &[source(), second], (WHOLE, WHOLE)).unwrap().picture;
    assert!(error_within(&all, &small, &Picture::from_fn(70, 70, |x, y| both[(x + 456, y + 450)])) < 12.0);
    assert!(error_within(&round_hole(WHOLE, [140.0; 2], 60.0), &both, &alone.picture) < 3.0);
}

#[test]
fn a_repeat_is_not_carried_against_the_evidence() {
    let (picture, other, all) = (cut(&Matrix3::identity(), 200), unrepeating(1, 200), Mask::full(200, 200));
    let laid = |picture| Laid { picture, cloth: &all, whole_from_own: Matrix3::identity() };
    let steps = [STEPS.column(0).into(), STEPS.column(1).into()];
    assert!(!carry(&laid(&picture), steps, &[], (50, 50)).unwrap().is_seen);
    assert!(carry(&laid(&picture), steps, &[laid(&other)], (50, 50)).is_none());
    assert!(carry(&laid(&picture), [steps[0]; 2], &[], (50, 50)).is_none());
    assert!(carry(&laid(&picture), steps.map(|step| step * 9.0), &[], (50, 50)).is_none());
}
