use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::blobs::Blobs;
use crate::store::Store;
use crate::{Fault, Project, ProjectError};

/// A new project under a hidden name beside its own, which it takes only once it is whole.
pub struct Draft {
    hidden: TempPath,
    path: PathBuf,
}

impl Draft {
    /// Empty, or a copy of the project at `base`.
    pub fn begin(path: &Path, base: Option<&Path>) -> Result<(Self, Project), ProjectError> {
        let source = base.map(|base| Store::open(base).map_err(|fault| fault.in_project(base))).transpose()?;
        let begin = || {
            if path.symlink_metadata().is_ok() {
                return Err(Fault::Exists);
            }
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let file =
                tempfile::Builder::new().prefix(".selvedge-").make_in(folder, |at| std::fs::File::create_new(at));
            let hidden = file.map_err(|error| std::io::Error::from(error.kind()))?.into_temp_path();
            let store = Store::draft(&hidden, source.as_ref())?;
            Ok((Self { hidden, path: path.to_owned() }, Project::load(path, Blobs::new(store, true))?))
        };
        begin().map_err(|fault| fault.in_project(path))
    }

    /// Writes a project at `path` that has all of the records and journal of the one at `source`, and none of its large
    /// files. Adding those again makes it whole.
    pub fn back_up(source: &Path, path: &Path) -> Result<(), ProjectError> {
        drop(Store::open(source).map_err(|fault| fault.in_project(source))?);
        let (draft, project) = Self::begin(path, None)?;
        let copied = project.snapshot().blobs.store.as_ref().map(|store| store.take_decisions_from(source));
        copied.transpose().map_err(|fault| fault.in_project(path))?;
        draft.publish(project)
    }

    /// Snapshots of it that are still held go on reading it under its new name.
    pub fn publish(self, project: Project) -> Result<(), ProjectError> {
        let move_file = || {
            std::fs::File::options().write(true).open(&self.hidden)?.sync_all()?;
            // SQLite would roll the journal of a deleted project of this name back into the new one.
            let mut journal = self.path.clone().into_os_string();
            journal.push("-journal");
            if self.path.symlink_metadata().is_ok() {
                return Err(Fault::Exists);
            } else if Path::new(&journal).exists() {
                std::fs::remove_file(journal)?;
            }
            self.hidden.persist_noclobber(&self.path).map_err(|error| error.error.into())
        };
        let store = project.snapshot().blobs.store.as_ref();
        store.map_or(Ok(()), |store| store.move_to(&self.path, move_file)).map_err(|fault| fault.in_project(&self.path))
    }
}
