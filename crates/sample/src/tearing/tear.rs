//! One tear. It swerves as it likes, but never turns back, and so never crosses itself.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use nalgebra::{Isometry2, Point2, vector};

use super::ring::{Moments, parted};
use super::{STEPS, Tearing};
use crate::noise::{Dice, Noise, cell_of};

/// Just short of a right angle.
const MOST_SWERVE: f64 = 1.53;

pub struct Tear {
    /// The points of the outline where it begins and ends.
    pub ends: [usize; 2],
    /// What lies between them.
    pub path: Vec<Point2<f64>>,
    pub corners: Vec<usize>,
    pub areas: [f64; 2],
    /// That of the worse of the two pieces, and more if it leaves a spike.
    pub straggle: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Ragged,
    Smooth,
    AlongThreads,
    Cut,
}

/// The way that a tear runs. Lengths are in widths of a usual piece.
struct Course {
    kind: Kind,
    noise: Noise,
    roughness: f64,
    wavelength: f64,
    /// It zigzags by so many radians to each side, on legs so long.
    zigzag: (f64, f64),
    /// From its aim to the nearest system of threads.
    to_threads: f64,
}

impl Tear {
    /// From a point of an outline towards `aim`, as far as the outline. `None` when it never gets there.
    pub fn new(
        outline: &[Point2<f64>],
        start: usize,
        aim: Point2<f64>,
        piece_m: f64,
        tearing: &Tearing,
        dice: &mut Dice,
    ) -> Option<Self> {
        let heading = (aim.y - outline[start].y).atan2(aim.x - outline[start].x);
        let cloth_from_tear = Isometry2::new(outline[start].coords, heading);
        let seen: Vec<_> = outline.iter().map(|point| cloth_from_tear.inverse_transform_point(point)).collect();
        let (course, reach) =
            (Course::new(tearing, heading, dice), seen.iter().fold(0.0, |most, point| point.x.max(most)));

        let (mut path, mut corners, mut place) = (vec![Point2::origin()], Vec::new(), Point2::origin());
        while place.x <= reach {
            let along = path.len() as f64 / STEPS;
            if course.leg(along) != course.leg(along - 1.0 / STEPS) && path.len() > 1 {
                corners.push(path.len() - 2);
            }
            let (sin, cos) = course.swerve(along).clamp(-MOST_SWERVE, MOST_SWERVE).sin_cos();
            place += vector![cos, sin] * (piece_m / STEPS);
            path.push(place);
        }
        let (last, end) = first_crossing(&path, &seen, start)?;
        let path: Vec<_> = path[1..=last].iter().map(|point| cloth_from_tear * point).collect();
        corners.retain(|&corner| corner < path.len());
        let parts = parted(outline, [start, end], &path);
        let [one, other] = parts.each_ref().map(|part| Moments::of(part));
        let sharpest = parts
            .iter()
            .flat_map(|part| [0, part.len() - path.len() - 1].map(|at| sharpness(part, at)))
            .fold(0.0, f64::max);
        Some(Self {
            ends: [start, end],
            path,
            corners,
            areas: [one.area, other.area],
            straggle: one.straggle.max(other.straggle) + 0.3 * sharpest.powi(4),
        })
    }
}

/// The cosine of a corner's angle, seen from a little way off.
fn sharpness(outline: &[Point2<f64>], corner: usize) -> f64 {
    let reach = (STEPS as usize / 7).min(outline.len() / 4);
    let [ahead, behind] =
        [reach, outline.len() - reach].map(|steps| outline[(corner + steps) % outline.len()] - outline[corner]);
    ahead.angle(&behind).cos()
}

/// The step of the path that first crosses the outline, and the outline's nearest point there.
fn first_crossing(path: &[Point2<f64>], outline: &[Point2<f64>], start: usize) -> Option<(usize, usize)> {
    let crossing = |from: usize| {
        let to = (from + 1) % outline.len();
        let (a, b) = (outline[from], outline[to]);
        if from == start || to == start || a.x.max(b.x) < 0.0 {
            return None;
        }
        let first = path.partition_point(|point| point.x < a.x.min(b.x)).max(1) - 1;
        (first..path.len() - 1).take_while(|&step| path[step].x <= a.x.max(b.x)).find_map(|step| {
            let (run, side, offset) = (path[step + 1] - path[step], b - a, a - path[step]);
            let (on_run, on_side) = (offset.perp(&side) / run.perp(&side), offset.perp(&run) / run.perp(&side));
            let nearest = if on_side < 0.5 { from } else { to };
            ((0.0..=1.0).contains(&on_run) && (0.0..=1.0).contains(&on_side)).then_some((step, nearest))
        })
    };
    (0..outline.len()).filter_map(crossing).min()
}

impl Course {
    fn new(tearing: &Tearing, heading: f64, dice: &mut Dice) -> Self {
        let odds = [
            (Kind::Ragged, tearing.ragged),
            (Kind::Smooth, tearing.smooth),
            (Kind::AlongThreads, tearing.along_threads),
            (Kind::Cut, tearing.cut),
        ];
        let mut lot = dice.between(0.0, odds.iter().map(|odds| odds.1).sum());
        let drawn = odds.into_iter().find(|odds| {
            lot -= odds.1;
            lot < 0.0
        });
        let kind = drawn.map_or(Kind::Ragged, |odds| odds.0);
        let has_corners = kind != Kind::AlongThreads && dice.chance(tearing.forks);
        Self {
            kind,
            noise: dice.noise(),
            roughness: tearing.roughness * dice.between(0.75, 1.25),
            wavelength: dice.scale(0.6, 1.6),
            zigzag: (
                if has_corners { dice.between(0.2, 0.55) * dice.pick(&[-1.0, 1.0]) } else { 0.0 },
                dice.between(0.45, 0.9),
            ),
            to_threads: (heading / FRAC_PI_2).round() * FRAC_PI_2 - heading,
        }
    }

    /// To which side the zigzag leans.
    fn leg(&self, along: f64) -> f64 {
        self.zigzag.0 * if cell_of(along / self.zigzag.1 + 0.3).0 & 1 == 0 { 1.0 } else { -1.0 }
    }

    /// In radians from its aim.
    fn swerve(&self, along: f64) -> f64 {
        let wave = |length: f64| self.noise.along(along / (length * self.wavelength) + 1000.0 * length);
        let swerve = match self.kind {
            Kind::Ragged => {
                self.roughness * (0.55 * wave(0.37) + 0.75 * wave(0.12) + 0.8 * wave(0.041) + 0.7 * wave(0.015))
            }
            Kind::Smooth => (0.2 + self.roughness) * (0.7 * wave(0.37) + 0.3 * wave(0.14)),
            Kind::AlongThreads => {
                // It steps over to another thread as often as it must to hold its aim.
                let is_stepping = wave(0.045) > 0.7 * (1.0 - self.to_threads.abs() / FRAC_PI_4);
                let step = if is_stepping { -FRAC_PI_2.copysign(self.to_threads) } else { 0.0 };
                self.to_threads + step + 0.3 * self.roughness * wave(0.013)
            }
            Kind::Cut => 0.015 * wave(0.2),
        };
        swerve + self.leg(along)
    }
}
