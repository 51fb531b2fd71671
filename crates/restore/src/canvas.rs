//! The cloth while it is worked on: each pixel's colour and how that is known, at every scale.

use nalgebra::{Point2, Vector3};
use selvedge_imaging::{Colour, Frame, Grid, Mask, Picture};

/// Halving stops before the longer side is shorter than this.
const SHORTEST_SIDE: u32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// Neither cloth nor to be filled.
    #[default]
    Absent,
    Lost,
    Conjectured,
    Inferred,
    Surviving,
}

#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub bytes: [u8; 3],
    pub state: State,
}

pub type Canvas = Grid<Spot>;

/// New pixels for the finest level.
pub type Paint = Vec<((u32, u32), Spot)>;

impl Spot {
    pub fn new(colour: Colour, state: State) -> Self {
        Self { bytes: bytes_of(colour), state }
    }

    #[inline]
    pub fn colour(self) -> Colour {
        Vector3::from(self.bytes.map(f32::from))
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self.state > State::Lost
    }

    #[inline]
    pub fn survives(self) -> bool {
        self.state == State::Surviving
    }
}

#[inline]
pub fn bytes_of(colour: Colour) -> [u8; 3] {
    [colour.x, colour.y, colour.z].map(|level| (level + 0.5) as u8)
}

/// Each level is half the size of the one before.
pub struct Pyramid {
    pub levels: Vec<Canvas>,
}

impl Pyramid {
    /// Of the part of the picture within `frame`. Where the two masks overlap, a pixel is lost.
    pub fn new(picture: &Picture, surviving: &Mask, lost: Option<&Mask>, frame: Frame) -> Self {
        let mut finest = Grid::par_from_fn(frame.width, frame.height, |_, _| Spot::default());
        for (x, y) in surviving.cropped(frame).pixels() {
            finest[(x, y)] = Spot { bytes: picture[(x + frame.left, y + frame.top)].0, state: State::Surviving };
        }
        for at in lost.map(|lost| lost.cropped(frame)).iter().flat_map(Mask::pixels) {
            finest[at] = Spot { bytes: [0; 3], state: State::Lost };
        }
        let halved = |fine: &Canvas| {
            (fine.width.max(fine.height) >= 2 * SHORTEST_SIDE)
                .then(|| Grid::par_from_fn(fine.width.div_ceil(2), fine.height.div_ceil(2), |x, y| merged(fine, x, y)))
        };
        Self { levels: std::iter::successors(Some(finest), halved).collect() }
    }

    pub fn finest(&self) -> &Canvas {
        &self.levels[0]
    }

    /// The finest level that has no more than so many pixels, and is not far longer than a square of them.
    pub fn level_within(&self, pixels: usize) -> usize {
        let longest = 4 * pixels.isqrt() as u32;
        let fits = |level: &Canvas| level.values().len() <= pixels && level.width.max(level.height) <= longest;
        self.levels.iter().position(fits).unwrap_or(self.levels.len() - 1)
    }

    pub fn paint(&mut self, paint: &Paint) {
        paint.iter().for_each(|&(at, spot)| self.levels[0][at] = spot);
        let mut changed: Vec<_> = paint.iter().map(|&((x, y), _)| (y, x)).collect();
        for level in 1..self.levels.len() {
            changed.iter_mut().for_each(|at| *at = (at.0 / 2, at.1 / 2));
            changed.dedup();
            changed.sort();
            changed.dedup();
            for &(y, x) in &changed {
                self.levels[level][(x, y)] = merged(&self.levels[level - 1], x, y);
            }
        }
    }
}

/// The pixels of the finer level that make up one of the coarser.
#[inline]
pub fn children<T: Copy>(fine: &Grid<T>, x: u32, y: u32) -> [T; 4] {
    let (right, bottom) = ((2 * x + 1).min(fine.width - 1), (2 * y + 1).min(fine.height - 1));
    [fine[(2 * x, 2 * y)], fine[(right, 2 * y)], fine[(2 * x, bottom)], fine[(right, bottom)]]
}

/// It is as well known as the second best of its four, so that specks of loss vanish from the coarse levels.
fn merged(fine: &Canvas, x: u32, y: u32) -> Spot {
    let spots = children(fine, x, y);
    let [a, b, c, d] = spots.map(|spot| spot.state);
    let state = a.max(b).min(c.max(d)).max(a.min(b)).max(c.min(d));
    let known = spots.into_iter().filter(|spot| spot.is_known());
    let (sum, count) = known.fold((Colour::zeros(), 0.0_f32), |(sum, count), spot| (sum + spot.colour(), count + 1.0));
    Spot::new(sum / count.max(1.0), state)
}

/// How many of the finest pixels lie along the side of one at this level.
#[inline]
pub fn zoom(level: usize) -> f32 {
    (1_u32 << level) as f32
}

#[inline]
pub fn to_level(place: Point2<f32>, level: usize) -> Point2<f32> {
    place.map(|along| (along + 0.5) / zoom(level) - 0.5)
}

#[inline]
pub fn from_level(place: Point2<f32>, level: usize) -> Point2<f32> {
    place.map(|along| (along + 0.5) * zoom(level) - 0.5)
}

#[inline]
pub fn point((x, y): (u32, u32)) -> Point2<f32> {
    Point2::new(x as f32, y as f32)
}

/// The pixel that a place lies in.
#[inline]
pub fn pixel(place: Point2<f32>) -> [i32; 2] {
    // Casting rounds towards nought, and is much quicker than `floor`.
    [place.x, place.y].map(|along| (along + 0.5) as i32 - i32::from(along < -0.5))
}

#[inline]
pub fn spot_at(canvas: &Canvas, place: Point2<f32>) -> Spot {
    let [x, y] = pixel(place);
    canvas.get(x, y).unwrap_or_default()
}

/// The surviving colour between pixels, and how it changes across and down.
#[inline]
pub fn sloped_at(canvas: &Canvas, place: Point2<f32>) -> Option<[Colour; 3]> {
    let (x, y) = (place.x as u32, place.y as u32);
    if !(place.x >= 0.0 && place.y >= 0.0 && x < canvas.width - 1 && y < canvas.height - 1) {
        return None;
    }
    let spots = [canvas[(x, y)], canvas[(x + 1, y)], canvas[(x, y + 1)], canvas[(x + 1, y + 1)]];
    spots.iter().all(|spot| spot.survives()).then(|| {
        let ([a, b, c, d], across, down) = (spots.map(Spot::colour), place.x - x as f32, place.y - y as f32);
        let (top, bottom) = (a + (b - a) * across, c + (d - c) * across);
        [top + (bottom - top) * down, (b - a) * (1.0 - down) + (d - c) * down, bottom - top]
    })
}

#[inline]
pub fn surviving_at(canvas: &Canvas, place: Point2<f32>) -> Option<Colour> {
    sloped_at(canvas, place).map(|[colour, ..]| colour)
}

/// As [`surviving_at`], by Catmull and Rom's cubic where there is room, which keeps threads sharp in a copy.
pub fn sharp_at(canvas: &Canvas, place: Point2<f32>) -> Option<Colour> {
    let plain = surviving_at(canvas, place)?;
    let weights = |t: f32| {
        let rest = 1.0 - t;
        [
            -0.5 * t * rest * rest,
            1.0 + t * t * (1.5 * t - 2.5),
            1.0 + rest * rest * (1.5 * rest - 2.5),
            -0.5 * t * t * rest,
        ]
    };
    let (x, y) = (place.x as i32, place.y as i32);
    let (across, down) = (weights(place.x - x as f32), weights(place.y - y as f32));
    let mut sum = Colour::zeros();
    for (row, down) in (y - 1..).zip(down) {
        for (column, across) in (x - 1..).zip(across) {
            let Some(spot) = canvas.get(column, row).filter(|spot| spot.survives()) else { return Some(plain) };
            sum += spot.colour() * (across * down);
        }
    }
    Some(sum)
}
