//! The scan seen from above the table, in squares of a few vertices each. A square's mean height has less noise than
//! a vertex's, and shows cloth that is hardly thicker than the noise.

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;

use super::rim::{ON_PLANE, Table};
use crate::{Bounds, DEVIATIONS_PER_MEDIAN, Mesh, median};

const VERTICES_IN_A_SQUARE: f64 = 9.0;

#[derive(Clone, Copy, Default)]
struct Square {
    vertices: u32,
    /// How many have a colour that the table has not.
    strange: u32,
    /// The mean, in the table's deviations.
    height: f32,
}

#[derive(Clone, Copy)]
struct Spot {
    square: usize,
    /// In the table's deviations.
    height: f32,
    is_strange: bool,
}

pub struct Ground {
    spots: Vec<Spot>,
    squares: Vec<Square>,
    columns: usize,
    /// The mean height above which a square is not bare table.
    raised_from: f32,
}

impl Ground {
    pub fn new(mesh: &Mesh, table: &Table) -> Self {
        let axes = table.plane.axes();
        let local = |at: &Point3<f64>| -> Vector3<f64> { axes * (at - table.plane.point) };
        let extent = Bounds::around(table.rim.iter().map(|at| local(at).into()));
        let (low, size) = extent.map_or_else(Default::default, |bounds| (bounds.min, bounds.size()));
        let side = (size.x * size.y * VERTICES_IN_A_SQUARE / mesh.positions.len() as f64).sqrt();
        let [columns, rows] = [size.x, size.y].map(|length| ((length / side) as usize).min(mesh.positions.len()) + 1);
        let square_of = |local: &Vector3<f64>| {
            let [column, row] = [0, 1].map(|axis| ((local[axis] - low[axis]) / side) as usize);
            row.min(rows - 1) * columns + column.min(columns - 1)
        };
        let spot_of = |(vertex, at): (usize, &Point3<f32>)| {
            let local = local(&at.cast());
            let is_strange = mesh.colours.get(vertex).is_some_and(|&colour| !table.has_colour(colour));
            Spot { square: square_of(&local), height: (local.z / table.roughness) as f32, is_strange }
        };
        let spots: Vec<Spot> = mesh.positions.par_iter().enumerate().map(spot_of).collect();
        let mut squares = vec![Square::default(); columns * rows];
        for spot in &spots {
            let square = &mut squares[spot.square];
            square.vertices += 1;
            square.strange += u32::from(spot.is_strange);
            square.height += (spot.height - square.height) / square.vertices as f32;
        }
        let on_rim = table.rim.iter().map(|at| squares[square_of(&local(at))].height.abs());
        let deviation = DEVIATIONS_PER_MEDIAN * median(&mut on_rim.collect::<Vec<_>>());
        Self { spots, squares, columns, raised_from: ON_PLANE as f32 * deviation.max(0.3) }
    }

    /// For each vertex, whether it is support; and whether only colour tells.
    pub fn support(&self) -> (Vec<bool>, bool) {
        let is_raised = |spot: &Spot| {
            let (around, is_high) =
                (self.squares[spot.square].height, |at: usize| self.squares[at].height > self.raised_from);
            // Noise raises a square now and then, but seldom two together.
            let is_on_cloth = is_high(spot.square) && self.beside(spot.square).any(is_high);
            // The last test drops the table's part of a square that thick cloth half covers.
            spot.height > 1.5 * ON_PLANE as f32 || is_on_cloth && spot.height > around - ON_PLANE as f32
        };
        // One odd colour among many is a speck on the table.
        let is_strange = |spot: &Spot| {
            let square = &self.squares[spot.square];
            spot.is_strange && (square.strange > 1 || square.vertices < 4) && spot.height > -2.0 * ON_PLANE as f32
        };
        let raised = self.spots.par_iter().filter(|spot| is_raised(spot)).count();
        let by_colour_alone =
            self.spots.par_iter().filter(|spot| is_strange(spot) && !is_raised(spot)).count() > raised;
        let is_outside = by_colour_alone.then(|| self.outside());
        let is_support = |spot: &Spot| {
            !is_raised(spot) && !is_strange(spot) && is_outside.as_ref().is_none_or(|outside| outside[spot.square])
        };
        (self.spots.par_iter().map(is_support).collect(), by_colour_alone)
    }

    fn beside(&self, at: usize) -> impl Iterator<Item = usize> {
        let steps = [at.wrapping_sub(1), at + 1, at.wrapping_sub(self.columns), at + self.columns];
        steps.into_iter().filter(|&beside| beside < self.squares.len())
    }

    /// The squares that can be reached from the edge without crossing the find, and those that stop the way.
    fn outside(&self) -> Vec<bool> {
        let (count, columns) = (self.squares.len(), self.columns);
        let is_at_edge = |at: usize| at < columns || at + columns >= count || (at + 1) % columns <= 1;
        let mut is_reached: Vec<bool> = (0..count).map(is_at_edge).collect();
        let mut waiting: Vec<usize> = (0..count).filter(|&at| is_reached[at]).collect();
        while let Some(at) = waiting.pop() {
            if 2 * self.squares[at].strange > self.squares[at].vertices {
                continue;
            }
            for beside in self.beside(at) {
                if !std::mem::replace(&mut is_reached[beside], true) {
                    waiting.push(beside);
                }
            }
        }
        is_reached
    }
}
