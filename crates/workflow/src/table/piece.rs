//! A fragment as it lies on the table: which capture stands for it, and its shape.

use std::sync::Arc;

use nalgebra::{Matrix3, Matrix4, Point2, Point3};
use selvedge_geometry::Bounds;
use selvedge_geometry::polygon::encloses;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Footing, Form, Fragment, Source};
use serde::{Deserialize, Serialize};

use super::Pose;
use crate::flat::Recipe;
use crate::{Footprint, Result, Work, scan};

/// An outline is followed to this share of its fragment's size.
const OUTLINE_TOLERANCE: f64 = 0.002;
/// How many points stand for a solid's shape.
const SOLID_POINTS: usize = 200;

#[derive(Clone, Debug)]
pub struct Piece {
    pub footing: Footing,
    pub form: Form,
    pub capture: Id<Capture>,
    /// For a flat one.
    pub recipe: Option<Recipe>,
    /// For a solid: its scan and any further passes, each with the matrix that brings it into the scan's frame.
    pub scans: Vec<(Id<Capture>, Source, Matrix4<f64>)>,
    /// Otherwise its size is taken from the others.
    pub is_scaled: bool,
    pub shape: Arc<Shape>,
}

/// In a flat picture's pixels, or a solid's own coordinates.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shape {
    /// Outlines and holes. A solid has none.
    pub rings: Vec<Vec<Point2<f64>>>,
    /// Spread over the outline or the surface.
    pub points: Vec<Point3<f64>>,
    pub centre: Point3<f64>,
    pub radius: f64,
    pub units_per_pixel: f64,
    /// Of the box round a flat piece's cut-out, clockwise from the top left.
    pub corners: [Point2<f64>; 4],
}

impl Footprint for Shape {
    fn bytes(&self) -> usize {
        48 * self.points.len()
    }
}

impl Shape {
    pub(super) fn of_flat(work: &Work, recipe: &Recipe) -> Result<Self> {
        let (mask, units_per_pixel) = match recipe.is_of_scan() {
            true => recipe.flat(work).map(|flat| (flat.mask, flat.units_per_pixel))?,
            false => (crate::photograph::mask(work, &recipe.source)?, 1.0),
        };
        let frame = mask.bounds().ok_or_else(|| work.damaged("cut-out"))?;
        let outlines = mask.outlines(OUTLINE_TOLERANCE * f64::from(frame.width.max(frame.height)));
        let mut outer: Vec<_> = outlines.iter().flat_map(|outline| &outline.outer).copied().collect();
        outer.extend(outer.is_empty().then(|| frame.corners()).into_iter().flatten());
        let rings = outlines.into_iter().flat_map(|outline| std::iter::once(outline.outer).chain(outline.holes));
        let points = outer.iter().map(|at| at.coords.push(0.0).into()).collect();
        Ok(Self { rings: rings.collect(), units_per_pixel, corners: frame.corners(), ..Self::around(points) })
    }

    pub(super) fn of_solid(work: &Work, scans: &[(Id<Capture>, Source, Matrix4<f64>)]) -> Result<Self> {
        let mut points = Vec::new();
        for (_, source, frame_from_own) in scans {
            let mesh = &scan::kept(work, source)?.mesh;
            let sampled = mesh.points().step_by(mesh.positions.len() / SOLID_POINTS + 1);
            points.extend(sampled.map(|point| frame_from_own.transform_point(&point)));
        }
        Ok(Self::around(points))
    }

    fn around(points: Vec<Point3<f64>>) -> Self {
        let centre = Bounds::around(points.iter().copied()).map(|bounds| bounds.centre()).unwrap_or_default();
        let radius = points.iter().map(|point| (point - centre).norm()).fold(0.0, f64::max);
        Self { points, centre, radius, units_per_pixel: 1.0, ..Self::default() }
    }
}

impl Piece {
    pub fn fragment(&self) -> Id<Fragment> {
        self.footing.fragment
    }

    /// The length of a pixel, or of a solid's own unit, in the table's units.
    pub fn size(&self) -> f64 {
        self.footing.size
    }

    /// In the piece's frame.
    pub fn centre(&self) -> Point3<f64> {
        self.shape.centre * self.size()
    }

    pub fn radius(&self) -> f64 {
        self.shape.radius * self.size()
    }

    /// From pixels, or from a solid's own coordinates.
    pub fn matrix(&self, pose: &Pose) -> Matrix4<f64> {
        pose.to_homogeneous() * Matrix4::new_scaling(self.size())
    }

    /// For a flat piece: from pixels to the table's plane. It mirrors where the piece lies face down.
    pub fn plane_matrix(&self, pose: &Pose) -> Matrix3<f64> {
        self.matrix(pose).remove_row(2).remove_column(2)
    }

    pub fn points<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = Point3<f64>> + 'a {
        self.shape.points.iter().map(move |point| pose * (point * self.size()))
    }

    pub fn bounds(&self, pose: &Pose) -> Option<Bounds> {
        Bounds::around(self.points(pose))
    }

    /// For a flat piece: whether there is cloth at this place on the table.
    pub fn covers(&self, pose: &Pose, place: &Point3<f64>) -> bool {
        let pixel = pose.inverse_transform_point(place) / self.size();
        (pixel - self.shape.centre).norm() <= self.shape.radius
            && self.shape.rings.iter().filter(|ring| encloses(ring, &pixel.xy())).count() % 2 == 1
    }
}

pub fn is_face_down(pose: &Pose) -> bool {
    (pose * nalgebra::Vector3::z()).z < 0.0
}
