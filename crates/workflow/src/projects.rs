//! Making project files.

use std::path::{Path, PathBuf};

use selvedge_project::{Draft, Project};

use crate::error::About;
use crate::{Result, wording};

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

/// A path that nothing has yet, in `folder`, which is made if need be.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).about(folder.display())?;
    let mut paths = wording::numbered(stem).map(|name| folder.join(name).with_added_extension(extension));
    Ok(paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default())
}
