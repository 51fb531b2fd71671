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

/// Writes beside `path` and then renames, so that the file appears whole or not at all. A file that it replaces hands
/// on its permissions, and one that is read-only is left alone.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<(), Cause>) -> Result<(), FormatError> {
    let attempt = || {
        let permissions = path.metadata().ok().filter(|old| old.is_file()).map(|old| old.permissions());
        if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
            return Err(Cause::unsupported("it is read-only, so it is not replaced: choose another name"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Created as an ordinary file is, so that it gets the user's usual permissions.
        let draft = tempfile::Builder::new().prefix(".selvedge-").make_in(folder, |at| std::fs::File::create_new(at));
        let draft = draft.map_err(|error| std::io::Error::from(error.kind()))?;
        if let Some(permissions) = permissions {
            // A memory stick has none to set.
            draft.as_file().set_permissions(permissions).ok();
        }
        let mut writer = BufWriter::with_capacity(1 << 20, draft);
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

    #[test]
    #[cfg(unix)]
    fn a_private_file_stays_private_and_a_read_only_one_stays_as_it_is() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("findspots.csv");
        let write = |text: &[u8]| write_whole(&path, |file| Ok(file.write_all(text)?));
        let allow = |mode| std::fs::set_permissions(&path, std::fs::Permissions::from_mode(mode)).unwrap();
        write(b"first").unwrap();
        allow(0o600);
        write(b"second").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        allow(0o400);
        assert!(write(b"third").unwrap_err().to_string().contains("read-only"));
        assert_eq!(read_whole(&path).unwrap(), b"second");
    }
}
