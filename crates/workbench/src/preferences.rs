//! What is remembered between runs, outside any project.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const MOST_RECENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// For the journal.
    pub author: String,
    /// Whether a garment waits for the button, and is not draped again after each change.
    pub drapes_by_hand: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    #[serde(skip)]
    file: Option<PathBuf>,
}

impl Preferences {
    pub fn load() -> Self {
        let file =
            directories::ProjectDirs::from("", "", "Selvedge").map(|dirs| dirs.config_dir().join("preferences.json"));
        let saved = file.as_ref().and_then(|file| serde_json::from_slice::<Self>(&std::fs::read(file).ok()?).ok());
        let mut preferences = Self { file, ..saved.unwrap_or_default() };
        preferences.recent.retain(|path| path.exists());
        if preferences.author.is_empty() {
            preferences.author = selvedge_workflow::default_author();
        }
        preferences
    }

    pub fn remember(&mut self, project: &Path) {
        let project = std::path::absolute(project).unwrap_or_else(|_| project.to_owned());
        self.recent.retain(|other| *other != project);
        self.recent.insert(0, project);
        self.recent.truncate(MOST_RECENT);
        self.save();
    }

    /// A failure loses only a convenience, so it passes in silence.
    pub fn save(&self) {
        if let (Some(file), Ok(text)) = (&self.file, serde_json::to_vec_pretty(self)) {
            file.parent().map(std::fs::create_dir_all);
            selvedge_formats::write_whole(file, |writer| Ok(writer.write_all(&text)?)).ok();
        }
    }
}

/// Where a project goes when the user has not been asked: the sample, and one begun by dropping files.
pub fn projects_folder() -> PathBuf {
    let documents = directories::UserDirs::new().map(|dirs| dirs.document_dir().unwrap_or(dirs.home_dir()).to_owned());
    documents.unwrap_or_default().join("Selvedge")
}
