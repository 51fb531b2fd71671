//! Any field as colours, and the legend that reads them.

use selvedge_geometry::Field;

use crate::egui::{Align2, Color32, Painter, Rect, vec2};
use crate::theme;

/// Viridis, which keeps its order in grey and with colour blindness.
const STOPS: [[u8; 3]; 6] =
    [[68, 1, 84], [65, 68, 135], [42, 120, 142], [34, 168, 132], [122, 209, 81], [253, 231, 37]];
const UNMEASURED: [u8; 3] = [190, 190, 190];
/// A few extreme vertices must not wash out the rest.
const SHOWN_SHARE: f64 = 0.99;

#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    title: String,
    low: f32,
    high: f32,
    has_gaps: bool,
}

impl Ramp {
    pub fn of(field: &Field) -> Self {
        let low = field.quantile(1.0 - SHOWN_SHARE).unwrap_or(0.0).min(0.0);
        let high = field.quantile(SHOWN_SHARE).filter(|&high| high > low).unwrap_or(low + 1.0);
        let title = if field.unit.is_empty() { field.name.clone() } else { format!("{} ({})", field.name, field.unit) };
        Self { title, low, high, has_gaps: field.values.iter().any(|value| value.is_nan()) }
    }

    /// For values that all lie far from nought, such as thread counts.
    pub fn across(field: &Field) -> Self {
        let low = field.quantile(1.0 - SHOWN_SHARE).unwrap_or(0.0);
        Self::between(field, low, field.quantile(SHOWN_SHARE).filter(|&high| high > low).unwrap_or(low + 1.0))
    }

    /// For fields that share one legend.
    pub fn between(field: &Field, low: f32, high: f32) -> Self {
        Self { low, high, ..Self::of(field) }
    }

    pub fn colour(&self, value: f32) -> [u8; 3] {
        if value.is_nan() {
            return UNMEASURED;
        }
        let place = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
        let at = (place as usize).min(STOPS.len() - 2);
        let mix = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * (place - at as f32)) as u8;
        [0, 1, 2].map(|channel| mix(STOPS[at][channel], STOPS[at + 1][channel]))
    }

    /// In the view's top left corner.
    pub fn paint(&self, painter: &Painter) {
        const STEPS: usize = 60;
        let bar = Rect::from_min_size(painter.clip_rect().left_top() + vec2(14.0, 36.0), vec2(180.0, 10.0));
        for step in 0..STEPS {
            let share = step as f32 / STEPS as f32;
            let [red, green, blue] = self.colour(self.low + share * (self.high - self.low));
            painter.rect_filled(
                bar.with_min_x(bar.left() + share * bar.width()),
                0.0,
                Color32::from_rgb(red, green, blue),
            );
        }
        let figure = |value: f32| selvedge_workflow::wording::figure(value.into());
        let tag = |at, anchor, text: &str| theme::paint_tag(painter, at, anchor, text, theme::TEXT);
        tag(bar.left_top() - vec2(0.0, 5.0), Align2::LEFT_BOTTOM, &self.title);
        tag(bar.left_bottom() + vec2(0.0, 5.0), Align2::LEFT_TOP, &figure(self.low));
        tag(bar.right_bottom() + vec2(0.0, 5.0), Align2::RIGHT_TOP, &format!("{} or more", figure(self.high)));
        if self.has_gaps {
            tag(bar.left_bottom() + vec2(0.0, 26.0), Align2::LEFT_TOP, "Grey: nothing to measure");
        }
    }
}
