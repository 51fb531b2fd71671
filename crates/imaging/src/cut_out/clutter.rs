//! What lies on the backdrop and is not cloth: labels, scale bars, colour charts, dust, and the table beyond.

use nalgebra::{Point2, Rotation2};
use selvedge_geometry::{extremes, quantile};

use super::view::View;
use crate::Mask;
use crate::grid::Colour;
use crate::mask::Piece;

fn is_neutral(colour: Colour) -> bool {
    colour.max() - colour.min() < 12.0 + 0.12 * colour.max()
}

/// Small rectangles of white paper with dark print, wherever they lie, even on the cloth.
pub fn labels(view: &View) -> Mask {
    let colours = &view.colours;
    let paper = colours.mask(|at| is_neutral(colours[at]) && colours[at].mean() > 170.0);
    let card = paper.grown(1).without_holes_under(view.area() / 100).eroded(3).grown(2);
    let is_label = |piece: &Piece| {
        let brightness = |share| quantile(piece.pixels().map(|at| colours[at].mean()), share);
        (view.area() / 1000..view.area() / 25).contains(&piece.area)
            && rectangularity(piece) > 0.9
            && piece.share(|at| is_neutral(colours[at])) > 0.8
            && (0.4..0.97).contains(&piece.share_in(&paper))
            && brightness(0.03) < 0.65 * brightness(0.7)
    };
    card.keeping(is_label).grown(2)
}

/// Those of the things on the backdrop that are cloth.
pub fn cloth_among(view: &View, things: &Mask) -> Mask {
    let things = &without_border_lines(view, things);
    let crumb = view.area() / 2000;
    let (pieces, crumbs): (Vec<_>, Vec<_>) = things.pieces().into_iter().partition(|piece| piece.area >= crumb);
    let core = things.eroded(2);
    let grain = |piece: &Piece| quantile(piece.pixels().map(|at| view.grain[at]), 0.5);
    let is_grey = |piece: &Piece| piece.share(|at| is_neutral(view.colours[at])) > 0.85;
    let is_printed = |piece: &Piece| rectangularity(piece) > 0.85 && is_in_flat_patches(view, piece);
    // The white of a scale bar may pass for holes.
    let printed =
        things.without_holes_under(view.area() / 200).keeping(|piece| piece.area >= crumb && is_printed(piece));
    let (mut pieces, printed): (Vec<_>, Vec<_>) = pieces.iter().partition(|piece| piece.share_in(&printed) < 0.5);
    if pieces.is_empty() {
        pieces = printed;
    }
    let Some(&main) = pieces.iter().max_by_key(|piece| piece.area) else { return things.of_pieces([]) };

    let margin = view.rim(view.colours.width.min(view.colours.height) / 20);
    let main_grain = grain(main);
    let is_table = |piece: &Piece| {
        piece.touches_edge(things) && (piece.share_in(&margin) > 0.9 || 4.0 * grain(piece) < main_grain)
    };
    // On a backdrop as black as its frame, a chart falls apart into its patches.
    let is_patch = |piece: &Piece| rectangularity(piece) > 0.85 && 4.0 * grain(piece) < main_grain;
    let is_lettering = |piece: &Piece| {
        is_grey(piece) && (piece.share_in(&core) < 0.1 || (piece.area < main.area / 20 && rectangularity(piece) > 0.85))
    };
    let cloth = pieces
        .into_iter()
        .filter(|piece| piece.area > main.area / 4 || !(is_table(piece) || is_patch(piece) || is_lettering(piece)));
    let cloth = things.of_pieces(cloth);
    let near = cloth.grown(4);
    cloth.union(&things.of_pieces(crumbs.iter().filter(|crumb| crumb.area >= 4 && crumb.share_in(&near) > 0.0)))
}

/// A scanner's or a slide's edge leaves a line along the frame, which may touch the cloth.
fn without_border_lines(view: &View, things: &Mask) -> Mask {
    const WIDEST: u32 = 6;
    things.intersection(&things.without(&view.rim(WIDEST)).grown(WIDEST))
}

/// As a scale bar or a colour chart is: sharp steps between areas of one ink, from black to white.
fn is_in_flat_patches(view: &View, piece: &Piece) -> bool {
    let brightness = |share| quantile(piece.pixels().map(|at| view.colours[at].mean()), share);
    let (darkest, lightest) = (brightness(0.05), brightness(0.95));
    let is_ink_or_paper = |at| {
        let colour: Colour = view.colours[at];
        is_neutral(colour) && (colour.mean() - darkest).abs().min((colour.mean() - lightest).abs()) < 20.0
    };
    let is_small = piece.area < view.area() / 6;
    let is_black_and_white = darkest < 70.0 && lightest > 170.0 && piece.share(is_ink_or_paper) > 0.6;
    is_black_and_white || (is_small && lightest - darkest > 100.0 && piece.share(|at| view.roughness[at] < 2.0) > 0.3)
}

/// The share that a piece takes up of the smallest rectangle round it, at any angle.
fn rectangularity(piece: &Piece) -> f32 {
    let ends =
        piece.runs.iter().flat_map(|(y, run)| [run.start, run.end - 1].map(|x| Point2::new(x, *y).cast::<f32>()));
    let area_at = |degrees: u8| {
        let turn = Rotation2::new(f32::from(degrees).to_radians());
        extremes(ends.clone().map(|end| turn * end)).map_or(1.0, |[low, high]| (high - low).add_scalar(1.0).product())
    };
    piece.area as f32 / (0..90).map(area_at).fold(f32::INFINITY, f32::min)
}
