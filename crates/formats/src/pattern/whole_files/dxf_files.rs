use std::f64::consts::{FRAC_1_SQRT_2, PI};

use super::{assert_pieces, read, refusal};
use crate::pattern::parse;

/// Group codes and values are given with spaces between them, and an underscore for a space.
fn file(header: &str, blocks: &str, entities: &str) -> String {
    let sections = [("HEADER", header), ("BLOCKS", blocks), ("ENTITIES", entities)];
    let words = sections.map(|(name, pairs)| format!("0 SECTION 2 {name} {pairs} 0 ENDSEC ")).concat() + "0 EOF";
    words.split_whitespace().map(|word| word.replace('_', " ") + "\n").collect()
}

const CENTIMETRES: &str = "9 $INSUNITS 70 5";

fn line(layer: &str, [x1, y1, x2, y2]: [f64; 4]) -> String {
    format!("0 LINE 8 {layer} 10 {x1} 20 {y1} 11 {x2} 21 {y2} ")
}

fn square(layer: &str, low: f64, high: f64) -> String {
    format!("0 LWPOLYLINE 8 {layer} 70 1 10 {low} 20 {low} 10 {high} 20 {low} 10 {high} 20 {high} 10 {low} 20 {high} ")
}

#[test]
fn every_kind_of_curve_has_its_true_area() {
    let entities = [
        "0 LWPOLYLINE 8 hood 70 1 10 0 20 0 42 1 10 20 20 0",
        "0 CIRCLE 8 cap 10 50 20 0 40 10 0 CIRCLE 8 cap 10 50 20 0 40 2",
        "0 ELLIPSE 8 oval 10 100 20 0 11 0 21 20 40 0.5 41 0 42 6.283185307179586",
        &format!("0 SPLINE 8 gore 71 2 40 0 40 0 40 0 40 1 40 1 40 1 41 1 41 {FRAC_1_SQRT_2} 41 1"),
        "10 170 20 0 30 0 10 170 20 20 30 0 10 150 20 20 30 0",
        &(line("gore", [150.0, 0.0, 150.0, 20.0]) + &line("gore", [150.0, 0.0, 170.0, 0.0])),
        // Seen from below, so it is the left half of a circle about x = -50.
        "0 ARC 8 flap 10 50 20 0 40 10 210 0 220 0 230 -1 50 270 51 90",
        &line("flap", [-50.0, -10.0, -50.0, 10.0]),
    ];
    let (pieces, warnings) = read("hat.dxf", &file(CENTIMETRES, "", &entities.join(" ")));
    let areas = [("hood", 50.0), ("cap", 96.0), ("oval", 200.0), ("gore", 100.0), ("flap", 50.0)];
    let expected = areas.map(|(name, area)| (name, area * PI));
    assert_pieces(&pieces, &expected);
    assert!(matches!(&warnings[..], [only] if only.contains("\"cap\"") && only.contains("hole")), "{warnings:?}");
}

#[test]
fn a_closed_spline_through_points_on_a_circle_is_that_circle() {
    let angles = (0..12).map(|step| f64::from(step) * PI / 6.0);
    let points: String = angles.map(|angle| format!("11 {} 21 {} ", 10.0 * angle.cos(), 10.0 * angle.sin())).collect();
    let (pieces, _) = read("cap.dxf", &file(CENTIMETRES, "", &format!("0 SPLINE 8 cap 70 1 71 3 {points}")));
    assert_pieces(&pieces, &[("cap", 100.0 * PI)]);
}

#[test]
fn lines_in_any_order_chain_past_guides_copies_and_small_gaps() {
    let lines = [
        [0.0, 0.0, 40.0, 60.0],
        [40.0, 60.0, 40.0, 0.02],
        [0.0, 0.0, 0.0, 60.0],
        [40.0, 0.0, 47.0, -5.0],
        [0.0, 60.0, 40.0, 60.0],
        [40.0, 0.0, 0.0, 0.0],
        [0.0, 60.0, 0.0, 0.0],
    ];
    let entities = lines.map(|ends| line("0", ends)).concat() + &line("Grainline", [5.0, 30.0, 15.0, 30.0]);
    let (pieces, _) =
        read("back.dxf", &file(CENTIMETRES, "", &(entities + "0 MTEXT 8 0 10 9 20 40 1 {\\fArial;Back}")));
    assert_pieces(&pieces, &[("Back", 2400.0)]);
    assert_eq!((pieces[0].outline.len(), pieces[0].grain), (4, 0.0));
}

#[test]
fn blocks_are_placed_scaled_and_repeated() {
    let blocks = "0 BLOCK 2 disc 10 5 20 5 0 CIRCLE 8 0 10 5 20 5 40 100 0 ENDBLK";
    let inserts = "0 INSERT 2 disc 10 0 20 0 41 2 50 30 0 INSERT 2 DISC 10 900 20 0 41 -1 70 2 44 300";
    let (pieces, warnings) = read("discs.dxf", &file("", blocks, inserts));
    assert_pieces(&pieces, &[("disc", 200.0 * PI), ("disc 2", 100.0 * PI), ("disc 3", 100.0 * PI)]);
    assert!(warnings[0].contains("mm assumed"), "{warnings:?}");
}

#[test]
fn a_graded_trade_file_gives_the_sewing_lines_of_its_sample_size() {
    let block = |size: &str, side: f64| {
        let lines = square("1", 0.0, side + 2.0) + &square("14", 1.0, side + 1.0) + &square("84", 0.0, side + 2.0);
        format!("0 BLOCK 2 B{size} 0 TEXT 8 1 1 PIECE_NAME:_Dos_é 0 TEXT 8 1 1 Size:_{size} {lines} 0 ENDBLK ")
    };
    let entities = "0 INSERT 2 BS 0 INSERT 2 BM 0 TEXT 8 1 1 Sample_Size:_m 0 TEXT 8 1 1 Units:_ENGLISH";
    let text = file("", &(block("S", 9.0) + &block("M", 10.0)), entities);
    for bytes in [text.as_bytes(), &encoding_rs::WINDOWS_1252.encode(&text.replace('\n', "\r\n")).0] {
        let (draft, warnings) = parse("shirt.DXF", bytes).unwrap();
        assert_pieces(&draft.pattern().pieces, &[("Dos é", 25.4 * 25.4)]);
        assert!(warnings[0].contains("only M is read"), "{warnings:?}");
    }
}

#[test]
fn a_boundary_may_be_open_only_along_its_mirror_line() {
    let half = "0 BLOCK 2 FRONT 0 LWPOLYLINE 8 1 10 0 20 0 10 200 20 0 10 200 20 500 10 0 20 500 ";
    let with = |more: &str| file("", &format!("{half} {more} 0 ENDBLK"), "0 INSERT 2 FRONT");
    let (pieces, _) = read("shirt.dxf", &with(&line("6", [0.0, 0.0, 0.0, 500.0])));
    assert_pieces(&pieces, &[("FRONT", 1000.0)]);
    assert!(pieces[0].on_fold.is_some());
    let message = refusal("shirt.dxf", &with(""));
    assert!(message.contains("\"FRONT\"") && message.contains("open, by 500.0 mm"), "{message}");
}

#[test]
fn blocks_without_end_are_refused() {
    let with = |content: &str, insert: &str| file("", &format!("0 BLOCK 2 A {content} 0 ENDBLK"), insert);
    assert!(refusal("a.dxf", &with("0 INSERT 2 A", "0 INSERT 2 A")).contains("holds itself"));
    assert!(refusal("a.dxf", &with("", "0 INSERT 2 A 70 30000 71 30000")).contains("limit"));
    assert!(refusal("a.dxf", &with("", "0 INSERT 2 B")).contains("\"B\""));
}

#[test]
fn a_fault_is_given_its_line_and_never_passed_over() {
    let with = |more: &str| file(CENTIMETRES, "", &(square("0", 0.0, 10.0) + more + &square("0", 20.0, 40.5)));
    assert_eq!(refusal("a.dxf", &with("0 LINE 10 1x ")), "line 46 has \"1x\" where DXF needs a number");
    assert_pieces(&read("a.dxf", &with("250 2 ").replace('.', ",")).0, &[("piece 1", 100.0), ("piece 2", 420.25)]);
    assert!(refusal("a.dxf", "a shopping list").contains("not a DXF"));
}

#[test]
fn a_plain_drawing_with_a_layer_called_1_loses_nothing_in_silence() {
    let with = |name: &str| {
        let block = format!("0 BLOCK 2 {name} {} 0 ENDBLK", square("1", 50.0, 70.0));
        read("a.dxf", &file(CENTIMETRES, &block, &square("1", 0.0, 10.0)))
    };
    assert_pieces(&with("*D1").0, &[("piece 1", 100.0)]);
    assert!(with("title").1[0].contains("lines in no block are left out"));
}
