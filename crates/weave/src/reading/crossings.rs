//! How each crossing looks.

use crate::lattice::Block;
use crate::plane::{Plane, mean};

const THREADS: usize = Block::THREADS;
/// A crossing that gathers less weight than this is partly off the cloth. A whole one gathers about fifteen.
const LEAST_WEIGHT: f32 = 6.0;

/// A pixel a crossing, with a column for each thread of the first system. Both have a mean of 0 and a variance of 1.
pub struct Crossings {
    /// Positive where edges and fibres run with the first system, which then lies on top.
    pub grain: Plane,
    /// Where the systems differ in colour, this tells them apart better.
    pub tone: Plane,
}

impl Crossings {
    pub fn of(block: &Block) -> Self {
        let [across, down] = block.detail.slopes();
        let mut sums = vec![[0.0_f32; 4]; THREADS * THREADS];
        for &(at, place) in &block.places {
            let [tone, across, down] = [&block.detail, &across, &down].map(|plane| plane.values[at]);
            if (across + down).is_nan() {
                continue;
            }
            let weight: f32 = place.iter().map(|&at| at - at as usize as f32).map(|at| 4.0 * at * (1.0 - at)).product();
            let parts = [1.0, tone, across.abs(), down.abs()];
            let sum = &mut sums[place[1] as usize * THREADS + place[0] as usize];
            sum.iter_mut().zip(parts).for_each(|(sum, part)| *sum += weight * part);
        }
        let plane = |value: fn([f32; 4]) -> f32| {
            let values = sums.iter().map(|&sum| if sum[0] > LEAST_WEIGHT { value(sum) } else { f32::NAN }).collect();
            standardised(Plane { width: THREADS, values })
        };
        let grain = plane(|[_, _, across, down]| (across - down) / (across + down));
        Self { grain, tone: plane(|[weight, tone, ..]| tone / weight) }
    }
}

/// Without each thread's own mean, which tells of its dye and its thickness and not of the binding.
fn standardised(mut plane: Plane) -> Plane {
    for thread_of in [|at| at % THREADS, |at| at / THREADS] as [fn(usize) -> usize; 2] {
        let cells = |thread: usize| (0..THREADS * THREADS).filter(move |&at| thread_of(at) == thread);
        let means: Vec<_> = (0..THREADS).map(|thread| mean(cells(thread).map(|at| plane.values[at]))).collect();
        plane.values.iter_mut().enumerate().for_each(|(at, value)| *value -= means[thread_of(at)]);
    }
    let deviation = mean(plane.values.iter().map(|value| value * value)).sqrt();
    plane.map(|value| value / deviation)
}
