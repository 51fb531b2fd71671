//! The layers that a design is built of. Each costs the same at a place however large the cloth is.

use std::f64::consts::PI;

use nalgebra::{Point2, Rotation2, Vector2, vector};

use super::motif::Motif;
use super::palette::Palette;
use crate::Colour;
use crate::noise::{Dice, Noise, cell_of};

/// The blur of a motif's edge, as a share of its radius.
const SOFTNESS: f64 = 0.04;
/// Free figures are drawn from so many motifs, each time turned, sized and placed anew.
const REPERTOIRE: usize = 48;

pub enum Layer {
    /// A row of motifs on a ground of its own, which comes again after `repeat_m`.
    Band { start_m: f64, width_m: f64, repeat_m: f64, step_m: f64, ground: Colour, motif: Motif },
    /// Motifs in rows. Every other row is shifted by `drop`, a share of the cell.
    Repeat { cell_m: Vector2<f64>, drop: f64, motifs: [Motif; 2] },
    /// Straight or zigzag lines.
    Zigzag { cell_m: Vector2<f64>, height: f64, width: f64, colour: Colour },
    /// One figure in some of the cells of a slanting lattice.
    Scatter { turn: Rotation2<f64>, cell_m: f64, density: f64, noise: Noise, motifs: Vec<Motif> },
    /// Lines that wind on without end.
    Tendrils { noise: Noise, size_m: f64, width: f64, colour: Colour },
    /// Fields of colour, with hard or soft edges.
    Wash { noise: Noise, size_m: f64, level: f64, softness: f64, colour: Colour },
}

impl Layer {
    pub fn band(palette: &Palette, piece_m: f64, dice: &mut Dice) -> Self {
        let width_m = piece_m * dice.scale(0.1, 0.5);
        let (repeat_m, step_m) = (width_m + piece_m * dice.scale(0.4, 1.8), width_m * dice.between(0.8, 1.3));
        let (ground, motif) = (palette.dye(dice), Motif::new(palette, false, dice));
        Self::Band { start_m: dice.between(0.0, piece_m), width_m, repeat_m, step_m, ground, motif }
    }

    pub fn repeat(palette: &Palette, piece_m: f64, dice: &mut Dice) -> Vec<Self> {
        let cell_m = vector![1.0, dice.scale(0.75, 1.35)] * piece_m * dice.scale(0.15, 0.9);
        let (height, width, colour) = (dice.pick(&[0.0, 0.5, 1.0]), dice.between(0.05, 0.2), palette.dye(dice));
        let first = Motif::new(palette, false, dice);
        let motifs = [first.clone(), if dice.chance(0.5) { first } else { Motif::new(palette, false, dice) }];
        let lines = dice.chance(0.5).then_some(Self::Zigzag { cell_m, height, width, colour });
        lines.into_iter().chain([Self::Repeat { cell_m, drop: dice.pick(&[0.0, 0.5]), motifs }]).collect()
    }

    pub fn figures(palette: &Palette, piece_m: f64, dice: &mut Dice) -> Vec<Self> {
        let size_m = piece_m * dice.scale(0.5, 1.6);
        let layer = |(index, scale): (usize, f64)| match index % 2 {
            0 => Self::Scatter {
                turn: Rotation2::new(dice.within(PI)),
                cell_m: scale * size_m,
                density: dice.between(0.35, 1.0),
                noise: dice.noise(),
                motifs: (0..REPERTOIRE).map(|_| Motif::new(palette, true, dice)).collect(),
            },
            _ => Self::Tendrils {
                noise: dice.noise(),
                size_m: scale * size_m,
                width: dice.scale(0.02, 0.09),
                colour: palette.dye(dice),
            },
        };
        [1.1, 0.6, 0.55, 0.9, 0.25].into_iter().enumerate().map(layer).collect()
    }

    pub fn washes(palette: &Palette, piece_m: f64, dice: &mut Dice) -> Vec<Self> {
        let wash = |scale: f64| Self::Wash {
            noise: dice.noise(),
            size_m: piece_m * scale * dice.scale(0.6, 1.6),
            level: dice.between(-0.2, 0.25),
            softness: dice.scale(0.02, 1.2),
            colour: palette.dye(dice),
        };
        [1.2, 0.6, 0.35].map(wash).into()
    }

    /// Its colour at a place, and how much it covers.
    pub fn at(&self, place: &Point2<f64>) -> Option<(Colour, f32)> {
        let covering = |colour: &Colour, cover: f64| (cover > 0.0).then_some((*colour, cover.min(1.0) as f32));
        match self {
            Self::Band { start_m, width_m, repeat_m, step_m, ground, motif } => {
                let up = cell_of((place.y - start_m) / repeat_m).1 * repeat_m / width_m;
                let within = vector![(cell_of(place.x / step_m).1 - 0.5) * step_m / width_m, up - 0.5] * 2.5;
                let worked = |(colour, cover): (Colour, f32)| ground.lerp(&colour, cover);
                (up < 1.0).then(|| (motif.at(within, SOFTNESS).map_or(*ground, worked), 1.0))
            }
            Self::Repeat { cell_m, drop, motifs } => {
                let (row, up) = cell_of(place.y / cell_m.y);
                let (column, across) = cell_of(place.x / cell_m.x + drop * (row & 1) as f64);
                motifs[((row + column) & 1) as usize].at(vector![across - 0.5, up - 0.5] * 2.2, SOFTNESS)
            }
            Self::Zigzag { cell_m, height, width, colour } => {
                let rise = height * (cell_of(place.x / cell_m.x).1 - 0.5).abs();
                covering(colour, (width - cell_of(place.y / cell_m.y + rise).1) / SOFTNESS * 2.0)
            }
            Self::Scatter { turn, cell_m, density, noise, motifs } => {
                let lattice = turn * place / *cell_m;
                let ((column, across), (row, up)) = (cell_of(lattice.x), cell_of(lattice.y));
                let mut dice = noise.of_node(column, row).dice();
                let radius = dice.chance(*density).then(|| dice.between(0.25, 0.5))?;
                let from =
                    vector![across - dice.between(radius, 1.0 - radius), up - dice.between(radius, 1.0 - radius)];
                let way = vector![dice.within(1.0), dice.within(1.0)].try_normalize(1e-9)? / radius;
                motifs[dice.0.usize(..motifs.len())].at(vector![way.dot(&from), way.perp(&from)], SOFTNESS)
            }
            Self::Tendrils { noise, size_m, width, colour } => {
                let slanted = Point2::new(place.x + 0.4 * place.y, place.y - 0.7 * place.x);
                let level = noise.at(place, *size_m) + 0.6 * noise.at(&slanted, 0.8 * size_m);
                covering(colour, (width - level.abs()) / SOFTNESS * 2.0)
            }
            Self::Wash { noise, size_m, level, softness, colour } => {
                covering(colour, (noise.ragged(place, *size_m) - level) / softness)
            }
        }
    }
}
