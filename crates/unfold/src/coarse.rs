//! A light stand-in for a dense patch, on which cuts can be tried cheaply.
//!
//! Vertices are picked evenly over the surface, those of the borders first, and three make a triangle where their
//! neighbourhoods meet. Distances are taken over the surface, so the layers of a fold stay apart.

use selvedge_geometry::Mesh;

use crate::surface::{Surface, Ways};

pub struct Coarse {
    pub mesh: Mesh,
    /// For each of its vertices, the fan that it is.
    pub fans: Vec<usize>,
}

impl Coarse {
    /// With about `count` vertices.
    pub fn of(surface: &Surface, count: usize) -> Self {
        let apart = surface.size / (count as f64).sqrt();
        let (mut ways, mut owners, mut fans) = (Ways::new(surface), vec![0; surface.places.len()], Vec::new());
        let near = |distances: &[f64], step| {
            Some(surface.by_edges(distances, step)).filter(|&far| far < apart).unwrap_or(f64::INFINITY)
        };
        let on_borders = surface.borders.iter().flat_map(|border| border.fans.iter().copied());
        for seed in on_borders.chain(0..surface.places.len()) {
            if ways.distances[seed] == f64::INFINITY {
                ways.spread(surface, [seed], near, |fan, _| {
                    owners[fan] = fans.len() as u32;
                    false
                });
                fans.push(seed);
            }
        }
        let corners = surface.fans.of_corner.as_chunks::<3>().0.iter();
        let triangles = corners.map(|fans| fans.map(|fan| owners[fan as usize]));
        let triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        Self { mesh: Mesh::new(fans.iter().map(|&fan| surface.places[fan].cast()).collect(), triangles), fans }
    }
}
