//! Makes what the panels show (thumbnails, models, tiles) in the background, and keeps it while there is room.

use std::any::{Any, TypeId};
use std::collections::{HashMap, VecDeque};
use std::fmt::Debug;
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use selvedge_geometry::Progress;
use selvedge_project::Snapshot;
use selvedge_workflow::{Cache, Footprint, Result, Work};

/// Each thread may hold a decoded photograph.
const MOST_THREADS: usize = 3;
const BUDGET_BYTES: usize = 400 << 20;

type Key = (TypeId, u64);
type Made = Result<(Arc<dyn Any + Send + Sync>, usize), String>;

#[derive(Default)]
struct Slot {
    /// With the hash of what it was made from.
    made: Option<(u64, Made)>,
    is_ordered: bool,
    last_frame: u64,
}

struct Order {
    key: Key,
    inputs: u64,
    make: Box<dyn FnOnce() -> Made + Send>,
}

/// The threads go from one order to the next without waiting for a frame, which may be slow to draw.
#[derive(Clone, Default)]
struct Workshop(Arc<Mutex<Orders>>);

#[derive(Default)]
struct Orders {
    waiting: VecDeque<Order>,
    finished: Vec<(Key, u64, Made)>,
    threads: usize,
}

impl Workshop {
    fn orders(&self) -> MutexGuard<'_, Orders> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn order(&self, order: Order) {
        let mut orders = self.orders();
        orders.waiting.push_back(order);
        if orders.threads < MOST_THREADS {
            orders.threads += 1;
            let workshop = self.clone();
            std::thread::spawn(move || workshop.work());
        }
    }

    fn work(&self) {
        while let Some(Order { key, inputs, make }) = self.next_or_leave() {
            let made = catch_unwind(AssertUnwindSafe(make)).unwrap_or_else(|_| Err(super::CRASHED.to_owned()));
            self.orders().finished.push((key, inputs, made));
        }
    }

    /// Under one lock, so that no order is left to a thread that is leaving.
    fn next_or_leave(&self) -> Option<Order> {
        let mut orders = self.orders();
        let next = orders.waiting.pop_front();
        orders.threads -= usize::from(next.is_none());
        next
    }
}

/// While something is being made again, `value` is the one before, so that views do not flicker.
pub struct Fetched<T> {
    pub value: Option<Arc<T>>,
    pub error: Option<String>,
    pub is_current: bool,
}

#[derive(Default)]
pub struct Loader {
    slots: HashMap<Key, Slot>,
    hasher: RandomState,
    frame: u64,
    workshop: Workshop,
    /// Of all its work, to cancel it by.
    progress: Progress,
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
        let key = (TypeId::of::<T>(), slot);
        let slot = self.slots.entry(key).or_default();
        slot.last_frame = self.frame;
        let is_current = slot.made.as_ref().is_some_and(|made| made.0 == inputs);
        if !is_current && !std::mem::replace(&mut slot.is_ordered, true) {
            let work = Work::new(snapshot, cache, &self.progress);
            let erase = |made: T| {
                let bytes = made.bytes();
                (Arc::new(made) as Arc<dyn Any + Send + Sync>, bytes)
            };
            let make = Box::new(move || make(&work).map(erase).map_err(|error| error.to_string()));
            self.workshop.order(Order { key, inputs, make });
        }
        let made = slot.made.as_ref().map(|made| made.1.as_ref());
        Fetched {
            value: made.and_then(|made| made.ok()?.0.clone().downcast().ok()),
            error: made.and_then(Result::err).filter(|_| is_current).cloned(),
            is_current,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.slots.values().any(|slot| slot.is_ordered)
    }

    /// Takes in what is finished, and lets go of what has gone longest unseen. Orders that are not begun are withdrawn:
    /// this frame will place those that it still wants, with their present inputs.
    pub(super) fn begin_frame(&mut self) {
        let (waiting, finished) = {
            let mut orders = self.workshop.orders();
            (std::mem::take(&mut orders.waiting), std::mem::take(&mut orders.finished))
        };
        for order in waiting {
            self.slots.entry(order.key).or_default().is_ordered = false;
        }
        for (key, inputs, made) in finished {
            let slot = self.slots.entry(key).or_default();
            (slot.made, slot.is_ordered) = (Some((inputs, made)), false);
        }
        let bytes = |slot: &Slot| slot.made.as_ref().and_then(|made| made.1.as_ref().ok()).map_or(0, |made| made.1);
        while self.slots.values().map(bytes).sum::<usize>() > BUDGET_BYTES {
            let unseen = self.slots.iter().filter(|(_, slot)| slot.last_frame < self.frame && !slot.is_ordered);
            let Some(oldest) = unseen.min_by_key(|(_, slot)| slot.last_frame).map(|(key, _)| *key) else { break };
            self.slots.remove(&oldest);
        }
        self.frame += 1;
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.workshop.orders().waiting.clear();
        self.progress.cancel();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{RwLock, mpsc};
    use std::time::Duration;

    use selvedge_project::Project;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    struct Thing;

    impl Footprint for Thing {
        fn bytes(&self) -> usize {
            1
        }
    }

    fn ask(loader: &mut Loader, number: usize, make: impl FnOnce() + Send + 'static) -> Fetched<Thing> {
        loader.fetch((Project::empty().snapshot(), &Cache::default()), &number, &(), |_| {
            make();
            Ok(Thing)
        })
    }

    fn settle(loader: &mut Loader) {
        while loader.is_busy() {
            std::thread::yield_now();
            loader.begin_frame();
        }
    }

    #[test]
    fn all_that_one_frame_asks_for_is_made_without_another_even_after_a_crash() {
        let (mut loader, (begun, watching)) = (Loader::default(), mpsc::channel());
        for number in 0..20 {
            let begun = begun.clone();
            ask(&mut loader, number, move || {
                begun.send(()).unwrap();
                assert!(number >= MOST_THREADS, "planted");
            });
        }
        (0..20).for_each(|_| watching.recv_timeout(PATIENCE).unwrap());
        settle(&mut loader);
        let made: Vec<_> = (0..20).map(|number| ask(&mut loader, number, || ())).collect();
        assert!(made[..MOST_THREADS].iter().all(|one| one.error.is_some()));
        assert!(made[MOST_THREADS..].iter().all(|one| one.is_current && one.value.is_some()));
    }

    #[test]
    fn what_is_no_longer_asked_for_is_never_begun() {
        let (mut loader, (begun, watching), gate) = (Loader::default(), mpsc::channel(), Arc::new(RwLock::new(())));
        let shut = gate.write().unwrap();
        for number in 0..20 {
            let (begun, gate) = (begun.clone(), gate.clone());
            ask(&mut loader, number, move || {
                begun.send(()).unwrap();
                drop(gate.read());
            });
        }
        (0..MOST_THREADS).for_each(|_| watching.recv_timeout(PATIENCE).unwrap());
        loader.begin_frame();
        drop(shut);
        settle(&mut loader);
        assert_eq!(watching.try_iter().count(), 0);
    }
}
