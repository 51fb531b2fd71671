//! Standard error: warnings, and a progress bar while work runs.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use selvedge_geometry::Progress;

const TICK: Duration = Duration::from_millis(120);

/// Names come from files, which must not be able to send commands to the terminal.
pub fn harmless(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

pub fn say(line: &str) {
    writeln!(std::io::stderr(), "{}", harmless(line)).ok();
}

/// The bar shows only on a terminal, and only for work that outlasts a tick.
pub fn with_bar<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let (still_working, watching) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}");
            let bar = ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while watching.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let (stage, share) = progress.latest();
                bar.set_message(stage);
                bar.set_position((share * 1000.0) as u64);
            }
            bar.finish_and_clear();
        });
        let _until_done = still_working;
        work()
    })
}
