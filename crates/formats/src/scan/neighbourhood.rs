//! Where the files that a scan cites may lie.
//!
//! Whatever is found ends up in projects and exports, so a scan reaches only its own folder, the folders below, and
//! a folder of textures next to its own. An absolute path counts for its last part alone, and a link for where it leads.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::caseless;

const TEXTURE_FOLDERS: [&str; 7] = ["textures", "texture", "tex", "images", "maps", "materials", "materials/textures"];

/// The parts of a path written on any system.
pub(crate) fn steps(cited: &str) -> impl Iterator<Item = &str> {
    cited.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."))
}

pub(crate) struct Neighbourhood {
    /// The scan's folder and, if the scan is a link, the folder of its target. Both are free of links.
    homes: [PathBuf; 2],
    /// Where else to look, below those folders or next to them.
    folders: &'static [&'static str],
    listings: HashMap<PathBuf, Vec<String>>,
}

impl Neighbourhood {
    pub fn of(scan: &Path) -> std::io::Result<Self> {
        Self::with_folders(scan, &TEXTURE_FOLDERS)
    }

    /// For any other file that cites files, with the folders that are usual for its kind.
    pub fn with_folders(scan: &Path, folders: &'static [&'static str]) -> std::io::Result<Self> {
        let folder = |file: PathBuf| file.parent().unwrap_or(&file).canonicalize();
        let homes = [folder(std::path::absolute(scan)?)?, folder(scan.canonicalize()?)?];
        Ok(Self { homes, folders, listings: HashMap::new() })
    }

    pub fn find(&mut self, cited: &str) -> Option<PathBuf> {
        let name = steps(cited).last()?;
        let is_absolute = cited.starts_with(['/', '\\']) || cited.contains(':');
        let usual = self.folders.iter().flat_map(|folder| ["", "../"].map(|up| format!("{up}{folder}/{name}")));
        let routes = (!is_absolute).then(|| cited.to_owned()).into_iter().chain([name.to_owned()]).chain(usual);
        for route in routes {
            for home in self.homes.clone() {
                if let Some(found) = self.follow(&home, &route).filter(|found| self.reaches(found)) {
                    return Some(found);
                }
            }
        }
        None
    }

    fn follow(&mut self, home: &Path, route: &str) -> Option<PathBuf> {
        let end = steps(route).try_fold(home.to_owned(), |folder, step| self.enter(folder, step))?;
        end.canonicalize().ok().filter(|end| end.is_file())
    }

    fn enter(&mut self, folder: PathBuf, step: &str) -> Option<PathBuf> {
        if folder.join(step).exists() {
            return Some(folder.join(step));
        }
        let listing = self.listings.entry(folder.clone()).or_insert_with(|| {
            let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
        });
        let spellings: Vec<_> = listing.iter().filter(|name| is_spelling_of(step, name)).collect();
        let is_one_name = spellings.array_windows().all(|[a, b]| caseless(a) == caseless(b));
        spellings.into_iter().min().filter(|_| is_one_name).map(|name| folder.join(name))
    }

    fn reaches(&self, file: &Path) -> bool {
        let below = |folder: &Path| {
            let route = file.strip_prefix(folder).ok()?.to_string_lossy().to_lowercase();
            let is_hidden = steps(&route).any(|step| step.starts_with('.'));
            (!is_hidden).then_some(route)
        };
        let is_for_textures = |route: String| steps(&route).next().is_some_and(|top| self.folders.contains(&top));
        self.homes
            .iter()
            .any(|home| below(home).is_some() || home.parent().and_then(below).is_some_and(is_for_textures))
    }
}

/// Letter case is ignored, and a letter that was lost to an old encoding stands for any accented one.
fn is_spelling_of(cited: &str, name: &str) -> bool {
    let (cited, name) = (caseless(cited), caseless(name));
    let agree = |(a, b): (char, char)| a == b || (a == char::REPLACEMENT_CHARACTER && !b.is_ascii());
    cited.chars().count() == name.chars().count() && cited.chars().zip(name.chars()).all(agree)
}
