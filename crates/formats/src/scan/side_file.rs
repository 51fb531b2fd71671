//! The files that an OBJ or a PLY keeps beside it.

use std::path::Path;

use selvedge_imaging::Texture;

use super::words::one_word;
use crate::{Cause, FormatError, write_whole};

/// Puts `content` beside `main` and returns its name. A file that is already there is used if it is the same, and is
/// never replaced: it may belong to an original.
pub(super) fn write_beside(main: &Path, extension: &str, content: &[u8]) -> Result<String, FormatError> {
    let stem = one_word(&main.file_stem().unwrap_or_default().to_string_lossy());
    let stem = stem.trim_start_matches(['.', '-']);
    let mut number = 1;
    loop {
        let name = if number == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{number}.{extension}") };
        let path = main.with_file_name(&name);
        let Ok(there) = path.symlink_metadata() else {
            return write_whole(&path, |file| Ok(file.write_all(content)?)).map(|()| name);
        };
        let may_be_same = there.is_file() && there.len() == content.len() as u64;
        if may_be_same && std::fs::read(&path).is_ok_and(|bytes| bytes == content) {
            return Ok(name);
        }
        number += 1;
    }
}

pub(super) fn write_texture(main: &Path, texture: &Texture) -> Result<String, FormatError> {
    let not_a_picture = |_| Cause::damaged(format!("the texture \"{}\" is not a picture", texture.name)).in_file(main);
    let format = image::guess_format(&texture.encoded).map_err(not_a_picture)?;
    // Not plain `.png`, which a picture exported under the same name would replace.
    write_beside(main, &format!("texture.{}", format.extensions_str()[0]), &texture.encoded)
}
