//! The cotangent Laplacian of a patch, factorised once and solved many times.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::cholesky::{LltRef, SymbolicCholesky, SymmetricOrdering, factorize_symbolic_cholesky};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{Conj, Mat, Par, Side};
use selvedge_geometry::grouped;

use crate::patch::next;
use crate::{Planar, UnfoldError};

pub struct Laplacian<'a> {
    nodes: &'a [u32],
    /// The upper triangle by columns, each ending with its diagonal.
    column_starts: Vec<u32>,
    rows: Vec<u32>,
    symbolic: SymbolicCholesky<u32>,
    factor: Vec<f64>,
    columns: Mat<f64>,
    scratch: MemBuffer,
}

impl<'a> Laplacian<'a> {
    /// `nodes` gives each corner's unknown, of which there are `count`. They must all hang together.
    pub fn new(nodes: &'a [u32], count: usize) -> Result<Self, UnfoldError> {
        let (column_starts, rows) = upper_pattern(nodes, count);
        let pattern = SymbolicSparseColMatRef::new_checked(count, count, &column_starts, None, &rows);
        let symbolic = factorize_symbolic_cholesky(pattern, Side::Upper, SymmetricOrdering::Amd, Default::default())
            .map_err(|_| UnfoldError::OutOfMemory)?;
        let mut factor = Vec::new();
        factor.try_reserve_exact(symbolic.len_val()).map_err(|_| UnfoldError::OutOfMemory)?;
        factor.resize(symbolic.len_val(), 0.0);
        let needs = symbolic.factorize_numeric_llt_scratch::<f64>(Par::Seq, Default::default());
        let scratch = MemBuffer::try_new(needs.or(symbolic.solve_in_place_scratch::<f64>(2, Par::Seq)))
            .map_err(|_| UnfoldError::OutOfMemory)?;
        Ok(Self { nodes, column_starts, rows, symbolic, factor, columns: Mat::zeros(count, 2), scratch })
    }

    pub fn size(&self) -> usize {
        self.columns.nrows()
    }

    pub fn factorise(&mut self, weight_of_edge: impl Fn(usize) -> f64) -> Result<(), UnfoldError> {
        let (count, mut values) = (self.size(), vec![0.0; self.rows.len()]);
        let diagonal = |node: u32| self.column_starts[node as usize + 1] as usize - 1;
        for edge in 0..self.nodes.len() {
            let (from, to, weight) = (self.nodes[edge], self.nodes[next(edge)], weight_of_edge(edge));
            let start = self.column_starts[from.max(to) as usize] as usize;
            values[start + self.rows[start..diagonal(from.max(to))].partition_point(|&row| row < from.min(to))] -=
                weight;
            values[diagonal(from)] += weight;
            values[diagonal(to)] += weight;
        }
        // A spring to the origin fixes the free shift. Loads that sum to zero leave it slack.
        values[0] += 1.0;
        let pattern = SymbolicSparseColMatRef::new_checked(count, count, &self.column_starts, None, &self.rows);
        let (matrix, stack) = (SparseColMatRef::new(pattern, &values), MemStack::new(&mut self.scratch));
        // One thread, so that the sums are the same on any number of cores.
        let (regularise, tuning) = Default::default();
        (self.symbolic.factorize_numeric_llt(
            &mut self.factor,
            matrix,
            Side::Upper,
            regularise,
            Par::Seq,
            stack,
            tuning,
        ))
        .map(|_| ())
        .map_err(|_| UnfoldError::Unsolvable)
    }

    /// Replaces loads, which must sum to zero, with the values that balance them.
    pub fn solve(&mut self, loads: &mut [Planar]) {
        self.columns.col_as_slice_mut(0).iter_mut().zip(&*loads).for_each(|(value, load)| *value = load.re);
        self.columns.col_as_slice_mut(1).iter_mut().zip(&*loads).for_each(|(value, load)| *value = load.im);
        let (factor, stack) = (LltRef::new(&self.symbolic, &self.factor), MemStack::new(&mut self.scratch));
        factor.solve_in_place_with_conj(Conj::No, self.columns.as_mut(), Par::Seq, stack);
        let solved = self.columns.col_as_slice(0).iter().zip(self.columns.col_as_slice(1));
        loads.iter_mut().zip(solved).for_each(|(load, (&x, &y))| *load = Planar::new(x, y));
    }
}

fn upper_pattern(nodes: &[u32], count: usize) -> (Vec<u32>, Vec<u32>) {
    let entries = (0..nodes.len()).map(|edge| (nodes[edge].min(nodes[next(edge)]), nodes[edge].max(nodes[next(edge)])));
    let (starts, mut repeated) = grouped(count, entries.map(|(row, column)| (column as usize, row)));
    let (mut column_starts, mut rows) = (vec![0], Vec::with_capacity(4 * count));
    for column in 0..count {
        let above = &mut repeated[starts[column] as usize..starts[column + 1] as usize];
        above.sort_unstable();
        rows.extend(above.chunk_by(|a, b| a == b).map(|same| same[0]).chain([column as u32]));
        column_starts.push(rows.len() as u32);
    }
    (column_starts, rows)
}
