use std::path::PathBuf;

use anyhow::Result;
use selvedge_formats::scan::show::Show;
use selvedge_formats::web_page::IDLE_SECONDS;
use selvedge_workflow::exhibit::{self, Contents, Preset, Staging};

use crate::arguments::{Common, Private, preset};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
#[command(after_help = "Ctrl+Q ends it. Nothing else on the screen leads out of the exhibit.")]
pub struct Present {
    /// A project, or an exhibit that was exported as glTF
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Go back to the beginning after so long without a touch
    #[arg(long, value_name = "N", default_value_t = IDLE_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    idle_seconds: u32,
    /// Open in a window, and not over the whole screen
    #[arg(long)]
    windowed: bool,
    #[command(flatten)]
    choice: Choice,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For a project")]
struct Choice {
    /// Which reconstruction [default: the best-ranked]
    #[arg(long, value_name = "NAME")]
    reconstruction: Option<String>,
    /// Leave out the mannequin or stand
    #[arg(long)]
    no_support: bool,
    /// web, ar or archive [default: web]
    #[arg(long, value_name = "NAME", value_parser = preset)]
    preset: Option<Preset>,
    #[command(flatten)]
    private: Private,
}

impl Present {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut run = Run::begin(common, std::slice::from_ref(&self.input), &[], &[])?;
        let show = match run.has_project {
            true => self.staged(&mut run)?,
            false if self.choice == Choice::default() => Show::load(&self.input)?,
            false => {
                return Err(crate::wrong_usage("an exported file is shown as it is: those options are for a project"));
            }
        };
        #[cfg(feature = "workbench")]
        let shown = selvedge_workbench::present(show, self.idle_seconds, self.windowed).map_err(|why| why.to_string());
        #[cfg(not(feature = "workbench"))]
        let shown = Err::<(), _>("this copy was built without the window").inspect_err(|_| drop(show));
        shown.map_err(|why| {
            anyhow::anyhow!("{why}.\nA browser can show it instead: see `selvedge convert --web-page`.")
        })?;
        Ok(run.report(Report::default()))
    }

    fn staged(&self, run: &mut Run) -> Result<Show> {
        let choice = &self.choice;
        let (rival, fragments) = (run.reconstruction_or_best(choice.reconstruction.as_deref())?, run.fragments());
        let contents = Contents {
            with_support: !choice.no_support,
            set_out: true,
            ..Contents::of(run.snapshot(), &fragments, rival)
        };
        let staging = Staging { preset: choice.preset.or(Some(Preset::Web)), ..Staging::default() };
        let show = run.work(|work| exhibit::show(work, &contents, &staging, choice.private.disclosure()))?;
        anyhow::ensure!(
            show.bounds().is_some(),
            "{}: it has no fragment and no draped garment to show",
            self.input.display()
        );
        Ok(show)
    }
}
