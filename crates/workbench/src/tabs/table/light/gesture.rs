//! Picking, moving and turning with the pointer and the keys. A gesture becomes one edit when it ends.

use nalgebra::{Point3, Translation3};
use selvedge_project::records::Form;
use selvedge_workflow::table::handling::{self, about};
use selvedge_workflow::table::{Pose, Table, underlay};

use super::lens::Lens;
use super::scene::Scene;
use super::tray::FromTray;
use super::{LightTable, Tool};
use crate::egui::{
    Color32, Key, Modifiers, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2,
};
use crate::session::Session;
use crate::{theme, widgets};

/// How near the pointer must be to the ring or a knob, to take hold of it.
const GRIP_POINTS: f32 = 9.0;
const TILT_A_POINT: f64 = 0.01;
const NUDGE_POINTS: f32 = 2.0;
const NUDGE_DEG: f64 = 1.0;

pub(super) struct Gesture {
    grip: Grip,
    from: Pos2,
    pub pieces: Vec<usize>,
    pub motion: Pose,
}

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Move,
    /// About the line of sight through this point.
    Turn(Point3<f64>),
    /// A solid, like a ball under the hand.
    Tilt(Point3<f64>),
    Box,
    Trace,
    Underlay,
}

/// Round what is selected.
struct Ring {
    pivot: Point3<f64>,
    centre: Pos2,
    radius: f32,
    /// Solids have one, for tilting.
    knob: Option<Pos2>,
}

impl LightTable {
    /// Where each piece on show lies at this moment, the topmost last.
    pub(super) fn poses(&self, scene: &Scene) -> Vec<(usize, Pose)> {
        let moved = |(piece, pose): (usize, Pose)| {
            let gesture = self.gesture.as_ref().filter(|gesture| gesture.pieces.binary_search(&piece).is_ok());
            (piece, gesture.map_or(pose, |gesture| gesture.motion * pose))
        };
        let mut poses: Vec<_> = scene.table.shown().map(moved).collect();
        let raised = scene.table.with_joined(scene.selected.iter().copied());
        poses.sort_by_key(|(piece, _)| raised.binary_search(piece).is_ok());
        poses
    }

    fn ring(&self, scene: &Scene, lens: &Lens, view: Rect) -> Option<Ring> {
        let (table, free) = (&scene.table, scene.table.movable(&scene.selected));
        let pivot = table.middle_of(&free).filter(|_| self.tool == Tool::Move && !self.ranked.is_showing())?;
        let reach = |piece: &usize| {
            let item = &table.items[*piece];
            (item.pose.unwrap_or_default() * item.piece.centre() - pivot).norm() + item.piece.radius()
        };
        // It must stay within reach however far the view is zoomed in.
        let radius = (free.iter().map(reach).fold(0.0, f64::max) / lens.units_per_point) as f32;
        let radius = (radius + GRIP_POINTS).min(0.46 * view.size().min_elem()).max(3.0 * GRIP_POINTS);
        let centre = lens.place_of(&self.gesture.as_ref().map_or(pivot, |gesture| gesture.motion * pivot));
        Some(Ring {
            pivot,
            centre,
            radius,
            knob: (table.form == Form::Solid).then(|| centre + Vec2::new(0.0, -radius)),
        })
    }

    /// `hit` finds the piece that shows at a place.
    pub(super) fn handle(
        &mut self,
        (response, painter): (&Response, &Painter),
        session: &mut Session,
        scene: &Scene,
        lens: &Lens,
        hit: impl Fn(Pos2) -> Option<usize>,
    ) {
        let (table, ring) = (&*scene.table, self.ring(scene, lens, response.rect));
        let (modifiers, origin, is_down) =
            response.ctx.input(|input| (input.modifiers, input.pointer.press_origin(), input.pointer.primary_down()));
        let pointer = response.interact_pointer_pos();
        if let Some((dropped, at)) = response.dnd_release_payload::<FromTray>().zip(response.ctx.pointer_latest_pos()) {
            let pieces: Vec<_> = table.index_of(dropped.0).into_iter().collect();
            session.apply(handling::lay(table, &pieces, (table.shown().count() > 0).then(|| lens.point_at(at))));
            (session.selection.fragments, self.set_down) = (vec![dropped.0], vec![dropped.0]);
        }
        let is_new_press = response.is_pointer_button_down_on()
            && response.ctx.input(|input| input.pointer.button_pressed(PointerButton::Primary));
        if let Some(from) = origin.filter(|_| is_new_press && !modifiers.shift) {
            self.gesture = self.grip_at(from, scene, ring.as_ref(), hit(from)).map(|(grip, pieces)| Gesture {
                grip,
                from,
                pieces,
                motion: Pose::identity(),
            });
        }
        if let Some(at) = pointer.filter(|_| response.clicked() && matches!(self.tool, Tool::Move | Tool::Edge)) {
            self.gesture = None;
            match hit(at) {
                Some(piece) if modifiers.command || modifiers.shift => {
                    session.selection.toggle(table.items[piece].piece.fragment())
                }
                Some(piece) if response.double_clicked() => {
                    scene.select(session, table.group_of(piece).iter().copied())
                }
                found => scene.select(session, found),
            }
        }
        if let Some(to) = pointer.filter(|_| response.dragged() || response.drag_stopped()) {
            self.drag_to(to, lens, painter);
        }
        if let Some(gesture) = self.gesture.take_if(|_| !is_down).filter(|_| response.drag_stopped()) {
            self.finish(gesture, pointer, session, scene, lens);
        }
        if let Some(Ring { centre, radius, knob, .. }) = ring {
            let is_near = response.hover_pos().is_some_and(|at| (at.distance(centre) - radius).abs() < GRIP_POINTS);
            painter.circle_stroke(centre, radius, Stroke::new(if is_near { 3.0 } else { 1.0 }, theme::MARK));
            knob.into_iter().for_each(|knob| {
                _ = painter.circle(knob, GRIP_POINTS - 1.0, theme::ACCENT, Stroke::new(1.5, Color32::WHITE))
            });
        }
    }

    fn grip_at(
        &mut self,
        from: Pos2,
        scene: &Scene,
        ring: Option<&Ring>,
        under: Option<usize>,
    ) -> Option<(Grip, Vec<usize>)> {
        let free = scene.table.movable(&scene.selected);
        match (self.tool, ring, under) {
            (Tool::Edge | Tool::Ruler, ..) => {
                self.trace.clear();
                Some((Grip::Trace, Vec::new()))
            }
            (Tool::Underlay, ..) => Some((Grip::Underlay, Vec::new())),
            (Tool::Pairs | Tool::Correct(_), ..) => None,
            (_, Some(ring), _) if ring.knob.is_some_and(|knob| knob.distance(from) < GRIP_POINTS + 2.0) => {
                Some((Grip::Tilt(ring.pivot), free))
            }
            (_, Some(ring), _) if (from.distance(ring.centre) - ring.radius).abs() < GRIP_POINTS => {
                Some((Grip::Turn(ring.pivot), free))
            }
            (_, _, Some(piece)) if free.contains(&piece) => Some((Grip::Move, free)),
            (_, _, Some(piece)) if !scene.table.movable(&[piece]).is_empty() => {
                Some((Grip::Move, scene.table.movable(&[piece])))
            }
            // Among solids, a drag on nothing turns the view.
            _ => (scene.table.form == Form::Flat).then(|| (Grip::Box, Vec::new())),
        }
    }

    fn drag_to(&mut self, to: Pos2, lens: &Lens, painter: &Painter) {
        let Some(Gesture { grip, from, motion, .. }) = &mut self.gesture else { return };
        let step = lens.step_of(to - *from);
        match grip {
            Grip::Move | Grip::Underlay => *motion = Translation3::from(step).into(),
            Grip::Turn(pivot) => {
                let [before, now] = [*from, to].map(|at| (at - lens.place_of(pivot)).angle());
                *motion = about(pivot, lens.away() * f64::from(now - before));
            }
            Grip::Tilt(pivot) => *motion = about(pivot, step.cross(&lens.away()) / lens.units_per_point * TILT_A_POINT),
            Grip::Box => drop(painter.rect(
                Rect::from_two_pos(*from, to),
                0.0,
                theme::MARK.gamma_multiply(0.15),
                Stroke::new(1.0, theme::MARK),
                StrokeKind::Middle,
            )),
            Grip::Trace => {
                self.trace.extend(self.trace.is_empty().then(|| lens.point_at(*from)));
                self.trace.truncate(if self.tool == Tool::Ruler { 1 } else { usize::MAX });
                self.trace.extend(Some(lens.point_at(to)).filter(|at| self.trace.last() != Some(at)));
                self.ranked.look_along(lens);
            }
        }
    }

    fn finish(
        &mut self,
        Gesture { grip, from, pieces, motion }: Gesture,
        to: Option<Pos2>,
        session: &mut Session,
        scene: &Scene,
        lens: &Lens,
    ) {
        let table = &*scene.table;
        match grip {
            Grip::Move | Grip::Turn(_) | Grip::Tilt(_) => {
                if !pieces.iter().any(|piece| scene.selected.contains(piece)) {
                    scene.select(session, pieces.iter().copied());
                }
                self.put_down(session, table, &pieces, &motion, if grip == Grip::Move { "Move" } else { "Turn" });
            }
            Grip::Box => {
                let area = Rect::from_two_pos(from, to.unwrap_or(from));
                let is_inside = |(piece, pose): &(usize, Pose)| {
                    area.contains(lens.place_of(&(pose * table.items[*piece].piece.centre())))
                };
                scene.select(session, table.shown().filter(is_inside).map(|(piece, _)| piece));
            }
            Grip::Underlay => drop(session.apply(underlay::adjust(table, &motion, 1.0, &Point3::origin()))),
            Grip::Trace => {}
        }
    }

    pub(super) fn put_down(
        &mut self,
        session: &mut Session,
        table: &Table,
        pieces: &[usize],
        motion: &Pose,
        verb: &str,
    ) {
        session.apply(handling::shift(table, pieces, motion, verb));
        self.set_down = pieces.iter().map(|&piece| table.items[piece].piece.fragment()).collect();
        self.ranked.begin_again();
    }

    pub(super) fn underlay_motion(&self) -> Pose {
        self.gesture
            .as_ref()
            .filter(|gesture| gesture.grip == Grip::Underlay)
            .map_or(Pose::identity(), |gesture| gesture.motion)
    }

    /// Arrows move what is selected, ten times as far with Shift. With Alt, left and right turn it.
    pub(super) fn nudge(&mut self, ui: &Ui, session: &mut Session, scene: &Scene, lens: &Lens) {
        let free = scene.table.movable(&scene.selected);
        let Some(pivot) = scene.table.middle_of(&free).filter(|_| self.gesture.is_none()) else { return };
        let arrows = [
            (Key::ArrowLeft, -Vec2::X),
            (Key::ArrowRight, Vec2::X),
            (Key::ArrowUp, -Vec2::Y),
            (Key::ArrowDown, Vec2::Y),
        ];
        for ((key, way), (held, times)) in arrows
            .into_iter()
            .flat_map(|arrow| [(Modifiers::NONE, 1.0), (Modifiers::SHIFT, 10.0)].map(|step| (arrow, step)))
        {
            if widgets::is_held(ui, held, key) {
                let motion = Translation3::from(lens.step_of(way * times * NUDGE_POINTS)).into();
                return self.put_down(session, &scene.table, &free, &motion, "Nudge");
            } else if way.x != 0.0 && widgets::is_held(ui, held | Modifiers::ALT, key) {
                let motion = about(&pivot, lens.away() * (NUDGE_DEG * f64::from(way.x * times)).to_radians());
                return self.put_down(session, &scene.table, &free, &motion, "Turn");
            }
        }
    }
}
