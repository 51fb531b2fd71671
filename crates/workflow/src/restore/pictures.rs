//! Restored pictures, on the screen and in files. None is written without a companion that shows what is evidence.

use std::path::{Path, PathBuf};

use image::{RgbaImage, imageops};
use selvedge_formats::photo;
use selvedge_imaging::{Frame, Mask, Picture, shrunk};
use selvedge_pattern::Standing;

use super::Restored;
use crate::{Result, Work, evidence, export, input, still};

// By these words in its description, a file is known again.
pub(super) const WITH_FILLS: &str = "Restored by Selvedge, with losses filled in";
pub(super) const OF_EVIDENCE: &str =
    "Selvedge's evidence picture: grey survives, orange is inferred, pink is conjectured";

/// On the screen, how much of a fill's own light and shade shows through its evidence colour.
const SHOWING_THROUGH: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    #[default]
    Colours,
    /// Surviving cloth is grey, and the rest is in its evidence colour.
    Evidence,
}

fn as_evidence(picture: &mut Picture, [inferred, conjectured]: [&Mask; 2], showing_through: f32) {
    let grey = |[red, green, blue]: [u8; 3]| ((2 * u16::from(red) + 5 * u16::from(green) + u16::from(blue)) / 8) as u8;
    picture.pixels_mut().for_each(|pixel| pixel.0 = [grey(pixel.0); 3]);
    for (mask, standing) in [(inferred, Standing::Inferred), (conjectured, Standing::Conjectured)] {
        let tint = |grey: f32| {
            evidence::colour(standing)
                .map(|level| (f32::from(level) + showing_through * (grey - f32::from(level))) as u8)
        };
        mask.pixels().for_each(|at| picture[at].0 = tint(picture[at][0].into()));
    }
}

/// The square at `corner`, halved `level` times.
pub fn tile(restored: &Restored, look: Look, [left, top]: [u32; 2], side: u32, level: u32) -> RgbaImage {
    let picture = &*restored.flat.picture;
    let (width, height) =
        (side.min(picture.width().saturating_sub(left)), side.min(picture.height().saturating_sub(top)));
    if width == 0 || height == 0 {
        return RgbaImage::new(1, 1);
    }
    let part = ((width, height) != picture.dimensions())
        .then(|| imageops::crop_imm(picture, left, top, width, height).to_image());
    let mut small = shrunk(part.as_ref().unwrap_or(picture), (width.max(height) >> level).max(1));
    let cropped = |mask: &Mask| mask.cropped(Frame { left, top, width, height });
    if look == Look::Evidence {
        // Grown, so that a fill too small for one of these pixels still shows.
        let masks = [&restored.inferred, &restored.conjectured];
        let [inferred, conjectured] =
            masks.map(|mask| cropped(mask).grown((1 << level) / 2).resized(small.width(), small.height()));
        as_evidence(&mut small, [&inferred, &conjectured], SHOWING_THROUGH);
    }
    still::with_alpha(&small, &cropped(&restored.flat.mask), 0)
}

/// Where the evidence picture goes.
pub fn companion_of(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!("{}-evidence.{extension}", input::stem_of(path)))
}

/// As PNG or TIFF, pixel for pixel in the flat picture's frame, and its companion beside it.
pub fn write(work: &Work, path: &Path, restored: &Restored) -> Result<()> {
    let companion = companion_of(path);
    [path, &companion].into_iter().try_for_each(|path| export::spare_originals(&work.snapshot, path))?;
    let (picture, mask) = (&*restored.flat.picture, &restored.flat.mask);
    let save = |path: &Path, picture: &Picture, description: &str| {
        // What is cut away is blanked, so that a label or a neighbour does not travel unseen.
        let mut canvas = still::with_alpha(picture, mask, 0);
        mask.inverted().pixels().for_each(|at| canvas[at].0 = [0; 4]);
        photo::write_described(path, &canvas, restored.metres_per_pixel.map(f64::recip), description)
    };
    let mut evidence = picture.clone();
    as_evidence(&mut evidence, [&restored.inferred, &restored.conjectured], 0.0);
    work.progress.report("Writing", 0.5)?;
    save(&companion, &evidence, OF_EVIDENCE)?;
    let has_fills = restored.inferred.area() + restored.conjectured.area() > 0;
    let colours = if restored.is_recoloured { "not in its own colours" } else { "in its own colours" };
    Ok(save(path, picture, &format!("{}, {colours}", if has_fills { WITH_FILLS } else { "Restored by Selvedge" }))?)
}
