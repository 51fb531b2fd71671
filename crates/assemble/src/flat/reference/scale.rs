//! The picture's scale: the one at which a few large pieces are most like parts of it.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::Found;
use super::levels::{Levels, Search};
use crate::flat::Piece;

const PILOTS: usize = 6;
const REFINED: usize = 5;
/// From one scale to the next. A piece's own stretch covers half of it.
const STEP: f32 = 1.12;
/// The picture is taken to be so many times as wide as the largest piece.
const WIDTHS: [f32; 2] = [0.9, 24.0];
/// The search ends once so many pilots are sure and the next scale is worse, since the finer scales cost the most.
const ENOUGH_SURE: usize = 2;

/// `sizes` holds each piece's pixel size, and the answer is the picture's.
pub fn pixel_size(levels: &Levels, pieces: &[Piece], sizes: &[f64], progress: &Progress) -> Result<f64, Cancelled> {
    let width = |piece: usize| f64::from(pieces[piece].front.area.sqrt()) * sizes[piece];
    let mut pilots: Vec<_> = (0..pieces.len()).collect();
    pilots.sort_by(|&one, &other| width(other).total_cmp(&width(one)));
    let Some(widest) = pilots.first().map(|&piece| width(piece)) else { return Ok(1.0) };
    // Spread over the larger half, in case the very largest are all plain or of another cloth.
    let pilots: Vec<_> = pilots.into_iter().step_by((pieces.len() / 2 / PILOTS).max(1)).take(PILOTS).collect();

    let steps = ((WIDTHS[1] / WIDTHS[0]).ln() / STEP.ln()) as i32;
    let (mut most, mut best) = (0.0, (widest / f64::from(levels.width()), Vec::new()));
    for step in 0..=steps {
        progress.report("Finding the picture's scale", 0.3 * step as f32 / steps as f32)?;
        let pixel_size = widest * f64::from(WIDTHS[0] * STEP.powi(step) / levels.width());
        let find = |&piece: &usize| {
            let Some(search) = Search::new(levels, &pieces[piece], (sizes[piece] / pixel_size) as f32) else {
                return Ok(None);
            };
            Ok(Found::among(&search, search.best(false, REFINED, progress)?))
        };
        let found: Vec<_> = pilots.par_iter().map(find).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let worth: f32 = found.iter().map(weight).sum();
        if worth > most {
            (most, best) = (worth, (pixel_size, found));
        } else if best.1.iter().filter(|found| found.is_sure()).count() >= ENOUGH_SURE.min(pilots.len()) {
            break;
        }
    }
    let stretch = best.1.iter().map(|found| weight(found) * found.lie.stretch).sum::<f32>() / most;
    Ok(if most > 0.0 { best.0 / f64::from(stretch) } else { best.0 })
}

/// Chance gives every pilot some likeness, so one that is truly alike must outweigh several.
fn weight(found: &Found) -> f32 {
    (found.lie.likeness + found.lead).max(0.0).powi(4)
}
