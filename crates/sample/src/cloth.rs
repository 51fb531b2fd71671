//! A linen tabby with a band and roundels of dyed wool, in the manner of a late antique tunic.

use std::f64::consts::{PI, TAU};

use nalgebra::{Point2, Vector2, Vector3, vector};

use crate::noise::Noise;

pub const SIZE_M: Vector2<f64> = vector![0.48, 0.32];
/// Warp, then weft.
pub const THREADS_PER_M: [f64; 2] = [1100.0, 900.0];

const LINEN: Vector3<f64> = vector![208.0, 188.0, 150.0];
const PURPLE: Vector3<f64> = vector![88.0, 48.0, 66.0];
const MADDER: Vector3<f64> = vector![166.0, 70.0, 48.0];
const OCHRE: Vector3<f64> = vector![200.0, 152.0, 70.0];
const STAIN: Vector3<f64> = vector![120.0, 88.0, 52.0];

/// In sRGB, from 0 to 255. Threads are drawn only where `shows_threads`, since coarser sampling would alias them.
pub fn colour(noise: Noise, place: &Point2<f64>, shows_threads: bool) -> Vector3<f64> {
    let wander = |label| 0.0007 * noise.branch(label).at(place, 0.025);
    let woven = place + vector![wander(1), wander(2)];
    let (warp, weft) = (woven.x * THREADS_PER_M[0], woven.y * THREADS_PER_M[1]);
    let crossing = Point2::new((warp.floor() + 0.5) / THREADS_PER_M[0], (weft.floor() + 0.5) / THREADS_PER_M[1]);
    let shade = if shows_threads { thread_shade(noise, warp, weft) } else { 0.86 };
    let stained = (noise.branch(3).ragged(place, 0.07) - 0.1).clamp(0.0, 0.5);
    dye(&crossing).lerp(&STAIN, stained) * shade
}

fn thread_shade(noise: Noise, warp: f64, weft: f64) -> f64 {
    let (column, row) = (warp.floor() as i64, weft.floor() as i64);
    let (across, along, tone) = match (column + row) % 2 == 0 {
        true => (warp, weft, noise.at_node(column, -1)),
        false => (weft, warp, noise.at_node(-1, row)),
    };
    let swell = |place: f64| (PI * place.rem_euclid(1.0)).sin();
    (0.58 + 0.34 * swell(across).sqrt() + 0.08 * swell(along)) * (1.0 + 0.07 * tone)
}

fn dye(place: &Point2<f64>) -> Vector3<f64> {
    let from_band = place.y - 0.245;
    if from_band.abs() < 0.022 {
        let off_vine = (from_band - 0.011 * (TAU * place.x / 0.05).sin()).abs();
        let is_berry =
            vector![(place.x + 0.0375).rem_euclid(0.025) - 0.0125, 0.0].norm().hypot(off_vine - 0.017) < 0.004;
        return if off_vine < 0.002 {
            LINEN
        } else if is_berry {
            OCHRE
        } else {
            PURPLE
        };
    }
    if (0.027..0.031).contains(&from_band.abs()) || (0.018..0.024).contains(&place.y) {
        return MADDER;
    }
    let from_centre = vector![(place.x + 0.08).rem_euclid(0.16) - 0.08, place.y - 0.118];
    let (radius, angle) = (from_centre.norm(), from_centre.y.atan2(from_centre.x));
    match radius {
        _ if radius < 0.007 => OCHRE,
        _ if radius < 0.014 + 0.02 * (4.0 * angle).cos().abs() => MADDER,
        _ if radius < 0.040 => LINEN,
        _ if radius < 0.050 + 0.007 * (12.0 * angle).cos().abs() => PURPLE,
        _ => LINEN,
    }
}
