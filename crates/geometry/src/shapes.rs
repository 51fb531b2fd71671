//! Simple surfaces whose true measures are known.

use std::f64::consts::{PI, TAU};

use nalgebra::Point3;

use crate::{Mesh, Welding};

/// A sheet of `columns` by `rows` cells, placed by `surface(u, v)` with both from 0 to 1.
/// Its front is the side from which u runs to the right and v upwards.
pub fn sheet(columns: u32, rows: u32, surface: impl Fn(f64, f64) -> Point3<f64>) -> Mesh {
    let nodes = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
    let share = |index: u32, count: u32| f64::from(index) / f64::from(count);
    let points: Vec<_> = nodes.map(|(column, row)| surface(share(column, columns), share(row, rows))).collect();
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
    let triangles = cells.flat_map(|at| [[at, at + 1, at + columns + 2], [at, at + columns + 2, at + columns + 1]]);
    Mesh::from_points(&points, triangles.collect())
}

/// A closed sphere about the origin, with `rings` bands from pole to pole.
pub fn sphere(radius: f64, rings: u32) -> Mesh {
    let open = sheet(2 * rings, rings, |u, v| {
        // The seam and the poles must coincide exactly to be welded.
        let (round, across) = (TAU * u.fract(), if v.fract() == 0.0 { 0.0 } else { (PI * v).sin() });
        Point3::new(across * round.sin(), -(PI * v).cos(), across * round.cos()) * radius
    });
    Welding::of(&open.positions).apply(&open)
}
