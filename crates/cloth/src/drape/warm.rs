//! Starts a changed pattern from the last drape of it, by laying each new piece over the old one.

use nalgebra::{Point2, Point3, Vector2};
use selvedge_geometry::PointTree;
use selvedge_pattern::{BodyPlace, Pattern, PatternMesh, Piece, Pin, Place, Seam};

use crate::lanes::Vector;
use crate::{Drape, DrapedPiece};

/// A piece that has grown or shrunk by more than this share, either way, is put on afresh.
const MOST_CHANGE: f64 = 0.25;
/// The move that takes the outline on to the old one is spread this many times into the piece.
const SMOOTHINGS: usize = 40;
/// How far towards the middle of its triangles a vertex is looked up, so that a slit's lips keep their sides.
const INSET: f64 = 0.3;
const PARTS_OF_A_PIECE: f64 = 12.0;

/// FNV-1a of everything that says how the garment is put on.
pub fn digest_of_arrangement(pattern: &Pattern) -> u32 {
    // A point on a piece counts by where it roughly is in the piece's box, since it moves with the piece's dimensions.
    let roughly = |piece: &Piece, point: Point2<f64>| {
        let [low, high] = piece.bounds();
        (point - low).component_div(&(high - low)).map(|share| (share * PARTS_OF_A_PIECE).round() as i32)
    };
    let placed = |piece: &Piece| match piece.place {
        Place::Body(place) => {
            (Place::Body(BodyPlace { anchor: None, ..place }), place.anchor.map(|at| roughly(piece, at)))
        }
        other => (other, None),
    };
    let pieces: Vec<_> = pattern.pieces.iter().map(|piece| (piece.id, piece.layer, placed(piece))).collect();
    let seams: Vec<_> = pattern.seams.iter().flat_map(Seam::stretches).map(|s| (s.edge, s.from < s.to)).collect();
    let spots = pattern.pins.iter().flat_map(Pin::spots);
    let pins: Vec<_> =
        spots.map(|spot| pattern.piece(spot.piece).map(|piece| (piece.id, roughly(piece, spot.point)))).collect();
    let text = format!("{pieces:?}{seams:?}{pins:?}");
    text.bytes().fold(0x811c_9dc5, |digest, byte| (digest ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A position for each of `mesh`'s vertices. `None` if it is too unlike the earlier one.
pub fn carried_over(mesh: &PatternMesh, earlier: &Drape) -> Option<Vec<Vector>> {
    if earlier.positions.len() != earlier.flat.len() || earlier.positions.iter().any(|at| !at.coords.sum().is_finite())
    {
        return None;
    }
    if mesh.flat == earlier.flat && mesh.triangles == earlier.triangles {
        return Some(earlier.positions.iter().map(|position| position.coords).collect());
    }
    let mut positions = Vec::with_capacity(mesh.flat.len());
    for piece in &mesh.pieces {
        let DrapedPiece { vertices, triangles, .. } = earlier.pieces.iter().find(|old| old.id == piece.id)?;
        let old =
            Flat::new(earlier.flat.get(vertices.clone())?, earlier.triangles.get(triangles.clone())?, vertices.start)?;
        let new = Flat::new(
            &mesh.flat[piece.vertices.clone()],
            &mesh.triangles[piece.triangles.clone()],
            piece.vertices.start,
        )?;
        positions.extend(old.lifted(&new.laid_over(&old)?, &earlier.positions[vertices.clone()])?);
    }
    Some(positions)
}

/// One piece's mesh, numbered from nought.
struct Flat {
    points: Vec<Point2<f64>>,
    triangles: Vec<[usize; 3]>,
}

impl Flat {
    fn new(points: &[Point2<f64>], triangles: &[[u32; 3]], first: usize) -> Option<Self> {
        let triangles: Vec<_> =
            triangles.iter().map(|corners| corners.map(|c| (c as usize).wrapping_sub(first))).collect();
        let sound = !triangles.is_empty() && triangles.as_flattened().iter().all(|&corner| corner < points.len());
        sound.then(|| Self { points: points.to_vec(), triangles })
    }

    fn bounds(&self) -> (Point2<f64>, Vector2<f64>) {
        let first = (self.points[0], self.points[0]);
        let (low, high) = self.points.iter().fold(first, |(low, high), point| (low.inf(point), high.sup(point)));
        (low, high - low)
    }

    fn sides(&self) -> impl Iterator<Item = (usize, usize)> {
        self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
    }

    /// The sides with cloth only on their left.
    fn rim(&self) -> Vec<(usize, usize)> {
        let mut sides: Vec<_> = self.sides().collect();
        sides.sort_unstable();
        self.sides().filter(|&(a, b)| sides.binary_search(&(b, a)).is_err()).collect()
    }

    /// For each vertex, the mean of `values` over its neighbours.
    fn around(&self, values: &[Vector2<f64>]) -> Vec<Vector2<f64>> {
        let mut sums = vec![(Vector2::zeros(), 0.0); values.len()];
        for (at, from) in self.sides().flat_map(|(a, b)| [(a, b), (b, a)]) {
            sums[at] = (sums[at].0 + values[from], sums[at].1 + 1.0);
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }

    /// This piece, stretched to the other's box and then eased on to its outline.
    fn laid_over(mut self, old: &Self) -> Option<Self> {
        let ((low, size), (old_low, old_size)) = (self.bounds(), old.bounds());
        let scale = old_size.component_div(&size);
        if !scale.iter().all(|scale| (scale - 1.0).abs() <= MOST_CHANGE) {
            return None;
        }
        self.points.iter_mut().for_each(|point| *point = old_low + (*point - low).component_mul(&scale));
        let old_rim: Vec<_> =
            old.rim().into_iter().map(|(a, b)| (old.points[a], old.points[b] - old.points[a])).collect();
        let onto_rim = |(vertex, next): (usize, usize)| {
            let (point, way) = (self.points[vertex], self.points[next] - self.points[vertex]);
            let moves = old_rim.iter().filter(|(_, along)| along.dot(&way) > 0.0).map(|(start, along)| {
                start + along * ((point - start).dot(along) / along.norm_squared()).clamp(0.0, 1.0) - point
            });
            Some((vertex, moves.min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))?))
        };
        let on_rim = self.rim().into_iter().map(onto_rim).collect::<Option<Vec<_>>>()?;
        let mut moves = vec![Vector2::zeros(); self.points.len()];
        for _ in 0..SMOOTHINGS {
            moves = self.around(&moves);
            on_rim.iter().for_each(|&(vertex, shift)| moves[vertex] = shift);
        }
        self.points.iter_mut().zip(moves).for_each(|(point, shift)| *point += shift);
        Some(self)
    }

    /// Where each of `new`'s points is, when this piece's vertices are at `positions`.
    fn lifted(&self, new: &Self, positions: &[Point3<f32>]) -> Option<Vec<Vector>> {
        let in_space = |at: Vector2<f64>| Point3::new(at.x as f32, at.y as f32, 0.0);
        let centre = |corners: &[usize; 3]| corners.iter().map(|&c| self.points[c].coords).sum::<Vector2<f64>>() / 3.0;
        let tree = PointTree::new(&self.triangles.iter().map(|corners| in_space(centre(corners))).collect::<Vec<_>>())?;
        let points: Vec<_> = new.points.iter().map(|point| point.coords).collect();
        let lift = |(&point, around): (&Vector2<f64>, Vector2<f64>)| {
            let inset = point.lerp(&around, INSET);
            let near =
                tree.nearest_few(&in_space(inset), 8).into_iter().map(|found| self.triangles[found.index as usize]);
            let depth = |corners: &[usize; 3]| self.weights(corners, inset).into_iter().fold(f64::MAX, f64::min);
            let corners = near.max_by(|a, b| depth(a).total_cmp(&depth(b)))?;
            let weighted = corners.into_iter().zip(self.weights(&corners, point));
            Some(weighted.map(|(corner, weight)| positions[corner].coords * weight as f32).sum())
        };
        points.iter().zip(new.around(&points)).map(lift).collect()
    }

    fn weights(&self, corners: &[usize; 3], point: Vector2<f64>) -> [f64; 3] {
        let [a, b, c] = corners.map(|corner| self.points[corner].coords - point);
        let areas = [b.perp(&c), c.perp(&a), a.perp(&b)];
        areas.map(|area| area / areas.iter().sum::<f64>())
    }
}
