//! Redraws a picture of cloth with its threads straight and square to each other.
//!
//! Threads bend and slide over one another far more easily than they stretch. So the new x is sought as a field that is
//! constant along each upright thread and grows by the length gone along each level one, and the new y likewise. Bands of
//! closer or looser weaving, which are the weaver's own, are kept.

mod fields;
mod redraw;

use nalgebra::{Matrix2, Point2, Vector2};
use selvedge_geometry::Progress;
use selvedge_imaging::Frame;

use crate::UnfoldError;

/// More cells than this follow nothing but noise.
const MOST_CELLS: f64 = 20_000.0;
/// The least that a cell's side may be, in pixels.
const LEAST_CELL_PX: f64 = 4.0;

/// The way the threads run at one place of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bearing {
    pub centre_px: Point2<f64>,
    /// Unit vectors along the more upright threads, and along the others. Each keeps its sense from place to place.
    pub along: [Vector2<f64>; 2],
}

/// Where each node of a square grid over the picture goes.
#[derive(Clone, Debug, PartialEq)]
pub struct Redrawing {
    corner_px: Point2<f64>,
    cell_px: f64,
    /// Of nodes.
    columns: usize,
    places: Vec<Point2<f64>>,
}

impl Redrawing {
    /// Moves nothing.
    pub fn none(frame: Frame) -> Self {
        Self::grid(frame, f64::from(frame.width.max(frame.height)) / 16.0)
    }

    fn grid(frame: Frame, cell_px: f64) -> Self {
        let size = Vector2::new(frame.width, frame.height).cast::<f64>().add_scalar(2.0);
        let cell_px = cell_px.max((size.product() / MOST_CELLS).sqrt()).max(LEAST_CELL_PX);
        let [columns, rows] = [size.x, size.y].map(|side| (side / cell_px).ceil() as usize + 1);
        let corner_px = Point2::new(f64::from(frame.left) - 1.5, f64::from(frame.top) - 1.5);
        let node = |at: usize| corner_px + Vector2::new(at % columns, at / columns).cast() * cell_px;
        Self { corner_px, cell_px, columns, places: (0..columns * rows).map(node).collect() }
    }

    /// `bearings` lie about `apart_px` from each other. Between and beyond them, threads are taken to run on alike.
    pub fn straightening(
        frame: Frame,
        bearings: &[Bearing],
        apart_px: f64,
        progress: &Progress,
    ) -> Result<Self, UnfoldError> {
        let mut grid = Self::grid(frame, apart_px / 2.0);
        grid.places = fields::solve(&grid, bearings, progress)?;
        Ok(grid)
    }

    pub fn then(mut self, linear: &Matrix2<f64>) -> Self {
        self.places.iter_mut().for_each(|place| *place = linear * *place);
        self
    }

    pub fn shifted(mut self, by: Vector2<f64>) -> Self {
        self.places.iter_mut().for_each(|place| *place += by);
        self
    }

    /// Where a pixel goes.
    pub fn place_of(&self, pixel: &Point2<f64>) -> Point2<f64> {
        let in_cells = (pixel - self.corner_px) / self.cell_px;
        let (column, row) = ((in_cells.x as usize).min(self.columns - 2), (in_cells.y as usize).min(self.rows() - 2));
        let [a, b, c, d] = self.nodes_of(column, row).map(|node| self.places[node]);
        let (across, down) = (in_cells.x - column as f64, in_cells.y - row as f64);
        if across > down { a + (b - a) * across + (d - b) * down } else { a + (c - a) * down + (d - c) * across }
    }

    fn rows(&self) -> usize {
        self.places.len() / self.columns
    }

    /// Top left, top right, bottom left, bottom right.
    fn nodes_of(&self, column: usize, row: usize) -> [usize; 4] {
        [0, 1, self.columns, self.columns + 1].map(|step| row * self.columns + column + step)
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = self.columns - 1;
        (0..columns * (self.rows() - 1)).map(move |at| (at % columns, at / columns))
    }

    fn pixel_of(&self, node: usize) -> Point2<f64> {
        self.corner_px + Vector2::new(node % self.columns, node / self.columns).cast() * self.cell_px
    }
}
