//! What a file holds, found without bringing it into a project.

use std::path::Path;

use selvedge_formats::{self as formats, read_whole};
use selvedge_geometry::Unit;
use selvedge_pattern::Draft;
use selvedge_project::Project;
use selvedge_project::records::Medium;

use crate::error::About;
use crate::input::{self, Kind};
use crate::{Result, Work, WorkError, scan};

pub enum Description {
    /// The unit is the one that the file states.
    Scan(Medium, Option<Unit>),
    Photograph(formats::photo::Description),
    Pattern(Box<Draft>),
    Study(Box<selvedge_ahp::Study>),
    Project(Box<Project>),
}

pub fn describe(work: &Work, path: &Path, kind: Kind, unit: Option<Unit>) -> Result<Description> {
    let name = input::name_of(path);
    let warn = |warnings: Vec<String>| warnings.iter().for_each(|warning| work.warn(path.display(), warning));
    match kind {
        Kind::Scan | Kind::Other => {
            let (loaded, _) = formats::scan::load(path)?;
            warn(loaded.warnings);
            Ok(Description::Scan(scan::medium_of(&loaded.scan), loaded.unit))
        }
        Kind::Photograph => {
            Ok(Description::Photograph(formats::photo::describe(&read_whole(path)?).about(path.display())?))
        }
        Kind::Drawing | Kind::Table => {
            let bytes = read_whole(path)?;
            if kind == Kind::Table || formats::study::is_study(&bytes) {
                return Ok(Description::Study(formats::study::parse(&name, &bytes).about(path.display())?.into()));
            }
            let (draft, warnings) = formats::pattern::parse_with_unit(&name, &bytes, unit).about(path.display())?;
            warn(warnings);
            Ok(Description::Pattern(draft.into()))
        }
        Kind::Project => {
            Project::scratch(path).map(|project| Description::Project(project.into())).map_err(WorkError::from)
        }
    }
}
