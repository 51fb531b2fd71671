//! The flat pieces, with the edges that were joined numbered in pairs.

use nalgebra::Point2;
use selvedge_project::records::{Capture, Flattening};
use selvedge_workflow::{scale, unfolding};

use super::{Showing, UnfoldingPage};
use crate::egui::{self, Align2, Shape, Stroke, Ui};
use crate::session::Session;
use crate::tabs::find::{marks, scan};
use crate::tabs::scans;
use crate::theme;
use crate::view::{Prop, Ruler};

/// On the screen. A shorter edge has no room for its number.
const LEAST_NUMBERED_POINTS: f32 = 24.0;

impl UnfoldingPage {
    pub(super) fn show_pieces(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        capture: &Capture,
        flattening: &Flattening,
    ) {
        let model = scan::flat_model(session, flattening, self.showing == Showing::Strain);
        let props = model.value.iter().cloned().map(Prop::new).collect();
        let (subject, ruler) = (egui::Id::new((flattening.capture, "flat")), Ruler(scale::metres_per_unit(capture)));
        let shown = self.stage.show(ui, &mut session.stage, subject, props, ruler);
        scans::paint_waiting(&shown.painter, &model);
        let owned = flattening.clone();
        let cuts = session.fetch(flattening.capture, flattening, move |work| unfolding::flat_cuts(work, &owned));
        let Some(cuts) = cuts.value.filter(|_| cuts.is_current && model.is_current) else { return };
        let place = |point: &Point2<f64>| shown.place_of(&point.coords.push(0.0).into());
        let lips =
            (1..).zip(cuts.iter()).flat_map(|(number, cut)| cut.lips.iter().map(move |lip| (number, cut.kind, lip)));
        let lips: Vec<(usize, _, Vec<_>)> =
            lips.map(|(number, kind, lip)| (number, marks::colour_of(kind), lip.iter().map(place).collect())).collect();
        for (_, colour, line) in &lips {
            let sides = line.array_windows::<2>().map(|&ends| Shape::line_segment(ends, Stroke::new(2.0, *colour)));
            shown.painter.extend(sides);
        }
        for (number, colour, line) in &lips {
            let middle = line[line.len() / 2];
            if 2.0 * middle.distance(line[0]) > LEAST_NUMBERED_POINTS {
                theme::paint_tag(&shown.painter, middle, Align2::CENTER_CENTER, &number.to_string(), *colour);
            }
        }
    }
}
