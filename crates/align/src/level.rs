//! A scan at one scale: a surfel for each occupied cell of a grid.

use nalgebra::{Matrix3, Point3, Vector3};
use rayon::prelude::*;

use crate::grid::Grid;

/// A surfel is fitted to the cells within this many of it.
const FIT_RADIUS_IN_CELLS: f32 = 1.8;
/// A cell holds only strays if it has no more points than this, and no more than this share of the usual number.
const MOST_STRAYS_IN_A_CELL: f32 = 4.0;
const STRAY_SHARE: f32 = 0.1;
/// Added to brightness before its logarithm is taken, so that noise in the darkest places stays small.
const BLACK_LEVEL: f32 = 16.0;

/// The mean of the points in one cell.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub centre: Point3<f32>,
    pub count: f32,
    pub brightness: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Surfel {
    /// Of either sign. Zero where the points round about form no surface.
    pub normal: Vector3<f32>,
    /// From 0 to 1: less for a cell that the surface only clips.
    pub weight: f32,
    /// The logarithm of brightness, in which a change of exposure is a constant.
    pub tone: f32,
    /// How tone changes along the surface, for each unit of length.
    pub tone_slope: Vector3<f32>,
}

pub struct Level {
    pub cell_size: f32,
    pub is_coloured: bool,
    pub grid: Grid,
    pub cells: Vec<Cell>,
    pub surfels: Vec<Surfel>,
}

impl Level {
    /// Merges `parts`, which are points or finer cells. `note` is told which cell each went into.
    pub fn new(
        parts: impl Iterator<Item = Cell>,
        cell_size: f32,
        is_coloured: bool,
        mut note: impl FnMut(usize),
    ) -> Self {
        let (mut grid, mut cells) = (Grid::new(cell_size), Vec::<Cell>::new());
        for part in parts {
            let index = grid.insert(&part.centre);
            note(index);
            if let Some(cell) = cells.get_mut(index) {
                cell.count += part.count;
                let share = part.count / cell.count;
                cell.centre += (part.centre - cell.centre) * share;
                cell.brightness += (part.brightness - cell.brightness) * share;
            } else {
                cells.push(part);
            }
        }
        let mut level = Self { cell_size, is_coloured, grid, cells, surfels: Vec::new() };
        // The count of the cell that a point is usually in.
        let sum = |power: i32| level.cells.iter().map(|cell| f64::from(cell.count).powi(power)).sum::<f64>();
        let most_of_strays = MOST_STRAYS_IN_A_CELL.min(STRAY_SHARE * (sum(2) / sum(1)) as f32);
        let fit = |cell: &Cell| if cell.count > most_of_strays { level.fit_surfel(cell) } else { Surfel::default() };
        level.surfels = level.cells.par_iter().with_min_len(1024).map(fit).collect();
        level
    }

    /// The cell whose centre is nearest, among those about `reach` cells from `point`.
    pub fn nearest(&self, point: &Point3<f32>, reach: f32) -> Option<usize> {
        // Distances are not negative, so their bits sort as they do, and the least is found with no branch.
        let mut least = u64::MAX;
        self.grid.around(point, reach, |index| {
            let squared = (self.cells[index].centre - point).norm_squared();
            least = least.min(u64::from(squared.to_bits()) << 32 | index as u64);
        });
        (least != u64::MAX).then_some(least as u32 as usize)
    }

    fn fit_surfel(&self, cell: &Cell) -> Surfel {
        let per_radius = (FIT_RADIUS_IN_CELLS * self.cell_size).recip();
        let (mut total, mut fullest, mut brightness) = (0.0, 0.0_f32, 0.0);
        let [mut first, mut squares, mut products, mut lit] = [Vector3::<f32>::zeros(); 4];
        self.grid.around(&cell.centre, 1.0, |index| {
            let other = &self.cells[index];
            let offset = (other.centre - cell.centre) * per_radius;
            let weight = other.count * (1.0 - offset.norm_squared()).max(0.0).powi(2);
            let weighted = offset * weight;
            total += weight;
            fullest = fullest.max(other.count);
            first += weighted;
            squares += weighted.component_mul(&offset);
            products += weighted.component_mul(&offset.yzx());
            if self.is_coloured {
                brightness += weight * other.brightness;
                lit += weighted * other.brightness;
            }
        });
        let (mean, [xy, yz, zx]) = (first / total, products.into());
        let scatter =
            Matrix3::new(squares.x, xy, zx, xy, squares.y, yz, zx, yz, squares.z) / total - mean * mean.transpose();
        let Some(normal) = normal_of(&scatter) else { return Surfel::default() };
        let mut surfel = Surfel { normal, weight: (cell.count / fullest * 1.5).min(1.0), ..Surfel::default() };
        if self.is_coloured {
            // Filling in the scatter across the surface keeps the slope along it.
            let filled = scatter + normal * normal.transpose() + Matrix3::identity() * 1e-3;
            let slope = filled.try_inverse().unwrap_or_default() * (lit - mean * brightness) / total;
            let here = (brightness / total - slope.dot(&mean)).max(0.0) + BLACK_LEVEL;
            surfel.tone = here.ln();
            surfel.tone_slope = (slope - normal * slope.dot(&normal)) * per_radius / here;
        }
        surfel
    }
}

/// The direction of least scatter, by inverse iteration. `None` for points on one line.
pub fn normal_of(scatter: &Matrix3<f32>) -> Option<Vector3<f32>> {
    let scaled = scatter / scatter.trace();
    let [x, y, z] = [0, 1, 2].map(|axis| scaled.column(axis).into_owned());
    let adjugate = Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
    let longest = adjugate.column(adjugate.diagonal().imax());
    (adjugate.trace() > 0.01).then(|| (adjugate * (adjugate * longest)).normalize())
}
