use std::path::Path;

use nalgebra::{Point2, Point3, Vector2, Vector3};
use selvedge_imaging::Picture;
use selvedge_pattern::{BodyPlace, Cutting, Edited, Pattern, Place, Site, Spot, Standing};
use selvedge_project::records::Drape;
use selvedge_workflow::chart::Chart;
use selvedge_workflow::drape::{self, Beginning, Hand};
use selvedge_workflow::outfit;
use selvedge_workflow::sheet::Sheet;
use selvedge_workflow::tailoring::{self, Aim, Drag, Picked, Snapping, Worn, outline, tracing};

use crate::bench::Bench;

const REACH_M: f64 = 0.02;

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
    let bench = Bench::new();
    let shapes = r#"<rect x="10" y="10" width="600" height="1500"/><rect x="700" y="10" width="440" height="300"/>"#;
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1200mm" height="1600mm" viewBox="0 0 1200 1600"><g fill="none" stroke="black">{shapes}</g></svg>"#
    );
    let path = bench.path("tunic.svg");
    std::fs::write(&path, svg).unwrap();
    let mut room = Workroom::with(bench, &path);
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
    room.bench.run(|work| {
        let mut edit = work.edit("");
        outline::add(work, &mut edit, room.worn, fragment).map(|_| edit)
    });
    let piece = room.pattern().pieces.pop().unwrap();
    assert!(
        (piece.area() / (0.04 * 0.03) - 1.0).abs() < 0.02 && piece.evidence.standing == Standing::Surviving,
        "{piece:?}"
    );
}
