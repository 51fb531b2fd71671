//! Long work, off the interface's thread.

use std::collections::VecDeque;
use std::thread::JoinHandle;

use selvedge_geometry::Progress;
use selvedge_project::{Edit, Snapshot};
use selvedge_workflow::{Cache, Result, Work, WorkError};

use super::Session;

/// Jobs in one lane run in turn, each seeing what the one before it did. Lanes run side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Main,
    Drape,
    /// Finding joins, which changes nothing.
    Match,
    Dialog,
    Backup,
}

type Then = Box<dyn FnOnce(&mut Session) + Send>;
type Task = Box<dyn FnOnce(&Work) -> Result<Done> + Send>;

/// What a job hands back: an edit to apply, and what to do once it is applied.
#[derive(Default)]
pub struct Done {
    pub(super) edit: Option<Edit>,
    pub(super) then: Vec<Then>,
}

impl From<Edit> for Done {
    fn from(edit: Edit) -> Self {
        Self { edit: Some(edit), then: Vec::new() }
    }
}

impl Done {
    pub fn then(mut self, then: impl FnOnce(&mut Session) + Send + 'static) -> Self {
        self.then.push(Box::new(then));
        self
    }

    pub fn saying(self, news: String) -> Self {
        self.then(|session| session.notices.news = news)
    }
}

pub struct Running {
    pub lane: Lane,
    pub title: String,
    pub work: Work,
    thread: JoinHandle<Result<Done>>,
}

#[derive(Default)]
pub struct Jobs {
    pub running: Vec<Running>,
    waiting: VecDeque<(Lane, String, Task)>,
}

impl Jobs {
    pub fn push(&mut self, lane: Lane, title: String, task: Task) {
        self.waiting.push_back((lane, title, task));
    }

    pub fn is_busy(&self, lane: Lane) -> bool {
        self.running.iter().any(|job| job.lane == lane) || self.waiting.iter().any(|job| job.0 == lane)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty() && self.waiting.is_empty()
    }

    pub fn cancel(&mut self, lane: Lane) {
        self.waiting.retain(|job| job.0 != lane);
        self.running.iter().filter(|job| job.lane == lane).for_each(|job| job.work.progress.cancel());
    }

    pub(super) fn start_waiting(&mut self, snapshot: &Snapshot, cache: &Cache) {
        while let Some(next) = self.waiting.iter().position(|job| self.running.iter().all(|other| other.lane != job.0))
            && let Some((lane, title, task)) = self.waiting.remove(next)
        {
            let work = Work::new(snapshot, cache, &Progress::default());
            let for_thread = work.clone();
            self.running.push(Running { lane, title, work, thread: std::thread::spawn(move || task(&for_thread)) });
        }
    }

    /// A cancelled job's result is dropped, even if the job ran to its end.
    pub(super) fn take_finished(&mut self) -> Option<(String, Vec<String>, Result<Done>)> {
        let Running { title, work, thread, .. } =
            self.running.remove(self.running.iter().position(|job| job.thread.is_finished())?);
        let result = thread.join().unwrap_or_else(|_| Err(WorkError::about(&title, super::CRASHED)));
        Some((title, work.take_warnings(), work.progress.check().map_err(Into::into).and(result)))
    }
}
