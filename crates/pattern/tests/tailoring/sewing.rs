use selvedge_pattern::{BodyPlace, Draft, EdgeId, Edited, Pattern, Place, Site, Standing, Stretch};

use crate::{edit, needle, panel};

/// A front and a back, with the edges of each: hem, right, top and left.
fn front_and_back() -> (Draft, [Vec<EdgeId>; 2]) {
    let (draft, _) = edit(&panel(), |pattern| {
        pattern.pieces[0].place = Place::Body(BodyPlace::at(Site::Front));
        pattern.duplicate(pattern.pieces[0].id)
    });
    let edges = [0, 1].map(|piece| draft.pattern().pieces[piece].outline.iter().map(|edge| edge.id).collect());
    (draft, edges)
}

#[test]
fn a_side_seam_runs_from_hem_to_hem_and_its_faults_are_noticed() {
    let (draft, [front, back]) = front_and_back();
    let sew = |to: Stretch| edit(&draft, |pattern| Ok(pattern.join(&Stretch::along(front[1]).into(), &to.into())));
    let (sewn, id) = sew(Stretch::along(back[3]));
    let (pattern, seam) = (sewn.pattern(), &sewn.pattern().seams[0]);
    assert_eq!(seam.sides.each_ref().map(|side| needle(pattern, side, 0.0).y), [0.0; 2]);
    assert!(!pattern.is_twisted(seam) && !pattern.is_uneven(seam) && !pattern.crosses_the_body(seam));

    let (reversed, ()) = edit(&sewn, |pattern| pattern.reverse_seam(id));
    assert!(reversed.pattern().is_twisted(&reversed.pattern().seams[0]));
    let (crossed, _) = sew(Stretch::along(back[1]));
    assert!(crossed.pattern().crosses_the_body(&crossed.pattern().seams[0]));
    let (uneven, id) = sew(Stretch::new(back[3], 0.2, 1.0));
    assert!(uneven.pattern().is_uneven(&uneven.pattern().seams[0]));
    let (even, ()) = edit(&uneven, |pattern| pattern.even_out(id));
    assert_eq!(even.pattern().free_stretch(front[1], false, 0.9), Some(Stretch::new(front[1], 0.8, 1.0)));
    assert_eq!(even.pattern().free_stretch(front[1], false, 0.5), None);
}

#[test]
fn a_surviving_seam_that_is_resewn_or_a_piece_that_is_slit_for_a_gore_becomes_conjecture() {
    let (draft, [front, back]) = front_and_back();
    let (vouched, id) = edit(&draft, |pattern| {
        pattern.pieces[0].evidence.standing = Standing::Surviving;
        let id = pattern.join(&Stretch::along(front[1]).into(), &Stretch::new(back[3], 0.2, 1.0).into());
        pattern.seam_mut(id)?.evidence.standing = Standing::Surviving;
        Ok(id)
    });
    let survive = |change: &dyn Fn(&mut Pattern) -> Edited| {
        let pattern = edit(&vouched, change).0.pattern().clone();
        [&pattern.pieces[0].evidence, &pattern.seams[0].evidence].map(|it| it.standing == Standing::Surviving)
    };
    assert_eq!(survive(&|it| it.reverse_seam(id)), [true, false]);
    assert_eq!(survive(&|it| it.even_out(id)), [true, false]);
    assert_eq!(survive(&|it| it.add_gore((front[1], 0.1), false, 0.4, 0.3).map(drop)), [true, false]);
    assert_eq!(survive(&|it| it.add_gore((front[0], 0.5), false, 0.4, 0.3).map(drop)), [false, true]);
    assert_eq!(survive(&|it| it.add_corner(front[1], 0.5).map(drop)), [true, true]);
}

#[test]
fn a_run_takes_the_shorter_way_round_a_corner() {
    let (draft, [front, _]) = front_and_back();
    let run = draft.pattern().run_between((front[0], 0.5), (front[3], 0.8), false).unwrap();
    assert_eq!(run.stretches, [Stretch::new(front[0], 0.5, 0.0), Stretch::new(front[3], 1.0, 0.8)]);
}

#[test]
fn a_gore_goes_into_a_hem_or_the_foot_of_a_seam_with_even_untwisted_seams() {
    let (draft, [front, back]) = front_and_back();
    let (sewn, _) = edit(&draft, |it| Ok(it.join(&Stretch::against(front[1]).into(), &Stretch::along(back[3]).into())));
    for (at, seams_m) in [((front[0], 0.5), [1.0, 0.4, 0.4]), ((front[1], 0.1), [0.6, 0.4, 0.4])] {
        let (gored, gore) = edit(&sewn, |pattern| {
            let gore = pattern.add_gore(at, false, 0.4, 0.3)?;
            pattern.piece_mut(gore)?.place = Place::Body(BodyPlace::at(Site::RoundBody));
            Ok(gore)
        });
        let pattern = gored.pattern();
        for (seam, length) in pattern.seams.iter().zip(seams_m) {
            assert!((pattern.sewn_length(&seam.sides[0]) - length).abs() < 1e-6);
            assert!(!pattern.is_uneven(seam) && !pattern.is_twisted(seam));
        }
        assert!(pattern.seams[1..].iter().all(|seam| needle(pattern, &seam.sides[0], 0.0).y.abs() < 1e-9));
        assert!((pattern.piece(gore).unwrap().area() - 0.16 * (0.15_f64 / 0.4).asin()).abs() < 1e-4);
    }
}
