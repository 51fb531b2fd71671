use std::io::{BufWriter, Write};
use std::path::Path;

use crate::{Cause, FormatError};

/// In lower case and without the dot; empty where there is none.
pub fn extension_of(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn read_whole(path: &Path) -> Result<Vec<u8>, FormatError> {
    match std::fs::read(path) {
        Ok(bytes) if bytes.is_empty() => Err(Cause::Empty.in_file(path)),
        read => read.map_err(|error| Cause::from(error).in_file(path)),
    }
}

/// Writes beside `path` and then renames, so that the file appears whole or not at all.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<(), Cause>) -> Result<(), FormatError> {
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Created as an ordinary file is, so that it gets the user's usual permissions.
        let draft = tempfile::Builder::new().prefix(".selvedge-").make_in(folder, |at| std::fs::File::create_new(at));
        let mut writer = BufWriter::with_capacity(1 << 20, draft.map_err(|error| std::io::Error::from(error.kind()))?);
        write(&mut writer)?;
        let draft = writer.into_inner().map_err(|error| error.into_error())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map_err(|error| error.error)?;
        Ok(())
    };
    attempt().map_err(|cause: Cause| cause.in_file(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tunic.obj");
        write_whole(&path, |file| Ok(file.write_all(b"old")?)).unwrap();
        let failed = write_whole(&path, |file| file.write_all(b"half").map_err(Cause::from).and(Err(Cause::Empty)));
        assert!(failed.unwrap_err().to_string().contains("tunic.obj"));
        assert_eq!(read_whole(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
