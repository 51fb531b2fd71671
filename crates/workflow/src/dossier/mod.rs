//! The dossier.

pub fn write(_work: &crate::Work, path: &std::path::Path) -> crate::Result<()> {
    Err(crate::WorkError::about(path.display(), "the dossier is not built"))
}
