//! Writing, reading and simplifying a coloured scan of about 1.3 million triangles.

#![expect(clippy::print_stdout, reason = "a benchmark reports its times")]

use std::error::Error;
use std::time::Instant;

use selvedge_formats::scan::{self, Budget, Node};
use selvedge_geometry::{Progress, shapes};
use selvedge_imaging::Scan;

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{what:<30}{:8.3} s", start.elapsed().as_secs_f64());
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut mesh = shapes::sphere(100.0, 570);
    mesh.colours = mesh.positions.iter().map(|point| point.coords.map(|at| (127.0 + 1.2 * at) as u8).into()).collect();
    let (nodes, folder) = ([Node::new("ball", Scan::from(mesh))], tempfile::tempdir()?);
    for extension in scan::EXTENSIONS {
        let path = folder.path().join("ball").with_extension(extension);
        timed(&format!("write {extension}"), || scan::write(&path, &nodes))?;
        timed(&format!("read {extension}"), || scan::load(&path))?;
    }
    let budget = Budget { max_triangles: Some(50_000), max_texture: None };
    timed("simplify to 50,000 triangles", || scan::fit_budget(&nodes, budget, &Progress::default()))?;
    Ok(())
}
