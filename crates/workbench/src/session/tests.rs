//! The session, driven without a window.

use std::sync::mpsc;

use selvedge_project::records::Fragment;

use super::*;

fn settle(session: &mut Session) {
    while !session.jobs.is_idle() {
        session.end_frame();
        std::thread::yield_now();
        session.begin_frame();
    }
}

/// Adds a fragment named for how many it found there.
fn add_next(work: &Work) -> Result<Edit> {
    let mut edit = work.edit("Add a fragment");
    edit.insert(Fragment { name: work.snapshot.all::<Fragment>().count().to_string(), ..Fragment::default() });
    Ok(edit)
}

fn names(session: &Session) -> Vec<String> {
    session.snapshot().all::<Fragment>().map(|(_, fragment)| fragment.name.clone()).collect()
}

#[test]
fn each_job_in_a_lane_sees_the_last_and_is_one_undo_step() {
    let mut session = Session::new(Preferences::default());
    (0..3).for_each(|_| session.start_edit("Adding", add_next));
    settle(&mut session);
    assert_eq!(names(&session), ["0", "1", "2"]);
    session.undo();
    assert_eq!(names(&session), ["0", "1"]);
}

#[test]
fn a_job_that_finishes_after_its_cancelling_changes_nothing() {
    let mut session = Session::new(Preferences::default());
    let (release, released) = mpsc::channel();
    session.start_edit("Adding", move |work| released.recv().map(|()| add_next(work)).unwrap());
    session.end_frame();
    session.jobs.cancel(Lane::Main);
    release.send(()).unwrap();
    settle(&mut session);
    assert_eq!((names(&session).len(), session.notices.news.as_str()), (0, "Cancelled: Adding"));
}

#[test]
fn a_crash_in_a_job_is_reported_and_the_next_job_runs() {
    let mut session = Session::new(Preferences::default());
    session.start("Flattening", |_| panic!("planted"));
    session.start_edit("Adding", add_next);
    settle(&mut session);
    assert_eq!(session.notices.standing, [Notice::Error(format!("Flattening: {CRASHED}"))]);
    assert_eq!(names(&session), ["0"]);
}
