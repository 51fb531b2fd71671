//! The open project and everything that the tabs share. Every edit passes through here.

mod dialogs;
mod files;
mod jobs;
mod loader;
mod selection;
mod typing;

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Instant;

use selvedge_project::records::Form;
use selvedge_project::{Edit, Project, ProjectError, Snapshot};
use selvedge_workflow::table::Solver;
use selvedge_workflow::{Cache, Footprint, Result, Work, WorkError};

pub use dialogs::FileKind;
pub use jobs::{Done, Lane, Running};
pub use loader::Fetched;
pub use selection::Selection;

use crate::preferences::Preferences;
use crate::tabs::{LiveDrape, Tab};
use crate::view::Stage;

const CRASHED: &str = "stopped by a fault in Selvedge itself. The project is as it was; please report this";
/// The setting that marks work which nobody asked for. It is undone and redone with the change that brought it on.
pub const FOLLOWS_A_CHANGE: &str = "follows a change";

pub enum Activity {
    Idle,
    Working,
    Loading,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Warning(String),
    Error(String),
}

#[derive(Default)]
pub struct Notices {
    /// The last thing done, for the status bar.
    pub news: String,
    /// These stay until they are dismissed.
    pub standing: Vec<Notice>,
}

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        self.standing.retain(|other| *other != notice);
        self.standing.push(notice);
    }

    pub fn error(&mut self, error: impl ToString) {
        self.add(Notice::Error(error.to_string()));
    }
}

pub struct Session {
    /// Empty, and only in memory, while the welcome page shows.
    project: Project,
    pub is_open: bool,
    /// Counts the projects opened, so that the tabs know when to start afresh.
    pub generation: u64,
    pub tab: Tab,
    pub selection: Selection,
    pub jobs: jobs::Jobs,
    pub live_drape: LiveDrape,
    /// The last one made for each form of fragment.
    pub solvers: HashMap<Form, Arc<Solver>>,
    pub notices: Notices,
    pub stage: Stage,
    pub preferences: Preferences,
    cache: Cache,
    loader: loader::Loader,
    typing: Option<typing::Typing>,
    /// When, and of which revision.
    last_backup: (Option<Instant>, i64),
}

impl Session {
    pub fn new(preferences: Preferences) -> Self {
        Self {
            project: Project::empty(),
            is_open: false,
            generation: 0,
            tab: Tab::Find,
            selection: Selection::default(),
            jobs: jobs::Jobs::default(),
            live_drape: LiveDrape::default(),
            notices: Notices::default(),
            stage: Stage::default(),
            preferences,
            cache: Cache::default(),
            loader: loader::Loader::default(),
            typing: None,
            solvers: HashMap::new(),
            last_backup: (None, 0),
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn snapshot(&self) -> Snapshot {
        self.project.snapshot().clone()
    }

    /// Says whether it was applied. If not, the user has been told why.
    pub fn apply(&mut self, edit: Edit) -> bool {
        let news = format!("Done: {}", edit.summary());
        self.change(news, |project, author| project.apply(edit, author))
    }

    /// For an edit that may have been refused already.
    pub fn attempt(&mut self, edit: Result<Edit>) -> bool {
        edit.map_err(|error| self.notices.error(error)).is_ok_and(|edit| self.apply(edit))
    }

    /// For a small change that needs no work: `write` fills in the edit.
    pub fn edit(&mut self, summary: impl Into<String>, write: impl FnOnce(&mut Edit)) -> bool {
        let mut edit = Edit::new(self.project.snapshot(), summary);
        write(&mut edit);
        self.apply(edit)
    }

    pub fn undo(&mut self) {
        self.finish_typing();
        if let Some(news) = self.project.next_undo().map(|entry| format!("Undone: {}", entry.summary)) {
            self.jobs.cancel(Lane::Drape);
            let follows = self.project.next_undo().is_some_and(|entry| entry.settings.contains_key(FOLLOWS_A_CHANGE));
            if self.change(news, Project::undo) && follows {
                self.undo();
            }
        }
    }

    pub fn redo(&mut self) {
        self.finish_typing();
        if let Some(news) = self.project.next_redo().map(|entry| format!("Redone: {}", entry.summary)) {
            self.jobs.cancel(Lane::Drape);
            if self.change(news.clone(), Project::redo)
                && self.project.next_redo().is_some_and(|entry| entry.settings.contains_key(FOLLOWS_A_CHANGE))
            {
                self.change(news, Project::redo);
            }
        }
    }

    fn change(&mut self, news: String, change: impl FnOnce(&mut Project, &str) -> Result<(), ProjectError>) -> bool {
        let changed = change(&mut self.project, &self.preferences.author);
        self.selection.keep_what_exists(self.project.snapshot());
        changed.map(|()| self.notices.news = news).map_err(|error| self.notices.error(error)).is_ok()
    }

    pub fn start(&mut self, title: impl Into<String>, task: impl FnOnce(&Work) -> Result<Done> + Send + 'static) {
        self.jobs.push(Lane::Main, title.into(), Box::new(task));
    }

    /// For work whose whole result is an edit.
    pub fn start_edit(&mut self, title: impl Into<String>, task: impl FnOnce(&Work) -> Result<Edit> + Send + 'static) {
        self.start(title, |work| Ok(task(work)?.into()));
    }

    /// See [`loader::Loader::fetch`].
    pub fn fetch<T: Footprint>(
        &mut self,
        slot: impl Debug,
        inputs: impl Debug,
        make: impl FnOnce(&Work) -> Result<T> + Send + 'static,
    ) -> Fetched<T> {
        self.loader.fetch((self.project.snapshot(), &self.cache), &slot, &inputs, make)
    }

    /// Takes in finished work.
    pub fn begin_frame(&mut self) {
        self.loader.begin_frame();
        while let Some((title, warnings, result)) = self.jobs.take_finished() {
            match result {
                Ok(Done { edit, then }) => {
                    if edit.is_none_or(|edit| self.apply(edit)) {
                        then.into_iter().for_each(|then| then(self));
                    }
                }
                Err(WorkError::Cancelled(_)) => self.notices.news = format!("Cancelled: {title}"),
                Err(error) => self.notices.error(error),
            }
            warnings.into_iter().for_each(|warning| self.notices.add(Notice::Warning(warning)));
        }
    }

    /// Starts the work that this frame asked for.
    pub fn end_frame(&mut self) {
        self.finish_abandoned_typing();
        self.back_up_if_due();
        self.jobs.start_waiting(self.project.snapshot(), &self.cache);
    }

    pub fn has_loaded(&self) -> bool {
        !self.loader.is_busy()
    }

    pub fn activity(&self) -> Activity {
        match (self.loader.is_busy(), self.jobs.is_idle()) {
            (true, _) => Activity::Loading,
            (false, false) => Activity::Working,
            (false, true) => Activity::Idle,
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.finish_typing();
    }
}

#[cfg(test)]
mod tests;
