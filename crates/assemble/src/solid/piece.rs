//! What is kept of a scan for matching, and the scale at which pieces are compared.

use std::sync::Arc;

use nalgebra::{Isometry3, Point3};
use selvedge_align::MOST_SIZE_RATIO;
use selvedge_geometry::Mesh;

use super::SolidError;
use super::sampled::Sampled;
use super::surfel::{Surface, Surfel, merged};

const MOST_SAMPLES: usize = 300_000;
/// A piece of the mean size covers this many square units, unless its wall or its scan asks for other.
const USUAL_AREA: f64 = 6000.0;
/// So that the smallest piece covers this many square units, the unit shrinks by up to this share, as long as the whole
/// find stays within this area.
const LEAST_AREA: f64 = 1300.0;
const FINEST_SHARE: f64 = 0.68;
const AFFORDABLE_AREA: f64 = 600_000.0;
/// The unit is no less than these shares of the spacing of points in the usual scan, and in the sparsest.
const LEAST_IN_SPACINGS: [f64; 2] = [0.7, 0.35];
/// A wall is at least this many units thick, so that its two edges are told apart.
const LEAST_WALL: f64 = 3.5;
/// However thin its wall, a piece's size is no more than this many units.
const MOST_SIZE: f64 = 200.0;
/// A piece keeps detail this much finer than its own unit, for being compared with smaller pieces.
const SPARE_DETAIL: f64 = 2.2;

/// The expert's word on what a part of the surface is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// In the scan's coordinates.
    pub place: Point3<f64>,
    pub radius: f64,
    pub surface: Surface,
}

/// A compact description of a solid fragment. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Piece {
    /// In units of `size`, along the piece's own axes.
    pub(super) surfels: Arc<[Surfel]>,
    pub(super) scan_from_frame: Isometry3<f64>,
    /// The square root of the area. It and the next two are in the scan's units.
    pub(super) size: f64,
    thickness: f64,
    pub(super) spacing: f64,
    pub(super) is_coloured: bool,
    pub(super) marks: Vec<Mark>,
}

impl Piece {
    /// Takes a mesh or a cloud in any unit. A cloud needs no normals, and vertex colours are used if there are any.
    pub fn describe(scan: &Mesh) -> Result<Self, SolidError> {
        let sampled = Sampled::of(scan, MOST_SAMPLES).ok_or(SolidError::NoSurface)?;
        let (size, thickness) = (sampled.size, f64::from(sampled.thickness()));
        let cell = suiting(1.0, thickness) / SPARE_DETAIL;
        let surfels: Arc<[Surfel]> = merged(sampled.surfels.into_iter(), cell as f32).into();
        Ok(Self {
            scan_from_frame: sampled.scan_from_frame,
            size,
            thickness: thickness * size,
            spacing: size / (surfels.len() as f64).sqrt(),
            is_coloured: surfels.windows(2).any(|pair| pair[0].colour != pair[1].colour),
            surfels,
            marks: Vec::new(),
        })
    }

    /// The piece with these marks in place of any that it had. Where two overlap, the later holds.
    pub fn with_marks(&self, marks: &[Mark]) -> Self {
        Self { marks: marks.to_vec(), ..self.clone() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.surfels)
    }
}

fn suiting(size: f64, thickness: f64) -> f64 {
    (size / USUAL_AREA.sqrt()).min(thickness / LEAST_WALL).max(size / MOST_SIZE)
}

/// The length, in the scans' units, that is 1 when these pieces are compared.
pub fn common_unit(pieces: &[&Piece]) -> Result<f64, SolidError> {
    if pieces.is_empty() {
        return Ok(1.0);
    }
    let sorted = |of: fn(&Piece) -> f64| {
        let mut values: Vec<f64> = pieces.iter().map(|piece| of(piece)).collect();
        values.sort_unstable_by(f64::total_cmp);
        values
    };
    let (sizes, middle, last) = (sorted(|piece| piece.size), pieces.len() / 2, pieces.len() - 1);
    let ratio = sizes[last] / sizes[last / 2];
    if ratio > MOST_SIZE_RATIO {
        return Err(SolidError::SizesDiffer(ratio));
    }
    // One large piece among many small ones must not coarsen them all.
    let squares: f64 = sizes.iter().map(|size| (size / sizes[last / 2]).min(3.0).powi(2)).sum();
    let size = sizes[last / 2] * (squares / pieces.len() as f64).sqrt();
    let spacings = sorted(|piece| piece.spacing);
    let unit = suiting(size, sorted(|piece| piece.thickness)[middle]);
    let affordable = (sizes.iter().map(|size| size * size).sum::<f64>() / AFFORDABLE_AREA).sqrt();
    let for_the_smallest = (sizes[0] / LEAST_AREA.sqrt()).max(affordable);
    let unit = unit.max(LEAST_IN_SPACINGS[0] * spacings[last / 2]);
    Ok(unit.min(for_the_smallest.max(FINEST_SHARE * unit)).max(LEAST_IN_SPACINGS[1] * spacings[last]))
}
