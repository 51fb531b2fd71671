use nalgebra::{Point2, Vector3};
use selvedge_ahp::Grade;
use selvedge_geometry::Progress;
use selvedge_imaging::render::{Lighting, View, render};
use selvedge_imaging::{Picture, Scan, collage};
use selvedge_pattern::{Draft, Evidence, Spot, Standing};
use selvedge_project::records::{
    Criterion, Fragment, Gauge, Join, MarkKind, Measure, Reconstruction, Scoring, Viewpoint,
};
use selvedge_project::{Edit, Id};
use selvedge_sample::{ClothOptions, Decoration, Find, FindOptions, Wear};
use selvedge_workflow::drape::{self, Beginning};
use selvedge_workflow::evaluate::{self, Assessment, measure, prototype};
use selvedge_workflow::laying::{self, Bundle};
use selvedge_workflow::table::assemble;
use selvedge_workflow::{outfit, scale};

use crate::bench::Bench;

const MADDER: [u8; 3] = [165, 62, 48];

/// A cross-shaped tunic, by what may be wrong with it.
#[derive(Clone, Copy)]
struct Tunic {
    length_cm: f64,
    grain_deg: f64,
    colour: [u8; 3],
}

const TRUE: Tunic = Tunic { length_cm: 67.0, grain_deg: 0.0, colour: MADDER };

impl Bench {
    fn change(&mut self, write: impl FnOnce(&mut Edit)) {
        let mut edit = self.work().edit("");
        write(&mut edit);
        self.run(|_| Ok(edit));
    }

    fn add_tunic(&mut self, name: &str, tunic: Tunic) -> Id<Reconstruction> {
        let draft = Draft::template("egyptian-tunic").unwrap().with_dimensions([("length", tunic.length_cm)]).unwrap();
        let mut pattern = draft.pattern().clone();
        pattern.pieces[0].grain = tunic.grain_deg.to_radians();
        let (mut edit, rival) = outfit::wear(&self.work(), None, &draft.revised(&pattern).unwrap()).unwrap();
        edit.update(rival, |rival| rival.name = name.into());
        edit.update(outfit::of(&edit.preview(), rival).unwrap().0, |outfit| {
            (outfit.edge_mm, outfit.garments[0].fabric.colour) = (30.0, tunic.colour);
        });
        self.run(|_| Ok(edit));
        rival
    }

    fn hang(&mut self, rival: Id<Reconstruction>) {
        self.run(|work| Ok(drape::drape(work, rival, Beginning::Afresh, None)?.edit));
    }

    /// Upright on the tunic's one piece, alone or with all that is joined to it, and vouched for.
    fn lay_at(&mut self, rival: Id<Reconstruction>, fragment: Id<Fragment>, is_alone: bool, at: [f64; 2]) {
        let piece = Draft::template("egyptian-tunic").unwrap().pattern().pieces[0].id;
        let bundle = Bundle::of(&self.work(), (rival, 0), fragment, is_alone).unwrap();
        let mut hold = bundle.fresh_at(&Spot { piece, point: at.into() });
        hold.piece_from_bundle = nalgebra::Matrix3::new_translation(&Point2::from(at).coords);
        self.run(|work| Ok(bundle.lay(&work.snapshot, &hold)));
        self.vouch(rival, &bundle.fragments(), Standing::Inferred);
    }

    fn vouch(&mut self, rival: Id<Reconstruction>, fragments: &[Id<Fragment>], standing: Standing) {
        let grounds = Evidence { standing, source: String::new() };
        self.run(|work| Ok(laying::vouch(&work.snapshot, rival, fragments, &grounds)));
    }

    fn measure(&mut self) -> Assessment {
        self.run(measure::take);
        Assessment::of(self.snapshot()).unwrap()
    }

    fn values(&self, which: Measure) -> Vec<f64> {
        let stored = measure::stored(self.snapshot(), which).unwrap();
        stored.readings.as_ref().unwrap().iter().map(|reading| reading.value).collect()
    }

    /// Records the true tunic, with a picture of it hung on a finer mesh than any rival's.
    fn record_the_truth(&mut self) {
        let model = self.add_tunic("Model", TRUE);
        let (worn, _) = outfit::of(self.snapshot(), model).unwrap();
        self.change(|edit| edit.update(worn, |outfit| outfit.edge_mm = 24.0));
        self.hang(model);
        let stored = drape::of(self.snapshot(), model).unwrap().1.clone();
        let cloth = Scan::from(drape::cloth(&self.work(), &stored).unwrap());
        let view = View::framing(&cloth.mesh.bounds().unwrap(), Vector3::z(), Vector3::y(), 700, 400);
        let (picture, mask) = collage::parted(render(&[&cloth], &view, Lighting::Soft));
        let path = self.path("reference.png");
        selvedge_formats::photo::write(&path, &picture, Some(&mask)).unwrap();
        self.run(|work| prototype::set_picture(work, &path, Viewpoint::Front));
        self.change(|edit| {
            edit.remove(model);
            prototype::change(edit, |recorded| {
                prototype::record(recorded, &Gauge::Named("Shoulder to hem".into()), Some(66.0));
                prototype::record(recorded, &Gauge::OverallLength, Some(100.0 * cloth.mesh.bounds().unwrap().size().y));
                (recorded.mass_kg, recorded.colour) = (Some(1.02 * stored.mass_kg), Some([160, 64, 52]));
            });
        });
    }

    /// 12 by 8 cm.
    fn add_patch(&mut self, name: &str, has_selvedge: bool) -> Id<Fragment> {
        let id = self.add_cloth(name, &Picture::from_fn(120, 80, |x, y| [x as u8, y as u8, name.len() as u8].into()));
        self.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(0.001)))));
        if has_selvedge {
            self.mark(id, MarkKind::Selvedge, &[[0.0, 79.5], [119.0, 79.5]]);
        }
        self.capture(id).fragment
    }
}

fn with_ready_criteria() -> Bench {
    let mut bench = Bench::new();
    bench.change(|edit| evaluate::use_ready_hierarchy(edit).unwrap());
    bench
}

fn why_left_out(assessment: &Assessment, name: &str) -> String {
    assessment
        .evaluation
        .left_out()
        .find(|(one, _)| one.name == name)
        .map(|(_, why)| why.to_string())
        .unwrap_or_default()
}

#[test]
fn the_measures_rank_the_true_reconstruction_above_spoiled_ones() {
    let mut bench = with_ready_criteria();
    bench.record_the_truth();
    let [hem, chest] =
        [("hem.png", true), ("chest.png", false)].map(|(name, has_selvedge)| bench.add_patch(name, has_selvedge));
    let rivals = [
        ("Too short", Tunic { length_cm: 52.0, ..TRUE }),
        ("Too long", Tunic { length_cm: 84.0, ..TRUE }),
        ("Wrong grain", Tunic { grain_deg: 90.0, ..TRUE }),
        ("Wrong colour", Tunic { colour: [60, 80, 140], ..TRUE }),
        ("True", TRUE),
    ];
    for (name, tunic) in rivals {
        // Each has the selvedge at its own hem, which is the best that it can do.
        let rival = bench.add_tunic(name, tunic);
        bench.lay_at(rival, hem, true, [0.0, 0.04 - tunic.length_cm / 100.0]);
        bench.lay_at(rival, chest, true, [0.0, -0.2]);
        bench.hang(rival);
    }
    let assessment = bench.measure();
    let ranking = &assessment.evaluation.ranking;
    assert!(ranking[0].name == "True" && assessment.evaluation.closeness().is_none(), "{ranking:?}");

    // Each fault is caught by the measures that should see it.
    for (which, spoiled) in [
        (Measure::Silhouette, &[0, 1][..]),
        (Measure::Dimensions, &[0, 1]),
        (Measure::Mass, &[0, 1]),
        (Measure::Contradicted, &[2]),
        (Measure::Colour, &[3]),
        (Measure::Strain, &[]),
        (Measure::AccountedFor, &[]),
    ] {
        let merits: Vec<_> = bench.values(which).into_iter().map(measure::about(which).merit).collect();
        let caught: Vec<_> = (0..4).filter(|&rival| merits[rival] < merits[4] - 0.2).collect();
        assert!(caught == spoiled && merits[4] > 0.75, "{which:?}: {merits:?}");
    }
    assert!(why_left_out(&assessment, "Quality of joins").contains("no join"));
}

#[test]
fn nothing_is_gained_by_shrinking_adding_cloth_or_leaving_evidence_off() {
    let mut bench = with_ready_criteria();
    let patches =
        [("hem.png", true), ("chest.png", false)].map(|(name, has_selvedge)| bench.add_patch(name, has_selvedge));
    for (name, length_cm, places) in [
        ("True", 67.0, [Some(-0.63), Some(-0.4)]),
        ("Selvedge in mid-cloth", 67.0, [Some(-0.5), Some(-0.4)]),
        ("Selvedge left off", 67.0, [None, Some(-0.4)]),
        ("Half as long", 33.5, [Some(-0.295), Some(-0.26)]),
        ("Twice as long", 134.0, [Some(-1.3), Some(-0.4)]),
    ] {
        let rival = bench.add_tunic(name, Tunic { length_cm, ..TRUE });
        patches
            .iter()
            .zip(places)
            .for_each(|(&patch, y)| y.into_iter().for_each(|y| bench.lay_at(rival, patch, true, [0.0, y])));
    }
    bench.change(|edit| {
        prototype::change(edit, |recorded| prototype::record(recorded, &prototype::gauge_named("length"), Some(67.0)))
    });
    bench.measure();
    for (which, wanted) in [
        (Measure::AccountedFor, [1.0, 1.0, 0.5, 0.44, 1.0]),
        (Measure::Contradicted, [0.0, 0.5, 0.5, 0.56, 0.0]),
        (Measure::Dimensions, [0.0, 0.0, 0.0, 1.0, 1.0]),
    ] {
        let found = bench.values(which);
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 0.02), "{which:?}: {found:?}");
    }
}

#[test]
fn a_guessed_place_wins_nothing_and_costs_the_others_nothing() {
    let mut bench = with_ready_criteria();
    let [hem, chest] =
        [("hem.png", true), ("chest.png", false)].map(|(name, has_selvedge)| bench.add_patch(name, has_selvedge));
    let [bold, wary] = ["Bold", "Wary"].map(|name| bench.add_tunic(name, TRUE));
    for (rival, patch, y) in [(bold, hem, -0.63), (wary, hem, -0.63), (bold, chest, -0.4)] {
        bench.lay_at(rival, patch, true, [0.0, y]);
    }
    let tenths = |bench: &mut Bench| {
        bench.measure();
        [Measure::AccountedFor, Measure::Contradicted]
            .map(|which| Vec::from_iter(bench.values(which).iter().map(|value| (10.0 * value).round())))
    };
    assert_eq!(tenths(&mut bench), [[10.0, 5.0], [0.0, 5.0]]);

    bench.vouch(bold, &[chest], Standing::Conjectured);
    assert!(
        [Measure::AccountedFor, Measure::Contradicted]
            .iter()
            .all(|&one| measure::stored(bench.snapshot(), one).is_err())
    );
    assert_eq!(tenths(&mut bench), [[5.0, 5.0], [0.0, 0.0]]);

    // What both lay still speaks against the one that it does not fit.
    bench.lay_at(wary, hem, true, [0.0, -0.4]);
    [bold, wary].into_iter().for_each(|rival| bench.vouch(rival, &[hem], Standing::Conjectured));
    assert!(why_left_out(&bench.measure(), "Find accounted for").contains("conjectured"));
    assert_eq!(bench.values(Measure::Contradicted), [0.0, 1.0]);
}

#[test]
fn a_study_says_what_it_replaces_and_whom_it_leaves_unjudged() {
    let mut bench = with_ready_criteria();
    let (rival, hang) =
        (bench.add_tunic("Ours", TRUE), evaluate::named(bench.snapshot(), "Hang of the cloth").unwrap());
    bench.change(|edit| evaluate::rate(edit, hang, None, rival, Some(Grade::Good)));
    let (path, work) = (bench.path("study.json"), bench.work());
    let study = r#"{"alternatives": ["A", "B"], "goal": {"name": "Best", "comparisons": [[1, 3], [null, 1]]}}"#;
    std::fs::write(&path, study).unwrap();
    evaluate::read_study(&work, &path).unwrap();
    let warnings = work.take_warnings().join("\n");
    assert!(warnings.contains("of 1 judgement") && warnings.contains("does not name Ours"), "{warnings}");
}

#[test]
fn a_join_counts_only_where_it_is_believed_and_kept() {
    let mut bench = with_ready_criteria();
    let cloths = vec![ClothOptions { decoration: Decoration::Figures, ..ClothOptions::default() }];
    let options =
        FindOptions { seed: 5, pieces: 4, cloths, wear: Wear::FRESH, px_per_cm: [30.0; 2], ..FindOptions::default() };
    for (at, piece) in Find::new(&options, &Progress::default()).unwrap().pieces.iter().enumerate() {
        let (view, path) = (piece.cut_out(), bench.path(&format!("F{at}.png")));
        selvedge_formats::photo::write(&path, &view.picture, Some(&view.mask)).unwrap();
        let id = bench.add(path);
        bench.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(0.01 / view.px_per_cm)))));
    }
    bench.run(|work| Ok(assemble::assemble(work, &assemble::Options::default(), None)?.edit));
    let first = bench.snapshot().all::<Fragment>().next().unwrap().0;
    let [_, parted, partial] = ["Whole", "Parted", "Partial"].map(|name| {
        let rival = bench.add_tunic(name, TRUE);
        bench.lay_at(rival, first, false, [0.0, -0.35]);
        rival
    });
    bench.lay_at(parted, first, true, [0.0, 0.35]);
    bench.run(|work| Ok(laying::take_off(&work.snapshot, partial, &[first])));
    bench.measure();
    let found = bench.values(Measure::Joins);
    assert!(found[0] > 0.85 && found[1] < found[0] - 0.25 && found[2] == found[1], "{found:?}");

    // Once its place is a mere guess, leaving it off loses no join.
    let rivals: Vec<_> = bench.snapshot().all::<Reconstruction>().map(|(id, _)| id).collect();
    rivals.into_iter().for_each(|rival| bench.vouch(rival, &[first], Standing::Conjectured));
    bench.measure();
    assert_eq!(bench.values(Measure::Joins), [found[0]; 3]);

    let joins: Vec<_> = bench.snapshot().all::<Join>().map(|(id, _)| id).collect();
    bench.change(|edit| joins.iter().for_each(|&id| edit.update(id, |join| join.probability = Some(0.4))));
    bench.measure();
    assert_eq!(bench.values(Measure::Joins), [0.0; 3]);
}

#[test]
fn a_measure_that_is_lacking_or_out_of_date_is_left_out() {
    let mut bench = with_ready_criteria();
    let rivals = [67.0, 50.0].map(|length_cm| bench.add_tunic("Tunic", Tunic { length_cm, ..TRUE }));
    bench.change(|edit| {
        prototype::change(edit, |recorded| {
            prototype::record(recorded, &prototype::gauge_named("length"), Some(67.0));
            recorded.colour = Some(MADDER);
        })
    });
    bench.hang(rivals[1]);
    let assessment = bench.measure();
    assert!(why_left_out(&assessment, "Colour").contains("has not been draped"));
    assert!(assessment.evaluation.ranking[0].alternative == 0 && !assessment.verdict().is_firm);

    let is_current = |bench: &Bench| !Assessment::of(bench.snapshot()).unwrap().is_measuring_due;
    bench.change(|edit| edit.update(rivals[0], |rival| rival.name = "Renamed".into()));
    assert!(is_current(&bench));
    bench.run(|work| {
        let mut edit = work.edit("");
        outfit::redraft(work, &mut edit, rivals[0], 0, |draft| draft.with_dimensions([("length", 40.0)])).map(|()| edit)
    });
    let stale = Assessment::of(bench.snapshot()).unwrap();
    assert!(why_left_out(&stale, "Dimensions").contains("out of date") && stale.evaluation.ranking.is_empty());
    bench.project.undo("").unwrap();
    assert!(is_current(&bench));
}

#[test]
fn the_hierarchy_can_be_rearranged_and_an_expert_takes_their_answers_away() {
    let mut bench = with_ready_criteria();
    let rivals = ["One", "Other"].map(|name| bench.add_tunic(name, TRUE));
    let [hang, fabric, fit] = ["Hang of the cloth", "Fabric", "Fit to the evidence"]
        .map(|name| evaluate::named(bench.snapshot(), name).unwrap());
    let mut experts = Vec::new();
    for grades in [[Grade::Good, Grade::Poor], [Grade::VeryPoor, Grade::Excellent]] {
        bench.change(|edit| {
            experts.push(evaluate::add_expert(edit).unwrap());
            rivals
                .iter()
                .zip(grades)
                .for_each(|(&rival, grade)| evaluate::rate(edit, hang, experts.last().copied(), rival, Some(grade)));
        });
    }
    let winner =
        |bench: &Bench| evaluate::evaluate(bench.snapshot()).map(|evaluation| evaluation.ranking[0].name.clone());
    assert_eq!(winner(&bench).unwrap(), "Other");
    assert_eq!(Assessment::of(bench.snapshot()).unwrap().cautions(), ["On the word of Expert 1 alone, One would win"]);
    bench.change(|edit| edit.remove(experts[1]));

    assert!(evaluate::homes_for(bench.snapshot(), fabric).all(|(id, _)| id != fabric && id != hang));
    bench.change(|edit| edit.update(fabric, |criterion: &mut Criterion| criterion.parent = Some(fit)));
    bench.run(|work| Ok(evaluate::add_criterion(&work.snapshot, fit)?.0));
    assert_eq!(winner(&bench).unwrap(), "One");
    bench.run(|work| Ok(evaluate::set_scoring(&work.snapshot, hang, Scoring::Compared)));
    assert!(winner(&bench).is_err());
}
