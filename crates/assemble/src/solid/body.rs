//! A piece made ready for matching. Lengths here, and wherever bodies are compared, are in the find's common unit.

use nalgebra::{Isometry3, Point3, UnitQuaternion};
use selvedge_geometry::median;

use super::crease::{creases, margins};
use super::edge::Survey;
use super::level::{Level, bumps};
use super::nearby::{NearestTable, Neighbours, thinned};
use super::piece::{Piece, common_unit};
use super::rim::Rim;
use super::surfel::{Motion, Place, Surface, Surfel, area_of, merged};
use super::wall::Wall;
use crate::Pose;

const FINE_CELL: f32 = 0.9;
const COARSE_CELL: f32 = 2.0;
/// Relief is what is left of the normals within these radii.
const FINE_RELIEF_RADIUS: f32 = 3.0;
const COARSE_RELIEF_RADIUS: f32 = 6.5;
const HULL_SPACING: f32 = 4.5;
/// With more of its area in a wall than this, a piece is a sherd, and only its rim is tried against others at first.
const SHERD_WALL_SHARE: f32 = 0.45;

pub struct Body {
    pub fine: Level,
    pub coarse: Level,
    /// For each coarse surfel, its distance from a crease.
    pub margins: Vec<f32>,
    pub wall: Wall,
    pub rim: Rim,
    /// The coarse surfels that may be part of a break.
    pub probes: Vec<u32>,
    /// A few places all over, which show whether the body runs into another.
    pub hull: Vec<Place>,
    /// The median of the creases', as a measure of wear.
    pub roundness: f32,
    pub area: f32,
    pub radius: f32,
    pub is_coloured: bool,
    /// In the scan's units, as is the next.
    pub unit: f64,
    scan_from_frame: Isometry3<f64>,
}

impl Body {
    pub fn new(piece: &Piece, unit: f64) -> Self {
        let (fine, coarse) = surfels_of(piece, unit);
        let (among_fine, among_coarse) = (Neighbours::new(places(&fine), 2.2), Neighbours::new(places(&coarse), 4.0));
        let fine = Level {
            bumps: bumps(&fine, &coarse, &among_coarse, FINE_RELIEF_RADIUS),
            table: NearestTable::new::<4>(places(&fine), 1.1),
            surfels: fine,
            cell: FINE_CELL.max(piece.spacing as f32 / unit as f32),
        };
        let coarse = Level {
            bumps: bumps(&coarse, &coarse, &among_coarse, COARSE_RELIEF_RADIUS),
            table: NearestTable::new::<8>(places(&coarse), 1.6),
            surfels: coarse,
            cell: COARSE_CELL,
        };
        let (wall, creases) = (Wall::of(&coarse), creases(&coarse.surfels, &fine.surfels, &among_fine));
        let margins = margins(coarse.surfels.len(), &among_coarse, &creases);
        let survey =
            Survey { fine: (&fine, &among_fine), coarse: (&coarse, &among_coarse), margins: &margins, wall: &wall };
        let rim = Rim::new(survey.frames(&creases), &coarse, &among_coarse);
        let may_be_broken = |&index: &u32| {
            let surfel = &coarse.surfels[index as usize];
            let is_skin = wall.share > SHERD_WALL_SHARE && wall.is_wall[index as usize];
            !is_skin && surfel.marked != Some(Surface::Original) && surfel.area > 0.2 * COARSE_CELL.powi(2)
        };
        Self {
            probes: (0..coarse.surfels.len() as u32).filter(may_be_broken).collect(),
            hull: thinned(&places(&coarse.surfels).collect::<Vec<_>>(), HULL_SPACING, |place| *place, |_, _| true),
            roundness: median(&mut creases.iter().map(|crease| crease.roundness).collect::<Vec<_>>()),
            area: area_of(&coarse.surfels),
            radius: places(&fine.surfels).map(|place| place.coords.norm()).fold(0.0, f32::max),
            is_coloured: piece.is_coloured,
            scan_from_frame: piece.scan_from_frame,
            unit,
            fine,
            coarse,
            margins,
            wall,
            rim,
        }
    }

    /// At the scale that suits the piece itself.
    pub fn alone(piece: &Piece) -> Self {
        Self::new(piece, common_unit(&[piece]).unwrap_or(piece.size))
    }

    pub fn in_scan(&self, place: &Place) -> Point3<f64> {
        self.scan_from_frame * (place.cast() * self.unit)
    }

    pub fn turn_into_scan(&self) -> UnitQuaternion<f64> {
        self.scan_from_frame.rotation
    }

    pub fn in_frame(&self, place: &Point3<f64>) -> Place {
        (self.scan_from_frame.inverse_transform_point(place) / self.unit).cast()
    }
}

fn places(surfels: &[Surfel]) -> impl Iterator<Item = Place> + Clone {
    surfels.iter().map(|surfel| surfel.place)
}

fn surfels_of(piece: &Piece, unit: f64) -> (Vec<Surfel>, Vec<Surfel>) {
    let scale = (piece.size / unit) as f32;
    let scaled = |surfel: &Surfel| Surfel { place: surfel.place * scale, area: surfel.area * scale * scale, ..*surfel };
    let mut fine = merged(piece.surfels.iter().map(scaled), FINE_CELL);
    for mark in &piece.marks {
        let centre: Place = (piece.scan_from_frame.inverse_transform_point(&mark.place) / unit).cast();
        let within = fine.iter_mut().filter(|surfel| (surfel.place - centre).norm() <= (mark.radius / unit) as f32);
        within.for_each(|surfel| surfel.marked = Some(mark.surface));
    }
    let coarse = merged(fine.iter().copied(), COARSE_CELL);
    (fine, coarse)
}

/// Two bodies of one unit. Motions take the moving one's frame to the fixed one's.
#[derive(Clone, Copy)]
pub struct Couple<'a> {
    pub fixed: &'a Body,
    pub moving: &'a Body,
}

impl Couple<'_> {
    pub fn swapped(self) -> Self {
        Self { fixed: self.moving, moving: self.fixed }
    }

    pub fn pose_between_scans(&self, motion: &Motion) -> Pose {
        let turn = UnitQuaternion::new_normalize(*UnitQuaternion::from(motion.rotation.cast::<f64>()));
        let between = Pose::from_parts((motion.translation.vector.cast() * self.fixed.unit).into(), turn);
        self.fixed.scan_from_frame * between * self.moving.scan_from_frame.inverse()
    }

    pub fn motion_between_frames(&self, pose: &Pose) -> Motion {
        let between = self.fixed.scan_from_frame.inverse() * pose * self.moving.scan_from_frame;
        let shift = (between.translation.vector / self.fixed.unit).cast::<f32>();
        Motion::from_parts(shift.into(), between.rotation.to_rotation_matrix().cast())
    }
}
