//! The five tabs, which follow the work.

mod evaluate;
mod exhibit;
mod find;
mod garment;
mod scans;
mod table;
mod thumbnail;
mod ties;

pub use garment::{LiveDrape, drape_if_wanted, drape_later};

use crate::egui::Ui;
use crate::session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Find,
    Table,
    Garment,
    Evaluate,
    Exhibit,
}

impl Tab {
    pub const ALL: [Self; 5] = [Self::Find, Self::Table, Self::Garment, Self::Evaluate, Self::Exhibit];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Find => "Bring in, prepare, measure and catalogue the fragments",
            Self::Table => "Join fragments, and register scans that overlap",
            Self::Garment => "Sew a pattern and drape it",
            Self::Evaluate => "Weigh rival reconstructions",
            Self::Exhibit => "Export for a gallery or the web",
        }
    }
}

/// What each tab remembers about its own view. None of it is in the project.
#[derive(Default)]
pub struct Tabs {
    find: find::FindTab,
    table: table::TableTab,
    garment: garment::GarmentTab,
    evaluate: evaluate::EvaluateTab,
    exhibit: exhibit::ExhibitTab,
}

impl Tabs {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        match session.tab {
            Tab::Find => self.find.show(ui, session),
            Tab::Table => self.table.show(ui, session),
            Tab::Garment => self.garment.show(ui, session),
            Tab::Evaluate => self.evaluate.show(ui, session),
            Tab::Exhibit => self.exhibit.show(ui, session),
        }
    }
}
