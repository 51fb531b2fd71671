//! Choosing among lattices that fit a spectrum about equally well.
//!
//! Uneven weaving smears the spectrum, so the last word goes to the cloth itself, straightened by each rival in turn.

use nalgebra::Point2;
use rayon::prelude::*;

use super::local::LocalFitter;
use super::{Block, Fit, Repeat};
use crate::pyramid::Pyramid;
use crate::reading::grain_agreement;

/// Felt and crust score up to about 13 by chance.
const LEAST_SCORE: f32 = 16.0;
const MOST_RIVALS: usize = 6;
/// A fit that scores less than the best by more than this is no rival.
const RIVAL_MARGIN: f32 = 6.0;
/// What it adds to the score if all of the contrast comes round with the repeat.
const REGULARITY_WEIGHT: f32 = 15.0;
/// What it adds if every crossing shows the right thread on top.
const AGREEMENT_WEIGHT: f32 = 6.0;
/// Threads reach a half. The rows of a figured pattern make peaks as well, but stay below this.
const LEAST_REGULARITY: f32 = 0.15;
/// Worn ribs are faint beside their own fibres.
const LEAST_RIB_REGULARITY: f32 = 0.035;
/// With regularity counted in. Patterns stay below this, and the poorest weaves lie a little above.
const LEAST_FINAL_SCORE: f32 = 23.0;
/// For claiming long floats that the cloth does not show.
const UNSEEN_FLOATS_COST: f32 = 4.0;

/// Of fits in order of score: the best, and those different ones that come near it.
pub fn rivals(fits: impl Iterator<Item = Fit>) -> Vec<Fit> {
    let mut kept: Vec<Fit> = vec![];
    for fit in fits.take_while(|fit| fit.score > LEAST_SCORE) {
        if kept.len() == MOST_RIVALS || kept.first().is_some_and(|best| best.score - fit.score > RIVAL_MARGIN) {
            break;
        }
        if !kept.iter().any(|known| known.repeat.ends() == fit.repeat.ends() && known.lattice.is_like(fit.lattice)) {
            kept.push(fit);
        }
    }
    kept
}

/// Whether a single system holds enough of the contrast to be threads, and not the rows of a pattern.
pub fn are_regular_ribs(fit: &Fit, place_px: Point2<f32>, tones: &Pyramid) -> bool {
    let ribs = Block::about(place_px, fit.lattice, tones).regularity(Repeat::GRID);
    ribs >= LEAST_RIB_REGULARITY
}

/// Those that may be a weave, the best first.
pub fn most_regular(rivals: &[Fit], place_px: Point2<f32>, tones: &Pyramid) -> Vec<Fit> {
    let tried = |&fit: &Fit| {
        let lattice = LocalFitter::new(tones, &fit).fit(place_px, fit.lattice).lattice;
        let block = Block::about(place_px, lattice, tones);
        let (regularity, is_borne_out) =
            (block.regularity(fit.repeat), fit.repeat == Repeat::TABBY || block.shows(fit.repeat));
        let score = fit.score + REGULARITY_WEIGHT * regularity - if is_borne_out { 0.0 } else { UNSEEN_FLOATS_COST };
        (regularity >= LEAST_REGULARITY && score >= LEAST_FINAL_SCORE)
            .then(|| Fit { score: score + AGREEMENT_WEIGHT * grain_agreement(&block, fit.repeat), ..fit })
    };
    let mut tried: Vec<_> = rivals.par_iter().filter_map(tried).collect();
    tried.sort_by(|a, b| b.score.total_cmp(&a.score));
    tried
}
