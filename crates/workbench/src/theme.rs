//! Neutral greys, since colours are being judged, and one accent.

use crate::egui::{self, Align2, Color32, CornerRadius, FontId, Painter, Pos2, Stroke, TextStyle, vec2};

pub const BAR: Color32 = Color32::from_gray(38);
pub const PANEL: Color32 = Color32::from_gray(49);
pub const CARD: Color32 = Color32::from_gray(62);
pub const STAGE: Color32 = Color32::from_gray(96);
pub const SHADE: Color32 = Color32::from_black_alpha(130);
pub const TEXT: Color32 = Color32::from_gray(232);
pub const FAINT: Color32 = Color32::from_gray(170);
pub const ACCENT: Color32 = Color32::from_rgb(58, 106, 158);
/// The accent, bright enough to stand out as a line or a mark.
pub const MARK: Color32 = Color32::from_rgb(120, 184, 250);
pub const CAUTION: Color32 = Color32::from_rgb(242, 190, 92);
pub const FAULT: Color32 = Color32::from_rgb(255, 140, 124);
pub const GOOD: Color32 = Color32::from_rgb(140, 208, 170);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        for (text_style, size) in
            [(TextStyle::Small, 12.0), (TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 19.0)]
        {
            style.text_styles.insert(text_style, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(7.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll = egui::style::ScrollStyle { bar_width: 6.0, ..egui::style::ScrollStyle::solid() };
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, Color32::from_gray(33));
        (visuals.warn_fg_color, visuals.error_fg_color, visuals.weak_text_color) = (CAUTION, FAULT, Some(FAINT));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, Color32::WHITE));
        visuals.hyperlink_color = MARK;
        // Blinking would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, grey) in [
            (&mut widgets.inactive, 74),
            (&mut widgets.hovered, 92),
            (&mut widgets.active, 104),
            (&mut widgets.open, 84),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (Color32::from_gray(grey), Color32::from_gray(grey));
            (widget.fg_stroke.color, widget.corner_radius) = (TEXT, CornerRadius::same(4));
        }
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = Color32::from_gray(70);
    });
}

/// Small text on a dark ground, legible over anything.
pub fn paint_tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) {
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(12.0), colour);
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 2.0)), 3.0, Color32::from_black_alpha(200));
    painter.galley(rect.min, galley, colour);
}

/// One line at the top left of `rect`, cut short to its width. Returns whether it had to be.
pub fn paint_line(painter: &Painter, rect: egui::Rect, text: &str, size: f32, colour: Color32) -> bool {
    let mut job = egui::text::LayoutJob::simple_singleline(text.replace('\n', " "), FontId::proportional(size), colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
    let galley = painter.layout_job(job);
    let is_cut = galley.elided;
    painter.galley(rect.min, galley, colour);
    is_cut
}

/// In a view's bottom right corner, if there is room beside the scale bar.
pub fn paint_hint(painter: &Painter, text: &str) {
    let view = painter.clip_rect();
    if painter.layout_no_wrap(text.to_owned(), FontId::proportional(12.0), FAINT).size().x + 180.0 < view.width() {
        paint_tag(painter, view.right_bottom() - vec2(12.0, 10.0), Align2::RIGHT_BOTTOM, text, FAINT);
    }
}

/// Muted colours that tell neighbouring pieces apart, the same on the pattern and on the drape.
pub fn piece_tint(index: usize) -> [u8; 3] {
    const TINTS: [[u8; 3]; 7] = [
        [222, 204, 166],
        [150, 186, 214],
        [214, 154, 122],
        [156, 194, 160],
        [196, 164, 202],
        [226, 214, 128],
        [132, 188, 190],
    ];
    TINTS[index % TINTS.len()]
}
