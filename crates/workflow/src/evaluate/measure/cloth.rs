//! The fabric's colour, and its strain in wear.

use selvedge_imaging::lab::Lab;
use selvedge_imaging::{Mask, Picture};
use selvedge_project::records::{Drape, MeasuredValue, Viewpoint};

use super::{Contest, Readings, silhouette};
use crate::drape;
use crate::evaluate::words::hex;

/// A fixed area, and not a share of the garment, so that adding slack cloth elsewhere does not dilute it.
const MOST_STRAINED_M2: f64 = 0.01;

/// How much cloth there is at each level of red, green and blue.
pub(crate) struct Tones([[f64; 256]; 3]);

impl Default for Tones {
    fn default() -> Self {
        Self([[0.0; 256]; 3])
    }
}

impl Tones {
    pub fn within(picture: &Picture, mask: &Mask, pixel_area: f64) -> Self {
        let mut tones = Self::default();
        for pixel in mask.pixels().filter_map(|(x, y)| picture.get_pixel_checked(x, y)) {
            tones.0.iter_mut().zip(pixel.0).for_each(|(levels, level)| levels[usize::from(level)] += pixel_area);
        }
        tones
    }

    pub fn with(mut self, other: Self) -> Self {
        self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(sum, more)| *sum += more);
        self
    }

    pub fn median(&self) -> Option<[u8; 3]> {
        let [red, green, blue] = self.0.map(|levels| {
            let mut left = levels.iter().sum::<f64>() / 2.0;
            levels.iter().position(|area| {
                left -= area;
                left < 0.0
            })
        });
        Some([red? as u8, green? as u8, blue? as u8])
    }
}

/// Of the ground cloth alone: were trimmings counted, leaving them off would score better.
pub(super) fn colour(contest: &Contest) -> Readings {
    let recorded = contest.prototype.colour.ok_or("no colour is recorded")?;
    let reading = |stored: &Drape| {
        let (picture, mask) = silhouette::seen(contest.work, stored, Viewpoint::Front)?;
        let ground =
            Tones::within(&picture, &mask, 1.0).median().ok_or("some reconstruction shows no cloth from the front")?;
        let detail = format!("{} for {}", hex(ground), hex(recorded));
        Ok(MeasuredValue { value: Lab::of(ground).difference(Lab::of(recorded)), detail })
    };
    contest.drapes()?.into_iter().map(reading).collect()
}

pub(super) fn strain(contest: &Contest) -> Readings {
    let reading = |stored: &Drape| {
        let (mesh, percents) =
            (drape::cloth(contest.work, stored)?, drape::map(contest.work, stored, drape::Map::Strain)?.values);
        let pieces = stored.pieces.iter().flat_map(|piece| std::iter::repeat_n(&piece.name, piece.triangles));
        let face = |(at, piece)| {
            let corners: [u32; 3] = mesh.triangles[at];
            let strain = corners.iter().map(|&vertex| f64::from(percents[vertex as usize])).sum::<f64>() / 300.0;
            (strain, mesh.area_normal(at).norm() / 2.0, piece)
        };
        let mut faces: Vec<(f64, f64, &String)> =
            pieces.enumerate().map(face).filter(|face| face.0.is_finite()).collect();
        faces.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (sum, area) = faces.iter().fold((0.0, 0.0), |(sum, so_far), (strain, area, _)| {
            let counted = area.min(MOST_STRAINED_M2 - so_far);
            (sum + strain * counted, so_far + counted)
        });
        let detail = faces.first().map(|(.., piece)| format!("most in \"{piece}\"")).unwrap_or_default();
        Ok(MeasuredValue { value: sum / area, detail })
    };
    contest.drapes_hung_alike()?.into_iter().map(reading).collect()
}
