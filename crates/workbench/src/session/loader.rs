//! Makes what the panels show (thumbnails, models, tiles) in the background, and keeps it while there is room.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::thread::JoinHandle;

use selvedge_geometry::Progress;
use selvedge_project::Snapshot;
use selvedge_workflow::{Cache, Footprint, Result, Work};

/// Each thread may hold a decoded photograph.
const MOST_THREADS: usize = 3;
const BUDGET_BYTES: usize = 400 << 20;

type Made = Result<(Arc<dyn Any + Send + Sync>, usize), String>;

#[derive(Default)]
struct Slot {
    /// With the hash of what it was made from.
    made: Option<(u64, Made)>,
    making: Option<(u64, Progress, JoinHandle<Made>)>,
    last_frame: u64,
}

/// While something is being made again, `value` is the one before, so that views do not flicker.
pub struct Fetched<T> {
    pub value: Option<Arc<T>>,
    pub error: Option<String>,
    pub is_current: bool,
}

#[derive(Default)]
pub struct Loader {
    slots: HashMap<(TypeId, u64), Slot>,
    hasher: RandomState,
    frame: u64,
    threads: usize,
}

impl Loader {
    /// `slot` says which thing is wanted, and `inputs` everything that it is made from. Ask again every frame.
    pub fn fetch<T: Footprint>(
        &mut self,
        (snapshot, cache): (&Snapshot, &Cache),
        slot: &dyn Debug,
        inputs: &dyn Debug,
        make: impl FnOnce(&Work) -> Result<T> + Send + 'static,
    ) -> Fetched<T> {
        let [slot, inputs] = [slot, inputs].map(|part| self.hasher.hash_one(format!("{part:?}")));
        let slot = self.slots.entry((TypeId::of::<T>(), slot)).or_default();
        slot.last_frame = self.frame;
        let is_current = slot.made.as_ref().is_some_and(|made| made.0 == inputs);
        if !is_current && slot.making.is_none() && self.threads < MOST_THREADS {
            let progress = Progress::default();
            let work = Work::new(snapshot, cache, &progress);
            let erase = |made: T| {
                let bytes = made.bytes();
                (Arc::new(made) as Arc<dyn Any + Send + Sync>, bytes)
            };
            slot.making = Some((
                inputs,
                progress,
                std::thread::spawn(move || make(&work).map(erase).map_err(|error| error.to_string())),
            ));
            self.threads += 1;
        }
        let made = slot.made.as_ref().map(|made| made.1.as_ref());
        Fetched {
            value: made.and_then(|made| made.ok()?.0.clone().downcast().ok()),
            error: made.and_then(Result::err).filter(|_| is_current).cloned(),
            is_current,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.threads > 0
    }

    /// Takes in what is finished, and lets go of what has gone longest unseen.
    pub(super) fn begin_frame(&mut self) {
        for slot in self.slots.values_mut() {
            if let Some((inputs, _, thread)) = slot.making.take_if(|making| making.2.is_finished()) {
                slot.made = Some((inputs, thread.join().unwrap_or_else(|_| Err(super::CRASHED.to_owned()))));
                self.threads -= 1;
            }
        }
        let bytes = |slot: &Slot| slot.made.as_ref().and_then(|made| made.1.as_ref().ok()).map_or(0, |made| made.1);
        while self.slots.values().map(bytes).sum::<usize>() > BUDGET_BYTES {
            let unseen = self.slots.iter().filter(|(_, slot)| slot.last_frame < self.frame && slot.making.is_none());
            let Some(oldest) = unseen.min_by_key(|(_, slot)| slot.last_frame).map(|(key, _)| *key) else { break };
            self.slots.remove(&oldest);
        }
        self.frame += 1;
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.slots.values().filter_map(|slot| slot.making.as_ref()).for_each(|making| making.1.cancel());
    }
}
