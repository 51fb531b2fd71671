//! Times the flattening of generated surfaces: `cargo bench -p selvedge-unfold`.
#![allow(clippy::print_stdout)]

use std::time::Instant;

use nalgebra::Point3;
use selvedge_geometry::{Progress, shapes};
use selvedge_unfold::{FlattenOptions, UnfoldError, flatten};

fn main() -> Result<(), UnfoldError> {
    let wrinkled = |u: f64, v: f64| Point3::new(u, v, 0.04 * (9.0 * u + 3.0 * v).sin() + 0.005 * (23.0 * u * v).sin());
    let sheets = [100, 300, 1000].map(|cells| ("wrinkled sheet", shapes::sheet(cells, cells, wrinkled)));
    println!("{:<16} {:>9} {:>9} {:>7} {:>7}", "surface", "triangles", "ms", "pieces", "strain");
    for (name, mesh) in sheets.into_iter().chain([("sphere", shapes::sphere(1.0, 100))]) {
        let began = Instant::now();
        let flat = flatten(&mesh, &FlattenOptions::default(), &Progress::default())?;
        let (milliseconds, triangles) = (1e3 * began.elapsed().as_secs_f64(), mesh.triangles.len());
        println!(
            "{name:<16} {triangles:>9} {milliseconds:>9.1} {:>7} {:>6.2}%",
            flat.pieces.len(),
            100.0 * flat.mean_strain
        );
    }
    Ok(())
}
