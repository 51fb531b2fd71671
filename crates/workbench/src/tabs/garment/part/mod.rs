//! The panel for whatever is selected.

mod edge;
mod piece;
mod seam;

use selvedge_pattern::{Cutting, Edited, Evidence, Pattern, PieceId, PinnedTo, Standing};
use selvedge_workflow::tailoring::Part;
use selvedge_workflow::wording;

use super::Chosen;
use crate::egui::Ui;
use crate::session::Session;
use crate::widgets;

/// What a panel works on.
struct Panel<'a> {
    session: &'a mut Session,
    chosen: &'a Chosen<'a>,
    pattern: &'a Pattern,
    selected: &'a mut Option<Part>,
}

pub(super) fn panel(ui: &mut Ui, session: &mut Session, chosen: &Chosen, selected: &mut Option<Part>) {
    let (Some(pattern), Some(part)) = (chosen.pattern(), selected.clone()) else { return };
    let mut panel = Panel { session, chosen, pattern, selected };
    ui.push_id(format!("{part:?}"), |ui| match &part {
        Part::Piece(id) => pattern.piece(*id).into_iter().for_each(|piece| panel.piece(ui, piece)),
        Part::Edge(stretch, seam) => {
            panel.edge(ui, stretch.edge);
            seam.and_then(|id| pattern.seam(id)).into_iter().for_each(|seam| panel.seam(ui, seam));
        }
        Part::Corner(corner, _) => panel.corner(ui, *corner),
        Part::Hole(edge) => panel.hole(ui, *edge),
        Part::Seam(id) => pattern.seam(*id).into_iter().for_each(|seam| panel.seam(ui, seam)),
        Part::Marks(marks) => panel.marks(ui, marks),
        Part::Pin(index) => panel.pin(ui, *index),
    });
}

pub(super) fn remove(session: &mut Session, chosen: &Chosen, part: &Part, selected: &mut Option<Part>) {
    if chosen.alter(session, part.removal(), |pattern| part.remove(pattern)).is_some() {
        *selected = None;
    }
}

/// Takes and gives metres. Leaving the field as it is shown changes nothing, although it shows a rounded figure.
pub(super) fn centimetres(ui: &mut Ui, name: &str, metres: f64, least_cm: f64) -> Option<f64> {
    let shown = wording::figure((10_000.0 * metres).round() / 100.0).parse().unwrap_or(0.0);
    widgets::number(ui, name, shown, least_cm..=2000.0, "cm").map(|cm| cm / 100.0)
}

pub(super) fn pick_standing(ui: &mut Ui, label: &str, standing: Standing) -> Option<Standing> {
    widgets::pick(ui, label, &standing, standing.word(), Standing::ALL.map(|standing| (standing, standing.word())))
}

impl Panel<'_> {
    fn alter<T>(&mut self, summary: impl Into<String>, change: impl FnOnce(&mut Pattern) -> Edited<T>) -> Option<T> {
        self.chosen.alter(self.session, summary, change)
    }

    fn remove(&mut self, part: Part) {
        remove(self.session, self.chosen, &part, self.selected);
    }

    fn evidence(
        &mut self,
        ui: &mut Ui,
        (noun, name): (&str, &str),
        evidence: &Evidence,
        find: impl Fn(&mut Pattern) -> Edited<&mut Evidence> + 'static,
    ) {
        if let Some(standing) = pick_standing(ui, &format!("The {noun} is"), evidence.standing) {
            let summary = format!("Mark {name} as {}", standing.word());
            self.alter(summary, |pattern| find(pattern).map(|evidence| evidence.standing = standing));
        }
        let field = (&*format!("Source for the {noun}"), self.selected.clone());
        self.chosen.text_field(ui, self.session, field, &evidence.source, move |pattern, source| {
            find(pattern).map(|evidence| evidence.source = source)
        });
    }

    fn marks(&mut self, ui: &mut Ui, marks: &[(PieceId, usize)]) {
        widgets::section(ui, "Drawn line");
        let uses = [
            ("Make it a seam", "Runs it on to the edges, cuts there, and sews the parts together", Cutting::Sewn, true),
            ("Cut the piece along it", "Runs it on to the edges, and leaves the parts unsewn", Cutting::Open, true),
            ("Slit along it", "Cuts just as far as it is drawn", Cutting::Open, false),
        ];
        for (label, tip, cutting, runs_on) in uses {
            let summary = if cutting == Cutting::Sewn { "Make a seam of a line" } else { "Cut along a line" };
            if widgets::wide_button(ui, true, label).on_hover_text(tip).clicked()
                && self.alter(summary, |pattern| pattern.cut_along_marks(marks, cutting, runs_on)).is_some()
            {
                *self.selected = None;
            }
        }
        if widgets::wide_button(ui, true, "Rub it out").on_hover_text("Delete").clicked() {
            self.remove(Part::Marks(marks.to_vec()));
        }
    }

    fn pin(&mut self, ui: &mut Ui, index: usize) {
        let Some(pin) = self.pattern.pins.get(index) else { return };
        let name = |id| self.pattern.piece(id).map_or("", |piece| &piece.name);
        widgets::section(ui, &pin.name);
        widgets::fact(ui, "Holds", name(pin.spot.piece));
        let to = match pin.to {
            PinnedTo::Cloth(other) => name(other.piece),
            PinnedTo::Body => "the body",
            PinnedTo::Point(_) => "a point in space",
        };
        widgets::fact(ui, "To", to);
        if widgets::wide_button(ui, true, "Take the pin out").on_hover_text("Delete").clicked() {
            self.remove(Part::Pin(index));
        }
    }
}
