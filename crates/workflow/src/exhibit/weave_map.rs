//! A map of normals that makes plain cloth catch the light as woven cloth does. It is of the fabric's kind, and records
//! nothing of the find.

use std::f32::consts::PI;
use std::f64::consts::FRAC_PI_2;

use nalgebra::Vector3;
use selvedge_formats::scan::show::Decal;
use selvedge_imaging::{Picture, Texture};
use selvedge_project::records::Fabric;

use super::pictures::Encoded;
use crate::error::About;
use crate::{Result, Work};

/// Each way. Every binding here repeats within it.
const THREADS: u32 = 32;
const SIDE: u32 = 256;
/// Threads lie about twice the cloth's thickness apart: 12 a centimetre in linen of 0.4 mm.
const PITCH_IN_THICKNESSES: f64 = 2.0;
/// How far a thread rises over another, in pitches.
const CRIMP: f32 = 0.12;
const THREAD_RADIUS: f32 = 0.3;
/// Hand-spun threads differ in thickness by about this share.
const UNEVENNESS: f32 = 0.3;

/// For texture coordinates in metres with y down, on a piece whose warp runs `grain` anticlockwise from x. Felt has none.
pub(super) fn of(work: &Work, fabric: &Fabric, grain: f64, longest: u32) -> Result<Option<Decal>> {
    let name = fabric.name.to_lowercase();
    // With under two pixels a thread there is no weave left to show.
    if name.contains("felt") || longest < 2 * THREADS {
        return Ok(None);
    }
    let (binding, float) = if name.contains("twill") { ("twill", 2) } else { ("tabby", 1) };
    let side = SIDE.min(1 << longest.ilog2());
    let map = work.cache.get_or_make(&("weave map", float, side), || {
        Texture::png(&format!("{binding} weave"), &normals(float, side)).about(binding).map(Encoded)
    })?;
    let tile_m = f64::from(THREADS) * PITCH_IN_THICKNESSES * fabric.thickness_m.clamp(2e-5, 5e-3);
    Ok(Some(Decal {
        scale: [tile_m.recip() as f32; 2],
        turn_rad: (FRAC_PI_2 - grain) as f32,
        ..Decal::new(map.0.clone())
    }))
}

/// Each thread passes over `float` others and then under as many. The warp runs down the picture.
fn normals(float: u32, side: u32) -> Picture {
    let step = THREADS as f32 / side as f32;
    Picture::from_fn(side, side, |column, row| {
        let at = |right: f32, down: f32| {
            let [x, y] = [column as f32 + right, row as f32 + down]
                .map(|pixels| ((pixels + 0.5) * step).rem_euclid(THREADS as f32));
            height(x, y, float as f32)
        };
        // glTF's green is up the picture.
        let normal = Vector3::new(at(-1.0, 0.0) - at(1.0, 0.0), at(0.0, 1.0) - at(0.0, -1.0), 2.0 * step).normalize();
        <[u8; 3]>::from(normal.map(|part| (127.5 + 127.5 * part).round() as u8)).into()
    })
}

/// Everything is in pitches.
fn height(x: f32, y: f32, float: f32) -> f32 {
    // Positive where the warp is uppermost. Its ridges run diagonally, and threads cross at the middles of the squares.
    let warp_rise = |x: f32, y: f32| CRIMP * (PI * (y - x + 0.5) / float).sin();
    let body = |across: f32, along: f32, first: f32| {
        // Steps of the golden angle never repeat, so no two threads swell in the same place.
        let phase = 2.4 * (first + across.floor()).powi(2) + 4.0 * PI * along / THREADS as f32;
        THREAD_RADIUS * (1.0 + UNEVENNESS * phase.sin()) * (PI * across.fract()).sin()
    };
    let warp = body(x, y, 0.0) + warp_rise(x.floor() + 0.5, y);
    let weft = body(y, x, THREADS as f32) - warp_rise(x, y.floor() + 0.5);
    warp.max(weft)
}
