//! The light table with a large find: `cargo bench --workspace --bench table [-- FRAGMENTS]`.

#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use nalgebra::{Translation3, Vector3};
use selvedge_geometry::{Progress, peak_megabytes};
use selvedge_project::Project;
use selvedge_workbench::Offscreen;
use selvedge_workflow::sample::{self, Recorded, SampleOptions};
use selvedge_workflow::table::assemble::{Options, assemble};
use selvedge_workflow::table::{handling, verdicts};
use selvedge_workflow::{Cache, Work};

const TRIES: usize = 21;
const FRAME: Duration = Duration::from_millis(16);

fn main() -> Result<(), Box<dyn Error>> {
    let fragments = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(500_usize);
    let order =
        SampleOptions { fragments, cloths: fragments.div_ceil(50), recorded: Recorded::CutOuts, ..Default::default() };
    let (folder, empty) = (tempfile::tempdir()?, Project::empty());
    let path = sample::write_labelled(folder.path(), &work_on(&empty), &order)?;
    println!("{fragments} fragments, {} threads", std::thread::available_parallelism()?);
    time_solving(&path)?;

    // The first opening makes the small pictures, which the project then keeps.
    for opening in ["opening", "reopening"] {
        let (began, mut window) = (Instant::now(), Offscreen::open(path.clone()));
        let mut run_until = |is_done: fn(&Offscreen) -> bool| {
            while !is_done(&window) {
                window.frame([0.0; 2]);
                std::thread::sleep(FRAME);
            }
            began.elapsed().as_secs_f64()
        };
        let [shown, ready] = [run_until(Offscreen::is_shown), run_until(Offscreen::is_idle)];
        println!("{opening:12} {shown:7.2} s until all is on show, {ready:.1} s until joins are suggested");
        report("a frame", (0..TRIES).map(|at| timed(|| window.frame([900.0 + at as f32, 500.0]))).collect());
    }
    println!("{:12} {:7.0} MB", "peak memory", peak_megabytes().unwrap_or(f64::NAN));
    Ok(())
}

fn time_solving(path: &Path) -> Result<(), Box<dyn Error>> {
    let mut project = Project::open(path)?;
    let unjoined = project.snapshot().clone();
    let mut assembled = assemble(&work_on(&project), &Options::default(), None)?;
    project.apply(assembled.edit, "")?;
    let outcome = assembled.outcomes.remove(0);
    let (mut table, solver) = (outcome.table.as_in(project.snapshot()), outcome.solver);
    println!("{:12} {:7.1} s for {} joins", "assembling", assembled.compute_time.as_secs_f64(), table.joins.len());

    let (mut snaps, mut rankings) = (Vec::new(), Vec::new());
    for at in 0..TRIES {
        let join = table.joins[at * table.joins.len() / TRIES].join.clone();
        let (piece, pose) = (&table.items[join.b].piece, table.items[join.b].pose.unwrap_or_default());
        let slip = Translation3::from(Vector3::x() * 0.05 * piece.radius())
            * handling::about(&(pose * piece.centre()), Vector3::z() * 0.1);
        snaps.push(timed(|| solver.snap(&table, &[(join.b, slip * pose)])));

        let began = Instant::now();
        project.apply(verdicts::reject(&table, &join, ""), "")?;
        table = table.as_in(project.snapshot());
        solver.suggestions(&table, &Progress::default())?;
        rankings.push(began.elapsed());
    }
    report("a snap", snaps);
    report("re-ranking", rankings);

    // With nothing joined, every proposal is still open.
    let table = table.as_in(&unjoined);
    report("  unjoined", (0..5).map(|_| timed(|| solver.suggestions(&table, &Progress::default()))).collect());
    Ok(())
}

fn work_on(project: &Project) -> Work {
    Work::new(project.snapshot(), &Cache::default(), &Progress::default())
}

fn timed<T>(run: impl FnOnce() -> T) -> Duration {
    let began = Instant::now();
    std::hint::black_box(run());
    began.elapsed()
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, worst] = [times.len() / 2, times.len() - 1].map(|at| 1000.0 * times[at].as_secs_f64());
    println!("{what:12} {median:7.1} ms as a median, and {worst:.1} ms at worst");
}
