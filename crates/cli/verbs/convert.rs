use std::path::PathBuf;

use anyhow::Result;
use selvedge_project::records::{Capture, Fragment};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::{captures, crop, evaluate, input, outfit, photograph, wording};

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
#[command(mut_arg("outputs", |outputs| outputs.required(true)))]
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
}

impl Convert {
    pub fn run(self, common: &Common) -> Result<Report> {
        let is_choosing = self.reconstruction.is_some() || !self.fragment.is_empty();
        if is_choosing && self.outputs.outputs.iter().any(|output| input::is_project(output)) {
            crate::wrong_usage(
                "a project holds the whole find and its journal, so --fragment and --reconstruction cannot apply to one",
            );
        }
        let mut run = Run::begin(common, &self.inputs, &[], &self.outputs.outputs)?;
        let before = run.snapshot().clone();
        for name in run.files.extract_if(.., |name| outfit::template(name).is_some()).collect::<Vec<_>>() {
            run.edit(|work| Ok(outfit::begin_or_add(work, None, &name, None)?.0))?;
        }
        let failures = run.import()?;
        let added = run.snapshot().all::<Capture>().filter(|(id, _)| before.get(*id).is_none());
        let added: Vec<_> = added.map(|(id, capture)| (id, captures::is_scan(capture))).collect();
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

        let fragments = match is_choosing {
            true => self.fragment.iter().map(|name| run.fragment_named(name)).collect::<Result<Vec<_>>>()?,
            false => run.snapshot().all::<Fragment>().map(|(id, _)| id).collect(),
        };
        let reconstruction = match &self.reconstruction {
            Some(name) => Some(run.reconstruction_named(name)?),
            None if is_choosing || self.outputs.outputs.iter().all(|output| input::is_project(output)) => None,
            None => run.work(|work| Ok(evaluate::best(work)))?,
        };
        let contents = Contents {
            flattened: self.flat,
            with_support: !self.no_support,
            ..Contents::of(run.snapshot(), &fragments, reconstruction)
        };
        let mut report = Report::default();
        let fragments = run.snapshot().all::<Fragment>().count();
        report.fact("fragments", fragments, wording::grouped(fragments)).field("failures", failures);
        run.finish(&self.outputs, &contents, report)
    }
}
