use std::f64::consts::PI;

use selvedge_geometry::Unit;

use super::{assert_pieces, read, refusal};
use crate::pattern::parse_with_unit;

/// A metre square, in millimetres.
fn drawing(content: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="urn:inkscape" width="100cm" height="1000mm"
        viewBox="0 0 1000 1000" fill="none" stroke="black">{content}</svg>"#
    )
}

#[test]
fn transforms_curves_and_copies_keep_their_areas_and_names() {
    let (pieces, warnings) = read(
        "coat.svg",
        &drawing(
            r##"<defs><path id="shape" d="M0 0h100v50z"/></defs>
            <g inkscape:label="Pieces" transform="translate(100 100)">
              <g id="g12" inkscape:label="Back" transform="scale(2 1) rotate(30)"><rect width="100" height="100"/></g>
              <circle id="cap" cx="500" cy="100" r="100"/>
              <path id="path7" d="M0 400h200q-100 300 -200 0"/><text x="100" y="450"><tspan>Yoke</tspan></text>
              <use href="#shape" id="gusset" x="500" y="500"/>
              <rect x="700" y="700" width="100" height="100"/><rect y="700" width="90" height="90" display="none"/>
            </g>"##,
        ),
    );
    assert_pieces(
        &pieces,
        &[("Back", 200.0), ("cap", 100.0 * PI), ("Yoke", 200.0), ("gusset", 25.0), ("piece 5", 100.0)],
    );
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn inner_lines_are_told_apart_by_pen_and_by_name() {
    let (pieces, _) = read(
        "front.svg",
        &drawing(
            r##"<marker id="head"><rect width="90" height="90"/></marker>
            <rect width="400" height="600"/><circle cx="200" cy="100" r="50"/>
            <rect x="50" y="400" width="100" height="100" stroke-dasharray="4"/>
            <rect class="scalebox" x="500" width="100" height="100"/>
            <path id="grain-line" d="M200 500l100 -100" marker-end="url(#head)"/>
            <path class="slit" d="M200 600.2v-80"/><path id="Cut on fold" d="M0 100h15v300h-15"/>"##,
        ),
    );
    assert_pieces(&pieces, &[("piece 1", 2400.0 - 25.0 * PI)]);
    let piece = &pieces[0];
    assert!((piece.grain - PI / 4.0).abs() < 1e-6 && piece.on_fold.is_some());
    assert_eq!((piece.slits.len(), piece.marks.len()), (1, 1));
}

#[test]
fn the_sewing_line_is_the_outline_and_a_frame_is_no_piece() {
    let (pieces, warnings) = read(
        "cuff.svg",
        &drawing(
            r#"<rect width="700" height="400"/><path d="M90 90h220v220h-220zM100 100h200v200h-200z"/>
            <path d="M400 100h200v200h-200z"/><path d="M400 90h210v220h-210"/>"#,
        ),
    );
    assert_pieces(&pieces, &[("piece 1", 400.0), ("piece 2", 400.0)]);
    assert!(warnings[0].contains("frame") && warnings[1].contains("seam allowance"), "{warnings:?}");
}

#[test]
fn an_open_outline_is_named() {
    let open = r#"<rect width="99" height="99"/><path id="sleeve" d="M200 0h300v400h-300v-395"/><circle cx="300" cy="99" r="30"/>"#;
    let message = refusal("coat.svg", &drawing(open));
    assert!(message.contains("\"sleeve\"") && message.contains("open, by 5.0 mm"), "{message}");
    assert!(refusal("coat.svg", &drawing("")).contains("no closed outline"));
    assert!(refusal("coat.svg", "<html/>").contains("not an SVG"));
}

#[test]
fn a_drawing_in_pixels_warns_unless_its_unit_is_given() {
    let text = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200"><rect width="96" height="96"/></svg>"#;
    let (pieces, warnings) = read("patch.svg", text);
    assert_pieces(&pieces, &[("piece 1", 2.54 * 2.54)]);
    assert!(warnings[0].contains("96 pixels an inch assumed"));
    let (draft, warnings) = parse_with_unit("patch.svg", text.as_bytes(), Some(Unit::Centimetre)).unwrap();
    assert_pieces(&draft.pattern().pieces, &[("piece 1", 96.0 * 96.0)]);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn files_that_a_drawing_names_are_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("other.svg");
    std::fs::write(&other, drawing(r#"<rect id="other" x="500" width="300" height="300"/>"#)).unwrap();
    let other = other.display();
    let content = format!(
        r#"<rect width="100" height="100"/><image href="{other}" width="999" height="999"/><use href="{other}#other"/>"#
    );
    assert_pieces(&read("patch.svg", &drawing(&content)).0, &[("piece 1", 100.0)]);
}

#[test]
fn endless_nesting_is_refused() {
    let message = refusal("deep.svg", &drawing(&("<g>".repeat(100_000) + &"</g>".repeat(100_000))));
    assert!(message.contains("not valid SVG"), "{message}");
}
