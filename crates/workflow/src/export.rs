//! Writing files. The extension chooses the format, and the format chooses what it can take of the contents.

use std::collections::BTreeSet;
use std::path::Path;

use selvedge_formats::pattern::{Paper, WriteOptions};
use selvedge_formats::{self as formats, extension_of};
use selvedge_imaging::collage;
use selvedge_pattern::Draft;
use selvedge_project::records::{Capture, Flattening, Original, Outfit, Reconstruction, Support, Underlay};
use selvedge_project::{Digest, Entry, Id, Snapshot};

use crate::catalogue::Catalogue;
use crate::error::About;
use crate::exhibit::{self, Contents, Disclosure, Preset, Staging, Units};
use crate::flat::Recipe;
use crate::{Result, Work, WorkError, captures, dossier, drape, evaluate, flatten, input, outfit, still, table};

const STILL_HEIGHT: u32 = 1400;

#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    pub staging: Staging,
    /// Beside a glTF file with variants, a plain one is written for each.
    pub has_file_for_each_variant: bool,
    /// A PDF is cut into A4 sheets.
    pub is_tiled: bool,
    pub disclosure: Disclosure,
    /// The record of decisions, for a dossier.
    pub journal: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Scene,
    Picture,
    Pattern,
    Table,
    Dossier,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match extension_of(path).as_str() {
            "glb" | "gltf" | "obj" | "ply" | "stl" => Ok(Self::Scene),
            "png" | "tif" | "tiff" => Ok(Self::Picture),
            "svg" | "dxf" | "pdf" | "json" => Ok(Self::Pattern),
            "csv" => Ok(Self::Table),
            "html" | "htm" => Ok(Self::Dossier),
            _ => Err(WorkError::about(
                path.display(),
                "the extension must be one of .selvedge, .glb, .gltf, .obj, .ply, .stl, .png, .tif, .svg, .dxf, .pdf, .json, .csv and .html",
            )),
        }
    }
}

pub fn export(work: &Work, path: &Path, contents: &Contents, options: &ExportOptions) -> Result<()> {
    let format = Format::of(path)?;
    spare_originals(&work.snapshot, path)?;
    work.progress.report("Writing", 0.0)?;
    if let Some(rival) = contents.reconstruction.filter(|_| format != Format::Table) {
        for garment in &outfit::of(&work.snapshot, rival)?.1.garments {
            garment.doubts.iter().for_each(|doubt| work.warn(&garment.name, doubt));
        }
    }
    match format {
        Format::Scene => write_scene(work, path, contents, options),
        Format::Dossier => dossier::write(work, path, &options.journal, options.disclosure),
        _ if let Some(which) = contents.table => table::export::write(work, path, which),
        Format::Picture => write_picture(work, path, contents, options),
        Format::Pattern => write_pattern(work, path, contents, options),
        Format::Table if !contents.is_of_evaluation => {
            let fragments: BTreeSet<_> =
                contents.captures.iter().filter_map(|&id| Some(work.snapshot.get(id)?.fragment)).collect();
            Ok(formats::list::write(
                path,
                &Catalogue::of(&work.snapshot).list(|row| fragments.contains(&row.fragment)),
            )?)
        }
        Format::Table => {
            Ok(formats::study::write_evaluation(path, &evaluate::evaluate(&work.snapshot).about(path.display())?)?)
        }
    }
}

/// For the web, unless another preset is asked for. `viewer` is a copy of model-viewer's script, to go into the page.
pub fn web_page(
    work: &Work,
    path: &Path,
    contents: &Contents,
    options: &ExportOptions,
    viewer: Option<&Path>,
) -> Result<()> {
    spare_originals(&work.snapshot, path)?;
    let staging = Staging { preset: options.staging.preset.or(Some(Preset::Web)), ..options.staging };
    let show = exhibit::show(work, contents, &staging, options.disclosure)?;
    work.progress.report("Writing", 0.8)?;
    Ok(formats::web_page::write(path, &show, viewer)?)
}

/// Refuses to replace a file that came into the project, such as the texture beside a scan.
pub fn spare_originals(snapshot: &Snapshot, path: &Path) -> Result<()> {
    let of_outfit = |outfit: &'_ Outfit| -> Vec<Original> {
        let body = if let Support::Body { original, .. } = &outfit.support { Some(original.clone()) } else { None };
        outfit.garments.iter().filter_map(|garment| garment.original.clone()).chain(body).collect()
    };
    let of_captures = snapshot.all::<Capture>().map(|(_, capture)| capture.source.original.clone());
    let files = of_captures
        .chain(evaluate::prototype::of(snapshot).picture.map(|picture| picture.original))
        .chain(snapshot.all::<Underlay>().map(|(_, underlay)| underlay.original.clone()))
        .chain(snapshot.all::<Outfit>().flat_map(|(_, outfit)| of_outfit(outfit)))
        .flat_map(|original| original.files);
    let name = input::name_of(path).to_lowercase();
    let namesakes: Vec<_> = files
        .filter(|(cited, _)| cited.to_lowercase().rsplit('/').next() == Some(&name))
        .map(|(_, digest)| digest)
        .collect();
    if !namesakes.is_empty() && std::fs::read(path).is_ok_and(|bytes| namesakes.contains(&Digest::of(&bytes))) {
        return Err(WorkError::about(path.display(), "it is one of the input files, and an output never replaces one"));
    }
    Ok(())
}

fn write_scene(work: &Work, path: &Path, contents: &Contents, options: &ExportOptions) -> Result<()> {
    let extension = extension_of(path);
    if let Some(rival) = contents.reconstruction.filter(|_| contents.captures.is_empty()) {
        let stored = drape::required(work, rival)?;
        // One variant is asked for by its colours, which the drape's own OBJ has not.
        if extension == "obj" && options.staging.variant.is_none() {
            if options.staging.limits().max_triangles.is_some() {
                work.warn(path.display(), "a drape as OBJ keeps every triangle, each with its place on the pattern");
            }
            return drape::write_obj(work, stored, path, drape::Moment::Hanging);
        }
    }
    if extension.starts_with("gl") {
        return write_gltf(work, path, contents, options);
    }
    let nodes = exhibit::nodes(work, contents, &options.staging, Units::Own)?;
    work.progress.report("Writing", 0.8)?;
    let marks =
        exhibit::MARKS.into_iter().filter(|mark| nodes.iter().any(|node| node.name.contains(&format!("({mark})"))));
    let unit = exhibit::unit_of(work, contents, Units::Own).map(|unit| format!("Units: {unit}"));
    let comments: Vec<_> = unit.into_iter().chain(marks.map(|mark| format!("Marked: {mark}"))).collect();
    Ok(formats::scan::write_with_comments(path, &nodes, &comments)?)
}

fn write_gltf(work: &Work, path: &Path, contents: &Contents, options: &ExportOptions) -> Result<()> {
    let show = exhibit::show(work, contents, &options.staging, options.disclosure)?;
    work.progress.report("Writing", 0.8)?;
    show.write(path)?;
    if options.has_file_for_each_variant && show.variants.is_empty() {
        work.warn(path.display(), "only a draped garment has variants, so this is the one file");
    }
    for (index, variant) in show.variants.iter().enumerate().filter(|_| options.has_file_for_each_variant) {
        let (ending, mut plain) = (variant.name.to_lowercase().replace(' ', "-"), show.clone());
        let own = path.with_file_name(format!("{}-{ending}.{}", input::stem_of(path), extension_of(path)));
        spare_originals(&work.snapshot, &own)?;
        plain.keep_only(index);
        plain.write(&own)?;
    }
    Ok(())
}

/// The one scan that the contents show flat, if that is what they are.
fn lone_flattening<'a>(work: &'a Work, contents: &Contents) -> Option<&'a Flattening> {
    let [id] = contents.captures[..] else { return None };
    let (_, flattening) = flatten::of(&work.snapshot, id).filter(|_| contents.reconstruction.is_none())?;
    if let Some(capture) = work.snapshot.get(id).filter(|capture| capture.source != flattening.made_from) {
        work.warn(&capture.name, "the scan has changed since it was laid flat");
    }
    Some(flattening)
}

fn write_picture(work: &Work, path: &Path, contents: &Contents, options: &ExportOptions) -> Result<()> {
    let drawn = match (contents.reconstruction, lone_flattening(work, contents), &contents.captures[..]) {
        (Some(rival), ..) => return write_views(work, path, contents, options, rival),
        (_, Some(flattening), _) => {
            let (picture, pixels_per_metre) = flatten::picture(work, flattening)?;
            return Ok(formats::photo::write_at_scale(path, &picture, pixels_per_metre)?);
        }
        (_, _, &[id]) if captures::is_scan(work.get(id)?) => {
            still::of_capture(work, &work.get(id)?.source, STILL_HEIGHT)?
        }
        (_, _, &[id]) => {
            let capture = work.get(id)?;
            let cautions: Vec<_> = crate::derived::cautions(&capture.source).collect();
            cautions.iter().for_each(|caution| work.warn(path.display(), caution));
            let (picture, mask) = Recipe::of_photograph(&capture.source).trimmed(work)?;
            let (picture, scale) = (still::with_alpha(&picture, &mask, 0), crate::scale::metres_per_unit(capture));
            return Ok(formats::photo::write_described(path, &picture, scale.map(f64::recip), &cautions.join("; "))?);
        }
        _ => {
            return Err(WorkError::about(
                path.display(),
                "a picture shows one capture or one draped garment; choose one",
            ));
        }
    };
    let (picture, mask) = collage::parted(drawn);
    Ok(formats::photo::write(path, &picture, Some(&mask))?)
}

/// A picture has no room for a label or a key, so its file's description holds them.
fn write_views(
    work: &Work,
    path: &Path,
    contents: &Contents,
    options: &ExportOptions,
    rival: Id<Reconstruction>,
) -> Result<()> {
    let mark = drape::mark_of(work, drape::required(work, rival)?);
    mark.into_iter().for_each(|mark| work.warn(path.display(), format!("the drape in it is marked \"{mark}\"")));
    let directions = [still::FRONT, still::SIDE, still::BACK];
    let views = still::of_garment(work, contents, options.staging.variant, &directions, STILL_HEIGHT)?;
    let label = exhibit::label(&work.snapshot, None);
    let mut lines =
        vec![format!("{}: a reconstruction, drawn by Selvedge.", work.get(rival)?.name), views.variant.caption];
    lines.extend(
        views.variant.legend.iter().map(|key| format!("{}: {}.", evaluate::words::hex(key.colour), key.meaning)),
    );
    lines.extend(mark.map(|mark| format!("The drape is {mark}.")));
    let rights = [("Credit", label.credit), ("Licence", label.licence)].into_iter();
    lines.extend(rights.filter(|(_, text)| !text.is_empty()).map(|(heading, text)| format!("{heading}: {text}.")));
    Ok(formats::photo::write_described(path, &views.picture, Some(views.pixels_per_metre), &lines.join(" "))?)
}

fn write_pattern(work: &Work, path: &Path, contents: &Contents, options: &ExportOptions) -> Result<()> {
    let draft = match (contents.reconstruction, lone_flattening(work, contents)) {
        (Some(rival), _) => outfit::whole_draft(work, rival)?,
        (_, Some(flattening)) => Draft::of(&flatten::as_pattern(work, flattening)?).about(path.display())?,
        _ => {
            return Err(WorkError::about(
                path.display(),
                "this format holds a pattern, or the outline of one flattened scan, and there is neither",
            ));
        }
    };
    let paper = if options.is_tiled { Paper::A4 } else { Paper::Whole };
    Ok(formats::pattern::write(path, &draft, &WriteOptions { paper })?)
}
