//! Pieces' pictures for the table, and ways of seeing them better. Nothing here changes the data.

use image::RgbaImage;
use nalgebra::{Vector2, Vector3};
use selvedge_geometry::Mesh;
use selvedge_imaging::{Enhancement, Mask, Scan, shrunk};
use selvedge_project::records::Form;

use super::{Piece, Pose, Table, solids};
use crate::{Result, Work, WorkError, rti, scan, still};

/// How high the raking light stands above the table.
const RAKING_ELEVATION_DEG: f32 = 18.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Seeing {
    #[default]
    AsItIs,
    Enhanced(Enhancement),
    /// The light comes from this angle in the piece's own picture, from +x towards +y. Only scans and RTI sets have relief.
    Raking {
        from_deg: f32,
    },
}

/// The cut-out, within the box round its outline and no longer than `longest`.
pub fn of(work: &Work, piece: &Piece, longest: u32, seeing: Seeing) -> Result<RgbaImage> {
    let recipe = piece.recipe.as_ref().ok_or(WorkError::Gone)?;
    if let Seeing::Raking { from_deg } = seeing
        && let Some(surface) = rti::straightened(work, &recipe.source)?
    {
        let mask = recipe.flat(work)?.mask;
        let frame = mask.bounds().ok_or_else(|| work.damaged("cut-out"))?;
        let light = rti::Light { azimuth_deg: -from_deg, elevation_deg: RAKING_ELEVATION_DEG };
        return Ok(still::with_alpha(
            &surface.shaded(rti::Shading::Relit(light), frame, longest),
            &mask.cropped(frame),
            0,
        ));
    }
    let draw = || recipe.trimmed(work).map(|(picture, mask)| still::with_alpha(&shrunk(&picture, longest), &mask, 0));
    let mut drawn = match longest == still::THUMBNAIL_PIXELS {
        true => still::remembered(work, (&format!("piece {:?}", piece.capture), &piece.footing.basis), draw)?,
        false => draw()?,
    };
    match seeing {
        Seeing::Enhanced(enhancement) => drawn.pixels_mut().for_each(|image::Rgba([red, green, blue, _])| {
            [*red, *green, *blue] = enhancement.apply([*red, *green, *blue]);
        }),
        Seeing::Raking { from_deg } if let Some(heights) = recipe.heights(work)? => {
            rake(&mut drawn, &heights, &recipe.flat(work)?.mask, from_deg);
        }
        Seeing::AsItIs | Seeing::Raking { .. } => {}
    }
    Ok(drawn)
}

/// A sample of the pieces' colours, to fit an enhancement to.
pub fn colours(work: &Work, table: &Table) -> Result<Vec<[u8; 3]>> {
    const STEP: usize = 37;
    let mut colours = Vec::new();
    for piece in table.items.iter().map(|item| &item.piece) {
        if piece.form == Form::Solid {
            colours.extend(solids::mesh_of(work, piece)?.colours.iter().step_by(STEP));
        } else {
            let picture = of(work, piece, still::THUMBNAIL_PIXELS, Seeing::AsItIs)?;
            let cloth = picture.pixels().step_by(STEP).filter(|pixel| pixel[3] == u8::MAX);
            colours.extend(cloth.map(|pixel| [pixel[0], pixel[1], pixel[2]]));
        }
    }
    Ok(colours)
}

/// Solids as they would lie, each in its tint.
pub fn of_solids(work: &Work, solids: &[(&Piece, Pose, [u8; 3])], longest: u32) -> Result<RgbaImage> {
    let mut together = Vec::new();
    for (piece, pose, tint) in solids {
        let mesh = solids::mesh_of(work, piece)?.transformed(&pose.to_homogeneous());
        together.push(Scan::from(Mesh { colours: vec![*tint; mesh.positions.len()], ..mesh }));
    }
    still::of_scan(work, &scan::together(together).unwrap_or_default(), longest)
}

fn rake(drawn: &mut RgbaImage, heights: &[f32], mask: &Mask, from_deg: f32) {
    let Some(frame) = mask.bounds() else { return };
    let step = frame.width as f32 / drawn.width() as f32;
    let ((sine, cosine), (up, level)) = (from_deg.to_radians().sin_cos(), RAKING_ELEVATION_DEG.to_radians().sin_cos());
    let (light, reach) = (Vector3::new(cosine * level, sine * level, up), step.ceil() as u32);
    let height = |x: u32, y: u32| {
        let at = y.min(mask.height() - 1) as usize * mask.width() as usize + x.min(mask.width() - 1) as usize;
        heights.get(at).copied().filter(|height| height.is_finite()).unwrap_or(0.0)
    };
    for (column, row, pixel) in drawn.enumerate_pixels_mut() {
        let (x, y) = (frame.left + (column as f32 * step) as u32, frame.top + (row as f32 * step) as u32);
        let rise = Vector2::new(
            height(x + reach, y) - height(x.saturating_sub(reach), y),
            height(x, y + reach) - height(x, y.saturating_sub(reach)),
        );
        let normal = (-rise / (2 * reach) as f32).push(1.0).normalize();
        // Level cloth keeps a little under its own brightness, which leaves room for slopes that face the light.
        let brightness = 0.15 + 0.65 * normal.dot(&light).max(0.0) / up;
        pixel.0[..3].iter_mut().for_each(|value| *value = (f32::from(*value) * brightness) as u8);
    }
}
