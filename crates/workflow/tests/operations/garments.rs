use std::path::Path;

use selvedge_geometry::{Bounds, Progress};
use selvedge_mannequin::Pose;
use selvedge_project::Id;
use selvedge_project::records::{Drape, Reconstruction};
use selvedge_workflow::drape::{self, Beginning};
use selvedge_workflow::{Cache, Work, outfit, support};

use crate::bench::Bench;

fn tunic() -> (Bench, Id<Reconstruction>) {
    let mut bench = Bench::new();
    bench.run(|work| Ok(outfit::begin_or_add(work, None, Path::new("egyptian-tunic"), None)?.0));
    let rival = bench.snapshot().all().next().unwrap().0;
    bench.run(|work| {
        let mut edit = work.edit("");
        edit.update(outfit::of(&work.snapshot, rival)?.0, |outfit| outfit.edge_mm = 30.0);
        Ok(edit)
    });
    (bench, rival)
}

fn hang(bench: &mut Bench, rival: Id<Reconstruction>) -> (Drape, Bounds) {
    bench.run(|work| Ok(drape::drape(work, rival, Beginning::LastDrape, None)?.edit));
    let stored = drape::of(bench.snapshot(), rival).unwrap().1.clone();
    let bounds = drape::cloth(&bench.work(), &stored).unwrap().bounds().unwrap();
    (stored, bounds)
}

#[test]
fn a_misspelt_pose_is_named() {
    let (bench, tunic) = (Bench::new(), outfit::template(Path::new("egyptian-tunic")).unwrap());
    let mut file: serde_json::Value = serde_json::from_str(&tunic.to_json()).unwrap();
    file["shown_on"]["pose"] = "sitting".into();
    let (path, work) = (bench.path("tunic.json"), bench.work());
    std::fs::write(&path, file.to_string()).unwrap();
    outfit::begin_or_add(&work, None, &path, None).unwrap();
    assert!(work.take_warnings().iter().any(|warning| warning.contains("\"sitting\"") && warning.contains("seated")));
}

#[test]
fn a_stored_drape_goes_out_of_date_with_the_pose_and_then_follows_the_arms_up() {
    let (mut bench, rival) = tunic();
    let (standing, before) = hang(&mut bench, rival);
    bench.run(|work| {
        let (id, outfit) = outfit::of(&work.snapshot, rival)?;
        let (measurements, _) = support::wearer_of(Some(&*outfit::draft(work, &outfit.garments[0])?));
        let mut edit = work.edit("");
        edit.update(id, |outfit| outfit.support = support::mannequin(&measurements, &Pose::ARMS_OUT));
        Ok(edit)
    });
    assert!(!drape::is_current(bench.snapshot(), &standing));
    let (reaching, after) = hang(&mut bench, rival);
    assert!(reaching.at_rest && drape::is_current(bench.snapshot(), &reaching));
    assert!(after.size().x > 1.1 * before.size().x, "{before:?} {after:?}");
}

#[test]
fn a_drape_is_shown_as_it_falls_and_stops_when_cancelled() {
    let (bench, rival) = tunic();
    let (progress, mut frames) = (Progress::default(), 0);
    let mut watch = |_: &_, _: &_| {
        frames += 1;
        progress.cancel();
    };
    let work = Work::new(bench.snapshot(), &Cache::default(), &progress);
    let stopped = drape::drape(&work, rival, Beginning::Afresh, Some(&mut watch));
    assert!(stopped.is_err_and(|error| error.to_string().contains("cancelled")) && frames >= 1);
}
