//! Where in a picture, and at what size, the weave shows best.

use nalgebra::{Point2, Vector2};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::evidence::{Evidence, TILE_PX};
use super::peaks::ribs;
use super::rivals::{are_regular_ribs, most_regular, rivals};
use super::search::fits;
use super::{Fit, Lattice};
use crate::fourier::Fourier;
use crate::pyramid::Pyramid;

/// The whole cloth is looked at on the first level that has no more pixels than this.
const WHOLE_PIXELS: usize = 1_000_000;
/// Finer levels are looked at through windows of this side.
const WINDOW_PX: usize = 512;
const MOST_WINDOWS_A_LEVEL: usize = 12;
/// One window can tell spacings over five octaves, so most levels can be passed over.
const LEVELS_APART: usize = 3;

/// Of rival lattices, each tried only if those before it prove not to be threads.
const MOST_FOLLOWED: usize = 3;

struct Window {
    level: usize,
    corner: [usize; 2],
    size: [usize; 2],
}

/// What one window shows.
struct Look {
    place_px: Point2<f32>,
    /// The best first.
    lattices: Vec<Fit>,
    ribs: Option<Fit>,
}

/// What is worth following, and from where: the lattice that most windows bear out, its rivals, and then the single system.
pub fn survey(tones: &Pyramid, progress: &Progress) -> Result<Vec<(Fit, Point2<f32>)>, Cancelled> {
    let fourier = Fourier::new(TILE_PX);
    let look = |Window { level, corner, size }| {
        progress.check()?;
        let (window, scale) = (tones.levels[level].cropped(corner, size), (1 << level) as f32);
        let place_px = (window.heart() + Vector2::from(corner).cast()) * scale;
        let unscaled = |fit: Fit| Fit { lattice: Lattice(fit.lattice.0.map(|wave| wave / scale)), ..fit };
        let evidence = Evidence::of(window, &fourier);
        let ribs = ribs(&evidence, ((size[0] * size[1]) as f32).sqrt()).map(unscaled);
        Ok(Look { place_px, lattices: rivals(fits(&evidence).into_iter().map(unscaled)), ribs })
    };
    let looks: Vec<_> = windows(tones).into_par_iter().map(look).collect::<Result<_, Cancelled>>()?;
    let lattice = best_backed(&looks, |look| look.lattices.first().copied());
    let lattice = lattice.into_iter().flat_map(|look| {
        most_regular(&look.lattices, look.place_px, tones)
            .into_iter()
            .take(MOST_FOLLOWED)
            .map(|fit| (fit, look.place_px))
    });
    let ribs = best_backed(&looks, |look| look.ribs).and_then(|look| Some((look.ribs?, look.place_px)));
    let ribs = ribs.filter(|(fit, place_px)| are_regular_ribs(fit, *place_px, tones));
    Ok(lattice.chain(ribs).collect())
}

fn best_backed(looks: &[Look], fit_of: impl Fn(&Look) -> Option<Fit>) -> Option<&Look> {
    let backing = |fit: Fit| {
        let alike = looks.iter().filter_map(&fit_of).filter(|other| fit.lattice.is_like(other.lattice));
        fit.score.powi(2) + alike.map(|other| other.score.powi(2)).sum::<f32>()
    };
    let backed = looks.iter().filter_map(|look| Some((look, backing(fit_of(look)?))));
    backed.max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
}

fn windows(tones: &Pyramid) -> Vec<Window> {
    let top =
        tones.levels.iter().position(|plane| plane.values.len() <= WHOLE_PIXELS).unwrap_or(tones.levels.len() - 1);
    let whole = Window { level: top, corner: [0, 0], size: [tones.levels[top].width, tones.levels[top].height()] };
    let mut windows = vec![whole];
    for level in (0..top).step_by(LEVELS_APART) {
        let plane = &tones.levels[level];
        let size = [plane.width, plane.height()].map(|side| side.min(WINDOW_PX));
        windows.extend(plane.windows(size, MOST_WINDOWS_A_LEVEL).into_iter().map(|corner| Window {
            level,
            corner,
            size,
        }));
    }
    windows
}
