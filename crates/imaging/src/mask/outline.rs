//! A mask's edges as polygons.

use std::collections::BTreeSet;

use nalgebra::Point2;
use selvedge_geometry::polygon::needed_between_ends;

use super::Mask;
use super::pieces::Piece;

/// One connected piece, in pixel coordinates. No ring repeats its first point.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// Clockwise as the picture is seen, which is a positive area with y down.
    pub outer: Vec<Point2<f64>>,
    /// Each runs the other way.
    pub holes: Vec<Vec<Point2<f64>>>,
}

impl Mask {
    /// The pieces, the largest first. Rings follow the pixels' edges to within `tolerance` pixels, and pieces and holes
    /// too thin to show at that tolerance are left out.
    pub fn outlines(&self, tolerance: f64) -> Vec<Outline> {
        let mut pieces = self.pieces();
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.area));
        let outline = |piece: &Piece| {
            let mut rings = self.rings(piece).into_iter().map(|ring| thinned(ring, tolerance));
            let outer = rings.next().filter(|ring| ring.len() >= 3)?;
            Some(Outline { outer, holes: rings.filter(|ring| ring.len() >= 3).collect() })
        };
        pieces.iter().filter_map(outline).collect()
    }

    /// Walks with the piece on the right hand, from the left end of each run not yet passed. The outer ring is first.
    fn rings(&self, piece: &Piece) -> Vec<Vec<Point2<f64>>> {
        const UP: (i64, i64) = (0, -1);
        let mut unvisited: BTreeSet<_> =
            piece.runs.iter().map(|(y, run)| (i64::from(*y), i64::from(run.start))).collect();
        // The pixel that lies diagonally from a corner.
        let has = |(x, y): (i64, i64), (right, down): (i64, i64)| {
            let (x, y) = (x + right.min(0), y + down.min(0));
            x >= 0 && y >= 0 && self.contains(x as u32, y as u32)
        };
        let mut rings = Vec::new();
        while let Some(&(top, left)) = unvisited.first() {
            let start = ((left, top + 1), UP);
            let (mut at, mut heading) = start;
            let mut ring = Vec::new();
            while ring.is_empty() || (at, heading) != start {
                at = (at.0 + heading.0, at.1 + heading.1);
                if heading == UP {
                    unvisited.remove(&(at.1, at.0));
                }
                let (x, y) = heading;
                heading = match (has(at, (x - y, y + x)), has(at, (x + y, y - x))) {
                    (false, _) => (-y, x),
                    (true, true) => (y, -x),
                    (true, false) => continue,
                };
                ring.push(Point2::new(at.0 as f64 - 0.5, at.1 as f64 - 0.5));
            }
            rings.push(ring);
        }
        rings
    }
}

fn thinned(mut ring: Vec<Point2<f64>>, tolerance: f64) -> Vec<Point2<f64>> {
    ring.push(ring[0]);
    [&ring[..1], &needed_between_ends(&ring, tolerance)].concat()
}

#[cfg(test)]
mod tests {
    use selvedge_geometry::polygon::signed_area as area;

    use super::*;
    use crate::mask::tests::speckled;

    #[test]
    fn exact_outlines_enclose_the_area_of_any_mask() {
        for mask in (0..200).map(speckled) {
            let outlines = mask.outlines(0.0);
            assert!(
                outlines
                    .iter()
                    .all(|piece| area(&piece.outer) > 0.0 && piece.holes.iter().all(|hole| area(hole) < 0.0))
            );
            let rings = outlines.iter().flat_map(|piece| piece.holes.iter().chain([&piece.outer]));
            assert_eq!(rings.map(|ring| area(ring)).sum::<f64>(), mask.area() as f64);
        }
    }

    #[test]
    fn a_ring_of_cloth_has_one_hole_and_few_corners() {
        let ring = Mask::from_fn(400, 400, |x, y| (60.0..180.0).contains(&(x as f64 - 200.0).hypot(y as f64 - 200.0)));
        let [Outline { outer, holes }] = &ring.outlines(1.5)[..] else { panic!("not one piece") };
        assert!(outer.len() < 70 && holes.len() == 1);
        assert!(((area(outer) + area(&holes[0])) / ring.area() as f64 - 1.0).abs() < 0.01);
    }
}
