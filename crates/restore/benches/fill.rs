//! Times filling an eighth of a 4-megapixel photograph: `cargo bench --workspace --bench fill`.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::time::Instant;

use nalgebra::Point2;
use selvedge_geometry::Progress;
use selvedge_imaging::{Brush, Mask};
use selvedge_restore::{FillOptions, Guidance, fill};
use selvedge_sample::{ClothOptions, Decoration, Swatch, Wear, swatch};

const SIDE: u32 = 2000;

fn losses() -> Mask {
    let (mut lost, mut random) = (Mask::empty(SIDE, SIDE), fastrand::Rng::with_seed(1));
    while lost.area() < u64::from(SIDE * SIDE / 8) {
        let from = Point2::new(random.f64(), random.f64()) * f64::from(SIDE);
        let to = from.map(|along| along + 400.0 * (random.f64() - 0.5));
        lost.stroke(&[from, to], 20.0 + 100.0 * random.f64(), Brush::Add);
    }
    lost
}

fn main() -> Result<(), Box<dyn Error>> {
    let (cloth, lost) = (Mask::full(SIDE, SIDE), losses());
    for decoration in [Decoration::Motifs, Decoration::Figures, Decoration::Plain] {
        let name = format!("{decoration:?}").to_lowercase();
        let options =
            Swatch { seed: 3, width: SIDE, height: SIDE, turn_deg: 20.0, wear: Wear::WORN, ..Swatch::default() };
        let picture = swatch(&ClothOptions { decoration, ..ClothOptions::default() }, &options)?;
        let began = Instant::now();
        let filled =
            fill(&picture, (&cloth, &lost), &Guidance::default(), &FillOptions::default(), &Progress::default())?;
        let (seconds, inferred) = (began.elapsed().as_secs_f64(), 100 * filled.inferred.area() / lost.area());
        println!("fill 4 megapixels, {name:8} {seconds:6.2} s  {inferred}% inferred, {} lines", filled.lines.len());
    }
    Ok(())
}
