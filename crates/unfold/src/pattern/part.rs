//! Parts the lips of slits and tears. On the flat they touch or cross a little, and a pattern piece's edges may not.

use std::collections::BTreeMap;

use nalgebra::{Point2, Vector2};
use selvedge_geometry::polygon::{sides, winding};

/// Each round draws a lip back by a third of the gap, so this mends lips that cross by some centimetres.
const MOST_ROUNDS: usize = 80;
/// A side takes up to this many points each way with it, or a corner that juts out would be left behind.
const REACH: usize = 16;
/// A side that is pushed from its end keeps this share of its length, and pushes the next.
const LEAST_LENGTH: f64 = 0.4;

/// Draws edges back until there is no cloth just beyond any of them. The cloth lies on the rings' left.
pub fn part_lips(rings: &mut [Vec<Point2<f64>>], gap: f64) {
    let (before, mut buried) = (rings.to_vec(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        // Only those that were buried are tried again, until they are clear. Then all are, in case others now touch.
        buried.retain(|&side| is_buried(rings, side, gap));
        if buried.is_empty() {
            let all = rings.iter().enumerate().flat_map(|(ring, points)| (0..points.len()).map(move |at| (ring, at)));
            buried = all.filter(|&side| is_buried(rings, side, gap)).collect();
        }
        if buried.is_empty() {
            return;
        }
        let mut pulls: BTreeMap<_, Vector2<f64>> = BTreeMap::new();
        for &(ring, at) in &buried {
            let count = rings[ring].len();
            let reach = REACH.min(count / 8);
            for step in 0..2 * reach + 2 {
                let weight = 1.0 - (step as f64 - reach as f64 - 0.5).abs() / (reach + 1) as f64;
                let point = (ring, (at + count - reach + step) % count);
                *pulls.entry(point).or_default() -= outwards(&before[ring], at) * weight;
            }
        }
        // At the tip of a slit the two lips' pulls cancel.
        for (&(ring, at), pull) in &pulls {
            rings[ring][at] += pull.cap_magnitude(1.0) * gap / 3.0;
        }
        pulls.into_keys().for_each(|(ring, at)| make_room(&mut rings[ring], &before[ring], at));
    }
}

/// Of the side that leaves a point.
fn outwards(ring: &[Point2<f64>], at: usize) -> Vector2<f64> {
    let along = ring[(at + 1) % ring.len()] - ring[at];
    Vector2::new(along.y, -along.x).try_normalize(0.0).unwrap_or_default()
}

fn is_buried(rings: &[Vec<Point2<f64>>], (ring, at): (usize, usize), gap: f64) -> bool {
    let (points, outwards) = (&rings[ring], outwards(&rings[ring], at));
    let middle = nalgebra::center(&points[at], &points[(at + 1) % points.len()]);
    let probes = [1.0, 0.01].map(|share| middle + outwards * share * gap);
    // One walk round the rings serves both probes, since few sides reach their level.
    let (low, high, mut level) = (probes[0].y.min(probes[1].y), probes[0].y.max(probes[1].y), Vec::new());
    for ring in rings {
        for side @ [from, to] in sides(ring) {
            if (from.y > low || to.y > low) && (from.y <= high || to.y <= high) {
                level.push(side);
            }
        }
    }
    outwards != Vector2::zeros() && probes.iter().any(|probe| winding(level.iter().copied(), probe) > 0)
}

/// At the mouth of a slit, a lip is drawn back along the hem, which must give way and not double back.
fn make_room(ring: &mut [Point2<f64>], before: &[Point2<f64>], moved: usize) {
    let count = ring.len();
    for by in [1, count - 1] {
        for at in (0..count / 2).map(|steps| (moved + steps * by) % count) {
            let next = (at + by) % count;
            let side = before[next] - before[at];
            let kept = (ring[next] - ring[at]).dot(&side) / side.norm_squared();
            if kept.is_nan() || kept >= LEAST_LENGTH {
                break;
            }
            ring[next] += side * (LEAST_LENGTH - kept);
        }
    }
}
