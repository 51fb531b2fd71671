//! Where pieces would lie if a snap or a suggestion were accepted, and the verdict on that.

use selvedge_project::Digest;
use selvedge_workflow::Footprint;
use selvedge_workflow::table::{Join, Pose, reasons, verdicts};

use super::LightTable;
use super::ranked::Offer;
use super::scene::Scene;
use crate::egui::{self, Color32, Key, Modifiers, Ui};
use crate::session::Session;
use crate::{theme, widgets};

/// A snap less likely than this is not shown: almost any two edges can be pushed together.
const LEAST_SNAP: f64 = 0.02;

#[derive(Clone)]
pub(super) struct Ghost {
    pub poses: Vec<(usize, Pose)>,
    /// There is at least one. The first seats the pieces.
    pub joins: Vec<Join>,
    /// It is a suggestion from the ranked list, and not a snap.
    pub offer: Option<Offer>,
}

/// With the scene's key, and the pieces that were moved.
struct Snap(Option<Ghost>, Digest, Vec<usize>);

impl Footprint for Snap {
    fn bytes(&self) -> usize {
        4000
    }
}

impl Ghost {
    pub fn colour(&self) -> Color32 {
        colour_of(self.joins[0].probability)
    }
}

pub(super) fn colour_of(probability: f64) -> Color32 {
    match probability {
        0.75.. => theme::GOOD,
        0.25.. => theme::CAUTION,
        _ => theme::FAULT,
    }
}

impl LightTable {
    pub(super) fn ghost(&mut self, session: &mut Session, scene: &Scene, offers: &[Offer]) -> Option<Ghost> {
        let table = &scene.table;
        let in_hand =
            self.gesture.as_ref().filter(|gesture| !gesture.pieces.is_empty() && gesture.motion != Pose::identity());
        if let Some(offer) = self.ranked.current(offers).filter(|_| in_hand.is_none()) {
            let poses = table.seated(&offer.join);
            self.ranked.note_shown(&offer.join);
            return Some(Ghost { poses, joins: vec![offer.join.clone()], offer: Some(offer.clone()) });
        }

        let set_down = || table.movable(&self.set_down.iter().filter_map(|&id| table.index_of(id)).collect::<Vec<_>>());
        let (pieces, motion) =
            in_hand.map_or_else(|| (set_down(), Pose::identity()), |gesture| (gesture.pieces.clone(), gesture.motion));
        let solver =
            scene.solver.clone().filter(|_| pieces.first().is_some_and(|&first| table.group_of(first) == pieces))?;
        let moving: Vec<_> =
            pieces.iter().filter_map(|&piece| Some((piece, motion * table.items[piece].pose?))).collect();
        let (owned, key, moved) = (table.clone(), scene.key.clone(), pieces.clone());
        let fetched =
            session.fetch("snap", (table.snapshot.revision(), table.arrangement, &pieces, motion), move |_| {
                let snapped = solver.snap(&owned, &moving).filter(|snapped| snapped.probability >= LEAST_SNAP);
                let seated = |motion: Pose| moving.iter().map(|&(piece, pose)| (piece, motion * pose)).collect();
                Ok(Snap(
                    snapped.map(|snapped| Ghost { poses: seated(snapped.motion), joins: snapped.joins, offer: None }),
                    key,
                    moved,
                ))
            });
        // While the pointer moves, the last answer is near enough.
        let snap = fetched
            .value
            .filter(|snap| (fetched.is_current || in_hand.is_some()) && snap.1 == scene.key && snap.2 == pieces)?;
        snap.0.clone()
    }

    /// The buttons and keys that settle what the ghost shows.
    pub(super) fn ask_for_verdict(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene, ghost: &Ghost) {
        let (table, join, line) =
            (&*scene.table, &ghost.joins[0], ghost.offer.as_ref().and_then(|offer| offer.in_line.as_ref()));
        let what = if line.is_some() { "in line with" } else { "against" };
        let words =
            format!("{} {what} {}: {}", table.name(join.b), table.name(join.a), reasons::likelihood(join.probability));
        ui.label(egui::RichText::new(words).color(ghost.colour()));
        let mut is_asked = |label: &str, key: Key, is_enabled: bool| {
            let button = ui.add_enabled(is_enabled, egui::Button::new(label).shortcut_text(key.name()));
            button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, is_enabled, label));
            is_enabled && (button.clicked() || widgets::is_pressed(ui, Modifiers::NONE, key))
        };
        let is_free = self.gesture.is_none();
        let asked = [
            is_asked("Accept", Key::Enter, is_free),
            is_asked("Reject", Key::X, is_free),
            is_asked("Later", Key::L, is_free && line.is_none()),
        ];
        let note = &self.ranked.note;
        let edit = match (asked, line) {
            ([true, ..], Some(line)) => Ok(verdicts::accept_in_line(table, line, note)),
            ([true, ..], None) => verdicts::accept(table, &ghost.joins, note),
            ([_, true, _], _) => Ok(verdicts::reject(table, join, note)),
            ([_, _, true], _) => Ok(verdicts::keep_for_later(table, join, note)),
            _ => return,
        };
        if session.attempt(edit) {
            (self.ranked.note, self.set_down) = Default::default();
        }
    }
}
