use nalgebra::Point2;
use selvedge_imaging::Picture;
use selvedge_project::Id;
use selvedge_project::records::{Capture, MarkKind, TieKind};
use selvedge_sample::{Binding, ClothOptions, Decoration, Swatch, Weave, swatch};
use selvedge_workflow::weave::{self, Reading, ruling};
use selvedge_workflow::{group, scale, ties};

use crate::bench::Bench;

/// At 100 pixels a centimetre, with the warp upright and as many wefts as warps.
fn woven(binding: Binding, threads_per_cm: f64, seed: u64) -> Picture {
    let mut weave = Weave::of(binding, threads_per_cm);
    weave.weft.threads_per_cm = threads_per_cm;
    let cloth = ClothOptions { weave: Some(weave), decoration: Decoration::Plain, ..ClothOptions::default() };
    swatch(&cloth, &Swatch { seed, width: 600, height: 400, ..Swatch::default() }).unwrap()
}

fn measured(bench: &mut Bench, id: Id<Capture>) -> Vec<Reading> {
    let fragment = bench.capture(id).fragment;
    bench.run(|work| Ok(weave::measure(work, &[fragment])?.edit));
    readings(bench)
}

fn readings(bench: &Bench) -> Vec<Reading> {
    weave::readings(bench.snapshot(), |_| true).into_values().flatten().collect()
}

fn assert_count(reading: &Reading, system: usize, per_cm: f64) {
    let found = reading.per_cm(reading.systems[system].spacing_px).unwrap();
    assert!((found / per_cm - 1.0).abs() < 0.05, "{found} for {per_cm}");
}

#[test]
fn a_region_is_measured_apart_from_the_cloth_round_it() {
    let (coarse, fine) = (woven(Binding::Tabby, 8.0, 1), woven(Binding::Twill22, 13.0, 2));
    let mut bench = Bench::new();
    let id = bench.add_cloth(
        "lined.png",
        &Picture::from_fn(600, 400, |x, y| if x < 300 { coarse[(x, y)] } else { fine[(x, y)] }),
    );
    measured(&mut bench, id);
    let lining = bench.mark(id, MarkKind::Region, &[[300.0, -9.0], [700.0, -9.0], [700.0, 450.0], [300.0, 450.0]]);
    assert!(!readings(&bench)[0].is_current);

    let [rest, region] = &measured(&mut bench, id)[..] else { panic!("there are two parts") };
    assert_eq!([rest.subject.1, region.subject.1], [None, Some(lining)]);
    assert_eq!([rest, region].map(|one| one.binding.as_deref()), [Some("tabby"), Some("twill 2/2")]);
    assert_count(rest, 0, 8.0);
    assert_count(region, 0, 13.0);
}

#[test]
fn a_count_by_hand_overrules_the_threads_that_it_crosses_and_follows_the_scale() {
    let mut bench = Bench::new();
    let id = bench.add_cloth("tabby.png", &woven(Binding::Tabby, 10.0, 3));
    measured(&mut bench, id);
    // The ruler is laid askew, and still spans 3 cm across the warp.
    bench.run(|work| ruling::count_by_hand(work, id, [Point2::new(100.0, 100.0), Point2::new(400.0, 200.0)], 45.0));
    bench.mark(id, MarkKind::Region, &[[0.0, 380.0], [20.0, 380.0], [20.0, 399.0]]);
    let reading = &measured(&mut bench, id)[0];
    assert!(reading.systems[0].is_by_hand() && !reading.systems[1].is_by_hand());
    assert_count(reading, 0, 15.0);
    assert_count(reading, 1, 10.0);

    bench.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(2e-4)))));
    assert_count(&readings(&bench)[0], 0, 7.5);
    bench.run(|work| Ok(scale::set(&work.snapshot, &[id], None)));
    assert!(readings(&bench)[0].summary().ends_with("pixels a thread"));
}

#[test]
fn felt_gets_no_count_until_somebody_gives_it_one() {
    let mut bench = Bench::new();
    let id = bench.add_cloth("felt.png", &Picture::from_fn(300, 300, |x, y| [(90 + x / 9 + y / 14) as u8; 3].into()));
    assert!(measured(&mut bench, id)[0].summary().starts_with("unreadable"));
    bench.run(|work| ruling::count_by_hand(work, id, [Point2::new(0.0, 50.0), Point2::new(0.0, 250.0)], 24.0));
    assert_eq!(readings(&bench)[0].summary(), "one system only, 12 threads per cm");
}

#[test]
fn grouping_finds_the_cloths_and_gives_way_to_the_expert() {
    let mut bench = Bench::new();
    let cloths = [woven(Binding::Tabby, 9.0, 1), woven(Binding::Twill22, 14.0, 2)];
    let add = |at: u32| {
        let (cloth, left, top) = (&cloths[at as usize / 4], 300 * (at % 2), 200 * (at / 2 % 2));
        let quarter = Picture::from_fn(300, 200, |x, y| cloth[(left + x, top + y)]);
        let id = bench.add_cloth(&format!("F{at}.png"), &quarter);
        bench.capture(id).fragment
    };
    let fragments: Vec<_> = (0..8).map(add).collect();
    bench.run(|work| Ok(group::group(work)?.edit));
    assert_eq!(group::groups(bench.snapshot()), [&fragments[..4], &fragments[4..]]);
    assert!(!group::is_out_of_date(bench.snapshot()));
    let alike = group::most_alike(&bench.work(), fragments[5], 3).unwrap();
    assert!(alike.iter().all(|(other, found)| fragments[4..].contains(other) && !found.reasons.is_empty()));

    for (pair, kind) in [([0, 1], TieKind::NotWith), ([2, 7], TieKind::BelongsWith)] {
        bench.run(|work| Ok(ties::tie(&work.snapshot, &pair.map(|at| fragments[at]), kind, None, "")));
    }
    assert!(group::is_out_of_date(bench.snapshot()));
    bench.run(|work| Ok(group::group(work)?.edit));
    let together = |pair: [usize; 2]| {
        group::groups(bench.snapshot()).iter().any(|all| pair.iter().all(|&at| all.contains(&fragments[at])))
    };
    assert_eq!([[0, 1], [2, 7]].map(together), [false, true]);
}
