//! The files that an OBJ or a PLY keeps beside it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use selvedge_imaging::Texture;

use super::words::one_word;
use crate::{Cause, FormatError, write_whole};

pub(super) struct SideFiles<'a> {
    main: &'a Path,
    /// For each extension, how many names have been tried.
    tried: HashMap<String, usize>,
    /// The files under those names, by extension and length.
    seen: HashMap<(String, u64), Vec<String>>,
    made: Vec<PathBuf>,
}

impl<'a> SideFiles<'a> {
    /// `write` puts the side files and then writes `main`. If it fails, those that it made are taken away again.
    pub fn of(main: &'a Path, write: impl FnOnce(&mut Self) -> Result<(), FormatError>) -> Result<(), FormatError> {
        let mut files = Self { main, tried: HashMap::new(), seen: HashMap::new(), made: Vec::new() };
        write(&mut files).inspect_err(|_| files.made.iter().for_each(|path| _ = std::fs::remove_file(path)))
    }

    /// Returns its name. A file that is already there is used if it is the same, and is never replaced: it may belong
    /// to an original.
    pub fn put(&mut self, extension: &str, content: &[u8]) -> Result<String, FormatError> {
        let (main, kind) = (self.main, (extension.to_owned(), content.len() as u64));
        let is_same = |name: &String| std::fs::read(main.with_file_name(name)).is_ok_and(|bytes| bytes == content);
        if let Some(name) = self.seen.get(&kind).into_iter().flatten().find(|name| is_same(name)) {
            return Ok(name.clone());
        }
        loop {
            let name = self.next_name(extension);
            let path = main.with_file_name(&name);
            match path.symlink_metadata() {
                Ok(there) if !there.is_file() => {}
                Ok(there) if there.len() == kind.1 && is_same(&name) => break Ok(self.noted(kind, name)),
                Ok(there) => drop(self.noted((extension.to_owned(), there.len()), name)),
                Err(_) => {
                    write_whole(&path, |file| Ok(file.write_all(content)?))?;
                    self.made.push(path);
                    break Ok(self.noted(kind, name));
                }
            }
        }
    }

    pub fn put_texture(&mut self, texture: &Texture) -> Result<String, FormatError> {
        let not_a_picture = |_| Cause::damaged(format!("the texture \"{}\" is not a picture", texture.name));
        let format = image::guess_format(&texture.encoded).map_err(|why| not_a_picture(why).in_file(self.main))?;
        // Not plain `.png`, which a picture exported under the same name would replace.
        self.put(&format!("texture.{}", format.extensions_str()[0]), &texture.encoded)
    }

    fn next_name(&mut self, extension: &str) -> String {
        let stem = one_word(self.main.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches(['.', '-']));
        match self.tried.entry(extension.to_owned()).and_modify(|count| *count += 1).or_insert(1) {
            1 => format!("{stem}.{extension}"),
            number => format!("{stem}-{number}.{extension}"),
        }
    }

    fn noted(&mut self, kind: (String, u64), name: String) -> String {
        self.seen.entry(kind).or_default().push(name.clone());
        name
    }
}
