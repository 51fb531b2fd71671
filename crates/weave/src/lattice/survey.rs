//! Where in a picture, and at what size, the weave shows best.

use nalgebra::{Point2, Vector2};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::evidence::{Evidence, TILE_PX};
use super::search::best_fit;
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
/// Felt and crust score up to 13 by chance, and the rows of a figured pattern up to about this.
const LEAST_SCORE: f32 = 22.5;
/// Two windows see the same cloth if their spacings are within this share.
const SAME_SPACING: f32 = 0.15;

struct Window {
    level: usize,
    corner: [usize; 2],
    size: [usize; 2],
}

/// The fit that most windows bear out, and the middle of its own window.
pub fn survey(tones: &Pyramid, progress: &Progress) -> Result<Option<(Fit, Point2<f32>)>, Cancelled> {
    let fourier = Fourier::new(TILE_PX);
    let look = |Window { level, corner, size }| {
        progress.check()?;
        let scale = (1 << level) as f32;
        let middle = Point2::from([0, 1].map(|axis| (corner[axis] + size[axis] / 2) as f32 * scale));
        let fit = best_fit(&Evidence::of(tones.levels[level].cropped(corner, size), &fourier));
        Ok(fit.map(|fit| (Fit { lattice: Lattice(fit.lattice.0.map(|wave| wave / scale)), ..fit }, middle)))
    };
    let fits: Vec<_> = windows(tones).into_par_iter().map(look).collect::<Result<_, Cancelled>>()?;
    let fits: Vec<_> = fits.into_iter().flatten().filter(|(fit, _)| fit.score > LEAST_SCORE).collect();
    let backing = |fit: &Fit| {
        let alike = fits.iter().filter(|(other, _)| agree(fit.lattice, other.lattice));
        fit.score + alike.map(|(other, _)| other.score - LEAST_SCORE).sum::<f32>()
    };
    Ok(fits.iter().copied().max_by(|a, b| backing(&a.0).total_cmp(&backing(&b.0))))
}

fn agree(a: Lattice, b: Lattice) -> bool {
    let near = |a: &Vector2<f32>, b: &Vector2<f32>| (a - b).norm().min((a + b).norm()) < SAME_SPACING * a.norm();
    a.0.iter().all(|a| b.0.iter().any(|b| near(a, b)))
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
