//! Tears a cloth, one piece in two at a time, as hands do.
//!
//! Pieces are rings of points from one pool, and a tear begins and ends at points that are already there. So two
//! pieces are neighbours exactly where they share a step.

mod ring;
mod tear;

use std::collections::BinaryHeap;

use nalgebra::{Point2, vector};
use selvedge_geometry::{Cancelled, Progress};

pub(crate) use self::ring::Moments;
use self::tear::Tear;
use crate::Cloth;
use crate::noise::{Dice, Noise};

/// The steps in a tear as long as a usual piece is wide.
pub(crate) const STEPS: f64 = 150.0;
/// A piece is left whole after so many tears that would not do.
const MOST_TRIES: usize = 400;
/// A tear from the wanted kind of junction may leave pieces that straggle so many times more.
const FAVOUR: f64 = 1.25;

/// The first four are the odds of each kind of tear. The rest run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tearing {
    pub ragged: f64,
    pub smooth: f64,
    pub along_threads: f64,
    pub cut: f64,
    /// How sharply tears swerve.
    pub roughness: f64,
    /// How often a tear has corners for others to begin at, as a Y. Otherwise tears meet as a T.
    pub forks: f64,
    /// How often a tear begins where another ended, as an X.
    pub crossings: f64,
    /// How much pieces differ in size and proportions.
    pub inequality: f64,
    /// From 0, when the cloth was cut square before it wore, to 1, when its outer edge is ragged.
    pub border: f64,
}

impl Default for Tearing {
    fn default() -> Self {
        Self {
            ragged: 6.0,
            smooth: 2.0,
            along_threads: 1.0,
            cut: 0.0,
            roughness: 0.6,
            forks: 0.5,
            crossings: 0.2,
            inequality: 0.4,
            border: 1.0,
        }
    }
}

impl Tearing {
    /// Mostly one kind of tear, or a mixture.
    pub fn varied(seed: u64) -> Self {
        let mut dice = Noise::new(seed).branch(5).dice();
        let purity = dice.scale(1.0, 12.0);
        let [ragged, smooth, along_threads, cut] =
            [1.0, 0.85, 0.6, 0.4].map(|most| dice.between(0.05, most).powf(purity));
        let [forks, crossings, inequality] = [1.0, 0.7, 1.0].map(|most| dice.between(0.0, most));
        let roughness = dice.between(0.15, 1.0);
        Self { ragged, smooth, along_threads, cut, roughness, forks, crossings, inequality, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    Corner,
    Junction,
}

pub(crate) struct Torn {
    pub points: Vec<Point2<f64>>,
    marks: Vec<Mark>,
    /// Each piece's points, anticlockwise.
    pub rings: Vec<Vec<u32>>,
}

impl Torn {
    pub fn new(
        cloth: &Cloth,
        count: usize,
        tearing: &Tearing,
        dice: &mut Dice,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let points = border(cloth, tearing.border);
        let mut torn =
            Self { marks: vec![Mark::None; points.len()], rings: vec![(0..points.len() as u32).collect()], points };
        // The bits of positive numbers sort as the numbers do.
        let mut largest_first = BinaryHeap::from([(0_u64, 0)]);
        while torn.rings.len() < count
            && let Some((_, index)) = largest_first.pop()
        {
            progress.report("Tearing", torn.rings.len() as f32 / count as f32)?;
            let Some(tear) = torn.choose_tear(index, cloth.piece_m, tearing, dice) else { continue };
            for (index, area) in [index, torn.rings.len()].into_iter().zip(tear.areas) {
                largest_first.push(((area * dice.within(tearing.inequality).exp()).to_bits(), index));
            }
            torn.part(index, &tear);
        }
        Ok(torn)
    }

    pub fn outline(&self, index: usize) -> Vec<Point2<f64>> {
        self.rings[index].iter().map(|&point| self.points[point as usize]).collect()
    }

    /// Of a few tears, the one that leaves the least straggling pieces.
    fn choose_tear(&self, index: usize, piece_m: f64, tearing: &Tearing, dice: &mut Dice) -> Option<Tear> {
        let (ring, outline) = (&self.rings[index], self.outline(index));
        let wanted = match (dice.chance(tearing.crossings), dice.chance(tearing.forks)) {
            (true, _) => Mark::Junction,
            (_, true) => Mark::Corner,
            _ => Mark::None,
        };
        let starts: Vec<_> = (0..ring.len()).filter(|&at| self.marks[ring[at] as usize] == wanted).collect();
        let (rivals, whole) = (3 + (9.0 * (1.0 - tearing.inequality)) as usize, Moments::of(&outline));
        let reach_m = whole.area.sqrt() * (0.12 + 0.2 * tearing.inequality);
        let tears = (0..MOST_TRIES).filter_map(|attempt| {
            let is_as_wanted = attempt.is_multiple_of(2) && !starts.is_empty();
            let start = if is_as_wanted { dice.pick(&starts) } else { dice.0.usize(..ring.len()) };
            let aim = whole.middle + vector![dice.within(reach_m), dice.within(reach_m)];
            let tear = Tear::new(&outline, start, aim, piece_m, tearing, dice)?;
            let least_share = (0.36 - 0.26 * tearing.inequality) * (1.0 - attempt as f64 / MOST_TRIES as f64);
            let favour = if is_as_wanted && wanted != Mark::None { FAVOUR } else { 1.0 };
            tear.areas.iter().all(|&area| area > least_share * whole.area).then_some((tear.straggle / favour, tear))
        });
        tears.take(rivals).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, tear)| tear)
    }

    fn part(&mut self, index: usize, tear: &Tear) {
        let first = self.points.len();
        self.points.extend(&tear.path);
        self.marks.resize(self.points.len(), Mark::None);
        tear.corners.iter().for_each(|corner| self.marks[first + corner] = Mark::Corner);
        for end in tear.ends {
            let mark = &mut self.marks[self.rings[index][end] as usize];
            *mark = if *mark == Mark::Junction { Mark::None } else { Mark::Junction };
        }
        let path: Vec<_> = (first as u32..self.points.len() as u32).collect();
        let [one, other] = ring::parted(&self.rings[index], tear.ends, &path);
        self.rings[index] = one;
        self.rings.push(other);
    }
}

/// The outline of what survives of the whole cloth: ragged, but for its selvedges.
fn border(cloth: &Cloth, raggedness: f64) -> Vec<Point2<f64>> {
    let (size, reach) = (cloth.size_m, 0.09 * cloth.piece_m.min(cloth.size_m.min()));
    let corners = [[0.0, 0.0], [size.x, 0.0], [size.x, size.y], [0.0, size.y]].map(Point2::from);
    let side = |at: usize| {
        let (from, to) = (corners[at], corners[(at + 1) % 4]);
        let steps = (STEPS * (to - from).norm() / cloth.piece_m).ceil() as u32;
        (0..steps).map(move |step| from + (to - from) * (f64::from(step) / f64::from(steps)))
    };
    let inwards = |place: Point2<f64>, axis: usize| {
        let depth = reach * (1.0 + raggedness * cloth.noise.branch(10 + axis as u64).ragged(&place, 4.5 * reach));
        if axis == 0 && cloth.options.has_selvedges { 0.0 } else { depth * (1.0 - 2.0 * place[axis] / size[axis]) }
    };
    (0..4).flat_map(side).map(|place| place + vector![inwards(place, 0), inwards(place, 1)]).collect()
}
