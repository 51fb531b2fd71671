//! The built program, run in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};

use nalgebra::SMatrix;
use selvedge_formats::scan::{self, Node};
use selvedge_geometry::Mesh;
use selvedge_imaging::Scan;
use serde_json::Value;
use tempfile::TempDir;

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_selvedge"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("DISPLAY");
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// It must succeed.
    pub fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// It must fail with status 1, and say all these things.
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let output = self.run(arguments);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && words.iter().all(|word| said.contains(word)), "{arguments}: {said}");
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// With whatever is not UTF-8 replaced, so that words can be looked for in any file.
    pub fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.read(name)).into_owned()
    }

    pub fn picture(&self, name: &str) -> image::DynamicImage {
        image::open(self.path(name)).unwrap()
    }

    /// Of the sample find in this folder.
    pub fn truth(&self, folder: &str) -> Value {
        serde_json::from_slice(&self.read(&format!("{folder}/truth.json"))).unwrap()
    }

    pub fn write_scan(&self, name: &str, scan: impl Into<Scan>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        scan::write(&self.path(name), &[Node::new("scan", scan.into())]).unwrap();
    }

    pub fn mesh(&self, name: &str) -> Mesh {
        scan::load(&self.path(name)).unwrap().0.scan.mesh
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// From a list of rows.
pub fn matrix<const N: usize>(rows: &Value) -> SMatrix<f64, N, N> {
    SMatrix::from_fn(|row, column| number(&rows[row][column]))
}
