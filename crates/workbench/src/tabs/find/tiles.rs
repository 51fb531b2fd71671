//! A photograph of any size, drawn from tiles at the fineness that the view needs.

use std::fmt::Debug;

use image::RgbaImage;
use selvedge_project::Id;
use selvedge_project::records::Capture;
use selvedge_workflow::flat::Recipe;
use selvedge_workflow::{Result, Work, still};

use crate::egui::{Pos2, Rect, Vec2, pos2};
use crate::session::Session;
use crate::tabs::scans::paint_waiting;
use crate::tabs::thumbnail::Texture;
use crate::view::Canvas;

const TILE_PIXELS: u32 = 1024;

/// Pixel centres are at whole coordinates.
pub fn extent_of(width: u32, height: u32) -> Rect {
    Rect::from_min_size(pos2(-0.5, -0.5), Vec2::new(width as f32, height as f32))
}

/// Returns whether all that it drew is up to date.
pub fn paint(
    canvas: &Canvas,
    session: &mut Session,
    id: Id<Capture>,
    recipe: &Recipe,
    extent: Rect,
    shows_all: bool,
) -> bool {
    let (basis, recipe) = (recipe.basis(), recipe.clone());
    let draw = move |work: &Work, corner, side, level| still::tile(work, &recipe, corner, side, level, shows_all);
    paint_drawn(canvas, session, ((id, basis.frame), (basis.extent, shows_all)), extent, draw)
}

/// Any picture, named by `slot` and made from `inputs`. `draw` gives the square of a corner and a side, halved so often.
pub fn paint_drawn(
    canvas: &Canvas,
    session: &mut Session,
    (slot, inputs): (impl Debug, impl Debug),
    extent: Rect,
    draw: impl Fn(&Work, [u32; 2], u32, u32) -> Result<RgbaImage> + Clone + Send + 'static,
) -> bool {
    let context = canvas.painter.ctx();
    let coarsest = (extent.size().max_elem() / TILE_PIXELS as f32).log2().ceil().max(0.0) as u32;
    let wanted = (-(canvas.screen_from_subject.scaling * context.pixels_per_point()).log2())
        .floor()
        .clamp(0.0, coarsest as f32) as u32;
    let seen = (canvas.screen_from_subject.inverse() * canvas.response.rect).intersect(extent);
    let mut is_current = true;
    // The coarsest level is one tile, which stands in while finer ones are made.
    for level in std::iter::once(coarsest).chain((wanted < coarsest && seen.is_positive()).then_some(wanted)) {
        let side = TILE_PIXELS << level;
        let cell = |place: Pos2| [place.x, place.y].map(|along| (along / side as f32) as u32);
        let ([left, top], [right, bottom]) =
            if level == coarsest { ([0; 2], [0; 2]) } else { (cell(seen.min), cell(seen.max)) };
        for corner in (top..=bottom).flat_map(|row| (left..=right).map(move |column| [column * side, row * side])) {
            let (draw, context) = (draw.clone(), context.clone());
            let make = move |work: &_| Ok(Texture::new(&context, &draw(work, corner, side, level)?));
            let fetched = session.fetch((&slot, level, corner), &inputs, make);
            let place =
                extent_of(side, side).translate(Vec2::new(corner[0] as f32, corner[1] as f32)).intersect(extent);
            fetched.value.iter().for_each(|texture| texture.paint(&canvas.painter, canvas.screen_from_subject * place));
            if level == coarsest {
                paint_waiting(&canvas.painter, &fetched);
            }
            is_current &= fetched.is_current;
        }
    }
    is_current
}
