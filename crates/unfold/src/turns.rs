//! A first guess at how each triangle must be turned to lie in the plane.
//!
//! Turns are carried from vertex to vertex, and the mismatch that curvature leaves is then smoothed away by one
//! Poisson solve. The result is nearly that of a conformal map, exact where the surface is developable, and it needs
//! no matrix but the one that the flattening itself uses.

use std::f64::consts::{PI, TAU};

use crate::Planar;
use crate::fans::Fans;
use crate::laplacian::Laplacian;
use crate::patch::{Patch, next, previous};
use crate::rest::Rest;

/// The same angle, between −π and π.
fn wrapped(angle: f64) -> f64 {
    angle - TAU * ((angle / TAU + 0.5_f64.copysign(angle)) as i64 as f64)
}

pub fn smoothest(patch: &Patch, rests: &[Rest], fans: &Fans, nodes: &[u32], laplacian: &mut Laplacian) -> Vec<Planar> {
    let mut angles = within_fans(patch, rests, fans);
    carry_between_fans(fans, &mut angles);
    let mut corrections = vec![Planar::default(); laplacian.size()];
    for edge in 0..angles.len() {
        let load = rests[edge / 3].weights[edge % 3] * wrapped(angles[next(edge)] - angles[edge]);
        corrections[nodes[edge] as usize].re += load;
        corrections[nodes[next(edge)] as usize].re -= load;
    }
    laplacian.solve(&mut corrections);
    let turn_of = |triangle: usize| {
        let first = angles[3 * triangle];
        let corrected = |corner: usize| wrapped(angles[corner] - first) + corrections[nodes[corner] as usize].re;
        Planar::cis(first + (3 * triangle..3 * triangle + 3).map(corrected).sum::<f64>() / 3.0)
    };
    (0..rests.len()).map(turn_of).collect()
}

/// For each corner, the turn that lays its triangle beside the one before in its fan. What a closed fan lacks or has
/// over a full circle is shared among its triangles.
fn within_fans(patch: &Patch, rests: &[Rest], fans: &Fans) -> Vec<f64> {
    let mut steps = vec![0.0; patch.twins.len()];
    for (edge, twin) in (0..steps.len()).filter_map(|edge| Some((edge, patch.twin(edge).filter(|&twin| twin > edge)?)))
    {
        steps[edge] = (rests[edge / 3].edges[edge % 3] * rests[twin / 3].edges[twin % 3].conj()).arg() + PI;
        steps[twin] = -steps[edge];
    }
    let mut angles = vec![0.0; steps.len()];
    for corners in (0..fans.count()).map(|fan| fans.corners(fan)) {
        let is_closed = corners.clone().all(|corner| patch.twin(corner).is_some());
        let excess = if is_closed { wrapped(corners.clone().map(|corner| steps[corner]).sum()) } else { 0.0 };
        let (share, mut angle) = (excess / corners.len() as f64, 0.0);
        for corner in corners {
            angles[corner] = angle;
            angle += steps[corner] - share;
        }
    }
    angles
}

/// Turns each fan to the mean of what its settled neighbours ask. Taking the mean spreads curvature as the walk goes,
/// so that no edge is left with a mismatch of half a turn, whose sense would be ambiguous.
fn carry_between_fans(fans: &Fans, angles: &mut [f64]) {
    let (mut is_settled, mut is_queued) = (vec![false; fans.count()], vec![false; fans.count()]);
    // Open fans are numbered first, so the last is inside the patch if any is.
    let (mut queue, mut done) = (vec![fans.count() - 1], 0);
    is_queued[queue[0]] = true;
    while let Some(&fan) = queue.get(done) {
        done += 1;
        let (mut first, mut sum, mut count) = (None, 0.0, 0.0_f64);
        for corner in fans.corners(fan) {
            for other in [next(corner), previous(corner)] {
                let neighbour = fans.of_corner[other] as usize;
                if is_settled[neighbour] {
                    let asked = angles[other] - angles[corner];
                    sum += wrapped(asked - *first.get_or_insert(asked));
                    count += 1.0;
                } else if !std::mem::replace(&mut is_queued[neighbour], true) {
                    queue.push(neighbour);
                }
            }
        }
        let turn = wrapped(first.unwrap_or(0.0) + sum / count.max(1.0));
        fans.corners(fan).for_each(|corner| angles[corner] += turn);
        is_settled[fan] = true;
    }
}
