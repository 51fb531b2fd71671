use nalgebra::{Matrix3, Point2, Point3};
use selvedge_geometry::{Progress, shapes};
use selvedge_imaging::{Brush, Picture};
use selvedge_project::records::{Fragment, MarkKind, Tilt};
use selvedge_sample::{ClothOptions, Decoration, Find, FindOptions, Side, View};
use selvedge_workflow::import::{ImportOptions, import};
use selvedge_workflow::{captures, photograph, placement, scale};

use crate::bench::Bench;

fn taken(piece: usize, side: Side, pixels_per_m: f64) -> View {
    let cloths = vec![ClothOptions { decoration: Decoration::Tunic, ..ClothOptions::default() }];
    let px_per_cm = [pixels_per_m / 100.0; 2];
    let options = FindOptions { seed: 5, pieces: 6, cloths, piece_size_m: 0.16, px_per_cm, ..FindOptions::default() };
    Find::new(&options, &Progress::default()).unwrap().pieces[piece].photograph(side)
}

/// How far apart on the cloth, in metres, are two pixels that the back's registration says are one.
fn misplacement(bench: &Bench, back: &View, front: &View) -> f64 {
    let (_, registration) = bench.snapshot().all().next().unwrap();
    assert!(placement::is_current(bench.snapshot(), registration) && registration.confident);
    let on_front = placement::matrix_of(registration).transform_point(&Point3::new(100.0, 120.0, 0.0)).xy();
    (front.cloth_from_pixels.transform_point(&on_front)
        - back.cloth_from_pixels.transform_point(&Point2::new(100.0, 120.0)))
    .norm()
}

#[test]
fn a_back_joins_its_front_takes_its_scale_and_follows_it_to_a_better_photograph() {
    let mut bench = Bench::new();
    let (front, back, better) =
        (taken(0, Side::Front, 2000.0), taken(0, Side::Back, 2500.0), taken(0, Side::Front, 3200.0));
    let front_id = bench.add(bench.picture_file("F7_recto.png", &front.picture));
    let back_id = bench.add(bench.picture_file("F7_verso.png", &back.picture));
    assert_eq!(
        bench.snapshot().all::<Fragment>().map(|(_, fragment)| fragment.name.as_str()).collect::<Vec<_>>(),
        ["F7"]
    );
    assert!(misplacement(&bench, &back, &front) < 0.001);

    bench.run(|work| Ok(scale::set(&work.snapshot, &[front_id], Some(scale::measured(200.0, 0.1)?))));
    let path = bench.picture_file("F7_better.png", &better.picture);
    bench.run(|work| captures::replace(work, front_id, &path));
    assert!(misplacement(&bench, &back, &better) < 0.001);
    for (id, pixels_per_m) in [(front_id, 3200.0), (back_id, 2500.0)] {
        assert!((scale::metres_per_unit(&bench.capture(id)).unwrap() * pixels_per_m - 1.0).abs() < 0.005);
    }

    let stranger = bench.picture_file("other.png", &taken(4, Side::Front, 2000.0).picture);
    bench.run(|work| captures::replace(work, front_id, &stranger));
    assert!(!placement::is_current(bench.snapshot(), bench.snapshot().all().next().unwrap().1));
    assert_eq!([front_id, back_id].map(|id| bench.capture(id).scale), [None, None]);
}

/// A red rectangle of 12 by 8 cm on white, seen through `photo_from_cm`.
fn rectangle(photo_from_cm: &Matrix3<f64>) -> Picture {
    let cm_from_photo = photo_from_cm.try_inverse().unwrap();
    Picture::from_fn(600, 450, |x, y| {
        let at = cm_from_photo.transform_point(&Point2::new(x, y).cast());
        if (0.0..12.0).contains(&at.x) && (0.0..8.0).contains(&at.y) { [150, 40, 30].into() } else { [240; 3].into() }
    })
}

#[test]
fn four_points_undo_a_tilt_and_give_the_true_size() {
    let mut bench = Bench::new();
    let tilted = Matrix3::new(38.0, 8.0, 90.0, -2.0, 42.0, 80.0, 0.004, 0.025, 1.0);
    let id = bench.add(bench.picture_file("tilted.png", &rectangle(&tilted)));
    let corners =
        [[0.0, 0.0], [12.0, 0.0], [12.0, 8.0], [0.0, 8.0]].map(|corner| tilted.transform_point(&corner.into()).into());
    bench.run(|work| photograph::straighten(work, id, Some(Tilt { corners, size_m: [0.12, 0.08] })));
    let capture = bench.capture(id);
    let area = photograph::mask(&bench.work(), &capture.source).unwrap().area() as f64
        * capture.scale.unwrap().metres_per_unit.powi(2);
    assert!((area / (0.12 * 0.08) - 1.0).abs() < 0.02, "{area}");

    // What the brush has taken out stays out when the correction is taken off.
    let spot = tilted.transform_point(&Point2::new(6.0, 4.0));
    let middle = photograph::mask(&bench.work(), &capture.source).unwrap().centroid().unwrap();
    bench.run(|work| photograph::brush(work, id, &[middle], 20.0, Brush::Remove));
    bench.run(|work| photograph::straighten(work, id, None));
    let mask = photograph::mask(&bench.work(), &bench.capture(id).source).unwrap();
    assert!(!mask.covers(spot) && mask.covers(tilted.transform_point(&Point2::new(2.0, 2.0))));
}

#[test]
fn a_stroke_of_the_brush_parts_one_fragment_into_two() {
    let mut bench = Bench::new();
    let id = bench.add(
        bench.picture_file("pair.png", &rectangle(&Matrix3::new(40.0, 0.0, 60.0, 0.0, 40.0, 60.0, 0.0, 0.0, 1.0))),
    );
    assert!(photograph::split(&bench.work(), id).is_err());
    bench.run(|work| {
        photograph::brush(work, id, &[Point2::new(220.0, 0.0), Point2::new(220.0, 449.0)], 10.0, Brush::Remove)
    });
    let marks = [100.0, 400.0].map(|x| bench.mark(id, MarkKind::StitchHoles, &[[x, 200.0]]));
    bench.run(|work| Ok(photograph::split(work, id)?.0));
    for (mark, x) in marks.into_iter().zip([100, 400]) {
        let home = bench.capture(bench.snapshot().get(mark).unwrap().capture);
        assert!(photograph::mask(&bench.work(), &home.source).unwrap().contains(x, 200));
    }
    let widths = bench.snapshot().all().map(|(id, _)| scale::sides(&bench.capture(id).source)[0]);
    let mut widths: Vec<_> = widths.map(|width| (width / 10.0).round() * 10.0).collect();
    widths.sort_by(f64::total_cmp);
    assert_eq!(widths, [150.0, 310.0]);
}

#[test]
fn a_folder_comes_in_by_name_and_once_and_what_is_passed_over_is_said() {
    let bench = Bench::new();
    let picture = rectangle(&Matrix3::new(40.0, 0.0, 60.0, 0.0, 40.0, 60.0, 0.0, 0.0, 1.0));
    let [first, _] = ["F1.png", "F10.png"].map(|name| bench.picture_file(name, &picture));
    bench.scan_file("F2.ply", shapes::sheet(4, 4, |u, v| Point3::new(u, v, 0.0)));
    std::fs::write(bench.path("poses.json"), "{}").unwrap();
    std::fs::write(bench.path("list.csv"), "File,Fibre\nF1.png,wool\n").unwrap();
    let work = bench.work();
    let imported = import(&work, &[bench.path(""), first], &ImportOptions::default()).unwrap();
    let after = imported.edit.preview();
    assert_eq!(after.all::<Fragment>().map(|(_, one)| one.name.as_str()).collect::<Vec<_>>(), ["F1", "F2", "F10"]);
    assert!(imported.failures.is_empty() && captures::of(&after, imported.fragments[0]).len() == 1);
    let warnings = work.take_warnings().join("\n");
    assert!(
        ["F1.png: it is already", "poses.json", "list.csv"].iter().all(|words| warnings.contains(words)),
        "{warnings}"
    );
}
