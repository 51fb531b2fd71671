//! Part of a plane, bounded by rings, that says quickly whether it holds a point.

use std::ops::RangeInclusive;

use nalgebra::Point2;
use selvedge_geometry::{extremes, polygon};

pub type Segment = [Point2<f64>; 2];

/// An outline's edges are filed in about one band for so many of them.
const EDGES_A_BAND: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Region {
    pub edges: Vec<Segment>,
    /// The lowest and highest corners of the box round it.
    pub bounds: [Point2<f64>; 2],
    /// From the lowest upwards: the edges that reach into each.
    bands: Vec<Vec<u32>>,
}

impl Region {
    /// What lies within an odd number of the rings.
    pub fn new(rings: &[Vec<Point2<f64>>]) -> Self {
        let edges: Vec<Segment> = rings.iter().flat_map(|ring| polygon::sides(ring)).collect();
        let (bounds, bands) = (bounds_of(edges.as_flattened()), vec![Vec::new(); edges.len() / EDGES_A_BAND + 1]);
        let mut region = Self { edges, bounds, bands };
        for index in 0..region.edges.len() {
            let reached = region.bands_of(&region.edges[index]);
            region.bands[reached].iter_mut().for_each(|band| band.push(index as u32));
        }
        region
    }

    pub fn contains(&self, point: &Point2<f64>) -> bool {
        polygon::winding(self.edges_near(&[*point; 2]).map(|edge| self.edges[edge]), point) % 2 != 0
    }

    /// Those that may cross the segment, some of them more than once. None, if it lies clear of the box.
    pub(super) fn edges_near(&self, segment: &Segment) -> impl Iterator<Item = usize> + use<'_> {
        let bands = self.may_touch(segment).then(|| &self.bands[self.bands_of(segment)]);
        bands.into_iter().flatten().flatten().map(|&edge| edge as usize)
    }

    pub(super) fn may_touch(&self, [a, b]: &Segment) -> bool {
        let [low, high] = self.bounds;
        !self.edges.is_empty() && a.sup(b) >= low && a.inf(b) <= high
    }

    fn bands_of(&self, [a, b]: &Segment) -> RangeInclusive<usize> {
        let [low, high] = self.bounds;
        let band =
            |y: f64| (((y - low.y) / (high.y - low.y) * self.bands.len() as f64) as usize).min(self.bands.len() - 1);
        band(a.y.min(b.y))..=band(a.y.max(b.y))
    }
}

pub(super) fn bounds_of(points: &[Point2<f64>]) -> [Point2<f64>; 2] {
    extremes(points.iter().copied()).unwrap_or_default()
}
