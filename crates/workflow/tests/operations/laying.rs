use nalgebra::{Point2, Vector2, vector};
use selvedge_imaging::Picture;
use selvedge_pattern::{BodyPlace, Draft, Evidence, Pattern, PieceId, Place, Site, Spot, Standing, Stretch};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Laying, MarkKind, Reconstruction};
use selvedge_workflow::chart::Chart;
use selvedge_workflow::drape::{self, Beginning};
use selvedge_workflow::laying::{self, Bundle, Dressing, Hold, Laid, Motion, Snap};
use selvedge_workflow::unfolding::{self, Correction};
use selvedge_workflow::{outfit, scale};

use crate::bench::Bench;

/// A skirt of two panels 45 cm wide and 60 long, sewn at both sides, and a fragment of 12 by 8 cm.
struct Fitting {
    bench: Bench,
    rival: Id<Reconstruction>,
    pieces: [PieceId; 2],
    capture: Id<Capture>,
}

const PIXEL_M: f64 = 0.001;

impl Fitting {
    fn new(template: Option<&str>) -> Self {
        let mut pattern = Pattern::new("skirt");
        let [front, back] = [("front", Site::Front), ("back", Site::Back)].map(|(name, site)| {
            let piece = pattern.add_polygon(name, &[[0.0, 0.0], [0.45, 0.0], [0.45, 0.6], [0.0, 0.6]]);
            piece.place = Place::Body(BodyPlace::at(site));
            [1, 3].map(|edge| piece.outline[edge].id)
        });
        pattern.sew(Stretch::along(front[0]), Stretch::against(back[1]));
        pattern.sew(Stretch::along(back[0]), Stretch::against(front[1]));
        let draft = template.map_or_else(|| Draft::of(&pattern).unwrap(), |name| Draft::template(name).unwrap());
        let mut bench = Bench::new();
        bench.run(|work| Ok(outfit::wear(work, None, &draft)?.0));
        let rival = bench.snapshot().all().next().unwrap().0;
        let capture = add_fragment(&mut bench, "cuff.png");
        let pieces = &draft.pattern().pieces;
        Self { bench, rival, pieces: [pieces[0].id, pieces[1.min(pieces.len() - 1)].id], capture }
    }

    fn bundle(&self) -> Bundle {
        Bundle::of(&self.bench.work(), (self.rival, 0), self.bench.capture(self.capture).fragment, false).unwrap()
    }

    fn hold_at(&self, [x, y]: [f64; 2]) -> Hold {
        self.bundle().fresh_at(&Spot { piece: self.pieces[0], point: Point2::new(x, y) })
    }

    fn lay(&mut self, hold: Hold) -> Laid {
        let bundle = self.bundle();
        self.bench.run(|work| Ok(bundle.lay(&work.snapshot, &hold)));
        self.dressing().laid.pop().unwrap()
    }

    fn dressing(&self) -> Dressing {
        Dressing::of(&self.bench.work(), self.rival).unwrap()
    }

    fn redraft(&mut self, change: impl FnOnce(&mut Pattern)) {
        self.bench.run(|work| {
            let mut edit = work.edit("");
            let revise = |draft: &Draft| {
                let mut pattern = draft.pattern().clone();
                change(&mut pattern);
                draft.revised(&pattern)
            };
            outfit::redraft(work, &mut edit, self.rival, 0, revise).map(|()| edit)
        });
    }
}

fn add_fragment(bench: &mut Bench, name: &str) -> Id<Capture> {
    let id = bench.add_cloth(name, &Picture::from_fn(120, 80, |x, y| [x as u8, y as u8, name.len() as u8].into()));
    bench.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(PIXEL_M)))));
    id
}

#[test]
fn a_mark_comes_back_from_the_drape_to_within_a_millimetre() {
    let mut fitting = Fitting::new(Some("bocksten-tunic"));
    let rival = fitting.rival;
    fitting.bench.run(|work| Ok(drape::drape(work, rival, Beginning::Afresh, None)?.edit));
    let chart = Chart::of(&fitting.bench.work(), drape::of(fitting.bench.snapshot(), rival).unwrap().1).unwrap();
    let (mut dice, mut across_a_seam) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..24 {
        // On the chest, or over the side seam beside it, at any angle and either way up.
        let hold = fitting.hold_at([0.19 + 0.1 * dice.f64(), -0.36 - 0.1 * dice.f64()]);
        let hold = if dice.bool() { hold.turned_over() } else { hold };
        let laid = fitting.lay(hold.turned(6.3 * dice.f64(), &hold.middle()));
        let worn = laid.worn(&chart);
        across_a_seam += usize::from(laid.parts.iter().filter(|part| !part.triangles.is_empty()).count() > 1);
        assert!((worn.mesh.area() / laid.area_m2 - 1.0).abs() < 0.12, "{} of {}", worn.mesh.area(), laid.area_m2);

        // A viewer finds the mark by the texture's coordinates, and points at the cloth under it.
        for (triangle, uvs) in worn.mesh.corner_uvs.iter().enumerate().step_by(7) {
            let share = uvs.iter().map(|&uv| Vector2::from(uv).cast::<f64>()).sum::<Vector2<f64>>() / 3.0;
            let mark = Point2::new(120.0 * share.x - 0.5, 80.0 * share.y - 0.5);
            let mean = |of: &dyn Fn(usize) -> nalgebra::Vector3<f64>| {
                worn.mesh.triangles[triangle].iter().map(|&vertex| of(vertex as usize)).sum::<nalgebra::Vector3<f64>>()
                    / 3.0
            };
            let (seen, normal) = (mean(&|at| worn.mesh.point(at).coords), mean(&|at| worn.mesh.normals[at].cast()));
            let (garment, spot) = chart.spot(&chart.along(&seen.into(), &-normal).unwrap()).unwrap();
            let way = laid.parts.iter().filter(|part| part.piece == spot.piece).map(|part| part.piece_from_pixels);
            let off_m = way.map(|way| (way.transform_point(&mark) - spot.point).norm()).fold(f64::MAX, f64::min);
            assert!(garment == 0 && off_m < 0.001, "{off_m} at {mark}");
        }
    }
    assert!(across_a_seam >= 3, "{across_a_seam}");
}

#[test]
fn a_fragment_shows_its_own_face_outwards_and_unmirrored() {
    let mut fitting = Fitting::new(Some("egyptian-tunic"));
    let rival = fitting.rival;
    fitting.bench.run(|work| Ok(drape::drape(work, rival, Beginning::Afresh, None)?.edit));
    let chart = Chart::of(&fitting.bench.work(), drape::of(fitting.bench.snapshot(), rival).unwrap().1).unwrap();
    let laid = fitting.lay(fitting.hold_at([0.0, -0.15]));
    let worn = |x, y| chart.point(&chart.locate(0, &laid.spot_of(&Point2::new(x, y)).unwrap()).unwrap());
    assert!(worn(110.0, 40.0).x > worn(10.0, 40.0).x + 0.05 && worn(60.0, 5.0).y > worn(60.0, 75.0).y + 0.05);
    let mesh = laid.worn(&chart).mesh;
    assert!((0..mesh.triangles.len()).map(|at| mesh.area_normal(at).z).sum::<f64>() > mesh.area());
}

#[test]
fn a_fragment_runs_on_over_a_seam_and_hangs_over_a_hem() {
    let mut fitting = Fitting::new(None);
    let laid = fitting.lay(fitting.hold_at([0.43, 0.3]));
    let beyond = laid.spot_of(&Point2::new(109.5, 19.5)).unwrap();
    assert!(beyond.piece == fitting.pieces[1] && (beyond.point - Point2::new(0.03, 0.32)).norm() < 5e-4, "{beyond:?}");
    assert!((laid.pixel_at(&beyond).unwrap() - Point2::new(109.5, 19.5)).norm() < 1e-6 && laid.objections().is_empty());

    // Its middle has crossed, so it now belongs to the back.
    assert_eq!(fitting.lay(fitting.hold_at([0.47, 0.3])).parts[0].piece, fitting.pieces[1]);
    let laid = fitting.lay(fitting.hold_at([0.2, 0.02]));
    assert!((laid.faults.overhang_m2 / laid.area_m2 - 0.25).abs() < 0.01, "{:?}", laid.faults);
}

#[test]
fn a_fragment_goes_round_the_side_where_the_seam_turns_into_the_sleeve() {
    let mut fitting = Fitting::new(Some("egyptian-tunic"));
    for side in [-1.0, 1.0] {
        let laid = fitting.lay(fitting.hold_at([0.26 * side, -0.165]));
        let behind = laid.spot_of(&Point2::new(59.5 + 30.0 * side, 74.5)).unwrap().point;
        assert!((behind - Point2::new(0.25 * side, 0.2)).norm() < 0.004 && laid.objections().is_empty(), "{behind}");
    }
}

#[test]
fn no_cloth_is_made_or_lost_wherever_a_fragment_lies() {
    let (mut fitting, mut dice) = (Fitting::new(Some("bocksten-tunic")), fastrand::Rng::with_seed(2));
    for _ in 0..60 {
        let hold = fitting.hold_at([0.6 * dice.f64() - 0.3, 2.3 * dice.f64() - 1.15]);
        let laid = fitting.lay(hold.turned(if dice.bool() { 0.0 } else { 6.3 * dice.f64() }, &hold.middle()));
        assert!((laid.area_m2 / (0.12 * 0.08) - 1.0).abs() < 0.01, "{hold:?}: {}", laid.area_m2);
    }
}

#[test]
fn a_marked_hem_snaps_to_the_hem_and_objects_to_mid_cloth() {
    let mut fitting = Fitting::new(None);
    fitting.bench.mark(fitting.capture, MarkKind::Hem, &[[0.0, 79.5], [119.0, 79.5]]);
    let near = fitting.hold_at([0.2, 0.06]);
    let (snapped, snaps) = fitting.bundle().moved(near, Motion::Turn(0.1), true);
    let laid = fitting.lay(snapped);
    assert_eq!(snaps, [Snap::Edge(MarkKind::Hem)]);
    assert!(
        [0.0, 119.0]
            .iter()
            .all(|&x| laid.parts[0].piece_from_pixels.transform_point(&Point2::new(x, 79.5)).y.abs() < 1e-6)
    );
    assert!(laid.objections().is_empty());
    assert_eq!(
        fitting.lay(fitting.hold_at([0.2, 0.3])).objections(),
        ["has a hem 26 cm from any edge that could be one"]
    );
}

#[test]
fn a_selvedge_turns_a_fragment_to_the_warp() {
    let mut fitting = Fitting::new(None);
    fitting.bench.mark(fitting.capture, MarkKind::Selvedge, &[[0.0, 0.0], [119.0, 10.0]]);
    let hold = fitting.hold_at([0.2, 0.3]);
    assert!(fitting.lay(hold).faults.off_grain_deg.unwrap() < 1e-6);
    for (turn_deg, left_deg) in [(7.0, 0.0), (30.0, 30.0), (90.0, 90.0), (175.0, 0.0)] {
        let (turned, _) = fitting.bundle().moved(hold, Motion::Turn(f64::to_radians(turn_deg)), true);
        assert!((fitting.lay(turned).faults.off_grain_deg.unwrap() - left_deg).abs() < 1e-6, "{turn_deg}");
    }
}

#[test]
fn two_fragments_in_one_place_overlap() {
    let mut fitting = Fitting::new(None);
    fitting.lay(fitting.hold_at([0.2, 0.3]));
    fitting.capture = add_fragment(&mut fitting.bench, "collar.png");
    let laid = fitting.lay(fitting.hold_at([0.26, 0.3]));
    assert!((laid.faults.overlap_m2 / laid.area_m2 - 0.5).abs() < 0.03, "{:?}", laid.faults);
}

#[test]
fn a_place_is_conjecture_until_vouched_for_and_again_once_it_is_left() {
    let mut fitting = Fitting::new(None);
    let (hold, rival) = (fitting.hold_at([0.2, 0.3]), fitting.rival);
    let laid = fitting.lay(hold);
    assert_eq!(laid.evidence, Evidence::default());
    let grounds = Evidence { standing: Standing::Surviving, source: "found in place".into() };
    fitting.bench.run(|work| Ok(laying::vouch(&work.snapshot, rival, &[laid.fragment.fragment()], &grounds)));
    assert_eq!(fitting.lay(hold.shifted(&vector![0.003, 0.0])).evidence, grounds);
    assert_eq!(fitting.lay(hold.shifted(&vector![0.1, 0.0])).evidence, Evidence::default());
}

#[test]
fn a_fragment_follows_its_piece_and_lapses_with_its_scale() {
    let mut fitting = Fitting::new(None);
    let before = fitting.lay(fitting.hold_at([0.2, 0.3])).spot_of(&Point2::origin()).unwrap().point;
    let turned = |at: Point2<f64>| Point2::new(1.0 - at.y, at.x);
    fitting.redraft(|pattern| pattern.pieces[0].outline.iter_mut().for_each(|edge| *edge = edge.mapped(turned)));
    assert!((fitting.dressing().laid[0].spot_of(&Point2::origin()).unwrap().point - turned(before)).norm() < 1e-5);

    let (rival, capture) = (fitting.rival, fitting.capture);
    fitting.bench.run(|work| Ok(outfit::branch(&work.snapshot, rival)?.0));
    fitting.bench.run(|work| Ok(scale::set(&work.snapshot, &[capture], None)));
    assert!(fitting.dressing().laid.is_empty() && fitting.dressing().lapsed.len() == 1);
    fitting.redraft(|pattern| {
        pattern.seams.clear();
        pattern.pieces.remove(0);
    });
    assert!(fitting.bench.snapshot().all::<Laying>().map(|(_, laying)| laying.reconstruction == rival).eq([false]));
}

#[test]
fn a_fragment_keeps_its_place_when_its_shrinkage_is_undone() {
    let mut fitting = Fitting::new(None);
    let hold = fitting.hold_at([0.2, 0.3]);
    let before = fitting.lay(hold.turned(0.5, &hold.middle()));
    let (capture, correction) = (fitting.capture, Correction { shrinkage: [0.2; 2], ..Default::default() });
    fitting.bench.run(|work| Ok(unfolding::correct(work, capture, &correction)?.edit));
    let after = fitting.dressing().laid.pop().unwrap();
    let [then, now] = [&before, &after].map(|laid| {
        let way = laid.parts[0].piece_from_pixels;
        (way.transform_point(&laid.fragment.shape.centre.xy()), way.transform_vector(&Vector2::x()))
    });
    assert!((now.0 - then.0).norm() < 0.002 && now.1.angle(&then.1) < 0.01, "{then:?} {now:?}");
    assert!((after.area_m2 / before.area_m2 * 0.64 - 1.0).abs() < 0.04, "{}", after.area_m2);

    // A second correction takes the place of the first, and discarding it leaves the fragment as it began.
    let again = Correction { shrinkage: [0.1; 2], ..correction };
    fitting.bench.run(|work| Ok(unfolding::correct(work, capture, &again)?.edit));
    let second = fitting.dressing().laid.pop().unwrap();
    assert!((second.area_m2 / before.area_m2 * 0.81 - 1.0).abs() < 0.04, "{}", second.area_m2);
    fitting.bench.run(|work| unfolding::discard_correction(work, second.fragment.capture));
    let back = fitting.dressing().laid.pop().unwrap();
    assert!((back.parts[0].piece_from_pixels - before.parts[0].piece_from_pixels).amax() < 1e-9);
}
