use selvedge_assemble::solid::{Piece, SolidMatcher};
use selvedge_assemble::{AssembleOptions, Assembler, Assembly, Matcher, Pose};
use selvedge_geometry::Progress;

use crate::finds::{FIGURE, Find, POT, SLAB};

fn assembled(pieces: Vec<Piece>) -> Assembly {
    let progress = Progress::default();
    let assembler = Assembler::new(SolidMatcher::new(pieces, &progress).unwrap(), &progress).unwrap();
    assembler.assemble(&[], &AssembleOptions::default(), &progress).unwrap()
}

#[test]
fn mixed_objects_with_a_piece_lost_are_told_apart_and_rebuilt() {
    let finds: [&Find; 3] = [&POT, &SLAB, &FIGURE];
    let all = (0..3).flat_map(|object| (0..finds[object].pieces.len()).map(move |piece| (object, piece)));
    let kept: Vec<(usize, usize)> = all.skip(1).collect();
    let assembly = assembled(kept.iter().map(|&(object, piece)| finds[object].pieces[piece].clone()).collect());
    for (one, place) in kept.iter().zip(&assembly.places) {
        assert!(kept.iter().zip(&assembly.places).all(|(other, its)| (one.0 == other.0) == (place.group == its.group)));
    }
    for join in &assembly.joins {
        let ((object, a), (_, b)) = (kept[join.a], kept[join.b]);
        assert!(finds[object].error_mm(a, b, &join.a_from_b) < 2.5, "{join:?}");
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let pieces = POT.pieces[..4].to_vec();
    let with = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| assembled(pieces.clone()))
    };
    assert_eq!(with(1), with(3));
}

#[test]
fn neighbours_do_not_overlap_until_one_is_pushed_into_the_other() {
    for find in [&*POT, &FIGURE] {
        let (matcher, b) = (SolidMatcher::new(find.pieces.clone(), &Progress::default()).unwrap(), find.neighbour());
        let truth = find.a_from_b(0, b);
        let inwards = matcher.ball(0).centre - truth * matcher.ball(b).centre;
        assert!(!matcher.overlaps(0, b, &truth));
        assert!(matcher.overlaps(0, b, &(Pose::new(0.4 * inwards, Default::default()) * truth)));
    }
}
