//! The light table: the expert lays fragments out and joins them, and the program suggests.

mod card;
mod cloth;
mod decided;
mod gesture;
mod ghost;
mod lens;
mod ranked;
mod scene;
mod selected;
mod signs;
mod solid_tools;
mod solids;
mod toolbar;
mod tray;

use nalgebra::Point3;
use selvedge_project::Id;
use selvedge_project::records::{Arrangement, Form, Fragment, MarkKind};

use crate::egui::{Key, Modifiers, Ui};
use crate::session::Session;
use crate::widgets;

/// What a plain drag or click does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Move,
    Edge,
    Ruler,
    /// Moves what lies under flat fragments.
    Underlay,
    /// For solids.
    Pairs,
    Correct(MarkKind),
}

#[derive(Default)]
pub struct LightTable {
    form: Form,
    arrangement: Arrangement,
    /// Shown beside it, to compare.
    rival: Option<Arrangement>,
    scenes: scene::Scenes,
    tool: Tool,
    /// What has been drawn or picked with the tool, on the table.
    trace: Vec<Point3<f64>>,
    gesture: Option<gesture::Gesture>,
    /// Pieces that have just been set down, and may snap.
    set_down: Vec<Id<Fragment>>,
    is_to_assemble: bool,
    ranked: ranked::Ranked,
    sight: toolbar::Sight,
    cloth: cloth::ClothView,
    solids: solids::SolidView,
    pairs: solid_tools::Pairs,
    /// As it was in the last frame.
    selection: Vec<Id<Fragment>>,
}

impl LightTable {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let scene = self.scene(session);
        widgets::left_panel(ui, "table", |ui| {
            super::choose_work(ui, session);
            scene.iter().for_each(|scene| self.tray(ui, session, scene));
        });
        let scene = match scene {
            Ok(scene) if !scene.table.items.is_empty() => scene,
            other => {
                let (title, advice) = match &other {
                    Ok(scene) if scene.stock.unflattened.is_empty() && !scene.stock.bare_clouds.is_empty() => {
                        ("Nothing here can be joined", tray::BARE_CLOUDS)
                    }
                    Ok(scene) if scene.stock.unflattened.is_empty() => {
                        ("No fragments yet", "Add scans or photographs, and they appear in the tray.")
                    }
                    Ok(_) => (
                        "The scans are not flat yet",
                        "Thin scans are joined as flat cloth. Lay them flat, or assemble them at once.",
                    ),
                    Err(None) => ("Getting the fragments out…", ""),
                    Err(Some(error)) => ("The fragments cannot be shown", error.as_str()),
                };
                return widgets::middle(ui, |ui| _ = widgets::empty(ui, title, advice, None));
            }
        };
        if self.selection != session.selection.fragments {
            self.selection.clone_from(&session.selection.fragments);
            self.ranked.begin_again();
            self.set_down.retain(|fragment| self.selection.contains(fragment));
            self.trace.clear();
        }
        let offers = self.offers(session, &scene);
        if offers.is_empty() && session.has_loaded() {
            self.ranked.begin_again();
        }
        let ghost = self.ghost(session, &scene, &offers);
        widgets::right_panel(ui, "table", |ui| {
            decided::lapsed(ui, session, &scene);
            self.selected(ui, session, &scene);
            self.ranked_joins(ui, session, &scene, &offers);
            decided::show(ui, session, &scene, &self.ranked.note);
        });
        widgets::middle(ui, |ui| {
            widgets::toolbar(ui, "table", |ui| self.toolbar(ui, session, &scene));
            widgets::toolbar(ui, "instructions", |ui| self.instructions(ui, session, &scene, ghost.as_ref()));
            match self.form {
                Form::Flat => self.show_cloth(ui, session, &scene, ghost.as_ref()),
                Form::Solid => self.show_solids(ui, session, &scene, ghost.as_ref()),
            }
        });
        if widgets::is_pressed(ui, Modifiers::NONE, Key::Escape) {
            self.let_go(session, ghost.is_some());
        } else if widgets::is_pressed(ui, Modifiers::COMMAND, Key::A) {
            scene.select(session, scene.table.shown().map(|(piece, _)| piece));
        }
    }

    fn take_up(&mut self, tool: Tool) {
        (self.tool, self.trace, self.pairs, self.gesture) = (tool, Vec::new(), Default::default(), None);
        self.set_down.clear();
        self.ranked.begin_again();
    }

    /// Of one thing at a time, the most passing first.
    fn let_go(&mut self, session: &mut Session, has_ghost: bool) {
        if self.gesture.take().is_some() || has_ghost {
            self.set_down.clear();
            self.ranked.begin_again();
        } else if self.tool != Tool::Move {
            self.take_up(Tool::Move);
        } else {
            session.selection.fragments.clear();
        }
    }

    fn frame(&mut self) {
        self.cloth.view.frame();
        self.solids.view.frame();
    }
}
