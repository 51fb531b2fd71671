//! Small parts that every tab uses.

use std::ops::RangeInclusive;

use crate::egui::{self, Align, Button, Color32, DragValue, Frame, Layout, Margin, Panel, Response, RichText, Ui};
use crate::theme;

const TYPING: &str = "is typing";

pub fn side_frame() -> Frame {
    Frame::new().fill(theme::PANEL).inner_margin(Margin::same(10))
}

pub fn left_panel(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    Panel::left(egui::Id::new((name, "left")))
        .frame(side_frame())
        .exact_size(250.0)
        .resizable(false)
        .show(ui, |ui| confined(ui, contents));
}

pub fn right_panel(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let panel = Panel::right(egui::Id::new((name, "right"))).frame(side_frame()).exact_size(300.0).resizable(false);
    panel.show(ui, |ui| confined(ui, |ui| scrolling(ui, contents)));
}

/// A row that is too wide is cut off, and does not push its whole panel under the view.
fn confined(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let room = ui.available_rect_before_wrap();
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(room)));
    ui.advance_cursor_after_rect(room);
}

pub fn middle(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::CentralPanel::no_frame().frame(Frame::new().fill(theme::BAR)).show(ui, contents);
}

/// A row of tools over a view.
pub fn toolbar(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(8, 6));
    Panel::top(egui::Id::new((name, "tools")))
        .frame(frame)
        .resizable(false)
        .show(ui, |ui| ui.horizontal_wrapped(contents));
}

pub fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
}

pub fn section(ui: &mut Ui, title: &str) {
    if ui.min_rect().height() > 1.0 && ui.cursor().top() > ui.min_rect().top() + 1.0 {
        ui.add_space(6.0);
        ui.separator();
    }
    ui.label(RichText::new(title).size(15.0).color(Color32::WHITE));
}

pub fn remark(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).size(13.0).weak()).wrap());
}

pub fn verdict(ui: &mut Ui, colour: Color32, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).size(13.0).color(colour)).wrap());
}

/// A name on the left, and whatever `value` adds on the right.
pub fn row<T>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> T) -> T {
    egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(RichText::new(name).weak()), value).1
}

pub fn fact(ui: &mut Ui, name: &str, value: impl Into<String>) {
    row(ui, name, |ui| ui.add(egui::Label::new(value.into()).truncate()));
}

pub fn wide_button(ui: &mut Ui, is_enabled: bool, label: &str) -> Response {
    ui.add_enabled_ui(is_enabled, |ui| ui.add_sized([ui.available_width(), 26.0], Button::new(label))).inner
}

/// Buttons of one width, side by side: each one's label, what its tooltip says, and whether it is enabled.
pub fn buttons<const N: usize>(ui: &mut Ui, all: [(&str, &str, bool); N]) -> [bool; N] {
    ui.columns_const(|columns: &mut [Ui; N]| {
        std::array::from_fn(|at| {
            let (label, tip, is_enabled) = all[at];
            columns[at].spacing_mut().button_padding.x = 2.0;
            let button = wide_button(&mut columns[at], is_enabled, label);
            if tip.is_empty() { button } else { button.on_hover_text(tip) }.clicked()
        })
    })
}

/// To be called as a frame begins: the Enter that ends some typing must not also act as a shortcut.
pub fn note_typing(context: &egui::Context) {
    let is_typing = context.text_edit_focused();
    context.data_mut(|data| data.insert_temp(egui::Id::new(TYPING), is_typing));
}

/// Whether the key was pressed with just these modifiers, and not into a text field.
pub fn is_pressed(ui: &Ui, modifiers: egui::Modifiers, key: egui::Key) -> bool {
    key_down(ui, modifiers, key) == Some(false)
}

/// As [`is_pressed`], and again and again while it is held.
pub fn is_held(ui: &Ui, modifiers: egui::Modifiers, key: egui::Key) -> bool {
    key_down(ui, modifiers, key).is_some()
}

/// With whether it is a repeat.
fn key_down(ui: &Ui, wanted_modifiers: egui::Modifiers, wanted: egui::Key) -> Option<bool> {
    let repeats = |event: &egui::Event| match event {
        egui::Event::Key { key, pressed: true, modifiers, repeat, .. }
            if *key == wanted && modifiers.matches_exact(wanted_modifiers) =>
        {
            Some(*repeat)
        }
        _ => None,
    };
    ui.input(|input| input.events.iter().find_map(repeats))
        .filter(|_| ui.data(|data| data.get_temp(egui::Id::new(TYPING))) != Some(true))
}

/// The one thing that a panel is for.
pub fn main_button(ui: &mut Ui, is_enabled: bool, label: &str) -> Response {
    ui.add_enabled_ui(is_enabled, |ui| {
        ui.add_sized([ui.available_width(), 30.0], Button::new(label).fill(theme::ACCENT))
    })
    .inner
}

pub fn list_item(ui: &mut Ui, is_selected: bool, label: &str, detail: impl Into<RichText>) -> Response {
    item(ui, is_selected, label, detail.into(), false)
}

fn item(ui: &mut Ui, is_selected: bool, label: &str, detail: RichText, is_framed: bool) -> Response {
    let button = Button::selectable(is_selected, label).right_text(detail.small()).truncate();
    let button = button.frame_when_inactive(is_framed || is_selected);
    let response = ui.add_sized([ui.available_width(), 24.0], button);
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_selected, label));
    response
}

/// What an empty view says to do next. Returns whether its button, if it has one, was clicked.
pub fn empty(ui: &mut Ui, title: &str, advice: &str, button: Option<&str>) -> bool {
    ui.with_layout(Layout::top_down(Align::Center), |ui| {
        ui.add_space(ui.available_height() * 0.36);
        ui.heading(title);
        ui.allocate_ui(egui::vec2(ui.available_width().min(420.0), 0.0), |ui| ui.label(RichText::new(advice).weak()));
        ui.add_space(8.0);
        button.is_some_and(|label| {
            ui.add(Button::new(label).fill(theme::ACCENT).min_size([180.0, 30.0].into())).clicked()
        })
    })
    .inner
}

/// Shows `value` through `widget`, and gives back the new one only when the gesture ends, so that it is one edit.
pub fn settled(ui: &mut Ui, name: &str, value: f64, widget: impl FnOnce(&mut Ui, &mut f64) -> Response) -> Option<f64> {
    let id = ui.id().with(name);
    let mut shown = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(value);
    let response = widget(ui, &mut shown);
    if response.dragged() || response.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, shown));
        return None;
    }
    (shown != value && (response.changed() || response.drag_stopped() || response.clicked())).then_some(shown)
}

/// A labelled number that can be dragged or typed, with a comma or a point.
pub fn number(ui: &mut Ui, name: &str, value: f64, range: RangeInclusive<f64>, unit: &str) -> Option<f64> {
    row(ui, name, |ui| number_box(ui, name, value, range, unit))
}

/// The field of [`number`] alone.
pub fn number_box(ui: &mut Ui, name: &str, value: f64, range: RangeInclusive<f64>, unit: &str) -> Option<f64> {
    settled(ui, name, value, |ui, shown| {
        let response = ui.add_sized([92.0, 22.0], number_field(shown, range, unit));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::DragValue, true, name));
        response
    })
}

pub fn number_field<'a>(value: &'a mut f64, range: RangeInclusive<f64>, unit: &str) -> DragValue<'a> {
    // Nought, where it is out of range, stands for a number that is not known.
    let is_unknown = *value == 0.0 && !range.contains(value);
    let speed = value.abs().max(*range.start()).max(if *range.start() < 0.0 { 50.0 } else { 0.1 }) / 200.0;
    (DragValue::new(value).range(range).clamp_existing_to_range(false).speed(speed).update_while_editing(false))
        .custom_formatter(move |value, _| {
            if is_unknown && value == 0.0 { "?".into() } else { selvedge_workflow::wording::figure(value) }
        })
        .custom_parser(|text| text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite()))
        .suffix(if !unit.is_empty() && unit != "°" { format!(" {unit}") } else { unit.to_owned() })
}

/// Gives back the option that was chosen, if it is another.
pub fn choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    current: &T,
    options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) -> Option<T> {
    let mut chosen = None;
    for (option, label) in options {
        let button = Button::selectable(option == *current, label.as_ref()).frame_when_inactive(true);
        chosen = if ui.add(button).clicked() && option != *current { Some(option) } else { chosen };
    }
    chosen
}

/// Like [`choice`], but sets the value.
pub fn switch<T: PartialEq + Clone>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) -> bool {
    choice(ui, value, options).map(|chosen| *value = chosen).is_some()
}

/// One of a few choices that each need a line of their own.
pub fn option(ui: &mut Ui, is_chosen: bool, label: &str, detail: String) -> Response {
    item(ui, is_chosen, label, detail.into(), true)
}

pub fn wide_menu(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    let button = ui.scope(|ui| {
        // Room for the arrow.
        ui.spacing_mut().button_padding.x = 22.0;
        ui.add_sized([ui.available_width(), 26.0], Button::new(label).truncate())
    });
    let button = button.inner;
    let (tip, colour) = (button.rect.right_center() + egui::vec2(-14.0, 3.0), theme::FAINT);
    ui.painter().add(egui::Shape::convex_polygon(
        vec![tip, tip + egui::vec2(-4.0, -5.0), tip + egui::vec2(4.0, -5.0)],
        colour,
        egui::Stroke::NONE,
    ));
    egui::Popup::menu(&button).width(button.rect.width()).show(contents);
}

/// A drop-down list. Gives back the option that was chosen, if it is another.
pub fn pick<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    current: &T,
    shown: &str,
    options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) -> Option<T> {
    row(ui, name, |ui| {
        let list =
            egui::ComboBox::from_id_salt(name).selected_text(shown).width(170.0).height(400.0).truncate().show_ui(
                ui,
                |ui| {
                    let picked = options
                        .into_iter()
                        .filter(|(option, label)| ui.selectable_label(option == current, label.as_ref()).clicked());
                    picked.map(|(option, _)| option).last()
                },
            );
        list.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, name));
        list.inner.flatten().filter(|option| option != current)
    })
}
