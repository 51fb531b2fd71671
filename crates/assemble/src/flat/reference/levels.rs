//! The picture at several finenesses, so that a piece of any size is compared at about the same number of cells.

use std::sync::OnceLock;

use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::{Picture, shrunk};

use super::climb::{Lie, Samples};
use super::field;
use super::sweep::{COARSENING, Spectra};
use crate::flat::Piece;
use crate::flat::motion::Planar;
use crate::flat::plane::Plane;
use crate::flat::view::logarithms;

/// A piece is compared at about so many cells across, and not at all at fewer than the least.
pub const PIECE_CELLS: f32 = 60.0;
const LEAST_PIECE_CELLS: f32 = 28.0;
/// Across the picture, at its finest level.
const MOST_CELLS: f32 = 1400.0;
const LEVELS_AN_OCTAVE: f32 = 3.0;
/// Two places are one within this share of the piece's width, and this turn in radians.
const SAME_PLACE: f32 = 0.1;
const SAME_TURN: f32 = 0.2;

pub struct Levels {
    /// Lightness and hue, in cells of `step` pixels.
    colours: Plane<4>,
    step: f32,
    has_tones: bool,
    /// The finest first. Each is made when it is first asked for.
    levels: Vec<OnceLock<Level>>,
}

struct Level {
    field: Plane<5>,
    spectra: Spectra,
}

impl Levels {
    pub fn new(picture: &Picture) -> Self {
        let (width, height) = (picture.width() as f32, picture.height() as f32);
        let small = shrunk(picture, (MOST_CELLS * width.max(height) / (width * height).sqrt()) as u32);
        let cells = small.pixels().map(|pixel| logarithms([pixel[0], pixel[1], pixel[2], u8::MAX])).collect();
        let colours = Plane { width: small.width() as usize, height: small.height() as usize, cells };
        let octaves = ((colours.cells.len() as f32).sqrt() / PIECE_CELLS).log2().max(0.0);
        let levels = (0..=(octaves * LEVELS_AN_OCTAVE) as usize).map(|_| OnceLock::new()).collect();
        Self { step: width / small.width() as f32, has_tones: !is_drawing(&colours), colours, levels }
    }

    /// The root of the picture's area, in pixels.
    pub fn width(&self) -> f32 {
        (self.colours.cells.len() as f32).sqrt() * self.step
    }

    /// The width of the narrowest piece that can be placed, in pixels.
    pub fn narrowest(&self) -> f32 {
        LEAST_PIECE_CELLS * self.step
    }
}

/// In a drawing the paper shows nearly everywhere.
fn is_drawing(colours: &Plane<4>) -> bool {
    const BLOCKS: usize = 40;
    const AS_LIGHT: f32 = 0.12;
    let block = (colours.width.max(colours.height) / BLOCKS).max(2);
    let lightest = Plane::from_fn(colours.width / block, colours.height / block, |x, y| {
        let cells = (0..block * block).map(|at| colours.cell(x * block + at % block, y * block + at / block)[0]);
        [cells.fold(0.0, f32::max)]
    });
    let mut lightest = lightest.cells.into_flattened();
    lightest.sort_by(f32::total_cmp);
    let paper = lightest[lightest.len() * 3 / 4] - AS_LIGHT;
    lightest[lightest.len() / 20] > paper
        && 2 * colours.cells.iter().filter(|cell| cell[0] > paper).count() > colours.cells.len()
}

/// One piece against the level that suits it. Its answers are in the picture's pixels.
pub struct Search<'a> {
    level: &'a Level,
    /// The size of the level's cells, and where the first lies, in pixels.
    step: f32,
    first: Planar,
    field: Plane<5>,
    /// The piece's middle among its own cells, and its width in pixels.
    middle: Planar,
    width: f32,
    samples: Samples,
}

impl<'a> Search<'a> {
    /// `zoom` is the picture's pixels for one of the piece's. `None` if the piece would be too small or too large.
    pub fn new(levels: &'a Levels, piece: &Piece, zoom: f32) -> Option<Self> {
        let (view, width) = (&piece.front, piece.front.area.sqrt() * zoom);
        if !(levels.narrowest()..2.0 * levels.width()).contains(&width) {
            return None;
        }
        let number = ((width / PIECE_CELLS / levels.step).log2() * LEVELS_AN_OCTAVE).round() as usize;
        let number = number.min(levels.levels.len() - 1);
        let reduction = (number as f32 / LEVELS_AN_OCTAVE).exp2();
        let level = levels.levels[number].get_or_init(|| {
            let field = field::of(&levels.colours.resampled(reduction), levels.has_tones);
            Level { spectra: Spectra::of(&field), field }
        });
        let (step, grid, half) = (levels.step * reduction, view.colour_grid.scaled(zoom), Planar::new(0.5, 0.5));
        let field = field::of(&view.colours().resampled(step / grid.step), levels.has_tones);
        let (first, middle) = (half * (levels.step - 1.0 + step), -grid.first / step - half);
        Some(Self { level, step, first, samples: Samples::new(&field, middle), field, middle, width })
    }

    /// So many of the likeliest places, refined.
    pub fn best(&self, is_over: bool, count: usize, progress: &Progress) -> Result<Vec<Lie>, Cancelled> {
        let coarse = self.field.resampled(COARSENING);
        let rough = self.level.spectra.sweep(&coarse, self.middle / COARSENING, is_over, count, progress)?;
        Ok(rough.into_iter().map(|lie| self.in_pixels(self.samples.climb(&self.level.field, lie))).collect())
    }

    pub fn are_alike(&self, one: &Lie, other: &Lie) -> bool {
        one.is_over == other.is_over && one.is_near(other, SAME_PLACE * self.width, SAME_TURN)
    }

    /// The nearest places that would count as others. Along a stripe they are as good.
    pub fn slid(&self, lie: &Lie) -> impl Iterator<Item = Lie> {
        const WAYS: u8 = 48;
        let slide =
            |way| Planar::from_polar(SAME_PLACE * self.width, f32::from(way) * std::f32::consts::TAU / f32::from(WAYS));
        let slid = (0..WAYS).map(move |way| Lie { middle: lie.middle + slide(way), ..*lie });
        let turned = [-SAME_TURN, SAME_TURN].map(|by| Lie { turn: lie.turn + by, ..*lie });
        slid.chain(turned).map(|lie| {
            let in_cells = Lie { middle: (lie.middle - self.first) / self.step, ..lie };
            self.in_pixels(self.samples.measured(&self.level.field, in_cells))
        })
    }

    fn in_pixels(&self, lie: Lie) -> Lie {
        Lie { middle: self.first + lie.middle * self.step, ..lie }
    }
}
