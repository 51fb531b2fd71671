//! Times normals from 48 photographs of 4 megapixels, and their uses: `cargo bench --workspace --bench rti`.
#![allow(clippy::print_stdout)]

#[path = "../tests/rti/scene.rs"]
mod scene;

use std::error::Error;
use std::time::Instant;

use selvedge_geometry::{Progress, peak_megabytes};
use selvedge_imaging::{Mask, Picture};
use selvedge_rti::{Light, Shading, Shot, solve};

const TILE: u32 = 128;
const SIDE: u32 = 2048;

fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let (began, result) = (Instant::now(), work());
    println!("{name:36}{:7.3} s", began.elapsed().as_secs_f64());
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let scene = scene::Scene { size: (TILE, TILE), gloss: 1.5, has_cast_shadows: true, ..Default::default() };
    let lights = scene::dome(48);
    let tiles: Vec<_> = lights.iter().map(|light| scene.shot(light)).collect();
    // Repeating a tile stands in for decoding a file.
    let load = |at: usize| {
        let Shot::Shallow(tile) = &tiles[at] else { return Err("the scene is in sRGB".to_owned()) };
        let rows = tile.chunks(3 * TILE as usize).map(|row| row.repeat((SIDE / TILE) as usize));
        let bytes = rows.collect::<Vec<_>>().concat().repeat((SIDE / TILE) as usize);
        Picture::from_vec(SIDE, SIDE, bytes).map(Shot::Shallow).ok_or_else(String::new)
    };
    let surface = timed("normals, 48 × 4 megapixels", || solve(&lights, &load, None, &Progress::default()))?.surface;
    timed("relight, all 4 megapixels", || surface.shaded(Shading::Relit(Light::default()), surface.whole(), SIDE));
    timed("heights for matching", || surface.heights(&Mask::full(SIDE, SIDE)));
    println!("peak memory {:.0} MB", peak_megabytes().unwrap_or(f64::NAN));
    Ok(())
}
