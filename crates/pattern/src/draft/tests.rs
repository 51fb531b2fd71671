use nalgebra::{Isometry3, Point2, Vector3};

use super::*;
use crate::{Place, Standing};

const BAG: &str = r#"{
  "format": "selvedge-pattern", "version": 1, "unit": "cm", "name": "Bag \"A\"",
  "dimensions": [
    { "name": "width", "value": 40, "published": { "value": 40, "standing": "surviving", "source": "the catalogue" } },
    { "name": "depth", "value": 30 }
  ],
  "derived": [{ "name": "half", "value": "width / 2" }],
  "pieces": [
    { "name": "front", "place": { "on": "front", "drop": "depth / 3" },
      "outline": [
        { "name": "bottom", "from": ["-half", 0], "arc": 20 },
        { "from": ["half", 0], "through": [[22, 10]] },
        { "from": ["half", "depth"], "controls": [[5, 25], [-5, 25]] },
        { "from": ["-half", "depth"] } ],
      "slits": [{ "name": "mouth", "from": [-5, 20], "to": [5, 20] }] },
    { "name": "back", "same_as": "front", "layer": 2 }
  ],
  "seams": [
    { "name": "bottom", "sides": [[{ "edge": "front/bottom" }], [{ "edge": "back/bottom", "from": 1, "to": 0 }]],
      "pleats": [[{ "at": 10, "depth": 1 }], []] },
    { "sides": [[{ "edge": "front/mouth", "lip": "left" }], [{ "edge": "back/mouth", "lip": "right" }]] }
  ],
  "belts": [{ "name": "cord", "width": 1 }],
  "pins": [{ "name": "button", "piece": "front", "at": [0, 10], "to_cloth": { "piece": "back", "at": [0, 10] } }]
}"#;

fn bag() -> Draft {
    Draft::from_json(BAG).unwrap()
}

#[test]
fn formulas_names_and_copies_work_out() {
    let pattern = bag().pattern;
    pattern.validate().unwrap();
    assert_eq!(pattern.pieces[1].outline[2].start, Point2::new(0.2, 0.3));
    assert_eq!(pattern.seams[1].sides[1].stretches[0].edge, pattern.pieces[1].slits[0].right_lip);
    assert_eq!(pattern.belts[0].layer, 3);
}

#[test]
fn saving_keeps_everything() {
    let saved = bag().to_json();
    assert_eq!(Draft::from_json(&saved).unwrap(), bag());
    assert!(saved.contains(r#"{ "from": ["-half", 0], "arc": 20, "name": "bottom", "id": 2 }"#), "{saved}");
    assert_eq!(Draft::of(bag().pattern()).unwrap().pattern, bag().pattern);
}

#[test]
fn a_rigid_hint_survives_saving() {
    let mut pattern = bag().pattern;
    let pose = Isometry3::new(Vector3::new(0.1, 1.2, -0.3), Vector3::new(0.3, 1.5, -2.0));
    pattern.pieces[1].place = Place::Rigid(pose);
    let saved = Draft::from_json(&Draft::of(&pattern).unwrap().to_json()).unwrap();
    let Place::Rigid(read) = saved.pattern.pieces[1].place else { panic!("the hint is lost") };
    assert!((read.to_homogeneous() - pose.to_homogeneous()).norm() < 1e-9);
}

#[test]
fn a_changed_dimension_redraws_the_pieces_and_is_no_longer_evidence() {
    assert_eq!(bag().dimensions()[0].evidence().standing, Standing::Surviving);
    let wider = bag().with_dimensions([("width", 50.0)]).unwrap();
    assert_eq!(wider.pattern.pieces[0].outline[0].end.x, 0.25);
    assert_eq!(wider.dimensions()[0].evidence().standing, Standing::Conjectured);
    assert_eq!(wider.with_dimensions([("width", 40.0)]).unwrap(), bag());
    for (name, value, message) in
        [("depth", -12.0, "\"front\""), ("depth", f64::NAN, "\"depth\""), ("hem", 1.0, "width, depth")]
    {
        assert!(bag().with_dimensions([(name, value)]).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn an_edit_keeps_the_formulas_it_did_not_touch_and_never_frees_an_id() {
    let mut edited = bag().pattern;
    edited.pieces[0].name = "flap".to_owned();
    edited.pieces[0].outline[3].start.y = 0.33;
    edited.seams.pop();
    let deeper = bag().revised(&edited).unwrap().with_dimensions([("depth", 36.0), ("width", 42.0)]).unwrap();
    let saved = Draft::from_json(&deeper.to_json()).unwrap().pattern;
    assert_eq!([2, 3].map(|k| saved.pieces[0].outline[k].start), [Point2::new(0.21, 0.36), Point2::new(-0.21, 0.33)]);
    assert_eq!((saved.seams.len(), saved.ids), (1, bag().pattern.ids));

    edited.pieces[1].grain = f64::NAN;
    assert!(bag().revised(&edited).unwrap_err().to_string().contains("\"back\""));
}

#[test]
fn a_slip_of_the_pen_is_named() {
    for (right, wrong, message) in [
        (r#""version": 1"#, r#""version": 3, "new": 0"#, "version 3"),
        (r#""layer""#, r#""layre""#, "unknown field `layre`"),
        (r#""layer""#, r#""layre""#, "line 16"),
        (r#""unit": "cm","#, "", "missing field `unit`"),
        ("depth / 3", "dept / 3", "piece \"front\": in \"dept / 3\", no dimension is named \"dept\""),
        ("back/bottom", "back/botom", "seam \"bottom\": there is no edge \"back/botom\""),
        (r#""name": "back""#, r#""name": "front""#, "more than one edge"),
        (r#", "lip": "left""#, "", "which \"lip\""),
        (r#""arc": 20"#, r#""arc": true"#, "a number, or a formula"),
        (r#""name": "depth""#, r#""name": "width""#, "given twice"),
    ] {
        let error = Draft::from_json(&BAG.replace(right, wrong)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
