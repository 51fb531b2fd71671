//! For each patch over the loss, the surviving patch that is most like it (PatchMatch: Barnes and others, 2009).

use fastrand::Rng;
use rayon::prelude::*;
use selvedge_imaging::Grid;

use super::stage::{PATCH, Stage, value_of};
use crate::membrane::Value;

/// Patches that are searched in order on one thread. It is fixed, so the result does not depend on the thread count.
const CHUNK: usize = 512;
/// A source as far off as the picture is wide costs this many times more. Near cloth has the same weave and lie.
const DISTANCE_COST: f32 = 1.5;
/// How many sources are tried for a patch that has none yet.
const FIRST_TRIES: usize = 40;

#[derive(Clone, Copy)]
struct Match {
    /// Both are top left corners.
    target: [i32; 2],
    source: [i32; 2],
    cost: f32,
}

pub struct Field {
    /// Between patches, in pixels.
    stride: u32,
    /// For each place where a patch could be: its index in `matches`.
    slots: Grid<Option<u32>>,
    matches: Vec<Match>,
}

impl Field {
    /// The stage must have sources. Where it can, a patch takes the source that the coarser level gave it.
    pub fn new(stage: &Stage, stride: u32, coarser: Option<&Self>) -> Self {
        let last = [stage.texels.width, stage.texels.height].map(|side| side - PATCH);
        let mut slots = Grid::from_fn(last[0].div_ceil(stride) + 1, last[1].div_ceil(stride) + 1, |_, _| None);
        let (touching, mut targets) = (stage.lost.grown(PATCH / 2 - 1), Vec::new());
        for (x, y) in (0..slots.height).flat_map(|y| (0..last[0].div_ceil(stride) + 1).map(move |x| (x, y))) {
            let [left, top] = [(x * stride).min(last[0]), (y * stride).min(last[1])];
            let middles = [PATCH / 2 - 1, PATCH / 2];
            if middles.iter().any(|down| middles.iter().any(|across| touching.contains(left + across, top + down))) {
                slots[(x, y)] = Some(targets.len() as u32);
                targets.push([left as i32, top as i32]);
            }
        }
        let begin = |(index, &target): (usize, &[i32; 2])| {
            let mut found = Match { target, source: stage.sources[0], cost: f32::INFINITY };
            coarser
                .into_iter()
                .flat_map(|field| field.inherited(target))
                .take(1)
                .for_each(|source| found.try_source(stage, source));
            if found.cost.is_infinite() {
                let mut random = Rng::with_seed(index as u64);
                (0..FIRST_TRIES)
                    .for_each(|_| found.try_source(stage, stage.sources[random.usize(..stage.sources.len())]));
                (0..3).for_each(|_| found.wander(stage, target, 4 * PATCH as i32, &mut random));
            }
            // What it is compared with is no more than a blur so far.
            Match { cost: 1.0, ..found }
        };
        Self { stride, slots, matches: targets.par_iter().enumerate().map(begin).collect() }
    }

    /// The source for a patch of the next finer level.
    fn inherited(&self, target: [i32; 2]) -> Option<[i32; 2]> {
        let [x, y] =
            target.map(|along| ((along - PATCH as i32 / 2) / 2 + self.stride as i32 / 2).max(0) / self.stride as i32);
        let slot = self.slots.get(x.min(self.slots.width as i32 - 1), y.min(self.slots.height as i32 - 1))??;
        let Match { target: from, source: to, .. } = self.matches[slot as usize];
        Some([0, 1].map(|axis| target[axis] + 2 * (to[axis] - from[axis])))
    }

    /// Each patch tries what its neighbours found, and places at random within `radius` of its own source.
    pub fn improve(&mut self, stage: &Stage, radius: i32, round: usize) {
        let (before, slots, stride) = (self.matches.clone(), &self.slots, self.stride);
        self.matches.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, own)| {
            let mut random = Rng::with_seed(((round as u64) << 32) + chunk as u64);
            for step in 0..own.len() {
                let index = if round.is_multiple_of(2) { step } else { own.len() - 1 - step };
                let mut found = Match { cost: f32::INFINITY, ..own[index] };
                found.try_source(stage, own[index].source);
                let [x, y] = found.target.map(|along| (along as u32).div_ceil(stride) as i32);
                let beside = [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter();
                for slot in beside.filter_map(|(across, down)| Some(slots.get(x + across, y + down)?? as usize)) {
                    let other = own.get(slot.wrapping_sub(chunk * CHUNK)).unwrap_or(&before[slot]);
                    found.try_source(
                        stage,
                        [0, 1].map(|axis| other.source[axis] + found.target[axis] - other.target[axis]),
                    );
                }
                found.wander(stage, found.source, radius, &mut random);
                own[index] = found;
            }
        });
    }

    /// The mean of what the patches over a pixel say of it. With a higher `sharpness` the best and nearest counts for more.
    pub fn vote(&self, stage: &Stage, (x, y): (u32, u32), sharpness: i32) -> Option<Value> {
        let over = |along: u32, count: u32| {
            (along + 1).saturating_sub(PATCH).div_ceil(self.stride)..(along / self.stride + 2).min(count)
        };
        let (mut sum, mut weights) = (Value::zeros(), 0.0);
        for row in over(y, self.slots.height) {
            for slot in over(x, self.slots.width).filter_map(|column| self.slots[(column, row)]) {
                let Match { target, source, cost } = self.matches[slot as usize];
                let [across, down] = [x as i32 - target[0], y as i32 - target[1]];
                if (across as u32) < PATCH && (down as u32) < PATCH {
                    let tent = |along: i32| (2 * along.min(PATCH as i32 - 1 - along) + 1) as f32;
                    let weight = (tent(across) * tent(down)).powi(sharpness) / cost;
                    sum += value_of(stage.texels[((source[0] + across) as u32, (source[1] + down) as u32)]) * weight;
                    weights += weight;
                }
            }
        }
        (weights > 0.0).then(|| sum / weights)
    }
}

impl Match {
    #[inline]
    fn try_source(&mut self, stage: &Stage, source: [i32; 2]) {
        if (source == self.source && self.cost.is_finite()) || stage.is_source.get(source[0], source[1]) != Some(true) {
            return;
        }
        let apart = (source[0] - self.target[0]).abs() + (source[1] - self.target[1]).abs();
        let farness = 2.0 * apart as f32 / (stage.texels.width + stage.texels.height) as f32;
        let cost = (stage.distance(self.target, source) + PATCH * PATCH) as f32 * (1.0 + DISTANCE_COST * farness);
        if cost < self.cost {
            (self.source, self.cost) = (source, cost);
        }
    }

    /// Tries one place within the radius, one within half of it, and so on.
    fn wander(&mut self, stage: &Stage, around: [i32; 2], radius: i32, random: &mut Rng) {
        for reach in std::iter::successors(Some(radius), |reach| Some(reach / 2)).take_while(|&reach| reach > 0) {
            self.try_source(stage, around.map(|along| along + random.i32(-reach..=reach)));
        }
    }
}
