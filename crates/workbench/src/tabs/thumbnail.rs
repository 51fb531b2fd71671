//! Small pictures of captures and drapes.

use std::fmt::Debug;

use image::RgbaImage;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Reconstruction, Source};
use selvedge_workflow::{Footprint, Result, Work, drape, still};

use crate::egui::{self, Align2, Color32, ColorImage, FontId, Pos2, Rect, TextureHandle, TextureOptions, Ui, pos2};
use crate::session::Session;
use crate::theme;

const DRAPE_PIXELS: u32 = 900;

/// A picture on the graphics card.
pub struct Texture(pub TextureHandle);

impl Footprint for Texture {
    fn bytes(&self) -> usize {
        self.0.byte_size()
    }
}

impl Texture {
    pub fn new(context: &egui::Context, picture: &RgbaImage) -> Self {
        let size = [picture.width() as usize, picture.height() as usize];
        Self(context.load_texture("", ColorImage::from_rgba_unmultiplied(size, picture), TextureOptions::LINEAR))
    }

    pub fn paint(&self, painter: &egui::Painter, rect: Rect) {
        painter.image(self.0.id(), rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }
}

pub fn of_capture(ui: &Ui, session: &mut Session, id: Id<Capture>, source: &Source, rect: Rect) {
    let owned = source.clone();
    show(ui, session, id, source, rect, move |work| still::thumbnail(work, id, &owned));
}

pub fn of_drape(ui: &Ui, session: &mut Session, rival: Id<Reconstruction>, rect: Rect) {
    let snapshot = session.snapshot();
    let Some((_, stored)) = drape::of(&snapshot, rival) else { return caption(ui, rect, "Not draped yet") };
    show(ui, session, rival, (stored, selvedge_workflow::laying::Dressing::key(&snapshot, rival)), rect, move |work| {
        still::of_drape(work, rival, &[still::THREE_QUARTER], DRAPE_PIXELS)
    });
    if !drape::is_current(&snapshot, stored) {
        theme::paint_tag(ui.painter(), rect.left_top(), Align2::LEFT_TOP, "Out of date", theme::CAUTION);
    }
}

pub fn show(
    ui: &Ui,
    session: &mut Session,
    slot: impl Debug,
    inputs: impl Debug,
    rect: Rect,
    draw: impl FnOnce(&Work) -> Result<RgbaImage> + Send + 'static,
) {
    if !ui.is_rect_visible(rect) {
        return;
    }
    let context = ui.ctx().clone();
    let fetched = session.fetch(slot, inputs, move |work| Ok(Texture::new(&context, &draw(work)?)));
    match fetched.value {
        Some(texture) => {
            let size = texture.0.size_vec2();
            texture.paint(ui.painter(), Rect::from_center_size(rect.center(), size * (rect.size() / size).min_elem()));
        }
        None => caption(ui, rect, if fetched.error.is_some() { "Unreadable" } else { "…" }),
    }
}

/// As much of a name as fits. The names of one find are much alike, so it loses the end that it shares with its `fellow`.
pub fn short_name(painter: &egui::Painter, [name, fellow]: [&str; 2], size: f32, width: f32) -> String {
    let fits = |text: String| painter.layout_no_wrap(text, FontId::proportional(size), theme::TEXT).size().x <= width;
    if fits(name.to_owned()) {
        return name.to_owned();
    }
    let begins_alike = name.chars().zip(fellow.chars()).take_while(|(a, b)| a == b).count()
        > name.chars().rev().zip(fellow.chars().rev()).take_while(|(a, b)| a == b).count();
    let mut cuts: Vec<_> = name.char_indices().map(|(at, _)| at).collect();
    if !begins_alike {
        cuts.reverse();
    }
    let cut = |&at: &usize| if begins_alike { format!("…{}", &name[at..]) } else { format!("{}…", &name[..at]) };
    cuts.get(cuts.partition_point(|at| !fits(cut(at)))).map_or("…".into(), cut)
}

fn caption(ui: &Ui, rect: Rect, text: &str) {
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(13.0), theme::TEXT);
}
