use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use selvedge_workflow::sample::{self, Binding, Decoration, Recorded, SampleOptions, Wear};

use crate::arguments::{Common, above_zero};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Sample {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    order: Order,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For a labelled find (with none of these, it is a tunic, assembled and draped)")]
struct Order {
    /// How many fragments survive, up to 5000 [default: 12]
    #[arg(long, value_name = "N")]
    fragments: Option<usize>,
    /// How many cloths they come from [default: 1]
    #[arg(long, value_name = "N")]
    cloths: Option<usize>,
    /// How every cloth is woven [default: any]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(Binding::ALL.map(|binding| (word_for(binding), binding))))]
    binding: Option<Binding>,
    /// Of the warp, from 1 to 200 [default: 8 to 16]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    threads_per_cm: Option<f64>,
    /// How every cloth is decorated [default: any]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(Decoration::SEEDED.map(|kind| (kind.name(), kind))))]
    decoration: Option<Decoration>,
    /// Tear up this picture as the first cloth. With --binding or --threads-per-cm it is woven first
    #[arg(long, value_name = "PICTURE")]
    from: Option<PathBuf>,
    /// How much the fragments have suffered [default: worn]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(Wear::NAMED))]
    wear: Option<Wear>,
    /// The share of the pieces that are lost, as 0.3 or 30%, up to 80% [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    missing: Option<f64>,
    /// The share of the fragments that lie face down [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    face_down: Option<f64>,
    /// How the fragments are recorded, at --px-per-cm or 60 [default: photographs]
    #[arg(long = "as", value_name = "KIND", ignore_case = true, value_parser = one_of(Recorded::NAMED))]
    recorded: Option<Recorded>,
    /// A usual fragment's width [default: 6, or what keeps a picture's own pixels]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    fragment_cm: Option<f64>,
    /// The same seed gives the same find [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Sample {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut run = Run::begin(common, &[], &[], &[])?;
        crate::interruption::listen()?;
        let project = if self.order == Order::default() && common.px_per_cm.is_none() {
            run.work(|work| sample::write(&self.folder, work))?
        } else {
            run.work(|work| sample::write_labelled(&self.folder, work, &self.order.options(common)))?
        };
        let [project, truth] = [project, self.folder.join(sample::TRUTH)].map(|path| path.display().to_string());
        let mut report = Report::default();
        report.fact("project", project.as_str(), &project).fact("truth", truth.as_str(), &truth);
        report.row("to open it", format!("selvedge \"{project}\""));
        Ok(run.report(report))
    }
}

impl Order {
    fn options(self, common: &Common) -> SampleOptions {
        let usual = SampleOptions::default();
        SampleOptions {
            seed: self.seed.unwrap_or(usual.seed),
            fragments: self.fragments.unwrap_or(usual.fragments),
            cloths: self.cloths.unwrap_or(usual.cloths),
            binding: self.binding,
            threads_per_cm: self.threads_per_cm,
            decoration: self.decoration,
            picture: self.from,
            wear: self.wear.unwrap_or(usual.wear),
            missing: self.missing.unwrap_or(usual.missing),
            face_down: self.face_down.unwrap_or(usual.face_down),
            recorded: self.recorded.unwrap_or(usual.recorded),
            fragment_cm: self.fragment_cm,
            px_per_cm: common.px_per_cm.unwrap_or(usual.px_per_cm),
        }
    }
}

/// Its name as one word, which needs no quotation marks.
fn word_for(binding: Binding) -> &'static str {
    match binding {
        Binding::Basket => "basket",
        Binding::Twill21 => "twill-2/1",
        Binding::Twill22 => "twill-2/2",
        Binding::Twill31 => "twill-3/1",
        Binding::BrokenTwill => "broken-twill",
        Binding::DiamondTwill => "diamond-twill",
        Binding::Satin5 => "satin",
        Binding::Tabby | Binding::Tapestry => binding.name(),
    }
}

fn one_of<T: Clone + Send + Sync + 'static, const N: usize>(
    named: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(named.each_ref().map(|(name, _)| *name)).try_map(move |given| {
        let found = named.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        found.map(|(_, value)| value.clone()).ok_or("it is not a known name")
    })
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse().map(|number: f64| number / whole);
    share.ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be from 0 to 1, or from 0% to 100%")
}
