//! What is kept of a fragment for comparing it with others: under 6 kB.

use selvedge_imaging::{Mask, Picture};

use super::Spectra;
use super::texture::{Band, TRAITS, texture};
use crate::plane::or_zero;
use crate::pyramid::Cloth;
use crate::{Binding, Twist, Weave};

/// Raised whenever a description would come out differently, so that stored ones are made again.
const VERSION: f32 = 6.0;
/// Patches cannot follow a ragged edge, so this much counts as all of the cloth.
const FULL_COVERAGE: f32 = 0.93;
/// One system alone may be the wale of a twill, or a stripe.
const SINGLE_SYSTEM_TRUST: f32 = 0.1;

/// It is kept in pixels, so the scale can be set or changed later.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// Where it was found, in any words. Not part of [`Self::to_bytes`].
    pub context: Option<String>,
    /// The earliest and latest year it may date from, negative for BC. Not part of [`Self::to_bytes`].
    pub years: Option<[i32; 2]>,
    /// From a hyperspectral cube of it. Not part of [`Self::to_bytes`].
    pub spectra: Option<Spectra>,
    pub(super) px_per_m: Option<f32>,
    /// By system, in the order of [`Weave::systems`].
    pub(super) threads: [Option<Threads>; 2],
    pub(super) binding: Option<Binding>,
    /// How far the binding can be relied on, from 0 to 1.
    pub(super) binding_trust: f32,
    pub(super) bands: Vec<Band>,
    /// Brightness, redness and greenness, in levels of sRGB.
    pub(super) colour: [f32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Threads {
    pub spacing_px: f32,
    /// How far the count can be relied on, from 0 to 1.
    pub trust: f32,
    pub twist: Option<Twist>,
}

impl Description {
    /// The mask is the one that the weave was measured with.
    pub fn of(picture: &Picture, mask: Option<&Mask>, weave: &Weave, px_per_m: Option<f64>) -> Self {
        let (bands, colour) = Cloth::of(picture, mask).map(|cloth| texture(&cloth)).unwrap_or_default();
        // A count that holds over a small part only may be that of a border, a mend or a motif.
        let trust = (or_zero(weave.coverage as f32) / FULL_COVERAGE).clamp(0.0, 1.0).powi(2)
            * if weave.systems.len() == 1 { SINGLE_SYSTEM_TRUST } else { 1.0 };
        let threads = [0, 1].map(|at| {
            let system = weave.systems.get(at).filter(|system| is_positive(system.spacing_px))?;
            Some(Threads { spacing_px: system.spacing_px as f32, trust, twist: system.spin.map(|spin| spin.twist) })
        });
        let binding_trust = trust * if weave.draft.is_some() { 0.9 } else { 0.6 };
        let mut description = Self { threads, binding: weave.binding, binding_trust, bands, colour, ..Self::default() };
        description.set_scale(px_per_m);
        description
    }

    /// One that is not a positive number counts as unknown.
    pub fn set_scale(&mut self, px_per_m: Option<f64>) {
        self.px_per_m = px_per_m.filter(|&scale| is_positive(scale)).map(|scale| scale as f32);
    }

    /// The expert's own count for system 0 or 1, whether or not that was measured. Anything else changes nothing.
    pub fn overrule_spacing(&mut self, system: usize, spacing_px: f64) {
        if let Some(threads) = self.threads.get_mut(system).filter(|_| is_positive(spacing_px)) {
            let twist = threads.and_then(|threads| threads.twist);
            *threads = Some(Threads { spacing_px: spacing_px as f32, trust: 1.0, twist });
        }
    }

    pub fn overrule_binding(&mut self, binding: Binding) {
        (self.binding, self.binding_trust) = (Some(binding), 1.0);
    }

    /// The binding's name, a zero byte, and then little-endian numbers, in which zero stands for "none".
    pub fn to_bytes(&self) -> Vec<u8> {
        let threads = self.threads.iter().flat_map(|threads| {
            let sign = |twist| if twist == Twist::Z { 1.0 } else { -1.0 };
            threads.map_or([0.0; 3], |threads| [threads.spacing_px, threads.trust, threads.twist.map_or(0.0, sign)])
        });
        let bands = self.bands.iter().flat_map(|band| band.traits.into_iter().chain(band.strays.into_iter().flatten()));
        let head = [VERSION, self.px_per_m.unwrap_or(0.0), self.binding_trust].into_iter().chain(self.colour);
        let name = self.binding.map(|binding| binding.to_string()).unwrap_or_default();
        name.bytes().chain([0]).chain(head.chain(threads).chain(bands).flat_map(f32::to_le_bytes)).collect()
    }

    /// `None` for bytes that are damaged, or that another version wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (name, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
        let binding = if name.is_empty() { None } else { Some(str::from_utf8(name).ok()?.parse().ok()?) };
        let (words, []) = rest[1..].as_chunks() else { return None };
        let numbers: Vec<_> = words.iter().map(|&word| f32::from_le_bytes(word)).collect();
        let (&[version, scale, binding_trust, light, red, green], rest) = numbers.split_first_chunk()?;
        let (threads, rest) = rest.split_first_chunk::<6>()?;
        let (rows, []) = rest.as_chunks::<TRAITS>() else { return None };
        let (bands, []) = rows.as_chunks() else { return None };
        let threads = [0, 3].map(|at| {
            let twist = (threads[at + 2] != 0.0).then_some(if threads[at + 2] > 0.0 { Twist::Z } else { Twist::S });
            (threads[at] > 0.0).then_some(Threads { spacing_px: threads[at], trust: threads[at + 1], twist })
        });
        let bands = bands.iter().map(|&[traits, a, b, c, d]| Band { traits, strays: [a, b, c, d] }).collect();
        let (px_per_m, colour) = ((scale > 0.0).then_some(scale), [light, red, green]);
        let description = Self { px_per_m, threads, binding, binding_trust, bands, colour, ..Self::default() };
        (version == VERSION && numbers.iter().all(|number| number.is_finite())).then_some(description)
    }
}

fn is_positive(number: f64) -> bool {
    number > 0.0 && (number as f32).is_normal()
}
