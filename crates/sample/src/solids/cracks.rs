//! Cracks come one after another, and each parts one of the largest fragments so far in two or three.

use std::f32::consts::TAU;

use nalgebra::{Point3, Vector3};

use super::grain::Grain;
use super::object::Object;
use super::{SolidOptions, any_direction, between};

const LONGEST_WAVE_MM: f32 = 44.0;
const OCTAVES: u32 = 5;
/// So many points inside the object stand for its bulk.
const POINTS_A_PIECE: usize = 1200;
/// A crack leans from the direction through the wall by up to this slope.
const MOST_LEAN: f32 = 0.35;

/// A place belongs to the side that it lies furthest towards.
struct Crack {
    centre: Point3<f32>,
    sides: Vec<Vector3<f32>>,
    voice: u32,
}

pub struct Cracks<'a> {
    cracks: Vec<Crack>,
    grain: &'a Grain,
    height: f32,
    gain: f32,
}

#[derive(Clone, Default)]
pub struct Part {
    /// The cracks that made it, and its side of each.
    sides: Vec<[usize; 2]>,
    pub inside: Vec<Point3<f32>>,
}

impl<'a> Cracks<'a> {
    pub fn through(
        object: &Object,
        options: &SolidOptions,
        grain: &'a Grain,
        random: &mut fastrand::Rng,
    ) -> (Self, Vec<Part>) {
        let (height, gain) = (options.crack_slope * LONGEST_WAVE_MM / 2.0, options.crack_persistence / 2.0);
        let mut cracks = Self { cracks: Vec::new(), grain, height, gain };
        let (reach, wanted) = (object.reach(), POINTS_A_PIECE * options.pieces.max(4));
        let drawn = (0..200 * wanted).map(|_| Point3::from(reach.map(|side| between(random, -side, side))));
        let inside = drawn.filter(|at| object.distance(at) < 0.0).take(wanted).collect();
        let mut parts = vec![Part { sides: Vec::new(), inside }];
        while parts.len() < options.pieces {
            let weights: Vec<f32> =
                parts.iter().map(|part| part.inside.len() as f32 * between(random, 0.6, 1.0)).collect();
            let chosen = (0..parts.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0);
            let ways = if parts.len() + 1 < options.pieces && random.f32() < options.forks { 3 } else { 2 };
            let part = parts.swap_remove(chosen);
            cracks.cracks.push(Crack::across(&part, ways, random.f32() < options.splinters, object, random));
            parts.extend((0..ways).map(|side| cracks.share_of(&part, side)));
        }
        (cracks, parts)
    }

    /// What lies on one side of the latest crack.
    fn share_of(&self, part: &Part, side: usize) -> Part {
        let latest = [self.cracks.len() - 1, side];
        Part {
            inside: part.inside.iter().copied().filter(|at| self.beyond(latest, at) < 0.0).collect(),
            sides: part.sides.iter().copied().chain([latest]).collect(),
        }
    }

    /// Negative within the part.
    pub fn distance(&self, part: &Part, at: &Point3<f32>) -> f32 {
        part.sides.iter().map(|&side| self.beyond(side, at)).fold(-100.0, f32::max)
    }

    fn beyond(&self, [crack, side]: [usize; 2], at: &Point3<f32>) -> f32 {
        let Crack { centre, sides, voice } = &self.cracks[crack];
        let others = || (0..sides.len()).filter(|&other| other != side);
        let straight = |other: usize| (at - centre).dot(&(sides[other] - sides[side])) / 2.0;
        let nearest = others().map(straight).fold(f32::MIN, f32::max);
        if nearest.abs() > 8.0 + 3.5 * self.height {
            return nearest;
        }
        let wave = |side: usize| match side {
            0 if sides.len() == 2 => 0.0,
            _ => {
                self.height * self.grain.rough(at, LONGEST_WAVE_MM, OCTAVES, self.gain, voice.wrapping_add(side as u32))
            }
        };
        let (ours, share) = (wave(side), if sides.len() == 2 { 1.0 } else { 0.65 });
        others().map(|other| straight(other) + share * (wave(other) - ours)).fold(f32::MIN, f32::max)
    }
}

impl Crack {
    fn across(part: &Part, ways: usize, is_splinter: bool, object: &Object, random: &mut fastrand::Rng) -> Self {
        let count = part.inside.len().max(1) as f32;
        let middle = Point3::from(part.inside.iter().map(|at| at.coords).sum::<Vector3<f32>>() / count);
        let spread = |way: Vector3<f32>| {
            part.inside.iter().map(|at| (at - middle) * (at - middle).dot(&way)).sum::<Vector3<f32>>()
        };
        // A fragment mostly breaks across its length.
        let length = (0..3).fold(any_direction(random), |way, _| spread(way).try_normalize(0.0).unwrap_or(way));
        let radius = (spread(length).norm() / count).sqrt();
        let through = object.through_wall(&middle).unwrap_or_else(|| length.cross(&any_direction(random)).normalize());
        let axis = (through + any_direction(random) * between(random, 0.0, MOST_LEAN)).normalize();
        let second = axis.cross(&(length + any_direction(random) * 0.4)).normalize();
        let first = second.cross(&axis);
        let centre = middle + (any_direction(random) * 0.3 + first * if is_splinter { 1.3 } else { 0.0 }) * radius;
        let side = |side: usize| {
            let angle = TAU * side as f32 / ways as f32 + between(random, -0.3, 0.3);
            // So that the difference of any two is about 2 long.
            (first * angle.cos() + second * angle.sin()) / (TAU / 2.0 / ways as f32).sin()
        };
        Self { centre, sides: (0..ways).map(side).collect(), voice: random.u32(..) }
    }
}
