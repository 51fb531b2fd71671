//! Every long job, cancelled before it starts and at moments all through it.

use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use nalgebra::Vector3;
use selvedge_geometry::Progress;
use selvedge_imaging::Picture;
use selvedge_project::records::Direction;
use selvedge_project::{Edit, Project};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::table::assemble;
use selvedge_workflow::unfolding::{self, Correction, UnfoldOptions};
use selvedge_workflow::{
    Cache, Result, Work, drape, evaluate, export, fabric, flatten, group, import, register, restore, spectra, weave,
};

use crate::find::{Find, captures_of_kind, ids, rival, state};
use crate::{names_in, trials};

/// The jobs take a second or less, so even on a crowded machine this is a hang.
const PATIENCE: Duration = Duration::from_secs(120);

type Job = fn(&Work) -> Result<Edit>;

fn imported(work: &Work, name: &str) -> Result<Edit> {
    let options = import::ImportOptions { is_strict: true, ..Default::default() };
    Ok(import::import(work, &[work.snapshot.path().with_file_name(name)], &options)?.edit)
}

fn exported(work: &Work, name: &str, contents: &Contents) -> Result<Edit> {
    let path = work.snapshot.path().with_file_name("exports").join(name);
    export::export(work, &path, contents, &Default::default()).map(|()| work.edit(""))
}

/// Each one's edit is applied before the next, which may need it.
const JOBS: [(&str, Job); 20] = [
    ("importing", |work| imported(work, "one.glb").map(|_| work.edit(""))),
    ("registering", |work| {
        let scans = captures_of_kind(work, true);
        register::register(work, scans[0], scans[1], &register::Start::Anywhere).map(|_| work.edit(""))
    }),
    ("unfolding", |work| {
        let options = UnfoldOptions { garment: Some(unfolding::stance(Direction::Y, None)), ..Default::default() };
        Ok(unfolding::unfold(work, captures_of_kind(work, true)[0], &options)?.edit)
    }),
    ("flattening", |work| Ok(flatten::flatten(work, captures_of_kind(work, true)[1], true)?.edit)),
    ("counting threads", |work| Ok(weave::measure(work, &ids(work)[..2])?.edit)),
    ("grouping", |work| Ok(group::group(work)?.edit)),
    ("assembling", |work| Ok(assemble::assemble(work, &Default::default(), None)?.edit)),
    ("straightening", |work| {
        let correction = Correction { straightens: true, ..Default::default() };
        unfolding::correct(work, captures_of_kind(work, false)[0], &correction).map(|_| work.edit(""))
    }),
    ("finding repeats", |work| restore::find_repeats(work, &captures_of_kind(work, false))),
    ("evening out", |work| Ok(restore::even_out(work, &captures_of_kind(work, false), None)?.0)),
    ("filling", |work| {
        let (id, mut edit) = (captures_of_kind(work, false)[1], work.edit(""));
        let marked = restore::mark(work, id, &[[140.0, 140.0].into()], 30.0, selvedge_imaging::Brush::Add)?;
        edit.set_note(
            restore::fill(&work.after(&marked), id, &restore::Losses::Marked, &Default::default())?.summary(),
        );
        Ok(edit)
    }),
    ("testing a fabric", |work| fabric::cantilever(work, &fabric::usual(), 50.0, 10.0).map(|_| work.edit(""))),
    ("draping", |work| Ok(drape::drape(work, rival(work), drape::Beginning::Afresh, None)?.edit)),
    ("measuring for an evaluation", |work| {
        let mut edit = work.edit("Begin an evaluation");
        evaluate::use_ready_hierarchy(&mut edit)?;
        evaluate::measure::take(&work.after(&edit)).map(|_| edit)
    }),
    ("exporting", |work| exported(work, "all.glb", &Contents::of(&work.snapshot, &ids(work), Some(rival(work))))),
    ("drawing", |work| exported(work, "tunic.png", &Contents::of_reconstruction(rival(work)))),
    ("writing the dossier", |work| exported(work, "dossier.html", &Contents::default())),
    ("solving a relief", |work| imported(work, "lights.lp").map(|_| work.edit(""))),
    ("reading a cube", |work| imported(work, "cube.hdr")),
    ("analysing a cube", |work| {
        let cube = captures_of_kind(work, false).pop().unwrap();
        spectra::Study::required(work, cube)?.noise_fraction(work).map(|_| work.edit(""))
    }),
];

/// A dome under six lights, and a cube of noise.
fn write_lights_and_cube(find: &Find) {
    let mut list = "6\n".to_owned();
    for at in 0..6 {
        let light = Vector3::new(f64::from(at).cos(), f64::from(at).sin(), 1.5).normalize();
        let shade = |x: u32, y: u32| {
            let normal = Vector3::new(f64::from(x) - 150.0, 150.0 - f64::from(y), 400.0).normalize();
            [(200.0 * normal.dot(&light)) as u8; 3].into()
        };
        Picture::from_fn(300, 300, shade).save(find.path(&format!("light {at}.png"))).unwrap();
        list += &format!("light {at}.png {} {} {}\n", light.x, light.y, light.z);
    }
    std::fs::write(find.path("lights.lp"), list).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let values: Vec<_> = (0..100 * 100 * 40).map(|_| 0.3 + 0.2 * random.f32()).collect();
    selvedge_formats::envi::write(&find.path("cube.hdr"), (100, 100), None, &values, "").unwrap();
}

/// The records that the job would leave, without their ids, which are never given twice.
fn outcome(edit: &Edit) -> Vec<String> {
    let without_ids = |record: &String| {
        record.split('#').map(|part| part.trim_start_matches(|letter: char| letter.is_ascii_digit())).collect()
    };
    state(&edit.preview()).iter().map(without_ids).collect()
}

fn cancelled_after(delay: Duration, name: &str, job: Job, work: Work) -> Result<Edit> {
    let ((sender, result), progress) = (channel(), work.progress.clone());
    if delay.is_zero() {
        progress.cancel();
    }
    std::thread::spawn(move || drop(sender.send(job(&work))));
    result.recv_timeout(delay).unwrap_or_else(|_| {
        progress.cancel();
        result.recv_timeout(PATIENCE).unwrap_or_else(|why| panic!("{name}, cancelled after {delay:?}: {why}"))
    })
}

#[test]
fn a_cancelled_job_stops_and_spoils_neither_the_project_nor_the_next_attempt() {
    let (mut find, mut faults) = (Find::new(60), Vec::new());
    write_lights_and_cube(&find);
    let exports = find.path("exports");
    std::fs::create_dir(&exports).unwrap();
    for (name, job) in JOBS {
        // Done on a scratch copy, so that it leaves nothing in the project's own cache for the attempts to find.
        let (scratch, began) = (Project::scratch(&find.path("find.selvedge")).unwrap(), Instant::now());
        let work = Work::new(scratch.snapshot(), &Cache::default(), &Progress::default());
        let expected = outcome(&job(&work).unwrap_or_else(|error| panic!("{name}: {error}")));
        let (time, cache, before) = (began.elapsed(), Cache::default(), state(find.project.snapshot()));
        let work = || Work::new(find.project.snapshot(), &cache, &Progress::default());

        let count = trials(4).len() as f64;
        let shares = (0..).zip(trials(4)).map(|(at, mut random)| (f64::from(at) + random.f64()) / count);
        for delay in std::iter::once(0.0).chain(shares).map(|share| time.mul_f64(share)) {
            let files = names_in(&exports);
            match cancelled_after(delay, name, job, work()) {
                Ok(_) if delay.is_zero() => faults.push(format!("{name} takes no notice")),
                Ok(_) => {}
                Err(error) if !error.to_string().contains("cancelled") => faults.push(format!("{name}: {error}")),
                Err(_) => assert_eq!(names_in(&exports), files, "{name} left something behind"),
            }
        }
        let edit = job(&work()).unwrap_or_else(|error| panic!("{name}, after being cancelled: {error}"));
        faults
            .extend((outcome(&edit) != expected).then(|| format!("{name} comes out otherwise after being cancelled")));
        assert!(state(Project::scratch(&find.path("find.selvedge")).unwrap().snapshot()) == before, "{name}");
        find.project.apply(edit, "").unwrap();
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
