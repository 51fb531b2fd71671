use proptest::prelude::*;
use selvedge_pattern::{Cutting, Draft, Pattern, Pin, PinnedTo, Spot};

use crate::{assert_seams_unmoved, bocksten, edit, needle, panel, points};

fn cut<const N: usize>(draft: &Draft, line: [[f64; 2]; N], cutting: Cutting) -> Draft {
    edit(draft, |pattern| pattern.cut(pattern.pieces[0].id, &points(line), cutting)).0
}

fn assert_last_seam_closes(pattern: &Pattern) {
    let [one, other] = &pattern.seams.last().unwrap().sides;
    for share in [0.0, 0.31, 0.77, 1.0] {
        assert!((needle(pattern, one, share) - needle(pattern, other, share)).norm() < 2e-4);
    }
}

#[test]
fn both_parts_keep_their_coordinates_and_their_pins() {
    let (pinned, ()) = edit(&panel(), |pattern| {
        let spot = Spot { piece: pattern.pieces[0].id, point: [0.3, 0.1].into() };
        pattern.pins.push(Pin { name: "pin".into(), spot, to: PinnedTo::Body });
        Ok(())
    });
    let parted = cut(&pinned, [[-0.1, 0.3], [0.7, 0.3]], Cutting::Sewn);
    let pattern = parted.pattern();
    assert_eq!(pattern.pieces[0].id, pinned.pattern().pieces[0].id);
    assert!((pattern.pieces[0].area() - 0.42).abs() < 1e-9 && pattern.pieces[1].covers(&[0.3, 0.1].into()));
    assert_eq!(pattern.pins[0].spot.piece, pattern.pieces[1].id);
    assert_last_seam_closes(pattern);
}

#[test]
fn a_cut_that_stops_is_a_slit_and_one_that_closes_is_a_patch() {
    let slit = cut(&panel(), [[0.3, -0.1], [0.3, 0.4]], Cutting::Open);
    assert!(slit.pattern().pieces.len() == 1 && (slit.pattern().pieces[0].slits[0].line.length() - 0.4).abs() < 1e-9);
    let carried_on = cut(&slit, [[0.3, 0.2], [0.3, 1.1]], Cutting::Open);
    assert!(carried_on.pattern().pieces.iter().all(|piece| (piece.area() - 0.3).abs() < 1e-9));
    let patched = cut(&panel(), [[0.2, 0.2], [0.4, 0.2], [0.4, 0.4], [0.2, 0.4], [0.2, 0.2]], Cutting::Sewn);
    let [ground, patch] = &patched.pattern().pieces[..] else { panic!("two pieces") };
    assert!((ground.area() - 0.56).abs() < 1e-9 && (patch.area() - 0.04).abs() < 1e-9);
    let missed =
        panel().pattern().edited(|it| it.cut(it.pieces[0].id, &points([[1.0, 0.0], [1.0, 1.0]]), Cutting::Open));
    assert!(missed.unwrap_err().to_string().contains("does not cross"));
}

#[test]
fn a_tunic_is_opened_down_the_front_from_its_neck() {
    let coat = cut(&bocksten(), [[0.0, 0.0], [0.0, -2.0]], Cutting::Open);
    assert_eq!((coat.pattern().pieces.len(), coat.pattern().pieces[0].holes.len()), (7, 0));
    assert_seams_unmoved(bocksten().pattern(), coat.pattern());
}

#[test]
fn the_parts_of_a_template_still_follow_its_dimensions() {
    let tunic = Draft::template("egyptian-tunic").unwrap();
    let parted = cut(&tunic, [[-1.0, -0.4], [1.0, -0.4]], Cutting::Sewn);
    assert_seams_unmoved(tunic.pattern(), parted.pattern());
    let sizes = [("length", 75.0), ("body_width", 60.0)];
    let (whole, parts) = (tunic.with_dimensions(sizes).unwrap(), parted.with_dimensions(sizes).unwrap());
    assert!((whole.pattern().area() - parts.pattern().area()).abs() < 1e-6);
    assert_last_seam_closes(parts.pattern());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The body has a neck, two slits and sixteen sewn edges to be cut through.
    #[test]
    fn any_straight_cut_keeps_the_cloth_and_every_seam(x in -0.2..0.2, y in -1.0..1.0, turn in 0.0..std::f64::consts::PI) {
        let (before, way) = (bocksten(), [4.0 * f64::cos(turn), 4.0 * f64::sin(turn)]);
        let after = cut(&before, [[x - way[0], y - way[1]], [x + way[0], y + way[1]]], Cutting::Sewn);
        prop_assert!((8..=10).contains(&after.pattern().pieces.len()));
        prop_assert!((after.pattern().area() - before.pattern().area()).abs() < 1e-4);
        assert_seams_unmoved(before.pattern(), after.pattern());
        assert_last_seam_closes(after.pattern());
    }
}
