//! Finding the backdrop: the colour along the frame that is calmer than the rest of the picture.

use nalgebra::Vector4;
use selvedge_geometry::quantile;

use super::view::{Difference, View};
use crate::Mask;
use crate::grid::Colour;

/// How many of the commonest colours along the frame are considered.
const CANDIDATES: usize = 4;
/// Added to a grain before dividing by it, since a blown-out backdrop has none.
const LEAST_GRAIN: f32 = 0.2;
/// Above this grain a ground shows threads of its own.
const WOVEN_GRAIN: f32 = 4.0;

pub struct Backdrop {
    pub colour: Colour,
    /// Where it meets the frame.
    pub seeds: Mask,
    pub grain: f32,
    pub grain_of_rest: f32,
    /// How far the rest of the picture usually is from its colour, in levels.
    pub contrast: f32,
    /// Its share of the frame.
    share: f32,
}

/// Within the usual unevenness of lighting.
fn is_like(colour: Colour, ground: Colour) -> bool {
    let Difference { light, tint } = Difference::of(colour, ground);
    tint < 8.0 && (0.82..1.22).contains(&light)
}

impl Backdrop {
    /// The likeliest, however unlikely.
    pub fn find(view: &View) -> Option<Self> {
        let rim = view.rim(6);
        let mut unexplained = rim.clone();
        let candidate = || {
            let colour = commonest(view, &unexplained)?;
            let like = view.smooth.mask(|at| is_like(view.smooth[at], colour));
            let seeds = like.intersection(&unexplained);
            unexplained = unexplained.without(&like);
            let grain = quantile(seeds.pixels().map(|at| view.grain[at]), 0.5);
            let rest: Vec<_> = like.grown(2).inverted().pixels().step_by(7).collect();
            let grain_of_rest = quantile(rest.iter().map(|&at| view.grain[at]), 0.5);
            let contrast = quantile(rest.iter().map(|&at| (view.smooth[at] - colour).norm()), 0.5);
            Some(Self { colour, share: seeds.area() as f32 / rim.area() as f32, seeds, grain, grain_of_rest, contrast })
        };
        // Beyond a point, more calm says nothing: a label or a table's edge may be smoother than the backdrop.
        let merit = |backdrop: &Self| backdrop.share * backdrop.calm().min(4.0).powi(2);
        std::iter::from_fn(candidate).take(CANDIDATES).max_by(|a, b| merit(a).total_cmp(&merit(b)))
    }

    /// How many times as grainy the rest of the picture is.
    pub fn calm(&self) -> f32 {
        (self.grain_of_rest + LEAST_GRAIN) / (self.grain + LEAST_GRAIN)
    }

    /// Whether it is clearly something other than the cloth.
    pub fn is_plain(&self) -> bool {
        (self.share > 0.02 && self.calm() > 2.0 && self.contrast > 100.0)
            || (self.surrounds() && self.grain < WOVEN_GRAIN)
    }

    /// More than paper, card or velvet show.
    pub fn has_grain(&self) -> bool {
        self.grain > 0.9
    }

    pub fn surrounds(&self) -> bool {
        self.share > 0.6
    }
}

/// The colour that most of these pixels are like. Calm ones count for more.
fn commonest(view: &View, among: &Mask) -> Option<Colour> {
    let sample: Vec<_> = among.pixels().step_by(among.area() as usize / 400 + 1).collect();
    let following = |colour: Colour| {
        let like = sample.iter().filter(|&&at| is_like(view.smooth[at], colour));
        like.map(|&at| view.smooth[at].push(1.0) / (view.grain[at] + 0.5)).sum::<Vector4<f32>>()
    };
    let best = sample.iter().map(|&at| following(view.smooth[at])).max_by(|a, b| a.w.total_cmp(&b.w))?;
    Some(best.xyz() / best.w)
}
