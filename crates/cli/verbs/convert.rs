use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use selvedge_project::Edit;
use selvedge_project::records::Capture;
use selvedge_workflow::exhibit::{self, Contents};
use selvedge_workflow::{captures, crop, export, input, outfit, photograph, wording};

use crate::arguments::{Common, EXHIBIT, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
#[command(mut_arg("outputs", |outputs| outputs.required_unless_present("web_page")))]
pub struct Convert {
    /// Files, folders, the names of templates, and at most one project
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Take the table out from under each scan that is added
    #[arg(long)]
    remove_table: bool,
    /// Split each added scan, a closed shell, into its front and its back
    #[arg(long)]
    split_faces: bool,
    /// Make a fragment of each separate piece in an added photograph
    #[arg(long)]
    split_photographs: bool,
    /// Export only this fragment. May be repeated
    #[arg(long, value_name = "NAME")]
    fragment: Vec<String>,
    /// Export only this reconstruction [default: all the fragments, and the best-ranked one]
    #[arg(long, value_name = "NAME")]
    reconstruction: Option<String>,
    /// Export scans that have been flattened as they lie flat
    #[arg(long)]
    flat: bool,
    /// Leave out the mannequin or stand
    #[arg(long)]
    no_support: bool,
    /// Write a web page that shows the exhibit, as one file
    #[arg(long, value_name = "FILE.html", help_heading = EXHIBIT)]
    web_page: Option<PathBuf>,
    /// Put this copy of model-viewer.min.js into the page, which then needs no network
    #[arg(long, value_name = "FILE.js", requires = "web_page", help_heading = EXHIBIT)]
    model_viewer: Option<PathBuf>,
    #[command(flatten)]
    labels: Labels,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "What visitors are told, in place of what the project says")]
struct Labels {
    /// The exhibit's title [default: the find's]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// A few sentences on the whole exhibit
    #[arg(long, value_name = "TEXT")]
    caption: Option<String>,
    /// Who holds the find, and who made the pictures and the reconstruction
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,
    /// The terms of use, such as "CC BY 4.0"
    #[arg(long, alias = "license", value_name = "TEXT")]
    licence: Option<String>,
    /// A fragment's caption, which gives it a hotspot. May be repeated
    #[arg(long, value_name = "NAME=TEXT", value_parser = named_text)]
    caption_of: Vec<(String, String)>,
}

fn named_text(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, text)| (name.trim().to_owned(), text.trim().to_owned()))
        .ok_or("it must be NAME=TEXT")
}

impl Labels {
    fn apply(self, run: &mut Run) -> Result<()> {
        if self == Self::default() {
            return Ok(());
        }
        let mut edit = Edit::new(run.snapshot(), "Label the exhibit");
        exhibit::relabel(&mut edit, None, |label| {
            let entries = [&mut label.title, &mut label.caption, &mut label.credit, &mut label.licence];
            let given = entries.into_iter().zip([self.title, self.caption, self.credit, self.licence]);
            given.for_each(|(entry, text)| text.into_iter().for_each(|text| *entry = text));
        });
        for (name, caption) in self.caption_of {
            exhibit::relabel(&mut edit, Some(run.fragment_named(&name)?), |label| label.caption = caption);
        }
        run.apply(edit)
    }
}

impl Convert {
    pub fn run(self, common: &Common) -> Result<Report> {
        let is_choosing = self.reconstruction.is_some() || !self.fragment.is_empty();
        if is_choosing && self.outputs.outputs.iter().any(|output| input::is_project(output)) {
            return Err(crate::wrong_usage(
                "a project holds the whole find and its journal, so --fragment and --reconstruction cannot apply to one",
            ));
        }
        if self.web_page.as_ref().is_some_and(|page| !selvedge_formats::extension_of(page).starts_with("htm")) {
            return Err(crate::wrong_usage("--web-page writes an .html file"));
        }
        let written: Vec<_> = self.outputs.outputs.iter().chain(&self.web_page).cloned().collect();
        let mut run = Run::begin(common, &self.inputs, self.model_viewer.as_deref().as_slice(), &written)?;
        let known: BTreeSet<_> = run.snapshot().all::<Capture>().map(|(id, _)| id).collect();
        for name in run.files.extract_if(.., |name| outfit::template(name).is_some()).collect::<Vec<_>>() {
            run.edit(|work| Ok(outfit::begin_or_add(work, None, &name, None)?.0))?;
        }
        run.import()?;
        let added = run.snapshot().all::<Capture>().filter(|(id, _)| !known.contains(id));
        let added: Vec<_> = added.map(|(id, capture)| (id, captures::is_scan(capture))).collect();
        for (flag, is_asked, of_scans) in [
            ("--remove-table", self.remove_table, true),
            ("--split-faces", self.split_faces, true),
            ("--split-photographs", self.split_photographs, false),
        ] {
            if is_asked && added.iter().all(|&(_, is_scan)| is_scan != of_scans) {
                let kind = if of_scans { "scan" } else { "photograph" };
                run.warn(format!("{flag} did nothing: it is for a {kind} that is added, and none was"));
            }
        }
        for &(id, is_scan) in &added {
            let steps: [(bool, fn(&_, _) -> _); 3] = [
                (is_scan && self.remove_table, crop::remove_support),
                (is_scan && self.split_faces, crop::split_faces),
                (!is_scan && self.split_photographs, |work, id| Ok(photograph::split(work, id)?.0)),
            ];
            for (_, step) in steps.into_iter().filter(|step| step.0) {
                match run.work(|work| step(work, id)) {
                    Err(unsuitable) if added.len() > 1 => run.warn(format!("left as it is: {unsuitable}")),
                    edit => run.apply(edit?)?,
                }
            }
        }

        self.labels.apply(&mut run)?;

        let fragments = match is_choosing {
            true => self.fragment.iter().map(|name| run.fragment_named(name)).collect::<Result<Vec<_>>>()?,
            false => run.fragments(),
        };
        let reconstruction = match self.reconstruction.as_deref() {
            None if is_choosing || written.iter().all(|output| input::is_project(output)) => None,
            name => run.reconstruction_or_best(name)?,
        };
        let others = run.fragments().into_iter().filter(|id| !fragments.contains(id));
        let contents = Contents {
            left_off: others.filter(|_| !self.fragment.is_empty()).collect(),
            flattened: self.flat,
            with_support: !self.no_support,
            ..Contents::of(run.snapshot(), &fragments, reconstruction)
        };
        let mut report = Report::default();
        let fragments = run.fragments().len();
        report.fact("fragments", fragments, wording::grouped(fragments));
        if let Some(page) = &self.web_page {
            report.field("web_page", page.display().to_string());
            let (options, viewer) = (self.outputs.options(), self.model_viewer.as_deref());
            run.write(&[page], |work| export::web_page(work, page, &contents, &options, viewer));
        }
        run.finish(&self.outputs, &contents, report)
    }
}
