//! Works the real window through every kind of action, and times each. It needs Linux, xdotool and an X display:
//!
//! ```text
//! xvfb-run -a -s '-screen 0 1400x900x24' cargo bench --workspace --bench window -- [FRAGMENTS…] [PART…] [PROGRAM]
//! ```
//!
//! It takes finds of 20 and 200 fragments through all the parts of `script.rs`, unless others are named. `PROGRAM` is
//! the path of another build to time.

#![allow(clippy::print_stdout, clippy::print_stderr)]
#![allow(clippy::unwrap_used, reason = "it fails as the tests do, whose driver it shares")]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/window/driver.rs"]
mod driver;
mod meter;
mod script;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use tempfile::TempDir;

use driver::Window;
use meter::{Meter, Reading};
use script::{Action, Input, MIDDLE, PARTS};

const USUAL_SIZES: [usize; 2] = [20, 200];
const FIND: &str = "--fragment-cm 4 --decoration motifs --wear fresh --seed 77";
const KEY: &str = "\
done      from the last key or click until the window stops drawing
work      processor time, without that of drawing in software
panels    the longest that the panels kept a frame waiting, by the clock
thread    the most processor time that the window's own thread spent on a frame";

fn main() -> ExitCode {
    let (mut sizes, mut parts, mut program) = (Vec::new(), Vec::new(), PathBuf::from(driver::program().get_program()));
    for argument in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        match (argument.parse(), PARTS.iter().find(|part| part.0 == argument)) {
            (Ok(size @ 10..), _) => sizes.push(size),
            (_, Some(part)) => parts.push(part),
            _ if Path::new(&argument).is_file() => program = argument.into(),
            _ => {
                return refuse(&format!(
                    "{argument} is no size from 10 up, no program, and none of {:?}",
                    PARTS.map(|part| part.0)
                ));
            }
        }
    }
    if std::env::var_os("DISPLAY").is_none() {
        return refuse("it needs an X display, such as xvfb-run gives");
    }
    let sizes = if sizes.is_empty() { USUAL_SIZES.to_vec() } else { sizes };
    let parts = if parts.is_empty() { PARTS.iter().collect() } else { parts };
    println!("{KEY}");
    let mut failures = 0;
    for size in sizes {
        println!("\n{:44} {:>8} {:>8} {:>9} {:>9}", format!("{size} fragments"), "done", "work", "panels", "thread");
        let mut bench = Bench::start(&program, size);
        for (part, actions) in std::iter::once(&script::OPENING).chain(parts.iter().copied()) {
            failures += actions.iter().filter(|action| !bench.report(part, action)).count();
        }
        println!("{:44} {:5.0} MB", "peak memory", meter::peak_megabytes(&bench.window));
    }
    if failures == 0 { ExitCode::SUCCESS } else { refuse(&format!("{failures} actions were not done")) }
}

fn refuse(why: &str) -> ExitCode {
    eprintln!("error: {why}");
    ExitCode::FAILURE
}

struct Bench {
    window: Window,
    /// It holds the find, and what is exported.
    folder: TempDir,
    program: PathBuf,
    fragments: usize,
}

impl Bench {
    fn start(program: &Path, fragments: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        make_find(program, folder.path(), fragments, "photographs");

        // File dialogs are the system's, and are not timed: a stand-in for zenity answers them at once.
        let dialog = folder.path().join("zenity");
        std::fs::write(&dialog, "#!/bin/sh\nexec /bin/cat \"$HOME/answer\"\n").unwrap();
        assert!(Command::new("chmod").arg("+x").arg(&dialog).status().unwrap().success());
        let mut command = Command::new(program.canonicalize().unwrap());
        let window = Window::of(command.env("PATH", folder.path()).env("RUST_LOG", "off"));
        print_row("start", &Meter::since_start(&window).stop(&window));
        Self { window, folder, program: program.into(), fragments }
    }

    /// Says whether the action was done.
    fn report(&mut self, part: &str, action: &Action) -> bool {
        let name = format!("{part}: {}", action.0);
        self.time(action)
            .map(|reading| print_row(&name, &reading))
            .map_err(|missing| {
                println!("{name:44} not done: there is no {missing:?}");
                eprintln!("The window shows {:?}", self.window.labels());
            })
            .is_ok()
    }

    /// The error is the label or the file that was looked for in vain.
    fn time(&mut self, &(_, inputs, sign): &Action) -> Result<Reading, &'static str> {
        let (last, before) = inputs.split_last().unwrap();
        for input in before {
            self.aim(input)?;
            self.give(input);
        }
        if before.iter().any(|input| !matches!(input, Input::Answer(_))) {
            Meter::start(&self.window).stop(&self.window);
        }
        self.aim(last)?;
        let meter = Meter::start(&self.window);
        self.give(last);
        let reading = meter.stop(&self.window);
        // The last export's news is still on show if this one came to nothing.
        for input in before {
            if let Input::Answer(name) = *input
                && !self.folder.path().join(name).exists()
            {
                return Err(name);
            }
        }
        self.window.place_of(sign).map(|_| reading).ok_or(sign)
    }

    fn aim(&mut self, input: &Input) -> Result<(), &'static str> {
        let (label, shares) = match *input {
            Input::Click(label) | Input::DoubleClick(label) | Input::ClickThenKey(label, _) | Input::Zoom(label) => {
                (label, MIDDLE)
            }
            Input::CtrlClick(label, shares) | Input::Drag(label, shares, _) => (label, shares),
            Input::Key(_) | Input::Type(_) | Input::Answer(_) | Input::MakeScans => return Ok(()),
        };
        if self.window.place_of(label).is_none() {
            Meter::start(&self.window).stop(&self.window);
            self.window.place_of(label).ok_or(label)?;
        }
        self.window.point_at(label, shares);
        Ok(())
    }

    fn give(&mut self, input: &Input) {
        let window = &mut self.window;
        match *input {
            Input::Click(_) => window.send(&["click", "1"]),
            Input::CtrlClick(..) => {
                [["keydown", "ctrl"], ["click", "1"], ["keyup", "ctrl"]].iter().for_each(|step| window.send(step));
            }
            Input::DoubleClick(_) => window.send(&["click", "--repeat", "2", "--delay", "1", "1"]),
            Input::ClickThenKey(_, key) => {
                window.send(&["click", "1"]);
                window.press(key);
            }
            Input::Zoom(_) => window.send(&["click", "--repeat", "8", "--delay", "1", "4"]),
            Input::Drag(_, _, [right, down]) => {
                window.send(&["mousedown", "1"]);
                let half_way = [right / 2, down / 2].map(|pixels| pixels.to_string());
                (0..2).for_each(|_| window.send(&["mousemove_relative", "--", &half_way[0], &half_way[1]]));
                window.send(&["mouseup", "1"]);
            }
            Input::Key(keys) => window.press(keys),
            Input::Type(text) => window.type_text(text),
            Input::Answer(name) => {
                let answer = self.folder.path().join(name);
                std::fs::write(window.home.path().join("answer"), answer.as_os_str().as_encoded_bytes()).unwrap();
            }
            Input::MakeScans => {
                make_find(&self.program, &self.folder.path().join("scans"), (self.fragments / 10).max(2), "scans");
            }
        }
    }
}

fn make_find(program: &Path, folder: &Path, fragments: usize, recorded_as: &str) {
    let mut sample = Command::new(program);
    sample.arg("sample").arg(folder).args(FIND.split(' '));
    let made = sample.args(["--fragments", &fragments.to_string(), "--as", recorded_as]).output().unwrap();
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
}

fn print_row(name: &str, Reading { done, work, panels, thread }: &Reading) {
    let [panels, thread] =
        [panels, thread].map(|time| time.map_or("–".into(), |time| format!("{} ms", time.as_millis())));
    println!("{name:44} {:6.2} s {:6.2} s {panels:>9} {thread:>9}", done.as_secs_f64(), work.as_secs_f64());
}
