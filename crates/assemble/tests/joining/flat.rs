//! Whole finds of cloth.

use nalgebra::{Point2, Vector3};
use selvedge_assemble::flat::{Back, Source};
use selvedge_assemble::{AssembleOptions, CueKind, Join, Matcher, Pose, Verdict};
use selvedge_geometry::Progress;
use selvedge_imaging::Picture;
use selvedge_sample::{ClothOptions, Decoration, FindOptions, Side, Tearing, Wear};

use crate::finds::{Known, PIECE_M, assembled, matched, options, source};

#[test]
fn two_worn_cloths_make_two_groups_whatever_the_thread_count() {
    let mut options = options(1, 14, Decoration::Figures, Wear::WORN);
    options.cloths.push(ClothOptions { decoration: Decoration::Stripes, ..Default::default() });
    let known = Known::new(&options);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| assembled(&known.matched(Back::Never)))
    };
    let assembly = on(1);
    assert!(known.share_made(&assembly) > 0.9);
    assert!(
        (0..14).all(|piece| assembly.suggestions.iter().filter(|join| join.a == piece || join.b == piece).count() >= 5)
    );
    assert_eq!(assembly, on(3));
}

#[test]
fn pieces_that_lie_face_down_are_turned_over() {
    let known = Known::new(&FindOptions { face_down: 0.4, ..options(2, 8, Decoration::Checks, Wear::WORN) });
    let sides: Vec<_> = known.find.pieces.iter().map(|piece| piece.side).collect();
    assert!(sides.contains(&Side::Front) && sides.contains(&Side::Back));
    let others: Vec<_> = known
        .find
        .pieces
        .iter()
        .map(|piece| piece.photograph(if piece.side == Side::Front { Side::Back } else { Side::Front }))
        .collect();
    let both = known.views.iter().zip(&others);
    let shown = both.map(|(view, other)| Source {
        back: Back::Shown { picture: &other.picture, mask: &other.mask },
        ..source(view)
    });
    for assembly in [known.matched(Back::Alike), matched(&shown.collect::<Vec<_>>())].iter().map(assembled) {
        assert!(known.share_made(&assembly) > 0.9);
        assert!(
            assembly
                .joins
                .iter()
                .all(|join| ((join.a_from_b * Vector3::z()).z > 0.0) == (sides[join.a] == sides[join.b]))
        );
    }
}

#[test]
fn pieces_pictured_at_different_scales_join() {
    let known = Known::new(&FindOptions { px_per_cm: [45.0, 220.0], ..options(3, 7, Decoration::Motifs, Wear::WORN) });
    let scales = || known.views.iter().map(|view| view.px_per_cm);
    assert!(scales().fold(0.0, f64::max) > 2.0 * scales().fold(f64::MAX, f64::min));
    assert!(known.share_made(&assembled(&known.matched(Back::Never))) > 0.9);
}

#[test]
fn plain_cloth_cut_straight_is_joined_by_its_threads() {
    let tearing = Tearing { ragged: 0.0, smooth: 0.0, along_threads: 0.0, cut: 1.0, forks: 0.0, ..Default::default() };
    let known = Known::new(&FindOptions { tearing, ..options(4, 8, Decoration::Plain, Wear::WORN) });
    let assembly = assembled(&known.matched(Back::Never));
    assert!(known.share_made(&assembly) > 0.8);
    let by_threads = assembly
        .joins
        .iter()
        .filter(|join| join.cues.iter().any(|cue| cue.kind == CueKind::Threads && cue.strength > 0.5));
    assert!(2 * by_threads.count() > assembly.joins.len());
}

#[test]
fn a_cloth_is_not_joined_round_the_back_by_its_opposite_edges() {
    let tearing = Tearing { along_threads: 0.0, border: 0.0, ..Default::default() };
    for seed in [38, 45, 54] {
        let options = FindOptions { tearing, missing: 0.3, ..options(seed, 8, Decoration::Plain, Wear::BURIED) };
        let known = Known::new(&options);
        let assembly = assembled(&known.matched(Back::Never));
        let is_near = |join: &Join| known.misses(join.a, join.b, &join.a_from_b)[0].norm() < 1.0;
        assert!(assembly.joins.len() >= 4 && assembly.joins.iter().all(is_near), "seed {seed}");
    }
}

#[test]
fn pieces_that_share_threads_without_touching_lie_in_line() {
    let known = Known::new(&FindOptions { missing: 0.4, ..options(5, 10, Decoration::Plain, Wear::WORN) });
    let lines = known.matched(Back::Never).matcher().in_line(&Progress::default()).unwrap();
    let apart = lines.iter().filter(|line| !known.find.joins.iter().any(|join| (join.a, join.b) == (line.a, line.b)));
    let sure: Vec<_> = apart.filter(|line| line.probability > 0.8).collect();
    assert!(sure.len() >= 4, "{}", sure.len());
    for line in sure {
        let along = known.cloth_from_piece(line.a).transform_vector(&line.along.xy()).normalize();
        let [miss, _] = known.misses(line.a, line.b, &line.a_from_b);
        // The threads are the cloth's own x or y, and the distance along them is unknown.
        let across = if along.x.abs() > along.y.abs() { miss.y } else { miss.x };
        assert!(along.amax() > 0.99 && across.abs() < 0.25, "{along} {miss}");
    }
}

#[test]
fn two_pieces_are_offered_in_line_once_though_either_may_lie_face_down() {
    let known = Known::new(&options(5, 6, Decoration::Plain, Wear::WORN));
    let lines = known.matched(Back::Alike).matcher().in_line(&Progress::default()).unwrap();
    let pairs: std::collections::HashSet<_> = lines.iter().map(|line| [line.a, line.b]).collect();
    assert!(lines.len() >= 4 && pairs.len() == lines.len(), "{} of {}", pairs.len(), lines.len());
}

#[test]
fn like_stripes_are_not_taken_for_the_same_threads() {
    let mut random = fastrand::Rng::with_seed(8);
    let picture =
        Picture::from_fn(900, 900, |x, _| [random.u8(..24) + if x % 300 / 8 == 18 { 30 } else { 150 }; 3].into());
    let mut options = options(8, 9, Decoration::Picture(picture.into()), Wear::WORN);
    options.cloths[0].weave = None;
    let lines = Known::new(&options).matched(Back::Never).matcher().in_line(&Progress::default()).unwrap();
    assert!(lines.iter().all(|line| line.probability < 0.75), "{:?}", lines.first());
}

#[test]
fn an_edge_marked_as_finished_joins_nothing() {
    let known = Known::new(&options(6, 5, Decoration::Figures, Wear::FRESH));
    assert_eq!(known.share_made(&assembled(&known.matched(Back::Never))), 1.0);
    let mut outline: Vec<Point2<f64>> = known.views[0].mask.outlines(1.0).remove(0).outer;
    outline.push(outline[0]);
    let (hem, mut sources) = ([outline], known.views.iter().map(source).collect::<Vec<_>>());
    sources[0].finished_edges = &hem;
    let assembly = assembled(&matched(&sources));
    assert!(
        !assembly.joins.is_empty()
            && assembly.joins.iter().chain(&assembly.suggestions).all(|join| join.a != 0 && join.b != 0)
    );
}

#[test]
fn a_piece_set_down_roughly_snaps_and_a_rejected_join_stays_undone() {
    let known = Known::new(&options(7, 6, Decoration::Figures, Wear::WORN));
    let assembler = known.matched(Back::Never);
    let assembly = assembled(&assembler);
    let (best, matcher) = (&assembly.joins[0], assembler.matcher());
    let placed = |piece: usize| (piece, assembly.places[piece].group_from_piece);

    let mut nudge = Pose::translation(0.1 * PIECE_M, -0.07 * PIECE_M, 0.0);
    nudge.append_rotation_wrt_point_mut(
        &Pose::rotation(Vector3::z() * 0.2).rotation,
        &(placed(best.b).1 * matcher.ball(best.b).centre),
    );
    let others: Vec<_> = (0..6)
        .filter(|&piece| piece != best.b && assembly.places[piece].group == assembly.places[best.b].group)
        .map(placed)
        .collect();
    let snapped = assembler.snap(&others, &[(best.b, nudge * placed(best.b).1)]).unwrap();
    assert!(
        snapped.probability > 0.9 && snapped.joins.iter().all(|join| known.is_right(join.a, join.b, &join.a_from_b))
    );
    assert!(matcher.overlaps(0, 0, &Pose::identity()) && !matcher.overlaps(best.a, best.b, &best.a_from_b));

    let rejected = Verdict::Rejected { a: best.a, b: best.b, a_from_b: Some(best.a_from_b) };
    let after = assembler.assemble(&[rejected], &AssembleOptions::default(), &Progress::default()).unwrap();
    assert!(!after.joins.is_empty() && after.places[best.a].group != after.places[best.b].group);
}

#[test]
fn creases_that_run_on_count_for_a_join() {
    let known = Known::new(&options(8, 4, Decoration::Plain, Wear::WORN));
    let creases = |piece: usize| -> Vec<f32> {
        let view = &known.views[piece];
        let height = |(x, y, _): (u32, u32, _)| {
            let place = view.cloth_from_pixels.transform_point(&Point2::new(x.into(), y.into())) / PIECE_M;
            ((21.0 * place.x + 9.0 * place.y).sin() + (5.0 * place.x * place.y - 17.0 * place.y).sin()) as f32
        };
        view.picture.enumerate_pixels().map(height).collect()
    };
    let heights: Vec<_> = (0..4).map(creases).collect();
    let sources =
        known.views.iter().zip(&heights).map(|(view, heights)| Source { heights: Some(heights), ..source(view) });
    let assembly = assembled(&matched(&sources.collect::<Vec<_>>()));
    assert_eq!(known.share_made(&assembly), 1.0);
    let relief = assembly.joins.iter().flat_map(|join| &join.cues).filter(|cue| cue.kind == CueKind::Relief);
    assert!(relief.map(|cue| cue.strength).sum::<f32>() > 0.4 * assembly.joins.len() as f32);
}

#[test]
fn strangers_stay_apart() {
    let views: Vec<_> = (0..8)
        .map(|seed| Known::new(&FindOptions { missing: 0.8, ..options(20 + seed, 1, Decoration::Figures, Wear::WORN) }))
        .collect();
    assert!(
        assembled(&matched(&views.iter().map(|known| source(&known.views[0])).collect::<Vec<_>>())).joins.is_empty()
    );
}

#[test]
fn a_further_seam_gets_no_support_from_its_threads() {
    let assembler = Known::new(&options(10, 6, Decoration::Plain, Wear::BURIED)).matched(Back::Never);
    let threads = |join: &&Join| join.cues.iter().any(|cue| cue.kind == CueKind::Threads && cue.strength > 0.9);
    let join = assembler.proposals().iter().find(threads).unwrap();
    let support = |probability| assembler.matcher().support(&Join { probability, ..join.clone() });
    assert_eq!(support(0.999), support(0.999_999));
}
