//! One level of the synthesis: the picture as it stands, what may be changed in it, and what may be copied.

use selvedge_imaging::{Grid, Mask};

use crate::canvas::{Canvas, Spot, State, children};
use crate::membrane::{Membrane, Value};

/// The side of a patch. A row of one is 32 bytes, which suits vector instructions.
pub const PATCH: u32 = 8;
/// How much a difference in roughness counts beside one in colour.
const ROUGHNESS_WEIGHT: u32 = 2;

/// Red, green, blue, and how rough the cloth is at the finest level. Without the last, a weave and a smooth patch look
/// alike from afar, and the fill comes out smooth (Newson and others, 2014).
pub type Texel = [u8; 4];

pub struct Stage {
    pub texels: Grid<Texel>,
    pub lost: Mask,
    /// The loss, and the backdrop near it. That is made up too, so that it does not attract matches, and is not kept.
    pub free: Mask,
    /// The top left corners of the patches that wholly survive.
    pub is_source: Grid<bool>,
    /// Some of those, evenly spread.
    pub sources: Vec<[i32; 2]>,
}

#[inline]
pub fn value_of(texel: Texel) -> Value {
    Value::from(texel.map(f32::from))
}

#[inline]
pub fn texel_of(value: Value) -> Texel {
    [value.x, value.y, value.z, value.w].map(|level| (level + 0.5) as u8)
}

impl Stage {
    pub fn new(canvas: &Canvas, finer: Option<&Self>) -> Self {
        let (width, height) = (canvas.width, canvas.height);
        let texels = Grid::par_from_fn(width, height, |x, y| {
            let [red, green, blue] = canvas[(x, y)].bytes;
            let inherited =
                |finer: &Self| children(&finer.texels, x, y).map(|texel| u32::from(texel[3])).iter().sum::<u32>() / 4;
            [red, green, blue, finer.map_or_else(|| roughness(canvas, x, y), inherited).min(255) as u8]
        });
        let lost = canvas.mask(|at| canvas[at].state == State::Lost);
        let free = lost.grown(PATCH).filtered(|x, y| !canvas[(x, y)].is_known());
        let (is_source, sources) = sources_of(canvas);
        Self { texels, lost, free, is_source, sources }
    }

    /// The known pixels that touch the loss.
    pub fn rim(&self) -> Mask {
        self.lost.grown(2).without(&self.free)
    }

    /// Fills the loss smoothly from its edge.
    pub fn smooth_over(&mut self) -> Membrane {
        let rim = self.rim();
        let known = rim.pixels().map(|at| (at, value_of(self.texels[at])));
        let smooth = Membrane::new((self.texels.width, self.texels.height), 2, known);
        self.free.pixels().for_each(|at| self.texels[at] = texel_of(smooth.at(at)));
        smooth
    }

    /// The sum of squared differences between two patches, given by their top left corners.
    #[inline]
    pub fn distance(&self, a: [i32; 2], b: [i32; 2]) -> u32 {
        const ROW: usize = 4 * PATCH as usize;
        let (bytes, stride) = (self.texels.values().as_flattened(), 4 * self.texels.width as usize);
        let [a, b] = [a, b].map(|[x, y]| y as usize * stride + 4 * x as usize);
        let mut sums = [0_u32; ROW];
        for row in (0..PATCH as usize).map(|row| row * stride) {
            for ((sum, a), b) in sums.iter_mut().zip(&bytes[a + row..][..ROW]).zip(&bytes[b + row..][..ROW]) {
                *sum += u32::from(u16::from(a.abs_diff(*b)).pow(2));
            }
        }
        sums.iter().sum()
    }
}

fn roughness(canvas: &Canvas, x: u32, y: u32) -> u32 {
    let own = canvas[(x, y)];
    let step = |other: Spot| if other.is_known() { u32::from(own.bytes[1].abs_diff(other.bytes[1])) } else { 0 };
    let (right, below) = (canvas[((x + 1).min(canvas.width - 1), y)], canvas[(x, (y + 1).min(canvas.height - 1))]);
    if own.is_known() { ROUGHNESS_WEIGHT * (step(right) + step(below)) } else { 0 }
}

fn sources_of(canvas: &Canvas) -> (Grid<bool>, Vec<[i32; 2]>) {
    /// Enough to start from. The search finds the rest.
    const LISTED: u64 = 20_000;
    let (width, height) = (canvas.width, canvas.height);
    let middles = canvas.mask(|at| canvas[at].survives()).eroded(PATCH / 2);
    let is_within = |along: u32, side: u32| along >= PATCH / 2 && along + PATCH / 2 <= side;
    let corners = || {
        let within = middles.pixels().filter(|&(x, y)| is_within(x, width) && is_within(y, height));
        within.map(|(x, y)| (x - PATCH / 2, y - PATCH / 2))
    };
    let mut is_source = Grid::par_from_fn(width, height, |_, _| false);
    corners().for_each(|at| is_source[at] = true);
    let listed = corners().step_by((middles.area() / LISTED) as usize + 1);
    (is_source, listed.map(|(x, y)| [x as i32, y as i32]).collect())
}
