use nalgebra::{Point2, Point3};
use selvedge_geometry::shapes;
use selvedge_imaging::Picture;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Mark, MarkKind, Role, Tilt};
use selvedge_workflow::catalogue::area_of;
use selvedge_workflow::{captures, flat, flatten, marks, open_out, photograph, split};

use crate::bench::Bench;

fn gradient() -> Picture {
    Picture::from_fn(200, 100, |x, y| [x as u8, y as u8, 90].into())
}

fn drawn(bench: &Bench, id: Id<Capture>) -> Vec<marks::Drawn> {
    marks::drawn_on(&bench.work(), id, &flat::recipe(bench.snapshot(), id).unwrap()).unwrap()
}

/// A quarter of a cylinder of radius 100, 80 long, laid flat. Also gives its picture's size.
fn curved(bench: &mut Bench) -> (Id<Capture>, [f64; 2]) {
    let quarter = |u: f64, v: f64| Point3::new(100.0 * (1.57 * u).sin(), 80.0 * v, 100.0 * (1.57 * u).cos());
    let id = bench.add(bench.scan_file("cuff.ply", shapes::sheet(40, 20, quarter)));
    bench.run(|work| Ok(flatten::flatten(work, id, false)?.edit));
    let picture = flat::recipe(bench.snapshot(), id).unwrap().flat(&bench.work()).unwrap().picture;
    (id, [picture.width(), picture.height()].map(f64::from))
}

#[test]
fn a_mark_on_a_flattened_scan_is_kept_on_the_scan_itself() {
    let mut bench = Bench::new();
    let (id, [width, height]) = curved(&mut bench);
    let points = [[0.3 * width, 0.4 * height], [0.8 * width, 0.7 * height]];
    let mark = bench.mark(id, MarkKind::Seam, &points);
    assert!(bench.snapshot().get(mark).unwrap().points.iter().all(|[x, _, z]| (x.hypot(*z) - 100.0).abs() < 0.1));
    assert!(drawn(&bench, id)[0].points.iter().zip(points).all(|(now, then)| (now - Point2::from(then)).norm() < 0.1));
}

#[test]
fn a_mark_stays_on_its_thread_when_the_tilt_is_corrected() {
    let mut bench = Bench::new();
    let id = bench.add_cloth("hem.png", &gradient());
    bench.mark(id, MarkKind::StitchHoles, &[[150.0, 40.0]]);
    let tilt = Tilt { corners: [[30.0, 10.0], [170.0, 20.0], [190.0, 90.0], [10.0, 85.0]], size_m: [0.1, 0.08] };
    bench.run(|work| photograph::straighten(work, id, Some(tilt)));
    let (at, picture) =
        (drawn(&bench, id)[0].points[0], photograph::picture(&bench.work(), &bench.capture(id).source).unwrap());
    let colour = selvedge_imaging::colour_at(&picture, at).unwrap();
    assert!(
        (colour[0] - 150.0).abs() < 1.0 && (colour[1] - 40.0).abs() < 1.0 && (at.y - 40.0).abs() > 5.0,
        "{colour:?} at {at}"
    );
}

#[test]
fn splitting_shares_out_the_cloth_and_the_marks_of_a_photograph_or_a_scan() {
    for is_scan in [false, true] {
        let mut bench = Bench::new();
        let (id, [width, height]) =
            if is_scan { curved(&mut bench) } else { (bench.add_cloth("glued.png", &gradient()), [200.0, 100.0]) };
        let (whole, cut) = (area_of(&bench.capture(id).source.medium), 0.75 * width - 0.5);
        let [left, right] =
            [0.2, 0.9].map(|share| bench.mark(id, MarkKind::StitchHoles, &[[share * width, 0.5 * height]]));
        let region = bench.mark(
            id,
            MarkKind::Region,
            &[[cut, -9.0], [width + 9.0, -9.0], [width + 9.0, height + 9.0], [cut, height + 9.0]],
        );
        bench.run(|work| Ok(split::split_off(work, region)?.0));

        let [(_, rest), (new, part)] = bench.snapshot().all::<Capture>().collect::<Vec<_>>()[..] else {
            panic!("there are two")
        };
        assert_ne!(rest.fragment, part.fragment);
        let shares = [rest, part].map(|one| area_of(&one.source.medium) / whole);
        assert!((shares[0] + shares[1] - 1.0).abs() < 1e-6 && (shares[1] - 0.25).abs() < 0.02, "{shares:?}");
        let homes: Vec<_> = bench.snapshot().all::<Mark>().map(|(mark, record)| (mark, record.capture)).collect();
        assert_eq!(homes, [(left, id), (right, new)]);
        assert_eq!(drawn(&bench, new).len(), 1);
    }
}

#[test]
fn a_flap_opens_out_in_a_mirror_and_what_it_hid_is_not_invented() {
    let mut bench = Bench::new();
    let id = bench.add_cloth("folded.png", &gradient());
    let fold = bench.mark(id, MarkKind::Fold, &[[199.5, 0.0], [199.5, 99.0]]);
    assert!(open_out::open_out(&bench.work(), fold).is_err_and(|error| error.to_string().contains("not in view")));
    bench.mark(id, MarkKind::Region, &[[149.5, -1.0], [200.0, -1.0], [200.0, 100.0], [149.5, 100.0]]);
    bench.mark(id, MarkKind::Selvedge, &[[150.0, 10.0], [150.0, 90.0]]);
    bench.run(|work| Ok(open_out::open_out(work, fold)?.0));

    let (opened, capture) = captures::of(bench.snapshot(), bench.capture(id).fragment)[0];
    assert!(
        capture.role == Role::OpenedOut && capture.source.doubt.is_some() && capture.scale == bench.capture(id).scale
    );
    let flat = flat::recipe(bench.snapshot(), opened).unwrap().flat(&bench.work()).unwrap();
    let frame = flat.mask.bounds().unwrap();
    let red_at = |x: u32| flat.mask.contains(frame.left + x, 50).then(|| flat.picture[(frame.left + x, 50)][0]);
    assert!(drawn(&bench, opened)[0].points.iter().all(|at| (at.x - f64::from(frame.left + 249)).abs() < 1e-9));
    assert_eq!((frame.width, flat.mask.area()), (250, 20_000));
    assert_eq!([149, 150, 199, 200, 249].map(red_at), [Some(149), None, None, Some(199), Some(150)]);
}
