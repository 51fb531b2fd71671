//! Times registration of two generated clouds that overlap by half: `cargo bench --workspace --bench register`.
#![allow(clippy::print_stdout)]

use std::time::Instant;

use nalgebra::{Isometry3, Point3, vector};
use selvedge_align::{AlignError, Start, register};
use selvedge_geometry::{Mesh, Progress};

/// A pattern that never repeats, from about −1 to 1.
fn pattern(x: f64, y: f64) -> f64 {
    let wave = |step: f64| ((x * (2.4 * step).cos() + y * (2.4 * step).sin()) * (4.0 + 1.7 * step) + step * step).sin();
    (0..12).map(|step| wave(f64::from(step))).sum::<f64>() / 4.0
}

/// A unit square of cloth: wrinkled and plain, or flat and dyed.
fn pass(left: f64, count: usize, is_flat: bool) -> Mesh {
    let mut random = fastrand::Rng::with_seed(left.to_bits());
    let point = |_| {
        let (x, y) = (left + random.f64(), random.f64());
        Point3::new(x, y, if is_flat { 0.0 } else { 0.04 * pattern(x, y) } + 1e-3 * random.f64())
    };
    let points: Vec<_> = (0..count).map(point).collect();
    let dye = |at: &Point3<f64>| [(128.0 + 60.0 * pattern(3.0 * at.x, 3.0 * at.y)) as u8; 3];
    Mesh { colours: points.iter().filter(|_| is_flat).map(dye).collect(), ..Mesh::from_points(&points, vec![]) }
}

fn main() -> Result<(), AlignError> {
    let truth = Isometry3::new(vector![2.0, 1.0, -3.0], vector![1.0, -2.0, 0.5]);
    let near = Start::From(Isometry3::new(vector![0.01, 0.02, 0.0], vector![0.03, -0.02, 0.04]) * truth);
    let cases =
        [("refine", near, false), ("anywhere", Start::Anywhere, false), ("flat, by colour", Start::Anywhere, true)];
    println!("{:<16} {:>9} {:>9} {:>9}  confident", "case", "points", "ms", "error");
    for count in [40_000, 400_000, 4_000_000] {
        for (name, start, is_flat) in cases {
            let moving = pass(0.0, count, is_flat).transformed(&truth.inverse().to_homogeneous());
            let (fixed, began) = (pass(0.5, count, is_flat), Instant::now());
            let found = register(&moving, &fixed, start, &Progress::default())?;
            let milliseconds = 1e3 * began.elapsed().as_secs_f64();
            let error = moving.points().map(|at| (found.pose * at - truth * at).norm()).fold(0.0, f64::max);
            println!("{name:<16} {count:>9} {milliseconds:>9.1} {error:>9.1e}  {}", found.confident);
        }
    }
    Ok(())
}
