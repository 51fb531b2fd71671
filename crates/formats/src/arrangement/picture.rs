//! Names, joins and the scale bar, drawn over the fragments' own pictures.

use std::path::Path;

use image::RgbaImage;
use nalgebra::{Point2, Vector2, vector};
use selvedge_imaging::Mask;

use super::lettering::{Lettering, Ring};
use super::{Note, Plan};
use crate::{FormatError, photo};

/// Edges are smoothed by drawing at this many times the size.
const FINENESS: u32 = 4;
const BLACK: u8 = 0;
const WHITE: u8 = 255;

/// `canvas` holds the fragments on the plan's page, at `zoom` pixels to its unit. The file says its true resolution.
pub fn write_picture(path: &Path, plan: &Plan, mut canvas: RgbaImage, zoom: f64) -> Result<(), FormatError> {
    canvas.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [WHITE; 4]);
    let (corner, letter) = (plan.page().0, plan.letter_height() * zoom);
    let lettering = Lettering::able_to_write(plan.pieces.iter().flat_map(|piece| piece.name.chars()));
    let block = |from: Vector2<f64>, to: Vector2<f64>| {
        vec![from, vector![to.x, from.y], to, vector![from.x, to.y]].into_iter().map(Point2::from).collect()
    };
    let disc = |radius: f64| {
        (0..32)
            .map(|step| f64::from(step) * std::f64::consts::TAU / 32.0)
            .map(|turn| Point2::new(turn.cos(), turn.sin()) * radius * letter)
            .collect()
    };
    for note in plan.notes() {
        match note {
            Note::Text { at, words, is_centred } => {
                let (rings, width) = lettering.rings(words, letter);
                let at = (at - corner) * zoom - Vector2::x() * if is_centred { width / 2.0 } else { 0.0 };
                fill(
                    &mut canvas,
                    &[block(vector![-0.25, -0.95] * letter, vector![width + 0.25 * letter, 0.3 * letter])],
                    at,
                    WHITE,
                    0.8,
                );
                fill(&mut canvas, &rings, at, BLACK, 1.0);
            }
            Note::Join { at, is_confirmed } => {
                for (radius, shade) in [(0.42, WHITE), (0.34, BLACK), (0.24, if is_confirmed { BLACK } else { WHITE })]
                {
                    fill(&mut canvas, &[disc(radius)], (at - corner) * zoom, shade, 1.0);
                }
            }
            Note::Bar { at, length } => {
                fill(
                    &mut canvas,
                    &[block(Vector2::zeros(), vector![length * zoom, 0.4 * letter])],
                    (at - corner) * zoom,
                    BLACK,
                    1.0,
                );
            }
        }
    }
    photo::write_at_scale(path, &canvas, plan.bar.is_some().then_some(zoom))
}

fn fill(canvas: &mut RgbaImage, rings: &[Ring], shift: Vector2<f64>, shade: u8, opacity: f32) {
    let places = rings.iter().flatten().map(|at| (at + shift, at + shift));
    let Some((low, high)) = places.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))) else { return };
    let [left, top] = [low.x, low.y].map(|side| side as u32);
    let [width, height] = [(high.x, canvas.width(), left), (high.y, canvas.height(), top)]
        .map(|(far, most, near)| (far as u32 + 1).min(most).saturating_sub(near));
    let fine = |at: &Point2<f64>| (at + shift - vector![left, top].cast()) * f64::from(FINENESS);
    let rings: Vec<Ring> = rings.iter().map(|ring| ring.iter().map(fine).collect()).collect();
    let mut covered = vec![0_u32; width as usize * height as usize];
    Mask::within(width * FINENESS, height * FINENESS, &rings)
        .pixels()
        .for_each(|(x, y)| covered[(y / FINENESS * width + x / FINENESS) as usize] += 1);
    for (at, count) in (0..).zip(covered) {
        let share = opacity * count as f32 / FINENESS.pow(2) as f32;
        let colour = &mut canvas[(left + at % width, top + at / width)].0[..3];
        colour.iter_mut().for_each(|value| {
            *value = (f32::from(*value) + (f32::from(shade) - f32::from(*value)) * share).round() as u8
        });
    }
}
