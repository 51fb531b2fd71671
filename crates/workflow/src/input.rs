//! What the user names: files, folders and projects.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use selvedge_formats::list::List;
use selvedge_formats::{self as formats, envi, extension_of, light_positions};

use crate::error::About;
use crate::{Result, WorkError};

/// Far more than any find has. A folder with more was surely chosen by mistake.
const MOST_FILES: usize = 20_000;
pub const IMAGING: [&str; 2] = [light_positions::EXTENSION, envi::HEADER_EXTENSION];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Scan,
    /// A list of light positions, which brings its photographs.
    Lights,
    /// A hyperspectral cube's header, or its data.
    Cube,
    Photograph,
    /// A pattern, or an AHP study: both may be JSON.
    Drawing,
    /// A museum's list, or a comparison matrix.
    Table,
    Project,
    /// It is tried as a scan, whose reader knows most about files that look like scans and are not.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub path: PathBuf,
    pub kind: Kind,
    /// Found in a folder, and not named itself.
    pub is_found: bool,
}

impl Input {
    pub(crate) fn named(path: &Path) -> Self {
        // A cube's data often has no extension at all.
        let is_cube = || path.extension().is_none() && envi::header_of(path).is_some();
        let kind = kind_of(path).unwrap_or_else(|| if is_cube() { Kind::Cube } else { Kind::Other });
        Self { path: path.to_owned(), kind, is_found: false }
    }
}

pub fn capture_kinds() -> Vec<(&'static str, Vec<&'static str>)> {
    vec![(
        "Scans and photographs",
        [&formats::scan::EXTENSIONS[..], &formats::photo::EXTENSIONS[..], &IMAGING].concat(),
    )]
}

/// For a file dialog: names, with their extensions.
pub fn kinds() -> Vec<(&'static str, Vec<&'static str>)> {
    vec![
        ("Scans", formats::scan::EXTENSIONS.to_vec()),
        ("Photographs", formats::photo::EXTENSIONS.to_vec()),
        ("RTI light positions and ENVI cubes", IMAGING.to_vec()),
        ("Patterns", formats::pattern::EXTENSIONS.to_vec()),
        ("Lists and comparison matrices", formats::list::EXTENSIONS.to_vec()),
    ]
}

pub fn kind_of(path: &Path) -> Option<Kind> {
    match extension_of(path).as_str() {
        selvedge_project::EXTENSION => Some(Kind::Project),
        light_positions::EXTENSION => Some(Kind::Lights),
        extension if extension == envi::HEADER_EXTENSION || envi::DATA_EXTENSIONS.contains(&extension) => {
            Some(Kind::Cube)
        }
        extension if formats::scan::EXTENSIONS.contains(&extension) => Some(Kind::Scan),
        extension if formats::photo::EXTENSIONS.contains(&extension) => Some(Kind::Photograph),
        extension if formats::pattern::EXTENSIONS.contains(&extension) => Some(Kind::Drawing),
        extension if formats::list::EXTENSIONS.contains(&extension) => Some(Kind::Table),
        _ => None,
    }
}

/// `None` for a comparison matrix, whose first column repeats its headings.
pub(crate) fn as_list(path: &Path) -> Result<Option<List>> {
    let list = formats::list::read(path)?;
    let is_heading =
        |row: &&Vec<String>| list.headings[1..].iter().any(|heading| heading.eq_ignore_ascii_case(&row[0]));
    let is_matrix = 2 * list.rows.iter().filter(is_heading).count() > list.rows.len();
    Ok((!is_matrix).then_some(list))
}

pub fn is_project(path: &Path) -> bool {
    kind_of(path) == Some(Kind::Project) && !path.is_dir()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Folders give their scans, photographs, cubes and patterns, at any depth, in the order of their names.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        if std::fs::metadata(path).about(path.display())?.is_dir() {
            let before = inputs.len();
            search(path, &mut inputs)?;
            if inputs.len() == before {
                return Err(WorkError::about(path.display(), "the folder holds no scans, photographs or patterns"));
            }
        } else {
            inputs.push(Input::named(path));
        }
    }
    Ok(without_parts(inputs))
}

/// Those that lie in a folder itself, which [`expand`] passes over: an old export would overwrite what has been recorded.
pub(crate) fn lists_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let lists = paths.filter(|path| kind_of(path) == Some(Kind::Table) && !name_of(path).starts_with(['.', '~']));
    lists.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Takes out the photographs that a list of lights brings, and the files that a cube's header does.
fn without_parts(mut inputs: Vec<Input>) -> Vec<Input> {
    let of_kind = |kind| inputs.iter().filter(move |input| input.kind == kind).map(|input| &input.path);
    let lit = of_kind(Kind::Lights).filter_map(|list| light_positions::load(list).ok());
    let mut parts: BTreeSet<_> = lit.flat_map(|set| set.photographs).map(|(_, path)| path).collect();
    let is_list_in = |folder: &Path| of_kind(Kind::Lights).any(|list| list.starts_with(folder));
    let is_of_rti_builder = |folder: &Path| {
        light_positions::WORK_FOLDERS.contains(&name_of(folder).as_str()) && folder.parent().is_some_and(is_list_in)
    };
    let leftovers = of_kind(Kind::Photograph).filter(|path| path.ancestors().any(is_of_rti_builder));
    parts.extend(leftovers.filter_map(|path| path.canonicalize().ok()));
    let headers = of_kind(Kind::Cube).filter(|path| extension_of(path) == envi::HEADER_EXTENSION);
    for cube in headers.filter_map(|header| envi::Files::of(header).ok()) {
        let references = cube.references().into_iter().flatten().filter_map(|header| envi::Files::of(&header).ok());
        parts.extend(references.flat_map(|files| [files.header_path, files.data_path]).chain([cube.data_path.clone()]));
    }
    inputs.retain(|input| parts.is_empty() || !input.path.canonicalize().is_ok_and(|path| parts.contains(&path)));
    inputs
}

/// Hidden files are passed over, and so are links to folders, which could lead anywhere or round in a loop.
fn search(folder: &Path, inputs: &mut Vec<Input>) -> Result<()> {
    let mut entries =
        std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>).about(folder.display())?;
    entries.sort_by_cached_key(|entry| (natural_order(&entry.file_name().to_string_lossy()), entry.file_name()));
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            search(&path, inputs)?;
        } else if let Some(kind) = kind_of(&path).filter(|&kind| kind <= Kind::Drawing && path.is_file()) {
            let is_bare_data = kind == Kind::Cube && extension_of(&path) != envi::HEADER_EXTENSION;
            inputs.extend((!is_bare_data).then_some(Input { path, kind, is_found: true }));
        }
        if inputs.len() > MOST_FILES {
            return Err(WorkError::about(
                folder.display(),
                format!("more than {MOST_FILES} files were found; choose a smaller folder"),
            ));
        }
    }
    Ok(())
}

/// Puts "f2" before "F10".
pub(crate) fn natural_order(name: &str) -> String {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|first: char| first.is_ascii_digit()) { format!("{run:0>20}") } else { run })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_what_can_be_read_in_natural_order() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("trench")).unwrap();
        for name in ["F10.PLY", "f2.obj", "f2.mtl", "._f2.obj", "old.selvedge", "trench/f1.jpg"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let found = expand(&[folder.path().to_owned()]).unwrap();
        assert_eq!(found.iter().map(|input| name_of(&input.path)).collect::<Vec<_>>(), ["f2.obj", "F10.PLY", "f1.jpg"]);
    }
}
