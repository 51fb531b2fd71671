//! Whole files, written and read.

mod dxf_files;
mod svg_files;

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use nalgebra::Point2;
use proptest::prelude::*;
use selvedge_pattern::{Curve, Draft, Edge, FoldLine, Pattern, Piece, Slit, Stretch};

use super::{Paper, WriteOptions, lay_out, parse, write};

const AWKWARD: &str = r#"<b>Ärmel</b> & "袖" 𠮷 ł ^J %%d \U+0041 \P (x) ]]>"#;

fn written(pattern: &Pattern, file_name: &str, paper: Paper) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file_name);
    write(&path, &Draft::of(pattern).unwrap(), &WriteOptions { paper }).unwrap();
    std::fs::read(path).unwrap()
}

fn read(file_name: &str, text: &str) -> (Vec<Piece>, Vec<String>) {
    let (draft, warnings) = parse(file_name, text.as_bytes()).unwrap();
    (draft.pattern().pieces.clone(), warnings)
}

fn refusal(file_name: &str, text: &str) -> String {
    parse(file_name, text.as_bytes()).unwrap_err().to_string()
}

#[track_caller]
fn assert_pieces(pieces: &[Piece], expected: &[(&str, f64)]) {
    let found: Vec<_> = pieces.iter().map(|piece| (piece.name.as_str(), 1e4 * piece.area())).collect();
    let same = |(a, b): (&(&str, f64), &(&str, f64))| a.0 == b.0 && (a.1 / b.1 - 1.0).abs() < 1e-3;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(same), "{found:?}, not {expected:?}");
}

/// One of everything that a drawing can hold.
fn tunic() -> Pattern {
    let mut pattern = Pattern::new(AWKWARD);
    let at = Point2::new;
    let [top, bottom, slit, lip] = [(); 4].map(|()| pattern.ids.edge());
    let body = pattern.add_polygon("fold", &[[0.0, 0.0], [0.6, 0.0], [0.6, 2.0], [0.0, 2.0]]);
    let (right, left) = (at(0.38, 1.0), at(0.22, 1.0));
    body.holes.push(vec![Edge::new(top, right, left, Curve::Arc(PI)), Edge::new(bottom, left, right, Curve::Arc(PI))]);
    body.slits.push(Slit { line: Edge::new(slit, at(0.3, 0.92), at(0.3, 0.75), Curve::Straight), right_lip: lip });
    body.folds.push(FoldLine { start: at(0.0, 1.0), end: at(0.6, 1.0) });
    let border = vec![at(0.02, 0.02), at(0.58, 0.02), at(0.58, 1.98), at(0.02, 1.98), at(0.02, 0.02)];
    body.marks = vec![vec![at(0.1, 0.5)], border];
    let side = body.outline[1].id;
    let sleeve = pattern.add_polygon(AWKWARD, &[[0.0, 0.0], [0.5, 0.1], [0.5, 0.3], [0.0, 0.3]]);
    sleeve.outline[0].curve = Curve::Cubic(at(0.1, 0.1), at(0.3, 0.0));
    (sleeve.on_fold, sleeve.grain) = (Some(sleeve.outline[2].id), 0.3);
    let armhole = sleeve.outline[3].id;
    pattern.sew(Stretch::new(side, 0.35, 0.5), Stretch::along(armhole)).name = format!("Size: 9\n{AWKWARD}");
    for _ in 0..2 {
        pattern.add_polygon("gore", &[[0.0, 0.0], [0.3, 0.0], [0.15, 0.7]]).outline[0].curve = Curve::Arc(0.4);
    }
    pattern
}

fn assert_reads_back(pattern: &Pattern, file_name: &str) {
    let (draft, warnings) = parse(file_name, &written(pattern, file_name, Paper::Whole)).unwrap();
    assert_eq!(warnings, [""; 0]);
    let expected: Vec<_> = pattern.pieces.iter().map(|piece| (piece.name.as_str(), 1e4 * piece.area())).collect();
    assert_pieces(&draft.pattern().pieces, &expected);
    for (found, given) in draft.pattern().pieces.iter().zip(&pattern.pieces) {
        let parts = |piece: &Piece| [piece.holes.len(), piece.slits.len(), piece.folds.len(), piece.marks.len()];
        assert_eq!(parts(found), parts(given), "{file_name}: {}", given.name);
        assert_eq!(found.on_fold.is_some(), given.on_fold.is_some());
        assert!((found.grain - given.grain).abs() < 1e-3, "{file_name}: {} for {}", found.grain, given.grain);
    }
}

#[test]
fn what_is_written_reads_back() {
    assert_reads_back(&tunic(), "tunic.svg");
    assert_reads_back(&tunic(), "tunic.dxf");
}

#[test]
fn both_sides_of_a_seam_are_labelled_and_each_piece_says_how_well_it_is_known() {
    let svg = String::from_utf8(written(&tunic(), "tunic.svg", Paper::Whole)).unwrap();
    assert_eq!([">1 Size: 9 &lt;b&gt;", ">conjectured<", "<b>"].map(|text| svg.matches(text).count()), [2, 4, 0]);
}

#[test]
fn pieces_are_laid_apart() {
    let pattern = tunic();
    let laid = pattern.pieces.iter().zip(lay_out(&pattern)).map(|(piece, shift)| piece.bounds().map(|at| at + shift));
    let laid: Vec<_> = laid.collect();
    for (index, [low, high]) in laid.iter().enumerate() {
        assert!(low.x > 0.0 && low.y > 0.0);
        assert!(laid[..index].iter().all(|other| (other[1].inf(high) - other[0].sup(low)).min() < -0.01));
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused_as_such() {
    for file_name in ["tunic.svg", "tunic.dxf"] {
        let bytes = written(&tunic(), file_name, Paper::Whole);
        assert_eq!(parse(file_name, b" \n").unwrap_err().to_string(), "the file is empty");
        for end in (100..bytes.len() - 3).step_by(bytes.len() / 97) {
            let message = parse(file_name, &bytes[..end]).unwrap_err().to_string();
            assert!(message.contains("cut short"), "{file_name} at {end}: {message}");
        }
    }
}

#[test]
fn a_pdf_is_at_true_scale_on_one_page_or_on_those_that_it_needs() {
    let mut strip = Pattern::new("sash");
    strip.add_polygon("sash", &[[0.0, 0.0], [0.1, 0.0], [0.1, 6.0], [0.0, 6.0]]);
    let text = |paper| String::from_utf8_lossy(&written(&strip, "sash.pdf", paper)).into_owned();
    let whole = text(Paper::Whole);
    let numbers = whole.split_once("/MediaBox [").unwrap().1.split_once(']').unwrap().0.split(' ');
    let size_mm: Vec<f64> = numbers.map(|number| number.parse::<f64>().unwrap() * 2.0 * 25.4 / 72.0).collect();
    assert!(whole.contains("/UserUnit 2") && (size_mm[2] - 130.0).abs() < 0.1 && (size_mm[3] - 6060.0).abs() < 0.1);
    assert!(whole.contains("15 45 m\n115 45 l\n115 6045 l"), "the outline, in millimetres");
    let tiled = text(Paper::A4);
    assert!(tiled.contains("/Count 25") && tiled.contains("(A24)") && tiled.contains("(joins A23)"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 24, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_pieces_read_back(
        shapes in prop::collection::vec((prop::collection::vec(0.6..1.0, 3..12), 0.01..3.0, 0.0..TAU, "[a-z]\\PC{0,12}[0-9]"), 1..5),
    ) {
        let mut pattern = Pattern::new("stars");
        for (radii, size, grain, name) in shapes {
            let corner = |(index, radius): (usize, &f64)| {
                let angle = FRAC_PI_2 + TAU * index as f64 / radii.len() as f64;
                [angle.cos(), angle.sin()].map(|along| along * radius * size)
            };
            let piece = pattern.add_polygon(&name, &radii.iter().enumerate().map(corner).collect::<Vec<_>>());
            (piece.grain, piece.outline[0].curve) = (grain, Curve::Arc(0.3));
        }
        assert_reads_back(&pattern, "stars.svg");
        assert_reads_back(&pattern, "stars.dxf");
    }

    #[test]
    fn a_damaged_file_is_read_or_refused(changes in prop::collection::vec((0.0..1.0, prop::sample::select(&b"09-.e <\n\"M\xff"[..])), 1..6)) {
        for file_name in ["tunic.svg", "tunic.dxf"] {
            let mut bytes = written(&tunic(), file_name, Paper::Whole);
            let length = bytes.len() as f64;
            changes.iter().for_each(|(place, byte)| bytes[(place * length) as usize] = *byte);
            if let Ok((draft, _)) = parse(file_name, &bytes) {
                prop_assert!(draft.pattern().validate().is_ok());
            }
        }
    }
}
