//! An RTI set, relit.

use selvedge_imaging::{Frame, Picture, shrunk};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Relief, Source};
use selvedge_workflow::rti::{self, Light, Shading, Tone};
use selvedge_workflow::{Result, Work, captures, wording};

use super::{Captioned, dome};
use crate::egui::{self, Rect, Ui, vec2};
use crate::session::Session;
use crate::tabs::find::tiles;
use crate::tabs::scans::paint_waiting;
use crate::view::{Canvas, CanvasView, Ruler};
use crate::{theme, widgets};

/// Of the whole frame. A closer view gets a picture of its own.
const WHOLE_PIXELS: u32 = 1200;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Look {
    #[default]
    Relit,
    Relief,
    Normals,
    Albedo,
    Photograph,
}

#[derive(Clone, Debug)]
enum Shown {
    Computed(Shading),
    AsTaken(String),
}

#[derive(Default)]
pub struct ReliefView {
    view: CanvasView,
    look: Look,
    lamp: Light,
}

impl ReliefView {
    fn shown(&self, relief: &Relief) -> Shown {
        Shown::Computed(match self.look {
            Look::Photograph if let Some((name, _)) = dome::nearest(&relief.lights, self.lamp) => {
                return Shown::AsTaken(name.clone());
            }
            Look::Relit | Look::Photograph => Shading::Relit(self.lamp),
            Look::Relief => Shading::Relief(self.lamp),
            Look::Normals => Shading::Normals,
            Look::Albedo => Shading::Albedo,
        })
    }

    pub fn buttons(&mut self, ui: &mut Ui) {
        let looks = [
            (Look::Relit, "Relit"),
            (Look::Relief, "Relief alone"),
            (Look::Normals, "Normals"),
            (Look::Albedo, "Albedo"),
            (Look::Photograph, "Nearest photograph"),
        ];
        widgets::switch(ui, &mut self.look, looks);
    }

    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, relief: &Relief) {
        widgets::section(ui, "Light");
        let before = self.lamp;
        dome::show(ui, &mut self.lamp, &relief.lights, &relief.odd);
        let Light { azimuth_deg, elevation_deg } = &mut self.lamp;
        for (name, angle, range) in
            [("From", azimuth_deg, 0.0..=360.0), ("Height", elevation_deg, dome::LOWEST_DEG.into()..=90.0)]
        {
            widgets::number(ui, name, (*angle).into(), range, "°").into_iter().for_each(|typed| *angle = typed as f32);
        }
        if self.lamp != before && matches!(self.look, Look::Normals | Look::Albedo) {
            self.look = Look::Relit;
        }
        widgets::section(ui, "RTI set");
        widgets::fact(ui, "Photographs", relief.lights.len().to_string());
        widgets::fact(ui, "Misfit to a matt surface", wording::percent(relief.misfit));
        let tones = [(Tone::Srgb, "sRGB"), (Tone::Linear, "Linear")];
        let (tone, name) = tones[usize::from(relief.is_linear)];
        if let Some(other) = widgets::pick(ui, "Tone", &tone, name, tones) {
            session.start_edit("Working out the relief", move |work| rti::solve_again(work, id, other));
        }
        if !relief.odd.is_empty() {
            widgets::verdict(
                ui,
                theme::CAUTION,
                format!("The rest disagree with {}.", wording::some_of(&relief.odd, 3)),
            );
        }
        widgets::remark(ui, "The table matches edges by this relief too, and shows it under its raking light.");
        let shown = self.shown(relief);
        let button = widgets::wide_button(ui, matches!(shown, Shown::Computed(_)), "Export this picture…");
        if let (true, Shown::Computed(shading)) = (button.clicked(), shown) {
            let name = format!(
                "{} {}.png",
                captures::named(&session.snapshot(), &[id]),
                format!("{:?}", self.look).to_lowercase()
            );
            super::ask_to_export(session, &super::picture_kinds(), &name, move |work, path| {
                rti::write(work, id, shading, path)
            });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture, relief: &Relief) {
        let (shown, context) = (self.shown(relief), ui.ctx().clone());
        let mut fetch = |part: Option<Frame>, longest: u32| {
            let (owned, context) = ((capture.source.clone(), relief.clone(), shown.clone()), context.clone());
            let make = move |work: &Work| draw(work, &context, owned, part, longest);
            session.fetch((id, part.is_some()), (&relief.original, &shown, part, longest), make)
        };
        let whole = fetch(None, WHOLE_PIXELS);
        let (width, height) = whole.value.as_ref().map_or((1, 1), |whole| whole.size);
        let extent = tiles::extent_of(width, height);
        let canvas = self.view.show(ui, "Relit picture", egui::Id::new((id, width, height)), extent);
        paint_waiting(&canvas.painter, &whole);
        let Some(picture) = &whole.value else { return };
        picture.texture.paint(&canvas.painter, canvas.screen_from_subject * extent);
        let zoom = (canvas.screen_from_subject.scaling * context.pixels_per_point()).min(1.0);
        let needs_more = whole.is_current && zoom * width.max(height) as f32 > 1.1 * WHOLE_PIXELS as f32;
        if let Some(part) = seen(&canvas, extent).filter(|_| needs_more) {
            let close = fetch(Some(part), (zoom * part.width.max(part.height) as f32).ceil() as u32);
            let place = tiles::extent_of(part.width, part.height).translate(vec2(part.left as f32, part.top as f32));
            let current = close.value.filter(|_| close.is_current);
            current.iter().for_each(|close| close.texture.paint(&canvas.painter, canvas.screen_from_subject * place));
        }
        super::paint_caption(&canvas, &picture.caption, whole.is_current && matches!(shown, Shown::AsTaken(_)));
        canvas.finish(Ruler(captures::metres_per_taken_pixel(capture)));
    }
}

/// In steps, so that a small move needs no new picture.
fn seen(canvas: &Canvas, extent: Rect) -> Option<Frame> {
    const STEP: u32 = 256;
    let seen = (canvas.screen_from_subject.inverse() * canvas.response.rect).intersect(extent);
    let [left, top] = [seen.min.x, seen.min.y].map(|along| along as u32 / STEP * STEP);
    let end = |along: f32, side: f32| (along as u32 + 1).next_multiple_of(STEP).min(side as u32);
    seen.is_positive().then(|| Frame {
        left,
        top,
        width: end(seen.max.x, extent.width()) - left,
        height: end(seen.max.y, extent.height()) - top,
    })
}

fn draw(
    work: &Work,
    context: &egui::Context,
    (source, relief, shown): (Source, Relief, Shown),
    part: Option<Frame>,
    longest: u32,
) -> Result<Captioned> {
    let surface = rti::surface(work, &relief)?;
    let frame = part.unwrap_or(surface.whole());
    let (picture, caption): (Picture, _) = match shown {
        Shown::Computed(shading) => (surface.shaded(shading, frame, longest), rti::caption(&relief, shading)),
        Shown::AsTaken(name) => {
            let taken = rti::photograph(work, &source, &name)?;
            let part = part.map(|part| {
                image::imageops::crop_imm(&*taken, part.left, part.top, part.width, part.height).to_image()
            });
            (shrunk(part.as_ref().unwrap_or(&taken), longest), format!("{name}, as it was taken"))
        }
    };
    Ok(Captioned { texture: super::texture_of(context, picture), caption, size: surface.size() })
}
