use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use selvedge_geometry::Unit;
use selvedge_mannequin::{Build, Measurements, Pose};
use selvedge_project::Id;
use selvedge_project::records::{Reconstruction, Support};
use selvedge_workflow::drape::{self, Draped, Moment};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::{export, fabric, outfit, support, wording};

use crate::arguments::{Common, Outputs, above_zero, named_number};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
#[command(after_help = lists())]
pub struct Drape {
    /// A pattern file, a template's name, or a project. Each further pattern is worn over the last
    #[arg(value_name = "PATTERN", required = true)]
    inputs: Vec<PathBuf>,
    /// Which of a project's reconstructions [default: the best-ranked]
    #[arg(long, value_name = "NAME")]
    reconstruction: Option<String>,
    /// Change a dimension of the outermost pattern. `selvedge info` lists them. May be repeated
    #[arg(long, value_name = "NAME=N", value_parser = named_number)]
    set: Vec<(String, f64)>,
    /// A fabric's name, or a JSON file, for the outermost garment [default: the pattern's, or linen tabby]
    #[arg(long, value_name = "NAME|FILE")]
    fabric: Option<PathBuf>,
    /// The length of the cloth mesh's edges [default: 20]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    edge_mm: Option<f64>,
    /// Let long garments lie on a floor
    #[arg(long)]
    floor: bool,
    /// Also write the arrangement before sewing
    #[arg(long, value_name = "FILE.obj")]
    start: Option<PathBuf>,
    /// Leave the mannequin or stand out of 3D outputs. OBJ never holds it
    #[arg(long)]
    no_support: bool,
    #[command(flatten)]
    outputs: Outputs,
    /// Drape on this mesh, which stands with Y up and faces +Z
    #[arg(long, value_name = "MESH", conflicts_with_all = ["Wearer", "on"], help_heading = "What it hangs on")]
    body: Option<PathBuf>,
    /// What the body's numbers mean: mm, cm, m or in
    #[arg(long, value_name = "UNIT", requires = "body", help_heading = "What it hangs on")]
    body_unit: Option<Unit>,
    /// Show it on a stand, or lying flat
    #[arg(long, value_name = "SUPPORT", conflicts_with = "Wearer", help_heading = "What it hangs on")]
    on: Option<Stand>,
    #[command(flatten)]
    wearer: Wearer,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stand {
    TBar,
    Table,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The mannequin")]
struct Wearer {
    /// woman, man or child [default: the pattern's, or woman]
    #[arg(long, value_name = "BUILD", value_parser = |name: &str| Build::named(name).ok_or("use woman, man or child"))]
    figure: Option<Build>,
    /// Girths that are not given follow the stature
    #[arg(long, value_name = "N", value_parser = above_zero)]
    stature_cm: Option<f64>,
    /// Round the fullest part of the chest
    #[arg(long, value_name = "N", value_parser = above_zero)]
    chest_cm: Option<f64>,
    /// Round the waist
    #[arg(long, value_name = "N", value_parser = above_zero)]
    waist_cm: Option<f64>,
    /// Round the fullest part of the seat
    #[arg(long, value_name = "N", value_parser = above_zero)]
    hips_cm: Option<f64>,
    /// One of the poses below
    #[arg(long, value_name = "NAME", value_parser = |name: &str| Pose::named(name).ok_or("see `selvedge drape --help` for the poses"))]
    pose: Option<Pose>,
    /// Set one joint, in degrees, such as left-elbow=40. May be repeated
    #[arg(long, value_name = "JOINT=N", value_parser = named_number)]
    angle: Vec<(String, f64)>,
}

fn lists() -> String {
    let hyphenated = |names: Vec<String>| names.join(", ").replace(", ", ",").replace(' ', "-").replace(',', ", ");
    format!(
        "Templates: {}\n\nFabrics: {}\n\nPoses: {}\n\nJoints: {}",
        selvedge_pattern::Draft::TEMPLATES.join(", "),
        hyphenated(fabric::built_in().into_iter().map(|fabric| fabric.name).collect()),
        hyphenated(Pose::NAMED.iter().map(|(name, _)| (*name).to_owned()).collect()),
        hyphenated(Pose::default().angles_mut().into_iter().map(|angle| angle.name).collect()),
    )
}

impl Drape {
    pub fn run(self, common: &Common) -> Result<Report> {
        if self.start.as_ref().is_some_and(|start| selvedge_formats::extension_of(start) != "obj") {
            return Err(crate::wrong_usage("--start writes an .obj file"));
        }
        let also_read: Vec<_> = self.body.iter().chain(&self.fabric).map(PathBuf::as_path).collect();
        let written: Vec<_> = self.outputs.outputs.iter().chain(&self.start).cloned().collect();
        let mut run = Run::begin(common, &self.inputs, &also_read, &written)?;
        let rival = self.dress(&mut run)?;
        self.adjust(&mut run, rival)?;

        let Draped { edit, drape: stored, compute_time } =
            run.work(|work| drape::drape(work, rival, drape::Beginning::LastDrape, None))?;
        run.apply(edit)?;
        if let Some(start) = &self.start {
            run.write(&[start], |work| {
                export::spare_originals(&work.snapshot, start)?;
                drape::write_obj(work, &stored, start, Moment::Arranged)
            });
        }
        let vertices = stored.pieces.iter().map(|piece| piece.vertices).sum();
        let strain =
            f64::from(run.work(|work| drape::map(work, &stored, drape::Map::Strain))?.quantile(0.99).unwrap_or(0.0))
                / 100.0;
        let mut report = Report::default();
        report.fact("vertices", vertices, wording::grouped(vertices)).yes_or_no("at_rest", stored.at_rest);
        report.fact("strain", strain, format!("at most {} in 99% of the cloth", wording::percent(strain)));
        report
            .field("mass_kg", stored.mass_kg)
            .row("mass", format!("{} g", wording::figure(1000.0 * stored.mass_kg)))
            .compute_time(compute_time);
        run.finish(
            &self.outputs,
            &Contents { with_support: !self.no_support, ..Contents::of_reconstruction(rival) },
            report,
        )
    }

    /// A project's own reconstruction, unless patterns are given and none is named.
    fn dress(&self, run: &mut Run) -> Result<Id<Reconstruction>> {
        let mut rival = match self.reconstruction.as_deref() {
            None if !run.files.is_empty() => None,
            name => run.reconstruction_or_best(name)?,
        };
        let unit = run.common.unit;
        for pattern in run.files.clone() {
            let (edit, wearer) = run.work(|work| outfit::begin_or_add(work, rival, &pattern, unit))?;
            run.apply(edit)?;
            rival = Some(wearer);
        }
        rival.ok_or_else(|| anyhow!("{}: it has no reconstruction to drape", self.inputs[0].display()))
    }

    fn adjust(&self, run: &mut Run, rival: Id<Reconstruction>) -> Result<()> {
        let (id, mut outfit) = outfit::of(run.snapshot(), rival).map(|(id, outfit)| (id, outfit.clone()))?;
        outfit.support = match (&self.body, self.on) {
            (Some(body), _) => run.work(|work| support::read_body(work, body, self.body_unit))?,
            (_, Some(Stand::TBar)) => Support::TBar,
            (_, Some(Stand::Table)) => Support::Table,
            (None, None) => self.wearer.applied_to(outfit.support)?,
        };
        outfit.edge_mm = self.edge_mm.unwrap_or(outfit.edge_mm);
        outfit.floor |= self.floor;
        if let Some((garment, name)) = outfit.garments.last_mut().zip(self.fabric.as_ref()) {
            garment.fabric = fabric::named_or_read(name)?;
        }
        run.edit(|work| {
            let (mut edit, outermost) = (work.edit("Set up the drape"), outfit.garments.len().saturating_sub(1));
            edit.put(id, outfit);
            if !self.set.is_empty() {
                let values = self.set.iter().map(|(name, value)| (name.as_str(), *value));
                outfit::redraft(work, &mut edit, rival, outermost, |draft| draft.with_dimensions(values))?;
            }
            Ok(edit)
        })
    }
}

impl Wearer {
    fn applied_to(&self, support: Support) -> Result<Support> {
        let (mut body, pose) = match &support {
            _ if *self == Self::default() => return Ok(support),
            Support::Mannequin(record) => support::measurements_and_pose(record),
            _ => support::wearer_of(None),
        };
        body = self.figure.filter(|&build| build != body.build).map_or(body, Measurements::of);
        body = self.stature_cm.map_or(body, |cm| body.scaled_to(cm / 100.0));
        for (girth, asked) in
            [(&mut body.chest_m, self.chest_cm), (&mut body.waist_m, self.waist_cm), (&mut body.hips_m, self.hips_cm)]
        {
            *girth = asked.map_or(*girth, |cm| cm / 100.0);
        }
        let mut pose = self.pose.unwrap_or(pose);
        for (joint, degrees) in &self.angle {
            let mut angles = pose.angles_mut().into_iter();
            let Some(angle) = angles.find(|angle| angle.name.eq_ignore_ascii_case(&joint.replace(['-', '_'], " ")))
            else {
                return Err(crate::wrong_usage(&format!("there is no joint '{joint}': see `selvedge drape --help`")));
            };
            if !angle.limits_deg.contains(degrees) {
                bail!("the {} moves from {}° to {}°", angle.name, angle.limits_deg.start(), angle.limits_deg.end());
            }
            *angle.degrees = *degrees;
        }
        Ok(support::mannequin(&body, &pose))
    }
}
