//! The dome of lights from above, in which the lamp is dragged about.

use selvedge_workflow::rti::Light;

use crate::egui::{self, Sense, Stroke, Ui, Vec2, vec2};
use crate::theme;

const RADIUS: f32 = 78.0;
/// A lamp on the table itself would light nothing.
pub const LOWEST_DEG: f32 = 3.0;

/// The middle is overhead, and the rim is the table.
fn offset_of([x, y, z]: [f32; 3]) -> Vec2 {
    vec2(x, -y).normalized() * z.clamp(0.0, 1.0).acos().to_degrees() / 90.0
}

/// `offset` is in radii of the dome, with y down.
fn light_at(offset: Vec2) -> Light {
    let azimuth_deg = (-offset.y).atan2(offset.x).to_degrees().round().rem_euclid(360.0);
    Light { azimuth_deg, elevation_deg: (90.0 * (1.0 - offset.length())).round().max(LOWEST_DEG) }
}

/// The set's own light that is nearest to the lamp.
pub fn nearest(lights: &[(String, [f64; 3])], lamp: Light) -> Option<&(String, [f64; 3])> {
    let nearness = |light: &&(String, [f64; 3])| lamp.direction().cast::<f64>().dot(&nalgebra::Vector3::from(light.1));
    lights.iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b)))
}

pub fn show(ui: &mut Ui, lamp: &mut Light, lights: &[(String, [f64; 3])], odd: &[String]) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), 2.0 * RADIUS + 14.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Dome of lights"));
    let middle = response.rect.center();
    response.interact_pointer_pos().into_iter().for_each(|pointer| *lamp = light_at((pointer - middle) / RADIUS));
    painter.circle(middle, RADIUS, theme::BAR, Stroke::new(1.0, theme::STAGE));
    for third in [1.0, 2.0] {
        painter.circle_stroke(middle, RADIUS * third / 3.0, Stroke::new(1.0, theme::CARD));
    }
    for (name, direction) in lights {
        let colour = if odd.contains(name) { theme::FAULT } else { theme::FAINT };
        painter.circle_filled(middle + RADIUS * offset_of(direction.map(|part| part as f32)), 2.0, colour);
    }
    painter.circle(
        middle + RADIUS * offset_of(lamp.direction().into()),
        6.0,
        theme::CAUTION,
        Stroke::new(1.0, theme::BAR),
    );
    response.on_hover_text("Drag the lamp. The dots are the lights that were photographed");
}
