//! `selvedge`: with no verb it opens the window, and each verb runs what the matching button does.

mod arguments;
mod examples;
mod interruption;
mod report;
mod run;
mod terminal;
mod verbs;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};

use crate::arguments::Arguments;

fn main() -> ExitCode {
    let given = Arguments::from_arg_matches(&examples::command().get_matches());
    let Arguments { verb, files, common } = given.unwrap_or_else(|error| error.exit());
    let done = rayon::ThreadPoolBuilder::new()
        .num_threads(common.threads.map_or(0, usize::from))
        .build_global()
        .map_err(Into::into);
    let done = done.and_then(|()| match verb {
        Some(verb) => verb.run(&common).and_then(|report| report.print(common.json)),
        None => open_window(files),
    });
    interruption::pass_on();
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            error.downcast_ref::<clap::Error>().inspect(|usage| usage.exit());
            terminal::say(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// An error that ends in status 2. It is passed up as any other is, so that a half-made project is cleared away first.
fn wrong_usage(what: &str) -> anyhow::Error {
    Arguments::command().error(ErrorKind::InvalidValue, terminal::harmless(what)).into()
}

fn open_window(files: Vec<PathBuf>) -> Result<()> {
    if let Some(word) = files.first().filter(|first| first.extension().is_none() && !first.exists()) {
        return Err(wrong_usage(&format!("'{}' is not a verb, a file or a folder", word.display())));
    }
    selvedge_workflow::input::expand(&files)?;
    #[cfg(feature = "workbench")]
    let opened = selvedge_workbench::run(files).map_err(|why| why.to_string());
    #[cfg(not(feature = "workbench"))]
    let opened = Err("this copy was built without the window");
    opened.map_err(|why| anyhow::anyhow!("{why}.\nThe command line works without it: see `selvedge --help`."))
}
