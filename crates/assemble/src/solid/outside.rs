//! Which side of a surface is its outside, found by looking at it from all round.

use selvedge_align::normal_of;

use super::nearby::Neighbours;
use super::surfel::{Direction, Surfel, across};
use nalgebra::{Matrix3, Vector3};
use rayon::prelude::*;

/// Each is looked along both ways.
const SIGHT_LINES: usize = 16;
/// Wide enough that the nearest face leaves hardly a pixel empty.
const PIXEL_IN_SPACINGS: f32 = 2.2;
const MOST_PIXELS_A_SIDE: f32 = 512.0;
const NORMAL_RADIUS_IN_SPACINGS: f32 = 2.3;
const CONSULTING_ROUNDS: usize = 30;

/// For each surfel, how much it is seen from the front, and how much from behind.
pub fn sightings(surfels: &[Surfel], spacing: f32) -> Vec<[f32; 2]> {
    let radius = surfels.iter().map(|surfel| surfel.place.coords.norm()).fold(spacing, f32::max);
    let pixel = (PIXEL_IN_SPACINGS * spacing).max(2.0 * radius / MOST_PIXELS_A_SIDE);
    let side = (2.0 * radius / pixel) as usize + 2;
    let mut seen = vec![[0.0; 2]; surfels.len()];
    for line in 0..SIGHT_LINES {
        // A golden spiral over half the sphere.
        let (rise, turn) = ((line as f32 + 0.5) / SIGHT_LINES as f32, 2.399_963 * line as f32);
        let sight = Vector3::new(turn.cos(), turn.sin(), 0.0) * (1.0 - rise * rise).sqrt() + Vector3::z() * rise;
        let right = across(&Vector3::z(), &sight);
        let axes = [right, sight.cross(&right)];
        let mut ends = vec![[(f32::MIN, usize::MAX); 2]; side * side];
        for (index, surfel) in surfels.iter().enumerate() {
            let [x, y] = axes.map(|axis| ((surfel.place.coords.dot(&axis) + radius) / pixel) as usize);
            let depth = surfel.place.coords.dot(&sight);
            for (end, depth) in ends[y * side + x].iter_mut().zip([depth, -depth]) {
                if depth > end.0 {
                    *end = (depth, index);
                }
            }
        }
        for ((_, index), way) in ends.iter().flat_map(|ends| ends.iter().zip([1.0, -1.0])) {
            if let Some(surfel) = surfels.get(*index) {
                let facing: f32 = way * surfel.normal.dot(&sight);
                seen[*index][usize::from(facing < 0.0)] += facing * facing;
            }
        }
    }
    seen
}

/// Whether normals were given with one sense throughout: two that nearly share a place seldom point opposite ways.
pub fn have_one_sense(surfels: &[Surfel], spacing: f32) -> bool {
    let (mut grid, mut firsts) = (selvedge_align::Grid::new(1.2 * spacing), Vec::<Direction>::new());
    let mut opposed = 0;
    for surfel in surfels {
        match firsts.get(grid.insert(&surfel.place)) {
            Some(first) => opposed += usize::from(first.dot(&surfel.normal) < 0.0),
            None => firsts.push(surfel.normal),
        }
    }
    5 * opposed <= surfels.len() - firsts.len()
}

/// Fits normals to bare points and turns them outwards. Points that form no surface are dropped.
pub fn with_normals(surfels: &[Surfel], spacing: f32) -> Vec<Surfel> {
    let radius = NORMAL_RADIUS_IN_SPACINGS * spacing;
    let neighbours = Neighbours::new(surfels.iter().map(|surfel| surfel.place), radius);
    let fitted = |surfel: &Surfel| {
        let (mut total, mut first, mut second) = (0.0, Vector3::zeros(), Matrix3::zeros());
        neighbours.within(&surfel.place, radius, |other, squared| {
            let offset = (surfels[other].place - surfel.place) / radius;
            let weight = 1.0 - squared / (radius * radius);
            total += weight;
            first += offset * weight;
            second += offset * offset.transpose() * weight;
        });
        Some(Surfel { normal: normal_of(&(second - first * first.transpose() / total))?, ..*surfel })
    };
    let mut surfels: Vec<Surfel> = surfels.par_iter().filter_map(fitted).collect();
    turn_outwards(&mut surfels, spacing, radius);
    surfels
}

/// Each surfel starts from the side that it is seen from, and then consults its neighbours, which carries the answer
/// into hollows.
fn turn_outwards(surfels: &mut [Surfel], spacing: f32, radius: f32) {
    let neighbours = Neighbours::new(surfels.iter().map(|surfel| surfel.place), radius);
    let links_of = |surfel: &Surfel| {
        let mut links = Vec::new();
        neighbours.within(&surfel.place, radius, |index, _| {
            // Mirroring in the plane midway between the two makes normals agree round an edge and through a thin wall.
            let other = &surfels[index];
            let chord = (other.place - surfel.place).try_normalize(0.0).unwrap_or_default();
            let mirrored = other.normal - chord * 2.0 * other.normal.dot(&chord);
            links.push((index as u32, mirrored.dot(&surfel.normal).powi(3)));
        });
        links
    };
    let links: Vec<Vec<(u32, f32)>> = surfels.par_iter().map(links_of).collect();
    let seen: Vec<f32> = sightings(surfels, spacing).iter().map(|[front, back]| front - back).collect();
    let mut senses = seen.clone();
    for _ in 0..CONSULTING_ROUNDS {
        for (index, links) in links.iter().enumerate() {
            let advice: f32 = links.iter().map(|&(other, likeness)| senses[other as usize] * likeness).sum();
            senses[index] = (advice / links.len() as f32 + 0.2 * seen[index]).clamp(-1.0, 1.0);
        }
    }
    surfels.iter_mut().zip(senses).for_each(|(surfel, sense)| surfel.normal *= 1.0_f32.copysign(sense));
}
