//! Spreads what is known along some pieces' seams over the rest of them, as a soap film spans a wire.

use nalgebra::{Matrix2, SMatrix, SVector, Vector2};
use selvedge_pattern::{MeshedPiece, PatternMesh};

const OVER_RELAXATION: f64 = 1.85;
const SETTLED_M: f64 = 1e-5;
const MOST_SWEEPS: usize = 2000;

/// A position, then a level, then the way that the neighbouring cloth runs on.
pub(super) type Spread = SVector<f64, 7>;

pub(super) struct Film<'a> {
    pub mesh: &'a PatternMesh,
    pub pieces: &'a [&'a MeshedPiece],
    /// For each vertex of the mesh, those that it shares an edge with.
    pub neighbours: &'a [Vec<usize>],
    /// For each vertex, those that it is sewn to within the film.
    pub twins: Vec<Vec<usize>>,
    /// For each vertex on the wire, its value.
    pub held: Vec<Option<Spread>>,
}

impl Film<'_> {
    pub fn vertices(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.pieces.iter().flat_map(|piece| piece.vertices.clone())
    }

    fn free(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.vertices().filter(|&vertex| self.held[vertex].is_none())
    }

    fn wire(&self, piece: &MeshedPiece) -> Vec<(usize, Spread)> {
        piece.vertices.clone().filter_map(|vertex| Some((vertex, self.held[vertex]?))).collect()
    }

    /// Each free value is the mean of those around it.
    pub fn values(&self) -> Vec<Spread> {
        let on_wire = self.held.iter().flatten();
        let mean = on_wire.clone().sum::<Spread>() / on_wire.count() as f64;
        let mut values: Vec<_> = self.held.iter().map(|held| held.unwrap_or(mean)).collect();
        let slants = self.slants();
        for _ in 0..MOST_SWEEPS {
            let mut furthest = 0.0_f64;
            for vertex in self.free() {
                let (mut sum, mut count) = (Spread::zeros(), 0);
                for &twin in self.twins[vertex].iter().chain([&vertex]) {
                    sum += slants[twin] + self.neighbours[twin].iter().map(|&near| values[near]).sum::<Spread>();
                    count += self.neighbours[twin].len();
                }
                let change = sum / count as f64 - values[vertex];
                values[vertex] += OVER_RELAXATION * change;
                furthest = furthest.max(change.xyz().amax());
            }
            if furthest < SETTLED_M {
                break;
            }
        }
        values
    }

    /// How far each vertex is from its neighbours, summed, if its piece slants as its seams do. That is nothing within
    /// the cloth, and at a hem it is what keeps the hem from shrinking back.
    fn slants(&self) -> Vec<Spread> {
        let (flat, mut slants) = (&self.mesh.flat, vec![Spread::zeros(); self.held.len()]);
        for piece in self.pieces {
            let wire = self.wire(piece);
            let middle = wire.iter().map(|(vertex, _)| flat[*vertex].coords).sum::<Vector2<f64>>() / wire.len() as f64;
            let (mut scatter, mut trend) = (Matrix2::zeros(), SMatrix::<f64, 7, 2>::zeros());
            for (vertex, value) in wire {
                let offset = flat[vertex].coords - middle;
                scatter += offset * offset.transpose();
                trend += value * offset.transpose();
            }
            // A straight seam says nothing of the slant across it.
            let Some(inverse) = (scatter + Matrix2::identity() * 1e-3 * scatter.trace()).try_inverse() else {
                continue;
            };
            piece.vertices.clone().for_each(|vertex| slants[vertex] = -trend * inverse * self.inwards(vertex));
        }
        slants
    }

    /// The sum of the ways from a vertex to its neighbours, on the flat.
    fn inwards(&self, vertex: usize) -> Vector2<f64> {
        self.neighbours[vertex].iter().map(|&near| self.mesh.flat[near] - self.mesh.flat[vertex]).sum()
    }

    /// How far each vertex is from the wire, through the cloth.
    pub fn distances(&self) -> Vec<f64> {
        let flat = &self.mesh.flat;
        let mut distances: Vec<_> = self.held.iter().map(|held| held.map_or(f64::INFINITY, |_| 0.0)).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for vertex in self.free().chain(self.free().rev()) {
                let by_cloth =
                    self.neighbours[vertex].iter().map(|&near| distances[near] + (flat[near] - flat[vertex]).norm());
                let by_seam = self.twins[vertex].iter().map(|&twin| distances[twin]);
                let shortest = by_cloth.chain(by_seam).fold(distances[vertex], f64::min);
                has_changed |= shortest < std::mem::replace(&mut distances[vertex], shortest);
            }
        }
        distances
    }

    /// 1 where the wire lies all on one side of a piece, and 0 where it lies on opposite sides.
    pub fn one_sidedness(&self, piece: &MeshedPiece) -> f64 {
        let wire = self.wire(piece);
        let facing: Vector2<f64> = wire.iter().map(|(vertex, _)| self.inwards(*vertex).normalize()).sum();
        if wire.is_empty() { 1.0 } else { facing.norm() / wire.len() as f64 }
    }

    /// Gives each vertex the value of the nearest place on its piece's wire, and its exact distance from there.
    pub fn square_off(&self, values: &mut [Spread], distances: &mut [f64]) {
        let flat = &self.mesh.flat;
        for piece in self.pieces {
            let onward = |(a, _): (usize, Spread)| self.neighbours[a].iter().map(move |&b| (a, b));
            let steps: Vec<_> = self
                .wire(piece)
                .into_iter()
                .flat_map(onward)
                .filter(|&(a, b)| a < b && self.held[b].is_some())
                .collect();
            for vertex in piece.vertices.clone().filter(|&vertex| self.held[vertex].is_none()) {
                let feet = steps.iter().map(|&(a, b)| {
                    let step = flat[b] - flat[a];
                    let along = ((flat[vertex] - flat[a]).dot(&step) / step.norm_squared()).clamp(0.0, 1.0);
                    ((flat[a] + along * step - flat[vertex]).norm(), a, b, along)
                });
                if let Some((distance, a, b, along)) = feet.min_by(|one, other| one.0.total_cmp(&other.0)) {
                    (distances[vertex], values[vertex]) = (distance, values[a].lerp(&values[b], along));
                }
            }
        }
    }

    /// The film's area over that of the flat pieces.
    pub fn area_share(&self, values: &[Spread]) -> f64 {
        let (mut spanned, mut whole) = (0.0, 0.0);
        for corners in self.pieces.iter().flat_map(|piece| &self.mesh.triangles[piece.triangles.clone()]) {
            let [a, b, c] = corners.map(|corner| values[corner as usize].xyz());
            let [p, q, r] = corners.map(|corner| self.mesh.flat[corner as usize]);
            spanned += (b - a).cross(&(c - a)).norm();
            whole += (q - p).perp(&(r - p));
        }
        spanned / whole
    }
}
