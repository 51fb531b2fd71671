//! What a tile foretells of the picture just beyond each of its edges, and how surely.
//!
//! The rows nearest an edge are split into details of several lengths. Each is carried on to the edge itself, by as much
//! of its slope as works within the tile, and is expected to be off by what it is off by there. As in Gallagher's
//! Mahalanobis gradients (2012), a busy edge is thus forgiven more than a calm one, but here that varies along the edge.

use selvedge_imaging::{Picture, shrunk};

use super::{SMALLEST_SIDE, TileError};

/// Larger tiles are shrunk to this many pixels.
const LARGEST_SIDE: u32 = 48;
const DEEPEST_ROW: usize = 8;
/// Each is a length in pixels, and whether the detail is a step between two such stretches or the level of one.
const DETAILS: [(usize, bool); 4] = [(1, true), (2, true), (4, true), (4, false)];
/// The square error that rounding to bytes leaves in any pixel.
const ROUNDING: f32 = 1.0 / 12.0;
/// Each cut within the tile tells this much less of the edge than the one before it.
const FADING: f32 = 0.5;
/// The share of its slope that a detail usually keeps, and how many cuts that is worth.
const USUAL_LEAN: f32 = 0.2;
const LEAN_WEIGHT: f32 = 4.0;
/// Details are compared so many at a time.
const LANES: usize = 8;
/// Errors have Student's distribution with three degrees of freedom.
const FREEDOM: f32 = 3.0;

#[derive(Clone, Debug)]
pub struct Tile {
    pub(super) side_px: u32,
    pub(super) edges: [Edge; 4],
    /// What a cut through its middle would cost, each way: the price of a true seam in this picture.
    pub(super) cuts: [f32; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Edge {
    values: Vec<f32>,
    /// This edge's half of the expected square error, times the degrees of freedom.
    spreads: Vec<f32>,
    /// What it costs against itself.
    own: i32,
}

impl Tile {
    /// Whether a picture of this width and height can be a tile.
    pub fn check((width, height): (u32, u32)) -> Result<(), TileError> {
        match width {
            _ if width != height => Err(TileError::NotSquare(width, height)),
            ..SMALLEST_SIDE => Err(TileError::TooSmall),
            _ => Ok(()),
        }
    }

    pub fn describe(picture: &Picture) -> Result<Self, TileError> {
        Self::check(picture.dimensions())?;
        let small = shrunk(picture, LARGEST_SIDE);
        let last = small.width() - 1;
        let edge = |way: usize, inset: u32| {
            let pixel = |depth: u32, along: u32| {
                let across = if way < 2 { last - depth } else { depth };
                let place = if way.is_multiple_of(2) { (across, along) } else { (along, across) };
                let [red, green, blue] = small[place].0.map(f32::from);
                [0.3 * red + 0.59 * green + 0.11 * blue, 0.7 * (red - green), 0.5 * (red + green) - blue]
            };
            let row = |depth: u32| (0..=last).map(|along| pixel(depth, along)).collect();
            Edge::new(&(inset..=last).take(DEEPEST_ROW).map(row).collect::<Vec<_>>())
        };
        let half = small.width() / 2;
        let cuts = [0, 1].map(|way| edge(way, half).against(&edge(way + 2, small.width() - half)));
        Ok(Self { side_px: picture.width(), edges: [0, 1, 2, 3].map(|way| edge(way, 0)), cuts })
    }
}

impl Edge {
    /// The rows lie along the edge, the outermost first.
    fn new(rows: &[Vec<[f32; 3]>]) -> Self {
        let mut edge = Self::default();
        for (channel, (length, is_step)) in (0..3).flat_map(|channel| DETAILS.map(|detail| (channel, detail))) {
            let details = |row: &Vec<[f32; 3]>| {
                let mean = |pixels: &[[f32; 3]]| pixels.iter().map(|pixel| pixel[channel]).sum::<f32>() / length as f32;
                let levels: Vec<_> = row.chunks_exact(length).map(mean).collect();
                if is_step { levels.windows(2).map(|pair| pair[1] - pair[0]).collect() } else { levels }
            };
            let floor = ROUNDING * if is_step { 2.0 } else { 1.0 } / (length as f32).sqrt();
            edge.foretell(&rows.iter().map(details).collect::<Vec<_>>(), floor);
        }
        let padded = edge.values.len().next_multiple_of(LANES);
        edge.values.resize(padded, 0.0);
        edge.spreads.resize(padded, 1.0);
        Self { own: edge.surprise(&edge), ..edge }
    }

    /// Adds details of one kind, given row by row.
    fn foretell(&mut self, rows: &[Vec<f32>], floor: f32) {
        let count = rows[0].len();
        // At each cut within the tile: the step across it, and how the slopes on its two sides would mend that.
        let cuts = |at: usize| {
            rows.windows(4).map(move |four| {
                let [one, two, three, four] = [0, 1, 2, 3].map(|row| four[row][at]);
                (two - three, (two - one) - (three - four))
            })
        };
        let (shared, total) = (0..count).flat_map(cuts).fold((0.0, 0.0), |(shared, total), (step, mend)| {
            let trust = 1.0 / (step * step + mend * mend / 4.0 + 30.0 * floor);
            (shared - step * mend * trust, total + mend * mend * trust)
        });
        let lean = ((shared + USUAL_LEAN * LEAN_WEIGHT) / (total + LEAN_WEIGHT)).clamp(-0.5, 0.5);
        let square_error = |at: usize| {
            let slope = rows[0][at] - rows[1][at];
            let first = (0.5 * slope * slope, 1.0, 1.0);
            let (sum, weights, _) = cuts(at).fold(first, |(sum, weights, weight), (step, mend)| {
                (sum + weight * (step + lean * mend).powi(2), weights + weight, weight * FADING)
            });
            sum / weights
        };
        let errors: Vec<_> = (0..count).map(square_error).collect();
        let usual = (errors.iter().map(|error| error.sqrt()).sum::<f32>() / count as f32).powi(2);
        for at in 0..count {
            let beside = errors[at.saturating_sub(1)] + errors[(at + 1).min(count - 1)];
            self.values.push(rows[0][at] + lean * (rows[0][at] - rows[1][at]));
            self.spreads.push(FREEDOM * (0.5 * (0.4 * errors[at] + 0.2 * beside + 0.2 * usual) + floor));
        }
    }

    /// How much less likely, in nats, the two are to meet than edges that foretold each other perfectly.
    pub fn against(&self, other: &Self) -> f32 {
        /// `surprise` counts halves of logarithms to base 2, in parts of 2 to the 13th.
        const NATS: f32 = std::f32::consts::LN_2 / 2.0 / 8192.0;
        (self.surprise(other) - (self.own + other.own) / 2) as f32 * NATS
    }

    /// The bits of a float are its logarithm, near enough, and they are summed many at a time.
    fn surprise(&self, other: &Self) -> i32 {
        let log = |value: f32| (value.to_bits() >> 10) as i32;
        let (ours, theirs) = (self.values.iter().zip(&self.spreads), other.values.iter().zip(&other.spreads));
        let each = ours.zip(theirs).map(|((value, spread), (its_value, its_spread))| {
            let (spread, error) = (spread + its_spread, value - its_value);
            4 * log(spread + error * error) - 3 * log(spread)
        });
        each.sum()
    }
}
