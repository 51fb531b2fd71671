//! One run of a verb. It works on a project as the window does: a new one, or a scratch copy of the one it is given.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use selvedge_formats::composed;
use selvedge_project::records::{Capture, Fragment, Reconstruction};
use selvedge_project::{Draft, Edit, Id, Project, Snapshot};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::export::{self, ExportOptions, Format};
use selvedge_workflow::import::{self, ImportOptions, Imported};
use selvedge_workflow::{Cache, Work, captures, evaluate, input, projects, scale};

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::{interruption, terminal};

pub struct Run<'a> {
    pub common: &'a Common,
    /// The inputs other than a project.
    pub files: Vec<PathBuf>,
    pub has_project: bool,
    project: Project,
    /// The first project among the outputs, which is worked in from the start.
    draft: Option<Draft>,
    cache: Cache,
    warnings: Vec<String>,
    /// Why files that were found in folders were left out.
    left_out: Vec<String>,
    written: Vec<PathBuf>,
    /// Why outputs were not written.
    unwritten: Vec<String>,
}

impl<'a> Run<'a> {
    /// Refuses outputs that cannot be written before any work is spent on them.
    pub fn begin(common: &'a Common, inputs: &[PathBuf], also_read: &[&Path], outputs: &[PathBuf]) -> Result<Self> {
        let (bases, files): (Vec<_>, Vec<_>) = inputs.iter().cloned().partition(|path| input::is_project(path));
        if let [_, second, ..] = &bases[..] {
            bail!("{}: only one project can be given", second.display());
        }
        let found = inputs.iter().flat_map(|path| input::expand(std::slice::from_ref(path)).unwrap_or_default());
        let read = found.map(|found| found.path).chain(also_read.iter().map(PathBuf::from));
        let read: Vec<_> = read.filter_map(|path| path.canonicalize().ok()).collect();
        for (index, output) in outputs.iter().enumerate() {
            check_output(output, &read, &outputs[..index]).map_err(|why| anyhow!("{}: {why}", output.display()))?;
            if !input::is_project(output) {
                Format::of(output)?;
            }
        }
        if !outputs.is_empty() {
            interruption::listen()?;
        }
        let base = bases.first().map(PathBuf::as_path);
        let (draft, project) = match outputs.iter().find(|output| input::is_project(output)) {
            Some(output) => Draft::begin(output, base).map(|(draft, project)| (Some(draft), project))?,
            None => (None, base.map_or_else(|| Ok(Project::empty()), Project::scratch)?),
        };
        let (has_project, (cache, warnings, left_out, written, unwritten)) = (base.is_some(), Default::default());
        let mut run =
            Self { common, files, has_project, project, draft, cache, warnings, left_out, written, unwritten };
        run.apply(scale::fill_in(run.snapshot(), common.unit, common.px_per_cm))?;
        Ok(run)
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.project.snapshot()
    }

    fn author(&self) -> String {
        self.common.author.clone().unwrap_or_else(selvedge_workflow::default_author)
    }

    /// Runs an operation under a progress bar, and passes on its warnings.
    pub fn work<T>(&mut self, operation: impl FnOnce(&Work) -> selvedge_workflow::Result<T>) -> Result<T> {
        let work = Work::new(self.snapshot(), &self.cache, &interruption::progress());
        work.progress.check()?;
        let result = terminal::with_bar(&work.progress, || operation(&work));
        work.take_warnings().into_iter().for_each(|warning| self.warn(warning));
        Ok(result?)
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            terminal::say(&format!("warning: {warning}"));
            self.warnings.push(warning);
        }
    }

    pub fn leave_out(&mut self, why: impl std::fmt::Display) {
        self.warn(format!("left out {why}"));
        self.left_out.push(why.to_string());
    }

    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        Ok(self.project.apply(edit, &self.author())?)
    }

    pub fn edit(&mut self, operation: impl FnOnce(&Work) -> selvedge_workflow::Result<Edit>) -> Result<()> {
        let edit = self.work(operation)?;
        self.apply(edit)
    }

    /// Brings in the files.
    pub fn import(&mut self) -> Result<()> {
        self.import_with(import::import)
    }

    pub fn import_with(
        &mut self,
        import: fn(&Work, &[PathBuf], &ImportOptions) -> selvedge_workflow::Result<Imported>,
    ) -> Result<()> {
        let (files, options) = (self.files.clone(), self.common.import_options());
        let imported = self.work(|work| import(work, &files, &options))?;
        imported.failures.iter().for_each(|failure| self.leave_out(failure));
        self.apply(imported.edit)
    }

    pub fn fragments(&self) -> Vec<Id<Fragment>> {
        self.snapshot().all().map(|(id, _)| id).collect()
    }

    /// Every fragment, of which there must be some.
    pub fn whole_find(&self) -> Result<Vec<Id<Fragment>>> {
        let fragments = self.fragments();
        ensure!(!fragments.is_empty(), "{}: there are no scans or photographs of fragments here", self.subject());
        Ok(fragments)
    }

    /// What an error about the inputs as a whole names.
    pub fn subject(&self) -> std::path::Display<'_> {
        self.files.first().map_or(self.snapshot().path(), PathBuf::as_path).display()
    }

    /// The scans that the arguments name: files or, after a project, captures in it.
    pub fn scans(&mut self) -> Result<Vec<Id<Capture>>> {
        let is_name = |argument: &PathBuf| self.has_project && !argument.is_file();
        let files: Vec<_> = self.files.iter().filter(|argument| !is_name(argument)).cloned().collect();
        let named: Vec<_> = self
            .files
            .iter()
            .map(|argument| is_name(argument).then(|| self.scan_named(&argument.to_string_lossy())))
            .collect();
        let options = self.common.import_options();
        let (edit, added) = self.work(|work| import::scans(work, &files, &options))?;
        self.apply(edit)?;
        let mut added = added.into_iter().map(Ok);
        named.into_iter().filter_map(|found| found.or_else(|| added.next())).collect()
    }

    fn scan_named(&self, name: &str) -> Result<Id<Capture>> {
        let scans = self.snapshot().all::<Capture>().filter(|(_, capture)| captures::is_scan(capture));
        self.one_named("scan", name, scans.map(|(id, capture)| (id, capture.name.as_str())).collect())
    }

    pub fn fragment_named(&self, name: &str) -> Result<Id<Fragment>> {
        self.one_named(
            "fragment",
            name,
            self.snapshot().all::<Fragment>().map(|(id, one)| (id, one.name.as_str())).collect(),
        )
    }

    pub fn reconstruction_named(&self, name: &str) -> Result<Id<Reconstruction>> {
        self.one_named(
            "reconstruction",
            name,
            self.snapshot().all::<Reconstruction>().map(|(id, one)| (id, one.name.as_str())).collect(),
        )
    }

    /// The one of that name or, with no name, the best-ranked, if there are any.
    pub fn reconstruction_or_best(&mut self, name: Option<&str>) -> Result<Option<Id<Reconstruction>>> {
        match name {
            Some(name) => self.reconstruction_named(name).map(Some),
            None => self.work(|work| Ok(evaluate::best(work))),
        }
    }

    fn one_named<T>(&self, kind: &str, name: &str, all: Vec<(Id<T>, &str)>) -> Result<Id<T>> {
        let project = self.snapshot().path().display();
        match all.iter().filter(|(_, other)| composed(other) == composed(name)).collect::<Vec<_>>()[..] {
            [(id, _)] => Ok(*id),
            [] => bail!(
                "{project}: no {kind} is named \"{name}\"; it has {:?}",
                all.iter().map(|one| one.1).take(20).collect::<Vec<_>>()
            ),
            _ => bail!("{project}: more than one {kind} is named \"{name}\"; rename one in the window"),
        }
    }

    /// One output that fails must not cost the others, or the work. So its error waits for [`Self::finish`].
    pub fn try_writing<T>(&mut self, write: impl FnOnce(&Work) -> selvedge_workflow::Result<T>) -> Option<T> {
        self.work(write).map_err(|error| self.unwritten.push(error.to_string())).ok()
    }

    /// As [`Self::try_writing`], for files that the report is to list.
    pub fn write(&mut self, files: &[&Path], write: impl FnOnce(&Work) -> selvedge_workflow::Result<()>) {
        if self.try_writing(write).is_some() {
            self.written.extend(files.iter().map(PathBuf::from));
        }
    }

    /// Writes the outputs, and completes the report.
    pub fn finish(mut self, outputs: &Outputs, contents: &Contents, report: Report) -> Result<Report> {
        let options = ExportOptions { journal: self.project.journal().to_vec(), ..outputs.options() };
        let (projects, exports): (Vec<_>, Vec<_>) =
            outputs.outputs.iter().cloned().partition(|output| input::is_project(output));
        for output in &exports {
            self.write(&[output], |work| export::export(work, output, contents, &options));
        }
        interruption::progress().check()?;
        let mut report = self.report(report);
        if let Some(draft) = self.draft {
            draft.publish(self.project)?;
            projects[1..].iter().try_for_each(|copy| projects::copy(&projects[0], copy).map(drop))?;
        }
        ensure!(self.unwritten.is_empty(), "{}", self.unwritten.join("\nerror: "));
        let written: Vec<_> = self.written.iter().chain(&projects).map(|path| path.display().to_string()).collect();
        written.iter().for_each(|output| _ = report.row("wrote", output));
        report.field("outputs", written);
        Ok(report)
    }

    /// Adds what every report has.
    pub fn report(&self, mut report: Report) -> Report {
        report.field("warnings", self.warnings.clone()).field("failures", self.left_out.clone());
        report
    }
}

fn check_output(output: &Path, read: &[PathBuf], earlier: &[PathBuf]) -> Result<(), &'static str> {
    let is_same = |other: &PathBuf| other.file_name() == output.file_name() && folder_of(other) == folder_of(output);
    match output {
        _ if output.canonicalize().is_ok_and(|output| read.contains(&output)) => {
            Err("it is an input, and an output never replaces one")
        }
        _ if output.is_dir() => Err("it is a folder"),
        _ if folder_of(output).is_none() => Err("its folder does not exist"),
        _ if earlier.iter().any(is_same) => Err("it is named twice as an output"),
        _ if input::is_project(output) && output.exists() => {
            Err("it is already there, and an output never replaces a project")
        }
        _ => Ok(()),
    }
}

/// By its one true path, if it exists.
fn folder_of(file: &Path) -> Option<PathBuf> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Some drives on Windows have no true paths to give.
    folder.is_dir().then(|| folder.canonicalize().unwrap_or_else(|_| folder.to_owned()))
}
