//! The relief that flattening takes away: creases and ridges, without the broad curve of the whole piece.

use nalgebra::{Matrix3x2, Point2, Point3};
use selvedge_geometry::Mesh;
use selvedge_imaging::render::{View, cover_triangle};

/// The surface's broad shape is found on a grid of so many cells across a piece, blurred over so many to each side.
const CELLS_A_PIECE: f64 = 64.0;
const BLUR: usize = 6;
const MOST_CELLS_A_SIDE: f64 = 1024.0;

/// For each pixel of a view, row by row, how far the scanned surface stood above its smoothed self, towards the viewer
/// and in pixels. It is 0 off the cloth. `shaped` has the vertices of `flat`, as they were scanned.
pub fn heights(flat: &Mesh, shaped: &Mesh, view: &View) -> Vec<f32> {
    let (width, height) = (view.width as usize, view.height as usize);
    let mut heights = vec![0.0; width * height];
    if flat.positions.len() != shaped.positions.len() || heights.is_empty() {
        return heights;
    }
    let pixels: Vec<_> = flat.points().map(|point| view.project(&point).xy()).collect();
    let places: Vec<Point3<f32>> =
        shaped.points().map(|point| ((point - shaped.point(0)) * view.pixels_per_unit).cast().into()).collect();
    let cell =
        (flat.area().sqrt() * view.pixels_per_unit / CELLS_A_PIECE).max(width.max(height) as f64 / MOST_CELLS_A_SIDE);
    let broad = Broad::new(&flat.triangles, &pixels, &places, cell as f32, [width, height]);
    let lifts: Vec<_> = pixels.iter().zip(&places).map(|(pixel, place)| broad.lift(pixel, place)).collect();
    for corners in flat.triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
        cover_triangle(corners.map(|vertex| pixels[vertex]), 0..width, 0..height, |x, y, shares| {
            heights[y * width + x] = corners.iter().zip(shares).map(|(&vertex, share)| lifts[vertex] * share).sum();
        });
    }
    heights
}

/// Each cell holds the sums of the places and the normals round it, and how many there were.
struct Broad {
    cells: Vec<(Matrix3x2<f32>, f32)>,
    columns: usize,
    cell: f32,
}

impl Broad {
    fn new(
        triangles: &[[u32; 3]],
        pixels: &[Point2<f32>],
        places: &[Point3<f32>],
        cell: f32,
        size: [usize; 2],
    ) -> Self {
        let [columns, rows] = size.map(|side| (side as f32 / cell) as usize + 2);
        let mut cells = vec![(Matrix3x2::zeros(), 0.0); columns * rows];
        for corners in triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
            let ([a, b, c], seen) =
                (corners.map(|vertex| places[vertex].coords), corners.map(|vertex| pixels[vertex] / cell));
            // Rows run down, so a triangle that faces the viewer has a negative area.
            let facing = -(seen[1] - seen[0]).perp(&(seen[2] - seen[0])).signum();
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default() * facing;
            cover_triangle(seen, 0..columns, 0..rows, |x, y, [p, q, r]| {
                cells[y * columns + x] = (Matrix3x2::from_columns(&[a * p + b * q + c * r, normal]), 1.0);
            });
        }
        for (stride, length) in [(1, columns), (columns, rows)].repeat(2) {
            let around = |at: usize| {
                let along = at / stride % length;
                let near = (along.saturating_sub(BLUR)..length.min(along + BLUR + 1))
                    .map(|other| cells[at + other * stride - along * stride]);
                near.fold((Matrix3x2::zeros(), 0.0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1))
            };
            cells = (0..cells.len()).map(around).collect();
        }
        Self { cells, columns, cell }
    }

    fn lift(&self, pixel: &Point2<f32>, place: &Point3<f32>) -> f32 {
        let at = pixel.map(|part| (part / self.cell).max(0.0));
        let (mut sums, mut count) = (Matrix3x2::zeros(), 0.0);
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let share = (1.0 - right as f32 - at.x.fract()).abs() * (1.0 - down as f32 - at.y.fract()).abs();
            let index = (at.y as u32 as usize + down) * self.columns + at.x as u32 as usize + right;
            if let Some(cell) = self.cells.get(index) {
                (sums, count) = (sums + cell.0 * share, count + cell.1 * share);
            }
        }
        sums.column(1).try_normalize(0.0).map_or(0.0, |normal| (place.coords - sums.column(0) / count).dot(&normal))
    }
}
