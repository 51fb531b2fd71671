use std::path::Path;

use nalgebra::{Point2, Point3, Vector2, Vector3};
use selvedge_geometry::Unit;
use selvedge_imaging::Picture;
use selvedge_pattern::{BodyPlace, Cutting, Edited, Pattern, PatternMesh, Place, Site, Spot, Standing};
use selvedge_project::records::{Drape, MarkKind};
use selvedge_workflow::chart::Chart;
use selvedge_workflow::drape::{self, Beginning, Hand};
use selvedge_workflow::outfit;
use selvedge_workflow::sheet::Sheet;
use selvedge_workflow::tailoring::{self, Aim, Drag, Picked, Snapping, Worn, outline, tracing};

use crate::bench::Bench;

const REACH_M: f64 = 0.02;
const IN_MM: &str = r#"width="1200mm" height="1600mm""#;

struct Workroom {
    bench: Bench,
    worn: Worn,
}

impl Workroom {
    /// From a template or a file, on a coarse mesh.
    fn with(mut bench: Bench, pattern: &Path) -> Self {
        bench.run(|work| {
            let (mut edit, rival) = outfit::begin_or_add(work, None, pattern, None)?;
            edit.update(outfit::of(&edit.preview(), rival)?.0, |outfit| outfit.edge_mm = 30.0);
            Ok(edit)
        });
        let rival = bench.snapshot().all().next().unwrap().0;
        Self { bench, worn: (rival, 0) }
    }

    fn tunic() -> Self {
        Self::with(Bench::new(), Path::new("egyptian-tunic"))
    }

    /// From the shapes of an SVG whose size is given so.
    fn drawn(size: &str, shapes: &str) -> Self {
        let bench = Bench::new();
        let path = bench.path("tunic.svg");
        let head = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 1200 1600">"#);
        std::fs::write(&path, format!(r#"{head}<g fill="none" stroke="black">{shapes}</g></svg>"#)).unwrap();
        Self::with(bench, &path)
    }

    fn pattern(&self) -> Pattern {
        outfit::whole_draft(&self.bench.work(), self.worn.0).unwrap().pattern().clone()
    }

    fn alter<T>(&mut self, change: impl FnOnce(&mut Pattern) -> Edited<T>) -> T {
        let (work, mut edit) = (self.bench.work(), self.bench.work().edit(""));
        let made = tailoring::alter(&work, &mut edit, self.worn, change).unwrap();
        self.bench.run(|_| Ok(edit));
        made
    }

    /// At shares of a piece's box, from its lower left.
    fn aim(&self, piece: usize, shares: [f64; 2]) -> Aim {
        let [low, high] = Sheet::new(&self.pattern(), 0).pieces[piece].bounds;
        Aim { place: low + (high - low).component_mul(&Vector2::from(shares)), reach_m: REACH_M, piece: None }
    }

    fn sew(&mut self, clicks: [(usize, [f64; 2]); 2]) {
        let pattern = self.pattern();
        let [one, other] = clicks.map(|(piece, at)| self.aim(piece, at).edge(&Sheet::new(&pattern, 0)).unwrap());
        let first = Picked::clicked(&pattern, None, one).unwrap();
        let [one, other] =
            first.pair(&Picked::clicked(&pattern, Some(&first), other).unwrap(), &pattern, true, REACH_M);
        self.alter(|pattern| Ok(pattern.join(&one, &other)));
    }

    fn drape(&mut self) -> Drape {
        self.bench.run(|work| Ok(drape::drape(work, self.worn.0, Beginning::LastDrape, None)?.edit));
        self.stored()
    }

    fn stored(&self) -> Drape {
        drape::of(self.bench.snapshot(), self.worn.0).unwrap().1.clone()
    }

    fn hangs_at(&self, spot: &Spot) -> Point3<f64> {
        let chart = Chart::of(&self.bench.work(), &self.stored()).unwrap();
        chart.point(&chart.locate(0, spot).unwrap())
    }
}

#[test]
fn pieces_from_an_svg_are_placed_and_sewn_by_pointing_and_become_a_draped_tunic() {
    let shapes = r#"<rect x="10" y="10" width="600" height="1500"/><rect x="700" y="10" width="440" height="300"/>"#;
    let mut room = Workroom::drawn(IN_MM, shapes);
    let unfinished = |room: &Workroom| {
        drape::unfinished(&room.bench.work(), outfit::of(room.bench.snapshot(), room.worn.0).unwrap().1).unwrap()
    };
    assert!(unfinished(&room).unwrap().contains("a place on the body"));
    room.alter(|pattern| {
        pattern.pieces.sort_by(|a, b| b.area().total_cmp(&a.area()));
        pattern.pieces[0].place = Place::Body(BodyPlace::at(Site::OverShoulders));
        pattern.pieces[1].place = Place::Body(BodyPlace::at(Site::LeftArm));
        let (middle, radii) = (pattern.pieces[0].anchor().unwrap(), Vector2::new(0.1, 0.09));
        pattern.add_oval(pattern.pieces[0].id, [middle - radii, middle + radii])
    });
    room.sew([(1, [0.0, 0.5]), (1, [1.0, 0.5])]);
    room.alter(|pattern| pattern.mirrored_copy(pattern.pieces[1].id));
    for (sleeve, side) in [(1, 1.0), (2, 0.0)] {
        room.sew([(sleeve, [0.5, 1.0]), (0, [side, 0.51])]);
        room.sew([(0, [side, 0.1]), (0, [side, 0.9])]);
    }
    let pattern = room.pattern();
    assert!(
        pattern.seams.len() == 6
            && pattern.seams.iter().all(|seam| !pattern.is_uneven(seam) && !pattern.is_twisted(seam))
    );
    assert_eq!(unfinished(&room), None);
    let hung = room.drape();
    let bounds = drape::cloth(&room.bench.work(), &hung).unwrap().bounds().unwrap();
    assert!(hung.at_rest && (0.65..0.85).contains(&bounds.size().y) && bounds.max.y > 1.25, "{bounds:?}");
}

#[test]
fn a_line_on_the_drape_becomes_a_seam_where_it_was_drawn() {
    let mut room = Workroom::tunic();
    let chart = Chart::of(&room.bench.work(), &room.drape()).unwrap();
    let height = chart.cloth.bounds().unwrap().min.y + 0.15;
    let sight = |step: i32| chart.along(&Point3::new(0.002 * f64::from(step), height, 2.0), &-Vector3::z());
    let stroke: Vec<_> = (-40..=40).map(|step| Some(chart.spot(&sight(step)?)?.1)).collect();
    let lines = tailoring::lines_of_stroke(&stroke);
    room.alter(|pattern| {
        let marks = lines.into_iter().map(|(piece, line)| Ok((piece, pattern.add_mark(piece, line)?)));
        let marks = marks.collect::<Edited<Vec<_>>>()?;
        pattern.cut_along_marks(&marks, Cutting::Sewn, true)
    });
    assert!(room.drape().at_rest);
    let (pattern, drawn) = (room.pattern(), stroke[40].unwrap());
    let seam =
        pattern.seams.last().unwrap().sides[0].stretches.iter().map(|stretch| pattern.edge(stretch.edge).unwrap().1);
    assert!(seam.map(|edge| edge.track().nearest(&drawn.point).1).fold(1.0, f64::min) < 0.005);
    assert!(pattern.pieces.len() == 2 && (room.hangs_at(&drawn).y - height).abs() < 0.015);
}

#[test]
fn evidence_and_moves_on_the_sheet_leave_a_drape_current_and_a_tug_pins_it() {
    let mut room = Workroom::tunic();
    room.drape();
    let (pattern, aim) = (room.pattern(), room.aim(0, [0.6, 0.3]));
    let sheet = Sheet::new(&pattern, 0);
    let drag = Drag::begin(&pattern, &sheet, &aim, None).unwrap();
    let target = drag.target(
        &pattern,
        &sheet,
        aim.place + Vector2::new(0.304, 0.003),
        Snapping { reach_m: REACH_M, is_on: true },
    );
    room.alter(|pattern| {
        pattern.seams[0].evidence.standing = Standing::Surviving;
        drag.apply(pattern, &sheet, target.point)
    });
    assert!((room.aim(0, [0.6, 0.3]).place - aim.place - Vector2::new(0.3, 0.0)).norm() < 1e-9);
    assert!(drape::hangs(room.bench.snapshot(), room.worn.0));

    let hem = Spot { piece: pattern.pieces[0].id, point: Point2::new(0.0, -0.67) };
    let to = room.hangs_at(&hem) + Vector3::new(0.0, 0.15, 0.15);
    let hand = Hand::new(to, true);
    hand.let_go();
    room.bench.run(|work| drape::tug(work, room.worn, hem, &hand, None));
    assert!((room.hangs_at(&hem) - to).norm() < 0.03, "{} {to}", room.hangs_at(&hem));
    assert!(room.pattern().pins.len() == 1 && drape::hangs(room.bench.snapshot(), room.worn.0));
}

#[test]
fn a_drawing_is_scaled_by_two_points_and_a_fragment_gives_a_piece_of_its_size() {
    let mut room = Workroom::tunic();
    let picture = Picture::from_fn(400, 300, |x, y| [x as u8, y as u8, 90].into());
    let (path, rival) = (room.bench.picture_file("plate.png", &picture), room.worn.0);
    room.bench.run(|work| {
        let mut edit = work.edit("");
        tracing::lay(work, &mut edit, rival, &path).map(|()| edit)
    });
    let bounds = |room: &Workroom| tracing::bounds(tracing::of(room.bench.snapshot(), rival).unwrap().1);
    let [low, high] = bounds(&room);
    assert!(tracing::scale(room.bench.snapshot(), rival, [low, low], 1.0).is_err());
    room.bench.run(|work| tracing::scale(&work.snapshot, rival, [low, high], 1.0));
    assert!((bounds(&room)[0] - low).norm() < 1e-9 && (bounds(&room)[1] - low - Vector2::new(0.8, 0.6)).norm() < 1e-9);

    let capture = room.bench.add_cloth("scrap.png", &picture);
    let fragment = room.bench.capture(capture).fragment;
    let outlined = |room: &mut Workroom| {
        room.bench.run(|work| {
            let mut edit = work.edit("");
            outline::add(work, &mut edit, room.worn, fragment).map(|_| edit)
        });
        room.pattern().pieces.pop().unwrap()
    };
    let piece = outlined(&mut room);
    assert!(
        (piece.area() / (0.04 * 0.03) - 1.0).abs() < 0.02 && piece.evidence.standing == Standing::Surviving,
        "{piece:?}"
    );
    assert!(piece.evidence.source.ends_with("its grain is assumed"));

    // The picture has y downwards, so this warp rises to the right.
    room.bench.mark(capture, MarkKind::Warp, &[[50.0, 200.0], [250.0, 100.0]]);
    room.bench.run(|work| {
        let mut edit = work.edit("");
        edit.update(capture, |capture| capture.source.doubt = Some("its outline is a guess".into()));
        Ok(edit)
    });
    let piece = outlined(&mut room);
    assert!((piece.grain - 0.5_f64.atan()).abs() < 1e-6 && piece.evidence.standing == Standing::Inferred, "{piece:?}");
}

#[test]
fn a_click_takes_a_curve_from_corner_to_corner_however_many_edges_draw_it() {
    let mut pattern = Pattern::new("collar");
    let body = pattern.add_polygon("body", &[[0.0, 0.0], [0.3, 0.0], [0.6, 0.0], [0.6, 0.6], [0.0, 0.6]]).id;
    pattern.add_oval(body, [Point2::new(0.2, 0.2), Point2::new(0.4, 0.4)]).unwrap();
    pattern.add_polygon("band", &[[0.0, 0.0], [0.63, 0.0], [0.63, 0.05], [0.0, 0.05]]);
    pattern.add_polygon("tab", &[[0.0, 0.0], [0.2, 0.0], [0.2, 0.05], [0.0, 0.05]]);
    let sheet = Sheet::new(&pattern, 0);
    let click = |pattern: &Pattern, piece: usize, at: [f64; 2]| {
        let aim = Aim { place: Point2::from(at) + sheet.pieces[piece].offset, reach_m: 0.005, piece: None };
        Picked::clicked(pattern, None, aim.edge(&sheet).unwrap()).unwrap()
    };
    let (neck, girth_m) = (click(&pattern, 0, [0.37, 0.37]), 0.2 * std::f64::consts::PI);
    assert!((pattern.sewn_length(&neck.side) - girth_m).abs() < 1e-3);
    assert!((pattern.sewn_length(&click(&pattern, 0, [0.1, 0.0]).side) - 0.3).abs() < 1e-9);
    let mut collared = pattern.clone();
    collared.join(&neck.side, &click(&pattern, 1, [0.3, 0.0]).side);
    assert_eq!(PatternMesh::new(&collared, 0.02).unwrap().seams.len(), 1);

    // What is left runs both ways from the click, and a short side is matched about the click.
    let tab = click(&pattern, 2, [0.1, 0.0]);
    let [one, other] = neck.pair(&tab, &pattern, true, 0.005);
    pattern.join(&one, &other);
    let rest = click(&pattern, 0, [0.3, 0.2]);
    assert!((pattern.sewn_length(&rest.side) - (girth_m - 0.2)).abs() < 1e-3);
    let [part, _] = rest.pair(&tab, &pattern, true, 0.005);
    let middle = sheet.line_of(&pattern.part_of(&part, 0.1, 0.2).stretches[0])[0] - sheet.pieces[0].offset;
    assert!((middle - Point2::new(0.3, 0.2)).norm() < 0.002, "{middle}");
}

#[test]
fn an_edge_is_pointed_at_from_beside_the_cloth_whether_it_hangs_or_waits_and_never_through_the_body() {
    let mut room = Workroom::tunic();
    let hanging = Chart::of(&room.bench.work(), &room.drape()).unwrap();
    let waiting = drape::arranged(&room.bench.work(), &room.stored().made_from).unwrap().chart.unwrap();
    let (hem, away) = (Spot { piece: room.pattern().pieces[0].id, point: Point2::new(0.0, -0.67) }, -Vector3::z());
    for chart in [&*hanging, &waiting] {
        let eye = chart.point(&chart.locate(0, &hem).unwrap()) + Vector3::new(0.0, -0.008, 2.0);
        assert!(chart.along(&eye, &away).and_then(|on| chart.spot(&on)).is_none_or(|(_, spot)| spot.point.y > 0.0));
        let (_, spot) = chart.spot(&chart.edge_along(0, (&eye, &away), REACH_M).unwrap()).unwrap();
        assert!((spot.point - hem.point).norm() < 0.02, "{spot:?}");
        assert_eq!(chart.edge_along(0, (&(eye + Vector3::y() * 0.15), &away), REACH_M), None);
    }
    let in_the_chest = Point3::new(0.0, hanging.point(&hanging.locate(0, &hem).unwrap()).y + 0.45, 0.0);
    assert_eq!(hanging.along(&in_the_chest, &away), None);
}

#[test]
fn a_drawing_of_no_stated_size_is_read_again_in_another_unit() {
    let mut room = Workroom::drawn("", r#"<rect x="10" y="10" width="600" height="1500"/>"#);
    let doubts = |room: &Workroom| outfit::of(room.bench.snapshot(), room.worn.0).unwrap().1.garments[0].doubts.len();
    assert!(room.pattern().area() < 0.1 && doubts(&room) == 1);
    room.bench.run(|work| {
        let mut edit = work.edit("");
        outfit::read_again(work, &mut edit, room.worn, Unit::Millimetre).map(|()| edit)
    });
    assert!((room.pattern().area() - 0.9).abs() < 1e-6 && doubts(&room) == 0);
}

#[test]
fn every_template_has_its_grain_arrows_on_cloth() {
    for name in selvedge_pattern::Draft::TEMPLATES {
        for piece in Sheet::new(selvedge_pattern::Draft::template(name).unwrap().pattern(), 0).pieces {
            let [from, to] = piece.grain;
            assert!(
                (0..=20).all(|step| piece.covers(&from.lerp(&to, f64::from(step) / 20.0))),
                "{name} {}",
                piece.name
            );
        }
    }
}
