//! A mesh whose edges can be collapsed.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::quadric::Quadric;
use crate::{Mesh, Wedges, Welding, grouped};

/// How much more a move of the outline or of a seam costs than the same move of the surface.
const EDGE_WEIGHT: f64 = 10.0;
/// What a move along the surface costs against one away from it. It keeps triangles even where the surface is flat.
const SLIDE_WEIGHT: f64 = 1e-5;
/// The cosine of the most that one collapse may tilt a triangle.
const LEAST_AGREEMENT: f64 = 0.3;
/// A triangle lower than this share of its length is a sliver.
const SLIVER: f64 = 0.01;
/// How many of a vertex's cheapest edges are tried, so that the hub of a great fan takes no longer than its size.
const TRIES: usize = 8;

pub struct Collapse {
    pub from: u32,
    to: u32,
    pub cost: f64,
}

pub struct Surface {
    /// Allows any collapse at all.
    pub is_forced: bool,
    welding: Welding,
    /// Its triangles are the surface's. During a round, a collapsed one has the same wedge at two corners.
    wedges: Wedges,
    places: Vec<Vector3<f64>>,
    quadrics: Vec<Quadric>,
    /// The corners at each vertex when the round began, as 3 × triangle + corner, from `starts[vertex]` on.
    corners: Vec<u32>,
    starts: Vec<u32>,
}

fn is_whole(&[a, b, c]: &[u32; 3]) -> bool {
    a != b && b != c && c != a
}

impl Surface {
    pub fn of(mesh: &Mesh) -> Self {
        let welding = Welding::of(&mesh.positions);
        let positions: Vec<_> = welding.first_of.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();
        let centre = mesh.bounds().map_or_else(Vector3::zeros, |bounds| bounds.centre().coords - mesh.origin);
        let places = positions.iter().map(|point| point.coords.cast() - centre).collect();
        let triangles = mesh.triangles.iter().map(|corners| corners.map(|vertex| welding.welded_of[vertex as usize]));
        let (corner_uvs, triangle_materials) = (mesh.corner_uvs.clone(), mesh.triangle_materials.clone());
        let mut wedges =
            Wedges::of(&Mesh { corner_uvs, triangle_materials, ..Mesh::new(positions, triangles.collect()) });
        wedges.triangles.retain(|corners| is_whole(&corners.map(|wedge| wedges.vertices[wedge as usize])));
        let mut surface = Self {
            is_forced: false,
            welding,
            wedges,
            places,
            quadrics: Vec::new(),
            corners: Vec::new(),
            starts: Vec::new(),
        };
        surface.begin_round();
        surface.quadrics =
            (0..surface.places.len() as u32).into_par_iter().map(|vertex| surface.quadric(vertex)).collect();
        surface
    }

    pub fn triangle_count(&self) -> usize {
        self.wedges.triangles.len()
    }

    fn begin_round(&mut self) {
        self.wedges.triangles.retain(is_whole);
        let corners = self.wedges.triangles.as_flattened().iter().enumerate().rev();
        let by_vertex = corners.map(|(corner, &wedge)| (self.vertex(wedge) as usize, corner as u32));
        (self.starts, self.corners) = grouped(self.places.len(), by_vertex);
    }

    fn corners_at(&self, vertex: u32) -> &[u32] {
        &self.corners[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// The wedges of the triangles round a vertex, with its own first.
    fn fan(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> + '_ {
        let turned = |&at: &u32| [0, 1, 2].map(|step| self.wedges.triangles[at as usize / 3][(at as usize + step) % 3]);
        self.corners_at(vertex).iter().map(turned).filter(is_whole)
    }

    fn vertex(&self, wedge: u32) -> u32 {
        self.wedges.vertices[wedge as usize]
    }

    fn place(&self, wedge: u32) -> Vector3<f64> {
        self.places[self.vertex(wedge) as usize]
    }

    fn quadric(&self, vertex: u32) -> Quadric {
        let (here, mut sum) = (self.places[vertex as usize], Quadric::default());
        let mut edges = Vec::new();
        for [own, next, last] in self.fan(vertex) {
            let area_normal = (self.place(next) - here).cross(&(self.place(last) - here));
            let normal = area_normal.try_normalize(0.0).unwrap_or_default();
            sum += Quadric::plane(&here, &normal, area_normal.norm());
            edges.extend([((own, next), normal), ((own, last), normal)]);
        }
        sum += Quadric::point(&here, SLIDE_WEIGHT * sum.weight);
        edges.sort_by_key(|edge| edge.0);
        let (mut bend, mut edge_weight) = (Vector3::zeros(), 0.0);
        for run in edges.chunk_by(|a, b| a.0 == b.0) {
            let [((_, other), normal)] = run else { continue };
            let along = self.place(*other) - here;
            let weight = EDGE_WEIGHT * along.norm_squared();
            sum += Quadric::plane(&here, &along.normalize().cross(normal), weight);
            (bend, edge_weight) = (bend + along.normalize() / 2.0, edge_weight + weight);
        }
        // The tip of a slit or a thread could otherwise slide back between its two sides for nothing.
        sum += Quadric::plane(&here, &bend, edge_weight / 2.0);
        sum
    }

    /// For each vertex that can go, the best way.
    pub fn cheapest_collapses(&self) -> Vec<Collapse> {
        let cheapest = |options: &mut Vec<Collapse>, from: u32| {
            options.clear();
            for [_, next, last] in self.fan(from) {
                for to in [next, last].map(|wedge| self.vertex(wedge)) {
                    if options.iter().take(2 * TRIES).all(|option| option.to != to) {
                        let place = &self.places[to as usize];
                        let cost = self.quadrics[from as usize].at(place) + self.quadrics[to as usize].at(place);
                        options.push(Collapse { from, to, cost });
                    }
                }
            }
            options.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
            options.drain(..).take(TRIES).find(|option| self.heirs(option).is_some())
        };
        (0..self.places.len() as u32).into_par_iter().map_init(Vec::new, cheapest).flatten_iter().collect()
    }

    /// The wedges at the far end that take over from those of the vertex that goes. `None` if it may not go.
    fn heirs(&self, &Collapse { from, to, .. }: &Collapse) -> Option<Heirs> {
        let far_end = |corners: &[u32; 3]| corners[1..].iter().copied().find(|&wedge| self.vertex(wedge) == to);
        let mut pairs = self.fan(from).filter_map(|corners| Some((corners[0], far_end(&corners)?)));
        let first = pairs.next()?;
        let heirs = Heirs([first, pairs.last().unwrap_or(first)]);
        let survives = |corners: [u32; 3]| {
            let [here, next, last] = corners.map(|wedge| self.place(wedge));
            let there = self.places[to as usize];
            let (before, after) = ((next - here).cross(&(last - here)), (next - there).cross(&(last - there)));
            let least = (SLIVER * (next - there).norm_squared().max((last - there).norm_squared())).min(before.norm());
            heirs.of(corners[0]).is_some()
                && before.dot(&after) >= LEAST_AGREEMENT * before.norm() * after.norm().max(least)
        };
        let [(a, heir_of_a), (b, heir_of_b)] = heirs.0;
        let is_sound = || {
            (a != b || heir_of_a == heir_of_b) && self.fan(from).filter(|each| far_end(each).is_none()).all(survives)
        };
        (self.is_forced || is_sound()).then_some(heirs)
    }

    /// Makes those that earlier ones leave possible, until the target is met. Returns the largest deviation.
    pub fn collapse(&mut self, collapses: &[Collapse], target: usize) -> f64 {
        // A vertex that has taken over another's triangles has more than the round's lists know of.
        let mut has_grown = vec![false; self.places.len()];
        let (mut left, mut deviation) = (self.triangle_count(), 0.0_f64);
        for collapse in collapses {
            let (from, to) = (collapse.from as usize, collapse.to as usize);
            let Some(heirs) = (left > target && !has_grown[from]).then(|| self.heirs(collapse)).flatten() else {
                continue;
            };
            for index in self.starts[from]..self.starts[from + 1] {
                let corner = self.corners[index as usize] as usize;
                let mut triangle = self.wedges.triangles[corner / 3];
                if is_whole(&triangle) {
                    let far_end = triangle.into_iter().find(|&wedge| self.vertex(wedge) == collapse.to);
                    left -= usize::from(far_end.is_some());
                    triangle[corner % 3] = far_end.or(heirs.of(triangle[corner % 3])).unwrap_or(heirs.0[0].1);
                    self.wedges.triangles[corner / 3] = triangle;
                }
            }
            has_grown[to] = true;
            let inherited = self.quadrics[from];
            self.quadrics[to] += inherited;
            deviation = deviation.max((collapse.cost / self.quadrics[to].weight).sqrt());
        }
        self.begin_round();
        deviation
    }

    pub fn into_mesh(self, original: &Mesh) -> Mesh {
        let mut mesh = Mesh { origin: original.origin, ..Mesh::default() };
        let mut new_index = vec![0; self.places.len()];
        for vertex in (0..self.places.len()).filter(|&vertex| !self.corners_at(vertex as u32).is_empty()) {
            new_index[vertex] = mesh.positions.len() as u32;
            let source = self.welding.first_of[vertex] as usize;
            mesh.positions.push(original.positions[source]);
            mesh.colours.extend(original.colours.get(source));
        }
        for corners in &self.wedges.triangles {
            mesh.triangles.push(corners.map(|wedge| new_index[self.vertex(wedge) as usize]));
            if !original.corner_uvs.is_empty() {
                mesh.corner_uvs.push(corners.map(|wedge| self.wedges.uvs[wedge as usize]));
            }
            if !original.triangle_materials.is_empty() {
                mesh.triangle_materials.push(self.wedges.materials[corners[0] as usize]);
            }
        }
        mesh
    }
}

/// A wedge and its heir, on each side of an edge.
struct Heirs([(u32, u32); 2]);

impl Heirs {
    fn of(&self, wedge: u32) -> Option<u32> {
        self.0.iter().find(|pair| pair.0 == wedge).map(|pair| pair.1)
    }
}
