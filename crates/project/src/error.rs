use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use crate::FORMAT_VERSION;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("this is not a Selvedge project")]
    NotAProject,
    #[error(
        "this project was saved by a newer Selvedge (format {0}; this one reads up to format {FORMAT_VERSION}). \
         Update Selvedge to open it; the file has not been touched"
    )]
    Newer(u32),
    #[error("a file of this name is already there, and a project never replaces one")]
    Exists,
    #[error(
        "a file that it cites is not in it. A backup holds only the decisions: add the scans and photographs again, \
         and flatten or drape again what needs it"
    )]
    Missing,
    #[error("the project is damaged: {0}")]
    Damaged(String),
    #[error("\"{0}\" was not applied, because what it was worked out from has changed since. Try it again")]
    Stale(String),
    #[error("\"{0}\" was not applied, because another program has changed the project. Its changes are now shown")]
    ChangedElsewhere(String),
    #[error("\"{0}\" was not applied, because it holds a number that is not finite")]
    NotFinite(String),
    #[error("the project cannot be changed, because it or its folder is read-only. Save a copy elsewhere")]
    ReadOnly,
    #[error("the disk is full; the project is as it was before this change")]
    DiskFull,
    #[error("another program is writing to the project. Try again when it has finished")]
    Busy,
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::NotAProject,
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged("it is cut short or overwritten in part".into()),
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            _ => Self::Database(error),
        }
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Fault {
    pub fn in_project(self, path: &Path) -> ProjectError {
        ProjectError { path: path.to_owned(), fault: self }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct ProjectError {
    pub path: PathBuf,
    pub fault: Fault,
}
