//! A flattened scan's picture, with those of its other passes set in place beside it.

use std::sync::Arc;

use nalgebra::{Isometry3, Matrix4, Point3};
use selvedge_geometry::{Mesh, SurfaceTree};
use selvedge_imaging::render::View;
use selvedge_imaging::{Scan, collage};
use selvedge_project::records::Flattening;

use super::anchors::carry;
use super::{Flat, Recipe};
use crate::error::About;
use crate::{Footprint, Result, Work, flatten, scan};

/// How many of a pass's vertices are tried against the others.
const SAMPLES: usize = 2000;
/// Where two passes lie within this share of their size, they show the same cloth.
const OVERLAP_SHARE: f64 = 0.003;

pub(crate) struct Unfolded {
    /// In the plane z = 0, in the first pass's units.
    pub scan: Scan,
    /// The same vertices and triangles as they were scanned, in the first pass's frame.
    pub shaped: Mesh,
    pub view: View,
    pub flat: Flat,
}

impl Footprint for Unfolded {
    fn bytes(&self) -> usize {
        2 * self.scan.bytes() + self.flat.picture.bytes()
    }
}

pub(crate) fn unfolded(work: &Work, recipe: &Recipe) -> Result<Arc<Unfolded>> {
    work.cache.get_or_make(&recipe.basis(), || {
        let (mut scan, mut shaped) = (Scan::default(), Scan::default());
        for (index, (flattening, frame_from_own)) in recipe.passes.iter().enumerate() {
            let (mut flat, own_shape) = pass(work, flattening, frame_from_own)?;
            if index == 0 {
                (scan, shaped) = (flat, own_shape.into());
            } else if let Some(pose) = flat_pose([&flat.mesh, &own_shape], [&scan.mesh, &shaped.mesh]) {
                flat.mesh = flat.mesh.transformed(&pose.to_homogeneous());
                scan.append(&flat);
                shaped.append(&own_shape.into());
            }
        }
        let drawn = selvedge_unfold::picture(&scan, None).about(&recipe.source.original.main)?;
        let (picture, mask) = collage::parted(drawn.image);
        let flat =
            Flat { picture: picture.into(), mask: mask.into(), units_per_pixel: 1.0 / drawn.view.pixels_per_unit };
        Ok(Unfolded { scan, shaped: shaped.mesh, view: drawn.view, flat })
    })
}

/// One pass, flat and shaped.
fn pass(work: &Work, flattening: &Flattening, frame_from_own: &Matrix4<f64>) -> Result<(Scan, Mesh)> {
    let (mut flat, scanned) = (flatten::flat_scan(work, flattening)?, scan::kept(work, &flattening.made_from)?);
    let sources: Vec<u32> = work.load_array::<u32, _>(&flattening.source_vertices)?;
    let place = |&source: &u32| frame_from_own.transform_point(&scanned.mesh.point(source as usize));
    let shaped = Mesh::from_points(&sources.iter().map(place).collect::<Vec<_>>(), flat.mesh.triangles.clone());
    flat.mesh = flat.mesh.transformed(&Matrix4::new_scaling(crate::placement::zoom_of(frame_from_own)));
    Ok((flat, shaped))
}

/// What brings a flat pass onto the flat others, going by where they meet in space. Each is flat, then shaped.
fn flat_pose([flat, shaped]: [&Mesh; 2], [others_flat, others_shaped]: [&Mesh; 2]) -> Option<Isometry3<f64>> {
    let (tree, reach) = (SurfaceTree::new(others_shaped)?, OVERLAP_SHARE * shaped.bounds()?.diagonal());
    let pair = |vertex: usize| -> Option<(Point3<f64>, Point3<f64>)> {
        let (there, distance) = carry(&shaped.point(vertex), (others_shaped, &tree), others_flat);
        (distance < reach).then(|| (flat.point(vertex), there))
    };
    let count = flat.positions.len();
    let pairs: Vec<_> = (0..count).step_by(count / SAMPLES + 1).filter_map(pair).collect();
    Some(selvedge_align::pose_from_pairs(&pairs).ok()?.pose)
}
