//! Validation and layering.

use nalgebra::Point2;

use crate::*;

/// A front and a back, joined at one side.
fn tabard() -> Pattern {
    let mut pattern = Pattern { fabric: Some("linen tabby".to_owned()), ..Pattern::new("tabard") };
    let corners = [[0.0, 0.0], [0.5, 0.0], [0.5, 0.8], [0.0, 0.8]];
    let [front, back] = ["front", "back"].map(|name| pattern.add_polygon(name, &corners).outline[1].id);
    pattern.sew(Stretch::along(front), Stretch::along(back)).name = "side".to_owned();
    pattern
}

fn slit(pattern: &mut Pattern, start: [f64; 2], end: [f64; 2]) {
    let line = Edge::new(pattern.ids.edge(), start.into(), end.into(), Curve::Straight);
    pattern.pieces[1].slits.push(Slit { line, right_lip: pattern.ids.edge() });
}

#[test]
fn a_fault_is_reported_with_its_piece_or_seam() {
    type Spoil = fn(&mut Pattern);
    let faults: [(Spoil, &str); 14] = [
        (|p| p.pieces[1].outline[2].end.x = 0.01, "piece \"back\": its outline or a hole in it is open, by 10.0 mm"),
        (
            |p| p.pieces[1].outline[0].curve = Curve::Quadratic(Point2::new(0.25, 2.0)),
            "piece \"back\": its outline or a cut in it crosses",
        ),
        (|p| p.pieces[1].outline[0].start.y = f64::NAN, "piece \"back\": it has a value that is not a number"),
        (|p| p.pieces[1].outline.clear(), "piece \"back\": its outline or a hole in it encloses no area"),
        (
            |p| p.pieces[1].outline.iter_mut().for_each(|e| *e = e.mapped(|at| at * 100.0)),
            "piece \"back\": it is 80.0000 m",
        ),
        (|p| slit(p, [0.7, 0.1], [0.9, 0.1]), "piece \"back\": the cut at (80.0, 10.0) cm is not in the cloth"),
        (|p| slit(p, [0.2, 0.0], [0.2, 0.8]), "piece \"back\": the slit at (20.0, 40.0) cm meets another edge at both"),
        (|p| slit(p, [0.2, 0.2], [-0.05, -0.05]), "piece \"back\": the cut at (-0.1, -0.1) cm is not in the cloth"),
        (|p| drop(p.pieces.pop()), "seam \"side\": it is sewn to edge 8, which no piece has"),
        (|p| p.seams[0].sides[0].stretches[0].to = 1.5, "seam \"side\": a stretch of edge 3 of \"front\" must"),
        (|p| p.seams[0].sides[0].stretches[0].to = 0.01, "seam \"side\": its sides are 0.8 and 80.0 cm"),
        (|p| p.seams[0].sides[0].pleats = vec![Pleat { at_m: 0.7, depth_m: 0.1 }], "seam \"side\": its pleats"),
        (
            |p| _ = p.sew(Stretch::new(EdgeId(3), 0.9, 0.4), Stretch::along(EdgeId(2))),
            "seam 12: a stretch of edge 3 of \"front\" is sewn twice, here and in seam \"side\"",
        ),
        (|p| p.pieces[1].id = PieceId(1), "the id 1 is given to two things"),
    ];
    assert_eq!(tabard().validate(), Ok(()));
    for (spoil, message) in faults {
        let mut pattern = tabard();
        spoil(&mut pattern);
        let error = pattern.validate().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn uneven_sides_get_a_warning_unless_they_are_meant() {
    let mut pattern = tabard();
    pattern.seams[0].sides[0].stretches[0].to = 0.5;
    assert_eq!(pattern.warnings(), ["seam \"side\": its sides are 40.0 and 80.0 cm long, so the longer is gathered"]);
    pattern.seams[0].gathered = true;
    assert!(pattern.warnings().is_empty());
}

#[test]
fn a_garment_over_another_keeps_its_seams_and_fabric_on_higher_layers() {
    let (mut under, mut outer) = (tabard(), Pattern { fabric: Some("felt".to_owned()), ..tabard() });
    (under.pieces[1].layer, outer.pieces[0].layer) = (2, -1);
    let both = outer.over(&under);
    assert_eq!((both.validate(), &both.pieces[..2]), (Ok(()), &under.pieces[..]));
    assert_eq!(both.edge(both.seams[1].sides[1].stretches[0].edge).unwrap().0.id, both.pieces[3].id);
    let mesh = PatternMesh::new(&both, 0.1).unwrap();
    let cut: Vec<_> = mesh.pieces.iter().map(|piece| (piece.layer, piece.fabric.as_deref().unwrap())).collect();
    assert_eq!(cut, [(0, "linen tabby"), (2, "linen tabby"), (3, "felt"), (4, "felt")]);
}
