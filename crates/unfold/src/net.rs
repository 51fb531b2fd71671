//! The edges that are to be cut, gathered before any is.

use std::collections::{BTreeMap, BTreeSet};

use crate::patch::Patch;
use crate::route::Router;
use crate::surface::Surface;

/// A hand misses the edge or another seam by up to this share of the root of the area: 3 cm on a tunic.
const MISS: f64 = 0.02;
/// On a coarse mesh, by this many edges.
const MISS_IN_EDGES: f64 = 1.5;

/// For each fan, the fans that cuts lead to, each with the drawn line that it follows, if any.
#[derive(Default)]
pub struct Net(BTreeMap<usize, BTreeMap<usize, Option<usize>>>);

impl Net {
    pub fn add(&mut self, course: &[usize], line: Option<usize>) {
        for (from, to) in course.array_windows().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            self.0.entry(from).or_default().entry(to).or_insert(line);
        }
    }

    /// Each edge once, with its line.
    pub fn edges(&self) -> impl Iterator<Item = ([usize; 2], Option<usize>)> + '_ {
        let from = |(&from, _): (&usize, _)| self.0[&from].range(from..).map(move |(&to, &line)| ([from, to], line));
        self.0.iter().flat_map(from)
    }

    /// Trims an end that overshoots another cut, and carries on one that stops just short of a cut or a border.
    pub fn mend(&mut self, surface: &Surface, router: &mut Router) {
        let miss = (MISS * surface.size).max(MISS_IN_EDGES * surface.spacing);
        let is_loose = |net: &Self, fan: usize| net.cuts_at(fan) == 1 && !surface.is_on_border[fan];
        for end in self.0.keys().copied().collect::<Vec<_>>() {
            if !is_loose(self, end) {
                continue;
            }
            let (tail, length) = self.tail(surface, end, miss);
            if length < miss && !is_loose(self, tail[tail.len() - 1]) {
                for (from, to) in tail.array_windows().flat_map(|&[a, b]| [(a, b), (b, a)]) {
                    self.0.entry(from).or_default().remove(&to);
                }
                continue;
            }
            let own: BTreeSet<_> = self.tail(surface, end, 2.0 * miss).0.into_iter().collect();
            let root_is_near = length < 2.0 * miss && own.iter().any(|&fan| fan != end && !self.runs_on(surface, fan));
            let is_goal = |fan| !own.contains(&fan) && (surface.is_on_border[fan] || self.cuts_at(fan) > 0);
            if let Some(course) = router.run_to_nearest(surface, end, miss, is_goal).filter(|_| !root_is_near) {
                let line = self.0[&end].values().next().copied().flatten();
                self.add(&course, line);
            }
        }
    }

    pub fn cuts_at(&self, fan: usize) -> usize {
        self.0.get(&fan).map_or(0, BTreeMap::len)
    }

    fn runs_on(&self, surface: &Surface, fan: usize) -> bool {
        self.cuts_at(fan) == 2 && !surface.is_on_border[fan]
    }

    /// From a loose end to the first fork or border, or until it is `longest`; and its length.
    fn tail(&self, surface: &Surface, end: usize, longest: f64) -> (Vec<usize>, f64) {
        let (mut tail, mut length, mut before, mut at) = (vec![end], 0.0, end, end);
        while length < longest
            && (at == end || self.runs_on(surface, at))
            && let Some(&next) = self.0[&at].keys().find(|&&next| next != before)
        {
            length += surface.distance(at, next);
            tail.push(next);
            (before, at) = (at, next);
        }
        (tail, length)
    }

    /// `surface` is that of the patch.
    pub fn cut(&self, surface: &Surface, patch: &mut Patch) {
        for ([from, to], _) in self.edges() {
            surface.steps(from).filter(|step| step.to == to).for_each(|step| patch.cut(step.edge));
        }
    }
}
