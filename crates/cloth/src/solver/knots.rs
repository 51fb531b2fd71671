//! Irons out knots: crossings of a few faces that stay where they are.
//!
//! Where cloth has curled through itself within a face or two, no small move shortens the cut. So the spot is smoothed
//! in one go, and left to spring back with its contacts in force. A knot that comes back gets a wider iron.

use crate::lanes::{Quad, Vector, vector_of};

/// In searches: how long a node must be at a crossing before it is ironed, and again between ironings.
const PATIENCE: u32 = 12;
/// In rings of neighbours. After the widest, the narrowest is tried again.
const WIDEST: u32 = 3;
const PASSES_A_RING: u32 = 4;

pub struct Knots {
    /// For each node, at how many searches it has been at a crossing.
    ages: Vec<u32>,
    searches: u32,
}

impl Knots {
    pub fn new(nodes: usize) -> Self {
        Self { ages: vec![0; nodes], searches: 0 }
    }

    /// Takes whether each node is at a crossing, and returns new places for those that are ironed.
    pub fn iron(
        &mut self,
        tangled: &[bool],
        edges: impl Iterator<Item = [usize; 2]>,
        points: &[Quad],
    ) -> Vec<(usize, Vector)> {
        self.ages.iter_mut().zip(tangled).for_each(|(age, &tangled)| *age += u32::from(tangled));
        self.searches += 1;
        let reach = |(&age, &tangled): (&u32, &bool)| {
            if tangled && age >= PATIENCE { 1 + (age / PATIENCE - 1) % WIDEST } else { 0 }
        };
        let mut rings: Vec<_> = self.ages.iter().zip(tangled).map(reach).collect();
        let widest = rings.iter().copied().max().unwrap_or(0);
        if widest == 0 || !self.searches.is_multiple_of(PATIENCE) {
            return Vec::new();
        }
        let mut links: Vec<_> = edges.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        for ring in (1..widest).rev() {
            for &[from, to] in &links {
                if rings[from] > ring {
                    rings[to] = rings[to].max(ring);
                }
            }
        }
        links.retain(|link| rings[link[0]] > 0);
        links.sort_unstable();
        let fans: Vec<_> = links.chunk_by(|a, b| a[0] == b[0]).collect();
        let mut places: Vec<_> = points.iter().map(vector_of).collect();
        for fan in (0..PASSES_A_RING * widest).flat_map(|_| &fans) {
            let middle = fan.iter().map(|link| places[link[1]]).sum::<Vector>() / fan.len() as f32;
            places[fan[0][0]] = places[fan[0][0]].lerp(&middle, 0.5);
        }
        fans.iter().map(|fan| (fan[0][0], places[fan[0][0]])).collect()
    }
}
