use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use selvedge_formats::{envi, extension_of};
use selvedge_project::Id;
use selvedge_project::records::{Capture, FibreLabel, Patch, StainRemoval};
use selvedge_workflow::spectra::{self, Marking, Study, View};
use selvedge_workflow::{Work, photograph, wording};
use serde_json::{Value, json};

use super::imaging::{self, chosen, fragment_name, pictures, so_many};
use crate::arguments::{Common, Outputs};
use crate::report::Report;

#[derive(clap::Args)]
#[command(
    after_help = "A .png or .tif after -o gets the cube in colour, and a .hdr the cube itself. Both are cleaned if \
a way of cleaning is chosen.\nX,Y,RADIUS is a disc in the cube's pixels."
)]
pub struct Spectra {
    /// ENVI cubes (.hdr), folders that hold them, and at most one project
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Write the cube in colour, as it was measured
    #[arg(long, value_name = "PICTURE")]
    true_colour: Option<PathBuf>,
    /// Write three bands as red, green and blue
    #[arg(long, value_name = "PICTURE")]
    false_colour: Option<PathBuf>,
    /// Those bands, in nanometres [default: infrared, red and green]
    #[arg(long, value_name = "R,G,B", value_parser = three, requires = "false_colour")]
    bands: Option<[f32; 3]>,
    /// Write the components of the minimum noise fraction, side by side in rows of four
    #[arg(long, value_name = "PICTURE")]
    components: Option<PathBuf>,
    /// Take the whole frame for cloth, where the cut-out is wrong
    #[arg(long)]
    whole: bool,
    /// A white standard that is in view
    #[arg(long, value_name = "X,Y,RADIUS", value_parser = disc)]
    white: Option<Patch>,
    /// Mark a stain, with some room round it. May be repeated
    #[arg(long, value_name = "X,Y,RADIUS", value_parser = disc)]
    stain: Vec<Patch>,
    /// Clean by dropping these components: within the marks, or everywhere if there are none
    #[arg(long, value_name = "N,…", value_delimiter = ',', group = "cleaning")]
    drop: Vec<usize>,
    /// Clean the marked stain by blending from the bands that it does not show in
    #[arg(long, group = "cleaning")]
    blend: bool,
    /// Those bands, in nanometres [default: found]
    #[arg(long, value_name = "FROM,TO", value_parser = range, requires = "blend")]
    clean_bands: Option<[f64; 2]>,
    /// Clean the marked stain by subtracting its spectrum
    #[arg(long, group = "cleaning")]
    subtract: bool,
    /// Write the cleaned picture, tinted wherever it was changed
    #[arg(long, value_name = "PICTURE")]
    changes: Option<PathBuf>,
    /// Say what fibre lies at a place. May be repeated
    #[arg(long, value_name = "FIBRE=X,Y,RADIUS", value_parser = label)]
    label: Vec<FibreLabel>,
    /// Write the map of fibres
    #[arg(long, value_name = "PICTURE")]
    fibres: Option<PathBuf>,
    /// Work on this fragment alone
    #[arg(long, value_name = "NAME")]
    fragment: Option<String>,
}

fn three(text: &str) -> Result<[f32; 3], &'static str> {
    so_many(text).ok_or("it must be three numbers, parted by commas")
}

fn range(text: &str) -> Result<[f64; 2], &'static str> {
    let ends = so_many::<2>(&text.replace('-', ",")).filter(|[from, to]| from <= to);
    ends.map(|ends| ends.map(f64::from)).ok_or("it must be two numbers, the lower first")
}

fn disc(text: &str) -> Result<Patch, &'static str> {
    let [x, y, radius] = three(text)?.map(f64::from);
    (radius > 0.0).then(|| Patch { path: vec![[x, y]], radius }).ok_or("the radius must be above zero")
}

fn label(text: &str) -> Result<FibreLabel, &'static str> {
    let (fibre, place) = text.rsplit_once('=').ok_or("it must be FIBRE=X,Y,RADIUS")?;
    Ok(FibreLabel { fibre: fibre.to_owned(), patch: disc(place)? })
}

impl Spectra {
    fn markings(&self) -> Vec<Marking> {
        let cleaning = match self {
            Self { blend: true, .. } => Some(StainRemoval::Blending { clean: self.clean_bands }),
            Self { subtract: true, .. } => Some(StainRemoval::Subtracting),
            _ => (!self.drop.is_empty()).then(|| StainRemoval::Dropping { components: self.drop.clone() }),
        };
        let white = self.white.clone().map(|patch| Marking::White(Some(patch)));
        let stains = self.stain.iter().cloned().map(Marking::Stain);
        let labels = self.label.iter().cloned().map(Marking::Fibre);
        white.into_iter().chain(stains).chain(cleaning.map(|how| Marking::Cleaning(Some(how)))).chain(labels).collect()
    }

    pub fn run(mut self, common: &Common) -> Result<Report> {
        let flagged = [
            (&self.true_colour, Some(View::Colour)),
            (&self.false_colour, Some(View::FalseColour(self.bands))),
            (&self.components, Some(View::AllComponents)),
            (&self.changes, Some(View::Changes)),
            (&self.fibres, Some(View::Fibres)),
        ];
        let pictures = pictures(&mut self.outputs, None, &flagged)?;
        let headers: Vec<_> =
            self.outputs.outputs.extract_if(.., |path| extension_of(path) == envi::HEADER_EXTENSION).collect();
        let mut run = imaging::begin(common, &self.inputs, &self.outputs, &pictures)?;
        let (began, mut report, markings) = (Instant::now(), Report::default(), self.markings());
        run.import()?;
        let is_cube = |capture: &Capture| Study::of(run.snapshot(), capture).is_some();
        let needs_one = !(markings.is_empty() && pictures.is_empty() && headers.is_empty());
        let cubes = chosen(&run, ("ENVI cube (.hdr)", is_cube), self.fragment.as_deref(), needs_one)?;
        let first = cubes[0].0;
        for (id, _) in cubes.iter().filter(|_| self.whole) {
            run.edit(|work| photograph::keep_whole(work, *id))?;
        }
        for marking in markings {
            run.edit(|work| spectra::mark(work, first, marking))?;
        }
        let mut items = Vec::new();
        for (id, capture) in &cubes {
            let name = fragment_name(&run, capture);
            items.push(run.work(|work| item(work, &mut report, (*id, &name), self.components.is_some()))?);
        }
        report.field("items", items).compute_time(began.elapsed());
        let is_cleaned = run.work(|work| Study::required(work, first))?.record.cleaning.is_some();
        for (path, view) in &pictures {
            let view = view.unwrap_or(if is_cleaned { View::Cleaned } else { View::Colour });
            run.write(&[path], |work| spectra::write(work, first, view, path));
        }
        for header in &headers {
            run.write(&[&envi::data_path(header), header], |work| spectra::write_cube(work, first, header));
        }
        imaging::finish(run, &self.outputs, &cubes, report)
    }
}

fn item(
    work: &Work,
    report: &mut Report,
    (id, name): (Id<Capture>, &str),
    with_ratios: bool,
) -> selvedge_workflow::Result<Value> {
    let study = Study::required(work, id)?;
    let cube = study.cube(work)?;
    let ((width, height), bands) = (cube.size(), cube.bands());
    report.row(name, "").row("  pixels", format!("{width} × {height}")).row("  bands", spectra::bands_in_words(bands));
    let mut item = json!({
        "name": name, "width": width, "height": height, "bands": bands.count(),
        "wavelength_range_nm": bands.are_wavelengths.then(|| bands.range()), "is_reflectance": cube.is_reflectance(),
    });
    if with_ratios {
        let ratios = study.noise_fraction(work)?.ratios().to_vec();
        report.row(
            "  signal over noise",
            ratios.iter().map(|&ratio| wording::figure(ratio.into())).collect::<Vec<_>>().join(", "),
        );
        item["components"] = ratios.into();
    }
    if study.record.cleaning.is_some() {
        let changed = study.cleaned(work)?.changed.area();
        report.row("  cleaned", wording::count(changed as usize, "pixel"));
        item["cleaned_pixels"] = changed.into();
    }
    if !spectra::fibre_names(&work.snapshot).is_empty() {
        // One cube of another range must not stop the rest.
        let map = study.fibres(work).inspect_err(|error| work.warn("No fibres were named", error));
        let listed = map.iter().flat_map(|map| &map.shares).map(|(fibre, colour, share)| {
            report.row(format!("  {fibre}"), wording::percent(*share));
            json!({ "name": fibre, "share": share, "colour": colour })
        });
        item["fibres"] = listed.collect();
    }
    Ok(item)
}
