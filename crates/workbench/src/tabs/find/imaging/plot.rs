//! A spectrum, drawn.

use selvedge_workflow::spectra::Bands;
use selvedge_workflow::wording;

use crate::egui::{self, Align2, FontId, Sense, Stroke, Ui, pos2, vec2};
use crate::theme;

pub fn show(ui: &mut Ui, bands: &Bands, spectrum: &[f32], is_reflectance: bool) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 150.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Plot of the spectrum"));
    let frame = response.rect.with_max_y(response.rect.bottom() - 16.0);
    painter.rect_filled(frame, 3.0, theme::BAR);
    let [first, last] = bands.range();
    let top = spectrum.iter().copied().fold(if is_reflectance { 1.0 } else { f32::MIN_POSITIVE }, f32::max);
    let place = |(place, value): (&f32, &f32)| {
        frame.shrink(2.0).lerp_inside(vec2((place - first) / (last - first).max(1e-6), 1.0 - (value / top).max(0.0)))
    };
    painter
        .add(egui::Shape::line(bands.places.iter().zip(spectrum).map(place).collect(), Stroke::new(1.5, theme::MARK)));
    let unit = if bands.are_wavelengths { " nm" } else { "" };
    let amount =
        |value: f32| if is_reflectance { wording::percent(value.into()) } else { wording::figure(value.into()) };
    let write = |at, anchor, text: String| painter.text(at, anchor, text, FontId::proportional(12.0), theme::FAINT);
    write(frame.left_top() + vec2(4.0, 2.0), Align2::LEFT_TOP, amount(top));
    write(response.rect.left_bottom(), Align2::LEFT_BOTTOM, format!("{first:.0}{unit}"));
    write(response.rect.right_bottom(), Align2::RIGHT_BOTTOM, format!("{last:.0}{unit}"));
    if let Some(pointer) = response.hover_pos() {
        let band = bands.nearest(first + (last - first) * (pointer.x - frame.left()) / frame.width());
        let Some((at, value)) = bands.places.get(band).zip(spectrum.get(band)) else { return };
        painter.circle_filled(place((at, value)), 3.0, theme::TEXT);
        write(
            pos2(frame.center().x, response.rect.bottom()),
            Align2::CENTER_BOTTOM,
            format!("{at:.0}{unit}: {}", amount(*value)),
        );
    }
}
