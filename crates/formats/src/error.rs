use std::path::{Path, PathBuf};

/// Why a file could not be read or written, in words for the user.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file is empty")]
    Empty,
    /// It claims a format and breaks its rules.
    #[error("{0}")]
    Damaged(String),
    /// It is sound, but of a kind or size that is not handled.
    #[error("{0}")]
    Unsupported(String),
}

impl Cause {
    pub fn damaged(what: impl ToString) -> Self {
        Self::Damaged(what.to_string())
    }

    pub fn unsupported(what: impl ToString) -> Self {
        Self::Unsupported(what.to_string())
    }

    pub fn in_file(self, path: impl AsRef<Path>) -> FormatError {
        FormatError { path: path.as_ref().to_owned(), cause: self }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FormatError {
    pub path: PathBuf,
    pub cause: Cause,
}
