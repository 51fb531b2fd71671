//! A standing mesh as a stack of level cuts.

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Bounds, Mesh};

use crate::section::section;

/// About a centimetre apart on an adult.
const SLICES: usize = 170;

/// One part that a slice passes through: the trunk, an arm, a leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub centre: Point3<f64>,
    pub width: f64,
    pub depth: f64,
    pub girth: f64,
}

pub(super) struct Slice {
    pub y: f64,
    parts: Vec<Part>,
    /// The part that the figure's middle passes through.
    pub trunk: Option<Part>,
}

impl Slice {
    /// The thickest part on each side, left first, if the middle passes between them.
    pub fn legs(&self, middle_x: f64) -> Option<[Part; 2]> {
        let thickest = |side: f64| {
            let clear = self.parts.iter().filter(|part| side * (part.centre.x - middle_x) > part.width / 4.0);
            clear.max_by(|a, b| a.girth.total_cmp(&b.girth)).copied()
        };
        Some([thickest(1.0)?, thickest(-1.0)?]).filter(|_| self.trunk.is_none())
    }
}

/// From the top down.
pub(super) fn slices(mesh: &Mesh, bounds: &Bounds, middle_x: f64) -> Vec<Slice> {
    let slice = |index: usize| {
        let y = bounds.max.y - (index as f64 + 0.5) / SLICES as f64 * bounds.size().y;
        let (mut parts, mut across_middle) = (Vec::new(), Vec::new());
        for ring in section(mesh, &Point3::new(0.0, y, 0.0), &Vector3::y()) {
            let Some(extent) = Bounds::around(ring.0.iter().copied()) else { continue };
            let part =
                Part { centre: extent.centre(), width: extent.size().x, depth: extent.size().z, girth: ring.girth() };
            // A leg may stray over the middle, but not by a quarter of its width.
            let central = (part.centre.x - middle_x).abs() <= part.width / 4.0;
            if central { across_middle.push(part) } else { parts.push(part) }
        }
        Slice { y, parts, trunk: across_middle.into_iter().max_by(|a, b| a.girth.total_cmp(&b.girth)) }
    };
    (0..SLICES).into_par_iter().map(slice).collect()
}
