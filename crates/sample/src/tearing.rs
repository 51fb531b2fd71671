use nalgebra::{Point2, Vector2, Vector3, vector};

use crate::cloth::{self, SIZE_M, THREADS_PER_M};
use crate::noise::Noise;

const COLUMNS: usize = 3;
const ROWS: usize = 2;
/// How far a tear strays from a straight line.
const RAGGEDNESS_M: f64 = 0.02;
/// The most that wear takes from each side of a tear.
const WEAR_M: f64 = 0.003;

pub struct TornCloth {
    noise: Noise,
    /// Each piece is what lies nearest to one of these, give or take the raggedness.
    centres: Vec<Point2<f64>>,
}

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    cloth: &'a TornCloth,
    index: usize,
}

impl TornCloth {
    pub const SIZE_M: Vector2<f64> = SIZE_M;
    pub const THREADS_PER_M: [f64; 2] = THREADS_PER_M;

    pub fn new(seed: u64) -> Self {
        let noise = Noise(seed);
        let centre = |index: usize| {
            let share = |cell: usize, count: usize, axis| {
                (cell as f64 + 0.5 + 0.2 * noise.at_node(index as i64, axis)) / count as f64
            };
            Point2::new(share(index % COLUMNS, COLUMNS, 0) * SIZE_M.x, share(index / COLUMNS, ROWS, 1) * SIZE_M.y)
        };
        Self { noise, centres: (0..COLUMNS * ROWS).map(centre).collect() }
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        (0..self.centres.len()).map(|index| Piece { cloth: self, index })
    }
}

impl Piece<'_> {
    pub(crate) fn noise(&self) -> Noise {
        self.cloth.noise.branch(100 + self.index as u64)
    }

    pub fn centre(&self) -> Point2<f64> {
        self.cloth.centres[self.index]
    }

    pub fn covers(&self, place: &Point2<f64>) -> bool {
        let noise = |label| self.cloth.noise.branch(label);
        let torn = place + RAGGEDNESS_M * vector![noise(10).ragged(place, 0.06), noise(11).ragged(place, 0.06)];
        let others = self.cloth.centres.iter().enumerate().filter(|(index, _)| *index != self.index);
        let nearest_other = others.map(|(_, centre)| (torn - centre).norm()).fold(f64::MAX, f64::min);
        let to_tear = (nearest_other - (torn - self.centre()).norm()) / 2.0;
        let to_border = torn.coords.min().min((SIZE_M - torn.coords).min()) - RAGGEDNESS_M / 2.0;
        let worn = WEAR_M * (0.6 + 0.4 * self.noise().at(place, 0.01));
        to_tear.min(to_border) > worn && (to_tear.min(to_border) < 0.015 || noise(12).ragged(place, 0.022) < 0.62)
    }

    /// The lowest and highest corners of a box round it.
    pub(crate) fn extent(&self) -> [Point2<f64>; 2] {
        const STEP_M: f64 = 0.004;
        let (columns, rows) = ((SIZE_M.x / STEP_M) as i32, (SIZE_M.y / STEP_M) as i32);
        let places = (0..=columns).flat_map(|x| (0..=rows).map(move |y| Point2::new(x, y).cast() * STEP_M));
        let [low, high] = places
            .filter(|place| self.covers(place))
            .fold([self.centre(); 2], |[low, high], place| [low.inf(&place), high.sup(&place)]);
        [low - Vector2::repeat(2.0 * STEP_M), high + Vector2::repeat(2.0 * STEP_M)]
    }

    /// Each piece has faded in its own way.
    pub(crate) fn colour(&self, place: &Point2<f64>, shows_threads: bool) -> [u8; 3] {
        let fresh = cloth::colour(self.cloth.noise, place, shows_threads);
        let faded = fresh.lerp(&Vector3::repeat(fresh.mean()), 0.12 + 0.1 * self.noise().at_node(0, 0));
        (faded * (1.0 + 0.06 * self.noise().at_node(1, 0))).map(|channel| channel as u8).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_never_overlap_and_most_of_the_cloth_survives() {
        for seed in 0..4 {
            let (cloth, mut random) = (TornCloth::new(seed), fastrand::Rng::with_seed(seed));
            let places = (0..2000).map(|_| Point2::new(random.f64() * SIZE_M.x, random.f64() * SIZE_M.y));
            let layers: Vec<_> =
                places.map(|place| cloth.pieces().filter(|piece| piece.covers(&place)).count()).collect();
            assert_eq!(layers.iter().max(), Some(&1));
            assert!(layers.iter().sum::<usize>() > 1400);
        }
    }
}
