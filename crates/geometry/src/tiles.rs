//! A cloud as something that can be lit: a small tile at each point, lying in the surface.

use nalgebra::{Matrix3, Point3, Vector3};
use rayon::prelude::*;

use crate::{Mesh, PointTree, median};

/// Enough to fit a plane through scanner noise.
const NEIGHBOURS: usize = 9;
/// A tile's radius, over the distance to the farthest neighbour, at which tiles just close up.
const COVER: f32 = 0.85;

impl Mesh {
    /// One triangle for each of at most `most` of the vertices, with their colours.
    pub fn tiles(&self, most: usize) -> Mesh {
        // Steps of the golden ratio spread the choice evenly, whatever rhythm the scanner's rows have.
        let share = most as f64 / self.positions.len() as f64;
        let chosen: Vec<_> =
            (0..self.positions.len()).filter(|&at| (at as f64 * 0.618_033_988_749_895).fract() < share).collect();
        let points: Vec<_> = chosen.iter().map(|&at| self.positions[at]).collect();
        let Some(tree) = PointTree::new(&points) else { return Mesh::default() };
        let fitted: Vec<_> = points.par_iter().map(|point| fit(point, &points, &tree)).collect();
        let mut radii: Vec<_> = fitted.iter().map(|(_, radius)| *radius).collect();
        // A stray point must not become a sail.
        let widest = 2.0 * median(&mut radii);
        let corners = |(point, (axes, radius)): (&Point3<f32>, &([Vector3<f32>; 2], f32))| {
            [[1.0, 0.0], [-0.5, 0.866], [-0.5, -0.866]]
                .map(|[u, v]| point + (axes[0] * u + axes[1] * v) * radius.min(widest))
        };
        Mesh {
            origin: self.origin,
            positions: points.iter().zip(&fitted).flat_map(corners).collect(),
            triangles: (0..points.len() as u32).map(|tile| [0, 1, 2].map(|corner| 3 * tile + corner)).collect(),
            colours: chosen.iter().filter_map(|&at| self.colours.get(at)).flat_map(|&colour| [colour; 3]).collect(),
            ..Mesh::default()
        }
    }
}

/// Two directions in the surface at a point, and the radius of its tile.
fn fit(point: &Point3<f32>, points: &[Point3<f32>], tree: &PointTree) -> ([Vector3<f32>; 2], f32) {
    let near = tree.nearest_few(point, NEIGHBOURS);
    let reach = near.last().map_or(0.0, |farthest| farthest.distance_squared.sqrt()).max(f32::MIN_POSITIVE);
    let offsets = || near.iter().map(|neighbour| (points[neighbour.index as usize] - point) / reach);
    let mean = offsets().sum::<Vector3<f32>>() / near.len() as f32;
    let spread =
        offsets().map(|offset| (offset - mean) * (offset - mean).transpose()).sum::<Matrix3<f32>>().symmetric_eigen();
    let across = spread.eigenvalues.imin();
    ([1, 2].map(|step| spread.eigenvectors.column((across + step) % 3).into_owned()), COVER * reach)
}

#[cfg(test)]
mod tests {
    use crate::{Mesh, shapes};

    #[test]
    fn tiles_lie_in_the_surface_and_keep_to_their_number() {
        let tiles = Mesh::new(shapes::sphere(0.001, 60).positions, vec![]).tiles(3000);
        assert!(tiles.triangles.len().abs_diff(3000) < 5);
        let lean = |tile: usize| {
            tiles.area_normal(tile).normalize().dot(&tiles.corners(tile)[0].coords.cast().normalize()).abs()
        };
        assert!((0..tiles.triangles.len()).filter(|&tile| lean(tile) < 0.95).count() < 60);
    }
}
