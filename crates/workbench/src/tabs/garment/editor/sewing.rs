//! Sewing by pointing at two edges.

use selvedge_pattern::{Pattern, Seam, SeamId, Side};
use selvedge_workflow::sheet::Sheet;
use selvedge_workflow::tailoring::{Aim, Part, Picked};
use selvedge_workflow::wording;

use super::{Editor, Pointer, Tool};
use crate::egui::Color32;
use crate::session::Session;
use crate::tabs::garment::Chosen;
use crate::tabs::garment::pen::Pen;
use crate::theme;

/// In reaches: how far a drag may stray from its edge.
const STRAYING: f64 = 6.0;

/// What both views show of the seam in hand.
pub struct Basting {
    /// Once there are two, each runs as it would be sewn.
    pub sides: Vec<Side>,
    pub colour: Color32,
    /// To go by the pointer. Empty where it is on no free edge.
    pub words: String,
}

impl Editor {
    /// What a click, or the end of the drag, would pick.
    fn offered(&self, pattern: &Pattern, sheet: &Sheet, aim: &Aim) -> Option<Picked> {
        let first = self.gesture.first_side.as_ref();
        let Some(from) = self.gesture.sewn_from else { return Picked::clicked(pattern, first, aim.edge(sheet)?) };
        let piece = sheet.edge_of(&from.whole()).map(|edge| edge.piece);
        let to = Aim { reach_m: STRAYING * aim.reach_m, piece, ..*aim }.edge(sheet)?;
        Picked::dragged(pattern, first, [from, to], self.snapping(aim))
    }

    fn sides(&self, pattern: &Pattern, second: &Picked, aim: &Aim) -> Option<[Side; 2]> {
        Some(self.gesture.first_side.as_ref()?.pair(second, pattern, self.options.matches_lengths, aim.reach_m))
    }

    pub(super) fn sew(&mut self, session: &mut Session, chosen: &Chosen, pattern: &Pattern, pointer: &Pointer) {
        let sheet = &*chosen.sheet;
        if let Some(start) = pointer.drag_start().filter(|_| pointer.on_drape.is_none()).and_then(pointer.aim_at) {
            self.gesture.sewn_from = start.edge(sheet);
        }
        let is_let_go = pointer.has_let_go() && self.gesture.sewn_from.is_some();
        let Some(aim) = pointer.click().or(self.aim().filter(|_| is_let_go)) else { return };
        let picked = self.offered(pattern, sheet, &aim);
        self.gesture.sewn_from = None;
        let Some(picked) = picked else {
            self.part = aim
                .edge(sheet)
                .and_then(|on| pattern.seam_at(on.edge, on.mirrored, on.share))
                .map(|seam| Part::Seam(seam.id));
            return;
        };
        self.part = match self.sides(pattern, &picked, &aim) {
            Some([one, other]) => {
                self.gesture.first_side = None;
                chosen.alter(session, "Sew a seam", |pattern| Ok(Part::Seam(pattern.join(&one, &other))))
            }
            None => {
                self.gesture.first_side = Some(picked);
                None
            }
        };
    }

    /// `None` with another tool.
    pub fn basting(&self, pattern: &Pattern, sheet: &Sheet) -> Option<Basting> {
        let first = (self.tool == Tool::Sew).then_some(&self.gesture.first_side)?;
        let offered = self.aim().and_then(|aim| Some((self.offered(pattern, sheet, &aim)?, aim)));
        let length = |side: &Side| wording::length(pattern.sewn_length(side));
        let Some([one, other]) = offered.as_ref().and_then(|(second, aim)| self.sides(pattern, second, aim)) else {
            let words = offered.as_ref().map(|(picked, _)| length(&picked.side)).unwrap_or_default();
            let only = first.clone().or(offered.map(|(picked, _)| picked));
            return Some(Basting { sides: vec![only?.side], colour: theme::GOOD, words });
        };
        let [one, other] = pattern.as_joined(&one, &other);
        let seam = Seam::new(SeamId(0), one, other);
        let (colour, doubt) = match (pattern.crosses_the_body(&seam), pattern.is_uneven(&seam)) {
            (true, _) => (theme::CAUTION, ", on opposite sides of the wearer"),
            (_, true) => (theme::CAUTION, ": the longer is gathered"),
            _ => (theme::GOOD, ""),
        };
        let words = format!("{} to {}{doubt}", length(&seam.sides[0]), length(&seam.sides[1]));
        Some(Basting { sides: seam.sides.into(), colour, words })
    }

    pub(super) fn paint_sewing(&self, pen: Pen, pattern: &Pattern, sheet: &Sheet) {
        let Some(Basting { sides, colour, words }) = self.basting(pattern, sheet) else { return };
        pen.seam(sheet, &sides, colour);
        if let Some(aim) = self.aim().filter(|aim| aim.piece.is_none() && !words.is_empty()) {
            pen.tag(&aim.place, &words, colour);
        }
    }
}
