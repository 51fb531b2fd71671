//! Where a piece is a wall: two faces back to back. Both are then original surface, and the break runs round them.

use selvedge_geometry::median;

use super::level::Level;
use super::surfel::{Surface, Surfel, area_of};

const DEEPEST: f32 = 45.0;
const STEP: f32 = 3.0;
/// The two faces of a wall are within 32° of parallel.
const BACK_TO_BACK: f32 = -0.85;
/// A wall varies within these multiples of its usual thickness.
const USUAL_RANGE: std::ops::Range<f32> = 0.65..1.45;
/// A piece is a lump unless its thickness is this near the usual over so large a share of its area.
const EVEN: f32 = 0.2;
const LEAST_SHARE: f32 = 0.3;

pub struct Wall {
    /// For each surfel, the distance to a parallel face behind it.
    pub thicknesses: Vec<Option<f32>>,
    pub is_wall: Vec<bool>,
    /// Of the piece's area. Zero for a lump.
    pub share: f32,
    pub usual_thickness: f32,
    /// The usual thickness over the width of the piece.
    pub stoutness: f32,
}

impl Wall {
    pub fn of(level: &Level) -> Self {
        let thicknesses: Vec<_> = level.surfels.iter().map(|surfel| thickness_behind(surfel, level)).collect();
        let usual = median(&mut thicknesses.iter().flatten().copied().collect::<Vec<_>>());
        let is_usual = |thickness: &Option<f32>| thickness.is_some_and(|it| USUAL_RANGE.contains(&(it / usual)));
        let pairs = || level.surfels.iter().zip(&thicknesses);
        let is_even = |thickness: &Option<f32>| thickness.is_some_and(|it| (it / usual - 1.0).abs() < EVEN);
        let area: f32 = pairs().filter(|(_, thickness)| is_even(thickness)).map(|(surfel, _)| surfel.area).sum();
        let share = Some(area / area_of(&level.surfels)).filter(|&share| share > LEAST_SHARE).unwrap_or(0.0);
        let is_wall = pairs().map(|(surfel, it)| share > 0.0 && is_usual(it) && surfel.marked != Some(Surface::Break));
        Self {
            is_wall: is_wall.collect(),
            thicknesses,
            share,
            usual_thickness: usual,
            stoutness: usual / (area_of(&level.surfels) / 2.0).sqrt(),
        }
    }

    /// Whether the broken faces are mere strips between the two edges.
    pub fn is_thin(&self) -> bool {
        self.share > 0.7 && self.stoutness < 0.16
    }
}

fn thickness_behind(surfel: &Surfel, level: &Level) -> Option<f32> {
    for depth in (1..(DEEPEST / STEP) as usize).map(|step| step as f32 * STEP) {
        let probe = surfel.place - surfel.normal * depth;
        let Some((_, met)) = level.nearest(&probe) else { continue };
        let (facing, height) = (met.normal.dot(&surfel.normal), met.height_of(&probe));
        if facing < BACK_TO_BACK && height > -STEP {
            return Some(depth + height / facing).filter(|&thickness| thickness > 0.0);
        }
        if height > 1.0 {
            break;
        }
    }
    None
}
