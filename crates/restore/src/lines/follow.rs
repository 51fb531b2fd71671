//! Fills a band along a line with overlapping blocks from where that line survives, chosen together by dynamic
//! programming (Sun, Yuan, Jia and Shum, 2005). The blocks are bent to follow the line.

use std::collections::BTreeMap;

use nalgebra::{Point2, Vector2};
use selvedge_imaging::{Colour, Grid};

use crate::canvas::{Canvas, Paint, Spot, State, pixel, point, sharp_at, spot_at};
use crate::membrane::Membrane;

const MOST_SOURCES: usize = 64;
/// The share of a block that must survive for it to be copied.
const LEAST_SURVIVING: f32 = 0.85;

/// A line, at every pixel of its length: the place, and the direction along it.
struct Track(Vec<(Point2<f32>, Vector2<f32>)>);

impl Track {
    /// Corners are rounded over `easing` pixels, so that the band does not fold. Points far off the canvas are left out.
    fn new(line: &[Point2<f64>], canvas: &Canvas, easing: usize) -> Self {
        let far = 2.0 * canvas.width.max(canvas.height) as f32;
        let corners: Vec<_> = line.iter().map(|at| at.cast::<f32>()).filter(|at| at.coords.norm() < far).collect();
        let (mut places, mut ahead) = (Vec::new(), 0.0);
        for pair in corners.windows(2).filter(|pair| pair[0] != pair[1]) {
            let length = (pair[1] - pair[0]).norm();
            while ahead < length {
                places.push(pair[0] + (pair[1] - pair[0]) * (ahead / length));
                ahead += 1.0;
            }
            ahead -= length;
        }
        let heading = |at: usize| places[(at + easing).min(places.len() - 1)] - places[at.saturating_sub(easing)];
        Self(
            (0..places.len()).map(|at| (places[at], heading(at).try_normalize(1e-6).unwrap_or(Vector2::x()))).collect(),
        )
    }

    /// `offset` is along the line, and then to its side.
    fn place(&self, station: usize, offset: Vector2<f32>) -> Point2<f32> {
        let (at, heading) = self.0[station];
        at + heading * offset.x + Vector2::new(-heading.y, heading.x) * offset.y
    }

    /// Each pixel of the band, by row and column, with its nearest station and its offset from that.
    fn band(&self, canvas: &Canvas, half_width: usize) -> BTreeMap<(u32, u32), (usize, Vector2<f32>)> {
        let mut band = BTreeMap::new();
        for (station, &(at, heading)) in self.0.iter().enumerate() {
            let sideways = (0..=4 * half_width).map(|step| step as f32 / 2.0 - half_width as f32);
            for offset in sideways.flat_map(|aside| [Vector2::new(0.0, aside), Vector2::new(0.5, aside)]) {
                let [x, y] = pixel(self.place(station, offset));
                if canvas.get(x, y).is_some_and(|spot| spot.state != State::Absent) {
                    let from = point((x as u32, y as u32)) - at;
                    band.entry((y as u32, x as u32))
                        .or_insert((station, Vector2::new(from.dot(&heading), heading.perp(&from))));
                }
            }
        }
        band
    }
}

/// `None` where the line crosses no loss, or too little of it survives.
pub fn along(canvas: &Canvas, line: &[Point2<f64>], half_width: usize) -> Option<Paint> {
    let (track, step) = (Track::new(line, canvas, half_width), half_width);
    let last_start = track.0.len().checked_sub(2 * step)?;
    // The band, straightened: a row for each station.
    let strip = Grid::from_fn(2 * half_width as u32 + 1, track.0.len() as u32, |x, y| {
        spot_at(canvas, track.place(y as usize, Vector2::new(0.0, x as f32 - half_width as f32)))
    });
    let rows =
        |start: usize, count: usize| &strip.values()[start * strip.width as usize..][..count * strip.width as usize];
    strip.values().iter().find(|spot| spot.state == State::Lost)?;
    let is_source = |&start: &usize| {
        let block = rows(start, 2 * step);
        block.iter().filter(|spot| spot.survives()).count() as f32 >= LEAST_SURVIVING * block.len() as f32
    };
    let sources: Vec<_> = (0..=last_start).filter(is_source).collect();
    let sources: Vec<_> = sources.iter().copied().step_by(sources.len() / MOST_SOURCES + 1).collect();

    let starts: Vec<_> = (0..=last_start).step_by(step).collect();
    let fits = |start: usize| {
        sources.iter().map(|&source| difference(rows(start, 2 * step), rows(source, 2 * step))).collect()
    };
    let joints =
        |&next: &usize| sources.iter().map(|&last| difference(rows(last + step, step), rows(next, step))).collect();
    let chosen =
        cheapest_path(starts.iter().map(|&start| fits(start)), &sources.iter().map(joints).collect::<Vec<_>>())?;

    let copy = |station: usize, offset: Vector2<f32>| {
        let blocks = ((station / step).saturating_sub(1)..=station / step).filter(|&block| block < starts.len());
        let parts = blocks.filter_map(|block| {
            let within = station - starts[block];
            let weight = (within + 1).min(2 * step - within).pow(2) as f32;
            Some(sharp_at(canvas, track.place(sources[chosen[block]] + within, offset))?.push(1.0) * weight)
        });
        parts.reduce(|a, b| a + b).map(|sum| sum.xyz() / sum.w)
    };
    let in_strip = |station: usize, offset: Vector2<f32>| {
        (((offset.y + half_width as f32) as u32).min(strip.width - 1), station as u32)
    };
    let band = track.band(canvas, half_width).into_iter();
    let copied: Vec<(_, _, Colour)> = band
        .filter_map(|((y, x), (station, offset))| Some(((x, y), in_strip(station, offset), copy(station, offset)?)))
        .collect();
    let known = copied.iter().filter(|one| canvas[one.0].is_known());
    let differences = known.map(|&(at, straight, colour)| (straight, canvas[at].colour() - colour));
    let shade = Membrane::of_shade((strip.width, strip.height), half_width as u32, differences);
    let lost = copied.iter().filter(|one| canvas[one.0].state == State::Lost);
    Some(
        lost.map(|&(at, straight, colour)| (at, Spot::new(colour + shade.at(straight).xyz(), State::Conjectured)))
            .collect(),
    )
}

/// Where both are known. A large block is sampled.
fn difference(a: &[Spot], b: &[Spot]) -> f32 {
    let pairs = a.iter().zip(b).step_by(a.len() / 400 * 2 + 1).filter(|(a, b)| a.is_known() && b.is_known());
    pairs.map(|(a, b)| (a.colour() - b.colour()).norm_squared()).sum::<f32>() * (a.len() / 400 * 2 + 1) as f32
}

/// Viterbi's algorithm. `joints[next][last]` is the cost of one source after another. `None` with no sources.
fn cheapest_path(mut fits: impl Iterator<Item = Vec<f32>>, joints: &[Vec<f32>]) -> Option<Vec<usize>> {
    let cheapest = |costs: &mut dyn Iterator<Item = f32>| costs.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
    let (mut costs, mut origins) = (fits.next()?, Vec::new());
    for fit in fits {
        let arrive = |joints: &Vec<f32>| cheapest(&mut costs.iter().zip(joints).map(|(so_far, joint)| so_far + joint));
        let arrivals: Vec<_> = joints.iter().filter_map(arrive).collect();
        costs = arrivals.iter().zip(fit).map(|(arrival, fit)| arrival.1 + fit).collect();
        origins.push(arrivals);
    }
    let mut path = vec![cheapest(&mut costs.into_iter())?.0];
    origins.iter().rev().for_each(|arrivals| path.push(arrivals[path[path.len() - 1]].0));
    path.reverse();
    Some(path)
}
