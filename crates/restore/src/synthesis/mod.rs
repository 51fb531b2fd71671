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

/// Only the finest level of the pyramid is kept up to date.
pub fn fill(pyramid: &mut Pyramid, progress: &Progress) -> Result<(), Cancelled> {
    if pyramid.finest().values().iter().all(|spot| spot.state != State::Lost) {
        return Ok(());
    }
    let mut finest = Stage::new(pyramid.finest(), None);
    let mut coarser = coarser_stages(pyramid, &finest);
    let (mut field, count) = (None, coarser.len() + 1);
    for (level, stage) in
        [&mut finest].into_iter().chain(&mut coarser).enumerate().collect::<Vec<_>>().into_iter().rev()
    {
        stage.smooth_over();
        if !stage.sources.is_empty() {
            let report = || progress.report("Filling with patches", 0.6 + 0.35 * (count - level) as f32 / count as f32);
            field = Some(synthesise(stage, level, field.as_ref(), report)?);
        }
    }
    let shade = field.map(|field| shade_of(&finest, &field));
    for at in finest.lost.pixels() {
        let colour = value_of(finest.texels[at]) + shade.as_ref().map_or(Value::zeros(), |shade| shade.at(at));
        pyramid.levels[0][at] = Spot::new(colour.xyz(), State::Conjectured);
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
    report: impl Fn() -> Result<(), Cancelled>,
) -> Result<Field, Cancelled> {
    let mut field = Field::new(stage, if level == 0 { PATCH / 2 } else { PATCH / 4 }, coarser);
    let rounds = ROUNDS[if coarser.is_some() { level.min(2) } else { 2 }];
    let radius = stage.texels.width.max(stage.texels.height).min(if level == 0 { 64 } else { 256 }) as i32;
    for round in 0..=rounds {
        report()?;
        if round > 0 || coarser.is_none() {
            field.improve(stage, radius, round);
        }
        // A plain mean lets patches settle on one answer. At the last it would only blur the threads.
        let sharpness = if level == 0 { 3 } else { 1 };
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

/// What must be added to the patches so that they meet the cloth round the loss.
fn shade_of(stage: &Stage, field: &Field) -> Membrane {
    let differences =
        votes(stage, field, &stage.rim(), 1).into_iter().map(|(at, value)| (at, value_of(stage.texels[at]) - value));
    Membrane::new((stage.texels.width, stage.texels.height), 2, differences)
}
