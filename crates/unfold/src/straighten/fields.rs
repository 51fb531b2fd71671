//! The least-squares problem of straightening, on a grid of bilinear cells.

use faer::Mat;
use faer::linalg::solvers::Solve;
use faer::sparse::{SparseColMat, Triplet};
use nalgebra::{Point2, Vector2, Vector4};
use selvedge_geometry::Progress;

use super::{Bearing, Redrawing};
use crate::UnfoldError;

/// How much more it matters that a thread is straight than that it keeps its length.
const STRAIGHTNESS: f64 = 50.0;
/// The weight of a cell in which no threads were seen.
const UNSEEN: f64 = 0.02;
/// A bearing speaks for cells up to this many away, the nearer the more.
const REACH_CELLS: f64 = 2.5;

type Along = [Vector2<f64>; 2];

pub fn solve(grid: &Redrawing, bearings: &[Bearing], progress: &Progress) -> Result<Vec<Point2<f64>>, UnfoldError> {
    let (cells, count) = (threads_in_cells(grid, bearings).ok_or(UnfoldError::NoThreads)?, grid.places.len());
    // The slope along a direction at a place in a cell, as a sum over its nodes.
    let slope = |along: Vector2<f64>, [x, y]: [f64; 2]| {
        Vector4::new(y - 1.0, 1.0 - y, -y, y) * along.x + Vector4::new(x - 1.0, -x, 1.0 - x, x) * along.y
    };
    let field = |constant: usize| {
        progress.check()?;
        // A spring at one node fixes the free shift.
        let (mut entries, mut loads) = (vec![Triplet::new(0, 0, 1.0)], Mat::<f64>::zeros(count, 1));
        for ((column, row), (along, weight)) in grid.cells().zip(&cells) {
            // The heavy term is taken at the middle alone, or it would lock the cell.
            let straight = slope(along[constant], [0.5; 2]);
            let (mut matrix, mut load) = (straight * straight.transpose() * STRAIGHTNESS * *weight, Vector4::zeros());
            for corner in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
                let [level, rising] = [constant, 1 - constant].map(|system| slope(along[system], corner));
                matrix += (level * level.transpose() + rising * rising.transpose()) / 4.0;
                load += rising * grid.cell_px / 4.0;
            }
            let nodes = grid.nodes_of(column, row);
            for (at, &node) in nodes.iter().enumerate() {
                loads[(node, 0)] += weight * load[at];
                entries.extend((0..=at).map(|other| Triplet::new(node, nodes[other], weight * matrix[(at, other)])));
            }
        }
        let matrix = SparseColMat::<usize, f64>::try_new_from_triplets(count, count, &entries);
        let factor = matrix.map_err(|_| UnfoldError::OutOfMemory)?.sp_cholesky(faer::Side::Lower);
        Ok::<_, UnfoldError>(factor.map_err(|_| UnfoldError::NoThreads)?.solve(&loads))
    };
    let (x, y) = (field(0)?, field(1)?);
    let places: Vec<_> = (0..count).map(|node| Point2::new(x[(node, 0)], y[(node, 0)])).collect();
    places.iter().all(|place| (place.x + place.y).is_finite()).then_some(places).ok_or(UnfoldError::NoThreads)
}

/// For each cell: along the upright threads downwards, along the others to the right, and its weight.
fn threads_in_cells(grid: &Redrawing, bearings: &[Bearing]) -> Option<Vec<(Along, f64)>> {
    let (columns, rows) = (grid.columns - 1, grid.rows() - 1);
    let near =
        |at: f64, reach: f64, count: usize| (at - reach).ceil() as usize..((at + reach + 1.0) as usize).min(count);
    let usual = [0, 1].map(|system| bearings.iter().map(|bearing| bearing.along[system]).sum::<Vector2<f64>>());
    let down = usual[0].y.signum();
    let senses = [down, usual[1].perp(&(usual[0] * down)).signum()];
    let mut sums: Vec<Option<Along>> = vec![None; columns * rows];
    let add =
        |sum: &mut Option<Along>, along: Along| *sum = Some([0, 1].map(|at| sum.unwrap_or_default()[at] + along[at]));
    for bearing in bearings {
        let at = ((bearing.centre_px - grid.corner_px) / grid.cell_px).add_scalar(-0.5);
        for (x, y) in near(at.y, REACH_CELLS, rows).flat_map(|y| near(at.x, REACH_CELLS, columns).map(move |x| (x, y)))
        {
            let weight = (-(Vector2::new(x, y).cast() - at).norm_squared() / 2.0).exp();
            add(&mut sums[y * columns + x], [0, 1].map(|system| bearing.along[system] * senses[system] * weight));
        }
    }
    let weights: Vec<_> = sums.iter().map(|sum| if sum.is_some() { 1.0 } else { UNSEEN }).collect();
    let unit = |along: Along| along.map(|way| way.try_normalize(0.0).unwrap_or_default());

    // Cells with no threads take theirs from their neighbours, working outwards.
    let around = |cell: usize| {
        let (x, y) = ((cell % columns) as f64, (cell / columns) as f64);
        near(y, 1.0, rows).flat_map(move |y| near(x, 1.0, columns).map(move |x| y * columns + x))
    };
    let mut queue: Vec<_> = (0..sums.len()).filter(|&cell| sums[cell].is_some()).collect();
    let mut done = 0;
    while let Some(&cell) = queue.get(done) {
        done += 1;
        for other in around(cell) {
            if sums[other].is_none() {
                let known: Vec<_> = around(other).filter_map(|at| sums[at]).collect();
                known.into_iter().for_each(|along| add(&mut sums[other], unit(along)));
                queue.push(other);
            }
        }
    }
    sums.into_iter().zip(weights).map(|(sum, weight)| Some((unit(sum?), weight))).collect()
}
