//! Parts the lips of slits and tears. On the flat they touch or cross a little, and a pattern piece's edges may not.

use nalgebra::{Point2, Vector2};

/// Each round draws a lip back by a third of the gap, so this mends lips that cross by some centimetres.
const MOST_ROUNDS: usize = 60;

/// Draws edges back until there is no cloth just beyond any of them. The cloth lies on the rings' left.
pub fn part_lips(rings: &mut [Vec<Point2<f64>>], gap: f64) {
    let sides = rings.iter().enumerate().flat_map(|(ring, points)| (0..points.len()).map(move |at| (ring, at)));
    let mut doubtful: Vec<_> = sides.collect();
    for _ in 0..MOST_ROUNDS {
        let mut moves = Vec::new();
        doubtful.retain(|&(ring, at)| {
            let ends = [at, (at + 1) % rings[ring].len()];
            let [from, to] = ends.map(|end| rings[ring][end]);
            let Some(outwards) = Vector2::new(to.y - from.y, from.x - to.x).try_normalize(0.0) else { return false };
            let is_buried =
                [1.0, 0.01].iter().any(|&share| layers_at(rings, from.lerp(&to, 0.5) + outwards * share * gap) > 0);
            moves.extend(ends.map(|end| (ring, end, -outwards * gap / 6.0)).into_iter().filter(|_| is_buried));
            is_buried
        });
        moves.into_iter().for_each(|(ring, at, by)| rings[ring][at] += by);
    }
}

/// How often the rings wind round a point.
fn layers_at(rings: &[Vec<Point2<f64>>], point: Point2<f64>) -> i32 {
    let sides = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let level = sides.filter(|(from, to)| (from.y > point.y) != (to.y > point.y));
    let beyond = level.filter(|(from, to)| from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x) > point.x);
    beyond.map(|(from, to)| if to.y > from.y { 1 } else { -1 }).sum()
}
