//! Scans: meshes and clouds with their colours and textures, as OBJ, PLY, STL and glTF.

mod budget;
mod bundle;
mod draft;
mod gltf;
pub(crate) mod neighbourhood;
mod node;
mod obj;
mod ply;
mod polygon;
mod repair;
pub mod show;
mod side_file;
mod stl;
#[cfg(test)]
mod tests;
mod words;

use std::path::Path;

use selvedge_geometry::Unit;
use selvedge_imaging::Scan;

pub use budget::{Budget, BudgetError, fit_budget};
pub use bundle::Bundle;
use bundle::Reader;
pub use node::Node;
use side_file::SideFiles;

use crate::{Cause, FormatError, extension_of};

/// What is read and written, in lower case.
pub const EXTENSIONS: [&str; 5] = ["obj", "ply", "stl", "glb", "gltf"];
/// The most triangles, and the most vertices, that one scan may have.
pub const MAX_ELEMENTS: usize = 50_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    /// Its vertices and triangles are in the file's order.
    pub scan: Scan,
    /// Only where the file says. glTF is always in metres.
    pub unit: Option<Unit>,
    /// What was missing or had to be mended, in words for the user.
    pub warnings: Vec<String>,
}

/// Reads a scan, and gathers the files that it is made of.
pub fn load(path: &Path) -> Result<(Loaded, Bundle), FormatError> {
    let attempt = || {
        let mut reader = Reader::on_disk(path)?;
        Ok((read(&mut reader)?, reader.bundle))
    };
    attempt().map_err(|cause: Cause| cause.in_file(path))
}

/// Reads again what [`load`] gathered, with the same result and without touching the disk.
pub fn parse(bundle: &Bundle) -> Result<Loaded, Cause> {
    read(&mut Reader::of(bundle))
}

fn read(reader: &mut Reader) -> Result<Loaded, Cause> {
    let bytes = reader.main()?;
    let (mut scan, unit) = match extension_of(&reader.bundle.main).as_str() {
        "obj" => obj::read(&bytes, reader)?,
        "ply" => ply::read(&bytes, reader)?,
        "stl" => stl::read(&bytes)?,
        "glb" | "gltf" => gltf::read(&bytes, reader)?,
        other => return Err(unknown_kind(other)),
    };
    let mut warnings = std::mem::take(&mut reader.warnings);
    repair::repair(&mut scan.mesh, &mut warnings)?;
    Ok(Loaded { scan, unit, warnings })
}

/// Writes the nodes, each where its placement puts it, in the format that the extension names.
///
/// OBJ and PLY keep their textures in files beside `path`, under names that nothing else has.
pub fn write(path: &Path, nodes: &[Node]) -> Result<(), FormatError> {
    write_with_comments(path, nodes, &[])
}

/// OBJ and PLY begin with the comments, each a single line, and a binary STL has as many as fit in its title. One such
/// as "Units: mm" is read back as their unit.
pub fn write_with_comments(path: &Path, nodes: &[Node], comments: &[String]) -> Result<(), FormatError> {
    node::check(nodes).map_err(|cause| cause.in_file(path))?;
    match extension_of(path).as_str() {
        "obj" => SideFiles::of(path, |beside| obj::write(path, nodes, comments, beside)),
        "ply" => SideFiles::of(path, |beside| ply::write(path, nodes, comments, beside)),
        "stl" => stl::write(path, nodes, comments),
        "glb" | "gltf" => show::Show::of(nodes).write(path),
        other => Err(unknown_kind(other).in_file(path)),
    }
}

fn unknown_kind(extension: &str) -> Cause {
    match extension {
        "splat" | "ksplat" | "spz" | "sog" => splat(),
        _ => Cause::unsupported("a scan must be an OBJ, PLY, STL, GLB or glTF file"),
    }
}

fn splat() -> Cause {
    Cause::unsupported("this is a Gaussian splat, which has no surface to measure: export a mesh of the same capture")
}

fn cut_short() -> Cause {
    Cause::damaged("the file is cut short: it holds less than it promises")
}

fn within_limit(count: usize, things: &str) -> Result<(), Cause> {
    if count > MAX_ELEMENTS {
        let limit = MAX_ELEMENTS / 1_000_000;
        return Err(Cause::unsupported(format!("it has {count} {things}, and the limit is {limit} million")));
    }
    Ok(())
}
