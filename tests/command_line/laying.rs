use selvedge_imaging::{Mask, Picture};
use serde_json::json;

use crate::program::{Desk, number};

#[test]
fn a_fragment_is_laid_where_it_is_told_and_only_with_a_scale() {
    let desk = Desk::new();
    let (picture, mask) = (Picture::from_pixel(140, 100, [150, 60, 40].into()), Mask::full(140, 100).eroded(10));
    selvedge_formats::photo::write(&desk.path("band.png"), &picture, Some(&mask)).unwrap();
    desk.json("convert band.png egyptian-tunic -o find.selvedge");
    desk.refuses("lay find.selvedge band --on tunic --at 0 -30", &["band", "scale"]);
    desk.refuses("lay find.selvedge band --on gore --at 0 -30 --px-per-cm 10", &["gore", "tunic"]);

    desk.json("lay find.selvedge band --on tunic --at 5 -30 --px-per-cm 10 --standing inferred --source plan -o laid.selvedge");
    let laid = &desk.json("lay laid.selvedge")["laid"][0];
    assert_eq!(
        [&laid["pieces"], &laid["standing"], &laid["source"]],
        [&json!(["tunic"]), &json!("inferred"), &json!("plan")]
    );
    assert!((number(&laid["middle_cm"][0]) - 5.0).hypot(number(&laid["middle_cm"][1]) + 30.0) < 0.01, "{laid}");

    let moved = &desk.json("lay laid.selvedge band --on tunic --at 5 -67")["laid"][0];
    assert!(
        moved["standing"] == "conjectured" && moved["objections"][0].as_str().unwrap().starts_with("hangs over"),
        "{moved}"
    );
}
