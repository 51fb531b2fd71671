//! Worn fragments of generated cloth, on pictures of the whole.

use nalgebra::{Point2, Point3};
use selvedge_assemble::flat::reference::{OnReference, ReferenceError, place_on};
use selvedge_assemble::flat::{Back, Piece, Source};
use selvedge_geometry::Progress;
use selvedge_imaging::{Picture, colour_at};
use selvedge_sample::{Decoration, FindOptions, Wear};

use crate::finds::{Known, PIECE_M, options, source};
use crate::leaves::dead_leaves;

const PIXEL_M: f64 = PIECE_M / 85.0;

/// The cloth before it was torn, pieced together from unworn fragments, with y down.
fn whole(options: &FindOptions) -> Picture {
    let fresh = Known::new(&FindOptions { wear: Wear::NONE, face_down: 0.0, ..options.clone() });
    let size = fresh.find.cloths[0].size_m;
    let pixels_from_cloth: Vec<_> =
        fresh.views.iter().map(|view| view.cloth_from_pixels.try_inverse().unwrap()).collect();
    Picture::from_fn((size.x / PIXEL_M) as u32, (size.y / PIXEL_M) as u32, |x, y| {
        let place = Point2::new(f64::from(x) * PIXEL_M, size.y - f64::from(y) * PIXEL_M);
        let pixels =
            fresh.views.iter().zip(&pixels_from_cloth).map(|(view, matrix)| (view, matrix.transform_point(&place)));
        let colour = pixels
            .filter(|(view, pixel)| view.mask.covers(*pixel))
            .find_map(|(view, pixel)| colour_at(&view.picture, pixel));
        colour.map_or([128; 3], |colour| colour.map(|part| part as u8)).into()
    })
}

fn grey(picture: &Picture) -> Picture {
    Picture::from_fn(picture.width(), picture.height(), |x, y| [40 + picture[(x, y)][1] / 2; 3].into())
}

/// Black where the picture changes most, and white elsewhere.
fn drawn(picture: &Picture) -> Picture {
    let soft = image::imageops::blur(picture, 2.0);
    let tone =
        |x: u32, y: u32| soft[(x.min(soft.width() - 1), y.min(soft.height() - 1))].0.map(i32::from).iter().sum::<i32>();
    let step =
        |x: u32, y: u32| (tone(x + 2, y + 1) - tone(x, y + 1)).pow(2) + (tone(x + 1, y + 2) - tone(x + 1, y)).pow(2);
    let mut steps: Vec<_> = soft.enumerate_pixels().map(|(x, y, _)| step(x, y)).collect();
    let least = *steps.select_nth_unstable(soft.len() / 3 * 3 / 4).1;
    Picture::from_fn(soft.width(), soft.height(), |x, y| [if step(x, y) > least { 0 } else { 255 }; 3].into())
}

/// Asserts that every sure place is right, and returns how many there are.
fn count_sure(known: &Known, picture: &Picture, back: Back) -> usize {
    let pieces: Vec<_> =
        known.views.iter().map(|view| Piece::describe(&Source { back, ..source(view) }).unwrap()).collect();
    let OnReference { pixel_size, placings } = place_on(&pieces, picture, &Progress::default()).unwrap();
    let sure: Vec<_> =
        placings.iter().enumerate().filter_map(|(at, one)| Some((at, one.filter(|one| one.is_sure)?))).collect();
    for (piece, placing) in &sure {
        for place in [known.find.pieces[*piece].middle, known.find.pieces[*piece].outline[0]] {
            let own = known.cloth_from_piece(*piece).try_inverse().unwrap().transform_point(&place);
            let found = placing.reference_from_piece * Point3::new(own.x, own.y, 0.0) * PIXEL_M / pixel_size;
            let miss = (Point2::new(found.x, known.find.cloths[0].size_m.y - found.y) - place).norm() / PIECE_M;
            assert!(miss < 0.08 && (pixel_size / PIXEL_M - 1.0).abs() < 0.03, "{piece}: {miss}, {pixel_size}");
        }
    }
    sure.len()
}

#[test]
fn worn_pieces_find_their_places_on_a_grey_photograph_and_on_a_drawing() {
    let options = FindOptions { missing: 0.4, face_down: 0.3, ..options(5, 6, Decoration::Figures, Wear::WORN) };
    let (known, whole) = (Known::new(&options), whole(&FindOptions { missing: 0.0, pieces: 10, ..options }));
    let sure = [grey(&whole), drawn(&whole)].map(|picture| count_sure(&known, &picture, Back::Alike));
    assert!(sure[0] >= 5 && sure[1] >= 3, "{sure:?}");
}

#[test]
fn nothing_is_sure_on_stripes_or_on_another_picture() {
    let known = Known::new(&options(6, 3, Decoration::Stripes, Wear::WORN));
    let stripes = Picture::from_fn(160, 160, |x, _| [if x % 23 < 9 { 60 } else { 200 }; 3].into());
    let other = selvedge_imaging::shrunk(&dead_leaves(&mut fastrand::Rng::with_seed(1)), 200);
    for picture in [stripes, other, Picture::new(40, 90)] {
        assert_eq!(count_sure(&known, &picture, Back::Never), 0);
    }
}

#[test]
fn a_speck_of_a_picture_is_refused_and_no_pieces_are_no_trouble() {
    assert_eq!(place_on(&[], &Picture::new(31, 500), &Progress::default()), Err(ReferenceError::TooSmall));
    assert_eq!(place_on(&[], &Picture::new(32, 32), &Progress::default()).unwrap().placings, []);
}

#[test]
fn a_description_survives_as_bytes_and_a_damaged_one_is_refused() {
    let known = Known::new(&options(7, 1, Decoration::Figures, Wear::WORN));
    let bytes = Piece::describe(&Source { back: Back::Alike, ..source(&known.views[0]) }).unwrap().to_bytes();
    assert!(Piece::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    assert!([0, 17, bytes.len() / 3, bytes.len() - 1].iter().all(|&end| Piece::from_bytes(&bytes[..end]).is_none()));
}
