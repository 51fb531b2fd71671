//! Two sheets pitched over a set of points like tents, one in front and one behind.

use nalgebra::{Point2, Point3};

use super::span;

const CELL_M: f64 = 0.008;
/// Cells grow instead, for a figure that is far too large.
const MOST_CELLS_ALONG_A_SIDE: f64 = 600.0;
/// How steeply a sheet falls away from what holds it up.
const SLOPE: f64 = 0.7;
/// Far enough beyond the points for the two sheets to have met.
const MARGIN_M: f64 = 0.3;

pub(super) struct Tent {
    corner: Point2<f64>,
    cell: f64,
    columns: usize,
    /// For each cell, how far the front sheet is towards +Z, and the back sheet towards -Z.
    reach: Vec<[f64; 2]>,
}

impl Tent {
    pub fn over(points: impl Iterator<Item = Point3<f64>> + Clone) -> Self {
        let points = points.clone().chain(points.take(1).next().is_none().then(Point3::origin));
        let [x, y] = [0, 1].map(|axis| span(points.clone().map(|point| point[axis])));
        let corner = Point2::new(x[0] - MARGIN_M, y[0] - MARGIN_M);
        let size = [x, y].map(|[low, high]| high - low + 2.0 * MARGIN_M);
        let cell = CELL_M.max(size[0].max(size[1]) / MOST_CELLS_ALONG_A_SIDE);
        let [columns, rows] = size.map(|length| (length / cell) as usize + 3);
        let mut tent = Self { corner, cell, columns, reach: vec![[f64::NEG_INFINITY; 2]; columns * rows] };
        for point in points {
            for (index, _) in tent.cells_round(point.xy()) {
                let [front, back] = tent.reach[index];
                tent.reach[index] = [front.max(point.z), back.max(-point.z)];
            }
        }
        for _ in 0..2 {
            tent.sweep();
            tent.reach.reverse();
        }
        tent
    }

    /// The z halfway between the sheets, and how far each is from there.
    pub fn at(&self, point: Point2<f64>) -> (f64, f64) {
        let reach = |sheet: usize| {
            self.cells_round(point).iter().map(|&(cell, weight)| weight * self.reach[cell][sheet]).sum::<f64>()
        };
        let (front, back) = (reach(0), reach(1));
        ((front - back) / 2.0, ((front + back) / 2.0).max(0.0))
    }

    fn cells_round(&self, point: Point2<f64>) -> [(usize, f64); 4] {
        let counts = [self.columns, self.reach.len() / self.columns];
        let [x, y] = [0, 1].map(|axis| ((point - self.corner)[axis] / self.cell).clamp(0.0, counts[axis] as f64 - 2.0));
        let (first, u, v) = (y as usize * self.columns + x as usize, x.fract(), y.fract());
        let above = first + self.columns;
        [(first, (1.0 - u) * (1.0 - v)), (first + 1, u * (1.0 - v)), (above, (1.0 - u) * v), (above + 1, u * v)]
    }

    /// Lets each cell hold up those after it. A second sweep, from the other end, completes the tent.
    fn sweep(&mut self) {
        let (columns, fall) = (self.columns, SLOPE * self.cell);
        for index in 0..self.reach.len() {
            let (has_left, has_right, has_below) =
                (index % columns > 0, index % columns + 1 < columns, index >= columns);
            let diagonal = fall * std::f64::consts::SQRT_2;
            let earlier = [
                (has_left, 1, fall),
                (has_below, columns, fall),
                (has_below && has_left, columns + 1, diagonal),
                (has_below && has_right, columns - 1, diagonal),
            ];
            for (_, back, fall) in earlier.into_iter().filter(|(exists, ..)| *exists) {
                self.reach[index] =
                    [0, 1].map(|sheet| self.reach[index][sheet].max(self.reach[index - back][sheet] - fall));
            }
        }
    }
}
