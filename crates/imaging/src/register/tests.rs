use nalgebra::Point2;

use super::*;

type Shape = fn(Point2<f64>) -> bool;

fn torn(at: Point2<f64>) -> bool {
    let angle = at.y.atan2(at.x);
    at.coords.norm()
        < 0.75 + 0.12 * (2.0 * angle).sin() + 0.09 * (3.0 * angle + 1.0).sin() + 0.04 * (11.0 * angle).sin()
}

fn oblong(at: Point2<f64>) -> bool {
    at.x.abs() < 0.8 && at.y.abs() < 0.45
}

fn disc(at: Point2<f64>) -> bool {
    at.coords.norm() < 0.8
}

/// `figure` sets the strength of an irregular pattern.
fn photograph(shape: Shape, figure: f64, photo_from_cloth: Matrix3<f64>) -> (Picture, Mask) {
    let cloth_from_photo = photo_from_cloth.try_inverse().unwrap();
    let place = |x, y| cloth_from_photo.transform_point(&Point2::new(x, y).cast());
    let shade = |at: Point2<f64>| {
        120.0 + figure * (19.0 * at.x + 9.0 * at.y * at.y).sin() * (23.0 * at.y + 7.0 * at.x * at.x).cos()
    };
    (
        Picture::from_fn(300, 280, |x, y| [shade(place(x, y)) as u8, 90, 60].into()),
        Mask::from_fn(300, 280, |x, y| shape(place(x, y))),
    )
}

/// The registration, and how far it puts the fragment's rim from where it belongs, in pixels.
fn attempt(shapes: [Shape; 2], figures: [f64; 2], turn: f64, faces: Faces) -> (Registration, f64) {
    let mirror = if faces == Faces::Opposite { -1.0 } else { 1.0 };
    let first = Matrix3::new_rotation(turn) * Matrix3::new_nonuniform_scaling(&Vector2::new(90.0, 90.0 * mirror));
    let views = [first, Matrix3::new_scaling(130.0)].map(|view| view.append_translation(&Vector2::new(150.0, 140.0)));
    let [moving, fixed] = [0, 1].map(|side| photograph(shapes[side], figures[side], views[side]));
    let found = register((&moving.0, &moving.1), (&fixed.0, &fixed.1), faces, &Progress::default()).unwrap();
    let miss = |at: Point2<f64>| {
        ((found.fixed_from_moving * views[0]).transform_point(&at) - views[1].transform_point(&at)).norm()
    };
    (found, miss(Point2::new(0.7, 0.0)).max(miss(Point2::new(0.0, -0.7))))
}

#[test]
fn a_plain_back_finds_its_patterned_front_by_the_outline() {
    for turn in [0.0, 2.0, 4.4] {
        let (found, miss) = attempt([torn; 2], [0.0, 60.0], turn, Faces::Opposite);
        assert!(found.confident && miss < 1.0, "{found:?} misses by {miss}");
    }
}

#[test]
fn the_pattern_settles_what_a_symmetric_outline_cannot() {
    for shape in [oblong, disc] {
        let (found, miss) = attempt([shape; 2], [30.0, 60.0], 3.0, Faces::Same);
        assert!(found.confident && miss < 1.0, "{found:?} misses by {miss}");
        assert!(!attempt([shape; 2], [0.0; 2], 3.0, Faces::Same).0.confident);
    }
}

#[test]
fn a_fragment_that_has_lost_a_corner_is_still_found() {
    let (found, miss) = attempt([|at| torn(at) && at.x < 0.55, torn], [60.0; 2], 1.0, Faces::Same);
    assert!(found.confident && miss < 2.0, "{found:?} misses by {miss}");
}

#[test]
fn another_fragment_or_the_wrong_face_is_not_trusted() {
    assert!(!attempt([oblong, torn], [0.0; 2], 1.0, Faces::Same).0.confident);
    assert!(!attempt([|at| torn(Point2::new(-at.x, at.y)), torn], [0.0; 2], 1.0, Faces::Same).0.confident);
}

#[test]
fn an_empty_cut_out_is_refused_and_a_single_pixel_is_not_trusted() {
    let picture = Picture::new(9, 9);
    let with = |mask: &Mask| register((&picture, mask), (&picture, mask), Faces::Same, &Progress::default());
    assert_eq!(with(&Mask::empty(9, 9)), Err(RegisterError::NoCutOut));
    assert!(!with(&Mask::from_fn(9, 9, |x, y| (x, y) == (4, 4))).unwrap().confident);
}
