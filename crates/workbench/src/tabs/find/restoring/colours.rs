//! The panel's part on fading and dyes.

use selvedge_project::Id;
use selvedge_project::records::{Capture, Dye};
use selvedge_workflow::{captures, restore, wording};

use crate::egui::{self, Color32, Ui};
use crate::session::{Done, Session};
use crate::widgets;

const MOST_COLOURS: f64 = 12.0;

pub fn panel(ui: &mut Ui, session: &mut Session, id: Id<Capture>) {
    let snapshot = session.snapshot();
    let (cloth, colouring) =
        (restore::cloth_of(&snapshot, id), restore::colouring_of(&snapshot, id).map(|found| found.1));
    widgets::remark(ui, "Even out the fragments of a cloth first, and then choose its dyes.");
    let tips = ["the least faded of them", "this one"]
        .map(|model| format!("Brings {} to the colours of {model}", wording::count(cloth.len(), "fragment")));
    let [to_best, to_this] = widgets::buttons(
        ui,
        [("Even out fading", &tips[0], cloth.len() > 1), ("Match to this one", &tips[1], cloth.len() > 1)],
    );
    if to_best || to_this {
        let cloth = cloth.clone();
        session.start("Evening out", move |work| {
            let (edit, like) = restore::even_out(work, &cloth, to_this.then_some(id))?;
            Ok(Done::from(edit).saying(format!("Evened out to {}", captures::named(&work.snapshot, &[like]))))
        });
    }
    if let Some(evening) = colouring.and_then(|colouring| colouring.evening.as_ref()) {
        widgets::fact(ui, "Evened out to", captures::named(&snapshot, &[evening.like]));
        let buttons =
            [("Put this one back", "To its own colours", true), ("Put all back", "Every fragment of this cloth", true)];
        match widgets::buttons(ui, buttons) {
            [true, _] => _ = session.apply(restore::take_off_evening(&snapshot, &[id])),
            [_, true] => _ = session.apply(restore::take_off_evening(&snapshot, &cloth)),
            _ => {}
        }
    }
    let mut dyes = colouring.map_or(Vec::new(), |colouring| colouring.dyes.clone());
    if dyes.is_empty() {
        if widgets::wide_button(ui, true, "Choose dyes")
            .on_hover_text("Lists the cloth's colours, so that each can be given a dye")
            .clicked()
        {
            session.start_edit("Listing colours", move |work| restore::list_colours(work, id, None));
        }
        return;
    }
    if let Some(count) = widgets::number(ui, "Number of colours", dyes.len() as f64, 1.0..=MOST_COLOURS, "") {
        session
            .start_edit("Listing colours", move |work| restore::list_colours(work, id, Some(count.round() as usize)));
    }
    let before = dyes.clone();
    dyes.iter_mut().zip(1..).for_each(|(dye, number)| dye_row(ui, number, dye));
    let buttons = [
        ("Dye the whole cloth", "Every fragment of it. Even them out first", cloth.len() > 1),
        ("Take the dyes off", "", true),
    ];
    match widgets::buttons(ui, buttons) {
        [true, _] => _ = session.apply(restore::choose_dyes(&snapshot, &cloth, &dyes)),
        [_, true] => _ = session.apply(restore::choose_dyes(&snapshot, &[id], &[])),
        _ if dyes != before => _ = session.apply(restore::choose_dyes(&snapshot, &[id], &dyes)),
        _ => {}
    }
}

fn swatch(ui: &mut Ui, [red, green, blue]: [u8; 3]) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(26.0, 18.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, 3.0, Color32::from_rgb(red, green, blue));
}

fn dye_row(ui: &mut Ui, number: usize, dye: &mut Dye) {
    ui.horizontal(|ui| {
        swatch(ui, dye.found);
        ui.add_sized([38.0, 20.0], egui::Label::new(wording::percent((100.0 * dye.share).round() / 100.0)));
        let button = ui.add_sized(
            [ui.available_width() - 36.0, 22.0],
            egui::Button::new(dye.chosen.map_or("as it is".into(), restore::name_of_colour)),
        );
        button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Dye {number}")));
        swatch(ui, dye.chosen.unwrap_or(dye.found));
        egui::Popup::menu(&button)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| dye_menu(ui, dye));
    });
}

fn dye_menu(ui: &mut Ui, dye: &mut Dye) {
    let listed = restore::DYESTUFFS.map(|(name, colour)| (name, Some(colour)));
    let choose = |ui: &mut Ui, found: [u8; 3], name: &str, colour: Option<[u8; 3]>| {
        swatch(ui, colour.unwrap_or(found));
        let is_chosen = ui.button(name).clicked();
        is_chosen.then(|| ui.close()).map(|()| colour)
    };
    let (id, found) = (ui.id().with("mixed"), dye.found);
    // What is being mixed becomes an edit only when it is chosen.
    let mut mixed = ui.data(|data| data.get_temp(id)).unwrap_or(dye.chosen.unwrap_or(found));
    for (name, colour) in [("as it is", None)].into_iter().chain(listed) {
        dye.chosen = ui.horizontal(|ui| choose(ui, found, name, colour)).inner.unwrap_or(dye.chosen);
    }
    ui.separator();
    ui.horizontal(|ui| {
        mixed
            .iter_mut()
            .zip(["R ", "G ", "B "])
            .for_each(|(level, name)| _ = ui.add(egui::DragValue::new(level).prefix(name)))
    });
    ui.data_mut(|data| data.insert_temp(id, mixed));
    dye.chosen = ui.horizontal(|ui| choose(ui, found, "this mixture", Some(mixed))).inner.unwrap_or(dye.chosen);
}
