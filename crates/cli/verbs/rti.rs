use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use selvedge_project::records::Capture;
use selvedge_workflow::rti::{self, Light, Shading, Tone};
use selvedge_workflow::wording;
use serde_json::json;

use super::imaging::{self, chosen, fragment_name, pictures, so_many};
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

fn light(text: &str) -> Result<Light, &'static str> {
    let angles = so_many::<2>(text).filter(|[_, height]| (1.0..=90.0).contains(height));
    let [azimuth_deg, elevation_deg] = angles.ok_or("it must be two angles, the second from 1 to 90")?;
    Ok(Light { azimuth_deg, elevation_deg })
}

impl Rti {
    pub fn run(mut self, common: &Common) -> Result<Report> {
        let flagged = [
            (&self.normals, Shading::Normals),
            (&self.albedo, Shading::Albedo),
            (&self.relit, Shading::Relit(self.light)),
            (&self.relief, Shading::Relief(self.light)),
        ];
        let pictures = pictures(&mut self.outputs, Shading::Normals, &flagged)?;
        let mut run = imaging::begin(common, &self.inputs, &self.outputs, &pictures)?;
        let (began, mut report) = (Instant::now(), Report::default());
        run.import()?;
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
            run.write(&[path], |work| rti::write(work, sets[0].0, *shading, path));
        }
        imaging::finish(run, &self.outputs, &sets, report)
    }
}
