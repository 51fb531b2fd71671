//! The pictures on a garment, within a budget.

use selvedge_formats::scan::Node;
use selvedge_imaging::{Picture, Texture, shrunk, size_within};

use super::photograph::LONGEST_TEXTURE;
use super::{Preset, Staging};
use crate::error::About;
use crate::{Footprint, Result};

/// However many textures share the budget, none is made smaller than this for it.
const LEAST_SIDE: u32 = 128;

pub(super) struct Encoded(pub Texture);

impl Footprint for Encoded {
    fn bytes(&self) -> usize {
        self.0.encoded.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quality {
    pub longest: u32,
    pub is_lossless: bool,
    /// For a still. A texture with more pixels than are drawn would turn its weave into moiré.
    pub drawn_per_metre: Option<u32>,
}

impl Quality {
    /// The best at which pictures of these sizes, and the nodes' own textures, all fit. Only the largest are reduced.
    pub fn within(staging: &Staging, mut sizes: Vec<(u32, u32)>, nodes: &[Node]) -> Self {
        let preset = staging.preset.unwrap_or(Preset::Web);
        let materials = nodes.iter().filter(|_| staging.preset.is_some()).flat_map(|node| &node.scan.materials);
        sizes.extend(materials.filter_map(|material| material.texture.as_ref()?.size()));
        let pixels = |longest: u32| -> u64 {
            sizes.iter().map(|&size| size_within(size, longest)).map(|(w, h)| u64::from(w) * u64::from(h)).sum()
        };
        let asked = staging.budget.max_texture.or(preset.budget().max_texture).unwrap_or(u32::MAX).min(LONGEST_TEXTURE);
        // A size that was asked for is not cut further.
        let allowed =
            if staging.budget.max_texture > preset.budget().max_texture { u64::MAX } else { preset.most_pixels() };
        let sides = std::iter::successors(Some(asked), |&side| (side > LEAST_SIDE).then_some(side - side / 32));
        let longest = sides.clone().find(|&side| pixels(side) <= allowed).or(sides.last()).unwrap_or(asked);
        Self { longest, is_lossless: preset == Preset::Archive, drawn_per_metre: None }
    }

    /// For a picture whose longer side is this long in truth.
    pub fn across(self, metres: f64) -> Self {
        let drawn = self.drawn_per_metre.map_or(u32::MAX, |pixels| (f64::from(pixels) * metres).ceil() as u32);
        Self { longest: self.longest.min(drawn.max(1)), ..self }
    }

    pub fn encode(self, name: &str, picture: &Picture) -> Result<Texture> {
        // A still's textures go into no file, and PNG is the quicker.
        let encode = if self.is_lossless || self.drawn_per_metre.is_some() { Texture::png } else { Texture::jpeg };
        encode(name, &shrunk(picture, self.longest)).about(name)
    }
}
