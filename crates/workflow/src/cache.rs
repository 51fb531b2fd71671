//! Decoded scans, pictures and whatever else can be made again, within a budget of bytes.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Result;

/// Room for a few of the largest scans, on a laptop of 8 GB.
const BUDGET_BYTES: usize = 1500 << 20;

pub trait Footprint: Send + Sync + 'static {
    /// Roughly.
    fn bytes(&self) -> usize;
}

type Key = (TypeId, String);

/// Clones share one cache. A thing is keyed by its type and by everything that it is made from.
#[derive(Clone, Default)]
pub struct Cache(Arc<Mutex<Shelf>>);

#[derive(Default)]
struct Shelf {
    entries: HashMap<Key, Entry>,
    /// Held while a thing is made, so that two threads do not decode one large file twice.
    makers: HashMap<Key, Arc<Mutex<()>>>,
    uses: u64,
    bytes: usize,
}

struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
    last_use: u64,
}

fn key_of<T: 'static>(inputs: &impl Debug) -> Key {
    (TypeId::of::<T>(), format!("{inputs:?}"))
}

impl Cache {
    pub fn get<T: Footprint>(&self, inputs: &impl Debug) -> Option<Arc<T>> {
        let shelf = &mut *self.shelf();
        let entry = shelf.entries.get_mut(&key_of::<T>(inputs))?;
        shelf.uses += 1;
        entry.last_use = shelf.uses;
        entry.value.clone().downcast().ok()
    }

    pub fn put<T: Footprint>(&self, inputs: &impl Debug, value: Arc<T>) {
        let shelf = &mut *self.shelf();
        shelf.uses += 1;
        let entry = Entry { bytes: value.bytes(), value, last_use: shelf.uses };
        shelf.bytes += entry.bytes;
        shelf.bytes -= shelf.entries.insert(key_of::<T>(inputs), entry).map_or(0, |replaced| replaced.bytes);
        while shelf.bytes > BUDGET_BYTES && shelf.entries.len() > 1 {
            let oldest = shelf.entries.iter().min_by_key(|(_, entry)| entry.last_use).map(|(key, _)| key.clone());
            shelf.bytes -= oldest.and_then(|key| shelf.entries.remove(&key)).map_or(0, |entry| entry.bytes);
        }
    }

    pub fn get_or_make<T: Footprint>(&self, inputs: &impl Debug, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let maker = self.shelf().makers.entry(key_of::<T>(inputs)).or_default().clone();
        // One of rayon's threads must not wait: it may itself be the maker, further down its stack.
        let _turn =
            rayon::current_thread_index().is_none().then(|| maker.lock().unwrap_or_else(PoisonError::into_inner));
        let made =
            self.get(inputs).map_or_else(|| make().map(Arc::new).inspect(|made| self.put(inputs, made.clone())), Ok);
        self.shelf().makers.remove(&key_of::<T>(inputs));
        made
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Weighing(usize);

    impl Footprint for Weighing {
        fn bytes(&self) -> usize {
            self.0
        }
    }

    #[test]
    fn the_least_recently_used_goes_first() {
        let cache = Cache::default();
        for name in ["hem", "cuff", "hem", "gore"] {
            cache.get_or_make(&name, || Ok(Weighing(BUDGET_BYTES / 2))).unwrap();
        }
        assert_eq!(["hem", "cuff", "gore"].map(|name| cache.get::<Weighing>(&name).is_some()), [true, false, true]);
    }
}
