//! Which files make up a cube.

use std::path::{Path, PathBuf};

use super::Header;
use crate::scan::neighbourhood::Neighbourhood;
use crate::{Cause, FormatError, extension_of, read_whole};

pub const HEADER_EXTENSION: &str = "hdr";
pub const DATA_EXTENSIONS: [&str; 7] = ["raw", "img", "dat", "bil", "bip", "bsq", "cube"];
/// The white reference and the dark: what Specim's cameras put before the cube's name, and what Headwall's call them.
const REFERENCES: [[&str; 2]; 2] = [["whiteref_", "whitereference"], ["darkref_", "darkreference"]];

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn beside(file: &Path, names: impl IntoIterator<Item = String>) -> Option<PathBuf> {
    let mut near = Neighbourhood::with_folders(file, &[]).ok()?;
    names.into_iter().find_map(|name| near.find(&name))
}

/// The file itself if it is a header, and otherwise the header beside it.
pub fn header_of(path: &Path) -> Option<PathBuf> {
    if extension_of(path) == HEADER_EXTENSION {
        return Some(path.to_owned());
    }
    let names = [path.with_added_extension(HEADER_EXTENSION), path.with_extension(HEADER_EXTENSION)];
    beside(path, names.map(|header| name_of(&header))).map(|found| path.with_file_name(name_of(&found)))
}

/// Whether it is, by its name, a camera's white or dark reference.
fn is_reference(path: &Path) -> bool {
    REFERENCES.as_flattened().iter().any(|start| name_of(path).to_lowercase().starts_with(start))
}

/// A header that has been read, and a data file that is of the size it gives.
pub struct Files {
    pub header: Header,
    pub header_path: PathBuf,
    pub data_path: PathBuf,
}

impl Files {
    /// `path` is either of the two.
    pub fn of(path: &Path) -> Result<Self, FormatError> {
        let no_header =
            || Cause::unsupported("it is taken for an ENVI cube's data, and no .hdr file of its name is beside it");
        let header_path = header_of(path).ok_or_else(|| no_header().in_file(path))?;
        let mut header = Header::parse(&read_whole(&header_path)?).map_err(|cause| cause.in_file(&header_path))?;
        let stem = name_of(&header_path.with_extension(""));
        let names = DATA_EXTENSIONS.iter().map(|extension| format!("{stem}.{extension}")).chain([stem.clone()]);
        let no_data = || Cause::damaged(format!("its data file, such as {stem}.raw or {stem}.img, is not beside it"));
        let data_path = if header_path == path { beside(path, names) } else { Some(path.to_owned()) };
        let data_path = data_path.ok_or_else(|| no_data().in_file(path))?;
        let length = std::fs::metadata(&data_path).map_err(Cause::from).map(|file| file.len());
        let spare = length.and_then(|length| header.spare_bytes(length)).map_err(|cause| cause.in_file(&data_path))?;
        header
            .warnings
            .extend((spare > 0).then(|| format!("its data file has {spare} bytes more than it accounts for")));
        Ok(Self { header, header_path, data_path })
    }

    /// The headers of the white reference and of the dark, where the camera left them beside the cube.
    pub fn references(&self) -> [Option<PathBuf>; 2] {
        let name = name_of(&self.header_path);
        REFERENCES.map(|[start, whole]| {
            let names = [format!("{start}{name}"), format!("{whole}.{HEADER_EXTENSION}")];
            beside(&self.header_path, names).filter(|_| !is_reference(&self.header_path))
        })
    }
}
