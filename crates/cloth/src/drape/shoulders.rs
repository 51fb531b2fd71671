//! Leads shoulder seams over the shoulders.
//!
//! Flat pieces start with their tops below the top of the shoulders, so a straight thread runs through the body, and
//! may draw the seam shut under the arm instead.

use selvedge_pattern::{MeshedSeam, PatternMesh};

use crate::Obstacle;
use crate::lanes::Vector;

/// How nearly straight up both edges of a seam must face, as a cosine.
const FACING_UP: f32 = 0.8;
const STEP_M: f32 = 0.005;
/// Anything higher than this many steps above a thread is no shoulder, but the neck or the head.
const MOST_STEPS: usize = 30;

/// For each stitch, the height of the body between its ends, if it should go over that.
pub fn shoulder_heights(mesh: &PatternMesh, positions: &[Vector], obstacle: &Obstacle) -> Vec<Option<f32>> {
    let mut outward = vec![Vector::zeros(); positions.len()];
    for corners in &mesh.triangles {
        let centre = corners.iter().map(|&corner| positions[corner as usize]).sum::<Vector>() / 3.0;
        corners.iter().for_each(|&corner| outward[corner as usize] += positions[corner as usize] - centre);
    }
    let faces_up = |seam: &MeshedSeam, side: usize| {
        let way: Vector = seam.pairs.iter().map(|pair| outward[pair[side] as usize]).sum();
        // The corners at its ends lean along the seam, and on a coarse mesh they would outweigh the rest.
        let mut places = seam.pairs.iter().map(|pair| positions[pair[side] as usize]);
        let along = places.next().zip(places.next_back()).and_then(|(first, last)| (last - first).try_normalize(0.0));
        let way = along.map_or(way, |along| way - along * way.dot(&along));
        way.y > FACING_UP * way.norm()
    };
    let height_over = |pair: &[u32; 2]| {
        let [from, to] = pair.map(|vertex| positions[vertex as usize]);
        let samples = ((to - from).norm() / (2.0 * STEP_M)) as usize;
        let is_clear = |step: &usize| {
            let along = (0..samples).map(|sample| from.lerp(&to, sample as f32 / samples as f32));
            along.map(|at| at + Vector::y() * STEP_M * *step as f32).all(|at| !obstacle.is_in_body(at))
        };
        (0..MOST_STEPS)
            .find(is_clear)
            .filter(|&steps| steps > 0)
            .map(|steps| (from.y + to.y) / 2.0 + STEP_M * steps as f32)
    };
    let of_seam = |seam: &MeshedSeam| {
        let is_shoulder = faces_up(seam, 0) && faces_up(seam, 1);
        seam.pairs.iter().map(|pair| is_shoulder.then(|| height_over(pair)).flatten()).collect::<Vec<_>>()
    };
    mesh.seams.iter().flat_map(of_seam).collect()
}
