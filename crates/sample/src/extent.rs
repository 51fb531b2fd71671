//! What is left of a piece, as a grid of depths below its worn edge. Pictures of any pixel size are drawn from it.

use nalgebra::{Point2, Vector2, vector};
use selvedge_geometry::extremes;

use crate::Piece;
use crate::noise::cell_of;
use crate::tearing::STEPS;

pub struct Extent {
    corner: Point2<f64>,
    cell_m: f64,
    size: Vector2<usize>,
    /// In cells, and negative outside. They are true only near the edge.
    depths: Vec<f32>,
}

impl Extent {
    pub fn of(piece: &Piece) -> Self {
        let cell_m = piece.whole.piece_m / STEPS;
        let bounds = extremes(piece.outline.iter().copied()).unwrap_or_default();
        let corner = bounds[0] - Vector2::repeat(3.0 * cell_m);
        let size = ((bounds[1] - corner) / cell_m).map(|cells| cells as usize + 5);
        let mut extent = Self { corner, cell_m, size, depths: Vec::new() };
        extent.wear_edges(piece);
        extent.eat_holes(piece);
        extent
    }

    /// In metres.
    pub fn depth_at(&self, place: &Point2<f64>) -> f64 {
        let at = (place - self.corner) * self.cell_m.recip();
        let ((column, across), (row, up)) = (cell_of(at.x), cell_of(at.y));
        if !(0..self.size.x as i64 - 1).contains(&column) || !(0..self.size.y as i64 - 1).contains(&row) {
            return f64::MIN;
        }
        let first = row as usize * self.size.x + column as usize;
        let along = |at: usize| self.depths[at] + (self.depths[at + 1] - self.depths[at]) * across as f32;
        f64::from(along(first) + (along(first + self.size.x) - along(first)) * up as f32) * self.cell_m
    }

    /// The least and the most that `depth_at` gives between these places.
    pub fn depths_among(&self, places: [Point2<f64>; 4]) -> [f64; 2] {
        let cells = places.map(|place| ((place - self.corner) / self.cell_m).map(|at| cell_of(at).0));
        let [low, high] = cells.iter().fold([cells[0]; 2], |[low, high], cell| [low.inf(cell), high.sup(cell)]);
        // The grid's rim is outside the piece, as all beyond it is.
        let [columns, rows] = [0, 1].map(|axis| {
            let node = |cell: i64| cell.clamp(0, self.size[axis] as i64 - 1) as usize;
            node(low[axis])..node(high[axis] + 1) + 1
        });
        let depths = rows.flat_map(|row| &self.depths[row * self.size.x..][columns.clone()]);
        let range = depths.fold([f32::MAX, f32::MIN], |[least, most], &depth| [least.min(depth), most.max(depth)]);
        range.map(|cells| f64::from(cells) * self.cell_m)
    }

    /// The columns and rows within `reach` cells of a place.
    fn near(&self, place: Vector2<f32>, reach: f32) -> [std::ops::Range<usize>; 2] {
        [0, 1].map(|axis| {
            let cell = |at: f32| (at as usize).min(self.size[axis]);
            cell(place[axis] - reach + 1.0)..cell(place[axis] + reach + 1.0)
        })
    }

    fn wear_edges(&mut self, piece: &Piece) {
        let fray = (piece.ageing.fray_m / self.cell_m) as f32;
        // How deep each node would be if it were within the outline, and how far off if it were outside.
        let mut both = [fray + 1.5, 2.0].map(|most| vec![most; self.size.product()]);
        let mut crossings = vec![Vec::new(); self.size.y];
        for (index, (from, to)) in piece.outline.iter().zip(piece.outline.iter().cycle().skip(1)).enumerate() {
            let [a, b] = [from, to].map(|place| ((place - self.corner) / self.cell_m).cast::<f32>());
            let is_selvedge = piece.is_on_selvedge(from) && piece.is_on_selvedge(to);
            let lost =
                if is_selvedge { -fray } else { (piece.ageing.lost_along(&piece.outline, index) / self.cell_m) as f32 };
            let (step, per_length) = (b - a, (b - a).norm_squared().max(1e-6).recip());
            let [columns, rows] = self.near((a + b) / 2.0, lost + fray + 1.5 + step.norm());
            for row in rows {
                let y = row as f32 - a.y;
                let [depths, gaps] = both.each_mut().map(|all| &mut all[row * self.size.x..][columns.clone()]);
                for ((depth, gap), column) in depths.iter_mut().zip(gaps).zip(columns.start as i32..) {
                    let x = column as f32 - a.x;
                    let share = ((x * step.x + y * step.y) * per_length).clamp(0.0, 1.0);
                    let distance = ((x - share * step.x).powi(2) + (y - share * step.y).powi(2)).sqrt();
                    (*depth, *gap) = (depth.min(distance - lost), gap.min(distance + lost.abs()));
                }
                if (a.y <= row as f32) != (b.y <= row as f32) {
                    crossings[row].push((a.x + step.x * y / step.y) as usize + 1);
                }
            }
        }
        let [depths, gaps] = both;
        self.depths = gaps.into_iter().map(|gap| -gap).collect();
        for (row, mut crossings) in crossings.into_iter().enumerate() {
            crossings.sort_unstable();
            for [from, to] in crossings.as_chunks().0 {
                let within = row * self.size.x + from..row * self.size.x + to;
                self.depths[within.clone()].copy_from_slice(&depths[within]);
            }
        }
    }

    fn eat_holes(&mut self, piece: &Piece) {
        let (mut dice, fray) = (piece.ageing.noise.branch(2).dice(), piece.ageing.fray_m / self.cell_m);
        for _ in 0..piece.ageing.holes {
            let middle =
                (piece.middle.lerp(&dice.pick(&piece.outline), dice.between(0.2, 0.85)) - self.corner) / self.cell_m;
            let radius = (STEPS * dice.scale(0.01, 0.06)).min(0.4 * piece.ageing.most_lost_m / self.cell_m);
            let (noise, [columns, rows]) = (dice.noise(), self.near(middle.cast(), (2.0 * radius + fray + 2.0) as f32));
            for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
                let node = vector![column, row].cast::<f64>();
                let from_rim = (node - middle).norm() - radius * (1.0 + noise.ragged(&node.into(), 1.3 * radius));
                let depth = &mut self.depths[row * self.size.x + column];
                *depth = depth.min(from_rim as f32);
            }
        }
    }
}
