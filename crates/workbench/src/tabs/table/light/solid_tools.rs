//! Picking spots on solids: pairs that touch, and corrections of which surface is which.

use nalgebra::Point3;
use selvedge_workflow::marks;
use selvedge_workflow::table::{Pose, solids};

use super::lens::Lens;
use super::scene::Scene;
use super::{LightTable, Tool};
use crate::egui::{self, Color32, Stroke, Ui};
use crate::session::Session;
use crate::tabs::scans;
use crate::view::Shown;

const FEWEST_PAIRS: usize = 3;
/// The size of a correction on the screen.
const SPOT_POINTS: f32 = 22.0;

/// A piece, and a place in its frame.
type Spot = (usize, Point3<f64>);

/// The piece that is clicked first is the one that moves.
#[derive(Default)]
pub(super) struct Pairs(Vec<Spot>);

impl Pairs {
    /// Those on the moving piece, and those on the others.
    fn sides(&self) -> (Vec<Spot>, Vec<Spot>) {
        self.0.iter().partition(|spot| spot.0 == self.0[0].0)
    }
}

impl LightTable {
    pub(super) fn use_solid_tools(
        &mut self,
        shown: &Shown,
        session: &mut Session,
        scene: &Scene,
        poses: &[(usize, Pose)],
    ) {
        if !matches!(self.tool, Tool::Pairs | Tool::Correct(_)) {
            return;
        }
        let (table, lens) = (&scene.table, Lens::of_stage(shown));
        let Some(pointer) = shown.response.hover_pos().or(shown.click()) else { return self.paint_pairs(shown, scene) };
        let mut spot_on = |(at, pose): &(usize, Pose)| {
            let piece = &table.items[*at].piece;
            let is_under = f64::from(lens.place_of(&(pose * piece.centre())).distance(pointer)) * lens.units_per_point
                < 1.1 * piece.radius();
            let (id, source, _) = piece.scans.first().filter(|_| is_under)?;
            let own = scans::picked(shown, &*scans::picker(session, *id, source)?, &piece.matrix(pose))?;
            Some(((pose * (own * piece.size())).coords.dot(&lens.away()), *at, own))
        };
        let nearest = poses.iter().filter_map(&mut spot_on).min_by(|a, b| a.0.total_cmp(&b.0));
        match (self.tool, nearest.map(|(_, at, own)| (at, &table.items[at].piece, own))) {
            (Tool::Correct(kind), Some((_, piece, own))) => {
                let radius = f64::from(SPOT_POINTS) * lens.units_per_point / piece.size();
                session
                    .attempt(marks::add(&table.snapshot, piece.capture, kind, vec![own], radius).map(|added| added.0));
            }
            (_, Some((at, piece, own))) => self.pairs.0.push((at, own * piece.size())),
            (_, None) => {}
        }
        if self.tool != Tool::Pairs {
            shown.painter.circle_stroke(pointer, SPOT_POINTS, Stroke::new(1.0, Color32::WHITE));
        }
        self.paint_pairs(shown, scene);
    }

    fn paint_pairs(&self, shown: &Shown, scene: &Scene) {
        for side in <[_; 2]>::from(self.pairs.sides()) {
            for (number, (piece, spot)) in (1..).zip(side) {
                scans::paint_marker(
                    &shown.painter,
                    shown.place_of(&(scene.table.items[piece].pose.unwrap_or_default() * spot)),
                    number,
                );
            }
        }
    }

    pub(super) fn pair_instructions(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene) {
        let (table, (moving, fixed)) = (&*scene.table, self.pairs.sides());
        ui.label(match moving.first() {
            None => "Click a spot on the piece to move, then the spot that it touches. Three pairs are enough.".into(),
            Some(first) => format!("{} on {}, and {} where they go.", moving.len(), table.name(first.0), fixed.len()),
        });
        if ui.add_enabled(!moving.is_empty(), egui::Button::new("Take back a spot")).clicked() {
            self.pairs.0.pop();
        }
        if ui
            .add_enabled(moving.len() == fixed.len() && fixed.len() >= FEWEST_PAIRS, egui::Button::new("Put it there"))
            .clicked()
        {
            let on_table = |(piece, spot): &(usize, Point3<f64>)| table.items[*piece].pose.unwrap_or_default() * spot;
            match solids::pose_from_pairs(
                &moving.iter().map(on_table).zip(fixed.iter().map(on_table)).collect::<Vec<_>>(),
            ) {
                Ok(motion) => {
                    self.take_up(Tool::Move);
                    scene.select(session, [moving[0].0]);
                    self.put_down(session, table, &[moving[0].0], &motion, "Place");
                }
                Err(error) => session.notices.error(error),
            }
        }
    }
}
