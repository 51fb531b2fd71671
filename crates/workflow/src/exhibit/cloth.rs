//! The garment's own cloth: a surface for each pattern piece, in each variant.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use nalgebra::Point2;
use rayon::prelude::*;
use selvedge_formats::scan::show::{Decal, Finish, Surface};
use selvedge_geometry::{Bounds, Mesh};
use selvedge_pattern::Standing;
use selvedge_project::records::{Drape, Fabric};

use super::pictures::Quality;
use super::{Variant, weave_map};
use crate::chart::{Chart, Charted};
use crate::{Result, Work, evidence, fabric, outfit, restore};

/// Lighter cloth than this lets light through, in proportion. Silk tabby of 55 g/m² does not, and gauze of 18 does.
const OPAQUE_KG_M2: f64 = 0.04;
/// Below this a garment could no longer be made out.
const LEAST_OPACITY: f64 = 0.3;
const SILK_ROUGHNESS: f32 = 0.55;
pub(super) const CLOTH_ROUGHNESS: f32 = 0.95;
/// The sheen is the cloth's own colour, at this share of its sRGB values.
const SHEEN_SHARE: f32 = 0.4;
/// A pattern that is carried over lost cloth is inferred, and need not show its single threads.
const CARRIED_PX_PER_M: f64 = 1200.0;

/// One piece of the drape, or a belt.
pub(super) struct Piece<'a> {
    pub charted: &'a Charted,
    /// Of its shape.
    pub standing: Standing,
    pub colour: [u8; 3],
    name: &'a str,
    fabric: Fabric,
    grain: f64,
    /// The corners of the box round it, on the flat.
    corners: [Point2<f64>; 2],
}

pub(super) fn pieces<'a>(work: &Work, stored: &'a Drape, chart: &'a Chart) -> Result<Vec<Piece<'a>>> {
    let piece = |(draped, charted): (&'a selvedge_project::records::DrapedPiece, &'a Charted)| {
        let flat = Bounds::around(chart.flat[charted.vertices.clone()].iter().map(|at| at.coords.push(0.0).into()));
        let mut piece = Piece {
            charted,
            standing: Standing::Conjectured,
            colour: draped.colour,
            name: &draped.name,
            fabric: fabric::usual(),
            grain: FRAC_PI_2,
            corners: flat.map(|flat| [flat.min.xy(), flat.max.xy()]).unwrap_or_default(),
        };
        if let Some((garment, id)) = charted.of.map(|(garment, id)| (&stored.made_from.garments[garment], id))
            && let Some(cut) = outfit::draft(work, garment)?.pattern().piece(id)
        {
            let own = cut.fabric.as_ref().and_then(|name| selvedge_cloth::Fabric::named(name).ok());
            piece.fabric = own.map_or_else(|| garment.fabric.clone(), |own| fabric::record_of(&own));
            (piece.standing, piece.grain) = (cut.evidence.standing, cut.grain);
        }
        Ok(piece)
    };
    stored.pieces.iter().zip(&chart.pieces).map(piece).collect()
}

pub(super) fn sheen_of(colour: [u8; 3]) -> Option<[u8; 3]> {
    Some(colour.map(|value| (f32::from(value) * SHEEN_SHARE) as u8))
}

impl Piece<'_> {
    /// Of the picture that a carried pattern would take.
    pub fn picture_size(&self) -> (u32, u32) {
        let size = (self.corners[1] - self.corners[0]) * CARRIED_PX_PER_M;
        (size.x as u32 + 1, size.y as u32 + 1)
    }

    /// The repeat of the fragments' pattern, over the whole piece. `None` where none is known.
    fn carried(&self, work: &Work, stored: &Drape, quality: Quality) -> Result<Option<Decal>> {
        let (Some((garment, id)), (width, height)) = (self.charted.of, self.picture_size()) else { return Ok(None) };
        let [low, high] = self.corners;
        let longest = width.max(height).min(quality.across((high - low).max()).longest);
        let outline = [low, Point2::new(high.x, low.y), high, Point2::new(low.x, high.y)];
        let Some(carried) = restore::carried(work, stored.reconstruction, garment, id.0, &outline, longest)? else {
            return Ok(None);
        };
        let (matrix, [width, height]) =
            (carried.pixel_from_piece, <[u32; 2]>::from(carried.picture.dimensions()).map(f64::from));
        let texture =
            Quality { is_lossless: false, ..quality }.encode(&format!("{}, pattern", self.name), &carried.picture)?;
        Ok(Some(Decal {
            scale: [matrix.m11 / width, -matrix.m22 / height].map(|part| part as f32),
            shift: [(matrix.m13 + 0.5) / width, (matrix.m23 + 0.5) / height].map(|part| part as f32),
            ..Decal::new(texture)
        }))
    }

    fn finish(&self, work: &Work, stored: &Drape, variant: Variant, quality: Quality) -> Result<Finish> {
        let woven = |colour: [u8; 3]| -> Result<Finish> {
            let is_silk = self.fabric.name.to_lowercase().contains("silk");
            Ok(Finish {
                opacity: (self.fabric.mass_kg_m2 / OPAQUE_KG_M2).clamp(LEAST_OPACITY, 1.0) as f32,
                relief: self
                    .charted
                    .of
                    .map_or(Ok(None), |_| weave_map::of(work, &self.fabric, self.grain, quality.longest))?,
                roughness: if is_silk { SILK_ROUGHNESS } else { CLOTH_ROUGHNESS },
                sheen: sheen_of(colour),
                ..Finish::matte(&format!("{} ({})", self.name, variant.name().to_lowercase()), colour)
            })
        };
        match variant {
            Variant::AsFound => woven(evidence::mount(self.colour)),
            Variant::Reconstructed => match self.carried(work, stored, quality)? {
                None => woven(self.colour),
                picture => Ok(Finish { picture, colour: [255; 3], ..woven(self.colour)? }),
            },
            // A colour that has a meaning must not mix with what lies behind it.
            Variant::Evidence => Ok(Finish { opacity: 1.0, sheen: None, ..woven(evidence::pale(self.standing))? }),
        }
    }
}

/// Their texture coordinates are places on the flat pattern, in metres with y down.
pub(super) fn surfaces(
    work: &Work,
    (stored, chart): (&Drape, &Chart),
    pieces: &[Piece],
    variants: &[Variant],
    quality: Quality,
) -> Result<Vec<Surface>> {
    let surface = |piece: &Piece| {
        work.progress.check()?;
        let Charted { vertices, triangles, .. } = piece.charted;
        let own = |corners: &[u32; 3]| corners.map(|vertex| vertex.saturating_sub(vertices.start as u32));
        let triangles: Vec<_> = chart.cloth.triangles[triangles.clone()].iter().map(own).collect();
        if triangles.as_flattened().iter().any(|&vertex| vertex as usize >= vertices.len()) {
            return Err(work.damaged("drape"));
        }
        let mesh = Mesh::new(chart.cloth.positions[vertices.clone()].to_vec(), triangles);
        let finishes = variants.iter().map(|&variant| piece.finish(work, stored, variant, quality).map(Arc::new));
        Ok(Surface {
            mesh: Mesh { normals: chart.cloth.normals[vertices.clone()].to_vec(), ..mesh },
            uvs: chart.flat[vertices.clone()].iter().map(|at| [at.x as f32, -at.y as f32]).collect(),
            shapes: Vec::new(),
            finishes: finishes.collect::<Result<_>>()?,
        })
    };
    pieces.par_iter().map(surface).collect()
}
