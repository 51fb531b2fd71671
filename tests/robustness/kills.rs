//! The process is ended without warning, as by a crash.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use selvedge_formats::scan::{self, Node};
use selvedge_project::records::Grouping;
use selvedge_project::{Edit, Project};
use selvedge_workflow::projects;

use crate::{names_in, program, samples, trials};

/// Names the project that a second run of the test program is to edit until it is killed.
const VICTIM: &str = "SELVEDGE_VICTIM";

fn file_of(revision: i64) -> Vec<u8> {
    vec![revision as u8; 1000 + 40_000 * (revision as usize % 7)]
}

/// Each edit writes two records that cite one new file. Says each revision once it is safe.
pub fn edit_for_ever(path: &str) -> Result<(), Box<dyn std::error::Error>> {
    let mut project = Project::open(path.as_ref())?;
    // A test that fails must not leave this running.
    for _ in 0..2000 {
        let (snapshot, mut edit) = (project.snapshot(), Edit::new(project.snapshot(), "Add a pair"));
        let made_from = snapshot.store(file_of(snapshot.revision() + 1))?;
        (0..2).for_each(|_| _ = edit.insert(Grouping { groups: Vec::new(), made_from: made_from.clone() }));
        project.apply(edit, "")?;
        writeln!(std::io::stdout(), "\nsafe {}", project.snapshot().revision())?;
    }
    Ok(())
}

/// Gives its revision, once every edit in it is found to be whole.
pub fn whole_revision(path: &std::path::Path) -> i64 {
    let project = Project::open(path).unwrap();
    let (snapshot, revision) = (project.snapshot(), project.snapshot().revision());
    assert_eq!([snapshot.all::<Grouping>().count(), 2 * project.journal().len()], [2 * revision as usize; 2]);
    for (revision, (_, record)) in (1..).zip(snapshot.all::<Grouping>().step_by(2)) {
        assert!(*snapshot.load(&record.made_from).unwrap() == *file_of(revision));
    }
    revision
}

/// The arguments that make the test program edit the project that [`VICTIM`] names.
pub const EDITING: [&str; 2] = ["--exact", "kills::an_edit_that_was_reported_is_kept_and_no_other_is_half_made"];

pub fn editing(mut command: Command, path: &std::path::Path) -> Command {
    command.args(EDITING).env(VICTIM, path).stdout(Stdio::piped());
    command
}

pub fn revision_in(line: &str) -> Option<i64> {
    line.strip_prefix("safe ")?.parse().ok()
}

#[test]
fn an_edit_that_was_reported_is_kept_and_no_other_is_half_made() {
    if let Ok(path) = std::env::var(VICTIM) {
        return edit_for_ever(&path).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    for (trial, mut random) in trials(12).enumerate() {
        let path = folder.path().join(format!("{}.selvedge", trial / 4));
        if !path.exists() {
            projects::create(&path).unwrap();
        }
        let mut child = editing(Command::new(std::env::current_exe().unwrap()), &path).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut reported = lines.map_while(Result::ok).filter_map(|line| revision_in(&line));
        let first = reported.next().unwrap();
        std::thread::sleep(Duration::from_micros(random.u64(..30_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        let last = reported.last().unwrap_or(first);
        assert!((last..=last + 1).contains(&whole_revision(&path)), "{last} was reported");
    }
}

#[test]
fn an_export_is_the_old_file_or_the_whole_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    scan::write(&path("scan.glb"), &[Node::new("cloth", samples::cloth(120))]).unwrap();
    for extension in ["glb", "obj", "ply", "gltf", "selvedge"] {
        let (name, is_project) = (format!("out.{extension}"), extension == "selvedge");
        let mut command = program(folder.path(), &format!("convert scan.glb -o {name}"));
        assert!(command.stdout(Stdio::null()).status().unwrap().success());
        for mut random in trials(4) {
            _ = std::fs::remove_file(path(&name));
            if !is_project {
                std::fs::write(path(&name), "old").unwrap();
            }
            // Killed soon after it begins to write, since nothing can be lost before.
            let (before, began, mut child) = (names_in(folder.path()), Instant::now(), command.spawn().unwrap());
            while names_in(folder.path()) == before && child.try_wait().unwrap().is_none() {
                assert!(began.elapsed() < Duration::from_secs(120), "{name} hangs");
                std::thread::sleep(Duration::from_micros(200));
            }
            std::thread::sleep(Duration::from_micros(random.u64(..30_000) >> random.u8(..6)));
            child.kill().unwrap();
            child.wait().unwrap();
            match std::fs::read(path(&name)) {
                Err(_) => assert!(is_project, "{name} is lost"),
                Ok(bytes) if bytes == b"old" => {}
                Ok(_) if is_project => assert!(!Project::open(&path(&name)).unwrap().journal().is_empty()),
                Ok(_) => {
                    let read = scan::load(&path(&name)).unwrap().0;
                    assert!(read.scan.mesh.triangles.len() == 2 * 120 * 120 && read.scan.is_textured(), "{name}");
                }
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_no_draft_and_ends_the_program_as_a_shell_expects() {
    use std::os::unix::process::ExitStatusExt;
    let folder = tempfile::tempdir().unwrap();
    let mut command = program(folder.path(), "drape bocksten-tunic --edge-mm 8 -o worn.glb -o worn.selvedge");
    let mut child = command.spawn().unwrap();
    while names_in(folder.path()).is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(signal_hook::consts::SIGINT));
    assert!(names_in(folder.path()).is_empty(), "{:?}", names_in(folder.path()));
}
