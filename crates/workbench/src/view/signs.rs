//! What is drawn over and beside an exhibit, the same in its preview and for visitors.

use nalgebra::Vector3;
use selvedge_formats::scan::show::{Hotspot, Variant};

use super::Orbit;
use crate::egui::{self, Align2, Color32, FontId, Rect, RichText, Sense, Stroke, Ui, Vec2};
use crate::theme;

const RADIUS: f32 = 13.0;
/// A finger needs more room than the mark takes.
const REACH: f32 = 40.0;
/// The cosine of how far a hotspot may face away, and still be shown.
const LEAST_FACING: f64 = 0.25;

/// Numbers those that face the viewer. Gives back the one that was just touched.
pub fn hotspots(ui: &Ui, view: Rect, orbit: &Orbit, all: &[Hotspot], chosen: Option<usize>) -> Option<usize> {
    let (towards_viewer, painter, mut touched) = (orbit.world_from_view() * Vector3::z(), ui.painter_at(view), None);
    for (index, hotspot) in all.iter().enumerate() {
        let at = view.center() + orbit.offset_of(&hotspot.place);
        if hotspot.facing.dot(&towards_viewer) < LEAST_FACING || !view.contains(at) {
            continue;
        }
        let response = ui.interact(Rect::from_center_size(at, Vec2::splat(REACH)), ui.id().with(index), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("About {}", hotspot.label.title))
        });
        let (ground, ink) = (Color32::from_gray(28), Color32::WHITE);
        let (ground, ink) = if chosen == Some(index) { (ink, ground) } else { (ground, ink) };
        painter.circle(at, RADIUS, ground, Stroke::new(1.5, Color32::WHITE));
        painter.text(at, Align2::CENTER_CENTER, index + 1, FontId::proportional(14.0), ink);
        touched = touched.or(response.clicked().then_some(index));
    }
    touched
}

/// What a variant shows, and what its colours mean.
pub fn legend_of(ui: &mut Ui, variant: &Variant, size: f32) {
    ui.add(egui::Label::new(RichText::new(&variant.caption).size(size).color(theme::TEXT)).wrap());
    for key in &variant.legend {
        ui.horizontal(|ui| {
            let ([red, green, blue], (rect, _)) =
                (key.colour, ui.allocate_exact_size(Vec2::new(24.0, size), Sense::hover()));
            ui.painter().rect_filled(rect, 2.0, Color32::from_rgb(red, green, blue));
            ui.label(RichText::new(&key.meaning).size(size));
        });
    }
}
