//! Tidies a split: a thread that overhangs looks backwards from the front, yet belongs to the front.

use crate::{DisjointSets, Mesh, Welding};

/// A stretch of one face with less than this share of its shell's area is part of the other.
const LARGEST_ISLAND: f64 = 0.03;

pub fn absorb(mesh: &Mesh, is_front: &mut [bool]) {
    let welding = Welding::of(&mesh.positions);
    let shells = areas_joined_to(mesh, &welding, |_| true);
    for side in [false, true] {
        let stretches = areas_joined_to(mesh, &welding, |triangle| is_front[triangle] == side);
        for (triangle, is_front) in is_front.iter_mut().enumerate() {
            if *is_front == side && stretches[triangle] < LARGEST_ISLAND * shells[triangle] {
                *is_front = !side;
            }
        }
    }
}

/// For each triangle that counts, twice the area of all those that count and hang together with it.
fn areas_joined_to(mesh: &Mesh, welding: &Welding, counts: impl Fn(usize) -> bool) -> Vec<f64> {
    let welded = |vertex: u32| welding.welded_of[vertex as usize] as usize;
    let counted = || mesh.triangles.iter().enumerate().filter(|&(triangle, _)| counts(triangle));
    let edges = counted().flat_map(|(_, &[a, b, c])| [[a, b].map(welded), [a, c].map(welded)]);
    let firsts = DisjointSets::firsts_under(welding.first_of.len(), edges);
    let mut areas = vec![0.0; firsts.len()];
    counted().for_each(|(triangle, vertices)| areas[firsts[welded(vertices[0])]] += mesh.area_normal(triangle).norm());
    mesh.triangles.iter().map(|vertices| areas[firsts[welded(vertices[0])]]).collect()
}
