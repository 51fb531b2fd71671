//! Runs the real program on the X display, and works it with the real pointer and keyboard through xdotool.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use selvedge_project::Project;
use serde_json::Value;
use tempfile::TempDir;

/// Only so that a broken window fails and does not hang. Software drawing on a busy machine is slow.
const PATIENCE: Duration = Duration::from_secs(120);
const PAUSE: Duration = Duration::from_millis(100);
/// In the program's home folder.
pub const CONTROLS: &str = "controls.json";

pub struct Window {
    pub child: Child,
    /// The program's home folder, which keeps the tests away from the user's own.
    pub home: TempDir,
    /// When the pointer or the keyboard was last worked.
    pub last_input: Instant,
}

fn xdotool(arguments: &[&str]) -> Option<String> {
    let output = Command::new("xdotool").args(arguments).output().expect("xdotool is installed");
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The program that was built with these tests.
pub fn program() -> Command {
    Command::new(env!("CARGO_BIN_EXE_selvedge"))
}

fn start(command: &mut Command, home: &Path) -> Child {
    command.env("HOME", home).env("SELVEDGE_CONTROLS", home.join(CONTROLS)).env("WINIT_X11_SCALE_FACTOR", "1");
    // Without a session bus there is no desktop portal, so dialogs are zenity's wherever this runs.
    command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env_remove("XDG_CONFIG_HOME").env_remove("WAYLAND_DISPLAY");
    command.env("XDG_RUNTIME_DIR", home).spawn().expect("the program starts")
}

impl Window {
    pub fn open(files: &[&Path]) -> Self {
        Self::of(program().args(files))
    }

    pub fn of(command: &mut Command) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut window = Self { last_input: Instant::now(), child: start(command, home.path()), home };
        window.take_focus();
        window
    }

    /// Kills the program, as a crash would, and starts it again.
    pub fn restart(&mut self, files: &[&Path]) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
        std::fs::remove_file(self.home.path().join(CONTROLS)).unwrap();
        self.child = start(program().args(files), self.home.path());
        self.take_focus();
    }

    fn take_focus(&mut self) {
        self.find("File");
        let id = self.until("the window", |_| xdotool(&["search", "--onlyvisible", "--class", "^selvedge$"]));
        xdotool(&["windowmove", id.trim(), "0", "0", "windowfocus", id.trim()]).unwrap();
    }

    pub fn until<T>(&mut self, what: &str, mut look: impl FnMut(&Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            if let Some(found) = look(self) {
                return found;
            }
            assert_eq!(self.child.try_wait().unwrap(), None, "the program stopped while waiting for {what}");
            let labels = self.labels();
            let refusal = labels.iter().find(|label| label.starts_with("Not done:") && !what.starts_with("Not done:"));
            assert!(refusal.is_none() && began.elapsed() < PATIENCE, "never saw {what}; the window shows {labels:#?}");
            std::thread::sleep(PAUSE);
        }
    }

    pub fn state(&self) -> Value {
        std::fs::read(self.home.path().join(CONTROLS))
            .ok()
            .and_then(|text| serde_json::from_slice(&text).ok())
            .unwrap_or_default()
    }

    pub fn labels(&self) -> Vec<String> {
        self.state()["controls"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|control| Some(control["label"].as_str()?.to_owned()))
            .collect()
    }

    /// Left, top, right and bottom of the control with this label. One ending in `*` matches any that begin so.
    pub fn place_of(&self, label: &str) -> Option<[i64; 4]> {
        let state = self.state();
        let is_it = |control: &&Value| {
            let own = control["label"].as_str().unwrap_or_default();
            control["enabled"] == true && label.strip_suffix('*').map_or(own == label, |start| own.starts_with(start))
        };
        let is_text = |control: &&Value| ["Label", "TextRun"].iter().any(|role| control["role"] == *role);
        let control = state["controls"].as_array()?.iter().filter(is_it).min_by_key(is_text)?;
        serde_json::from_value(control["rect"].clone()).ok()
    }

    pub fn find(&mut self, label: &str) -> [i64; 4] {
        self.until(label, |window| window.place_of(label))
    }

    /// Does something, and waits for the window to have drawn since.
    pub fn send(&mut self, arguments: &[&str]) {
        let before = self.state()["frame"].as_u64();
        self.last_input = Instant::now();
        xdotool(arguments).unwrap();
        self.until("a frame", |window| {
            (window.state()["frame"].as_u64() > before.map(|frame| frame + 1)).then_some(())
        });
    }

    /// At shares of the control's width and height. It follows the control until that holds still.
    pub fn point_at(&mut self, label: &str, [across, down]: [f64; 2]) {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < PATIENCE, "{label} never holds still");
            let place @ [left, top, right, bottom] = self.find(label);
            let (x, y) = (left + ((right - left) as f64 * across) as i64, top + ((bottom - top) as f64 * down) as i64);
            self.send(&[
                "mousemove",
                &(x + 1).to_string(),
                &y.to_string(),
                "mousemove",
                &x.to_string(),
                &y.to_string(),
            ]);
            if self.place_of(label) == Some(place) {
                return;
            }
        }
    }

    /// Where the middle of one control lies, as shares of another's width and height.
    pub fn share_of(&mut self, label: &str, within: &str) -> [f64; 2] {
        let ([left, top, right, bottom], outer) = (self.find(label), self.find(within));
        [((left + right) / 2, 0), ((top + bottom) / 2, 1)]
            .map(|(at, axis)| (at - outer[axis]) as f64 / (outer[axis + 2] - outer[axis]) as f64)
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(label, [0.5, 0.5]);
    }

    pub fn click_at(&mut self, label: &str, shares: [f64; 2]) {
        self.point_at(label, shares);
        self.send(&["click", "1"]);
    }

    pub fn drag(&mut self, label: &str, path: &[[f64; 2]]) {
        self.point_at(label, path[0]);
        self.send(&["mousedown", "1"]);
        path[1..].iter().for_each(|&shares| self.point_at(label, shares));
        self.send(&["mouseup", "1"]);
    }

    /// Waits until nothing is being drawn, which an idle window must come to.
    pub fn fall_idle(&mut self) {
        self.until("the window to fall idle", |window| {
            let before = window.state()["frame"].as_u64();
            std::thread::sleep(Duration::from_secs(3));
            (window.state()["frame"].as_u64() == before).then_some(())
        });
    }

    pub fn press(&mut self, keys: &str) {
        self.send(&["key", keys]);
    }

    pub fn type_text(&mut self, text: &str) {
        self.send(&["type", text]);
    }

    /// Answers the system's file dialog.
    pub fn choose(&mut self, path: &Path) {
        let dialog = || xdotool(&["search", "--onlyvisible", "--class", "zenity"]);
        let id = self.until("a file dialog", |_| dialog());
        // The dialog ignores keys until it has listed its folder, so the answer is given until it is taken.
        self.until("the dialog to close", |_| {
            xdotool(&[
                "windowfocus",
                id.trim(),
                "sleep",
                "1",
                "key",
                "ctrl+l",
                "ctrl+a",
                "type",
                &path.to_string_lossy(),
            ]);
            xdotool(&["sleep", "1", "key", "Return", "sleep", "2"]);
            dialog().is_none().then_some(())
        });
        self.take_focus();
    }

    pub fn project_path(&self) -> PathBuf {
        let preferences = std::fs::read(self.home.path().join(".config/selvedge/preferences.json")).unwrap();
        serde_json::from_slice::<Value>(&preferences).unwrap()["recent"][0].as_str().unwrap().into()
    }

    /// Waits until the project on disk, as another program reads it, gives `look` what it wants.
    pub fn saved<T>(&mut self, what: &str, look: impl Fn(&Project) -> Option<T>) -> T {
        self.until(what, |window| look(&Project::scratch(&window.project_path()).unwrap()))
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
