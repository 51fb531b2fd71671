//! Watches the window's process from outside, through `/proc` and its file of controls.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::driver::{CONTROLS, Window};

const BETWEEN_LOOKS: Duration = Duration::from_millis(4);
/// A window with work in hand draws every tenth of a second, so one that is still for a quarter has none. Looks are
/// counted, and not time, since on a busy machine the watcher too is kept waiting.
const STILL_LOOKS: u32 = 60;
/// Looking at every thread is costly, so it is done only at every so many looks.
const LOOKS_A_SEARCH: u32 = 6;
/// Only so that a window that never stops drawing fails and does not hang.
const PATIENCE: Duration = Duration::from_secs(900);
/// The unit of a process's times.
const TICK: Duration = Duration::from_millis(10);

pub struct Reading {
    pub done: Duration,
    pub work: Duration,
    /// `None` from a program that does not tell.
    pub panels: Option<Duration>,
    /// `None` where it was not watched from the beginning.
    pub thread: Option<Duration>,
}

pub struct Meter {
    /// The frame and the processor time that it counts from. `None` counts from the program's start.
    from: Option<(u64, Duration)>,
    input_ends: Sender<()>,
    watcher: JoinHandle<(Instant, Duration)>,
}

impl Meter {
    pub fn start(window: &Window) -> Self {
        let from = Some((window.state()["frame"].as_u64().unwrap(), work_of(&process_of(window))));
        Self { from, ..Self::since_start(window) }
    }

    pub fn since_start(window: &Window) -> Self {
        let (process, id, controls) = (process_of(window), window.child.id(), window.home.path().join(CONTROLS));
        let (input_ends, input) = mpsc::channel();
        Self { from: None, input_ends, watcher: std::thread::spawn(move || watch(&process, id, &controls, &input)) }
    }

    /// Waits for the window to come to rest.
    pub fn stop(self, window: &Window) -> Reading {
        drop(self.input_ends);
        let (last_frame, thread) = self.watcher.join().unwrap();
        let (frame, work) = self.from.unwrap_or_default();
        let slowest: Vec<(u64, f64)> = serde_json::from_value(window.state()["slowest"].take()).unwrap_or_default();
        Reading {
            done: last_frame.saturating_duration_since(window.last_input),
            work: work_of(&process_of(window)).saturating_sub(work),
            panels: slowest.iter().find(|one| one.0 > frame).map(|one| Duration::from_secs_f64(one.1 / 1000.0)),
            thread: self.from.map(|_| thread),
        }
    }
}

/// When the last frame came, and the most that the main thread ran between two.
fn watch(process: &Path, id: u32, controls: &Path, input: &Receiver<()>) -> (Instant, Duration) {
    let main_thread = process.join(format!("task/{id}"));
    let written = || controls.metadata().and_then(|file| file.modified()).ok();
    let (began, mut seen, mut ran, mut longest) = (Instant::now(), written(), run_time(&main_thread), Duration::ZERO);
    let (mut last_frame, mut still_looks) = (began, 0);
    while still_looks < STILL_LOOKS {
        assert!(began.elapsed() < PATIENCE, "the window never came to rest");
        std::thread::sleep(BETWEEN_LOOKS);
        let has_drawn = std::mem::replace(&mut seen, written()) != seen;
        if has_drawn {
            let before = std::mem::replace(&mut ran, run_time(&main_thread));
            (longest, last_frame) = (longest.max(ran.saturating_sub(before)), Instant::now());
        }
        let is_worked = input.try_recv() == Err(mpsc::TryRecvError::Empty);
        still_looks += 1;
        // Only the threads tell a slow frame from no frame.
        let is_at_work = still_looks % LOOKS_A_SEARCH == 0 && threads(process).any(|thread| is_running(&thread));
        if has_drawn || is_worked || is_at_work {
            still_looks = 0;
        }
    }
    (last_frame, longest)
}

pub fn peak_megabytes(window: &Window) -> f64 {
    let status = read(&process_of(window), "status");
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    peak.map_or(f64::NAN, |kilobytes: f64| kilobytes / 1024.0)
}

fn process_of(window: &Window) -> PathBuf {
    format!("/proc/{}", window.child.id()).into()
}

fn threads(process: &Path) -> impl Iterator<Item = PathBuf> {
    process.join("task").read_dir().unwrap().flatten().map(|thread| thread.path())
}

/// Empty for a thread that has ended.
fn read(task: &Path, name: &str) -> String {
    std::fs::read_to_string(task.join(name)).unwrap_or_default()
}

/// The fields of `stat` that follow the name, from the state on.
fn stat(task: &Path) -> Vec<String> {
    read(task, "stat").rsplit(") ").next().unwrap_or_default().split(' ').map(str::to_owned).collect()
}

/// Or waiting for a core, or for the disk.
fn is_running(thread: &Path) -> bool {
    ["R", "D"].contains(&stat(thread)[0].as_str())
}

fn run_time(thread: &Path) -> Duration {
    Duration::from_nanos(read(thread, "schedstat").split(' ').next().and_then(|ns| ns.parse().ok()).unwrap_or(0))
}

/// The process's own count is used, since it takes in the threads that have ended.
fn work_of(process: &Path) -> Duration {
    let ticks: u32 = stat(process)[11..=12].iter().map(|ticks| ticks.parse::<u32>().unwrap()).sum();
    (TICK * ticks).saturating_sub(drawing_threads(process).map(|thread| run_time(&thread)).sum())
}

/// Mesa names its rasterisers, but not the thread that feeds them. Threads are listed as they were begun, and in a window
/// at rest the only nameless ones that were begun after the engine's are Mesa's.
fn drawing_threads(process: &Path) -> impl Iterator<Item = PathBuf> {
    let program = read(process, "comm");
    let named =
        threads(process).map(move |thread| (Some(read(&thread, "comm")).filter(|name| *name != program), thread));
    let later = named.skip_while(|(name, _)| name.is_none());
    later.filter(|(name, _)| name.as_ref().is_none_or(|name| name.starts_with("llvmpipe"))).map(|(_, thread)| thread)
}
