use std::collections::BTreeMap;

use nalgebra::{Matrix3, Point2, Point3, Translation3, Vector3};
use selvedge_geometry::{Progress, shapes};
use selvedge_project::records::{Capture, Form, JoinStanding, Laying, MarkKind, Tie, TieKind, Tilt};
use selvedge_sample::{ClothOptions, Decoration, Find, FindOptions, Wear};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::export::{ExportOptions, export};
use selvedge_workflow::flat::Anchors;
use selvedge_workflow::table::assemble::{Options, assemble};
use selvedge_workflow::table::{self, Join, Solver, Stock, Table, handling, verdicts};
use selvedge_workflow::{captures, crop, flatten, marks, photograph, scale, split, ties};

use crate::bench::Bench;

/// Five freshly torn pieces at different pixel sizes, with the truth about each.
struct Torn {
    bench: Bench,
    cloth_from_pixels: Vec<Matrix3<f64>>,
}

impl Torn {
    fn new() -> Self {
        let cloths = vec![ClothOptions { decoration: Decoration::Figures, ..ClothOptions::default() }];
        let options = FindOptions {
            seed: 11,
            pieces: 5,
            cloths,
            wear: Wear::FRESH,
            px_per_cm: [40.0, 55.0],
            ..FindOptions::default()
        };
        let (mut bench, mut cloth_from_pixels) = (Bench::new(), Vec::new());
        for (at, piece) in Find::new(&options, &Progress::default()).unwrap().pieces.iter().enumerate() {
            let (view, path) = (piece.cut_out(), bench.path(&format!("&F{at}&.png")));
            selvedge_formats::photo::write(&path, &view.picture, Some(&view.mask)).unwrap();
            let id = bench.add(path);
            bench.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(0.01 / view.px_per_cm)))));
            cloth_from_pixels.push(view.cloth_from_pixels);
        }
        Self { bench, cloth_from_pixels }
    }

    fn table(&self) -> Table {
        Table::new(self.bench.snapshot(), &Stock::of(&self.bench.work()).unwrap(), None, Form::Flat)
    }

    fn apply(&mut self, edit: selvedge_project::Edit) -> Table {
        self.bench.run(|_| Ok(edit));
        self.table()
    }

    fn assemble(&mut self) -> Table {
        self.apply(assemble(&self.bench.work(), &Options::default(), None).unwrap().edit)
    }

    fn best(&self, solver: &Solver) -> Join {
        let table = self.table();
        table.oriented(&solver.suggestions(&table, &Progress::default()).unwrap()[0])
    }

    /// How far, in metres on the cloth, `b` lies from where it should against `a`.
    fn error(&self, table: &Table, a: usize, b: usize) -> f64 {
        let [table_from_a, table_from_b] =
            [a, b].map(|at| table.items[at].piece.plane_matrix(&table.items[at].pose.unwrap()));
        let (middle, cloth): (Point2<f64>, _) = (table.items[b].piece.shape.centre.xy(), &self.cloth_from_pixels);
        ((cloth[a] * table_from_a.try_inverse().unwrap() * table_from_b).transform_point(&middle)
            - cloth[b].transform_point(&middle))
        .norm()
    }
}

fn standings(table: &Table) -> BTreeMap<[usize; 2], JoinStanding> {
    table.joins.iter().map(|one| ([one.join.a.min(one.join.b), one.join.a.max(one.join.b)], one.standing)).collect()
}

fn pair(join: &Join) -> [usize; 2] {
    [join.a.min(join.b), join.a.max(join.b)]
}

#[test]
fn assembling_respects_every_verdict_and_is_one_step_to_undo() {
    let mut torn = Torn::new();
    let solver = Solver::new(&torn.bench.work(), &torn.table()).unwrap();
    let rejected = torn.best(&solver);
    torn.apply(verdicts::reject(&torn.table(), &rejected, "the stain does not run on"));
    let accepted = torn.best(&solver);
    assert_ne!(pair(&accepted), pair(&rejected));
    let table = torn.apply(verdicts::accept(&torn.table(), std::slice::from_ref(&accepted), "").unwrap());
    assert!(torn.error(&table, accepted.a, accepted.b) < 0.002);
    let locked = torn.apply(handling::lock(&table, &[accepted.a], true));

    let table = torn.assemble();
    let standing = standings(&table);
    assert_eq!(
        [&rejected, &accepted].map(|join| standing[&pair(join)]),
        [JoinStanding::Rejected, JoinStanding::Confirmed]
    );
    assert!(
        table.group_of(accepted.a).len() > 2
            && table.group_of(accepted.a).iter().all(|&b| torn.error(&table, accepted.a, b) < 0.002)
    );
    assert_eq!(table.items[accepted.b].pose, locked.items[accepted.b].pose);
    torn.bench.project.undo("").unwrap();
    assert_eq!(standings(&torn.table()), standings(&locked));

    let apart = table.group_of(accepted.a).iter().copied().find(|piece| !pair(&accepted).contains(piece)).unwrap();
    let fragments = [accepted.a, apart].map(|piece| table.items[piece].piece.fragment());
    torn.apply(ties::tie(torn.bench.snapshot(), &fragments, TieKind::NotWith, None, ""));
    assert!(!torn.assemble().group_of(accepted.a).contains(&apart));
}

#[test]
fn what_is_joined_moves_as_one_and_a_parted_piece_snaps_back() {
    let mut torn = Torn::new();
    let table = torn.assemble();
    assert_eq!(table.groups.len(), 1);
    let table =
        torn.apply(handling::shift(&table, &[3], &handling::about(&[0.3, 0.1, 0.0].into(), Vector3::z()), "Turn"));
    let table = torn.apply(handling::turn_over(&table, &[1]));
    assert!((0..5).all(|piece| torn.error(&table, 0, piece) < 0.002 && table::is_face_down(&table.items[piece].pose.unwrap())));

    let (seat, table) = (table.items[2].pose.unwrap(), torn.apply(handling::part(&table, &[2])));
    assert!(table.group_of(2) == [2] && torn.error(&table, 0, 2) > 0.02);
    let rough = Translation3::new(0.002, -0.001, 0.0)
        * handling::about(&(seat * table.items[2].piece.centre()), Vector3::z() * 0.08)
        * seat;
    let snapped = Solver::new(&torn.bench.work(), &table).unwrap().snap(&table, &[(2, rough)]).unwrap();
    let table = torn.apply(verdicts::accept(&table, &snapped.joins, "").unwrap());
    assert!(table.group_of(2).contains(&snapped.joins[0].a) && torn.error(&table, snapped.joins[0].a, 2) < 0.002);
}

#[test]
fn an_old_verdict_is_withdrawn_alone_and_a_rival_keeps_its_own() {
    let mut torn = Torn::new();
    let solver = Solver::new(&torn.bench.work(), &torn.table()).unwrap();
    let mut accept_best = || {
        let join = torn.best(&solver);
        torn.apply(verdicts::accept(&torn.table(), std::slice::from_ref(&join), "").unwrap());
        (pair(&join), torn.bench.project.journal().last().unwrap().clone())
    };
    let ((first, early), (second, _)) = (accept_best(), accept_best());
    let (edit, rival) = table::branch(torn.bench.snapshot(), None).unwrap();
    torn.apply(edit);
    let table = torn.apply(torn.bench.project.withdraw(&early).unwrap());
    assert_eq!(standings(&table).into_keys().collect::<Vec<_>>(), [second]);
    assert!(torn.bench.project.withdraw(&early).is_none());
    let stock = Stock::of(&torn.bench.work()).unwrap();
    assert_eq!(Table::new(torn.bench.snapshot(), &stock, Some(rival), Form::Flat).joins.len(), 2);

    let table = torn.apply(torn.bench.project.step_back_to(&early));
    assert_eq!(standings(&table).into_keys().collect::<Vec<_>>(), [first]);
    assert!(torn.bench.snapshot().get(rival).is_none());
}

#[test]
fn joins_follow_a_scale_that_all_share_and_lapse_with_one_that_changes_alone() {
    let mut torn = Torn::new();
    let joins = torn.assemble().joins.len();
    let captures: Vec<_> =
        torn.bench.snapshot().all::<Capture>().map(|(id, one)| (id, one.scale.unwrap().metres_per_unit)).collect();
    let mut double =
        |&(id, size): &(_, f64)| torn.apply(scale::set(torn.bench.snapshot(), &[id], Some(scale::stated(2.0 * size))));
    let table = double(&captures[0]);
    assert!(table.group_of(0) == [0] && !table.lapsed.is_empty() && table.lapsed.len() + table.joins.len() == joins);
    let table = captures[1..].iter().map(&mut double).collect::<Vec<_>>().pop().unwrap();
    assert!(table.joins.len() == joins && (0..5).all(|piece| torn.error(&table, 0, piece) < 0.002));
}

#[test]
fn exports_are_at_true_scale_and_say_who_made_each_join() {
    let mut torn = Torn::new();
    let table = torn.assemble();
    let table = torn.apply(verdicts::accept(&table, &[table.joins[0].join.clone()], "=checked").unwrap());
    let written = |name: &str| {
        export(&torn.bench.work(), &torn.bench.path(name), &Contents::of_table(&table), &ExportOptions::default())
            .unwrap();
        std::fs::read(torn.bench.path(name)).unwrap()
    };
    let list = selvedge_formats::list::parse(&written("joins.csv")).unwrap();
    let confirmed: Vec<_> = list.rows.iter().filter(|row| row[3] == "confirmed").map(|row| row[7].as_str()).collect();
    assert_eq!((list.rows.len(), confirmed), (table.joins.len(), vec!["=checked"]));

    let (svg, png) = (String::from_utf8(written("plan.svg")).unwrap(), written("plan.png"));
    assert!(svg.contains(">&amp;F3&amp;<") && svg.matches(r#"class="unconfirmed""#).count() == table.joins.len());
    let width_m = svg.split_once(r#"width=""#).unwrap().1.split_once("mm").unwrap().0.parse::<f64>().unwrap() / 1000.0;
    let number_after = |tag: &[u8]| {
        png.windows(8)
            .find(|at| at.starts_with(tag))
            .map(|at| f64::from(u32::from_be_bytes(at[4..].try_into().unwrap())))
    };
    assert!((number_after(b"IHDR").unwrap() / number_after(b"pHYs").unwrap() - width_m).abs() < 0.001);
    let size = table.bounds_of(table.shown()).unwrap().size();
    assert!((1.0..1.1).contains(&(width_m / size.x)));

    let glb = written("plan.glb");
    let shown =
        selvedge_formats::scan::load(&torn.bench.path("plan.glb")).unwrap().0.scan.mesh.bounds().unwrap().size();
    assert!((shown - size).norm() < 0.001, "{shown} for {size}");
    assert_eq!(
        String::from_utf8_lossy(&glb)
            .split("\"nodes\":[{")
            .nth(1)
            .unwrap()
            .split("}]")
            .next()
            .unwrap()
            .matches("join not confirmed")
            .count(),
        3
    );
}

#[test]
fn a_verdict_given_while_assembling_runs_is_not_overridden() {
    let mut torn = Torn::new();
    let solver = Solver::new(&torn.bench.work(), &torn.table()).unwrap();
    let (running, best) = (assemble(&torn.bench.work(), &Options::default(), None).unwrap(), torn.best(&solver));
    torn.apply(verdicts::keep_for_later(&torn.table(), &best, ""));
    assert!(torn.bench.project.apply(running.edit, "").is_err());
    assert_eq!(standings(&torn.assemble())[&pair(&best)], JoinStanding::Later);
}

#[test]
fn joins_and_ties_pass_to_the_part_that_is_split_off_and_back_when_it_is_united() {
    let mut torn = Torn::new();
    let table = torn.assemble();
    let (join, piece) = (table.joins[0].join.clone(), table.items[table.joins[0].join.a].piece.clone());
    let (whole, other) = (piece.fragment(), table.items[join.b].piece.fragment());
    let ends =
        |torn: &Torn| torn.bench.snapshot().get(table.joins[0].id).map(|join| [join.a.fragment, join.b.fragment]);
    // All but a corner that lies far from the seam.
    let seam = join.seam[join.seam.len() / 2].place / piece.size();
    let reach = 0.8 * piece.shape.points.iter().map(|at| (at - seam).norm()).fold(0.0, f64::max);
    let ring: Vec<_> = (0..24)
        .map(|step| f64::from(step) / 24.0 * std::f64::consts::TAU)
        .map(|turn| [seam.x + reach * turn.cos(), seam.y + reach * turn.sin()])
        .collect();
    let region = torn.bench.mark(piece.capture, MarkKind::Region, &ring);
    let (edit, part) = split::split_off(&torn.bench.work(), region).unwrap();
    let after = torn.apply(edit);
    assert_eq!(ends(&torn), Some([part, other]));
    assert_eq!(after.items[after.index_of(part).unwrap()].pose, table.items[join.a].pose);

    torn.apply(ties::tie(torn.bench.snapshot(), &[part, other, whole], TieKind::SewnTo, None, ""));
    torn.apply(captures::unite(torn.bench.snapshot(), &[whole, part]));
    assert_eq!(ends(&torn), Some([whole, other]));
    assert_eq!(torn.bench.snapshot().all::<Tie>().map(|(_, tie)| [tie.a, tie.b]).collect::<Vec<_>>(), [[whole, other]]);
}

/// A rectangle that is turned by about 30°, and seen a little askew. Its sides are `growth` times what the picture says.
fn tilt_of(torn: &Torn, piece: &table::Piece, growth: f64) -> Tilt {
    let corners = [[60.0, 10.0], [164.0, 70.0], [112.5, 156.0], [10.0, 96.6]];
    let metres = torn.bench.capture(piece.capture).scale.unwrap().metres_per_unit * growth;
    Tilt { corners, size_m: [120.0 * metres, 100.0 * metres] }
}

#[test]
fn a_confirmed_join_follows_a_corrected_tilt_and_is_said_to_lapse_with_a_new_scale() {
    for (growth, told) in [(1.04, "carried over"), (1.5, "lapsed")] {
        let mut torn = Torn::new();
        let best = torn.best(&Solver::new(&torn.bench.work(), &torn.table()).unwrap());
        let before = torn.apply(verdicts::accept(&torn.table(), std::slice::from_ref(&best), "checked").unwrap());
        let (piece, work) = (&before.items[best.a].piece, torn.bench.work());
        let edit = photograph::straighten(&work, piece.capture, Some(tilt_of(&torn, piece, growth))).unwrap();
        assert!(work.take_warnings().iter().any(|warning| warning.contains(told)), "{told}");
        let after = torn.apply(edit);
        if told == "lapsed" {
            assert_eq!((after.joins.len(), after.lapsed.len()), (0, 1));
            continue;
        }
        let [one] = &after.joins[..] else { panic!("the join is lost") };
        assert!(one.standing == JoinStanding::Confirmed && !one.is_current);
        let [a, b] = [best.a, best.b].map(|at| after.items[at].pose.unwrap());
        assert!(((a * one.join.a_from_b).to_homogeneous() - b.to_homogeneous()).norm() < 1e-9);

        // The same threads lie where they lay.
        let lies_at = |table: &Table, pixel: &Point2<f64>| {
            let item = &table.items[best.a];
            let anchors = Anchors::of(&torn.bench.work(), item.piece.recipe.as_ref().unwrap()).unwrap();
            item.piece.plane_matrix(&item.pose.unwrap()).transform_point(&anchors.pixel_of(&[pixel.x, pixel.y, 0.0]))
        };
        for pixel in piece.shape.rings[0].iter().step_by(20) {
            assert!((lies_at(&after, pixel) - lies_at(&before, pixel)).norm() < 0.12 * piece.radius());
        }
        assert!(torn.apply(verdicts::accept(&after, std::slice::from_ref(&one.join), "").unwrap()).joins[0].is_current);
    }
}

#[test]
fn a_laying_follows_a_corrected_tilt_either_way_up() {
    for is_turned_over in [false, true] {
        let mut torn = Torn::new();
        let piece = torn.table().items[0].piece.clone();
        let (mut edit, reconstruction) = table::branch(torn.bench.snapshot(), None).unwrap();
        let id = edit.insert(Laying {
            reconstruction,
            garment: 0,
            piece: 1,
            fragment: piece.fragment(),
            frame: piece.footing.basis.frame.clone(),
            pixel: piece.shape.centre.xy().into(),
            on_piece: [0.2, 0.3],
            turn_deg: 10.0,
            is_turned_over,
            standing: Default::default(),
            source: String::new(),
        });
        torn.apply(edit);
        let tilt = tilt_of(&torn, &piece, 1.0);
        let new = torn.apply(photograph::straighten(&torn.bench.work(), piece.capture, Some(tilt)).unwrap());
        let (new, laying) = (&new.items[0].piece, torn.bench.snapshot().get(id).unwrap());
        let anchors = Anchors::of(&torn.bench.work(), new.recipe.as_ref().unwrap()).unwrap();
        let middle = anchors.pixel_of(&piece.shape.centre.into());
        assert!(laying.frame == new.footing.basis.frame && (Point2::from(laying.pixel) - middle).norm() < 5.0);
        // The new x axis runs 30° clockwise of the old, as the picture is seen.
        assert!((laying.turn_deg - if is_turned_over { 40.0 } else { -20.0 }).abs() < 3.0, "{}", laying.turn_deg);
    }
}

#[test]
fn a_join_follows_a_scan_that_is_cropped_and_laid_flat_again_and_a_part_split_off_keeps_its_place() {
    let mut bench = Bench::new();
    let curved = |u: f64, v: f64| Point3::new(100.0 * u.sin(), 60.0 * v, 100.0 * u.cos());
    let ids = ["cuff.ply", "hem.ply"].map(|name| bench.add(bench.scan_file(name, shapes::sheet(30, 15, curved))));
    ids.iter().for_each(|&id| bench.run(|work| Ok(flatten::flatten(work, id, false)?.edit)));
    let table_of = |bench: &Bench| Table::new(bench.snapshot(), &Stock::of(&bench.work()).unwrap(), None, Form::Flat);
    let laid = handling::lay(&table_of(&bench), &[0, 1], None);
    bench.run(|_| Ok(laid));
    let before = table_of(&bench);
    bench.run(|_| Ok(verdicts::join_as_they_lie(&before, &[0, 1], "")));

    let outline = [[45.0, -9.0], [200.0, -9.0], [200.0, 99.0], [45.0, 99.0]].map(Point2::from).into();
    let lasso = crop::Lasso { view_from_scan: Default::default(), outline, keeps_inside: true };
    bench.run(|work| crop::by_hand(work, ids[0], &lasso));
    bench.run(|work| Ok(flatten::flatten(work, ids[0], false)?.edit));
    let after = table_of(&bench);
    assert_eq!(after.group_of(0), [0, 1]);
    let lies_at = |bench: &Bench, item: &table::Item, anchor: Point3<f64>| {
        let anchors = Anchors::of(&bench.work(), item.piece.recipe.as_ref().unwrap()).unwrap();
        item.piece.plane_matrix(&item.pose.unwrap()).transform_point(&anchors.pixel_of(&anchor.into()))
    };
    let assert_stays = |bench: &Bench, item: &table::Item, anchor| {
        let [now, then] = [item, &before.items[0]].map(|item| lies_at(bench, item, anchor));
        assert!((now - then).norm() < 0.5, "{anchor} has gone from {then} to {now} by {:?}", item.pose);
    };
    [curved(0.6, 0.1), curved(0.95, 0.9)].into_iter().for_each(|anchor| assert_stays(&bench, &after.items[0], anchor));

    let ring = [[0.8, -0.1], [1.05, -0.1], [1.05, 1.1], [0.8, 1.1]].map(|[u, v]| curved(u, v));
    let (edit, region) = marks::add(bench.snapshot(), ids[0], MarkKind::Region, ring.into(), 0.0).unwrap();
    bench.run(|_| Ok(edit));
    bench.run(|work| Ok(split::split_off(work, region)?.0));
    let parted = table_of(&bench);
    assert_eq!(parted.group_of(0), [0, 1]);
    assert_stays(&bench, &parted.items[0], curved(0.6, 0.5));
    assert_stays(&bench, &parted.items[2], curved(0.9, 0.5));
}
