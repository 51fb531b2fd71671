use super::*;

#[test]
fn a_garment_too_small_is_refused_by_its_piece_or_seam() {
    for width in [0.31, 0.34] {
        let error = wear(&shift(width, 0.7)).unwrap_err();
        assert!(matches!(error, DrapeError::TooSmall { .. } | DrapeError::SeamStaysOpen { .. }), "{error}");
        assert!(error.to_string().contains("\"front\"") || error.to_string().contains("\"back\""));
    }
}

#[test]
fn a_piece_that_nothing_holds_is_named() {
    let mut pattern = shift(0.6, 0.5);
    add_rectangle(&mut pattern, "pocket", [0.1, 0.1], Isometry3::translation(0.0, 0.8, 0.5));
    assert_eq!(wear(&pattern), Err(DrapeError::FallsOff("pocket".into())));
    assert_eq!(hang(&pattern, Support::Nothing, &Fabric::default(), &coarse()), Err(DrapeError::Unsupported));
}

#[test]
fn bodies_in_the_wrong_unit_and_unknown_fabrics_are_refused_at_once() {
    let mut pattern = shift(0.6, 0.5);
    let on_scaled = |scale| {
        let body = FIGURE.mesh.transformed(&nalgebra::Matrix4::new_scaling(scale));
        hang(&pattern, Support::Body(&body), &Fabric::default(), &coarse()).unwrap_err()
    };
    assert!(
        matches!(on_scaled(100.0), DrapeError::BodySize { .. })
            && matches!(on_scaled(0.001), DrapeError::BodySize { .. })
    );
    pattern.pieces[1].fabric = Some("chain mail".into());
    assert!(wear(&pattern).unwrap_err().to_string().contains("chain mail"));
}

#[test]
fn a_tangle_that_cannot_be_freed_is_no_drape() {
    let mut pattern = Pattern::new("cross");
    for turn in [0.0, 1.5] {
        let place = Isometry3::new(Vector3::new(0.001, turn / 100.0, 0.0), Vector3::y() * turn);
        add_rectangle(&mut pattern, "sheet", [0.1, 0.1], place);
        let piece = pattern.pieces.last().unwrap().id;
        for point in [[-0.05, 0.0], [0.05, 0.0], [-0.05, -0.1], [0.05, -0.1]].map(Point2::from) {
            let to = PinnedTo::Point(place * Point3::new(point.x, point.y, 0.0));
            pattern.pins.push(Pin { name: "pin".into(), spot: Spot { piece, point }, to });
        }
    }
    let outcome = hang(&pattern, Support::Nothing, &Fabric::default(), &DrapeOptions { edge_m: 0.02, ..coarse() });
    assert!(
        matches!(&outcome, Err(DrapeError::Tangled { attempt, .. }) if attempt.self_crossings > 0),
        "{:?}",
        outcome.map(|_| ())
    );
}

#[test]
fn cancelling_stops_it_within_a_frame() {
    let (progress, mut frames) = (Progress::default(), 0);
    let cancel = |_: Frame| {
        frames += 1;
        progress.cancel();
    };
    let outcome =
        drape(&shift(0.6, 0.5), Support::Figure(&FIGURE), &Fabric::default(), &coarse(), None, &progress, cancel);
    assert!(matches!(outcome, Err(DrapeError::Cancelled(_))) && frames == 1);
}
