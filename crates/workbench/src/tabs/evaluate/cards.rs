//! What is being judged, side by side.

use selvedge_project::AnyId;
use selvedge_project::records::{Reconstruction, ReferencePicture};
use selvedge_workflow::evaluate::prototype;

use crate::egui::{self, Rect, RichText, Ui, vec2};
use crate::session::Session;
use crate::tabs::thumbnail;
use crate::theme;

const CAPTION_HEIGHT: f32 = 34.0;
const REFERENCE_PIXELS: u32 = 900;
/// More than this in a row would be too small to judge.
pub const MOST_IN_A_ROW: usize = 4;

/// An empty card with its caption. Gives back the room for its picture.
pub fn blank(ui: &mut Ui, caption: &str, height: f32) -> Rect {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::hover());
    let has_picture = height > 3.0 * CAPTION_HEIGHT;
    ui.painter().rect_filled(rect, 6.0, if has_picture { theme::STAGE } else { theme::CARD });
    let below = if has_picture { rect.with_min_y(rect.max.y - CAPTION_HEIGHT) } else { rect };
    ui.place(below, egui::Label::new(RichText::new(caption).size(17.0)).truncate());
    rect.with_max_y(below.min.y).shrink(8.0)
}

pub fn of_thing(ui: &mut Ui, session: &mut Session, (id, name): &(AnyId, String), height: f32) {
    let (room, rival) = (blank(ui, name, height), id.typed::<Reconstruction>());
    if session.snapshot().get(rival).is_some() {
        thumbnail::of_drape(ui, session, rival, room);
    }
}

pub fn of_reference(ui: &mut Ui, session: &mut Session, picture: &ReferencePicture, height: f32) {
    let room = blank(ui, "Reference picture", height);
    thumbnail::show(ui, session, "reference", picture, room, |work| prototype::picture(work, REFERENCE_PIXELS));
}
