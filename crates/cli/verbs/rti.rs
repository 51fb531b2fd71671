use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Fragment};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::export::Format;
use selvedge_workflow::rti::{self, Light, Shading, Tone};
use selvedge_workflow::wording;
use serde_json::json;

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ToneName {
    Srgb,
    Linear,
}

#[derive(clap::Args)]
#[command(after_help = "A .png or .tif after -o gets the normals.")]
pub struct Rti {
    /// Lists of light positions (.lp), folders that hold them, and at most one project
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Write the normals, with x, y and z as red, green and blue
    #[arg(long, value_name = "PICTURE")]
    normals: Option<PathBuf>,
    /// Write the colour, free of shade and highlights
    #[arg(long, value_name = "PICTURE")]
    albedo: Option<PathBuf>,
    /// Write the surface under --light
    #[arg(long, value_name = "PICTURE")]
    relit: Option<PathBuf>,
    /// Write the shape alone, grey and glossy, under --light
    #[arg(long, value_name = "PICTURE")]
    relief: Option<PathBuf>,
    /// Degrees anticlockwise from the picture's right, and degrees above the table
    #[arg(long, value_name = "FROM,HEIGHT", value_parser = light, default_value = "135,30", allow_hyphen_values = true)]
    light: Light,
    /// How the photographs' numbers follow the light [default: found from them]
    #[arg(long)]
    tone: Option<ToneName>,
    /// Work on this fragment alone
    #[arg(long, value_name = "NAME")]
    fragment: Option<String>,
}

/// Such as "10,20,5".
pub(super) fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.is_finite());
    text.split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn light(text: &str) -> Result<Light, &'static str> {
    let angles = numbers::<2>(text).filter(|[_, height]| (1.0..=90.0).contains(height));
    let [azimuth_deg, elevation_deg] = angles.ok_or("it must be two angles, the second from 1 to 90")?;
    Ok(Light { azimuth_deg, elevation_deg })
}

/// Takes the pictures out of `-o`, to show `usual`, and adds those that have flags of their own.
pub(super) fn pictures<T: Copy>(
    outputs: &mut Outputs,
    usual: T,
    flagged: &[(&Option<PathBuf>, T)],
) -> Vec<(PathBuf, T)> {
    let is_picture = |path: &PathBuf| matches!(Format::of(path), Ok(Format::Picture));
    let flagged: Vec<_> = flagged.iter().filter_map(|&(path, what)| Some((path.clone()?, what))).collect();
    if let Some((other, _)) = flagged.iter().find(|(path, _)| !is_picture(path)) {
        crate::wrong_usage(&format!("{}: a picture is written as .png or .tif", other.display()));
    }
    outputs.outputs.extract_if(.., |path| is_picture(path)).map(|path| (path, usual)).chain(flagged).collect()
}

/// The captures of a kind, of which there must be some, and just one if `needs_one`.
pub(super) fn chosen(
    run: &Run,
    (kind, is_of_kind): (&str, impl Fn(&Capture) -> bool),
    fragment: Option<&str>,
    needs_one: bool,
) -> Result<Vec<(Id<Capture>, Capture)>> {
    let (snapshot, fragment) = (run.snapshot(), fragment.map(|name| run.fragment_named(name)).transpose()?);
    let is_wanted = |capture: &Capture| is_of_kind(capture) && fragment.is_none_or(|only| only == capture.fragment);
    let found: Vec<_> =
        snapshot.all::<Capture>().filter(|(_, one)| is_wanted(one)).map(|(id, one)| (id, one.clone())).collect();
    let subject = run.files.first().map_or(snapshot.path(), PathBuf::as_path).display();
    match found.len() {
        0 => bail!("{subject}: there is no {kind} here"),
        2.. if needs_one => bail!("{subject}: there is more than one {kind} here. Give one file, or --fragment NAME"),
        _ => Ok(found),
    }
}

pub(super) fn fragment_name(run: &Run, capture: &Capture) -> String {
    run.snapshot().get(capture.fragment).map(|fragment: &Fragment| fragment.name.clone()).unwrap_or_default()
}

/// Writes the outputs that are left, and lists them after those that the verb has written itself.
pub(super) fn finish(
    run: Run,
    outputs: &Outputs,
    written: &[PathBuf],
    captures: &[&Capture],
    mut report: Report,
) -> Result<Report> {
    let fragments: Vec<_> = captures.iter().map(|capture| capture.fragment).collect();
    let contents = Contents::of(run.snapshot(), &fragments, None);
    written.iter().for_each(|path| _ = report.row("wrote", path.display().to_string()));
    let mut report = run.finish(outputs, &contents, report)?;
    report.field(
        "outputs",
        written.iter().chain(&outputs.outputs).map(|path| path.display().to_string()).collect::<Vec<_>>(),
    );
    Ok(report)
}

impl Rti {
    pub fn run(mut self, common: &Common) -> Result<Report> {
        let flagged = [
            (&self.normals, Shading::Normals),
            (&self.albedo, Shading::Albedo),
            (&self.relit, Shading::Relit(self.light)),
            (&self.relief, Shading::Relief(self.light)),
        ];
        let pictures = pictures(&mut self.outputs, Shading::Normals, &flagged);
        let written: Vec<_> = pictures.iter().map(|(path, _)| path.clone()).collect();
        let mut run = Run::begin(common, &self.inputs, &[], &[&self.outputs.outputs[..], &written].concat())?;
        let (began, (_, mut report)) = (Instant::now(), run.whole_find()?);
        let is_set = |capture: &Capture| rti::relief_of(run.snapshot(), &capture.source).is_some();
        let sets = chosen(&run, ("RTI set (.lp)", is_set), self.fragment.as_deref(), !pictures.is_empty())?;
        let relief_of =
            |run: &Run, id| rti::relief_of(run.snapshot(), &run.snapshot().get::<Capture>(id)?.source).cloned();
        let mut items = Vec::new();
        for (id, capture) in &sets {
            let tone = self.tone.map(|name| if matches!(name, ToneName::Linear) { Tone::Linear } else { Tone::Srgb });
            let is_other =
                |tone: &Tone| relief_of(&run, *id).is_some_and(|old| old.is_linear != (*tone == Tone::Linear));
            if let Some(tone) = tone.filter(is_other) {
                run.edit(|work| rti::solve_again(work, *id, tone))?;
            }
            let (Some(relief), name) = (relief_of(&run, *id), fragment_name(&run, capture)) else { continue };
            let measured = run.work(|work| rti::measured_share(work, *id))?;
            let tone = if relief.is_linear { "linear" } else { "srgb" };
            report.row(&name, "").row("  lights", relief.lights.len().to_string()).row("  tone", tone);
            report.row("  misfit", wording::percent(relief.misfit)).row("  with a normal", wording::percent(measured));
            items.push(json!({
                "name": name, "lights": relief.lights.len(), "tone": tone, "misfit": relief.misfit, "measured": measured,
                "odd": relief.odd,
            }));
        }
        report.field("items", items).compute_time(began.elapsed());
        for (path, shading) in &pictures {
            run.work(|work| rti::write(work, sets[0].0, *shading, path))?;
        }
        finish(run, &self.outputs, &written, &sets.iter().map(|set| &set.1).collect::<Vec<_>>(), report)
    }
}
