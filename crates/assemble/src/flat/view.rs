//! One side of a piece, boiled down. Nothing here depends on the other pieces.

use std::sync::LazyLock;

use nalgebra::Point2;
use selvedge_imaging::{Frame, Mask, Picture};

use super::kept::kept_by_fields;
use super::motion::Planar;
use super::piece::PieceError;
use super::plane::{Plane, add, plain};
use super::spectrum::{Ring, Spectrum};
use super::threads::Threads;

/// The most cells across a piece, for its texture and for its colours.
const TEXTURE_CELLS: f32 = 640.0;
const COLOUR_CELLS: f32 = 240.0;
/// A ribbon's frame may be this many times as long as those.
const LONGEST_FRAME: f32 = 4.0;
const FEWEST_PIXELS: u64 = 64;

/// Places are in pixels from the piece's centre.
#[derive(Debug)]
pub struct View {
    /// In the picture.
    pub centre: Point2<f64>,
    /// Whether it is the picture's mirror image, with x reversed.
    pub is_mirrored: bool,
    /// In pixels.
    pub area: f32,
    pub outline: Vec<Planar>,
    pub colour_grid: Grid,
    /// sRGB and cover.
    colours: Vec<[u8; 4]>,
    pub heights: Option<Plane<2>>,
    pub texture_grid: Grid,
    pub spectrum: Spectrum,
    pub threads: [Threads; 2],
}

/// Where a plane's cells lie.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub first: Planar,
    pub step: f32,
    width: usize,
}

kept_by_fields!(Grid { first, step, width } if |grid| grid.step >= 1.0 && grid.width > 0);
kept_by_fields!(
    View { centre, is_mirrored, area, outline, colour_grid, colours, heights, texture_grid, spectrum, threads }
    if |view| view.area >= FEWEST_PIXELS as f32
        && !view.outline.is_empty()
        && !view.colours.is_empty()
        && view.colours.len().is_multiple_of(view.colour_grid.width)
);

impl Grid {
    pub fn cell_at(&self, place: Planar) -> Planar {
        (place - self.first) / self.step
    }

    pub fn scaled(self, scale: f32) -> Self {
        Self { first: self.first * scale, step: self.step * scale, ..self }
    }
}

impl View {
    pub fn of(picture: &Picture, mask: &Mask, heights: Option<&[f32]>, is_mirrored: bool) -> Result<Self, PieceError> {
        let pixels = picture.len() / 3;
        if picture.dimensions() != (mask.width(), mask.height()) || heights.is_some_and(|all| all.len() != pixels) {
            return Err(PieceError::SizesDiffer);
        }
        let mask = mask.largest_piece();
        let found = (mask.bounds(), mask.centroid(), mask.outlines(0.0).into_iter().next());
        let ((Some(frame), Some(centre), Some(outline)), FEWEST_PIXELS..) = (found, mask.area()) else {
            return Err(PieceError::TooSmall);
        };
        let area = mask.area() as f32;
        // The outermost pixels are mixed with the backdrop.
        let inner =
            Some(mask.eroded(1 + (area.sqrt() / 500.0) as u32)).filter(|inner| inner.area() > 0).unwrap_or(mask);
        let sampler = Sampler { mask: &inner, frame, centre, is_mirrored, piece_width: area.sqrt() };

        let mut outline: Vec<_> = outline.outer.into_iter().map(|point| sampler.place(point)).collect();
        if is_mirrored {
            outline.reverse();
        }
        let bytes = picture.as_raw().as_chunks::<3>().0;
        let (colours, colour_grid) =
            sampler.reduced(COLOUR_CELLS, |at| [bytes[at][0], bytes[at][1], bytes[at][2], 1].map(f32::from));
        let packed = |cell: &[f32; 4]| {
            let [red, green, blue, _] = plain(*cell);
            [red, green, blue, 255.0 * cell[3]].map(|value| (value + 0.5) as u8)
        };
        let sign = if is_mirrored { -1.0 } else { 1.0 };
        let heights = heights.map(|all| {
            sampler.reduced(COLOUR_CELLS, |at| if all[at].is_finite() { [sign * all[at], 1.0] } else { [0.0; 2] }).0
        });

        let grey = |at: usize| [f32::from(bytes[at].iter().map(|&byte| u16::from(byte)).sum::<u16>()), 1.0];
        let (greys, texture_grid) = sampler.reduced(TEXTURE_CELLS, grey);
        let cells = area.sqrt() / texture_grid.step;
        let detail = detail(&greys, cells);
        let spectrum = Spectrum::of(&detail, cells / 4.0);
        Ok(Self {
            centre,
            is_mirrored,
            area,
            outline: super::curve::resampled(&outline, (area.sqrt() / 400.0).max(0.7)),
            colour_grid,
            colours: colours.cells.iter().map(packed).collect(),
            heights,
            texture_grid,
            threads: spectrum.grain.map(|along| Threads::of(&detail, along, cells)),
            spectrum,
        })
    }

    pub fn colours(&self) -> Plane<4> {
        let width = self.colour_grid.width;
        Plane {
            width,
            height: self.colours.len() / width,
            cells: self.colours.iter().copied().map(logarithms).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        let per_cell = if self.heights.is_some() { 12 } else { 4 };
        per_cell * self.colours.len() + 8 * self.outline.len() + size_of::<Ring>() * self.spectrum.rings.len()
    }
}

/// From sRGB and cover to lightness, red against green and yellow against blue. They are logarithms, which a stain or a
/// dimmer light only shifts.
pub fn logarithms(bytes: [u8; 4]) -> [f32; 4] {
    static LOGS: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| (byte as f32 + 24.0).ln()));
    let (logs, cover) = (&*LOGS, f32::from(bytes[3]) / 255.0);
    let [red, green, blue, _] = bytes.map(|byte| logs[usize::from(byte)]);
    [(red + green + blue) / 3.0, 1.5 * (red - green), (red + green) / 2.0 - blue, 1.0].map(|value| value * cover)
}

struct Sampler<'a> {
    mask: &'a Mask,
    frame: Frame,
    centre: Point2<f64>,
    is_mirrored: bool,
    piece_width: f32,
}

impl Sampler<'_> {
    fn place(&self, pixel: Point2<f64>) -> Planar {
        let step = (pixel - self.centre).cast::<f32>();
        Planar::new(if self.is_mirrored { -step.x } else { step.x }, step.y)
    }

    /// Averages square blocks of the mask's pixels, which `value` gives by their index.
    fn reduced<const N: usize>(&self, cells: f32, value: impl Fn(usize) -> [f32; N]) -> (Plane<N>, Grid) {
        let Frame { left, top, width, height } = self.frame;
        let block = (self.piece_width.max(width.max(height) as f32 / LONGEST_FRAME) / cells).ceil().max(1.0) as u32;
        let mut plane = Plane::blank(width.div_ceil(block) as usize, height.div_ceil(block) as usize);
        let columns: Vec<_> =
            (0..width).map(|x| (if self.is_mirrored { width - 1 - x } else { x } / block) as usize).collect();
        for (y, run) in self.mask.runs() {
            let row = &mut plane.cells[((y - top) / block) as usize * plane.width..];
            for x in run {
                let pixel = value(y as usize * self.mask.width() as usize + x as usize);
                add(&mut row[columns[(x - left) as usize]], &pixel, 1.0 / (block * block) as f32);
            }
        }
        let corner = Point2::new(if self.is_mirrored { left + width - 1 } else { left }, top).cast();
        let grid = Grid {
            first: self.place(corner) + Planar::new(0.5, 0.5) * (block - 1) as f32,
            step: block as f32,
            width: plane.width,
        };
        (plane, grid)
    }
}

/// Contrast against the surroundings, fading out towards the edges so that these draw no lines of their own.
fn detail(greys: &Plane<2>, piece_width: f32) -> Plane<2> {
    let (around, near) = (greys.blurred((piece_width / 12.0) as usize + 1), greys.boxed(2));
    let contrast = |((cell, around), near): ((&[f32; 2], &[f32; 2]), &[f32; 2])| {
        let (weight, mean) = (cell[1] * (2.0 * near[1] - 1.0).max(0.0), plain(*around)[0]);
        [weight * (plain(*cell)[0] - mean) / (mean + 72.0), weight]
    };
    Plane { cells: greys.cells.iter().zip(&around.cells).zip(&near.cells).map(contrast).collect(), ..*greys }
}
