//! One square of a loss: finding the surviving repeat that fits it best, and copying that in.

use nalgebra::{Matrix2, Point2, Vector2};

use super::context::{Context, Prior};
use crate::canvas::{Paint, Pyramid, Spot, State, point, sharp_at, spot_at};
use crate::membrane::Membrane;
use crate::symmetry::{Symmetries, Symmetry};

/// How far the context reaches from a cell's centre, in cells.
const REACH: f32 = 1.4;
/// How far a repeat may have wandered from where the whole pattern puts it, in pixels of the pattern's level.
const SLACK: i32 = 3;
/// How many places are looked at to search, and to align and judge.
const SAMPLES: [usize; 2] = [320, 1500];
/// How many of the symmetries are searched, and how many of those are aligned.
const SHORTLISTS: [usize; 2] = [24, 3];
/// A copy is evidence only if its surroundings agree this well with those of the loss.
const LEAST_AGREEMENT: f32 = 0.68;
/// With a smaller share of its surroundings known, a cell must agree better, unless the symmetry is beyond doubt.
const AMPLY_KNOWN: f32 = 0.5;
/// The symmetry's own agreement counts as much as a context with this share of the pattern's variance.
const PRIOR_SHARE: f32 = 0.5;
/// Agreement that is worth giving up to fill the whole cell from one place.
const COVERAGE_WORTH: f32 = 0.15;
/// Cloth is not stretched or sheared by more than this to make it fit.
const MOST_STRAIN: f32 = 0.2;

#[derive(Clone, Copy)]
pub struct Cell {
    pub left: u32,
    pub top: u32,
    pub side: u32,
}

impl Cell {
    fn centre(&self) -> Point2<f32> {
        point((self.left, self.top)) + Vector2::repeat((self.side - 1) as f32 / 2.0)
    }

    /// With a margin, and within the canvas.
    fn pixels(&self, pyramid: &Pyramid, margin: u32) -> impl Iterator<Item = (u32, u32)> + Clone + use<> {
        let span = |start: u32, end: u32| start.saturating_sub(margin)..(start + self.side + margin).min(end);
        let (columns, rows) = (span(self.left, pyramid.finest().width), span(self.top, pyramid.finest().height));
        rows.flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }

    pub fn lost<'a>(&self, pyramid: &'a Pyramid) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        self.pixels(pyramid, 0).filter(|&at| pyramid.finest()[at].state == State::Lost)
    }

    /// The share of its surroundings that is known.
    pub fn known_share(&self, pyramid: &Pyramid) -> f32 {
        let places = (-6..=6).flat_map(|down| (-6..=6).map(move |across| Vector2::new(across, down).cast() / 6.0));
        let is_known =
            |offset: &Vector2<f32>| spot_at(pyramid.finest(), self.centre() + offset * self.reach()).is_known();
        places.filter(is_known).count() as f32 / 169.0
    }

    fn reach(&self) -> f32 {
        REACH * self.side as f32
    }

    /// The one of `offered` that fits best, once it is aligned here. `None` where none fits well enough to be evidence.
    pub fn best_source(&self, pyramid: &Pyramid, symmetries: &Symmetries, offered: Vec<Symmetry>) -> Option<Symmetry> {
        let lost: Vec<_> = self.lost(pyramid).collect();
        let probes: Vec<_> = lost.iter().step_by((lost.len() / 48) | 1).map(|&at| point(at)).collect();
        let coverage = |motion: &Symmetry| {
            let seen = probes.iter().filter(|&&at| spot_at(pyramid.finest(), motion.apply(at)).survives());
            seen.count() as f32 / probes.len() as f32
        };
        let best_of = |motions: &mut Vec<(Symmetry, Symmetry)>, count: usize| {
            motions.retain(|(_, fitted)| coverage(fitted) > 0.1);
            motions.sort_by_cached_key(|(_, fitted)| {
                (-1e6 * (fitted.agreement + COVERAGE_WORTH * coverage(fitted))) as i32
            });
            motions.truncate(count);
        };
        let prior = |of: &Symmetry| Prior { agreement: of.agreement, variance: PRIOR_SHARE * symmetries.variance };
        let context = |level, count| Context::around(pyramid, level, (self.centre(), self.reach()), count);

        // Each symmetry as it was offered, beside the same as it fits here.
        let mut motions: Vec<_> = offered.into_iter().map(|one| (one, one)).collect();
        best_of(&mut motions, SHORTLISTS[0]);
        let sparse = context(symmetries.level, SAMPLES[0]);
        motions.retain_mut(|(whole, fitted)| {
            sparse.searched(pyramid, whole, SLACK, prior(whole)).map(|found| *fitted = found).is_some()
        });
        best_of(&mut motions, SHORTLISTS[1]);
        let one_sidedness = (AMPLY_KNOWN - self.known_share(pyramid)).max(0.0);
        let dense = context(symmetries.level, SAMPLES[1]);
        motions.retain_mut(|(whole, fitted)| {
            *fitted = dense.aligned(pyramid, *fitted);
            fitted.agreement = dense.agreement(pyramid, fitted, prior(whole)).unwrap_or(0.0);
            fitted.agreement >= LEAST_AGREEMENT + one_sidedness * (1.0 - whole.agreement)
                && (fitted.linear - whole.linear).amax() <= MOST_STRAIN
        });
        best_of(&mut motions, 1);
        let finer = (0..symmetries.level).rev();
        Some(finer.fold(motions.first()?.1, |motion, level| context(level, SAMPLES[1]).aligned(pyramid, motion)))
    }

    /// The whole steps of the repeat that lead from here into the heart of the cloth, however far off that is.
    pub fn towards(&self, heart: Point2<f32>, symmetries: &Symmetries) -> Vec<Symmetry> {
        let Some(lattice) = &symmetries.regularity.lattice else { return Vec::new() };
        let (first, second) = (lattice.steps[0].cast::<f32>(), lattice.steps.get(1).map(|step| step.cast::<f32>()));
        let basis = Matrix2::from_columns(&[first, second.unwrap_or(Vector2::new(-first.y, first.x))]);
        let counts = (basis.try_inverse().unwrap_or_default() * (heart - self.centre())).map(f32::round);
        let rows =
            second.map_or(vec![Vector2::zeros()], |step| [-1.0, 0.0, 1.0].map(|more| step * (counts.y + more)).into());
        let shifts = rows.into_iter().flat_map(|row| [-1.0, 0.0, 1.0].map(|more| row + first * (counts.x + more)));
        shifts.map(|shift| Symmetry::shifting(shift, lattice.agreement as f32)).collect()
    }

    /// The copy takes on the shade of the cloth round it, and fades into earlier copies beside it.
    pub fn copy(&self, pyramid: &Pyramid, motion: &Symmetry) -> Paint {
        let (canvas, margin) = (pyramid.finest(), (self.side / 8).max(3));
        let local = |(x, y): (u32, u32)| (x + margin - self.left, y + margin - self.top);
        let wanted = self.pixels(pyramid, margin).filter(|&at| canvas[at].state != State::Absent);
        let copied: Vec<_> = wanted.filter_map(|at| Some((at, sharp_at(canvas, motion.apply(point(at)))?))).collect();
        let known = copied.iter().filter(|(at, _)| canvas[*at].is_known());
        let differences = known.map(|&(at, colour)| (local(at), canvas[at].colour() - colour));
        let shade = Membrane::of_shade((self.side + 2 * margin, self.side + 2 * margin), margin / 2 + 1, differences);
        let painted = |&(at, colour): &((u32, u32), _)| {
            let outside = ((point(at) - self.centre()).amax() - self.side as f32 / 2.0) / margin as f32;
            let kept = match canvas[at].state {
                State::Lost if outside < 0.0 => 0.0,
                State::Inferred if outside > 0.0 => outside,
                _ => return None,
            };
            let shaded = shade.at(local(at)).xyz() + colour;
            Some((at, Spot::new(shaded * (1.0 - kept) + canvas[at].colour() * kept, State::Inferred)))
        };
        copied.iter().filter_map(painted).collect()
    }
}
