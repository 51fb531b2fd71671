//! What is drawn over the pieces: names, joins, ties and the ruler.

use selvedge_project::records::{Form, JoinStanding, TieKind};
use selvedge_workflow::table::{self, Pose, Table};
use selvedge_workflow::{ties, wording};

use super::lens::Lens;
use super::ranked::EDGE_POINTS;
use super::scene::Scene;
use super::solids::piece_at;
use super::toolbar::Look;
use super::{LightTable, Tool};
use crate::egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, vec2};
use crate::theme;

/// A piece that shows smaller than this has no room for its name.
const NAMED_POINTS: f64 = 34.0;

impl LightTable {
    pub(super) fn paint_signs(&self, ui: &Ui, painter: &Painter, scene: &Scene, lens: &Lens, poses: &[(usize, Pose)]) {
        if !self.sight.hides_names {
            let in_hand = self.gesture.as_ref();
            let motion = |piece| {
                in_hand
                    .filter(|gesture| gesture.pieces.contains(&piece))
                    .map_or(Pose::identity(), |gesture| gesture.motion)
            };
            paint_names(ui, painter, &scene.table, lens, poses);
            paint_joins(painter, &scene.table, lens, poses, motion);
            paint_ties(painter, &scene.table, lens, poses);
            paint_key(painter, &scene.table);
        }
        if let Some((rival, aside)) = &scene.rival {
            let rival_poses: Vec<_> = rival.shown().map(|(piece, pose)| (piece, aside * pose)).collect();
            if !self.sight.hides_names {
                paint_names(ui, painter, rival, lens, &rival_poses);
                paint_joins(painter, rival, lens, &rival_poses, |_| *aside);
            }
            for (table, poses) in [(&scene.table, poses), (rival, &rival_poses[..])] {
                let Some(bounds) = table.bounds_of(poses.iter().copied()) else { continue };
                let top = lens.place_of(&bounds.centre())
                    - vec2(0.0, (bounds.size().dot(&lens.down.abs()) / 2.0 / lens.units_per_point) as f32 + 6.0);
                theme::paint_tag(
                    painter,
                    top,
                    Align2::CENTER_BOTTOM,
                    table::name_of(&table.snapshot, table.arrangement),
                    theme::MARK,
                );
            }
        }
        if matches!(self.sight.look, Look::Contrast | Look::Decorrelation) {
            theme::paint_tag(
                painter,
                painter.clip_rect().left_top() + vec2(14.0, 12.0),
                Align2::LEFT_TOP,
                "These are not the true colours",
                theme::CAUTION,
            );
        }
        let trace: Vec<_> = self.trace.iter().map(|at| lens.place_of(at)).collect();
        match (self.tool, &self.trace[..]) {
            (Tool::Edge, _) => _ = painter.line(trace, Stroke::new(2.0 * EDGE_POINTS, theme::MARK.gamma_multiply(0.4))),
            (Tool::Ruler, [from, to]) => {
                let words =
                    if scene.table.is_scaled() { wording::length((to - from).norm()) } else { "Scale unknown".into() };
                [Stroke::new(4.0, theme::SHADE), Stroke::new(1.5, Color32::WHITE)]
                    .into_iter()
                    .for_each(|stroke| _ = painter.line(trace.clone(), stroke));
                theme::paint_tag(painter, trace[1] + vec2(10.0, 0.0), Align2::LEFT_CENTER, &words, theme::TEXT);
            }
            _ => {}
        }
    }
}

/// Whether one of these pieces is what shows at a place, and not another solid in front of it.
fn is_in_sight(table: &Table, lens: &Lens, poses: &[(usize, Pose)], at: Pos2, pieces: &[usize]) -> bool {
    table.form == Form::Flat || piece_at(table, lens, poses, at).is_some_and(|piece| pieces.contains(&piece))
}

fn paint_names(ui: &Ui, painter: &Painter, table: &Table, lens: &Lens, poses: &[(usize, Pose)]) {
    for (piece, pose) in poses {
        let item = &table.items[*piece];
        let at = lens.place_of(&(pose * item.piece.centre()));
        if item.piece.radius() / lens.units_per_point > NAMED_POINTS
            && painter.clip_rect().contains(at)
            && is_in_sight(table, lens, poses, at, &[*piece])
        {
            let is_turned = table.form == Form::Flat && table::is_face_down(pose);
            let states = [(item.is_locked, ", locked"), (is_turned, ", turned over")]
                .map(|(is_so, words)| if is_so { words } else { "" });
            theme::paint_tag(
                painter,
                at,
                Align2::CENTER_CENTER,
                &format!("{}{}", table.name(*piece), states.concat()),
                theme::TEXT,
            );
            // So that a screen reader finds the pieces.
            let spot = ui.interact(
                Rect::from_center_size(at, vec2(20.0, 14.0)),
                ui.id().with((table.arrangement, piece)),
                Sense::hover(),
            );
            spot.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Piece {}", table.name(*piece))));
        }
    }
}

/// A person's join is a full dot, and the program's a hollow one, so that colour is not all that tells them apart.
fn paint_dot(painter: &Painter, at: Pos2, radius: f32, is_confirmed: bool) {
    match is_confirmed {
        true => painter.circle(at, radius, theme::GOOD, Stroke::new(1.0, Color32::BLACK)),
        false => painter.circle(at, radius - 1.0, theme::SHADE, Stroke::new(radius / 3.0, theme::CAUTION)),
    };
}

fn paint_joins(painter: &Painter, table: &Table, lens: &Lens, poses: &[(usize, Pose)], motion: impl Fn(usize) -> Pose) {
    for one in table.joins.iter().filter(|one| one.holds()) {
        let radius = (0.08 * table.items[one.join.a].piece.radius() / lens.units_per_point).clamp(2.5, 6.0) as f32;
        let at = table.spot_of(&one.join).map(|spot| lens.place_of(&(motion(one.join.a) * spot)));
        at.filter(|&at| {
            painter.clip_rect().contains(at) && is_in_sight(table, lens, poses, at, &[one.join.a, one.join.b])
        })
        .into_iter()
        .for_each(|at| paint_dot(painter, at, radius, one.standing == JoinStanding::Confirmed));
    }
}

fn paint_ties(painter: &Painter, table: &Table, lens: &Lens, poses: &[(usize, Pose)]) {
    let middle = |fragment| {
        let wanted = table.index_of(fragment)?;
        let (piece, pose) = poses.iter().find(|one| one.0 == wanted)?;
        Some(lens.place_of(&(pose * table.items[*piece].piece.centre())))
    };
    let placing = ties::holding_in(&table.snapshot, table.arrangement)
        .filter(|(_, tie)| !matches!(tie.kind, TieKind::BelongsWith | TieKind::NotWith));
    for (tie, (from, to)) in placing.filter_map(|(_, tie)| Some((tie, middle(tie.a).zip(middle(tie.b))?))) {
        let dash = (from.distance(to) / 200.0).max(6.0);
        painter.extend(Shape::dashed_line(&[from, to], Stroke::new(1.5, Color32::WHITE), dash, dash));
        theme::paint_tag(
            painter,
            from.lerp(to, 0.5),
            Align2::CENTER_CENTER,
            &ties::sentence(&table.snapshot, tie),
            theme::FAINT,
        );
    }
}

fn paint_key(painter: &Painter, table: &Table) {
    let kinds = [(JoinStanding::Confirmed, "Confirmed"), (JoinStanding::ByProgram, "By the program")];
    for (row, (standing, words)) in
        (0_u8..).zip(kinds.into_iter().filter(|kind| table.joins.iter().any(|one| one.standing == kind.0)))
    {
        let at = painter.clip_rect().right_top() + vec2(-18.0, 18.0 + 22.0 * f32::from(row));
        paint_dot(painter, at, 6.0, standing == JoinStanding::Confirmed);
        theme::paint_tag(painter, at - vec2(15.0, 0.0), Align2::RIGHT_CENTER, words, theme::TEXT);
    }
}
