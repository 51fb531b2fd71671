//! The fragments on a garment, with what has been filled into them, in each variant.

use std::sync::Arc;

use nalgebra::Point2;
use selvedge_formats::scan::show::{Decal, Finish, Surface};
use selvedge_geometry::Mesh;
use selvedge_imaging::{Frame, Mask, Texture};
use selvedge_pattern::Standing;

use super::Variant;
use super::cloth::{CLOTH_ROUGHNESS, sheen_of};
use super::photograph::region_of;
use super::pictures::{Encoded, Quality};
use crate::chart::Chart;
use crate::flat::Flat;
use crate::laying::{LIFT_M, Laid, Worn};
use crate::{Result, Work, WorkError, evidence, restore};

/// A fill reaches this share of its fragment's size under the real cloth, so that no crack shows between their outlines.
const TUCK: f64 = 0.004;
/// It lies this far below the real cloth, and so still above the mount.
const FILL_SINK_M: f64 = LIFT_M / 2.0;
/// Old fibres are dull.
const FRAGMENT_SHEEN: [u8; 3] = [128; 3];

/// The real cloth of a laid fragment, or one kind of fill in it.
pub(super) struct Layer {
    pub worn: Worn,
    pub surface: Surface,
    /// `None` for the real cloth.
    pub fill: Option<Standing>,
}

pub(super) fn picture_size(laid: &Laid) -> (u32, u32) {
    let [top_left, _, bottom_right, _] = laid.fragment.shape.corners;
    ((bottom_right.x - top_left.x) as u32, (bottom_right.y - top_left.y) as u32)
}

/// The real cloth is first. There are none if the fragment lies wholly off the drape.
pub(super) fn layers(
    work: &Work,
    chart: &Chart,
    laid: &Laid,
    variants: &[Variant],
    quality: Quality,
) -> Result<Vec<Layer>> {
    let (real, recipe) = (laid.worn(chart), laid.fragment.recipe.as_ref().ok_or(WorkError::Gone)?);
    if real.mesh.triangles.is_empty() {
        return Ok(Vec::new());
    }
    let [top_left, _, bottom_right, _] = laid.fragment.shape.corners;
    let mending = match variants.iter().all(|&variant| variant == Variant::AsFound) {
        true => Mending::default(),
        false => Mending::of(work, laid, variants.contains(&Variant::Reconstructed).then_some(quality))?,
    };
    let is_seen_as_found =
        variants.contains(&Variant::AsFound) || variants.contains(&Variant::Reconstructed) && !mending.is_recoloured;
    let found = is_seen_as_found.then(|| {
        let quality = quality.across((bottom_right - top_left).max() * laid.fragment.size());
        work.cache.get_or_make(&(&laid.fragment.footing.basis, &laid.name, quality), || {
            quality.encode(&laid.name, &recipe.trimmed(work)?.0).map(Encoded)
        })
    });
    let found = found.transpose()?.map(|found| Decal::new(found.0.clone()));
    let finish = |variant: Variant, fill: Option<Standing>| {
        let name = format!("{}{} ({})", laid.name, fill.map_or("", |_| ", fill"), variant.name().to_lowercase());
        let cloth = Finish { roughness: CLOTH_ROUGHNESS, ..Finish::matte(&name, [255; 3]) };
        let pictured = |picture: Option<Decal>| Finish { picture, sheen: sheen_of(FRAGMENT_SHEEN), ..cloth.clone() };
        Arc::new(match (variant, fill) {
            (Variant::AsFound, Some(_)) => Finish { opacity: 0.0, ..cloth },
            (Variant::Reconstructed, _) if fill.is_some() || mending.is_recoloured => pictured(mending.picture.clone()),
            (Variant::AsFound | Variant::Reconstructed, _) => pictured(found.clone()),
            (Variant::Evidence, Some(standing)) => Finish { colour: evidence::pale(standing), ..cloth },
            (Variant::Evidence, None) => Finish { colour: evidence::colour(laid.evidence.standing), ..cloth },
        })
    };
    let layer = |mut worn: Worn, fill: Option<Standing>| {
        let Mesh { mut positions, triangles, normals, .. } = std::mem::take(&mut worn.mesh);
        let sink_m = fill.map_or(0.0, |_| FILL_SINK_M as f32);
        positions.iter_mut().zip(&normals).for_each(|(place, normal)| *place -= normal * sink_m);
        let share = |pixel: &Point2<f64>| (pixel - top_left).component_div(&(bottom_right - top_left)).cast().into();
        let surface = Surface {
            mesh: Mesh { normals, ..Mesh::new(positions, triangles) },
            uvs: worn.pixels.iter().map(share).collect(),
            shapes: Vec::new(),
            finishes: variants.iter().map(|&variant| finish(variant, fill)).collect(),
        };
        Layer { worn, surface, fill }
    };
    let fills = mending.fills.iter().map(|(standing, mask)| {
        layer(laid.worn_within(chart, &region_of(mask), [top_left, bottom_right]), Some(*standing))
    });
    Ok(std::iter::once(layer(real, None)).chain(fills.filter(|fill| !fill.surface.mesh.triangles.is_empty())).collect())
}

/// What restoring has done to a fragment.
#[derive(Default)]
struct Mending {
    /// `None` where it has done nothing, or no picture is wanted.
    picture: Option<Decal>,
    fills: Vec<(Standing, Mask)>,
    is_recoloured: bool,
}

impl Mending {
    /// Without a `quality` it makes no picture.
    fn of(work: &Work, laid: &Laid, quality: Option<Quality>) -> Result<Self> {
        let (restored, (width, height)) = (restore::restored(work, laid.fragment.capture)?, picture_size(laid));
        let tuck = (TUCK * f64::from(width.max(height))).ceil() as u32;
        let fills = [(Standing::Inferred, &restored.inferred), (Standing::Conjectured, &restored.conjectured)];
        let fills = fills.into_iter().filter(|(_, mask)| mask.area() > 0);
        let fills: Vec<_> =
            fills.map(|(standing, mask)| (standing, mask.grown(tuck).intersection(&restored.flat.mask))).collect();
        let Some(quality) = quality else { return Ok(Self { fills, ..Self::default() }) };
        // What is never seen is left blank, which costs a file next to nothing.
        let seen = match restored.is_recoloured {
            true => Some(Mask::clone(&restored.flat.mask)),
            false => fills.iter().map(|(_, mask)| mask.clone()).reduce(|a, b| a.union(&b)),
        };
        let Some((frame, seen)) = seen.and_then(|seen| Some((seen.bounds()?, seen))) else {
            return Ok(Self::default());
        };
        let (picture, _) = Flat { mask: seen.into(), ..restored.flat.clone() }.trimmed(work)?;
        let quality = quality.across(f64::from(frame.width.max(frame.height)) * laid.fragment.size());
        let texture = quality.encode(&format!("{}, restored", laid.name), &picture)?;
        Ok(Self { picture: Some(over(frame, texture, laid)), fills, is_recoloured: restored.is_recoloured })
    }
}

/// A texture of this frame of the fragment's picture, for coordinates that run over the box round the real cloth.
fn over(frame: Frame, texture: Texture, laid: &Laid) -> Decal {
    let ([found, _, found_end, _], [own, _, own_end, _]) = (laid.fragment.shape.corners, frame.corners());
    let share = |pixels: nalgebra::Vector2<f64>| pixels.component_div(&(own_end - own)).cast().into();
    Decal { scale: share(found_end - found), shift: share(found - own), ..Decal::new(texture) }
}
