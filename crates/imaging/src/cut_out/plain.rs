//! All that shows of a plain backdrop: round the cloth, in its shadow and through its holes.

use selvedge_geometry::quantile;

use super::backdrop::Backdrop;
use super::view::{Difference, View};
use crate::Mask;
use crate::grid::{Colour, Grid};
use crate::mask::Piece;

/// The share of the light that is left in the deepest shadow.
const DEEPEST_SHADOW: f32 = 0.4;

pub fn extent(view: &View, backdrop: &Backdrop) -> Mask {
    let is_smooth = smooth_areas(view, backdrop);
    let open = open_ground(view, backdrop, &is_smooth);
    let lit = open.filtered(|x, y| Difference::of(view.smooth[(x, y)], backdrop.colour).light > 0.85);
    let ground = view.smooth.spread_from(&open).blurred(4);
    let lit_ground = view.smooth.spread_from(&lit);
    let differences = ground.alike(|at| Difference::of(view.colours[at], ground[at]));
    let noise = |of: fn(Difference) -> f32| 1.5 * quantile(lit.pixels().step_by(5).map(|at| of(differences[at])), 0.9);
    let (tint_noise, light_noise) = (noise(|each| each.tint), noise(|each| (each.light - 1.0).abs()));

    // The farther even the palest of the cloth is from the backdrop, the more may be put down to light and dirt.
    let leeway =
        quantile(open.grown(3).inverted().pixels().step_by(5).map(|at| (view.colours[at] - ground[at]).norm()), 0.15);
    let sure = ground.mask(|at| {
        let Difference { light, tint } = Difference::of(view.colours[at], lit_ground[at]);
        tint < tint_noise + 4.0 + 0.1 * leeway && (light - 1.0).abs() < (light_noise + 0.04 + 0.0006 * leeway).min(0.25)
    });
    let core = sure.union(&open).inverted().eroded(1);
    let cloth = view.smooth.spread_from(&core).blurred(3);
    let likely = ground.mask(|at| {
        let (Difference { light, tint }, colour) = (differences[at], view.colours[at]);
        let is_nearer = (colour - ground[at]).norm() < (colour - cloth[at]).norm();
        is_nearer && tint < tint_noise + 10.0 + 0.1 * leeway && light > DEEPEST_SHADOW
    });

    // A speck of the backdrop's colour is a hole only where the cloth's own threads come nowhere near that colour.
    let variety = view.colours.alike(|at| (view.colours[at] - cloth[at]).abs()).spread_from(&core.eroded(1)).blurred(3);
    let prominence = |at| (cloth[at] - view.colours[at]).norm() / variety[at].norm();
    let is_stark =
        |at| (view.colours[at] - lit_ground[at]).norm() < 0.15 * (cloth[at] - lit_ground[at]).norm().min(leeway);
    let is_smooth = is_smooth.eroded(1).grown(1);

    let is_hole = |piece: &Piece| {
        // It takes some room to tell a grainy backdrop from a smooth stretch of thread.
        let is_calm = || piece.area as f32 > 10.0 * backdrop.grain.powi(2) && piece.share_in(&is_smooth) > 0.25;
        let stands_out =
            || piece.share(|at| prominence(at) > 5.0) > 0.3 || (piece.area >= 30 && piece.share(is_stark) > 0.25);
        piece.area >= 4 && piece.share_in(&sure) > 0.25 && (is_calm() || stands_out())
    };
    let bare = likely.union(&sure).union(&open).keeping(|piece| piece.share_in(&open) > 0.0 || is_hole(piece));
    bare.union(&hard_shadows(view, &bare, &ground))
}

/// Where the picture is about as smooth as the backdrop, or changes evenly as in a soft shadow.
fn smooth_areas(view: &View, backdrop: &Backdrop) -> Mask {
    // Shadows are noisier than the lit backdrop, and rough cloth leaves room to allow for that.
    let room = (0.25 * backdrop.grain_of_rest).min(5.0);
    let limit = room.max(backdrop.grain * backdrop.calm().sqrt().clamp(1.3, 2.0) + 1.2);
    view.roughness.mask(|at| view.roughness[at] < limit || view.unevenness[at] < 0.25 * limit)
}

/// The smooth areas that reach the frame and could be the backdrop in some light. Any sharp edge bounds them.
fn open_ground(view: &View, backdrop: &Backdrop, smooth: &Mask) -> Mask {
    let shaded = smooth.filtered(|x, y| {
        let Difference { light, tint } = Difference::of(view.smooth[(x, y)], backdrop.colour);
        tint < 6.0 + 15.0 * (1.0 - light).abs() + 0.1 * backdrop.contrast && (DEEPEST_SHADOW..1.8).contains(&light)
    });
    // A gap of a pixel or two in the cloth's edge must not let the backdrop in.
    let shaded = shaded.eroded(1).grown(1).union(&shaded.intersection(&backdrop.seeds));
    let is_near = |at| (view.smooth[at] - backdrop.colour).norm() < 0.45 * backdrop.contrast;
    shaded.keeping(|piece| {
        piece.share_in(&backdrop.seeds) > 0.0 || (piece.touches_edge(&shaded) && piece.share(is_near) > 0.5)
    })
}

/// Narrow shadows have no smooth part, but beside cloth of another hue they can be told by colour alone.
fn hard_shadows(view: &View, bare: &Mask, ground: &Grid<Colour>) -> Mask {
    const WIDEST: u32 = 6;
    let beside = bare.grown(WIDEST);
    let cloth = view.smooth.spread_from(&beside.inverted()).blurred(2);
    let shade = beside.without(bare).filtered(|x, y| {
        let [here, cloth] = [view.colours[(x, y)], cloth[(x, y)]].map(|colour| Difference::of(colour, ground[(x, y)]));
        let is_paler = here.light > cloth.light + 0.2 * (1.0 - cloth.light).abs() || cloth.light > 0.9;
        // Grey that is darker than the cloth may be its own border, but that will hardly match a coloured backdrop.
        let is_coloured = ground[(x, y)].max() - ground[(x, y)].min() > 50.0;
        (DEEPEST_SHADOW..1.0).contains(&here.light)
            && (is_paler || is_coloured)
            && here.tint < (0.4 * cloth.tint).min(12.0)
    });
    (0..WIDEST).fold(bare.clone(), |reached, _| reached.union(&reached.grown(1).intersection(&shade)))
}
