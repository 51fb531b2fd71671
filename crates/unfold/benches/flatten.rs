//! Times the unfolding of generated surfaces: `cargo bench --workspace --bench flatten`.
#![allow(clippy::print_stdout)]

use std::f64::consts::TAU;
use std::time::Instant;

use nalgebra::Point3;
use selvedge_geometry::{Progress, shapes};
use selvedge_pattern::Level;
use selvedge_unfold::{Drafting, FlattenOptions, Guide, Panel, Stance, UnfoldError, draft, unfold};

/// A scanner's noise, in metres.
const NOISE: f64 = 2e-4;

fn noisy(surface: impl Fn(f64, f64) -> Point3<f64>) -> impl Fn(f64, f64) -> Point3<f64> {
    move |u, v| {
        let mut random = fastrand::Rng::with_seed(u.fract().to_bits() ^ v.to_bits().rotate_left(29));
        surface(u, v).map(|value| value + NOISE * (random.f64() - 0.5))
    }
}

fn wrinkled(u: f64, v: f64) -> Point3<f64> {
    Point3::new(u, v, 0.04 * (9.0 * u + 3.0 * v).sin() + 0.005 * (23.0 * u * v).sin())
}

/// Gathered at the waist, and full over the hips.
fn skirt(u: f64, v: f64) -> Point3<f64> {
    let round = TAU * u.fract();
    let radius = 0.13 + 0.2 * (1.0 - v).sqrt() + 0.02 * (1.0 - v) * (11.0 * round).sin();
    Point3::new(radius * round.sin(), 0.9 * v, 0.8 * radius * round.cos())
}

fn main() -> Result<(), UnfoldError> {
    let seam = |u: f64| (0..=5).map(|step| skirt(u, f64::from(step) / 5.0)).collect();
    let tailored = Guide { lines: Vec::new(), garment: Some(Stance::default()) };
    let drawn = Guide { lines: [0.1, 0.35, 0.6, 0.85].map(seam).into(), ..tailored.clone() };
    let (bare, dense_skirt) = (Guide::default(), shapes::sheet(1000, 500, noisy(skirt)));
    let cases = [
        ("wrinkled sheet", &shapes::sheet(100, 100, noisy(wrinkled)), &bare),
        ("wrinkled sheet", &shapes::sheet(708, 708, noisy(wrinkled)), &bare),
        ("sphere", &shapes::sphere(1.0, 500), &bare),
        ("skirt, own cuts", &dense_skirt, &bare),
        ("skirt, tailored", &dense_skirt, &tailored),
        ("skirt, drawn", &dense_skirt, &drawn),
    ];
    println!("{:<16} {:>9} {:>8} {:>10} {:>7} {:>7}", "surface", "triangles", "ms", "pattern ms", "pieces", "strain");
    for (name, mesh, guide) in cases {
        let began = Instant::now();
        let flat = unfold(mesh, guide, &FlattenOptions::default(), &Progress::default())?;
        let unfolded = began.elapsed();
        let panels =
            flat.pieces.iter().map(|piece| Panel { outlines: piece.outlines.clone(), lie: piece.lie, warp: None });
        let drafting = Drafting { metres_per_unit: 1.0, level: Level::Waist, shrinkage: [0.0; 2] };
        let pieces = draft(name, &panels.collect::<Vec<_>>(), &flat.cuts, &drafting).pattern.pieces.len();
        let [unfolded, drafted] = [unfolded, began.elapsed() - unfolded].map(|time| time.as_millis());
        let (triangles, strain) = (mesh.triangles.len(), 100.0 * flat.mean_strain);
        println!("{name:<16} {triangles:>9} {unfolded:>8} {drafted:>10} {pieces:>7} {strain:>6.2}%");
    }
    Ok(())
}
