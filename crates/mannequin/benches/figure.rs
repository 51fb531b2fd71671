//! Times making a figure, posing it, and finding its joints again.
#![expect(clippy::print_stdout)]

use std::hint::black_box;
use std::time::Instant;

use selvedge_mannequin::{Build, Mannequin, MannequinError, Measurements, Pose, Skeleton};

fn best_ms<T>(work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        1000.0 * start.elapsed().as_secs_f64()
    };
    (0..10).map(once).fold(f64::MAX, f64::min)
}

fn main() -> Result<(), MannequinError> {
    for build in Build::ALL {
        let measurements = Measurements::of(build);
        let mannequin = Mannequin::new(&measurements)?;
        let mesh = mannequin.posed(&Pose::STANDING).mesh;
        println!(
            "{}: made in {:.1} ms, posed in {:.1} ms, joints found in {:.1} ms",
            build.name(),
            best_ms(|| Mannequin::new(&measurements)),
            best_ms(|| mannequin.posed(&Pose::WALKING)),
            best_ms(|| Skeleton::estimate(&mesh)),
        );
    }
    Ok(())
}
