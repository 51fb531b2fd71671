//! Lines and rings in the plane. A ring does not repeat its first point, and anticlockwise is with y up.

use nalgebra::Point2;

/// From each corner to the next, and from the last to the first.
#[inline]
pub fn sides(ring: &[Point2<f64>]) -> impl Iterator<Item = [Point2<f64>; 2]> + Clone + '_ {
    (0..ring.len()).map(|at| [ring[at], *ring.get(at + 1).unwrap_or(&ring[0])])
}

/// Positive for a ring that runs anticlockwise.
pub fn signed_area(ring: &[Point2<f64>]) -> f64 {
    sides(ring).map(|[from, to]| (from - ring[0]).perp(&(to - ring[0]))).sum::<f64>() / 2.0
}

/// The length round a ring.
pub fn girth(ring: &[Point2<f64>]) -> f64 {
    sides(ring).map(|[from, to]| (to - from).norm()).sum()
}

/// The x at which a side passes the level `y`. A corner on that level counts for one of its two sides only.
#[inline]
pub fn crossing_of_row([from, to]: [Point2<f64>; 2], y: f64) -> Option<f64> {
    ((from.y > y) != (to.y > y)).then(|| from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x))
}

/// How often these sides go anticlockwise round a point. They must include all those of their rings that pass its level.
#[inline]
pub fn winding(sides: impl IntoIterator<Item = [Point2<f64>; 2]>, point: &Point2<f64>) -> i32 {
    // A plain loop: as a chain of filters it is not inlined, and takes several times as long.
    let mut turns = 0;
    for side @ [from, to] in sides {
        if crossing_of_row(side, point.y).is_some_and(|x| x > point.x) {
            turns += if to.y > from.y { 1 } else { -1 };
        }
    }
    turns
}

/// Whether a point is inside a ring, which may run either way round.
pub fn encloses(ring: &[Point2<f64>], point: &Point2<f64>) -> bool {
    winding(sides(ring), point) % 2 != 0
}

/// Anticlockwise, by Andrew's monotone chain.
pub fn convex_hull(mut points: Vec<Point2<f64>>) -> Vec<Point2<f64>> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |points: &mut dyn Iterator<Item = &Point2<f64>>| {
        let mut chain: Vec<Point2<f64>> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp(&(point - a)) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// The points between a line's ends that it needs, to stay within `tolerance` (Douglas and Peucker, 1973). The ends may
/// be at one place.
pub fn needed_between_ends(line: &[Point2<f64>], tolerance: f64) -> Vec<Point2<f64>> {
    let mut is_needed = vec![false; line.len()];
    let mut spans = Vec::from_iter(line.len().checked_sub(1).map(|last| (0, last)));
    while let Some((from, to)) = spans.pop() {
        let chord = line[to] - line[from];
        let aside = |at: usize| {
            let offset = line[at] - line[from];
            let along = offset.dot(&chord) / chord.norm_squared().max(f64::MIN_POSITIVE);
            ((offset - chord * along.clamp(0.0, 1.0)).norm(), at)
        };
        let strays = (from + 1..to).map(aside).filter(|stray| stray.0 > tolerance);
        if let Some((_, at)) = strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            is_needed[at] = true;
            spans.extend([(from, at), (at, to)]);
        }
    }
    line.iter().zip(is_needed).filter_map(|(point, is_needed)| is_needed.then_some(*point)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A square of side 4 with a notch of area 4 in its top.
    fn notched() -> Vec<Point2<f64>> {
        [[0.0, 0.0], [2.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 2.0], [0.0, 4.0]].map(Point2::from).into()
    }

    #[test]
    fn a_ring_is_measured_and_entered_either_way_round() {
        let backwards = notched().into_iter().rev().collect();
        for (ring, sense) in [(notched(), 1), (backwards, -1)] {
            assert_eq!(signed_area(&ring), f64::from(12 * sense));
            assert!((girth(&ring) - 12.0 - 32_f64.sqrt()).abs() < 1e-12);
            assert_eq!(winding(sides(&ring), &[1.0, 1.0].into()), sense);
            // The first two are level with the notch's corner.
            let probes = [[1.0, 2.0], [-1.0, 2.0], [2.0, 3.0], [3.5, 3.0]];
            assert_eq!(probes.map(|probe| encloses(&ring, &probe.into())), [true, false, false, true]);
        }
    }

    #[test]
    fn a_hull_spans_the_notch_and_thinning_keeps_only_corners() {
        let ring = notched();
        assert_eq!(convex_hull(ring.clone()), [0, 2, 3, 5].map(|at| ring[at]));
        assert_eq!(needed_between_ends(&[&ring[..], &ring[..1]].concat(), 0.1), ring[2..]);
        assert!(needed_between_ends(&[], 0.1).is_empty() && convex_hull(Vec::new()).is_empty());
    }
}
