//! Whether the very same threads run through two pieces.

use super::motion::{Motion, Planar, dot};
use super::plane::Plane;
use super::threads::Threads;
use super::view::Grid;

/// Tones are compared at this spacing.
pub const STEP: f32 = 1.0 / 3.0;
/// The pieces may have stretched differently, so the match may slip one step in every so many.
const CHUNK: usize = 18;
/// What a slip costs, in correlation over one chunk.
const SLIP_COST: f32 = 0.2;

pub struct Fingerprint {
    threads: Threads,
    grid: Grid,
    /// Thread by thread, and a few threads at a time. Each is kept forwards and backwards.
    tones: [[Vec<f32>; 2]; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Agreement {
    pub correlation: f32,
    /// How far the best match stands above chance, in standard deviations.
    pub certainty: f32,
    /// And above the best that lies elsewhere.
    pub lead: f32,
    /// How far to move `b` across `a`'s threads, leftwards of the way that they run.
    pub slide: f32,
    /// The width of the threads that they share.
    pub width: f32,
}

impl Fingerprint {
    pub fn new(threads: &Threads, grid: Grid) -> Self {
        let own =
            Plane { width: threads.tones.len(), height: 1, cells: threads.tones.iter().map(|&tone| [tone]).collect() };
        let taps = (STEP / grid.step).ceil().clamp(1.0, 64.0) as usize;
        let tone = |at: usize| {
            let place = |tap: usize| (at as f32 + (tap as f32 + 0.5) / taps as f32 - 0.5) * STEP / grid.step;
            (0..taps).map(|tap| own.at(place(tap).into())[0]).sum::<f32>()
        };
        let even = Plane::from_fn((own.width as f32 * grid.step / STEP) as usize, 1, |at, _| [tone(at)]);
        let tones = [even.boxed(1), even.blurred(3)].map(|plane| {
            let forwards = plane.cells.into_flattened();
            [forwards.clone(), forwards.into_iter().rev().collect()]
        });
        Self { threads: threads.clone(), grid, tones }
    }

    pub fn persistence(&self) -> f32 {
        self.threads.persistence
    }

    fn thread_at(&self, place: Planar) -> f32 {
        self.threads.thread_at(self.grid.cell_at(place)) * self.grid.step / STEP
    }

    /// Compares the threads that would meet at a place on `a`, and those up to `reach` to either side.
    pub fn against(&self, b: &Self, a_from_b: Motion, place: Planar, reach: f32, fineness: usize) -> Agreement {
        let is_reversed = dot(self.threads.along, a_from_b.turn * b.threads.along) < 0.0;
        let (ours, theirs) = (&self.tones[fineness][0], &b.tones[fineness][usize::from(is_reversed)]);
        let (here, there) = (self.thread_at(place), b.thread_at(a_from_b.inverse() * place));
        let offset = (if is_reversed { theirs.len() as f32 - 1.0 - there } else { there } - here).round() as isize;
        let reach = (reach / STEP) as isize;
        let slides = 2 * reach as usize + 1;
        let padded: Vec<_> = (offset - reach..offset + reach + ours.len() as isize)
            .map(|at| usize::try_from(at).ok().and_then(|at| theirs.get(at)).copied().unwrap_or(0.0))
            .collect();
        let power = |tones: &[f32]| tones.iter().map(|tone| tone * tone).sum::<f32>();

        // Viterbi's method. Each path is its sum of products, and its slide where the pieces meet.
        let mut paths: Vec<_> = (0..slides).map(|slide| (0.0_f32, slide)).collect();
        let (mut before, mut products) = (paths.clone(), vec![0.0; slides]);
        let (mut most, mut shared) = (1e-9, 1e-18);
        for (start, chunk) in (0..).step_by(CHUNK).zip(ours.chunks(CHUNK)) {
            let facing = &padded[start..start + chunk.len() + slides - 1];
            let scale = (power(chunk) * power(facing) * chunk.len() as f32 / facing.len() as f32).sqrt();
            if scale > 0.0 {
                products.fill(0.0);
                for (tone, facing) in chunk.iter().zip(facing.windows(slides)) {
                    products.iter_mut().zip(facing).for_each(|(sum, other)| *sum += tone * other);
                }
                std::mem::swap(&mut paths, &mut before);
                for (slide, (path, product)) in paths.iter_mut().zip(&products).enumerate() {
                    *path = before[slide];
                    for near in [slide.wrapping_sub(1), slide + 1].into_iter().filter_map(|near| before.get(near)) {
                        if near.0 - SLIP_COST * scale > path.0 {
                            *path = (near.0 - SLIP_COST * scale, near.1);
                        }
                    }
                    *path = (path.0 + product, if start as f32 <= here { slide } else { path.1 });
                }
                (most, shared) = (most + scale, shared + scale * scale);
            }
        }
        let best =
            paths.iter().copied().fold((0.0, reach as usize), |best, path| if path.0 > best.0 { path } else { best });
        let rival = paths
            .iter()
            .filter(|path| path.1.abs_diff(best.1) > 3 + 4 * fineness)
            .fold(0.0, |most, path| path.0.max(most));
        // So many tones in a chunk are independent.
        let chance = (shared / [CHUNK as f32 / 3.0, CHUNK as f32 / 8.0][fineness]).sqrt();
        Agreement {
            correlation: best.0 / most,
            certainty: (best.0 / most).min(0.95).atanh() * most / chance,
            lead: (best.0 - rival) / chance,
            slide: (reach - best.1 as isize) as f32 * STEP,
            width: most * most / shared * CHUNK as f32 * STEP,
        }
    }
}
