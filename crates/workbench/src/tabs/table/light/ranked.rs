//! The joins that the program suggests for what is selected, the likeliest first.

use nalgebra::{Point3, Vector3};
use selvedge_project::Digest;
use selvedge_project::records::{self, JoinStanding, Tie, TieKind};
use selvedge_workflow::table::{InLine, Join, Pose, verdicts};
use selvedge_workflow::{Footprint, ties};

use super::card::CARD_HEIGHT;
use super::lens::Lens;
use super::scene::Scene;
use super::{LightTable, Tool};
use crate::egui::{self, Key, Modifiers, Ui};
use crate::session::{Lane, Session};
use crate::widgets;

const MOST_SHOWN: usize = 12;
/// How far from a line drawn along an edge a seam may lie.
pub(super) const EDGE_POINTS: f32 = 16.0;

#[derive(Default)]
pub(super) struct Ranked {
    /// The one that is shown in place.
    pub at: Option<usize>,
    /// It goes with the next verdict.
    pub note: String,
    /// The view, and then the list, are to bring it into sight.
    pub has_stepped: [bool; 2],
    shown: Option<(usize, usize, Pose)>,
    /// The line of sight along which an edge was drawn, and the line's reach.
    sight: Option<(Vector3<f64>, f64)>,
}

#[derive(Clone)]
pub(super) struct Offer {
    pub join: Join,
    pub in_line: Option<InLine>,
    pub is_kept: bool,
}

struct Suggestions(Vec<Join>, Digest);

impl Footprint for Suggestions {
    fn bytes(&self) -> usize {
        1000 * self.0.len()
    }
}

impl Ranked {
    pub fn begin_again(&mut self) {
        self.at = None;
    }

    pub fn is_showing(&self) -> bool {
        self.at.is_some()
    }

    pub fn look_along(&mut self, lens: &Lens) {
        (self.sight, self.at) = (Some((lens.away(), f64::from(EDGE_POINTS) * lens.units_per_point)), None);
    }

    pub fn current<'a>(&self, offers: &'a [Offer]) -> Option<&'a Offer> {
        offers.get(self.at?).or(offers.last())
    }

    pub fn note_shown(&mut self, join: &Join) {
        if self.shown.replace((join.a, join.b, join.a_from_b)) != self.shown {
            self.has_stepped = [true; 2];
        }
    }

    pub fn step_to(&mut self, at: usize) {
        (self.at, self.has_stepped) = (Some(at), [true; 2]);
    }
}

impl LightTable {
    /// Those kept for later come after the rest, and those that only lie in line come last.
    pub(super) fn offers(&self, session: &mut Session, scene: &Scene) -> Vec<Offer> {
        let (table, Some(solver)) = (&*scene.table, &scene.solver) else { return Vec::new() };
        let (owned, key, asked) = (scene.table.clone(), scene.key.clone(), solver.clone());
        let inputs = (&scene.key, table.snapshot.stamp::<records::Join>(), table.snapshot.stamp::<Tie>());
        let fetched = session.fetch((table.arrangement, table.form), inputs, move |work| {
            Ok(Suggestions(asked.suggestions(&owned, &work.progress)?, key))
        });
        let fresh = fetched.value.iter().filter(|found| found.1 == scene.key).flat_map(|found| &found.0);

        let is_by_edge = self.tool == Tool::Edge && !self.trace.is_empty();
        let bears = |join: &&Join| {
            table.items[join.a].group != table.items[join.b].group
                && match is_by_edge {
                    true => self.runs_along_trace(scene, join),
                    false => {
                        scene.selected.is_empty() || scene.selected.iter().any(|piece| [join.a, join.b].contains(piece))
                    }
                }
        };
        let offer = |join: &Join, in_line, is_kept| {
            let from_selected = if scene.selected.contains(&join.b) { join.reversed() } else { join.clone() };
            Offer { join: table.oriented(&from_selected), in_line, is_kept }
        };
        let unjudged = fresh.filter(bears).filter(|join| table.record_like(join).is_none()).take(MOST_SHOWN);
        let kept =
            table.joins.iter().filter(|one| one.standing == JoinStanding::Later).map(|one| &one.join).filter(bears);
        let is_untied = |line: &&InLine| {
            let pair = [line.a, line.b].map(|piece| table.items[piece].piece.fragment());
            let settles = |tie: &Tie| {
                matches!(tie.kind, TieKind::SameThreads | TieKind::NotWith)
                    && pair.contains(&tie.a)
                    && pair.contains(&tie.b)
            };
            !ties::holding_in(&table.snapshot, table.arrangement).any(|(_, tie)| settles(tie))
        };
        let lines = solver
            .in_line
            .iter()
            .filter(|line| bears(&&verdicts::as_join(line)) && table.record_like(&verdicts::as_join(line)).is_none())
            .filter(is_untied)
            .take(MOST_SHOWN / 3);
        (unjudged.map(|join| offer(join, None, false)))
            .chain(kept.map(|join| offer(join, None, true)))
            .chain(lines.map(|line| offer(&verdicts::as_join(line), Some(*line), false)))
            .collect()
    }

    fn runs_along_trace(&self, scene: &Scene, join: &Join) -> bool {
        let Some((away, reach)) = self.ranked.sight else { return false };
        let is_near = |place: Point3<f64>| {
            let steps = self.trace.iter().zip(self.trace.iter().skip(1));
            steps.into_iter().any(|(from, to)| {
                let [offset, along] = [place - from, to - from].map(|vector| vector.cross(&away));
                (offset - along * (offset.dot(&along) / along.norm_squared()).clamp(0.0, 1.0)).norm() < reach
            })
        };
        let [a, b] = [join.a, join.b].map(|piece| scene.table.items[piece].pose);
        let sides = [a, b.map(|pose| pose * join.a_from_b.inverse())];
        sides.into_iter().flatten().any(|pose| join.seam.iter().any(|spot| is_near(pose * spot.place)))
    }

    pub(super) fn ranked_joins(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene, offers: &[Offer]) {
        let is_by_edge = self.tool == Tool::Edge && !self.trace.is_empty();
        widgets::section(
            ui,
            if is_by_edge {
                "Joins along this edge"
            } else if scene.selected.is_empty() {
                "The likeliest joins"
            } else {
                "Its likeliest joins"
            },
        );
        if scene.solver.is_none() && session.jobs.is_busy(Lane::Match) {
            return widgets::remark(ui, "The program is looking for them. You can go on laying fragments out.");
        } else if scene.solver.is_none() {
            if widgets::wide_button(ui, scene.table.items.len() > 1, "Find joins").clicked() {
                self.find_joins(session, scene);
            }
            return;
        }
        let [back, on] =
            widgets::buttons(ui, [("Previous", "P", self.ranked.at > Some(0)), ("Next", "N", !offers.is_empty())]);
        if !offers.is_empty() && (on || widgets::is_pressed(ui, Modifiers::NONE, Key::N)) {
            self.ranked.step_to(self.ranked.at.map_or(0, |at| at + 1).min(offers.len() - 1));
        } else if let Some(at) = self.ranked.at.filter(|_| back || widgets::is_pressed(ui, Modifiers::NONE, Key::P)) {
            self.ranked.step_to(at.min(offers.len()).saturating_sub(1));
        }
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.ranked.note)
                .hint_text("A note for the next verdict")
                .desired_width(f32::INFINITY),
        );
        field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Note"));
        if offers.is_empty() {
            return widgets::remark(ui, "There is nothing more to suggest.");
        }
        // The joins that a selection already has come below.
        let room = if scene.selected.is_empty() { ui.available_height() } else { 0.0 };
        let height = room.max((CARD_HEIGHT + ui.spacing().item_spacing.y) * 3.5);
        egui::ScrollArea::vertical()
            .id_salt(("ranked", &scene.selected))
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| {
                offers.iter().enumerate().for_each(|(at, offer)| self.card(ui, session, scene, at, offer));
            });
    }
}
