//! Filling rings.

use nalgebra::Point2;
use selvedge_geometry::polygon::sides;

use super::{Mask, add_run};

impl Mask {
    /// The pixels whose centres lie within an odd number of the closed rings.
    pub fn within(width: u32, height: u32, rings: &[impl AsRef<[Point2<f64>]>]) -> Self {
        let mut crossings = vec![Vec::new(); height as usize];
        for ring in rings.iter().map(AsRef::as_ref) {
            for [from, to] in sides(ring) {
                let [top, bottom] = [from.y.min(to.y), from.y.max(to.y)].map(|y| (y.ceil() as u32).min(height));
                for y in top..bottom {
                    let x = from.x + (f64::from(y) - from.y) / (to.y - from.y) * (to.x - from.x);
                    crossings[y as usize].push((x.ceil() as u32).min(width));
                }
            }
        }
        let runs = |mut row: Vec<u32>| {
            let mut runs = Vec::new();
            row.sort_unstable();
            row.as_chunks().0.iter().for_each(|&[start, end]| add_run(&mut runs, start..end));
            runs
        };
        Self { width, rows: crossings.into_iter().map(runs).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask::tests::speckled;

    #[test]
    fn filling_a_mask_s_own_outlines_gives_it_back() {
        for mask in (0..8).map(speckled) {
            let rings = mask.outlines(0.0).into_iter().flat_map(|one| one.holes.into_iter().chain([one.outer]));
            assert_eq!(Mask::within(mask.width(), mask.height(), &rings.collect::<Vec<_>>()), mask);
        }
    }

    #[test]
    fn a_ring_may_reach_past_the_picture() {
        let ring = [[-50.0, -50.0], [4.5, -50.0], [4.5, 50.0], [-50.0, 50.0]].map(Point2::from);
        assert_eq!(Mask::within(10, 4, &[ring]), Mask::from_fn(10, 4, |x, _| x <= 4));
    }
}
