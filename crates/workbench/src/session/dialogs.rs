//! The system's own file dialogs. The window keeps drawing while one is open.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};
use selvedge_workflow::WorkError;

use super::{Done, Lane, Session};

/// Nobody closes a dialog this soon, so an empty answer within it means that none appeared.
const QUICKEST_ANSWER: Duration = Duration::from_millis(150);

/// A name and its extensions.
pub type FileKind = (&'static str, Vec<&'static str>);

impl Session {
    pub fn ask_to_open(
        &mut self,
        title: &str,
        kinds: &[FileKind],
        then: impl FnOnce(&mut Self, Vec<PathBuf>) + Send + 'static,
    ) {
        if let Some(dialog) = self.dialog(title, kinds) {
            let answer = dialog.pick_files();
            self.wait_for(title, async { answer.await.unwrap_or_default() }, then);
        }
    }

    /// A name typed without one of the kinds' extensions gets that of `suggested`.
    pub fn ask_to_save(
        &mut self,
        title: &str,
        kinds: &[FileKind],
        suggested: &str,
        then: impl FnOnce(&mut Self, PathBuf) + Send + 'static,
    ) {
        let Some(dialog) = self.dialog(title, kinds) else { return };
        let suggested = selvedge_workflow::wording::file_name(suggested);
        let (known, usual) = (
            kinds.iter().flat_map(|kind| kind.1.clone()).collect::<Vec<_>>(),
            selvedge_formats::extension_of(&suggested),
        );
        let answer = dialog.set_file_name(suggested).save_file();
        self.wait_for(title, async { answer.await.into_iter().collect() }, move |session, mut paths| {
            let mut path = paths.swap_remove(0);
            // The dialog asked before replacing the name as typed, but not this one.
            if !known.contains(&selvedge_formats::extension_of(&path).as_str())
                && path.add_extension(usual)
                && path.exists()
            {
                return session
                    .notices
                    .error(format!("{}: it is already there. Type its whole name to replace it", path.display()));
            }
            then(session, path);
        });
    }

    fn dialog(&self, title: &str, kinds: &[FileKind]) -> Option<AsyncFileDialog> {
        let with_kind = |dialog: AsyncFileDialog, (name, extensions): &FileKind| {
            // Some systems' filters mind the case, and scanners and cameras favour capitals.
            let spellings: Vec<_> =
                extensions.iter().flat_map(|ending| [ending.to_string(), ending.to_uppercase()]).collect();
            dialog.add_filter(*name, &spellings)
        };
        (!self.jobs.is_busy(Lane::Dialog))
            .then(|| kinds.iter().fold(AsyncFileDialog::new().set_title(title), with_kind))
    }

    fn wait_for(
        &mut self,
        title: &str,
        answer: impl Future<Output = Vec<FileHandle>> + Send + 'static,
        then: impl FnOnce(&mut Self, Vec<PathBuf>) + Send + 'static,
    ) {
        let subject = title.to_owned();
        let task = move |_: &_| {
            let asked = Instant::now();
            let paths: Vec<_> = pollster::block_on(answer).iter().map(|file| file.path().to_owned()).collect();
            match paths.is_empty() {
                false => Ok(Done::default().then(|session| then(session, paths))),
                true if asked.elapsed() > QUICKEST_ANSWER => Ok(Done::default()),
                true => Err(WorkError::about(
                    subject,
                    "this desktop offers no file dialog. Install xdg-desktop-portal or zenity",
                )),
            }
        };
        self.jobs.push(Lane::Dialog, title.to_owned(), Box::new(task));
    }
}
