//! Refines a rough place by a compass search on the correlation.

use super::field::{Marks, product, turned};
use crate::flat::motion::{Planar, length, unit};
use crate::flat::plane::Plane;

/// How far the piece's rim moves in one step, in cells.
const STEPS: [f32; 3] = [1.2, 0.6, 0.3];
const MOST_PASSES: usize = 4;
/// Cloth shrinks and stretches, so a piece may be this much larger or smaller than the picture has it.
const MOST_STRETCH: f32 = 0.06;
/// Marks fainter than this, in the mean square, are too few to agree with anything.
const BLANK: f32 = 0.004;

/// A piece mirrored in x if it is over, then stretched and turned about its middle.
#[derive(Clone, Copy)]
pub struct Lie {
    pub middle: Planar,
    /// In radians.
    pub turn: f32,
    pub stretch: f32,
    pub is_over: bool,
    pub likeness: f32,
}

impl Lie {
    pub fn is_near(&self, other: &Self, reach: f32, radians: f32) -> bool {
        length(self.middle - other.middle) < reach && (self.turn - other.turn).cos() > radians.cos()
    }
}

/// Half of a piece's cells, as on a chessboard, each with its place from the middle.
pub struct Samples {
    all: Vec<(Planar, Marks)>,
    power: f32,
    radius: f32,
}

impl Samples {
    pub fn new(field: &Plane<5>, middle: Planar) -> Self {
        let cells = (0..field.height).flat_map(|y| (y % 2..field.width).step_by(2).map(move |x| (x, y)));
        let samples = cells.map(|(x, y)| (Planar::new(x as f32, y as f32) - middle, field.cell(x, y)));
        let all: Vec<_> = samples.filter(|(_, marks)| marks[4] > 0.5).collect();
        let radius = (2.0 * all.iter().map(|one| one.0.norm_sqr()).sum::<f32>() / all.len().max(1) as f32).sqrt();
        Self { power: all.iter().map(|(_, marks)| product(marks, marks)).sum(), radius: radius.max(1.0), all }
    }

    pub fn measured(&self, reference: &Plane<5>, lie: Lie) -> Lie {
        let (motion, mut shared, mut power) = (Planar::from_polar(lie.stretch, lie.turn), 0.0, 0.0);
        let turn = unit(motion);
        for &(place, marks) in &self.all {
            let theirs = reference.at(lie.middle + motion * if lie.is_over { -place.conj() } else { place });
            shared += product(&turned(marks, turn, lie.is_over), &theirs);
            power += product(&theirs, &theirs);
        }
        let floor = BLANK * self.all.len().max(1) as f32;
        Lie { likeness: shared / ((self.power + floor) * (power + floor)).sqrt(), ..lie }
    }

    pub fn climb(&self, reference: &Plane<5>, start: Lie) -> Lie {
        let mut best = self.measured(reference, start);
        for step in STEPS {
            for _ in 0..MOST_PASSES {
                let before = best.likeness;
                for axis in 0..4 {
                    let tried =
                        [step, -step].into_iter().map(|by| self.measured(reference, self.moved(best, axis, by)));
                    best = tried.into_iter().find(|lie| lie.likeness > best.likeness).unwrap_or(best);
                }
                if best.likeness <= before {
                    break;
                }
            }
        }
        best
    }

    fn moved(&self, mut lie: Lie, axis: usize, cells: f32) -> Lie {
        match axis {
            0 => lie.middle.re += cells,
            1 => lie.middle.im += cells,
            2 => lie.turn += cells / self.radius,
            _ => lie.stretch = (lie.stretch + cells / self.radius).clamp(1.0 - MOST_STRETCH, 1.0 + MOST_STRETCH),
        }
        lie
    }
}
