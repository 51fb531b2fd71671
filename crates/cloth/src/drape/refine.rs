//! Puts a finely meshed garment on by way of a coarser mesh.
//!
//! No node moves more than a small share of an edge in a step, so sewing and falling take the more steps the finer the
//! mesh is. A coarse mesh does both as well, and leaves the fine one only its narrower folds to find.

use selvedge_pattern::PatternMesh;

use super::fitting::{Fitting, PUTTING_ON};
use super::garment::Garment;
use super::overlay::Overlay;
use super::{Previous, warm};
use crate::{Drape, DrapeError};

/// Edges of more than twice this are too long for a cuff or a collar.
const COARSEST_REFINED_M: f64 = 0.0125;
/// A small garment is quick to put on as it is, and a coarser mesh might not keep its shape.
const FEWEST_VERTICES: usize = 4000;

impl Fitting<'_> {
    /// `None` where putting it on as it is might do better.
    pub fn refine(&mut self) -> Option<Result<Drape, DrapeError>> {
        let mesh = self.garment.mesh;
        if mesh.edge_m > COARSEST_REFINED_M || mesh.flat.len() < FEWEST_VERTICES {
            return None;
        }
        let coarse = match self.coarser_drape() {
            Err(cancelled @ DrapeError::Cancelled(_)) => return Some(Err(cancelled)),
            other => other.ok()?,
        };
        let refined = self.resume(Previous { drape: &coarse, poses: &[], tug: None })?;
        let unsewn = Drape { positions: coarse.start.clone(), ..coarse };
        let laid = |overlay| warm::carried_over(mesh, &unsewn, overlay);
        let start = laid(Overlay::InPlace).or_else(|| laid(Overlay::Stretched))?;
        Some(refined.map(|drape| Drape { start: start.into_iter().map(Into::into).collect(), ..drape }))
    }

    fn coarser_drape(&mut self) -> Result<Drape, DrapeError> {
        let Garment { pattern, mesh, fabrics, .. } = &self.garment;
        let mesh = PatternMesh::new(pattern, 2.0 * mesh.edge_m)?;
        let mut coarse = Fitting {
            garment: Garment::of_fabrics(pattern, &mesh, fabrics.clone()),
            obstacle: Default::default(),
            portion: PUTTING_ON * self.portion,
            on_frame: &mut *self.on_frame,
            ..*self
        };
        coarse.dress()
    }
}
