//! Pictures with the statistics of photographs, by the dead leaves model (Lee, Mumford and Huang, 2001). Small, dull
//! leaves look like matted or rotted cloth, and large, bright ones like painting.

use std::f32::consts::PI;

use fastrand::Rng;
use nalgebra::{Complex, Vector3};
use selvedge_imaging::Picture;

/// So many layers of leaves fall, on average.
const DEPTH: f32 = 4.0;

pub fn dead_leaves(random: &mut Rng) -> Picture {
    let mut between = |least: f32, most: f32| least * (most / least).powf(random.f32());
    let (width, height) = (between(700.0, 1300.0) as i32, between(700.0, 1300.0) as i32);
    let smallest = between(1.2, 6.0);
    let (largest, slenderness, scatter) = (smallest * between(2.0, 60.0), between(1.0, 5.0), between(0.3, 6.0));
    let (contrast, colourfulness, shading) = (between(0.15, 0.9), between(0.03, 0.6), between(0.05, 0.8));
    let ground = Vector3::new(1.0, between(0.7, 1.0), between(0.45, 0.95)) * between(70.0, 190.0);
    let crossing = random.f32() * 0.5;

    let mut picture = Picture::from_pixel(width as u32, height as u32, ground.map(|part| part as u8).data.0[0].into());
    let mut left = DEPTH * (width * height) as f32;
    while left > 0.0 {
        // Each octave of size covers as much of the picture.
        let radius = (smallest.powi(-2) + random.f32() * (largest.powi(-2) - smallest.powi(-2))).powf(-0.5);
        let mut signed = || random.f32() + random.f32() - 1.0;
        let tone = contrast * signed();
        let colour = ground.map(|part| part * (tone + contrast * colourfulness * signed()).exp());
        let way = Complex::cis(scatter * signed() + if random.f32() < crossing { PI / 2.0 } else { 0.0 });
        let (x, y, long) = (random.i32(0..width), random.i32(0..height), radius * slenderness.sqrt());
        let reach = long as i32 + 1;
        for row in (y - reach).max(0)..height.min(y + reach + 1) {
            for column in (x - reach).max(0)..width.min(x + reach + 1) {
                let place = Complex::new((column - x) as f32, (row - y) as f32) * way / long;
                let square = place.re.powi(2) + (place.im * slenderness).powi(2);
                if square < 1.0 {
                    let lit = colour * (1.0 + shading * (0.5 - square));
                    picture.put_pixel(column as u32, row as u32, lit.map(|part| part as u8).data.0[0].into());
                }
            }
        }
        left -= PI * radius * radius;
    }
    picture
}
