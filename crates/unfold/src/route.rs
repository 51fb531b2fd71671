//! The run of edges that keeps closest to the straightest line between two places on a surface.
//!
//! The shortest run will not do: on a regular mesh it may go along two sides of a wide parallelogram.

use crate::surface::{Step, Surface, Ways};

/// The line is sought among places that lengthen the way by less than this share, and these edges.
const DETOUR: (f64, f64) = (0.03, 4.0);

pub struct Router {
    from_start: Ways,
    from_end: Ways,
    best: Ways,
}

impl Router {
    pub fn new(surface: &Surface) -> Self {
        Self { from_start: Ways::new(surface), from_end: Ways::new(surface), best: Ways::new(surface) }
    }

    /// The fans from `start` to `end`. `None` if the surface does not join them.
    pub fn between(&mut self, surface: &Surface, start: usize, end: usize) -> Option<Vec<usize>> {
        if surface.steps(start).any(|step| step.to == end) {
            return Some(vec![start, end]);
        }
        let straight = |distances: &[f64], step| surface.across_triangles(distances, step);
        self.from_start.cleared().spread(surface, [start], straight, |fan, _| fan == end)?;
        let (before, length) = (&self.from_start.distances, self.from_start.distances[end]);
        let longest = length * (1.0 + DETOUR.0) + DETOUR.1 * surface.spacing;
        let near_the_line = |distances: &[f64], step: Step| {
            Some(straight(distances, step)).filter(|after| before[step.to] + after < longest).unwrap_or(f64::INFINITY)
        };
        self.from_end.cleared().spread(surface, [end], near_the_line, |fan, _| fan == start);
        let after = &self.from_end.distances;
        // Places with the same detour lie on an ellipse about the two ends.
        let aside = |fan: usize| match before[fan] + after[fan] - length {
            f64::INFINITY => f64::INFINITY,
            detour => (2.0 * detour.max(0.0) * before[fan] * after[fan] / length).sqrt(),
        };
        let straying = |distances: &[f64], Step { from, to, .. }| {
            distances[from] + surface.distance(from, to) * (surface.spacing + aside(from) + aside(to))
        };
        let found = self.best.cleared().spread(surface, [start], straying, |fan, _| fan == end);
        Some(if found.is_some() { &self.best } else { &self.from_start }.course_to(end))
    }

    /// The shortest run to the nearest fan for which `is_goal` holds, if one is within `reach`.
    pub fn run_to_nearest(
        &mut self,
        surface: &Surface,
        start: usize,
        reach: f64,
        is_goal: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let straight = |distances: &[f64], step| surface.across_triangles(distances, step);
        let last = self.best.cleared().spread(surface, [start], straight, |fan, far| far > reach || is_goal(fan))?;
        (self.best.distances[last] <= reach).then(|| self.between(surface, start, last))?
    }
}
