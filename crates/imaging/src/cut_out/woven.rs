//! A fragment sewn to a woven mount of much its own colour. Threads hide the edge, so it is found only roughly.

use selvedge_geometry::quantile;

use super::backdrop::Backdrop;
use super::view::{Difference, View};
use crate::Mask;

/// In pixels of the small copy: enough to even out the mount's threads.
const BLUR: u32 = 2;
/// Parts of a figure nearer than twice this are joined by cloth of the mount's colour.
const BRIDGE: u32 = 6;

/// Where the mount shows.
pub fn extent(view: &View, backdrop: &Backdrop, labels: &Mask) -> Mask {
    let even = view.smooth.blurred(BLUR);
    let differences = even.alike(|at| Difference::of(even[at], backdrop.colour));
    let like = even.mask(|at| differences[at].tint < 5.0 && (differences[at].light - 1.0).abs() < 0.12);
    let margin = like.intersection(&view.rim(even.width.min(even.height) / 12));
    let ground = even.spread_from(&margin).blurred(16);

    let differences = even.alike(|at| Difference::of(even[at], ground[at]));
    let noise = |of: fn(Difference) -> f32| 2.2 * quantile(margin.pixels().map(|at| of(differences[at])), 0.9);
    let (tint_noise, light_noise) = (noise(|each| each.tint), noise(|each| (each.light - 1.0).abs()));
    let unlike = even.mask(|at| differences[at].tint > tint_noise || (differences[at].light - 1.0).abs() > light_noise);
    let mount_edge = view.rim(even.width.min(even.height) / 25);
    let unlike = unlike.without(&labels.grown(2 * BLUR)).without(&mount_edge).keeping(|piece| piece.area > 40);
    unlike.grown(BRIDGE).without_holes_under(view.area() / 50).eroded(BRIDGE + 1).inverted()
}
