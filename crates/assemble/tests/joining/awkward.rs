//! Pieces that no cloth gives.

use selvedge_assemble::flat::{Back, FlatMatcher, Piece, PieceError, Source};
use selvedge_assemble::{Assembler, Matcher, Pose};
use selvedge_geometry::Progress;
use selvedge_imaging::{Mask, Picture};

use crate::finds::{assembled, matched};

#[test]
fn what_cannot_be_described_is_refused() {
    let (picture, full) = (Picture::new(20, 20), Mask::full(20, 20));
    let refusal = |source: Source| Piece::describe(&source).err();
    assert_eq!(refusal(Source::new(&picture, &Mask::empty(20, 20))), Some(PieceError::TooSmall));
    assert_eq!(refusal(Source::new(&Picture::new(0, 0), &Mask::full(0, 0))), Some(PieceError::TooSmall));
    assert_eq!(refusal(Source::new(&picture, &Mask::full(20, 21))), Some(PieceError::SizesDiffer));
    assert_eq!(
        refusal(Source { heights: Some(&[0.0]), ..Source::new(&picture, &full) }),
        Some(PieceError::SizesDiffer)
    );
    assert_eq!(
        refusal(Source { metres_per_pixel: Some(f64::NAN), ..Source::new(&picture, &full) }),
        Some(PieceError::PixelSize)
    );
}

#[test]
fn ribbons_specks_rings_and_wild_scales_give_finite_answers() {
    let mut random = fastrand::Rng::with_seed(1);
    let speckles: Vec<_> = (0..10_000).map(|_| random.f32() < 0.7).collect();
    let masks = [
        Mask::full(8, 8),
        Mask::full(3000, 1),
        Mask::full(4, 900),
        Mask::full(120, 120),
        Mask::full(120, 120),
        Mask::from_fn(100, 100, |x, y| speckles[(100 * y + x) as usize]),
        Mask::from_fn(150, 150, |x, y| (66.0..70.0).contains(&(f64::from(x) - 75.0).hypot(f64::from(y) - 75.0))),
    ];
    let pictures = masks.each_ref().map(|mask| {
        Picture::from_fn(mask.width(), mask.height(), |x, _| [if mask.width() == 100 { x as u8 } else { 0 }; 3].into())
    });
    let heights = masks.each_ref().map(|mask| {
        vec![if mask.width() == 120 { f32::NAN } else { f32::MAX }; (mask.width() * mask.height()) as usize]
    });
    for sizes in [[1.0; 7], [1e-12, 1.0, 1e-3, 1e6, 1e6, 1e-300, 1.0]] {
        let source = |at: usize| Source {
            metres_per_pixel: Some(sizes[at]),
            heights: Some(&heights[at]),
            back: Back::Alike,
            ..Source::new(&pictures[at], &masks[at])
        };
        let assembler = matched(&(0..7).map(source).collect::<Vec<_>>());
        let assembly = assembled(&assembler);
        assert!(assembly.places.iter().all(|place| place.group_from_piece.to_homogeneous().sum().is_finite()));
        assert!(assembly.suggestions.iter().all(|join| (0.0..=1.0).contains(&join.probability)));
        assert!(assembler.matcher().in_line(&Progress::default()).unwrap().is_empty());
        assert!(assembler.matcher().snap(3, 4, &Pose::translation(f64::NAN, 0.0, 0.0)).is_none());
    }
}

#[test]
fn no_pieces_or_one_assemble_and_work_can_be_cancelled() {
    let (picture, mask) = (Picture::new(50, 50), Mask::full(50, 50));
    let source = Source::new(&picture, &mask);
    assert!(assembled(&matched(&[])).places.is_empty());
    assert_eq!(assembled(&matched(&[source])).places.len(), 1);
    let progress = Progress::default();
    let matcher = FlatMatcher::new(vec![Piece::describe(&source).unwrap(); 2], &progress).unwrap();
    progress.cancel();
    assert!(Assembler::new(matcher, &progress).is_err());
}
