//! The files that make up one scan, and how a reader asks for them.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use selvedge_imaging::Texture;
use selvedge_imaging::codec::open_decoder;

use super::neighbourhood::{Neighbourhood, steps};
use crate::{Cause, extension_of};

/// More than the largest scan within the limits needs, even as text.
const MAX_FILE_GB: u64 = 12;
const PART_BYTES: usize = 1 << 22;

/// A scan's original files, unchanged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    /// The key, in `files`, of the file that was opened.
    pub main: String,
    /// By the name under which each is cited, made into a relative path that never leads upwards.
    pub files: BTreeMap<String, Arc<[u8]>>,
}

/// The only kinds of file that a scan may cite.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Picture,
    Materials,
    Buffer,
}

impl Kind {
    fn admits(self, name: &Path) -> bool {
        let extensions: &[&str] = match self {
            Self::Picture => &crate::photo::EXTENSIONS,
            Self::Materials => &["mtl"],
            Self::Buffer => &["bin", "glbin", "glbuf"],
        };
        extensions.contains(&extension_of(name).as_str())
    }
}

/// Hands a format's reader the files that it cites, and keeps its warnings.
pub(super) struct Reader {
    pub bundle: Bundle,
    pub warnings: Vec<String>,
    disk: Option<Neighbourhood>,
}

impl Reader {
    pub fn on_disk(path: &Path) -> Result<Self, Cause> {
        let main = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let files = BTreeMap::from([(main.clone(), read_shared(path)?)]);
        Ok(Self { bundle: Bundle { main, files }, warnings: Vec::new(), disk: Some(Neighbourhood::of(path)?) })
    }

    pub fn of(bundle: &Bundle) -> Self {
        Self { bundle: bundle.clone(), warnings: Vec::new(), disk: None }
    }

    pub fn main(&self) -> Result<Arc<[u8]>, Cause> {
        self.bundle.files.get(&self.bundle.main).filter(|bytes| !bytes.is_empty()).cloned().ok_or(Cause::Empty)
    }

    /// The main file's name without its extension.
    pub fn stem(&self) -> &str {
        self.bundle.main.rsplit_once('.').map_or(&self.bundle.main, |(stem, _)| stem)
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn fetch(&mut self, cited: &str, kind: Kind) -> Option<Arc<[u8]>> {
        let key = steps(cited).map(|step| if step == ".." { "__" } else { step.trim_end_matches(':') });
        let key = key.collect::<Vec<_>>().join("/");
        if !kind.admits(Path::new(&key)) {
            return None;
        }
        if !self.bundle.files.contains_key(&key) {
            let bytes = read_shared(&self.disk.as_mut()?.find(cited).filter(|found| kind.admits(found))?).ok()?;
            if matches!(kind, Kind::Picture) && !is_picture(&bytes) {
                return None;
            }
            self.bundle.files.insert(key.clone(), bytes);
        }
        self.bundle.files.get(&key).cloned()
    }

    /// Warns when there is none.
    pub fn texture(&mut self, cited: &str) -> Option<Texture> {
        let name = steps(cited).last().unwrap_or_default().to_owned();
        let texture = self.fetch(cited, Kind::Picture).map(|encoded| Texture { name, encoded });
        if texture.is_none() {
            self.warn(format!(
                "the texture \"{cited}\" is missing, or is not a JPEG, PNG, TIFF or WebP picture: put it beside the scan"
            ));
        }
        texture
    }
}

pub(super) fn is_picture(bytes: &[u8]) -> bool {
    open_decoder(bytes).is_ok()
}

/// Reads straight into shared memory, since a copy would double what a large scan needs.
fn read_shared(path: &Path) -> Result<Arc<[u8]>, Cause> {
    let about = std::fs::metadata(path)?;
    if !about.is_file() {
        return Err(Cause::unsupported("it is not a file"));
    }
    if about.len() > MAX_FILE_GB << 30 {
        return Err(Cause::unsupported(format!("it is larger than the limit of {MAX_FILE_GB} GB")));
    }
    let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, about.len() as usize).collect();
    Arc::make_mut(&mut bytes).par_chunks_mut(PART_BYTES).enumerate().try_for_each(|(index, part)| {
        let mut file = std::fs::File::open(path)?;
        file.seek(SeekFrom::Start((index * PART_BYTES) as u64))?;
        file.read_exact(part)
    })?;
    Ok(bytes)
}
