//! What a file holds, found without bringing it into a project.

use std::path::Path;

use selvedge_formats::light_positions::{self, LightSet};
use selvedge_formats::{self as formats, envi, read_whole};
use selvedge_geometry::Unit;
use selvedge_imaging::Scan;
use selvedge_pattern::Draft;
use selvedge_project::Project;

use crate::error::About;
use crate::input::{self, Kind};
use crate::{Result, Work, WorkError, outfit, scan};

pub enum Description {
    /// The unit is the one that the file states.
    Scan(Box<Scan>, Option<Unit>),
    Photograph(formats::photo::Description),
    Lights(LightSet, formats::photo::Description),
    Cube(Box<envi::Files>),
    Pattern(Box<Draft>),
    Study(Box<selvedge_ahp::Study>),
    List(formats::list::List),
    Project(Box<Project>),
}

pub fn describe(work: &Work, path: &Path, kind: Kind, unit: Option<Unit>) -> Result<Description> {
    let name = input::name_of(path);
    match kind {
        Kind::Scan | Kind::Other => {
            let (loaded, _) = scan::load(work, path)?;
            Ok(Description::Scan(loaded.scan.into(), loaded.unit))
        }
        Kind::Photograph => {
            Ok(Description::Photograph(formats::photo::describe(&read_whole(path)?).about(path.display())?))
        }
        Kind::Lights => {
            let set = light_positions::load(path)?;
            set.warnings.iter().for_each(|warning| work.warn(path.display(), warning));
            let (_, first) =
                set.photographs.first().ok_or_else(|| WorkError::about(path.display(), "it has no lights"))?;
            let first = formats::photo::describe(&read_whole(first)?).about(first.display())?;
            Ok(Description::Lights(set, first))
        }
        Kind::Cube => {
            let files = envi::Files::of(path)?;
            files.header.warnings.iter().for_each(|warning| work.warn(path.display(), warning));
            Ok(Description::Cube(files.into()))
        }
        Kind::Table if let Some(list) = input::as_list(path)? => Ok(Description::List(list)),
        Kind::Drawing | Kind::Table => {
            let bytes = read_whole(path)?;
            if kind == Kind::Table || formats::study::is_study(&bytes) {
                return Ok(Description::Study(formats::study::parse(&name, &bytes).about(path.display())?.into()));
            }
            Ok(Description::Pattern(outfit::parse(work, path, &bytes, unit)?.0.into()))
        }
        Kind::Project => {
            Project::scratch(path).map(|project| Description::Project(project.into())).map_err(WorkError::from)
        }
    }
}
