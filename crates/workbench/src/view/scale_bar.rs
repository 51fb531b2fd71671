use selvedge_workflow::wording;

use crate::egui::{Align2, Painter, Stroke, vec2};
use crate::theme;

const LONGEST_POINTS: f64 = 130.0;

/// How long one of a view's units is, where that is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ruler(pub Option<f64>);

impl Ruler {
    pub const METRES: Self = Self(Some(1.0));

    pub(super) fn paint(self, painter: &Painter, units_per_point: f64) {
        let start = painter.clip_rect().left_bottom() + vec2(14.0, -14.0);
        let Some(metres_per_point) = self.0.map(|metres_per_unit| metres_per_unit * units_per_point) else {
            return theme::paint_tag(painter, start, Align2::LEFT_BOTTOM, "Scale unknown", theme::CAUTION);
        };
        let metres = wording::round_length(LONGEST_POINTS * metres_per_point);
        let (end, tick) = (start + vec2((metres / metres_per_point) as f32, 0.0), vec2(0.0, -6.0));
        for stroke in [Stroke::new(4.0, theme::SHADE), Stroke::new(1.5, theme::TEXT)] {
            painter.line(vec![start + tick, start, end, end + tick], stroke);
        }
        theme::paint_tag(painter, start + vec2(8.0, -7.0), Align2::LEFT_BOTTOM, &wording::length(metres), theme::TEXT);
    }
}
