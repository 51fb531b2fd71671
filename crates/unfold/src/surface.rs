//! A patch as a net of places, and the ways over it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use nalgebra::Point3;
use selvedge_geometry::Mesh;

use crate::fans::Fans;
use crate::patch::{NONE, Patch, next, previous};

pub struct Border {
    pub length: f64,
    /// In order round it.
    pub fans: Vec<usize>,
}

pub struct Surface {
    pub fans: Fans,
    /// For each fan, relative to the mesh's origin.
    pub places: Vec<Point3<f64>>,
    pub is_on_border: Vec<bool>,
    /// The longest first.
    pub borders: Vec<Border>,
    /// The root of the area, which every tolerance is a share of.
    pub size: f64,
    /// About the length of an edge.
    pub spacing: f64,
}

/// Along one edge, in either direction.
#[derive(Clone, Copy)]
pub struct Step {
    pub edge: usize,
    pub from: usize,
    pub to: usize,
}

impl Surface {
    pub fn new(mesh: &Mesh, patch: &Patch) -> Self {
        let fans = Fans::of(patch);
        let first_corners = (0..fans.count()).filter_map(|fan| fans.corners(fan).next());
        let places = first_corners.map(|corner| patch.place(mesh, corner)).collect();
        let measured = |edges: Vec<usize>| Border {
            length: edges.iter().map(|&edge| patch.edge_length(mesh, edge)).sum(),
            fans: edges.iter().map(|&edge| fans.of_corner[edge] as usize).collect(),
        };
        let mut borders: Vec<_> = patch.borders().into_iter().map(measured).collect();
        borders.sort_by(|a, b| b.length.total_cmp(&a.length));
        let mut is_on_border = vec![false; fans.count()];
        borders.iter().flat_map(|border| &border.fans).for_each(|&fan| is_on_border[fan] = true);
        let area = patch.triangles.iter().map(|&at| mesh.area_normal(at as usize).norm()).sum::<f64>() / 2.0;
        let spacing = (2.0 * area / patch.triangles.len().max(1) as f64).sqrt();
        Self { fans, places, is_on_border, borders, size: area.sqrt(), spacing }
    }

    pub fn fan(&self, corner: usize) -> usize {
        self.fans.of_corner[corner] as usize
    }

    pub fn distance(&self, from: usize, to: usize) -> f64 {
        (self.places[to] - self.places[from]).norm()
    }

    /// An edge between two triangles is met once in each.
    pub fn steps(&self, from: usize) -> impl Iterator<Item = Step> + '_ {
        let ends = self.fans.corners(from).flat_map(|at| [(at, next(at)), (previous(at), previous(at))]);
        ends.map(move |(edge, corner)| Step { edge, from, to: self.fan(corner) })
    }

    /// The distance at a step's end, keeping to edges.
    pub fn by_edges(&self, distances: &[f64], step: Step) -> f64 {
        distances[step.from] + self.distance(step.from, step.to)
    }

    /// The distance at a step's end, straight across its triangle from where the front seems to have started
    /// (Novotni and Klein, 2002). On flat cloth that is exact, whichever way the edges run.
    pub fn across_triangles(&self, distances: &[f64], step: Step) -> f64 {
        let (third, by_edge) = (self.fan(previous(step.edge)), self.by_edges(distances, step));
        let (near, far) = (distances[step.from], distances[third]);
        if far > near || distances[step.to] <= near {
            return by_edge;
        }
        let [base, side] = [third, step.to].map(|fan| self.places[fan] - self.places[step.from]);
        let length = base.norm();
        let (x, y) = (side.dot(&base) / length, side.cross(&base).norm() / length);
        let source_x = (near * near - far * far + length * length) / (2.0 * length);
        let source_y = (near * near - source_x * source_x).sqrt();
        let crossing = source_x + (x - source_x) * source_y / (source_y + y);
        let straight = ((x - source_x).powi(2) + (y + source_y).powi(2)).sqrt();
        if (0.0..=length).contains(&crossing) { straight.max(near).min(by_edge) } else { by_edge }
    }
}

/// The shortest ways from some fans to the others. Searching again costs only as much as the search reaches.
pub struct Ways {
    pub distances: Vec<f64>,
    /// For each fan, the edge by which its way arrives and the fan that it comes from.
    arrivals: Vec<(u32, u32)>,
    reached: Vec<u32>,
}

impl Ways {
    pub fn new(surface: &Surface) -> Self {
        let count = surface.places.len();
        Self { distances: vec![f64::INFINITY; count], arrivals: vec![(NONE, NONE); count], reached: Vec::new() }
    }

    pub fn cleared(&mut self) -> &mut Self {
        self.reached.drain(..).for_each(|fan| self.distances[fan as usize] = f64::INFINITY);
        self
    }

    /// Dijkstra's method, until it settles a fan for which `is_last` holds. `offer` gives the distance at a step's end.
    pub fn spread(
        &mut self,
        surface: &Surface,
        starts: impl IntoIterator<Item = usize>,
        offer: impl Fn(&[f64], Step) -> f64,
        mut is_last: impl FnMut(usize, f64) -> bool,
    ) -> Option<usize> {
        // Distances are not negative, so their bits sort as they do.
        let mut queue: BinaryHeap<_> = starts.into_iter().map(|fan| Reverse((0, fan))).collect();
        queue.iter().for_each(|&Reverse((_, fan))| self.reach(fan, 0.0, (NONE, NONE)));
        while let Some(Reverse((bits, fan))) = queue.pop() {
            if f64::from_bits(bits) > self.distances[fan] {
                continue;
            } else if is_last(fan, self.distances[fan]) {
                return Some(fan);
            }
            for step in surface.steps(fan) {
                if self.distances[step.to] <= self.distances[fan] {
                    continue;
                }
                let distance = offer(&self.distances, step);
                if distance < self.distances[step.to] {
                    self.reach(step.to, distance, (step.edge as u32, fan as u32));
                    queue.push(Reverse((distance.to_bits(), step.to)));
                }
            }
        }
        None
    }

    fn reach(&mut self, fan: usize, distance: f64, arrival: (u32, u32)) {
        if std::mem::replace(&mut self.distances[fan], distance) == f64::INFINITY {
            self.reached.push(fan as u32);
        }
        self.arrivals[fan] = arrival;
    }

    /// The steps of the way to a fan, from the last to the first. There are none if it was not reached.
    pub fn back_from(&self, fan: usize) -> impl Iterator<Item = Step> + '_ {
        let step_to = |to: usize| {
            let (edge, from) = self.arrivals[to];
            (edge != NONE && self.distances[to].is_finite()).then_some(Step {
                edge: edge as usize,
                from: from as usize,
                to,
            })
        };
        std::iter::successors(step_to(fan), move |step| step_to(step.from))
    }

    /// The fans on the way to one, from the start.
    pub fn course_to(&self, fan: usize) -> Vec<usize> {
        let mut course: Vec<_> = std::iter::once(fan).chain(self.back_from(fan).map(|step| step.from)).collect();
        course.reverse();
        course
    }
}
