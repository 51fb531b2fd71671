use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use nalgebra::Point2;
use selvedge_geometry::Progress;
use selvedge_imaging::Picture;
use selvedge_sample::{ClothOptions, Decoration, Find, FindOptions, SampleError, Side, Wear};

use crate::find;

#[test]
fn unworn_pieces_meet_without_overlap_exactly_where_the_joins_say() {
    for seed in 0..8 {
        let options =
            FindOptions { wear: Wear::NONE, face_down: 0.5, px_per_cm: [30.0, 45.0], ..FindOptions::varied(seed, 12) };
        let find = find(&options);
        assert_eq!(find.pieces.len(), 12);
        let (cell_m, mut owners, mut overlaps) = (options.piece_size_m / 100.0, HashMap::new(), 0);
        for (index, piece) in find.pieces.iter().enumerate() {
            let view = piece.cut_out();
            assert_eq!(view.cloth_from_pixels.determinant() > 0.0, piece.side == Side::Back);
            let pixels_from_cloth = view.cloth_from_pixels.try_inverse().unwrap();
            let cells = find.cloths[piece.cloth].size_m.map(|side| (side / cell_m) as i32);
            for (x, y) in (0..cells.x).flat_map(|x| (0..cells.y).map(move |y| (x, y))) {
                if view.mask.covers(pixels_from_cloth.transform_point(&(Point2::new(x, y).cast() * cell_m))) {
                    overlaps += usize::from(owners.insert((piece.cloth, x, y), index).is_some());
                }
            }
        }
        assert!(overlaps < owners.len() / 100, "{seed}: {overlaps}");
        let mut contacts = HashMap::<_, u32>::new();
        for (&(cloth, x, y), &one) in &owners {
            for &other in [(cloth, x + 2, y), (cloth, x, y + 2)].iter().filter_map(|cell| owners.get(cell)) {
                *contacts.entry((one.min(other), one.max(other))).or_default() += u32::from(one != other);
            }
        }
        let joined: BTreeSet<_> = find.joins.iter().map(|join| (join.a, join.b)).collect();
        assert!(contacts.iter().all(|(pair, &count)| count < 25 || joined.contains(pair)), "{seed}");
        for join in find.joins.iter().filter(|join| join.seam_m > 30.0 * cell_m) {
            let seen_m = f64::from(contacts[&(join.a, join.b)]) * cell_m / 2.0;
            assert!((0.5..1.6).contains(&(seen_m / join.seam_m)) && join.gap_m == 0.0, "{seed}: {join:?} {seen_m}");
        }
    }
}

#[test]
fn a_stretched_piece_of_a_picture_shows_the_place_that_the_truth_gives() {
    let picture = Picture::from_fn(256, 256, |x, y| [x as u8, 255 - y as u8, 90].into());
    let cloth =
        ClothOptions { weave: None, decoration: Decoration::Picture(Arc::new(picture)), ..ClothOptions::default() };
    let wear = Wear { fading: 0.0, staining: 0.0, stretch: 0.08, ..Wear::BURIED };
    let find = find(&FindOptions { pieces: 4, cloths: vec![cloth], wear, face_down: 0.5, ..FindOptions::default() });
    for piece in &find.pieces {
        for view in [piece.cut_out(), piece.photograph(Side::Back)] {
            for (x, y) in view.mask.eroded(4).pixels().step_by(37) {
                let place = piece.unstretched(&view.cloth_from_pixels.transform_point(&Point2::new(x, y).cast()));
                let expected = place * 256.0 / find.cloths[0].size_m.x;
                assert!((0..2).all(|axis| (f64::from(view.picture[(x, y)][axis]) - expected[axis]).abs() < 5.0));
            }
        }
    }
}

#[test]
fn more_wear_leaves_less_but_always_something_within_the_frame() {
    let worst =
        Wear { edge: 0.1, fray: 0.1, holes: 20.0, stretch: 0.1, unevenness: 1.0, patchiness: 1.0, ..Wear::BURIED };
    let areas = [Wear::NONE, Wear::FRESH, Wear::WORN, Wear::BURIED, worst].map(|wear| {
        let pieces = find(&FindOptions { wear, px_per_cm: [30.0; 2], ..FindOptions::default() }).pieces;
        let area = |mask: selvedge_imaging::Mask| {
            let frame = mask.bounds().unwrap();
            assert!(
                frame.left > 0
                    && frame.top > 0
                    && frame.left + frame.width < mask.width()
                    && frame.top + frame.height < mask.height()
            );
            mask.area()
        };
        pieces.iter().map(|piece| area(piece.cut_out().mask)).sum::<u64>()
    });
    assert!(areas.is_sorted_by(|a, b| a > b) && areas[3] > areas[0] / 2, "{areas:?}");
}

#[test]
fn every_varied_find_has_as_many_pieces_as_were_asked_for() {
    for seed in 0..150 {
        let count = 1 + seed as usize % 40;
        let find = find(&FindOptions::varied(seed, count));
        assert_eq!(find.pieces.len(), count, "{seed}");
        assert!(
            find.joins.iter().all(|join| join.a < join.b && find.pieces[join.a].cloth == find.pieces[join.b].cloth)
        );
        assert!(find.pieces[0].cut_out().mask.area() > 500, "{seed}");
    }
}

#[test]
fn the_seed_decides_everything_and_the_thread_count_nothing() {
    let made = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let find = pool.install(|| find(&FindOptions::varied(seed, 6)));
        (pool.install(|| find.pieces[2].cut_out().picture), find.joins)
    };
    assert!(made(1, 1) == made(1, 3) && made(1, 1) != made(2, 1));
}

#[test]
fn what_cannot_be_made_is_refused_by_name() {
    let usual = FindOptions::default;
    let faults = [
        (FindOptions { pieces: 0, ..usual() }, "fragments"),
        (FindOptions { cloths: Vec::new(), ..usual() }, "cloths"),
        (FindOptions { missing: 1.0, ..usual() }, "missing"),
        (FindOptions { piece_size_m: f64::NAN, ..usual() }, "width in centimetres"),
        (FindOptions { px_per_cm: [4000.0; 2], ..usual() }, "width in pixels"),
        (FindOptions { wear: Wear { edge: -1.0, ..Wear::NONE }, ..usual() }, "edge"),
    ];
    let progress = Progress::default();
    for (options, word) in faults {
        assert!(Find::new(&options, &progress).is_err_and(|error| error.to_string().contains(word)), "{word}");
    }
    progress.cancel();
    assert!(matches!(Find::new(&usual(), &progress), Err(SampleError::Cancelled(_))));
}
