//! Making project files.

use std::path::{Path, PathBuf};

use selvedge_project::{Draft, EXTENSION, Project, Snapshot};

use crate::error::About;
use crate::{Result, input, wording};

const KEPT_BACKUPS: usize = 5;

pub fn create(path: &Path) -> Result<Project> {
    publish(path, None)
}

/// With its whole journal.
pub fn copy(from: &Path, to: &Path) -> Result<Project> {
    publish(to, Some(from))
}

fn publish(path: &Path, base: Option<&Path>) -> Result<Project> {
    let (draft, project) = Draft::begin(path, base)?;
    draft.publish(project)?;
    Ok(Project::open(path)?)
}

/// Writes the project's decisions into a folder beside it, and keeps the last few such backups there.
pub fn back_up(snapshot: &Snapshot) -> Result<()> {
    let (project, stem) = (snapshot.path(), input::stem_of(snapshot.path()));
    let folder = project.with_file_name(format!("{stem} backups"));
    std::fs::create_dir_all(&folder).about(folder.display())?;
    let prefix = format!("{stem} at step ");
    let path = folder.join(format!("{prefix}{}.{EXTENSION}", snapshot.revision()));
    if !path.exists() {
        Draft::back_up(project, &path)?;
    }
    // A backup that has since been opened and worked in is somebody's project.
    let is_untouched = |path: &Path, step| Project::scratch(path).is_ok_and(|old| old.snapshot().revision() <= step);
    let step_of = |path: &Path| input::stem_of(path).strip_prefix(&prefix)?.parse::<i64>().ok();
    let entries = std::fs::read_dir(&folder).about(folder.display())?.flatten().map(|entry| entry.path());
    let mut backups: Vec<_> = entries.filter_map(|path| Some((step_of(&path)?, path))).collect();
    backups.retain(|(step, _)| *step <= snapshot.revision());
    backups.sort();
    let oldest = backups.iter().rev().skip(KEPT_BACKUPS).filter(|(step, path)| is_untouched(path, *step));
    oldest.into_iter().try_for_each(|(_, path)| std::fs::remove_file(path).about(path.display()))
}

/// For a project that is begun with these: the name of the folder, if they are one folder.
pub fn name_for(paths: &[PathBuf]) -> String {
    let name = match paths {
        [only] if only.is_dir() => only.canonicalize().map(|folder| input::name_of(&folder)).unwrap_or_default(),
        _ => String::new(),
    };
    // A leading dot would hide the project.
    let name = name.trim_matches(['.', ' ']);
    if name.is_empty() { "Untitled find".to_owned() } else { wording::file_name(name) }
}

/// A path that nothing has yet, in `folder`, which is made if need be.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).about(folder.display())?;
    let mut paths = wording::numbered(stem).map(|name| folder.join(name).with_added_extension(extension));
    Ok(paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default())
}
