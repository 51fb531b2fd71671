//! A scan at every scale, in a frame of its own whose unit is the cell of the level that is searched.

use nalgebra::{Isometry3, Point3, Translation3, UnitQuaternion, Vector3};
use selvedge_geometry::{Cancelled, Progress, grouped, spread};

use crate::level::{Cell, Level};
use crate::samples::Samples;

/// The smallest scan covers this many squares of the searched level: enough to tell its parts apart.
const SEARCHED_CELLS: f64 = 700.0;
/// The largest covers no more than this, which bounds the search.
const MOST_SEARCHED_CELLS: f64 = 20_000.0;
/// A cell must be this many point spacings wide to hold a few points. Colour pays for going finer than shape does.
const FINEST_CELL_IN_SPACINGS: f64 = 2.0;
const FINEST_COLOURED_CELL_IN_SPACINGS: f64 = 1.5;
/// The index of the searched level. The levels before it are coarser, and widen the reach of a refinement.
pub const SEARCHED: usize = 2;
const POINT_REACH_IN_CELLS: f32 = 0.33;

/// What the pyramids of scans must share to be compared.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The searched level's cell, in the scans' units.
    pub unit: f64,
    finer_levels: i32,
    is_coloured: bool,
}

impl Scale {
    pub fn suiting(scans: &[&Samples]) -> Self {
        let least = scans.iter().map(|scan| scan.area).fold(f64::INFINITY, f64::min);
        let most = scans.iter().map(|scan| scan.area).fold(0.0, f64::max);
        let is_coloured = scans.iter().filter(|scan| !scan.brightness.is_empty()).count() >= 2;
        let spacings = if is_coloured { FINEST_COLOURED_CELL_IN_SPACINGS } else { FINEST_CELL_IN_SPACINGS };
        let spacing = scans.iter().map(|scan| scan.spacing()).fold(0.0, f64::max);
        let unit = (least / SEARCHED_CELLS).max(most / MOST_SEARCHED_CELLS).sqrt().max(1.2 * spacing);
        Self { unit, finer_levels: (unit / (spacings * spacing)).log2().max(0.0) as i32, is_coloured }
    }
}

pub struct Pyramid {
    /// The coarsest first, each with cells half as wide as the one before.
    pub levels: Vec<Level>,
    pub points: Vec<Point3<f32>>,
    /// In squares of the searched level.
    pub area: f32,
    unit: f64,
    /// In the scan's units.
    scan_from_frame: Isometry3<f64>,
    /// Where the points of each finest cell begin.
    cell_starts: Vec<u32>,
}

impl Pyramid {
    /// Scans that are compared need different `number`s. It turns the grid, so that the marks which a grid leaves on
    /// a plain surface are never taken for features that two scans share.
    pub fn new(samples: &Samples, scale: Scale, number: usize, progress: &Progress) -> Result<Self, Cancelled> {
        let turn = UnitQuaternion::from_scaled_axis(Vector3::new(0.37, 0.61, 0.23) * (number + 1) as f64);
        let middle = samples.middle();
        let into_frame = (turn.inverse().to_rotation_matrix().into_inner() / scale.unit).cast::<f32>();
        let points: Vec<Point3<f32>> = samples.points.iter().map(|at| (into_frame * (at - middle)).into()).collect();

        let is_coloured = scale.is_coloured && !samples.brightness.is_empty();
        let mut cell_of = Vec::with_capacity(points.len());
        let parts = points.iter().enumerate().map(|(index, &centre)| Cell {
            centre,
            count: 1.0,
            brightness: samples.brightness.get(index).copied().unwrap_or(0.0),
        });
        let finest = Level::new(parts, 0.5_f32.powi(scale.finer_levels), is_coloured, |cell| cell_of.push(cell as u32));
        let (cell_starts, points) = grouped(finest.cells.len(), cell_of.iter().map(|&cell| cell as usize).zip(points));
        let mut levels = vec![finest];
        for finer in 0..scale.finer_levels as usize + SEARCHED {
            progress.check()?;
            let finer = &levels[finer];
            levels.push(Level::new(finer.cells.iter().copied(), 2.0 * finer.cell_size, is_coloured, |_| ()));
        }
        levels.reverse();
        let scan_from_frame = Isometry3::from_parts((samples.origin + middle.coords.cast()).into(), turn);
        let area = (samples.area / scale.unit.powi(2)) as f32;
        Ok(Self { levels, points, area, unit: scale.unit, scan_from_frame, cell_starts })
    }

    pub fn finest(&self) -> &Level {
        &self.levels[self.levels.len() - 1]
    }

    pub fn has_surface(&self) -> bool {
        self.levels[SEARCHED].surfels.iter().any(|surfel| surfel.weight > 0.0)
    }

    /// The nearest point within about a third of a finest cell, and the cell that it lies in.
    pub fn nearest_point(&self, to: &Point3<f32>) -> Option<(Point3<f32>, usize)> {
        let mut nearest = (f32::INFINITY, 0, 0);
        self.finest().grid.around(to, POINT_REACH_IN_CELLS, |cell| {
            for index in self.cell_starts[cell] as usize..self.cell_starts[cell + 1] as usize {
                let squared = (self.points[index] - to).norm_squared();
                nearest = std::hint::select_unpredictable(squared < nearest.0, (squared, index, cell), nearest);
            }
        });
        nearest.0.is_finite().then(|| (self.points[nearest.1], nearest.2))
    }

    /// The root mean square distance between the places where two poses put this scan.
    pub fn apart(&self, one: &Isometry3<f64>, other: &Isometry3<f64>) -> f64 {
        let cells = &self.levels[0].cells;
        let (mut sum, mut count) = (0.0, 0.0);
        for cell in spread(cells.len(), 12).map(|index| &cells[index]) {
            let place = cell.centre.cast::<f64>();
            sum += f64::from(cell.count) * (one * place - other * place).norm_squared();
            count += f64::from(cell.count);
        }
        (sum / count).sqrt()
    }
}

/// Two scans of one scale. Poses take the moving one's frame to the fixed one's.
#[derive(Clone, Copy)]
pub struct Couple<'a> {
    pub moving: &'a Pyramid,
    pub fixed: &'a Pyramid,
}

impl<'a> Couple<'a> {
    pub fn level(&self, index: usize) -> (&'a Level, &'a Level) {
        (&self.moving.levels[index], &self.fixed.levels[index])
    }

    pub fn finest(&self) -> usize {
        self.fixed.levels.len() - 1
    }

    pub fn is_coloured(&self) -> bool {
        self.moving.finest().is_coloured && self.fixed.finest().is_coloured
    }

    pub fn swapped(&self) -> Self {
        Self { moving: self.fixed, fixed: self.moving }
    }

    /// The frames' unit, in the scans' units.
    pub fn unit(&self) -> f64 {
        self.fixed.unit
    }

    pub fn pose_between_scans(&self, between_frames: &Isometry3<f64>) -> Isometry3<f64> {
        self.fixed.scan_from_frame * stretched(between_frames, self.unit()) * self.moving.scan_from_frame.inverse()
    }

    pub fn pose_between_frames(&self, between_scans: &Isometry3<f64>) -> Isometry3<f64> {
        let pose = self.fixed.scan_from_frame.inverse() * between_scans * self.moving.scan_from_frame;
        stretched(&pose, self.unit().recip())
    }
}

fn stretched(pose: &Isometry3<f64>, factor: f64) -> Isometry3<f64> {
    Isometry3::from_parts(Translation3::from(pose.translation.vector * factor), pose.rotation)
}
