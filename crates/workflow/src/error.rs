use std::fmt::Display;

use selvedge_formats::FormatError;
use selvedge_geometry::Cancelled;
use selvedge_project::ProjectError;

pub type Result<T, E = WorkError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Project(#[from] ProjectError),
    /// The subject is a file's, fragment's or reconstruction's name.
    #[error("{subject}: {cause}")]
    Failed { subject: String, cause: String },
    #[error("what this was to work on is no longer in the project")]
    Gone,
}

impl WorkError {
    pub fn about(subject: impl Display, cause: impl Display) -> Self {
        Self::Failed { subject: subject.to_string(), cause: cause.to_string() }
    }
}

/// Names what a lower layer's error is about.
pub(crate) trait About<T> {
    fn about(self, subject: impl Display) -> Result<T>;
}

impl<T, E: Display> About<T> for Result<T, E> {
    fn about(self, subject: impl Display) -> Result<T> {
        self.map_err(|cause| WorkError::about(subject, cause))
    }
}
