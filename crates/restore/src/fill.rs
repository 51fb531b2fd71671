//! The whole of a fill, from what is best known to what is least.

use nalgebra::Vector2;
use selvedge_geometry::{Cancelled, Progress};
use selvedge_imaging::{Mask, Picture};

use crate::canvas::{Pyramid, State};
use crate::lines::{self, Line};
use crate::symmetry::{Regularity, Symmetries};
use crate::{repeats, synthesis};

#[derive(Clone, Debug, PartialEq)]
pub struct FillOptions {
    /// Whether to copy from surviving repeats and mirror images. Without them everything is conjecture.
    pub uses_repeat: bool,
    /// Whether to look for edges and stripes that run into a loss and out again.
    pub finds_lines: bool,
    /// Whether to fill what no repeat accounts for. Otherwise that stays lost.
    pub conjectures: bool,
}

impl Default for FillOptions {
    fn default() -> Self {
        Self { uses_repeat: true, finds_lines: true, conjectures: true }
    }
}

/// What a person knows of the cloth, in the picture's pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guidance {
    /// Each runs from surviving cloth through a loss.
    pub lines: Vec<Line>,
    /// Of the repeat. With none, it is looked for.
    pub steps: Vec<Vector2<f64>>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FillError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("the mask is {} × {} pixels, and the picture {} × {}", .mask.0, .mask.1, .picture.0, .picture.1)]
    Mismatched { mask: (u32, u32), picture: (u32, u32) },
    #[error("none of the cloth survives, so there is nothing to fill from")]
    NothingSurvives,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Filled {
    /// Only the pixels of the two masks differ from the original's.
    pub picture: Picture,
    /// Copied from where the pattern repeats, and agrees with the cloth round the loss.
    pub inferred: Mask,
    /// Made to look like the cloth round it, on no further evidence.
    pub conjectured: Mask,
    pub regularity: Regularity,
    /// The lines that were continued, drawn or found.
    pub lines: Vec<Line>,
}

/// Fills what is `lost` from what is `cloth` and not lost.
pub fn fill(
    picture: &Picture,
    (cloth, lost): (&Mask, &Mask),
    guidance: &Guidance,
    options: &FillOptions,
    progress: &Progress,
) -> Result<Filled, FillError> {
    let (width, height) = picture.dimensions();
    let mut sizes = [cloth, lost].into_iter().map(|mask| (mask.width(), mask.height()));
    if let Some(mask) = sizes.find(|&size| size != (width, height)) {
        return Err(FillError::Mismatched { mask, picture: (width, height) });
    }
    let surviving_area = cloth.without(lost).area();
    let frame = cloth.union(lost).bounds().filter(|_| surviving_area > 0).ok_or(FillError::NothingSurvives)?;
    let (corner, cloth_side) = (Vector2::new(frame.left, frame.top).cast(), (surviving_area as f32).sqrt());
    let mut pyramid = Pyramid::new(picture, cloth, Some(lost), frame);

    let mut regularity = Regularity::default();
    if options.uses_repeat {
        progress.report("Looking for a repeat", 0.05)?;
        let symmetries = Symmetries::of(&pyramid).with_steps(&guidance.steps);
        repeats::fill(&mut pyramid, &symmetries, cloth_side, progress)?;
        regularity = symmetries.regularity.shifted(corner);
    }
    let mut followed = Vec::new();
    if options.conjectures {
        progress.report("Continuing lines", 0.55)?;
        followed = lines::fill(&mut pyramid, (&guidance.lines, corner), options.finds_lines, cloth_side, progress)?;
        synthesis::fill(&mut pyramid, progress)?;
    }

    let spot = |x: u32, y: u32| pyramid.finest()[(x - frame.left, y - frame.top)];
    let [inferred, conjectured] =
        [State::Inferred, State::Conjectured].map(|state| lost.filtered(|x, y| spot(x, y).state == state));
    let mut picture = picture.clone();
    inferred.pixels().chain(conjectured.pixels()).for_each(|(x, y)| picture[(x, y)].0 = spot(x, y).bytes);
    Ok(Filled { picture, inferred, conjectured, regularity, lines: followed })
}
