use nalgebra::Vector2;
use selvedge_pattern::{Corner, Curve, Cutting, Draft, Edge, Evidence, Pin, PinnedTo, Spot, Standing};

use crate::{assert_seams_unmoved, bocksten, edit, panel, points};

#[test]
fn a_corner_added_to_any_edge_and_removed_again_changes_no_shape_and_no_seam() {
    let before = bocksten();
    for (id, _) in before.pattern().pieces[..4].iter().flat_map(|piece| piece.edges()) {
        let (divided, corner) = before.pattern().edited(|pattern| pattern.add_corner(id, 0.3)).unwrap();
        assert!((divided.area() - before.pattern().area()).abs() < 2e-5);
        assert_seams_unmoved(before.pattern(), &divided);
        if divided.edge(id).unwrap().0.chain_of(id).is_some() {
            let (merged, ()) = divided.edited(|pattern| pattern.remove_corner(corner)).unwrap();
            assert_seams_unmoved(before.pattern(), &merged);
            assert_eq!(merged.pieces[0].evidence, before.pattern().pieces[0].evidence);
        }
    }
}

#[test]
fn a_typed_length_keeps_a_rectangle_square_and_its_slit_on_the_hem() {
    let line = points([[0.3, 0.0], [0.3, 0.2]]);
    let (slit, _) = edit(&panel(), |pattern| pattern.cut(pattern.pieces[0].id, &line, Cutting::Open));
    let (longer, ()) = edit(&slit, |pattern| pattern.set_length(pattern.pieces[0].outline[1].id, 1.2));
    let piece = &longer.pattern().pieces[0];
    assert!((piece.area() - 0.72).abs() < 1e-9 && (piece.slits[0].line.start.y + 0.2).abs() < 1e-9);
}

#[test]
fn a_bent_edge_passes_through_its_handle_and_a_crossing_is_refused() {
    let (draft, to) = (panel(), [0.3, 0.9].into());
    let top = draft.pattern().pieces[0].outline[2].id;
    let (bent, ()) = edit(&draft, |pattern| pattern.bend_edge(top, 0, to));
    assert!(bent.pattern().edge(top).unwrap().1.track().nearest(&to).1 < 1e-6);
    let (flat, ()) = edit(&bent, |pattern| pattern.bend_edge(top, 0, [0.3, 1.0].into()));
    assert_eq!(flat.pattern().edge(top).unwrap().1.curve, Curve::Straight);
    let crossed = draft.pattern().edited(|pattern| pattern.move_corner(Corner::start_of(top), [-0.3, 0.5].into()));
    assert!(crossed.unwrap_err().to_string().contains("crosses"));
}

#[test]
fn a_reshaped_piece_is_no_longer_vouched_for_and_keeps_its_other_formulas() {
    let tunic = Draft::template("egyptian-tunic").unwrap();
    let hem = tunic.pattern().pieces[0].outline[0].id;
    let (longer, ()) = edit(&tunic, |pattern| pattern.move_edge(hem, Vector2::new(0.0, -0.05)));
    assert_eq!(longer.pattern().pieces[0].evidence.standing, Standing::Conjectured);
    let [low, high] = longer.with_dimensions([("length", 70.0)]).unwrap().pattern().pieces[0].bounds();
    assert!((low.y + 0.72).abs() < 1e-9 && (high.y - 0.7).abs() < 1e-9);
}

#[test]
fn a_piece_or_a_hole_that_is_drawn_with_arcs_takes_the_size_asked_for() {
    let (cloak, size) = (Draft::template("cloak").unwrap(), Vector2::new(2.4, 1.5));
    let (resized, ()) = edit(&cloak, |pattern| pattern.resize_piece(pattern.pieces[0].id, size));
    let [low, high] = resized.pattern().pieces[0].whole().bounds();
    assert!((high - low - size).norm() < 1e-6, "{}", high - low);

    let hood = Draft::template("skjoldehamn-hood").unwrap();
    let face = &hood.pattern().pieces[0].holes[0];
    let [low, high] = Edge::bounds_of(face);
    let wider = [low - Vector2::x() * 0.01, high + Vector2::x() * 0.01];
    let (fitted, ()) = edit(&hood, |pattern| pattern.fit_hole(face[0].id, wider));
    let found = Edge::bounds_of(&fitted.pattern().pieces[0].holes[0]);
    assert!((found[0] - wider[0]).norm() + (found[1] - wider[1]).norm() < 1e-6, "{found:?}");
}

#[test]
fn a_pin_keeps_its_corner_when_its_piece_is_resized() {
    let (resized, ()) = edit(&panel(), |pattern| {
        let spot = Spot { piece: pattern.pieces[0].id, point: [0.6, 0.0].into() };
        pattern.pins.push(Pin { name: "pin".into(), spot, to: PinnedTo::Body });
        pattern.resize_piece(spot.piece, Vector2::new(0.8, 1.2))
    });
    let pattern = resized.pattern();
    assert!((pattern.pins[0].spot.point - pattern.pieces[0].outline[1].start).norm() < 1e-9);
    let mut renamed = pattern.clone();
    renamed.pins[0].name = "brooch".into();
    assert!(renamed.hangs_like(pattern));
}

#[test]
fn the_mirror_image_of_a_surviving_piece_is_inferred_and_follows_its_dimensions() {
    let (draft, copy) = edit(&bocksten(), |pattern| {
        pattern.remove_piece(pattern.pieces[2].id)?;
        pattern.pieces[1].evidence.standing = Standing::Surviving;
        pattern.mirrored_copy(pattern.pieces[1].id)
    });
    let longer = draft.with_dimensions([("sleeve_length", 50.0)]).unwrap();
    let (original, copy) = (&longer.pattern().pieces[1], longer.pattern().piece(copy).unwrap());
    assert_eq!((copy.name.as_str(), copy.evidence.standing), ("right sleeve", Standing::Inferred));
    assert_eq!(copy.place, bocksten().pattern().pieces[2].place);
    assert!((copy.area() - original.area()).abs() < 1e-9 && copy.outline[0].start.x == -original.outline[0].start.x);
}

#[test]
fn a_dimension_is_vouched_for_until_it_changes() {
    let evidence = Evidence { standing: Standing::Surviving, source: "measured".into() };
    let marked = Draft::template("egyptian-tunic").unwrap().with_evidence("cuff", evidence.clone());
    assert_eq!(Draft::from_json(&marked.to_json()).unwrap().dimensions()[4].evidence(), evidence);
    assert_eq!(
        marked.with_dimensions([("cuff", 12.0)]).unwrap().dimensions()[4].evidence().standing,
        Standing::Conjectured
    );
}
