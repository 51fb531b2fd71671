//! A photograph of any size, drawn from tiles at the fineness that the view needs.

use image::RgbaImage;
use selvedge_project::Id;
use selvedge_project::records::Capture;
use selvedge_workflow::flat::Recipe;
use selvedge_workflow::still;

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
    let (context, basis) = (canvas.painter.ctx(), recipe.basis());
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
            let (owned, context) = (recipe.clone(), context.clone());
            let draw = move |work: &_| {
                still::tile(work, &owned, corner, side, level, shows_all)
                    .map(|tile: RgbaImage| Texture::new(&context, &tile))
            };
            let fetched = session.fetch((id, &basis.frame, level, corner), (&basis.extent, shows_all), draw);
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
