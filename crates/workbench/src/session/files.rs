//! Opening, making and closing projects, and bringing files into them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use selvedge_project::{EXTENSION, Project};
use selvedge_workflow::import::{self, ImportOptions};
use selvedge_workflow::{Work, input, projects, sample};

use super::{Done, FileKind, Lane, Session, loader};
use crate::preferences::projects_folder;
use crate::tabs::{self, Tab};

const BETWEEN_BACKUPS: Duration = Duration::from_secs(300);

fn project_kind() -> [FileKind; 1] {
    [("Selvedge project", vec![EXTENSION])]
}

impl Session {
    /// As dropped on the window or named on the command line. With no project open, one is begun for them.
    pub fn open_files(&mut self, paths: Vec<PathBuf>) {
        let (projects, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| input::is_project(path));
        match projects.as_slice() {
            [] if others.is_empty() => {}
            [] if self.is_open => self.import(others),
            [] => self.start("Beginning a project", move |_| {
                input::expand(&others)?;
                let project = projects::create(&projects::unused_path(
                    &projects_folder(),
                    &projects::name_for(&others),
                    EXTENSION,
                )?)?;
                Ok(Done::default().then(|session| session.enter(project)).then(|session| session.import(others)))
            }),
            [path] => {
                let path = path.clone();
                self.start("Opening", move |_| {
                    let project = Project::open(&path)?;
                    Ok(Done::default()
                        .then(|session| session.enter(project))
                        .then(|session| session.open_files(others)))
                });
            }
            [..] => self.notices.error("One project can be open at a time. Choose one of them"),
        }
    }

    pub fn open_sample(&mut self) {
        self.start("Weaving the sample", move |work| {
            let folder = projects::unused_path(&projects_folder(), "Sample", "")?;
            let project = Project::open(&sample::write(&folder, work)?)?;
            Ok(Done::default().then(|session| session.enter(project)))
        });
    }

    pub fn open_practice_find(&mut self, order: sample::SampleOptions) {
        self.start("Making a practice find", move |work| {
            let folder = projects::unused_path(&projects_folder(), "Practice find", "")?;
            let project = Project::open(&sample::write_labelled(&folder, work, &order)?)?;
            Ok(Done::default().then(|session| session.enter(project)))
        });
    }

    pub fn ask_for_project(&mut self) {
        self.ask_to_open("Open a project", &project_kind(), Self::open_files);
    }

    pub fn ask_for_files(&mut self) {
        let kinds = input::kinds();
        let all = ("Everything Selvedge reads", kinds.iter().flat_map(|kind| kind.1.clone()).collect());
        self.ask_to_open("Add files", &[vec![all], kinds].concat(), Self::open_files);
    }

    pub fn ask_for_new_project(&mut self) {
        self.ask_to_save("New project", &project_kind(), "New find.selvedge", |session, path| {
            session.start("Beginning a project", move |_| {
                let project = projects::create(&path)?;
                Ok(Done::default().then(|session| session.enter(project)))
            });
        });
    }

    pub fn ask_to_save_as(&mut self) {
        self.ask_to_save("Carry on in a copy", &project_kind(), &self.name_of_copy(), |session, path| {
            session.start("Copying the project", move |work| {
                let project = projects::copy(work.snapshot.path(), &path)?;
                Ok(Done::default().then(|session| session.enter(project)))
            });
        });
    }

    /// One file that holds everything, journal and all. Work goes on in the original.
    pub fn ask_to_send_copy(&mut self) {
        self.ask_to_save("Send a copy", &project_kind(), &self.name_of_copy(), |session, path| {
            session.start("Copying the project", move |work| {
                projects::copy(work.snapshot.path(), &path)?;
                Ok(Done::default().saying(format!("The copy is {}. It holds the whole history too", path.display())))
            });
        });
    }

    fn name_of_copy(&self) -> String {
        format!("{} (copy).{EXTENSION}", input::stem_of(self.project.snapshot().path()))
    }

    /// After the first change, and then every few minutes while there are more.
    pub(super) fn back_up_if_due(&mut self) {
        let (revision, (then, backed_up)) = (self.project.snapshot().revision(), self.last_backup);
        if self.is_open && revision != backed_up && then.is_none_or(|then| then.elapsed() > BETWEEN_BACKUPS) {
            self.last_backup = (Some(Instant::now()), revision);
            let task = |work: &Work| {
                projects::back_up(&work.snapshot).unwrap_or_else(|error| work.warn("No backup was made", error));
                Ok(Done::default())
            };
            self.jobs.push(Lane::Backup, "Backing up".into(), Box::new(task));
        }
    }

    pub fn close(&mut self) {
        self.finish_typing();
        // Whatever is still running belongs to the old project, and a cancelled job's result is never applied.
        [Lane::Main, Lane::Drape, Lane::Match, Lane::Dialog].into_iter().for_each(|lane| self.jobs.cancel(lane));
        (self.project, self.is_open, self.tab) = (Project::empty(), false, Tab::Find);
        (self.selection, self.notices, self.live_drape, self.solvers) = Default::default();
        self.loader = loader::Loader::default();
        self.generation += 1;
    }

    fn enter(&mut self, project: Project) {
        self.close();
        let snapshot = project.snapshot();
        self.preferences.remember(snapshot.path());
        self.notices.news = format!("Every change is saved as you make it, in {}", snapshot.path().display());
        self.selection.keep_what_exists(snapshot);
        self.last_backup = (None, snapshot.revision());
        (self.project, self.is_open) = (project, true);
    }

    fn import(&mut self, paths: Vec<PathBuf>) {
        self.import_with(paths, ImportOptions::default());
    }

    pub fn import_with(&mut self, paths: Vec<PathBuf>, options: ImportOptions) {
        self.start("Adding files", move |work| {
            let import::Imported { edit, fragments, reconstructions, has_study, failures } =
                import::import(work, &paths, &options)?;
            Ok(Done::from(edit).then(move |session| {
                failures.into_iter().for_each(|failure| session.notices.error(failure));
                if has_study {
                    session.tab = Tab::Evaluate;
                }
                if let Some(&reconstruction) = reconstructions.last() {
                    (session.tab, session.selection.reconstruction) = (Tab::Garment, Some(reconstruction));
                    tabs::drape_if_wanted(session, reconstruction);
                }
                if !fragments.is_empty() {
                    session.selection.fragments = fragments;
                    session.tab = if session.tab == Tab::Table { Tab::Table } else { Tab::Find };
                }
            }))
        });
    }
}
