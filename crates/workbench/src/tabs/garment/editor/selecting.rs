//! Selecting, and dragging what is selected.

use nalgebra::Point2;
use selvedge_pattern::{Pattern, PieceId};
use selvedge_workflow::sheet::{Line, Sheet};
use selvedge_workflow::tailoring::{self, Aim, Drag, Part, Snapped};
use selvedge_workflow::wording;

use super::{Editor, Pointer, Tool};
use crate::egui::Color32;
use crate::session::Session;
use crate::tabs::garment::Chosen;
use crate::tabs::garment::pen::Pen;
use crate::theme;

/// With more corners than this, their dots would hide the piece.
const MOST_DOTS: usize = 200;

impl Editor {
    pub(super) fn grasp(&self, chosen: &Chosen, aim: &Aim) -> Option<Drag> {
        Drag::begin(chosen.pattern()?, &chosen.sheet, aim, self.part.as_ref())
    }

    pub(super) fn select(&mut self, session: &mut Session, chosen: &Chosen, pattern: &Pattern, pointer: &Pointer) {
        if pointer.response.clicked() {
            self.part = pointer.click().and_then(|aim| aim.part(pattern, &chosen.sheet));
        }
        let on_edge = pointer.click().and_then(|aim| aim.edge(&chosen.sheet));
        if let Some(on) =
            on_edge.filter(|_| pointer.response.double_clicked() && matches!(self.part, Some(Part::Edge(..))))
        {
            let corner = chosen.alter(session, "Add a corner", |pattern| pattern.add_corner(on.edge, on.share));
            self.part = corner.map(|corner| Part::Corner(corner, on.mirrored));
        }
        if pointer.on_drape.is_some() {
            return;
        }
        if let Some(drag) = pointer.drag_start().and_then(pointer.aim_at).and_then(|aim| self.grasp(chosen, &aim)) {
            (self.part, self.gesture.drag) = (Some(drag.part.clone()), Some(drag));
        }
        if pointer.has_let_go() {
            if let Some((drag, target)) = self.dragged(chosen) {
                chosen.alter(session, drag.summary(), |pattern| drag.apply(pattern, &chosen.sheet, target.point));
            }
            self.gesture.drag = None;
        }
    }

    fn dragged(&self, chosen: &Chosen) -> Option<(&Drag, Snapped)> {
        let (drag, aim) = self.gesture.drag.as_ref().zip(self.aim())?;
        Some((drag, drag.target(chosen.pattern()?, &chosen.sheet, aim.place, self.snapping(&aim))))
    }

    /// The pattern as it would be if the drag ended now, which may be one that cannot be sewn.
    pub fn preview(&self, chosen: &Chosen) -> Option<(Pattern, Sheet)> {
        let (drag, target) = self.dragged(chosen)?;
        let mut pattern = tailoring::held_still(chosen.pattern()?);
        drag.apply(&mut pattern, &chosen.sheet, target.point).ok()?;
        let sheet = Sheet::new(&pattern, chosen.sheet.pieces.first()?.number);
        Some((pattern, sheet))
    }

    pub(super) fn paint_selection(&self, pen: Pen, pattern: &Pattern, sheet: &Sheet, colour: Color32) {
        let aim = self.aim().filter(|_| self.tool == Tool::Select);
        let hovered = aim.filter(|_| self.gesture.drag.is_none()).and_then(|aim| aim.part(pattern, sheet));
        for (_, line) in hovered.iter().flat_map(|part| part.lines(pattern, sheet)) {
            pen.line(&line, 2.0, Color32::WHITE);
        }
        let Some(part) = &self.part else { return };
        let lines = part.lines(pattern, sheet);
        lines.iter().for_each(|(_, line)| pen.line(line, 3.0, colour));
        if let Part::Seam(id) | Part::Edge(_, Some(id)) = part
            && let Some(seam) = pattern.seam(*id)
        {
            pen.seam(sheet, &seam.sides, if pattern.is_uneven(seam) { theme::CAUTION } else { colour });
        }
        if self.tool != Tool::Select {
            return;
        }
        let piece = lines.first().map(|(piece, _)| *piece).filter(|_| !matches!(part, Part::Seam(_) | Part::Marks(_)));
        let edges = sheet.edges.iter().filter(|edge| Some(edge.piece) == piece);
        edges
            .take(MOST_DOTS)
            .for_each(|edge| [0.0, 1.0].iter().for_each(|&end| pen.dot(&edge.track.at(end), 3.0, Color32::WHITE)));
        lines.iter().filter(|(_, line)| line.len() == 1).for_each(|(_, line)| pen.line(line, 3.0, colour));
        Drag::handles(pattern, sheet, part).iter().for_each(|handle| pen.dot(handle, 5.0, theme::CAUTION));
        if let Some(aim) = aim.filter(|_| self.gesture.drag.is_some() && !matches!(part, Part::Piece(_))) {
            match pattern.validate() {
                Ok(()) => paint_lengths(pen, sheet, part, &lines),
                Err(error) => pen.tag(&aim.place, &error.to_string(), theme::FAULT),
            }
        }
    }
}

/// Of the edges that a drag is changing.
fn paint_lengths(pen: Pen, sheet: &Sheet, part: &Part, lines: &[(PieceId, Line)]) {
    let Some((piece, line)) = lines.first().filter(|_| !matches!(part, Part::Hole(_))) else { return };
    let is_moved =
        |end: Point2<f64>| [line.first(), line.last()].into_iter().flatten().any(|moved| (moved - end).norm() < 1e-6);
    for edge in sheet
        .edges
        .iter()
        .filter(|edge| edge.piece == *piece && [0.0, 1.0].iter().any(|&end| is_moved(edge.track.at(end))))
    {
        pen.tag(&edge.track.at(0.5), &wording::length(edge.track.length()), theme::TEXT);
    }
}
