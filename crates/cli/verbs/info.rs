use std::path::PathBuf;

use anyhow::Result;
use selvedge_formats::light_positions::{Light, LightSet};
use selvedge_formats::{envi, photo};
use selvedge_geometry::Unit;
use selvedge_imaging::Scan;
use selvedge_pattern::Draft;
use selvedge_project::Project;
use selvedge_project::records::{Capture, Fragment, Reconstruction};
use selvedge_workflow::describe::{self, Description};
use selvedge_workflow::{input, outfit, scale, wording};
use serde_json::{Value, json};

use crate::arguments::Common;
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Info {
    /// Files, folders, projects, or the names of templates
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
}

impl Info {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut run = Run::begin(common, &[], &[], &[])?;
        let (mut report, mut items) = (Report::default(), Vec::new());
        for argument in self.inputs {
            if let Some(draft) = outfit::template(&argument) {
                report.row(input::name_of(&argument), "");
                items.push(named(&argument, pattern(&mut report, &draft)));
                continue;
            }
            for input in input::expand(&[argument])? {
                match run.work(|work| describe::describe(work, &input.path, input.kind, common.unit)) {
                    Ok(description) => {
                        report.row(input.path.display().to_string(), "");
                        items.push(named(&input.path, item(&mut report, common, description)));
                    }
                    Err(error) if input.is_found => run.leave_out(error),
                    Err(error) => return Err(error),
                }
            }
        }
        report.field("items", items);
        Ok(run.report(report))
    }
}

fn named(path: &std::path::Path, mut item: Value) -> Value {
    item["name"] = input::stem_of(path).into();
    item
}

fn item(report: &mut Report, common: &Common, description: Description) -> Value {
    match description {
        Description::Scan(loaded, unit) => scan(report, &loaded, common.unit.or(unit)),
        Description::Photograph(photograph) => {
            let (width, height, bits) = (photograph.width, photograph.height, photograph.bits_per_channel);
            let size_cm = common.px_per_cm.map(|px_per_cm| [width, height].map(|side| f64::from(side) / px_per_cm));
            report.row("  photograph", format!("{width} × {height} pixels, {bits} bits a channel"));
            report.row(
                "  size",
                size_cm.map_or("unknown".to_owned(), |sides| wording::size_cm(sides.map(|cm| cm / 100.0))),
            );
            json!({ "kind": "photo", "width": width, "height": height, "bits_per_channel": bits, "size_cm": size_cm })
        }
        Description::Lights(set, first) => lights(report, &set, &first),
        Description::Cube(files) => cube(report, &files),
        Description::Pattern(draft) => pattern(report, &draft),
        Description::Study(study) => {
            report.row(
                "  study",
                format!("{}, with {}", study.goal.name, wording::count(study.alternatives.len(), "alternative")),
            );
            json!({ "kind": "study", "goal": study.goal.name, "alternatives": study.alternatives })
        }
        Description::List(list) => {
            report.row(
                "  list",
                format!("{}, under {}", wording::count(list.rows.len(), "row"), list.headings.join("; ")),
            );
            json!({ "kind": "list", "headings": list.headings, "rows": list.rows.len() })
        }
        Description::Project(opened) => project(report, &opened),
    }
}

fn scan(report: &mut Report, scan: &Scan, unit: Option<Unit>) -> Value {
    let (vertices, triangles) = (scan.mesh.positions.len(), scan.mesh.triangles.len());
    let (textured, vertex_colours) = (scan.is_textured(), !scan.mesh.colours.is_empty());
    let bounds: [[f64; 3]; 2] =
        scan.mesh.bounds().map_or_else(Default::default, |bounds| [bounds.min.into(), bounds.max.into()]);
    let colour = match (textured, vertex_colours) {
        (true, _) => "textured",
        (false, true) => "coloured",
        (false, false) => "no colour",
    };
    let (kind, count) = if triangles == 0 {
        ("points", wording::count(vertices, "point"))
    } else {
        ("mesh", wording::count(triangles, "triangle"))
    };
    report.row(format!("  {kind}"), format!("{count}, {colour}"));
    let sides = [0, 1, 2].map(|axis| bounds[1][axis] - bounds[0][axis]);
    let size_in = |unit: Unit| wording::size_cm(sides.map(|side| side * unit.metres()));
    let likeliest = scale::likeliest_for(sides.into_iter().fold(0.0, f64::max));
    let guess = || format!("unknown; the likeliest unit is {likeliest}, which would make it {}", size_in(likeliest));
    report.row("  size", unit.map_or_else(guess, size_in));
    json!({
        "kind": kind, "triangles": triangles, "vertices": vertices, "bounds": bounds, "textured": textured,
        "vertex_colours": vertex_colours, "unit": unit.map(Unit::symbol), "likeliest_unit": unit.unwrap_or(likeliest).symbol(),
        "size_cm": unit.map(|unit| sides.map(|side| side * unit.metres() * 100.0)),
    })
}

fn lights(report: &mut Report, set: &LightSet, first: &photo::Description) -> Value {
    let elevations = set.photographs.iter().map(|(light, _)| light.direction.z.clamp(0.0, 1.0).asin().to_degrees());
    let (lowest, highest) = (elevations.clone().fold(90.0, f64::min), elevations.fold(0.0, f64::max));
    let (count, photo::Description { width, height, bits_per_channel }) = (set.photographs.len(), *first);
    report.row("  RTI set", format!("{} of {width} × {height} pixels", wording::count(count, "photograph")));
    report.row("  lights", format!("from {lowest:.0}° to {highest:.0}° above the table"));
    let light = |(light, file): &(Light, PathBuf)| json!({ "file": input::name_of(file), "direction": <[f64; 3]>::from(light.direction) });
    let lights: Vec<_> = set.photographs.iter().map(light).collect();
    json!({ "kind": "rti", "width": width, "height": height, "bits_per_channel": bits_per_channel, "lights": lights })
}

fn cube(report: &mut Report, files: &envi::Files) -> Value {
    let envi::Header { samples, lines, bands, interleave, data_type, ref wavelengths_nm, ref is_good, .. } =
        files.header;
    let (bad, places) = (is_good.iter().filter(|&&is_good| !is_good).count(), files.header.plan().places);
    let interleave = format!("{interleave:?}").to_lowercase();
    let range = wavelengths_nm.as_ref().and(places.first().zip(places.last()));
    report.row("  cube", format!("{samples} × {lines} pixels, {}, {interleave}", wording::count(bands, "band")));
    report.row(
        "  wavelengths",
        range.map_or("unknown".to_owned(), |(first, last)| format!("{first:.0} to {last:.0} nm")),
    );
    if bad > 0 {
        report.row("  bad bands", bad.to_string());
    }
    json!({
        "kind": "cube", "width": samples, "height": lines, "bands": bands, "bad_bands": bad, "interleave": interleave,
        "data_type": data_type, "wavelength_range_nm": range,
    })
}

fn pattern(report: &mut Report, draft: &Draft) -> Value {
    let pattern = draft.pattern();
    report.row(
        "  pattern",
        format!("{}, {}", wording::count(pattern.pieces.len(), "piece"), wording::count(pattern.seams.len(), "seam")),
    );
    let (mut pieces, mut dimensions) = (Vec::new(), Vec::new());
    for piece in &pattern.pieces {
        report.row(format!("    {}", piece.name), format!("{} cm²", wording::figure(piece.area() * 1e4)));
        pieces.push(
            json!({ "name": piece.name, "area_cm2": piece.area() * 1e4, "standing": piece.evidence.standing.word() }),
        );
    }
    for dimension in draft.dimensions() {
        let (unit, source) = (outfit::unit_of(draft, dimension), dimension.evidence().source);
        let standing = if dimension.is_published() { "published" } else { "conjectured" };
        report
            .row(format!("  {}", dimension.name), format!("{} {unit} ({standing})", wording::figure(dimension.value)));
        dimensions.push(json!({ "name": dimension.name, "value": dimension.value, "unit": unit, "published": dimension.is_published(), "source": source }));
    }
    json!({ "kind": "pattern", "pieces": pieces, "seams": pattern.seams.len(), "dimensions": dimensions })
}

fn project(report: &mut Report, project: &Project) -> Value {
    let snapshot = project.snapshot();
    let fragment = |(id, fragment): (_, &Fragment)| {
        let captures = snapshot
            .all::<Capture>()
            .filter(|(_, capture)| capture.fragment == id)
            .map(|(_, capture)| capture.name.as_str());
        json!({ "name": fragment.name, "captures": captures.collect::<Vec<_>>() })
    };
    let fragments: Vec<_> = snapshot.all().map(fragment).collect();
    let rivals: Vec<_> = snapshot.all::<Reconstruction>().map(|(_, rival)| rival.name.as_str()).collect();
    report.row(
        "  project",
        format!("format {}, {} in its journal", project.format(), wording::count(project.journal().len(), "step")),
    );
    report.row(
        "  fragments",
        format!("{}, with {}", fragments.len(), wording::count(snapshot.all::<Capture>().count(), "capture")),
    );
    report.row("  reconstructions", if rivals.is_empty() { "none".to_owned() } else { rivals.join("; ") });
    let entry = |entry: &selvedge_project::Entry| {
        let action = match entry.action {
            selvedge_project::Action::Edit => "edit",
            selvedge_project::Action::Undo(_) => "undo",
            selvedge_project::Action::Redo(_) => "redo",
        };
        json!({ "time": entry.time.to_string(), "author": entry.author, "action": action, "summary": entry.summary, "note": entry.note, "settings": entry.settings })
    };
    let journal: Vec<_> = project.journal().iter().map(entry).collect();
    json!({ "kind": "project", "format": project.format(), "fragments": fragments, "reconstructions": rivals, "journal": journal })
}
