//! Fills what is left of a loss with overlapping patches of surviving cloth, from coarse to fine (Wexler, Shechtman and
//! Irani, 2007). The result looks like the cloth, and is no evidence of what was there.

mod field;
mod stage;

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::Mask;

use self::field::Field;
use self::stage::{PATCH, Stage, texel_of, value_of};
use crate::canvas::{Pyramid, Spot, State};
use crate::membrane::{Membrane, Value};

/// A level is not used unless it has so many patches to choose from.
const LEAST_SOURCES: usize = 400;
/// Rounds of searching and voting at the finest level, the next, and all the others.
const ROUNDS: [usize; 3] = [2, 4, 6];
/// The share of a faint blotch that is taken out, and the contrast in levels from which one counts as a feature.
const CALMING: f32 = 0.8;
const BOLD: f32 = 60.0;

/// Only the finest level of the pyramid is kept up to date.
pub fn fill(pyramid: &mut Pyramid, progress: &Progress) -> Result<(), Cancelled> {
    if pyramid.finest().values().iter().all(|spot| spot.state != State::Lost) {
        return Ok(());
    }
    let mut finest = Stage::new(pyramid.finest(), None);
    let mut coarser = coarser_stages(pyramid, &finest);
    let count = coarser.len() + 1;
    let report =
        |level: usize| progress.report("Filling with patches", 0.6 + 0.35 * (count - level) as f32 / count as f32);
    let mut field = None;
    for (index, stage) in coarser.iter_mut().enumerate().rev() {
        stage.smooth_over();
        field = Some(synthesise(stage, index + 1, field.as_ref(), report)?);
    }
    let smooth = finest.smooth_over();
    if !finest.sources.is_empty() {
        let field = synthesise(&mut finest, 0, field.as_ref(), report)?;
        blend_in(&mut finest, &field, &smooth);
    }
    for at in finest.lost.pixels() {
        pyramid.levels[0][at] = Spot::new(value_of(finest.texels[at]).xyz(), State::Conjectured);
    }
    Ok(())
}

/// As far as the level at which a patch spans every loss.
fn coarser_stages(pyramid: &Pyramid, finest: &Stage) -> Vec<Stage> {
    let mut stages: Vec<Stage> = Vec::new();
    for canvas in &pyramid.levels[1..] {
        let finer = stages.last().unwrap_or(finest);
        let needed = (finer.lost.eroded(PATCH).area() > 0).then(|| Stage::new(canvas, Some(finer)));
        let Some(stage) = needed.filter(|stage| stage.sources.len() >= LEAST_SOURCES) else { break };
        stages.push(stage);
    }
    stages
}

fn synthesise(
    stage: &mut Stage,
    level: usize,
    coarser: Option<&Field>,
    report: impl Fn(usize) -> Result<(), Cancelled>,
) -> Result<Field, Cancelled> {
    let mut field = Field::new(stage, if level == 0 { PATCH / 2 } else { PATCH / 4 }, coarser);
    let rounds = ROUNDS[if coarser.is_some() { level.min(2) } else { 2 }];
    let radius = stage.texels.width.max(stage.texels.height).min(if level == 0 { 64 } else { 256 }) as i32;
    for round in 0..=rounds {
        report(level)?;
        if round > 0 || coarser.is_none() {
            field.improve(stage, radius, round);
        }
        // A plain mean lets patches settle on one answer. At the last it would only blur the threads.
        let sharpness = if level == 0 { 2 } else { 1 };
        for (at, value) in votes(stage, &field, &stage.free, sharpness) {
            stage.texels[at] = texel_of(value);
        }
    }
    Ok(field)
}

fn votes(stage: &Stage, field: &Field, mask: &Mask, sharpness: i32) -> Vec<((u32, u32), Value)> {
    let runs: Vec<_> = mask.runs().collect();
    let pixels = runs.into_par_iter().flat_map_iter(|(y, run)| run.map(move |x| (x, y)));
    pixels.filter_map(|at| Some((at, field.vote(stage, at, sharpness)?))).collect()
}

/// Shades the patches so that they meet the cloth round the loss, and takes out most of the faint blotches that they
/// brought along: those would read as stains that nobody has seen. Bold features stay.
fn blend_in(stage: &mut Stage, field: &Field, smooth: &Membrane) {
    let size = (stage.texels.width, stage.texels.height);
    let rim = votes(stage, field, &stage.rim(), 1).into_iter();
    let shade = Membrane::of_shade(size, 2, rim.map(|(at, value)| (at, (value_of(stage.texels[at]) - value).xyz())));
    let pixels: Vec<_> = stage.lost.pixels().collect();
    let shaded: Vec<_> = pixels.par_iter().map(|&at| value_of(stage.texels[at]) + shade.at(at)).collect();
    let blotches =
        Membrane::new(size, PATCH, pixels.iter().zip(&shaded).map(|(&at, value)| (at, value - smooth.at(at))));
    for (&at, value) in pixels.iter().zip(shaded) {
        let blotch = blotches.at(at);
        let faintness = (1.0 + blotch.xyz().norm_squared() / (BOLD * BOLD)).powi(-2);
        stage.texels[at] = texel_of(value - blotch * (CALMING * faintness));
    }
}
