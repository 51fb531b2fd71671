use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// The link between long work and whoever waits for it. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    latest: Arc<Mutex<(&'static str, f32)>>,
}

impl Progress {
    pub fn cancelled_by(flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, latest: Arc::default() }
    }

    /// Says what is being done and how much of the whole (0 to 1) is finished. Fails once the work is cancelled.
    pub fn report(&self, stage: &'static str, share: f32) -> Result<(), Cancelled> {
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = (stage, share.clamp(0.0, 1.0));
        self.check()
    }

    /// For one step of a larger job: it is cancelled with the job, and its reports go unseen.
    pub fn silenced(&self) -> Self {
        Self::cancelled_by(self.cancelled.clone())
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn latest(&self) -> (&'static str, f32) {
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
