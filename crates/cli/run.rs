//! One run of a verb. It works on a project as the window does: a new one, or a scratch copy of the one it is given.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use selvedge_geometry::Progress;
use selvedge_project::records::{Capture, Fragment, Reconstruction};
use selvedge_project::{Draft, Edit, Id, Project, Snapshot};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::export::{self, ExportOptions, Format};
use selvedge_workflow::{Cache, Work, captures, import, input, projects, scale};

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::terminal;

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
        let base = bases.first().map(PathBuf::as_path);
        let (draft, project) = match outputs.iter().find(|output| input::is_project(output)) {
            Some(output) => Draft::begin(output, base).map(|(draft, project)| (Some(draft), project))?,
            None => (None, base.map_or_else(|| Ok(Project::empty()), Project::scratch)?),
        };
        let (has_project, cache, warnings) = (base.is_some(), Cache::default(), Vec::new());
        let mut run = Self { common, files, has_project, project, draft, cache, warnings };
        run.apply(scale::fill_in(run.snapshot(), common.unit, common.px_per_cm))?;
        Ok(run)
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.project.snapshot()
    }

    pub fn author(&self) -> String {
        self.common.author.clone().unwrap_or_else(selvedge_workflow::default_author)
    }

    /// Runs an operation under a progress bar, and passes on its warnings.
    pub fn work<T>(&mut self, operation: impl FnOnce(&Work) -> selvedge_workflow::Result<T>) -> Result<T> {
        let work = Work::new(self.snapshot(), &self.cache, &Progress::default());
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

    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        Ok(self.project.apply(edit, &self.author())?)
    }

    pub fn edit(&mut self, operation: impl FnOnce(&Work) -> selvedge_workflow::Result<Edit>) -> Result<()> {
        let edit = self.work(operation)?;
        self.apply(edit)
    }

    /// Brings in the files, and returns what it had to leave out of folders.
    pub fn import(&mut self) -> Result<Vec<String>> {
        let (files, options) = (self.files.clone(), self.common.import_options());
        let imported = self.work(|work| import::import(work, &files, &options))?;
        self.apply(imported.edit)?;
        let failures: Vec<_> = imported.failures.iter().map(ToString::to_string).collect();
        failures.iter().for_each(|failure| self.warn(format!("left out {failure}")));
        Ok(failures)
    }

    /// Brings in the files, and gives every fragment. A report begins with what had to be left out of folders.
    pub fn whole_find(&mut self) -> Result<(Vec<Id<Fragment>>, Report)> {
        let (failures, mut report) = (self.import()?, Report::default());
        let fragments: Vec<_> = self.snapshot().all::<Fragment>().map(|(id, _)| id).collect();
        if fragments.is_empty() {
            let subject = self.files.first().map_or(self.snapshot().path(), PathBuf::as_path);
            bail!("{}: there are no scans or photographs of fragments here", subject.display());
        }
        report.field("failures", failures);
        Ok((fragments, report))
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

    fn one_named<T>(&self, kind: &str, name: &str, all: Vec<(Id<T>, &str)>) -> Result<Id<T>> {
        let project = self.snapshot().path().display();
        match all.iter().filter(|(_, other)| *other == name).collect::<Vec<_>>()[..] {
            [(id, _)] => Ok(*id),
            [] => bail!(
                "{project}: no {kind} is named \"{name}\"; it has {:?}",
                all.iter().map(|one| one.1).take(20).collect::<Vec<_>>()
            ),
            _ => bail!("{project}: more than one {kind} is named \"{name}\"; rename one in the window"),
        }
    }

    /// Writes the outputs, and adds the warnings to the report.
    pub fn finish(mut self, outputs: &Outputs, contents: &Contents, report: Report) -> Result<Report> {
        let options = ExportOptions { journal: self.project.journal().to_vec(), ..outputs.options() };
        let (projects, exports): (Vec<_>, Vec<_>) =
            outputs.outputs.iter().partition(|output| input::is_project(output));
        // One output that fails must not cost the others, or the work.
        let exported: Vec<_> =
            exports.iter().map(|output| self.work(|work| export::export(work, output, contents, &options))).collect();
        let mut report = self.report(report);
        if let Some(draft) = self.draft {
            draft.publish(self.project)?;
            projects[1..].iter().try_for_each(|copy| projects::copy(projects[0], copy).map(drop))?;
        }
        exported.into_iter().collect::<Result<()>>()?;
        let written: Vec<_> = outputs.outputs.iter().map(|output| output.display().to_string()).collect();
        written.iter().for_each(|output| _ = report.row("wrote", output));
        report.field("outputs", written);
        Ok(report)
    }

    pub fn report(&self, mut report: Report) -> Report {
        report.field("warnings", self.warnings.clone());
        report
    }
}

fn check_output(output: &Path, read: &[PathBuf], earlier: &[PathBuf]) -> Result<(), &'static str> {
    match output {
        _ if output.canonicalize().is_ok_and(|output| read.contains(&output)) => {
            Err("it is an input, and an output never replaces one")
        }
        _ if earlier.iter().any(|other| other == output) => Err("it is named twice as an output"),
        _ if output.is_dir() => Err("it is a folder"),
        _ if output.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) => {
            Err("its folder does not exist")
        }
        _ if input::is_project(output) && output.exists() => {
            Err("it is already there, and an output never replaces a project")
        }
        _ => Ok(()),
    }
}
