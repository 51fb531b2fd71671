//! Between a flat picture's pixels and places on the original, which outlast a new flattening or tilt correction.

use std::sync::Arc;

use nalgebra::{Matrix3, Point2, Point3, Vector3};
use selvedge_geometry::{Mesh, SurfaceTree, barycentric};
use selvedge_project::records::Anchor;

use super::{Recipe, Unfolded, unfolded};
use crate::{Footprint, Result, Work, photograph};

pub struct Anchors(Mapping);

enum Mapping {
    Photograph { flat_from_taken: Matrix3<f64>, taken_from_flat: Matrix3<f64> },
    Scan { unfolded: Arc<Unfolded>, flat_tree: Box<SurfaceTree>, shaped_tree: Box<SurfaceTree> },
}

impl Footprint for Anchors {
    fn bytes(&self) -> usize {
        if let Mapping::Scan { unfolded, .. } = &self.0 { 200 * unfolded.shaped.triangles.len() } else { 0 }
    }
}

impl Anchors {
    pub fn of(work: &Work, recipe: &Recipe) -> Result<Arc<Self>> {
        work.cache.get_or_make(&recipe.basis().frame, || {
            if !recipe.is_of_scan() {
                let straightening = photograph::straightening(work, &recipe.source)?;
                let [flat_from_taken, taken_from_flat] =
                    straightening.map_or([Matrix3::identity(); 2], |flat| [flat.flat_from_photo, flat.photo_from_flat]);
                return Ok(Self(Mapping::Photograph { flat_from_taken, taken_from_flat }));
            }
            let unfolded = unfolded(work, recipe)?;
            let tree = |mesh| SurfaceTree::new(mesh).map(Box::new).ok_or_else(|| work.damaged("flattening"));
            let (flat_tree, shaped_tree) = (tree(&unfolded.scan.mesh)?, tree(&unfolded.shaped)?);
            Ok(Self(Mapping::Scan { unfolded, flat_tree, shaped_tree }))
        })
    }

    /// Beside a scan, it is a place that carries on from the nearest triangle.
    pub fn anchor_at(&self, pixel: &Point2<f64>) -> Anchor {
        match &self.0 {
            Mapping::Photograph { taken_from_flat, .. } => {
                taken_from_flat.transform_point(pixel).coords.push(0.0).into()
            }
            Mapping::Scan { unfolded, flat_tree, .. } => {
                carry(&unfolded.view.point_at(pixel), (&unfolded.scan.mesh, flat_tree), &unfolded.shaped).0.into()
            }
        }
    }

    pub fn pixel_of(&self, anchor: &Anchor) -> Point2<f64> {
        let anchor = Point3::from(*anchor);
        match &self.0 {
            Mapping::Photograph { flat_from_taken, .. } => flat_from_taken.transform_point(&anchor.xy()),
            Mapping::Scan { unfolded, shaped_tree, .. } => unfolded
                .view
                .project(&carry(&anchor, (&unfolded.shaped, shaped_tree), &unfolded.scan.mesh).0)
                .xy()
                .cast(),
        }
    }
}

/// From one mesh to another with the same triangles, by way of the nearest one. Also gives how far off that lies.
pub(super) fn carry(point: &Point3<f64>, (from, tree): (&Mesh, &SurfaceTree), to: &Mesh) -> (Point3<f64>, f64) {
    let local = point - from.origin;
    let nearest = tree.nearest(&local.cast());
    let [corners, to_corners] =
        [from, to].map(|mesh| mesh.corners(nearest.triangle as usize).map(|corner| corner.cast::<f64>()));
    let shares = barycentric(corners, &local);
    let there: Vector3<f64> = to_corners.iter().zip(shares).map(|(corner, share)| corner.coords * share).sum();
    ((there + to.origin).into(), (nearest.point.cast() - local).norm())
}
