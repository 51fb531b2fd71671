//! Edits to patterns.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod cutting;
mod sewing;
mod shaping;

use nalgebra::Point2;
use selvedge_pattern::{Draft, Edited, Pattern, PatternMesh, Side};

fn points<const N: usize>(points: [[f64; 2]; N]) -> [Point2<f64>; N] {
    points.map(Point2::from)
}

/// The draft after a change, as it reads back from its file. It can be meshed.
fn edit<T>(draft: &Draft, change: impl FnOnce(&mut Pattern) -> Edited<T>) -> (Draft, T) {
    let (pattern, made) = draft.pattern().edited(change).unwrap();
    let saved = Draft::from_json(&draft.revised(&pattern).unwrap().to_json()).unwrap();
    PatternMesh::new(saved.pattern(), 0.05).unwrap();
    (saved, made)
}

/// 60 cm wide and 1 m high, anticlockwise from the origin.
fn panel() -> Draft {
    let corners = points([[0.0, 0.0], [0.6, 0.0], [0.6, 1.0], [0.0, 1.0]]);
    edit(&Draft::of(&Pattern::new("test")).unwrap(), |pattern| pattern.add_piece("front", &corners)).0
}

fn bocksten() -> Draft {
    Draft::template("bocksten-tunic").unwrap()
}

/// Where the needle is, in its piece's coordinates, at a share of a side.
fn needle(pattern: &Pattern, side: &Side, share: f64) -> Point2<f64> {
    let mut left = share * pattern.sewn_length(side);
    for stretch in &side.stretches {
        let (length, (piece, edge)) = (pattern.length_of(stretch), pattern.edge(stretch.edge).unwrap());
        if left <= length + 1e-9 {
            let point = edge.track().at(stretch.from + (stretch.to - stretch.from) * left / length);
            return if stretch.mirrored { piece.across_fold(point) } else { point };
        }
        left -= length;
    }
    panic!("the side is too short")
}

/// Every seam of `before` still joins the same places of the cloth.
fn assert_seams_unmoved(before: &Pattern, after: &Pattern) {
    for old in &before.seams {
        for (old, new) in old.sides.iter().zip(&after.seam(old.id).unwrap().sides) {
            for share in [0.0, 0.13, 0.47, 0.81, 1.0] {
                let moved = (needle(before, old, share) - needle(after, new, share)).norm();
                assert!(moved < 5e-4, "{old:?} became {new:?}, {moved} m away");
            }
        }
    }
}
