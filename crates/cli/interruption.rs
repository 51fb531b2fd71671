//! Ctrl+C cancels the work, so that half-made files are cleared away. A second one ends the program at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use selvedge_geometry::Progress;
use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

static IS_HEARD: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Once, and only in a run that writes files: any other has nothing to clear away.
pub fn listen() -> std::io::Result<()> {
    flag::register_conditional_default(SIGINT, IS_HEARD.clone())?;
    flag::register(SIGINT, IS_HEARD.clone()).map(drop)
}

/// For work that Ctrl+C cancels.
pub fn progress() -> Progress {
    Progress::cancelled_by(IS_HEARD.clone())
}

/// Ends the program as Ctrl+C would have, if it was pressed. A shell stops its loop only for a program that ends so.
pub fn pass_on() {
    if IS_HEARD.load(Ordering::Relaxed) {
        low_level::emulate_default_handler(SIGINT).ok();
    }
}
