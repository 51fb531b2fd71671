//! Draws the pointer to corners, middles, edges, what is level or upright with them, and a grid.

use nalgebra::{Point2, Rotation2, Vector2};

use crate::sheet::{LaidEdge, Sheet};
use crate::wording;

/// A typed length is laid off at a multiple of this angle, if the pointer is within the second of one.
const ANGLE_STEP_DEG: f64 = 15.0;
const ANGLE_REACH_DEG: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Snapping {
    /// How far the pointer is drawn.
    pub reach_m: f64,
    pub is_on: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snapped {
    pub point: Point2<f64>,
    /// The points that it is level or upright with.
    pub guides: Vec<Point2<f64>>,
    pub is_on_edge: bool,
}

impl Snapped {
    pub fn at(point: Point2<f64>, is_on_edge: bool) -> Self {
        Self { point, guides: Vec::new(), is_on_edge }
    }
}

/// What has been typed while drawing, in metres: "42,5" is one length in centimetres, and "60 x 120" two.
pub fn typed_lengths(text: &str) -> Option<Vec<f64>> {
    let length = |part: &str| part.trim().replace(',', ".").parse().ok().filter(|cm: &f64| cm.is_finite() && *cm > 0.0);
    text.split(['x', 'X', '×', '*']).map(|part| length(part).map(|cm| cm / 100.0)).collect()
}

impl Snapping {
    /// The grid is finer the closer one looks.
    pub fn grid_m(self) -> f64 {
        wording::round_length(self.reach_m / 2.0).max(0.001)
    }

    pub fn rounded(self, length: f64) -> f64 {
        if self.is_on { (length / self.grid_m()).round() * self.grid_m() } else { length }
    }

    /// For the next point of a line, of which `drawn` has been drawn.
    pub fn drawn(self, sheet: &Sheet, drawn: &[Point2<f64>], place: Point2<f64>) -> Snapped {
        self.snap(sheet, drawn, place, Some(&|_| true))
    }

    /// For a corner that was at `from`. Only the end of a slit is drawn on to other edges.
    pub(super) fn moved(self, sheet: &Sheet, from: Point2<f64>, place: Point2<f64>, is_slit: bool) -> Snapped {
        let is_other = |edge: &LaidEdge| [0.0, 1.0].iter().all(|&end| (edge.track.at(end) - from).norm() > 1e-6);
        self.snap(sheet, &[from], place, is_slit.then_some(&is_other))
    }

    /// For what is moved as a whole: by whole steps of the grid, and level or upright if it nearly is.
    pub(super) fn shifted(self, from: Point2<f64>, by: Vector2<f64>) -> Snapped {
        let slight = if self.is_on { self.reach_m.min(by.amax() / 2.0) } else { 0.0 };
        Snapped::at(from + by.map(|step| if step.abs() < slight { 0.0 } else { self.rounded(step) }), false)
    }

    /// The point that is `length_m` from `from`, towards the pointer.
    pub fn laid_off(self, from: Point2<f64>, towards: Point2<f64>, length_m: f64) -> Point2<f64> {
        let angle = (towards.y - from.y).atan2(towards.x - from.x).to_degrees();
        let even = (angle / ANGLE_STEP_DEG).round() * ANGLE_STEP_DEG;
        let angle = if self.is_on && (angle - even).abs() < ANGLE_REACH_DEG { even } else { angle };
        from + Rotation2::new(angle.to_radians()) * Vector2::x() * length_m
    }

    fn snap(
        self,
        sheet: &Sheet,
        drawn: &[Point2<f64>],
        place: Point2<f64>,
        takes: Option<&dyn Fn(&LaidEdge) -> bool>,
    ) -> Snapped {
        if !self.is_on {
            return Snapped::at(place, false);
        }
        let nearest = |points: &mut dyn Iterator<Item = Point2<f64>>| {
            let near = points.filter(|point| (point - place).norm() <= self.reach_m);
            near.min_by(|a, b| (a - place).norm().total_cmp(&(b - place).norm()))
        };
        let edges = || sheet.edges.iter().filter(|edge| takes.is_some_and(|takes| takes(edge)));
        if let Some(point) = nearest(&mut edges().flat_map(landmarks)) {
            return Snapped::at(point, true);
        }
        let margin = Vector2::repeat(4.0 * self.reach_m);
        let round =
            sheet.pieces.iter().filter(|piece| piece.bounds[0] - margin < place && place < piece.bounds[1] + margin);
        let around =
            round.flat_map(|piece| sheet.edges.iter().filter(|edge| edge.piece == piece.id).flat_map(landmarks));
        let around: Vec<_> = around.collect();
        let guides = [0, 1].map(|axis| {
            let gap = |point: &&Point2<f64>| (point[axis] - place[axis]).abs();
            let best = |points: &'_ [Point2<f64>]| {
                points
                    .iter()
                    .filter(|point| gap(point) < self.reach_m / 2.0)
                    .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                    .copied()
            };
            best(drawn).or_else(|| best(&around))
        });
        let point: Point2<f64> =
            [0, 1].map(|axis| guides[axis].map_or(self.rounded(place[axis]), |at| at[axis])).into();
        let foot = nearest(&mut edges().map(|edge| edge.track.at(edge.track.nearest(&point).0)));
        let point = foot.unwrap_or(point);
        let holds = |guide: &Point2<f64>| (guide - point).abs().min() < 1e-9;
        Snapped { point, guides: guides.into_iter().flatten().filter(holds).collect(), is_on_edge: foot.is_some() }
    }
}

/// An edge's ends and its middle.
fn landmarks(edge: &LaidEdge) -> [Point2<f64>; 3] {
    [0.0, 0.5, 1.0].map(|share| edge.track.at(share))
}
