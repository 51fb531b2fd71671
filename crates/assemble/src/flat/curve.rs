//! Closed curves. They enclose a positive area, so the outside is on the right of the way they run.

use super::motion::{Planar, length, unit};

const FEWEST_POINTS: usize = 12;
/// However long and ragged an outline is, its points can be numbered in 16 bits.
const MOST_POINTS: usize = 6000;

/// The item at an index that may have gone round the ring, either way.
#[inline]
pub fn round<T>(ring: &[T], index: isize) -> &T {
    let count = ring.len() as isize;
    let index = if index >= count { index - count } else { index };
    &ring[if (0..count).contains(&index) { index } else { index.rem_euclid(count) } as usize]
}

fn sides(ring: &[Planar]) -> impl Iterator<Item = (Planar, Planar)> + '_ {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

pub fn perimeter(ring: &[Planar]) -> f32 {
    sides(ring).map(|(from, to)| length(to - from)).sum()
}

/// With its points evenly spaced, about `step` apart.
pub fn resampled(ring: &[Planar], step: f32) -> Vec<Planar> {
    let perimeter = perimeter(ring);
    let count = ((perimeter / step).round() as usize).clamp(FEWEST_POINTS, MOST_POINTS);
    let (step, mut ahead, mut points) = (perimeter / count as f32, 0.0, Vec::with_capacity(count));
    for (from, to) in sides(ring) {
        let side = length(to - from);
        while ahead < side && points.len() < count {
            points.push(from + (to - from) * (ahead / side));
            ahead += step;
        }
        ahead -= side;
    }
    points.resize(count, ring.first().copied().unwrap_or_default());
    points
}

/// By a Gaussian whose deviation is so many points.
pub fn smoothed(ring: &[Planar], deviation: f32) -> Vec<Planar> {
    let reach = (2.5 * deviation).ceil() as isize;
    let kernel: Vec<_> =
        (-reach..=reach).map(|offset| (offset, (-0.5 * (offset as f32 / deviation).powi(2)).exp())).collect();
    let total: f32 = kernel.iter().map(|tap| tap.1).sum();
    let mean =
        |index| kernel.iter().map(|(offset, weight)| round(ring, index + offset) * weight).sum::<Planar>() / total;
    (0..ring.len() as isize).map(mean).collect()
}

/// Pointing outwards.
pub fn normals(ring: &[Planar]) -> Vec<Planar> {
    (0..ring.len() as isize).map(|index| unit(round(ring, index + 1) - round(ring, index - 1)) * -Planar::I).collect()
}

/// Smoothed over a length and pushed outwards, a little at a time, so that whiskers and narrow inlets melt away.
pub fn eased(ring: &[Planar], smoothing: f32, push: f32, step: f32) -> Vec<Planar> {
    const ROUNDS: usize = 4;
    let mut ring = ring.to_vec();
    for _ in 0..ROUNDS {
        ring = smoothed(&resampled(&ring, step / 2.0), smoothing / (ROUNDS as f32).sqrt() / (step / 2.0));
        let normals = normals(&ring);
        ring.iter_mut().zip(normals).for_each(|(point, normal)| *point += normal * (push / ROUNDS as f32));
    }
    resampled(&ring, step)
}
